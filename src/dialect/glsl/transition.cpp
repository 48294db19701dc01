#include "dialect/embedded.h"
#include "dialect/glsl/dialects.h"
#include "dialect/glsl/program_builder.h"

namespace kiln::glsl {

Program loadTransition(const SourceFile& source, const LoadOptions& options, const Host& host) {
    ProgramBuilder builder(source, options, host);
    const Unit unit = builder.read({std::make_shared<SourceFile>(source)});
    if (!unit.find("transition")) failAt({source.name}, "there is no function `vec4 transition(vec2 uv)`");

    builder.program().parameters.push_back(
        {"progress", {}, Source{Signal::Progress}, Range{0, 1}, "From the first picture to the second"});
    const Wrapper wrapper = {
        (unit.find("progress") ? "" : "uniform float progress;\n") + std::string(embedded::transition_before_glsl),
        std::string(embedded::transition_after_glsl),
        {sizeUniform()}};
    Pass pass = builder.compile("transition", unit, wrapper);
    for (TextureUse& use : pass.textures) {
        use.bottomRowFirst = true;
        if (use.name == "kiln_from") {
            builder.wire(use, {.name = "from", .standIn = StandIn::FirstCard});
        } else if (use.name == "kiln_to") {
            builder.wire(use, {.name = "to", .standIn = StandIn::SecondCard});
        } else {
            builder.wire(use,
                         {.name = withWrittenNames(use.name), .standIn = StandIn::Marble, .standInSize = {512, 512}});
        }
    }
    pass.readsPixelPosition = unit.mentions("gl_FragCoord");
    builder.program().passes.push_back(std::move(pass));
    return builder.finish();
}

}  // namespace kiln::glsl
