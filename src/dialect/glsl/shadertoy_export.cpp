// Shadertoy's JSON comes from its API as {"Shader": {...}} with `ctype` and `src`, or from its editor unwrapped, with
// `type` and `filepath`.

#include <algorithm>
#include <map>

#include "core/text.h"
#include "dialect/glsl/dialects.h"
#include "dialect/glsl/shadertoy_tabs.h"
#include "dialect/json_source.h"

namespace kiln::glsl {
namespace {

using nlohmann::json;

constexpr size_t maxTabs = 16;

struct KnownTexture {
    std::string_view filePrefix;
    StandIn standIn;
    int side;
};

// Shadertoy's noise textures, whose size and kind shaders depend on.
constexpr std::array knownTextures = {
    KnownTexture{"0a405623", StandIn::GreyNoise, 64}, KnownTexture{"0c7bf5fe", StandIn::GreyNoise, 256},
    KnownTexture{"3083c722", StandIn::Noise, 64},     KnownTexture{"f735bee5", StandIn::Noise, 256},
    KnownTexture{"cb49c003", StandIn::Noise, 1024},   KnownTexture{"85a6d686", StandIn::GreyNoise, 8},
};

// Ids and flags are strings in some exports, and numbers or booleans in others.
std::string textOf(const json& object, const char* key, const char* otherKey = "") {
    const json value = object.value(key, object.value(otherKey, json("")));
    return value.is_string() ? value.get<std::string>() : value.dump();
}

Tab::Kind kindOf(const std::string& type) {
    static const std::map<std::string, Tab::Kind> kinds = {{"buffer", Tab::Kind::Buffer},
                                                           {"cubemap", Tab::Kind::Cube},
                                                           {"image", Tab::Kind::Image},
                                                           {"sound", Tab::Kind::Sound}};
    if (!kinds.contains(type)) fail("a render pass has the unknown type '{}'", type);
    return kinds.at(type);
}

TextureUse samplingOf(const json& input) {
    const json settings = input.value("sampler", json::object());
    const std::string filter = textOf(settings, "filter");
    const Wrap wrap = textOf(settings, "wrap") == "repeat" ? Wrap::Repeat : Wrap::Clamp;
    return {.sampler = {filter == "nearest" ? Filter::Nearest : Filter::Linear,
                        filter == "mipmap" ? MipFilter::Linear : MipFilter::None, wrap, wrap},
            .bottomRowFirst = textOf(settings, "vflip") == "true",
            .decodeSrgb = textOf(settings, "srgb") == "true"};
}

class ExportReader {
public:
    ExportReader(const SourceFile& source, const json& passes) : source_(source) {
        if (passes.size() > maxTabs) failAt({source.name}, "there are more than {} render passes", maxTabs);
        for (const json& pass : passes) {
            const std::string type = lowerCase(textOf(pass, "type"));
            const std::string name = uniqueName(type, textOf(pass, "name"));
            const auto file = std::make_shared<SourceFile>(source.path, fmt::format("{} ({})", source.name, name),
                                                           withUnixLineEnds(pass.at("code").get<std::string>()));
            if (type == "common") {
                common_.push_back(file);
                continue;
            }
            tabs_.push_back({{kindOf(type), name, {file}}, pass.value("inputs", json::array())});
            if (type != "buffer" && type != "cubemap") continue;
            for (const json& output : pass.value("outputs", json::array())) targetsById_[textOf(output, "id")] = name;
        }
    }

    Program build(const LoadOptions& options) {
        const auto image =
            std::ranges::find_if(tabs_, [](const Wired& wired) { return wired.tab.kind == Tab::Kind::Image; });
        if (image == tabs_.end()) failAt({source_.name}, "there is no image pass");
        ProgramBuilder builder(*image->tab.files.front(), options, hostNamed("shadertoy"));
        for (const auto& file : common_) builder.addDirectivesOf(*file);
        // The image's channels come first, so that media that it shares with a buffer get its short names.
        wire(builder, *image);
        for (Wired& other : tabs_) {
            if (&other != &*image) wire(builder, other);
        }
        for (const Tab::Kind kind : {Tab::Kind::Buffer, Tab::Kind::Cube}) {
            for (const Wired& wired : tabs_) {
                if (wired.tab.kind == kind) addTab(builder, wired.tab);
            }
        }
        addTab(builder, image->tab);
        for (const Wired& wired : tabs_) {
            if (wired.tab.kind == Tab::Kind::Sound && options.sound != SoundPrecision::None) addTab(builder, wired.tab);
        }
        return builder.finish();
    }

private:
    struct Wired {
        Tab tab;
        json inputs;
    };

    std::string uniqueName(const std::string& type, std::string name) const {
        if (name.empty() || name == "none") name = type;
        const bool isTaken = std::ranges::any_of(tabs_, [&](const Wired& other) { return other.tab.name == name; });
        return isTaken ? fmt::format("{} {}", name, tabs_.size()) : name;
    }

