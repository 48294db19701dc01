#include "publish/portable_program.h"

#include <algorithm>
#include "core/notes.h"
#include "core/text.h"

#include "dialect/glsl/dialects.h"
#include "program/read_options.h"
#include "publish/translate/translate.h"
#include "scene/animation/animation.h"
#include "scene/animation/formula.h"
#include "scene/animation/pose.h"
#include "scene/shadertoy.h"

namespace kiln {
namespace {

scene::SceneShader sceneShaderOf(const Artwork& artwork) {
    scene::Animation animation(*artwork.scene(), artwork.program());
    scene::SceneShader shader = scene::shadertoyOf(animation.at(scene::momentInClip(*artwork.scene()->document, 0)),
                                                   artwork.options().scene.turntableSeconds);
    if (!shader.frozenKeys.empty()) {
        reportOnce(warning(R"(in a page or a shader, some expressions keep their values of time 0: those of "{}")",
                           join({shader.frozenKeys.begin(), shader.frozenKeys.end()}, R"(", ")")));
    }
    return shader;
}

Program programOfShader(const scene::SceneShader& shader, const Artwork& artwork) {
    Program program = glsl::loadShadertoy({artwork.path(), "the scene's shader", shader.glsl},
                                          {.onGlslRead = artwork.options().load.onGlslRead});
    for (const auto& [name, formula] : shader.uniforms) {
        if (Uniform* uniform = findNamed(program.passes[0].uniforms, name)) uniform->feed = *formula.expression;
    }
    program.parameters = artwork.program().parameters;
    program.sceneSources = artwork.program().sceneSources;
    std::erase_if(program.parameters, [](const Parameter& parameter) { return parameter.stage > 0; });
    return program;
}

Program programOfScene(const Artwork& artwork, const LoadOptions& options) {
    Program program = programOfShader(sceneShaderOf(artwork), artwork);
    program.episode = artwork.program().episode;
    if (const double turn = artwork.options().scene.turntableSeconds; turn > 0) program.episode.length = turn;
    appendStages(program, artwork.path(), options);
    for (const auto& [name, list] : artwork.options().reads) setReadOptions(program, name, list);
    return program;
}

}  // namespace

std::string shaderOfScene(const Artwork& artwork) {
    const scene::SceneShader shader = sceneShaderOf(artwork);
    if (shader.uniforms.empty()) return shader.glsl;
    return translateToShadertoy(programOfShader(shader, artwork), "-").front().contents;
}

bool isStillScene(const Artwork& artwork) {
    const Program& program = artwork.program();
    return artwork.scene() && !scene::isAnimated(*artwork.scene()->document) && program.passes.empty() &&
           program.titles.empty() && artwork.soundtrack().empty() &&
           std::ranges::none_of(program.parameters, formulaOf);
}

Program portableProgram(const Artwork& artwork) {
    const Program& native = artwork.program();
    if (!artwork.scene() && !hasKernels(native)) return native;

    ArtworkOptions options = artwork.options();
    options.load.isForPage = true;
    Program program = artwork.scene() ? programOfScene(artwork, options.load)
                                      : Artwork(artwork.path(), options, ignoreDiagnostic).program();
    // The caller may have changed them since.
    for (const Parameter& parameter : native.parameters) {
        Parameter* same = findNamed(program.parameters, parameter.name);
        if (same) std::tie(same->value, same->animation) = std::tie(parameter.value, parameter.animation);
    }
    program.cues = native.cues;
    program.titles = native.titles;
    for (const Input& input : native.inputs) {
        if (Input* same = findNamed(program.inputs, input.name)) *same = input;
    }
    return program;
}

Program translatableProgram(const Artwork& artwork) {
    try {
        return portableProgram(artwork);
    } catch (const Error& error) {
        if (!hasKernels(artwork.program())) throw;
        const Diagnostic& cause = error.diagnostics().front();
        failAt(cause.location, "only kernels that write their own pixel can be translated, and {}", cause.message);
    }
}

}  // namespace kiln
