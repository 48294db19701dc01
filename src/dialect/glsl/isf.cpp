// The Interactive Shader Format: a JSON header in the first comment, and perhaps a vertex shader in a .vs file.

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "dialect/embedded.h"
#include "dialect/glsl/dialects.h"
#include "dialect/glsl/program_builder.h"
#include "dialect/json_source.h"
#include "media/read/picture_reader.h"

namespace kiln::glsl {
namespace {

using nlohmann::json;

constexpr size_t maxIsfPasses = 64;
constexpr std::string_view vertexSuffix = "_vertex";

// Headers write numbers and flags as numbers, booleans or strings.
Numbers numbersOf(const json& value) {
    if (value.is_number()) return {value.get<double>()};
    if (value.is_boolean()) return {value.get<bool>() ? 1.0 : 0.0};
    if (value.is_string()) return parseGlslConstant(value.get<std::string>()).value_or(Numbers{});
    Numbers numbers;
    for (const json& item : value.is_array() ? value : json::array()) {
        const Numbers inner = numbersOf(item);
        numbers.insert(numbers.end(), inner.begin(), inner.end());
    }
    return numbers;
}

Numbers numbersAt(const json& object, const char* key) {
    return numbersOf(object.value(key, json()));
}

bool isSet(const json& object, const char* key) {
    return !numbersAt(object, key).empty() && numbersAt(object, key)[0] != 0;
}

std::optional<ValueType> valueTypeOf(const std::string& type) {
    if (type == "float") return ValueType{};
    if (type == "bool" || type == "event") return ValueType{Scalar::Bool};
    if (type == "long") return ValueType{Scalar::Int};
    if (type == "point2D") return ValueType{Scalar::Float, 2};
    if (type == "color") return ValueType{Scalar::Float, 4};
    return std::nullopt;
}

Parameter readParameter(const json& input, const std::string& name, ValueType type) {
    Parameter parameter{.name = name, .type = type, .description = input.value("LABEL", ""), .isColor = type.rows == 4};
    const Numbers choices = numbersAt(input, "VALUES");
    parameter.label = parameter.description;
    parameter.isEvent = input.at("TYPE") == "event";
    const json labels = input.value("LABELS", json::array());
    for (size_t i = 0; i < choices.size() && type.components() == 1; ++i) {
        const bool isLabelled = labels.is_array() && i < labels.size() && labels[i].is_string();
        parameter.menu.push_back(
            {choices[i], isLabelled ? labels[i].get<std::string>() : fmt::format("{}", choices[i])});
    }
    const Numbers lows = choices.empty() ? numbersAt(input, "MIN") : choices;
    const Numbers highs = choices.empty() ? numbersAt(input, "MAX") : choices;
    if (!lows.empty() && !highs.empty()) parameter.range = Range{std::ranges::min(lows), std::ranges::max(highs)};
    Numbers value = numbersAt(input, "DEFAULT");
    if (value.empty() && !choices.empty()) value = {choices.front()};
    // As in VVISF-GL, the reference host.
    const Range range = parameter.range.value_or(Range());
    if (value.empty() && input.at("TYPE") == "float") value = {(range.min + range.max) / 2};
    if (value.empty() && input.at("TYPE") == "bool") value = {1};
    if (value.empty() && parameter.range && type.rows == 1)
        value = {std::clamp(0.0, std::min(lows[0], highs[0]), std::max(lows[0], highs[0]))};
    value.resize(type.components(), parameter.isColor && value.size() == 3 ? 1 : 0);
    parameter.value = value;
    return parameter;
}

class IsfReader {
public:
    IsfReader(const SourceFile& source, const LoadOptions& options, const Host& host, json header)
        : source_(source), header_(std::move(header)), builder_(source, options, host), program_(builder_.program()) {}

    Program build() {
        for (const json& input : header_.value("INPUTS", json::array())) readInput(input);
        readImports();
        json passes = header_.value("PASSES", json::array());
        if (passes.empty()) passes = json::array({json::object()});
        if (passes.size() > maxIsfPasses) failAt({source_.name}, "there are more than {} passes", maxIsfPasses);
        for (const json& pass : passes) readTarget(pass);
        // Headers of version 1 list the buffers that last apart from their passes.
        const json lasting = header_.value("PERSISTENT_BUFFERS", json::array());
        for (const auto& [key, value] : lasting.items()) {
            persistent_.insert(value.is_string() ? value.get<std::string>() : key);
        }

        const Unit unit = builder_.read({std::make_shared<SourceFile>(source_)}, defines());
        if (!unit.find("main")) failAt({source_.name}, "there is no function `main`");
        const std::optional<Unit> vertex = readVertexShader();
        for (size_t i = 0; i < passes.size(); ++i) {
            const std::string target = passes[i].value("TARGET", "");
            // Without a target it would be drawn over.
            if (!target.empty() || i + 1 == passes.size()) addPass(unit, vertex, i, target);
        }
        if (const std::string last = program_.passes.back().target; !last.empty()) builder_.show(last);
        return builder_.finish();
    }

private:
    void requireName(const std::string& name) const {
        if (!isIdentifier(name)) failAt({source_.name}, "'{}' in the header cannot be a name in GLSL", name);
    }

