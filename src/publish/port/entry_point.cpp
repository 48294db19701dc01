#include "publish/port/entry_point.h"

#include <algorithm>

#include "core/encoding.h"
#include "core/text.h"
#include "dialect/directives.h"
#include "dialect/glsl/modernize.h"
#include "publish/port/written_shader.h"
#include "publish/translate/uniform_code.h"

namespace kiln::port {
namespace {

// Sources are printed in terms of Shadertoy's uniforms.
std::string inTermsOfHost(const std::string& code, const HostValues& host) {
    const std::vector<std::pair<std::string, std::string>> names = {{"iResolution", host.resolution},
                                                                    {"iTimeDelta", host.timeDelta},
                                                                    {"iTime", host.time},
                                                                    {"iMouse.x", host.mouse + ".x"},
                                                                    {"iMouse.y", host.mouse + ".y"},
                                                                    {"iMouse.z", host.mouse + ".x"},
                                                                    {"iMouse.w", host.mouse + ".y"},
                                                                    {"iFrameRate", "(1.0 / " + host.timeDelta + ")"},
                                                                    {"float(iFrame)", host.frame},
                                                                    {"iSampleRate", "44100.0"},
                                                                    {"iDate.x", "2026.0"},
                                                                    {"iDate.y", "0.0"},
                                                                    {"iDate.z", "1.0"},
                                                                    {"iDate.w", "(36000.0 + " + host.time + ")"}};
    std::string text = code;
    for (const auto& [from, to] : names) text = replaceAll(text, from, to);
    return text;
}

std::string assembledFrom(const glsl::Type& type, std::span<const std::string> lanes, const HostValues& host) {
    if (type.isArray) {
        const glsl::Type item = {type.element, type.rows, type.columns};
        const size_t each = static_cast<size_t>(item.rows) * item.columns;
        std::vector<std::string> items;
        for (size_t at = 0; at < lanes.size(); at += each)
            items.push_back(assembledFrom(item, lanes.subspan(at, each), host));
        return "{" + join(items, ", ") + "}";
    }
    std::string list = join({lanes.begin(), lanes.end()}, ", ");
    for (const std::string& pair : {host.resolution, host.mouse})
        list = replaceAll(list, fmt::format("{0}.x, {0}.y", pair), pair);
    const bool isWhole =
        type.element == glsl::Type::Element::Float && (type.isScalar() || list.find(',') == std::string::npos);
    return isWhole ? list : fmt::format("{}({})", metalNameOf(type), list);
}

glsl::Type glslTypeOf(const ValueType& type) {
    using enum glsl::Type::Element;
    return {.element = type.scalar == Scalar::Float ? Float
                       : type.scalar == Scalar::Int ? Int
                                                    : Uint,
            .rows = type.rows,
            .columns = type.columns,
            .isArray = type.arrayLength > 0};
}

std::string sliderCodeOf(const HostValues& host, const Parameter& parameter, int lane) {
    if (const auto slider = host.sliders.find(parameter.name); slider != host.sliders.end())
        return slider->second + (parameter.type.rows > 1 ? fmt::format(".{}", "xyzw"[lane]) : "");
    const auto& numbers = std::get<Numbers>(parameter.value);
    return glslNumber(lane < std::ssize(numbers) ? numbers[lane] : 0);
}

// With those of the parameters that they read.
std::vector<const Expression*> formulasOf(const Program& program) {
    std::vector<const Expression*> all;
    all.reserve(program.parameters.size());
    for (const Parameter& parameter : program.parameters) all.push_back(formulaOf(parameter));
    for (const Uniform& uniform : program.passes.back().uniforms) all.push_back(std::get_if<Expression>(&uniform.feed));
    std::erase(all, nullptr);
    std::vector<const Expression*> formulas;
    std::ranges::copy_if(all, std::back_inserter(formulas), [](const Expression* formula) {
        return findNode(*formula, [](const Expression& node) {
            return node.kind == Expression::Kind::Keys || node.kind == Expression::Kind::Name;
        });
    });
    for (const Parameter& parameter : program.parameters) {
        const auto* value = std::get_if<Expression>(&parameter.value);
        if (value &&
            std::ranges::any_of(all, [&](const Expression* formula) { return reads(*formula, parameter.name); }))
            formulas.push_back(value);
        if (parameter.animation) formulas.push_back(parameter.animation.get());
    }
    return formulas;
}

}  // namespace

bool isSettable(const Parameter& parameter) {
    return parameter.type.components() == parameter.type.rows && isIdentifier(parameter.name) && hasSlider(parameter);
}

std::string commentText(std::string_view text) {
    return std::string(trim(replaceAll(replaceAll(replaceAll(printable(text), "\\", "/"), "\n", " "), "\r", " ")));
}

std::string paramDirective(const std::string& name, const Parameter& parameter) {
    const std::string range = parameter.range ? fmt::format(" {} {}", parameter.range->min, parameter.range->max) : "";
    const std::string description = commentText(parameter.description);
    std::string_view rest = description;
    // Numbers that open it would be read as a range.
    const bool mayBeMisread =
        !parameter.range &&
        (takeWord(rest).find_first_of("0123456789") != std::string_view::npos || parseNumber(takeWord(rest)));
    return fmt::format("// @param {} {}{}{}{}\n", name, formatValue(parameter), range,
                       description.empty() ? ""
                       : mayBeMisread      ? " Its value: "
                                           : " ",
                       description);
}

bool isReadByFormulas(const Program& program, Signal signal) {
    return std::ranges::any_of(formulasOf(program), [&](const Expression* formula) { return reads(*formula, signal); });
}

bool isReadByFormulas(const Program& program, const std::string& parameter) {
    return std::ranges::any_of(formulasOf(program),
                               [&](const Expression* formula) { return reads(*formula, parameter); });
}

Given* givenFedBy(ShaderPort& port, const Pass& pass, const Parameter& parameter) {
    for (Given& given : port.given()) {
        const auto isItsUniform = [&](const Uniform& uniform) {
            const auto* feed = std::get_if<ParameterName>(&uniform.feed);
            return feed && feed->name == parameter.name && glsl::withWrittenNames(uniform.name) == given.writtenName;
        };
        if (std::ranges::any_of(pass.uniforms, isItsUniform)) return &given;
    }
    return nullptr;
}

ParameterValueCode::ParameterValueCode(const Program& program, const HostValues& host, Renamings pictures)
    : program_(program),
      host_(host),
      pictures_(std::move(pictures)),
      code_(program.parameters, CodeLanguage::Metal,
            {.source = std::bind_front(&ParameterValueCode::codeOfSource, this),
             .parameters = host.parameters,
             .arguments = host.arguments},
            std::bind_front(sliderCodeOf, host), "animated_") {}

std::string ParameterValueCode::codeOfSource(const Source& source, int lane) const {
    if (source.signal == Signal::Progress && !host_.progress.empty()) return host_.progress;
    return inTermsOfHost(sourceCode(program_, program_.passes.back(), source, lane, pictures_), host_);
}

std::string ParameterValueCode::valueOf(const Uniform& uniform, const glsl::Type& type) {
    const Parameter* parameter = parameterFeeding(program_, uniform);
    const auto* expression = std::get_if<Expression>(&uniform.feed);
    if (parameter && !formulaOf(*parameter) && host_.sliders.contains(parameter->name)) {
        const std::string& slider = host_.sliders.at(parameter->name);
        return type.element == glsl::Type::Element::Float ? slider : fmt::format("{}({})", metalNameOf(type), slider);
    }
    std::vector<std::string> lanes;
    if (parameter || expression) lanes = parameter ? code_.of(*parameter) : code_.of(*expression, uniform.type);
    lanes.resize(uniform.type.components(), "0.0");
    return assembledFrom(type, lanes, host_);
}

std::string ParameterValueCode::assignment(const std::string& variable, const Parameter& parameter) {
    if (parameter.type.arrayLength == 0) {
        const Uniform uniform = {parameter.name, parameter.type, ParameterName{parameter.name}};
        return fmt::format("{} = {};\n", variable, valueOf(uniform, glslTypeOf(parameter.type)));
    }
    std::string statements;
    int index = 0;
    for (const std::string& lane : code_.of(parameter))
        statements += fmt::format("{}[{}] = {};\n", variable, index++, lane);
    return statements;
}

UniformDeclarations declareUniforms(ShaderPort& port, const Program& program, const HostValues& host,
                                    const glsl::Words& arguments) {
    const Pass& pass = program.passes.back();
    Renamings pictures;
    for (const TextureUse& use : pass.textures) {
        const auto given = std::ranges::find(port.given(), glsl::withWrittenNames(use.name), &Given::writtenName);
        if (given != port.given().end() && !given->pictureType.empty()) pictures[use.name] = given->name;
    }
    ParameterValueCode code(program, host, std::move(pictures));
    std::string statements;
    for (const Given& given : port.given()) {
        if (!given.isUsed || given.type.isSampler() || arguments.contains(given.name)) continue;
        std::string value = given.writtenName == pixelName        ? host.pixel
                            : given.writtenName == "gl_FragCoord" ? fmt::format("float4({}, 0.5, 1.0)", host.pixel)
                                                                  : "{}";
        std::string members;
        for (const Uniform& uniform : pass.uniforms) {
            const std::string name = glsl::withWrittenNames(uniform.name);
            if (name.substr(0, name.find_first_of(".[")) != given.writtenName) continue;
            const std::string path = name.substr(given.writtenName.size());
            if (path.empty()) value = code.valueOf(uniform, given.type);
            if (!path.empty())
                members +=
                    fmt::format("{}{} = {};\n", given.name, path, code.valueOf(uniform, glslTypeOf(uniform.type)));
        }
        statements += fmt::format("{} {} = {};\n{}", port.typeName(given.type), given.name, value, members);
    }
    return {code.functions(), statements};
}

std::string withoutDirectives(const std::string& code) {
    const std::vector<std::string_view> views = split(code, '\n');
    std::vector<std::string> lines(views.begin(), views.end());
    const std::vector<Directive> directives = findDirectives({.text = code});
    for (auto directive = directives.rbegin(); directive != directives.rend(); ++directive) {
        const auto line = lines.begin() + directive->location.line - 1;
        std::string_view rest = directive->text;
        takeWord(rest);
        if (directive->name == "param" && !parseSetting(takeWord(rest))) {
            // It documents a function, and Doxygen has this other spelling for that.
            line->at(directive->location.column - 1) = '\\';
        } else if (directive->name == "param" || metalWords("directives").contains(directive->name)) {
            lines.erase(line);
        }
    }
    std::string text = join(lines, "\n");
    while (text.find("\n\n\n") != std::string::npos) text = replaceAll(text, "\n\n\n", "\n\n");
    return text;
}

std::string inOwnNamespace(const std::string& code) {
    return fmt::format("namespace {{\n\n{}\n\n}}  // namespace\n\n", trim(code));
}

std::string indented(const std::string& statements) {
    std::string text;
    for (const std::string_view line : split(trim(statements), '\n'))
        text += fmt::format("{}{}\n", line.empty() ? "" : "    ", line);
    return text;
}

}  // namespace kiln::port
