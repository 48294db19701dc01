// How many levels a pyramid has depends on the picture's size, and a Program's passes do not. So there are passes for
// the most levels, and on the way up, those past the true depth only hand their level on.
#include "dialect/glsl/viewer_pyramid.h"

#include "dialect/glsl/main_pass.h"

namespace kiln::glsl {
namespace {

constexpr int maxPyramidDepth = 12;

}  // namespace

void addPyramid(ProgramBuilder& builder, const std::shared_ptr<const SourceFile>& algorithm, const std::string& base,
                const std::string& result) {
    Program& program = builder.program();
    const ExtentFormula size = findNamed(program.resources, base)->size;
    const auto down = [&](int level) { return level == 0 ? base : fmt::format("{} down {}", result, level); };
    const auto up = [&](int level) {
        return level == 0 ? result : level == maxPyramidDepth ? down(level) : fmt::format("{} up {}", result, level);
    };
    for (int level = 1; level <= maxPyramidDepth; ++level) {
        Resource halved{.name = down(level), .size = size, .isInternal = true};
        for (size_t axis = 0; axis < 2; ++axis)
            halved.size.at(axis) = operate("/", {size.at(axis), 1.0 * (1 << level)});
        program.resources.push_back(halved);
        halved.name = up(level);
        if (level < maxPyramidDepth) program.resources.push_back(halved);
    }

    Expression octaves = operate("floor", {operate("log2", {operate("min", {size[0], size[1]})})});
    // In a uniform, @pixels would be the size of one level.
    forEachNode(octaves, [](Expression& node) {
        if (node.source.signal == Signal::PixelSize) node.source.signal = Signal::Size;
    });
    const Expression depth = operate("clamp", {operate("-", {octaves, 1.0}), 1.0, 1.0 * maxPyramidDepth});
    const Unit unit = readMain(builder, algorithm, {"PYRAMID_ALGORITHM"});
    Wrapper wrapper =
        wrapMain(builder, unit, 0, "    if (kiln_isPastDepth > 0.0) kiln_output = texture(kiln_level, kiln_uv);\n");
    wrapper.before += "uniform sampler2D kiln_level;\n";
    wrapper.uniforms.insert(wrapper.uniforms.end(),
                            {{"float", "kiln_isPastDepth"},
                             {"vec2", "u_resolution", Source{Signal::PixelSize}},
                             {"vec2", "u_pixel", operate("/", {1.0, Source{Signal::PixelSize}})},
                             {"int", "u_pyramidDepth"},
                             {"int", "u_pyramidTotalDepth"},
                             {"bool", "u_pyramidUpscaling"}});
    const Pass step = builder.compile(result, unit, wrapper);

    const auto addStep = [&](int level, bool isUp) {
        Pass pass = step;
        pass.name = pass.target = isUp ? up(level) : down(level + 1);
        const std::map<std::string, Expression> values = {
            {"kiln_isPastDepth", isUp ? operate(">=", {1.0 * level, depth}) : 0.0},
            {"u_pyramidDepth", 1.0 * level},
            {"u_pyramidTotalDepth", depth},
            {"u_pyramidUpscaling", isUp ? 1.0 : 0.0}};
        for (Uniform& uniform : pass.uniforms) {
            if (values.contains(uniform.name)) uniform.feed = values.at(uniform.name);
        }
        for (TextureUse& use : pass.textures) {
            if (use.name != "kiln_level" && use.name != "u_pyramidTex0" && use.name != "u_pyramidTex1") continue;
            use.from = TextureUse::From::Pass;
            use.source = isUp && use.name == "u_pyramidTex1" ? up(level + 1) : down(level);
            if (use.source != base) use.sampler = {Filter::Nearest};
        }
        wireSamplers(builder, pass);
        program.passes.push_back(std::move(pass));
    };
    for (int level = 0; level < maxPyramidDepth; ++level) addStep(level, false);
    for (int level = maxPyramidDepth - 1; level >= 0; --level) addStep(level, true);
}

}  // namespace kiln::glsl