    void readInput(const json& input) {
        const std::string name = input.at("NAME").get<std::string>();
        const std::string type = input.at("TYPE").get<std::string>();
        requireName(name);
        if (findNamed(program_.parameters, name) || findNamed(program_.inputs, name)) return;
        if (const std::optional<ValueType> valueType = valueTypeOf(type)) {
            Parameter& parameter = program_.parameters.emplace_back(readParameter(input, name, *valueType));
            if (name == "progress" && type == "float") parameter.value = Source{Signal::Progress};
        } else if (type == "image") {
            const bool isFirst =
                name == "inputImage" || name == "startImage" || (program_.inputs.empty() && name != "endImage");
            program_.inputs.push_back({.name = name, .standIn = isFirst ? StandIn::FirstCard : StandIn::SecondCard});
        } else if (type == "audio" || type == "audioFFT") {
            const Numbers columns = numbersAt(input, "MAX");
            program_.inputs.push_back(
                {.name = name,
                 .standIn = StandIn::Music,
                 .soundRows = type == "audio" ? SoundRows::Wave : SoundRows::Spectrum,
                 .soundColumns = columns.empty() ? 0 : static_cast<int>(std::clamp(columns[0], 0.0, 512.0))});
        } else if (type == "cube") {
            program_.inputs.push_back({.name = name, .standIn = StandIn::Sky, .standInSize = {256, 256}});
            cubes_.insert(name);
        } else {
            failAt({source_.name}, "the input '{}' has the unknown type '{}'", name, type);
        }
    }

    // An input has one path, from which the other faces follow.
    void requireCube(const std::string& name, const json& paths) {
        cubes_.insert(name);
        const auto first = builder_.folders().find(paths.at(0).get<std::string>(), source_.path, {source_.name});
        if (!first) return;
        std::vector<std::filesystem::path> listed;
        for (const json& path : paths)
            listed.push_back(builder_.folders().require(path.get<std::string>(), source_.path, {source_.name}));
        if (!std::ranges::equal(listed, cubeFacesOf(*first))) {
            failAt({source_.name},
                   "name the faces of the cube '{}' so that they end in posx, negx, posy, negy, posz and negz", name);
        }
    }

    void readImports() {
        const json imports = header_.value("IMPORTED", json::object());
        for (const auto& [key, import] : imports.items()) {
            const std::string name = import.value("NAME", key);
            requireName(name);
            const json& paths = import.at("PATH");
            const std::string file = (paths.is_array() ? paths.at(0) : paths).get<std::string>();
            if (paths.is_array()) requireCube(name, paths);
            program_.inputs.push_back(
                {.name = name,
                 .path = builder_.folders().find(file, source_.path, {source_.name}).value_or(""),
                 .standIn = StandIn::Marble,
                 .standInSize = {512, 512},
                 .standInNotice = fmt::format("cannot find '{}', so '{}' shows a stand-in", file, name)});
        }
    }

    std::optional<Expression> nameInSize(std::string_view name) const {
        if (name == "WIDTH" || name == "HEIGHT") return pictureExtent().at(name == "WIDTH" ? 0 : 1);
        const Parameter* parameter = findNamed(program_.parameters, name);
        return parameter ? std::optional(nameExpression(parameter->name, parameter->type.components())) : std::nullopt;
    }

    void readTarget(const json& pass) {
        const std::string name = pass.value("TARGET", "");
        if (name.empty()) return;
        requireName(name);
        if (isSet(pass, "PERSISTENT") || isSet(pass, "persistent")) persistent_.insert(name);
        if (findNamed(program_.resources, name)) return;
        const auto side = [&](const std::string& key) {
            const json value = pass.value(key, json("$" + key));
            const std::string text = value.is_string() ? value.get<std::string>() : value.dump();
            try {
                return parseExpression(text, {.lookUp = [&](std::string_view each) { return nameInSize(each); },
                                              .names = [&] { return namesOf(program_.parameters); },
                                              .isGlsl = true});
            } catch (const Error& error) {
                failAt({source_.name}, "cannot work out the size of a pass from '{}': {}", text,
                       error.diagnostics().front().message);
            }
        };
        program_.resources.push_back(
            {.name = name, .size = {side("WIDTH"), side("HEIGHT"), 1.0}, .isFloat = isSet(pass, "FLOAT")});
    }

