#include "publish/portable_program.h"

#include "dialect/glsl/dialects.h"
#include "scene/shadertoy.h"

namespace kiln {

std::string shaderOfScene(const Artwork& artwork) {
    return scene::shadertoyOf(*artwork.scene(), artwork.options().scene.turntableSeconds);
}

Program portableProgram(const Artwork& artwork) {
    if (!artwork.scene()) return artwork.program();
    Program program = glsl::loadShadertoy({artwork.path(), "the scene's shader", shaderOfScene(artwork)}, {});
    program.episode = artwork.program().episode;
    if (const double turn = artwork.options().scene.turntableSeconds; turn > 0) program.episode.length = turn;
    return program;
}

}  // namespace kiln
