#include "dialect/glsl/loose_uniforms.h"

#include <map>

#include "core/text.h"

namespace kiln::glsl {
namespace {

std::optional<Signal> signalNamed(const std::string& name, const ValueType& type) {
    struct Guess {
        Signal signal;
        bool isVector;
    };
    static const std::map<std::string, Guess> guesses = {
        {"time", {Signal::Time, false}},
        {"globaltime", {Signal::Time, false}},
        {"elapsedtime", {Signal::Time, false}},
        {"delta", {Signal::TimeDelta, false}},
        {"timedelta", {Signal::TimeDelta, false}},
        {"deltatime", {Signal::TimeDelta, false}},
        {"frame", {Signal::Frame, false}},
        {"progress", {Signal::Progress, false}},
        {"aspect", {Signal::Aspect, false}},
        {"pixelratio", {Signal::Scale, false}},
        {"pixeldensity", {Signal::Scale, false}},
        {"size", {Signal::Size, true}},
        {"resolution", {Signal::Size, true}},
        {"res", {Signal::Size, true}},
        {"screensize", {Signal::Size, true}},
        {"mouse", {Signal::PixelMouse, true}},
        {"date", {Signal::Date, true}},
    };
    const std::string plain = replaceAll(lowerCase(name), "_", "");
    auto found = guesses.find(plain);
    if (found == guesses.end() && (plain.starts_with('u') || plain.starts_with('i')))
        found = guesses.find(plain.substr(1));
    if (found == guesses.end() || type.columns > 1 || type.arrayLength > 0 || found->second.isVector != (type.rows > 1))
        return std::nullopt;
    return found->second.signal;
}

std::optional<Numbers> afterEqualsSign(std::string_view comment) {
    comment = trim(comment);
    return comment.starts_with('=') ? parseGlslConstant(comment.substr(1, comment.find("*/") - 1)) : std::nullopt;
}

// "name /* = 1 */" speaks of one name, and a comment after the semicolon of all on the line.
std::optional<Numbers> commentedDefault(const Declaration& declaration) {
    const std::string_view line = declaration.location.lineText;
    for (size_t at = line.find("/*"); at != std::string_view::npos; at = line.find("/*", at + 1)) {
        const Tokens before = tokenize(line.substr(0, at));
        if (before.empty() || (before.back() != declaration.name && before.back() != ";")) continue;
        if (const std::optional<Numbers> value = afterEqualsSign(line.substr(at + 2))) return value;
    }
    return afterEqualsSign(trailingComment(declaration));
}

std::optional<Numbers> writtenDefault(const Declaration& declaration, const ValueType& type) {
    std::optional<Numbers> numbers =
        declaration.initializer.empty() ? commentedDefault(declaration) : parseGlslConstant(declaration.initializer);
    if (numbers && numbers->size() == 1) numbers->resize(type.components(), numbers->front());
    if (numbers && std::ssize(*numbers) == type.components()) return numbers;
    if (declaration.initializer.empty()) return std::nullopt;
    failAt(declaration.location, "the default of the uniform '{}' must be written out in numbers", declaration.name);
}

}  // namespace

std::string_view trailingComment(const Declaration& declaration) {
    const std::string_view line = declaration.location.lineText;
    const size_t start = line.find("//");
    return start == std::string_view::npos ? "" : trim(line.substr(start + 2));
}

Parameter parameterFor(const std::string& name, ValueType type, const Declaration* declaration) {
    if (declaration && (declaration->type == "bool" || declaration->type.starts_with("bvec")))
        type.scalar = Scalar::Bool;
    Numbers blank(type.components());
    for (int i = 0; type.columns > 1 && i < type.components(); ++i)
        blank[i] = i % type.rows == i / type.rows % type.columns ? 1 : 0;
    Parameter parameter{name, type, blank};
    const std::string lower = lowerCase(name);
    parameter.isColor = type.scalar == Scalar::Float && type.rows >= 3 && type.columns == 1 &&
                        (lower.find("col") != std::string::npos || lower.find("tint") != std::string::npos);
    if (const std::optional<Numbers> written = declaration ? writtenDefault(*declaration, type) : std::nullopt) {
        parameter.value = *written;
    } else if (const std::optional<Signal> signal = signalNamed(name, type)) {
        parameter.value = Source{*signal};
    } else {
        parameter.isUnset = type.columns == 1;
    }
    return parameter;
}

std::optional<Source> textureSizeSource(const std::string& name, const Pass& pass) {
    for (const TextureUse& use : pass.textures) {
        const std::string texture = withWrittenNames(use.name);
        for (const char* suffix : {"Resolution", "Size", "_resolution", "_size"}) {
            if (name == texture + suffix) return Source{.signal = Signal::TextureSize, .subject = use.name};
        }
    }
    return std::nullopt;
}

}  // namespace kiln::glsl
