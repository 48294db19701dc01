#include "publish/episode/fingerprint.h"

#include <algorithm>
#include <cmath>

#include "core/encoding.h"
#include "job/records.h"
#include "media/read/footage.h"
#include "program/animation.h"
#include "render/source_values.h"

namespace kiln {
namespace {

// A bare source is spelt as the ledgers of earlier builds have it, so that their files stay fresh.
std::string describeExpression(const Expression& expression) {
    const bool isBare = expression.kind == Expression::Kind::Source && !isMusic(expression.source);
    return isBare ? fmt::format("{} 1 0 {}", static_cast<int>(expression.source.signal), expression.source.subject)
                  : format(expression);
}

std::string describeFeed(const Uniform& uniform, const Program& program) {
    const auto* expression = std::get_if<Expression>(&uniform.feed);
    if (const auto* name = std::get_if<ParameterName>(&uniform.feed)) {
        const Parameter& parameter = *findNamed(program.parameters, name->name);
        expression = formulaOf(parameter);
        if (!expression) return formatSetting(parameter.value);
    }
    return expression ? describeExpression(*expression) : "";
}

// Resources can be named after files, so they are told by their place.
std::string describeResource(const std::string& name, const Program& program) {
    const auto resource = std::ranges::find(program.resources, name, &Resource::name);
    if (resource == program.resources.end()) return "";
    const auto [width, height, depth] = extentAt(resource->size, program, {.size = {1920, 1080}});
    return fmt::format("{} {} {}x{}", resource - program.resources.begin(), resource->isFloat, width, height * depth);
}

std::string describeSize(const ExtentFormula& size) {
    return format(listExpression({size.begin(), size.end()}));
}

// Nothing for a pixel pass that runs once a frame and has no buffers.
std::string describeSimulation(const Pass& pass, const Program& program) {
    std::string text;
    const double rate = program.stages[pass.stage].stepsPerSecond;
    if (rate > 0 || pass.repeats > 1 || pass.schedule == Schedule::FirstStep)
        text = fmt::format("{} {} {}", rate, pass.repeats, static_cast<int>(pass.schedule));
    if (pass.grid) text += describeSize(pass.grid->threads);
    for (const BufferUse& use : pass.buffers) {
        const Resource& resource = *findNamed(program.resources, use.resource);
        text += fmt::format("{} {} {}", describeResource(use.resource, program), describeSize(resource.size),
                            static_cast<int>(resource.levels));
    }
    return text;
}

std::string describePass(const Pass& pass, const Program& program) {
    std::string text = pass.glsl.text() + describeResource(pass.target, program) + describeSimulation(pass, program);
    for (const Uniform& uniform : pass.uniforms) text += describeFeed(uniform, program) + "\n";
    for (const TextureUse& use : pass.textures) {
        const Sampler& sampler = use.sampler;
        const std::array states = {static_cast<int>(use.from), static_cast<int>(sampler.filter),
                                   static_cast<int>(sampler.mips), static_cast<int>(sampler.wrapS),
                                   static_cast<int>(sampler.wrapT)};
        for (const int state : states) text += std::to_string(state);
        text += fmt::format("{} {} {} {}\n", use.bottomRowFirst, use.premultiply, use.decodeSrgb,
                            use.from == TextureUse::From::Pass ? describeResource(use.source, program) : use.source);
    }
    return text;
}

std::string describeLettering(const std::vector<Caption>& captions) {
    std::string text;
    for (const auto& [words, style, from, to] : captions) {
        text += fmt::format("{} {} {} {} {} {} {} {} {} {}\n", words, from, to, style.font, style.size,
                            formatSetting(Numbers(style.color.begin(), style.color.end())), style.across, style.down,
                            style.fade, style.hasShadow);
    }
    return text;
}

// What animations read, besides the clock. Nothing for a program that has none.
std::string describeCues(const Program& program) {
    std::string text;
    std::set<std::string> read;
    for (const Parameter& parameter : program.parameters) {
        const auto isName = [](const Expression& node) { return node.kind == Expression::Kind::Name; };
        if (!parameter.animation || !findNode(*parameter.animation, isName)) continue;
        for (const Parameter* each : withWhatTheyRead(program.parameters, {parameter.name}))
            read.insert(fmt::format("{} {} {}\n", each->name, formatValue(*each), describeValue(*each)));
    }
    for (const std::string& line : read) text += line;
    text += formatSetting(program.cues.taps);
    if (!program.cues.music) return text;
    const auto& [attack, release, tempo, firstBeat] = program.listening;
    for (const std::optional<double>& setting : {attack, release, tempo, firstBeat})
        text += fmt::format(" {}", setting.value_or(NAN));
    if (program.sound)
        text += fmt::format("{} {}", describePass(program.sound->pass, program), program.episode.length.value_or(0));
    return text;
}

std::string describeInput(const Input& input) {
    // Numbered frames are told with the other files.
    const bool isOneFile = !input.path.empty() && !namesNumberedFrames(input.path);
    return fmt::format("{} {} {} {}x{} {}{}{}\n", input.name, isOneFile ? digestOfFile(input.path) : "",
                       static_cast<int>(input.standIn), input.standInSize.width, input.standInSize.height,
                       static_cast<int>(input.soundRows), input.isRaw ? " raw" : "",
                       input.soundColumns > 0 ? fmt::format(" {} columns", input.soundColumns) : "");
}

}  // namespace

std::string pictureFingerprint(const Artwork& artwork) {
    const Program& program = artwork.program();
    std::string text = program.kind;
    for (const Pass& pass : program.passes) text += describePass(pass, program);
    for (const Input& input : program.inputs) text += describeInput(input) + describeLettering(input.lettering);
    text += describeLettering(program.titles) + describeCues(program);
    // What is not code: the other faces of a cube, a soundtrack, or a scene.
    for (const std::filesystem::path& file : filesOf(artwork)) {
        const bool isCode = !artwork.scene() && std::ranges::count(program.files, file) > 0;
        if (!isCode && std::ranges::count(program.inputs, file, &Input::path) == 0) text += digestOfFile(file);
    }
    return digestOf(text);
}

std::string fullFingerprint(const Artwork& artwork) {
    const Program& program = artwork.program();
    return digestOf(pictureFingerprint(artwork) + (program.sound ? describePass(program.sound->pass, program) : ""));
}

std::string reelFingerprint(const Reel& reel, const std::string& ofArtworks) {
    const Reel nameless = withSourcesMoved(reel, [](const std::filesystem::path&) { return ""; });
    return digestOf(KILN_VERSION + describeReel(nameless) + ofArtworks);
}

}  // namespace kiln
