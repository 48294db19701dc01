#include <algorithm>

#include "core/text.h"
#include "dialect/glsl/modernize.h"
#include "publish/embedded.h"
#include "publish/port/entry_point.h"
#include "publish/port/pictures.h"
#include "publish/port/ports.h"
#include "publish/port/written_shader.h"
#include "publish/translate/translate.h"

namespace kiln::port {
namespace {

// Laid out as a GLSL uniform block is, in which a scalar fills the gap after three components.
std::string paramsStructureOf(const Program& program, const std::string& variable, HostValues& host,
                              std::string& directives) {
    std::vector<Parameter> settable = program.parameters;
    std::erase_if(settable, [](const Parameter& parameter) { return !isSettable(parameter); });
    std::string members;
    for (size_t i = 0; i < settable.size(); ++i) {
        Parameter& parameter = settable[i];
        if (parameter.type.scalar == Scalar::Bool) parameter.type.scalar = Scalar::Uint;
        const std::string name = nameOfMember(glsl::compiledNameOf(parameter.name));
        const bool isPacked = parameter.type.rows == 3 && i + 1 < settable.size() && settable[i + 1].type.rows == 1;
        members += fmt::format("    {}{} {};\n", isPacked ? "alignas(16) packed_" : "", typeName(parameter.type), name);
        const std::string member = fmt::format("{}.{}", variable, name);
        const bool isPlain = parameter.type.scalar == Scalar::Float && !isPacked;
        host.sliders[parameter.name] =
            isPlain ? member : fmt::format("{}({})", typeName({Scalar::Float, parameter.type.rows}), member);
        directives += paramDirective(name, parameter);
    }
    return members.empty() ? "" : fmt::format("struct Params {{\n{}}};\n\n", members);
}

std::string returnOfFragment(const ShaderPort& port, Alpha alpha) {
    const std::string color = port.colorName();
    const std::string discarding =
        port.discardedFlag().empty() ? "" : fmt::format("if ({}) discard_fragment();\n", port.discardedFlag());
    if (alpha == Alpha::Ignored) return fmt::format("{}return float4({}.rgb, 1.0);\n", discarding, color);
    if (alpha == Alpha::Straight) return fmt::format("{}return {};\n", discarding, color);
    return fmt::format("{0}return {1}.a > 0.0 ? float4({1}.rgb / min({1}.a, 1.0), {1}.a) : float4(0.0);\n", discarding,
                       color);
}

}  // namespace

std::string fragmentFunctionOf(const LoadedShader& shader) {
    const Program& program = shader.program;
    const Pass& pass = program.passes[0];
    ShaderPort port(writtenShaderOf(pass, shader.reads));
    const std::string in = port.names().addGlobal({"in"});
    const std::string u = port.names().addGlobal({"u", "uniforms"});
    const std::string p = port.names().addGlobal({"p", "params"});
    HostValues host{.pixel = fmt::format("float2({0}.position.x, {1}.resolution.y - {0}.position.y)", in, u),
                    .resolution = u + ".resolution",
                    .mouse = u + ".mouse",
                    .time = u + ".time",
                    .timeDelta = u + ".timeDelta",
                    .frame = fmt::format("float({}.frame)", u),
                    .parameters = "Uniforms " + u,
                    .arguments = u};
    std::string directives = findNamed(program.parameters, "mouse") ? "" : restingMouse;
    const std::string params = paramsStructureOf(program, p, host, directives);
    std::vector<std::string> arguments = {fmt::format("RKVertex {} [[stage_in]]", in),
                                          fmt::format("constant Uniforms& {} [[buffer(0)]]", u)};
    if (!params.empty()) {
        arguments.push_back(fmt::format("constant Params& {} [[buffer(1)]]", p));
        host.parameters += ", Params " + p;
        host.arguments += ", " + p;
    }

    Pictures pictures;
    for (size_t number = 0; number < pass.textures.size(); ++number) {
        const TextureUse& use = pass.textures[number];
        Given* sampler = usedSamplerOf(port, pass, use);
        if (!sampler) continue;
        const std::string name = use.source == sampler->name || !isIdentifier(use.source)
                                     ? sampler->name
                                     : port.names().addGlobal({use.source});
        arguments.push_back(fmt::format("{}<float> {} [[texture({})]]", textureTypeOf(use.shape), name, number));
        pictures.add(port, *sampler, use, PictureSource::Texture, name);
    }

    const UniformDeclarations uniforms = declareUniforms(port, program, host, {});
    const auto function = [&](const std::string& statements) {
        return fmt::format("fragment float4 rk_fragment({}) {{\n{}}}\n", join(arguments, ",\n" + std::string(28, ' ')),
                           indented(pictures.statements() + uniforms.statements + "\n" + statements +
                                    returnOfFragment(port, program.alpha)));
    };
    const PortedShader ported = port.finish(function("") + std::string(embedded::standalone_vertex_metal));
    return fmt::format("{}{}\n{}{}{}{}\n{}", embedded::standalone_head_metal, directives,
                       embedded::standalone_uniforms_metal, params,
                       inOwnNamespace(pictures.structures() + ported.helpers + uniforms.functions +
                                      withoutDirectives(ported.definitions)),
                       embedded::standalone_vertex_metal.substr(1), function(withoutDirectives(ported.statements)));
}

}  // namespace kiln::port
