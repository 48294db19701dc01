#include "publish/portable_program.h"

#include "dialect/glsl/dialects.h"
#include "program/read_options.h"
#include "scene/shadertoy.h"

namespace kiln {
namespace {

Program programOfScene(const Artwork& artwork, const LoadOptions& options) {
    Program program = glsl::loadShadertoy({artwork.path(), "the scene's shader", shaderOfScene(artwork)}, {});
    program.episode = artwork.program().episode;
    if (const double turn = artwork.options().scene.turntableSeconds; turn > 0) program.episode.length = turn;
    appendStages(program, artwork.path(), options);
    for (const auto& [name, list] : artwork.options().reads) setReadOptions(program, name, list);
    return program;
}

}  // namespace

std::string shaderOfScene(const Artwork& artwork) {
    return scene::shadertoyOf(*artwork.scene(), artwork.options().scene.turntableSeconds);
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
        if (Parameter* same = findNamed(program.parameters, parameter.name)) same->value = parameter.value;
    }
    for (const Input& input : native.inputs) {
        if (Input* same = findNamed(program.inputs, input.name)) *same = input;
    }
    return program;
}

}  // namespace kiln
