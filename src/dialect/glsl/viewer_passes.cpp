#include "dialect/glsl/viewer_passes.h"

#include <algorithm>

#include "core/text.h"
#include "dialect/embedded.h"
#include "dialect/glsl/main_pass.h"
#include "dialect/glsl/viewer_pyramid.h"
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
    for (const ViewerPass& kind : {ViewerPass{"BUFFER_", "u_buffer"}, ViewerPass{"DOUBLE_BUFFER_", "u_doubleBuffer"},
                                   ViewerPass{"PYRAMID_", "u_pyramid"}}) {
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

// A comment after a buffer's sampler sizes it: "// 512x512", or "// 0.5" of the frame. Words may follow.
void sizeFromComment(const Declaration& sampler, Resource& target) {
    if (sampler.comments.empty()) return;
    std::string_view comment = sampler.comments.back();
    const std::vector<std::string_view> parts = split(takeWord(comment), 'x');
    const std::optional<double> first = parseNumber(parts.front());
    const std::optional<double> second = parseNumber(parts.back());
    if (parts.size() > 2 || !(first > 0) || !(second > 0)) return;
    for (size_t axis = 0; axis < 2; ++axis) {
        const Expression given = axis == 0 ? *first : *second;
        target.size.at(axis) = parts.size() == 2 ? given : operate("*", {given, pictureExtent().at(axis)});
    }
}

void addViewerPass(ProgramBuilder& builder, const std::shared_ptr<const SourceFile>& file, const ViewerPass& stage,
                   bool hasAlgorithm) {
    Program& program = builder.program();
    const Unit unit =
        readMain(builder, file, stage.macro.empty() ? std::vector<std::string>() : std::vector{stage.macro});
    Wrapper wrapper = wrapMain(builder, unit);
    // A buffer of another size has its own resolution.
    wrapper.uniforms.push_back({"vec2", "u_resolution", Source{Signal::PixelSize}});
    Pass pass = builder.compile(stage.name.empty() ? "main" : stage.name, unit, wrapper);
    pass.target = stage.name;
    // A file that has its own pyramid algorithm declares these in every pass.
    std::vector<TextureUse> idle;
    const auto isIdle = [](const TextureUse& use) { return use.name.starts_with("u_pyramidTex"); };
    std::ranges::copy_if(pass.textures, std::back_inserter(idle), isIdle);
    std::erase_if(pass.textures, isIdle);
    wireSamplers(builder, pass);
    pass.textures.insert(pass.textures.end(), idle.begin(), idle.end());
    for (TextureUse& use : pass.textures) {
        if (use.from != TextureUse::From::Pass) continue;
        if (use.source.starts_with("u_pyramid")) use.sampler = {Filter::Nearest};
        if (const Declaration* sampler = unit.find(use.source))
            sizeFromComment(*sampler, *findNamed(program.resources, use.source));
        // The last pass reads the scene of its own frame; the pass that draws it only declares it.
        if (use.source == "u_scene" && !pass.target.empty()) use.from = TextureUse::From::Nothing;
    }
    program.passes.push_back(std::move(pass));
    if (!stage.macro.starts_with("PYRAMID_")) return;

    const std::string base = program.passes.back().target = stage.name + " as drawn";
    program.resources.push_back(
        {.name = base, .size = findNamed(program.resources, stage.name)->size, .isInternal = true});
    const auto fill =
        std::make_shared<const SourceFile>(SourceFile{{}, "Poisson fill", std::string(embedded::poisson_fill_glsl)});
    addPyramid(builder, hasAlgorithm ? file : fill, base, stage.name);
}

}  // namespace

bool addViewerPasses(ProgramBuilder& builder, const std::shared_ptr<const SourceFile>& file) {
    const Tokens tokens = lex(file);
    const auto find = [&](const char* word) { return std::ranges::find(tokens, word, &Token::text); };
    if (const auto flood = find("FLOOD_0"); flood != tokens.end())
        builder.warnOnce("Kiln does not run glslViewer's flood passes, so their samplers are plain inputs",
                         flood->locate());
    const std::vector<ViewerPass> stages = findViewerPasses(tokens);
    if (stages.size() == 1) return false;
    for (const ViewerPass& stage : stages) {
        if (!stage.name.empty()) builder.program().resources.push_back({stage.name});
    }
    for (const ViewerPass& stage : stages)
        addViewerPass(builder, file, stage, find("PYRAMID_ALGORITHM") != tokens.end());
    return true;
}

}  // namespace kiln::glsl