    void wire(ProgramBuilder& builder, Wired& wired) {
        Tab& tab = wired.tab;
        builder.addDirectivesOf(*tab.files.front());
        tab.files.insert(tab.files.begin(), common_.begin(), common_.end());
        for (const json& input : wired.inputs) {
            const int index = input.at("channel").get<int>();
            if (index < 0 || index >= builder.host().channels)
                failAt({tab.files.back()->name}, "there is no channel {}", index);
            tab.channels.at(index) = channelFor(builder, tab, index, input);
        }
    }

    Channel channelFor(const ProgramBuilder& builder, const Tab& tab, int index, const json& input) {
        const std::string type = textOf(input, "ctype", "type");
        const std::string file = textOf(input, "src", "filepath");
        Channel channel{samplingOf(input)};
        TextureUse& use = channel.use;
        if (type == "cubemap") use.shape = TextureShape::Cube;
        if (type == "volume") use = {.shape = TextureShape::Volume, .sampler = use.sampler};

        const auto target = targetsById_.find(textOf(input, "id"));
        if (type == "keyboard") {
            use = {.from = TextureUse::From::Keyboard, .sampler = {Filter::Nearest}};
        } else if ((type == "buffer" || type == "cubemap") && target != targetsById_.end()) {
            use.from = TextureUse::From::Pass;
            use.source = target->second;
            const auto drawer =
                std::ranges::find_if(tabs_, [&](const Wired& other) { return other.tab.name == use.source; });
            use.shape = drawer->tab.kind == Tab::Kind::Cube ? TextureShape::Cube : TextureShape::Flat;
        } else if (type != "buffer" && file.find("previz/cubemap") == std::string::npos) {
            use.from = TextureUse::From::Input;
            const std::string name = fmt::format(
                "{}iChannel{}", tab.kind == Tab::Kind::Image ? "" : replaceAll(tab.name, " ", "") + ".", index);
            const std::string key = type + (file.empty() ? name : file);
            if (!media_.contains(key)) media_[key] = inputFor(builder, name, type, file);
            channel.input = media_[key];
        }
        return channel;
    }

    // Only the last part of the path counts, and only inside --media.
    static Input inputFor(const ProgramBuilder& builder, const std::string& name, const std::string& type,
                          const std::string& file) {
        const std::string fileName = file.substr(file.find_last_of("/\\") + 1);
        Input input = pictureChannel(builder.host(), name).input;
        input.standInNotice =
            fmt::format("{0} shows a stand-in for Shadertoy's {1} '{2}'; use --media FOLDER or --input {0}=PATH", name,
                        type, fileName);
        for (const KnownTexture& known : knownTextures) {
            if (fileName.starts_with(known.filePrefix))
                input = {name, {}, known.standIn, {known.side, known.side}, input.standInNotice};
        }
        if (type == "music" || type == "musicstream" || type == "mic") input.standIn = StandIn::Music;
        if (type == "video" || type == "webcam")
            input = {name, {}, StandIn::FirstCard, {640, 360}, input.standInNotice};

        const std::filesystem::path& media = builder.options().mediaFolder;
        if (media.empty() || fileName.empty() || fileName == "..") return input;
        for (const char* folder : {"", "a/", "media/a/", "presets/"}) {
            if (const auto path = builder.folders().find(folder + fileName, media / fileName)) input.path = *path;
        }
        return input;
    }

    const SourceFile& source_;
    SourceFiles common_;
    std::vector<Wired> tabs_;
    std::map<std::string, std::string> targetsById_;
    std::map<std::string, Input> media_;
};

const json& shaderOf(const json& document, const SourceFile& source) {
    if (document.is_array() && document.size() != 1) {
        failAt({source.name}, "this holds {} shaders; export one to a file", document.size());
    }
    const json& wrapped = document.is_array() ? document.front() : document;
    const json& shader = wrapped.contains("Shader") ? wrapped["Shader"] : wrapped;
    if (!shader.contains("renderpass") || !shader["renderpass"].is_array()) {
        failAt({source.name}, "this JSON is not a Shadertoy export: it has no list named \"renderpass\"");
    }
    return shader;
}

}  // namespace

Program loadShadertoyExport(const SourceFile& source, const LoadOptions& options) {
    const json document = parseJson(source, JsonRules::Lenient);
    try {
        const json& shader = shaderOf(document, source);
        Program program = ExportReader(source, shader["renderpass"]).build(options);
        if (program.episode.title.empty()) program.episode.title = textOf(shader.value("info", json::object()), "name");
        return program;
    } catch (const json::exception& error) {
        failAt({source.name}, "this Shadertoy export is malformed: {}", causeOf(error));
    }
}

}  // namespace kiln::glsl