    std::vector<std::string> textureNames() const {
        std::vector<std::string> names = namesOf(program_.inputs);
        for (const Resource& target : program_.resources) names.push_back(target.name);
        return names;
    }

    // Names of one host's that shaders have come to use.
    std::vector<std::string> defines() const {
        std::vector<std::string> macros;
        for (const std::string& name : textureNames()) {
            macros.insert(macros.end(), {fmt::format("_{0}_imgSize=IMG_SIZE({0})", name),
                                         fmt::format("_{0}_imgRect=vec4(0.0, 0.0, IMG_SIZE({0}))", name),
                                         fmt::format("_{}_flip=false", name)});
        }
        return macros;
    }

    std::optional<Unit> readVertexShader() {
        for (const char* extension : {".vs", ".VS", ".vert"}) {
            const std::string name = source_.path.stem().string() + extension;
            if (const auto path = builder_.folders().find(name, source_.path);
                path && *path != source_.path.lexically_normal()) {
                return builder_.read({std::make_shared<SourceFile>(readSource(*path))}, defines(), vertexSuffix);
            }
        }
        return std::nullopt;
    }

    static std::string addVaryings(const Unit& unit, const Unit& vertex) {
        std::string text = "void kiln_addVaryings(float kiln_weight) {\n";
        for (const Declaration& varying : unit.declarations()) {
            const Declaration* from = vertex.find(varying.name);
            if (!from || !varying.isVarying()) continue;
            const bool isArray = !varying.arrayLength.empty();
            if (isArray) text += fmt::format("    for (int kiln_i = 0; kiln_i < {}; ++kiln_i)\n", varying.arrayLength);
            text += fmt::format("    {0}{2} += kiln_weight * {1}{2};\n", varying.compiledName, from->compiledName,
                                isArray ? "[kiln_i]" : "");
        }
        return text + "}\n";
    }

    Wrapper wrapperFor(const Unit& unit, const std::optional<Unit>& vertex, size_t index) const {
        Wrapper wrapper{fmt::format("const int PASSINDEX = {};\n{}", index, embedded::isf_before_glsl),
                        std::string(embedded::isf_after_glsl),
                        {sizeUniform()}};
        const auto declare = [&](const std::string& type, const std::string& name) {
            if (!unit.find(name) && (unit.mentions(name) || (vertex && vertex->needs(name)))) {
                wrapper.before += fmt::format("uniform {} {};\n", type, compiledNameOf(name));
            }
        };
        for (const Parameter& parameter : program_.parameters) declare(glslName(parameter.type), parameter.name);
        for (const std::string& name : textureNames())
            declare(cubes_.contains(name) ? "samplerCube" : "sampler2D", name);
        if (!vertex) return wrapper;
        for (const HostUniform& uniform : builder_.host().uniforms) {
            if (!unit.mentions(uniform.name)) declare(uniform.type, uniform.name);
        }
        wrapper.before += embedded::isf_vertex_before_glsl;
        wrapper.after = addVaryings(unit, *vertex) + std::string(embedded::isf_vertex_after_glsl);
        return wrapper;
    }

    void addPass(const Unit& unit, const std::optional<Unit>& vertex, size_t index, const std::string& target) {
        Pass pass = builder_.compile(target.empty() ? "main" : target, unit, wrapperFor(unit, vertex, index),
                                     vertex ? vertex->glsl() : GlslText());
        pass.target = target;
        for (TextureUse& use : pass.textures) {
            const std::string name = withWrittenNames(use.name);
            if (!findNamed(program_.resources, name)) {
                use.bottomRowFirst = use.shape == TextureShape::Flat;
                builder_.wire(use, {.name = name, .standIn = StandIn::SecondCard});
            } else if (persistent_.contains(name) || findNamed(program_.passes, name)) {
                // Any other buffer is blank until this frame has drawn it.
                use.from = TextureUse::From::Pass;
                use.source = name;
            }
        }
        program_.passes.push_back(std::move(pass));
    }

    const SourceFile& source_;
    json header_;
    ProgramBuilder builder_;
    Program& program_;
    std::set<std::string> persistent_;
    std::set<std::string> cubes_;
};

}  // namespace

Program loadIsf(const SourceFile& source, const LoadOptions& options, const Host& host) {
    const size_t begin = source.text.find("/*");
    const size_t end = source.text.find("*/", begin);
    if (end == std::string::npos) failAt({source.name}, "an ISF file begins with a comment that holds its JSON header");
    try {
        return IsfReader(source, options, host, parseJson(source, JsonRules::Lenient, begin + 2, end)).build();
    } catch (const json::exception& error) {
        failAt({source.name}, "the ISF header is malformed: {}", causeOf(error));
    }
}

}  // namespace kiln::glsl
