#include "dialect/glsl/loose_uniforms.h"

#include "core/text.h"
#include "dialect/names.h"
#include "expression/evaluate.h"

namespace kiln::glsl {
namespace {

std::optional<Source> sourceSuggestedBy(const std::string& name, const ValueType& type) {
    if (type.columns > 1 || type.arrayLength > 0) return std::nullopt;
    const std::string plain = replaceAll(lowerCase(name), "_", "");
    std::string_view source = sourceForName("glsl", plain, type.rows);
    if (source.empty() && (plain.starts_with('u') || plain.starts_with('i')))
        source = sourceForName("glsl", plain.substr(1), type.rows);
    return sourceNamed(source);
}

std::optional<Numbers> commentedDefault(const Declaration& declaration) {
    for (const std::string_view comment : declaration.comments) {
        if (auto value = comment.starts_with('=') ? parseGlslConstant(comment.substr(1)) : std::nullopt) return value;
    }
    return std::nullopt;
}

std::optional<Numbers> writtenDefault(const Declaration& declaration, const ValueType& type) {
    std::optional<Numbers> numbers =
        declaration.initializer.empty() ? commentedDefault(declaration) : parseGlslConstant(declaration.initializer);
    if (numbers && numbers->size() == 1) numbers->resize(type.components(), numbers->front());
    if (numbers && std::ssize(*numbers) == type.components()) return numbers;
    if (declaration.initializer.empty()) return std::nullopt;
    failAt(declaration.place.locate(), "the default of the uniform '{}' must be written out in numbers",
           declaration.name);
}

}  // namespace

ExplainedParameter parameterFor(const std::string& name, ValueType type, const Declaration* declaration,
                                const HostUniform* hosted) {
    const std::string written = declaration ? declaration->type : hosted ? hosted->type : "";
    if (written == "bool" || written.starts_with("bvec")) type.scalar = Scalar::Bool;
    Numbers blank(type.components());
    for (int i = 0; type.columns > 1 && i < type.components(); ++i)
        blank[i] = i % type.rows == i / type.rows % type.columns ? 1 : 0;
    Parameter parameter{name, type, blank};
    const std::string lower = lowerCase(name);
    parameter.isColor = type.scalar == Scalar::Float && type.rows >= 3 && type.columns == 1 &&
                        (lower.find("col") != std::string::npos || lower.find("tint") != std::string::npos);
    if (const std::optional<Numbers> numbers = declaration ? writtenDefault(*declaration, type) : std::nullopt) {
        parameter.value = *numbers;
        return {parameter, declaration->initializer.empty() ? "from its comment" : "from its initializer"};
    }
    if (hosted && hosted->value) {
        parameter.value = isConstant(*hosted->value) ? Setting(evaluateConstant(*hosted->value)) : *hosted->value;
        return {parameter, "from the host"};
    }
    if (const std::optional<Source> source = sourceSuggestedBy(name, type)) {
        parameter.value = *source;
        return {parameter, "by its name"};
    }
    parameter.isUnset = type.columns == 1;
    return {parameter, "nothing gives it a value"};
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
