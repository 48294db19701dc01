#include <algorithm>
#include <set>

#include "core/encoding.h"
#include "core/text.h"
#include "program/compile.h"
#include "publish/embedded.h"
#include "publish/translate/rehost.h"
#include "publish/translate/translate.h"
#include "publish/translate/webgl_shader.h"
#include "render/source_values.h"

namespace kiln {

namespace fs = std::filesystem;

namespace {

constexpr size_t shadertoyBuffers = 4;
constexpr size_t shadertoyChannels = 4;

struct ShadertoyTab {
    const Pass* pass;
    std::string title;
    std::string entry;
    fs::path path;
};

std::vector<ShadertoyTab> tabsOf(const Program& program, const fs::path& output) {
    std::vector<ShadertoyTab> tabs = {{&program.passes.back(), "Image", "mainImage", output}};
    std::set<std::string> drawn;
    size_t buffers = 0;
    for (const Pass& pass : std::span(program.passes).first(program.passes.size() - 1)) {
        if (pass.repeats > 1 || pass.schedule == Schedule::FirstStep || program.stages[pass.stage].stepsPerSecond > 0)
            fail("Shadertoy draws each buffer once a frame, so it cannot follow once, steps or @rate");
        const Resource& target = *findNamed(program.resources, pass.target);
        const bool isCube = target.shape == TextureShape::Cube;
        const Extent size = extentAt(target.size, program, {.size = {1280, 720}});
        if (!drawn.insert(pass.target).second || (!isCube && size != Extent{1280, 720, 1})) {
            fail("Shadertoy's buffers have the picture's size and are drawn once, which '{}' is not", pass.target);
        }
        if (isCube) {
            tabs.push_back({&pass, "Cube A", "mainCubemap", companionPath(output, "cube-a")});
            continue;
        }
        if (buffers == shadertoyBuffers) fail("Shadertoy has only {} buffers", shadertoyBuffers);
        const std::string letter(1, static_cast<char>('A' + buffers++));
        tabs.push_back({&pass, "Buffer " + letter, "mainImage", companionPath(output, "buffer-" + lowerCase(letter))});
    }
    if (program.sound && output != "-") {
        tabs.push_back({&program.sound->pass, "Sound", "mainSound", companionPath(output, "sound")});
    }
    return tabs;
}

Renamings assignChannels(const Pass& pass) {
    std::vector<std::string> free = {"iChannel0", "iChannel1", "iChannel2", "iChannel3"};
    Renamings channels;
    for (const TextureUse& use : pass.textures) {
        if (std::erase(free, use.name) > 0) channels[use.name] = use.name;
    }
    for (const TextureUse& use : pass.textures) {
        if (channels.contains(use.name)) continue;
        if (free.empty()) fail("Shadertoy has only {} channels, and '{}' needs more", shadertoyChannels, pass.name);
        channels[use.name] = free.front();
        free.erase(free.begin());
    }
    return channels;
}

// In the words of @channel.
std::string channelSettings(const TextureUse& use) {
    const char* filter = use.sampler.mips != MipFilter::None ? "mipmap" : "linear";
    std::string words = use.sampler.filter == Filter::Nearest ? "nearest" : filter;
    words += use.sampler.wrapS == Wrap::Repeat ? " repeat" : use.sampler.wrapS == Wrap::Mirror ? " mirror" : " clamp";
    if (use.from != TextureUse::From::Input) return words;
    if (use.shape != TextureShape::Flat) words += use.shape == TextureShape::Cube ? " cube" : " volume";
    if (use.shape == TextureShape::Flat && !use.bottomRowFirst) words += " noflip";
    return words + (use.decodeSrgb ? " srgb" : "");
}

// Tells a reader how to wire a channel, and tells Kiln the same.
std::string channelComment(const Program& program, const std::vector<ShadertoyTab>& tabs, const TextureUse& use,
                           const std::string& channel) {
    std::string source = "keyboard";
    if (use.from == TextureUse::From::Nothing) return fmt::format("// Leave {} empty.\n", channel);
    if (use.from == TextureUse::From::Pass) {
        const auto tab = std::ranges::find_if(tabs, [&](const auto& each) { return each.pass->target == use.source; });
        if (tab == tabs.end()) return fmt::format("// Leave {} empty.\n", channel);
        source = tab->path.filename();
    } else if (use.from == TextureUse::From::Input) {
        const fs::path& path = findNamed(program.inputs, use.source)->path;
        if (path.empty())
            return fmt::format("// Give {} a picture for '{}': {}.\n", channel, use.source, channelSettings(use));
        source = fs::proximate(path, fs::absolute(tabs[0].path).parent_path());
        if (findNamed(program.inputs, use.source)->isRaw) source += " raw";
    }
    return fmt::format("// @channel {} {} {}\n", channel.back(), printable(source), channelSettings(use));
}

std::string faultOnShadertoy(const Pass& pass, const Renamings& channels, const std::string& code) {
    std::string head(embedded::shadertoy_head_glsl);
    for (const TextureUse& use : pass.textures) {
        head += fmt::format("uniform {} {};\n", samplerTypeOf(use.shape), channels.at(use.name));
    }
    return webGlFault(head + code);
}

std::string wrappedForShadertoy(const Program& program, const ShadertoyTab& tab, const Rehosted& code) {
    std::string color = code.output;
    // Shadertoy shows no alpha. Over black, the picture is what a video has.
    if (tab.title == "Image" && program.alpha == Alpha::Straight) {
        color = fmt::format("vec4(clamp({0}.rgb, 0.0, 1.0) * clamp({0}.a, 0.0, 1.0), 1.0)", color);
    }
    const std::string_view entry =
        tab.title == "Sound" ? embedded::shadertoy_sample_glsl : embedded::shadertoy_picture_glsl;
    return code.definitions + replaceAll(replaceAll(entry, "COLOR", color), "SETUP", code.setup);
}

// The text that is nearest the author's, of those that are valid there.
std::string codeOfTab(const Program& program, const ShadertoyTab& tab, const Renamings& channels) {
    const Pass& pass = *tab.pass;
    if (pass.hasShadertoyEntry && pass.glsl.text().find(tab.entry) != std::string::npos) {
        const Rehosted native = rehost(program, pass, {.textures = channels, .nativeEntry = tab.entry});
        if (native.setup.empty() && faultOnShadertoy(pass, channels, native.definitions).empty())
            return native.definitions;
    }
    std::string fault = "its cube pass uses what Shadertoy does not supply";
    for (const bool isCrossed : {false, true}) {
        if (!pass.faceUniform.empty()) break;
        const std::string code =
            wrappedForShadertoy(program, tab, rehost(program, pass, {.textures = channels, .isCrossed = isCrossed}));
        std::string whole = laterFunctionsFor(code) + code;
        fault = faultOnShadertoy(pass, channels, whole);
        if (fault.empty()) return whole;
    }
    fail("'{}' cannot be written in WebGL 2's GLSL: {}", pass.name, fault);
}

}  // namespace

TranslatedFiles translateToShadertoy(const Program& program, const fs::path& output) {
    const std::vector<ShadertoyTab> tabs = tabsOf(program, output);
    const std::string name =
        program.episode.title.empty() ? program.files[0].filename().string() : program.episode.title;
    TranslatedFiles files;
    for (const ShadertoyTab& tab : tabs) {
        const Renamings channels = assignChannels(*tab.pass);
        std::string text = fmt::format("// The {} tab of \"{}\", translated for Shadertoy by Kiln.\n", tab.title,
                                       replaceAll(printable(name), "\n", " "));
        for (const TextureUse& use : tab.pass->textures)
            text += channelComment(program, tabs, use, channels.at(use.name));
        files.push_back({tab.path, fmt::format("{}\n{}\n", text, trim(codeOfTab(program, tab, channels)))});
    }
    return files;
}

}  // namespace kiln
