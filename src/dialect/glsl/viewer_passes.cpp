#include "dialect/glsl/viewer_passes.h"

#include <algorithm>

#include "core/text.h"
#include "dialect/glsl/main_pass.h"
#include "glsl/lexer.h"

namespace kiln::glsl {
namespace {

constexpr int maxViewerBuffers = 16;

// The macro that chooses a pass, and the sampler that reads what it draws.
struct ViewerPass {
    std::string macro;
    std::string name;
};

std::vector<ViewerPass> findViewerPasses(const Tokens& tokens) {
    const auto mentions = [&](const std::string& word) { return std::ranges::count(tokens, word, &Token::text) > 0; };
    std::vector<ViewerPass> passes;
    for (const ViewerPass& kind : {ViewerPass{"BUFFER_", "u_buffer"}, ViewerPass{"DOUBLE_BUFFER_", "u_doubleBuffer"}}) {
        for (int i = 0; i < maxViewerBuffers; ++i) {
            const ViewerPass pass = {kind.macro + std::to_string(i), kind.name + std::to_string(i)};
            if (mentions(pass.macro) && mentions(pass.name)) passes.push_back(pass);
        }
    }
    const bool isProcessed = mentions("POSTPROCESSING") && mentions("u_scene");
    passes.push_back({"", isProcessed ? "u_scene" : ""});
    if (isProcessed) passes.push_back({"POSTPROCESSING", ""});
    return passes;
}

// A comment after a buffer's sampler sizes it: "// 512x512", or "// 0.5" of the frame.
void sizeFromComment(const Declaration& sampler, Resource& target) {
    if (sampler.comments.empty()) return;
    const std::vector<std::string_view> parts = split(sampler.comments.back(), 'x');
    const std::optional<double> first = parseNumber(parts.front());
    const std::optional<double> second = parseNumber(parts.back());
    if (parts.size() > 2 || !(first > 0) || !(second > 0)) return;
    for (size_t axis = 0; axis < 2; ++axis) {
        const Expression given = axis == 0 ? *first : *second;
        target.size.at(axis) = parts.size() == 2 ? given : operate("*", {given, pictureExtent().at(axis)});
    }
}

void addViewerPass(ProgramBuilder& builder, const std::shared_ptr<const SourceFile>& file, const ViewerPass& stage) {
    Program& program = builder.program();
    const Unit unit =
        readMain(builder, file, stage.macro.empty() ? std::vector<std::string>() : std::vector{stage.macro});
    Wrapper wrapper = wrapMain(builder, unit);
    // A buffer of another size has its own resolution.
    wrapper.uniforms.push_back({"vec2", "u_resolution", Source{Signal::PixelSize}});
    Pass pass = builder.compile(stage.name.empty() ? "main" : stage.name, unit, wrapper);
    pass.target = stage.name;
    wireSamplers(builder, pass);
    for (TextureUse& use : pass.textures) {
        if (use.from != TextureUse::From::Pass) continue;
        if (const Declaration* sampler = unit.find(use.source))
            sizeFromComment(*sampler, *findNamed(program.resources, use.source));
        // The last pass reads the scene of its own frame; the pass that draws it only declares it.
        if (use.source == "u_scene" && !pass.target.empty()) use.from = TextureUse::From::Nothing;
    }
    program.passes.push_back(std::move(pass));
}

}  // namespace

bool addViewerPasses(ProgramBuilder& builder, const std::shared_ptr<const SourceFile>& file) {
    const std::vector<ViewerPass> stages = findViewerPasses(lex(file));
    if (stages.size() == 1) return false;
    for (const ViewerPass& stage : stages) {
        if (!stage.name.empty()) builder.program().resources.push_back({stage.name});
    }
    for (const ViewerPass& stage : stages) addViewerPass(builder, file, stage);
    return true;
}

}  // namespace kiln::glsl
