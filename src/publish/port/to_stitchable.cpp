#include <algorithm>

#include "core/text.h"
#include "publish/port/pictures.h"
#include "publish/port/ports.h"
#include "publish/port/stitchable_head.h"
#include "publish/port/written_shader.h"
#include "publish/portable_program.h"
#include "publish/translate/cues_as_keys.h"

namespace kiln::port {
namespace {

void refuseSeveralPasses(const Program& program) {
    if (program.stages.size() > 1)
        fail("a SwiftUI shader is one pass, and this is a chain; translate each stage, and apply one after the other");
    if (program.passes.size() == 1 && program.resources.empty()) return;
    fail("SwiftUI keeps no buffers between passes or frames, and this shader has '{}'; --to html runs it in a web view",
         program.resources.empty() ? program.passes.front().name : program.resources.front().name);
}

bool isNoise(const Input& input) {
    return input.standIn == StandIn::Noise || input.standIn == StandIn::GreyNoise;
}

// The one that the layer stands for comes first. A table of noise is better off as an image.
std::vector<const TextureUse*> picturesReadBy(ShaderPort& port, const Program& program, bool isFill) {
    const Pass& pass = program.passes[0];
    std::vector<const TextureUse*> uses;
    for (const TextureUse& use : pass.textures) {
        if (use.from != TextureUse::From::Input || !usedSamplerOf(port, pass, use)) continue;
        if (use.shape != TextureShape::Flat) {
            fail("SwiftUI cannot pass a {} such as '{}'; {}, or use --to metal in an MTKView",
                 use.shape == TextureShape::Cube ? "cube map" : "volume", use.source,
                 use.shape == TextureShape::Cube ? "read a flat panorama by its longitude and latitude"
                                                 : "compute its noise with a hash");
        }
        uses.push_back(&use);
    }
    std::ranges::sort(uses, {}, [&](const TextureUse* use) {
        return std::pair(isNoise(*findNamed(program.inputs, use->source)), use->name);
    });
    std::vector<std::string> inputs;
    for (const TextureUse* use : uses) {
        if (std::ranges::count(inputs, use->source) == 0) inputs.push_back(use->source);
    }
    if (inputs.size() > (isFill ? 1 : 2)) {
        fail(
            "SwiftUI passes a shader {}one image, and this reads {}: {}; join them into one picture, or use --to metal "
            "in an MTKView",
            isFill ? "" : "its layer and ", inputs.size(), join(inputs, ", "));
    }
    return uses;
}

void addSliders(ShaderPort& port, const Program& program, StitchableHead& head, glsl::Words& arguments) {
    for (const Parameter& parameter : program.parameters) {
        Given* given = givenFedBy(port, program.passes[0], parameter);
        if (!isSettable(parameter) || (given && !given->isUsed && !isReadByFormulas(program, parameter.name))) continue;
        const bool isOwnName = given && given->name == parameter.name;
        const std::string name =
            isOwnName ? given->name : port.names().addGlobal({parameter.name, parameter.name + "Value"});
        head.addSlider(parameter, name);
        if (given && parameter.type.scalar == Scalar::Float && !parameter.animation) {
            arguments.insert(given->name = head.values().sliders.at(parameter.name));
        } else if (isOwnName) {
            given->name = port.names().addGlobal({name + "Value"});
        }
    }
}

}  // namespace

LoadedShader loadForPort(const Artwork& artwork, const Reporter& report) {
    const auto reads = std::make_shared<std::vector<glsl::Preprocessed>>();
    ArtworkOptions options = artwork.options();
    options.load.onGlslRead = [reads](const glsl::Preprocessed& read) { reads->push_back(read); };
    Program program = withCuesAsKeys(translatableProgram(Artwork(artwork.path(), options, ignoreDiagnostic)), report);
    return {std::move(program), std::move(*reads)};
}

std::string stitchableOf(const LoadedShader& shader, const std::string& name, bool isFill, const Reporter& report) {
    const Program& program = shader.program;
    refuseSeveralPasses(program);
    const Pass& pass = program.passes[0];
    ShaderPort port(writtenShaderOf(pass, shader.reads));
    const std::string function = port.names().addGlobal({name, name + "Effect"});
    const std::vector<const TextureUse*> read = picturesReadBy(port, program, isFill);
    const bool hasLayer = !read.empty() && !isFill;
    StitchableHead head(program, hasLayer, std::bind_front(&Names::addGlobal, &port.names()));
    glsl::Words arguments;
    addSliders(port, program, head, arguments);

    Pictures pictures;
    pictures.isHostPremultiplied = true;
    std::string image;
    for (const TextureUse& use : pass.textures) {
        Given* sampler = usedSamplerOf(port, pass, use);
        if (!sampler) continue;
        if (use.from == TextureUse::From::Keyboard)
            report(warning("SwiftUI has no keyboard texture, so '{}' reads as if no key were pressed; use a parameter",
                           use.name));
        if (use.from != TextureUse::From::Input) {
            pictures.add(port, *sampler, use, PictureSource::Nothing, "");
            continue;
        }
        const Input& input = *findNamed(program.inputs, use.source);
        const bool isLayer = hasLayer && use.source == read.front()->source;
        if (input.standIn == StandIn::Music)
            report(
                warning("SwiftUI has no sound texture, so the app must draw the spectrum that '{}' reads", input.name));
        if (isLayer && isNoise(input))
            report({Severity::Note,
                    fmt::format("'{}' is a table of noise, and now reads the view; --effect fill makes it an Image",
                                input.name)});
        if (!isLayer && image.empty()) {
            image = input.name == sampler->name || !isIdentifier(input.name) ? sampler->name
                                                                             : port.names().addGlobal({input.name});
            head.addImage(image);
        }
        pictures.add(port, *sampler, use, isLayer ? PictureSource::Layer : PictureSource::Image,
                     isLayer ? head.layerParts() : image);
    }

    const HostValues values = head.values();
    for (Given& given : port.given()) {
        if (given.writtenName == pixelName) arguments.insert(given.name = values.pixel);
    }
    const UniformDeclarations uniforms = declareUniforms(port, program, values, arguments);
    std::string ending = head.returning(port.colorName());
    if (const std::string flag = port.discardedFlag(); !flag.empty())
        ending.insert(0, fmt::format("if ({}) return half4(0.0h, 0.0h, 0.0h, {}.0h);\n", flag,
                                     program.alpha == Alpha::Ignored ? 1 : 0));
    const std::string start = pictures.statements() + uniforms.statements + "\n";
    const PortedShader ported = port.finish(head.function(function, start + values.pixel + ";" + ending));
    const bool hasLevels = hasLayer && read.front()->sampler.mips != MipFilter::None;
    if (hasLevels && ported.helpers.find(" textureLod(") != std::string::npos)
        report({Severity::Note, "a layer has no mip levels, so textureLod no longer blurs; average several samples"});
    return stitchableFileHead(program, hasLayer) +
           inOwnNamespace(pictures.structures() + ported.helpers + uniforms.functions +
                          withoutDirectives(ported.definitions)) +
           head.function(function, start + withoutDirectives(ported.statements) + ending);
}

}  // namespace kiln::port
