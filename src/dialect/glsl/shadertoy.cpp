// Shadertoy code in plain files. "// @channel N SOURCE [OPTION...]" wires a channel to another shader file, to the
// file's own last frame, to the keyboard, or to a picture, video or sound.

#include <algorithm>

#include "core/text.h"
#include "dialect/glsl/dialects.h"
#include "dialect/glsl/shadertoy_tabs.h"
#include "dialect/glsl/vscode_directives.h"
#include "program/picture_passes.h"
#include "program/read_options.h"

namespace kiln::glsl {
namespace {

constexpr size_t maxPasses = 32;

void setShape(TextureUse& use, TextureShape shape) {
    use = {.shape = shape, .from = use.from, .source = use.source, .sampler = use.sampler};
}

void applyChannelOption(std::string_view option, Channel& channel) {
    if (option == "cube") return setShape(channel.use, TextureShape::Cube);
    if (option == "volume") return setShape(channel.use, TextureShape::Volume);
    applyReadOption(option, channel.use, channel.input);
}

bool isShaderPath(const std::filesystem::path& path) {
    const std::string extension = extensionOf(path);
    return extension == ".glsl" || extension == ".frag" || extension == ".fs";
}

bool isSoundPath(const std::filesystem::path& path) {
    const std::string extension = extensionOf(path);
    return extension == ".wav" || extension == ".mp3" || extension == ".ogg" || extension == ".flac" ||
           extension == ".m4a";
}

class Wiring {
public:
    explicit Wiring(ProgramBuilder& builder) : builder_(builder) {}

    // Adds the passes that a file reads, and then the file's own.
    void addFile(const SourceFile& source, bool isMain) {
        const auto file = std::make_shared<SourceFile>(source);
        const Unit unit = builder_.read({file});
        const size_t index = nodes_.size();
        nodes_.push_back({source.name, weakly_canonical(source.path), !isMain && unit.find("mainCubemap")});
        builder_.addDirectivesOf(source);

        Tab tab{
            .kind = nodes_[index].isCube ? Tab::Kind::Cube : Tab::Kind::Buffer, .name = source.name, .files = {file}};
        for (const Directive& directive : findDirectives(source)) {
            if (directive.name == "channel") wireChannel(readChannel(directive, source), source, index, tab);
        }
        for (const ChannelRequest& request : obeyVsCodeDirectives(builder_, unit))
            wireChannel(request, source, index, tab);
        if (isMain && !nodes_[index].isRead) tab.kind = Tab::Kind::Image;
        addWithStandIns(tab, unit, index);
        nodes_[index].isAdded = true;
        if (nodes_[index].isReadFromTop) addFlippedCopy(nodes_[index]);
        if (isMain && nodes_[index].isRead) builder_.show(tab.name);
        if (isMain && unit.find("mainSound") && builder_.options().sound != SoundPrecision::None) {
            tab.kind = Tab::Kind::Sound;
            addTab(builder_, tab);
        }
    }

private:
    struct Node {
        std::string name;
        std::filesystem::path path;
        bool isCube = false;
        bool isRead = false;
        bool isReadFromTop = false;
        bool isAdded = false;
    };

    static std::string flippedName(const Node& node) { return node.name + " as read"; }

    void addFlippedCopy(const Node& node) {
        addConvertedCopy(builder_.program(), node.name, flippedName(node), {.flips = true});
        builder_.program().passes.back().schedule = Schedule::EachStep;
    }

    void readFromTop(TextureUse& use) {
        Node& node = *findNamed(nodes_, use.source);
        if (!std::exchange(node.isReadFromTop, true) && node.isAdded) addFlippedCopy(node);
        use.source = flippedName(node);
    }

    std::string inputName(size_t node, int channel) const {
        return fmt::format("{}iChannel{}", node == 0 ? "" : nodes_[node].path.stem().string() + ".", channel);
    }

    ChannelRequest readChannel(const Directive& directive, const SourceFile& source) const {
        std::string_view text = directive.text;
        const std::string_view number = takeWord(text);
        const int index = number.size() == 1 ? number[0] - '0' : -1;
        if (index < 0 || index >= builder_.host().channels || text.empty()) {
            failAt(directive.location,
                   "expected @channel N SOURCE, where N is 0 to {} and SOURCE is a file, self or keyboard",
                   builder_.host().channels - 1);
        }
        std::vector<std::string> options = takeReadOptions(text, {"cube", "volume"});
        return {index, std::string(text), std::move(options), source.path, directive.location};
    }

    void wireChannel(const ChannelRequest& request, const SourceFile& source, size_t node, Tab& tab) {
        const auto& [index, text, options, from, location] = request;
        if (tab.channels.at(index)) failAt(location, "channel {} is already wired", index);
        Channel channel;
        if (text == "keyboard") {
            channel.use = {.from = TextureUse::From::Keyboard, .sampler = {Filter::Nearest}};
        } else if (const auto path = text == "self" ? source.path : builder_.folders().require(text, from, location);
                   text == "self" || isShaderPath(path)) {
            channel.use = readPass(path, location);
        } else {
            channel = pictureChannel(builder_.host(), inputName(node, index));
            channel.input.path = path;
            if (isSoundPath(path)) channel.use.sampler = {};
        }
        for (const std::string& option : options) applyChannelOption(option, channel);
        const bool isFlatPass = channel.use.from == TextureUse::From::Pass && channel.use.shape == TextureShape::Flat;
        if (isFlatPass && !channel.use.bottomRowFirst && std::ranges::count(options, "noflip") > 0)
            readFromTop(channel.use);
        tab.channels.at(index) = channel;
    }

    TextureUse readPass(const std::filesystem::path& path, const Location& location) {
        const auto index =
            static_cast<size_t>(std::ranges::find(nodes_, weakly_canonical(path), &Node::path) - nodes_.begin());
        if (index == maxPasses) failAt(location, "a shader may have no more than {} passes", maxPasses);
        if (index == nodes_.size()) addFile(readSource(path), false);
        Node& node = nodes_[index];
        node.isRead = true;
        return {.shape = node.isCube ? TextureShape::Cube : TextureShape::Flat,
                .from = TextureUse::From::Pass,
                .source = node.name};
    }

    // Pasted code does not say whether a channel was a picture or a cube, so each way is tried until one compiles.
    void addWithStandIns(Tab& tab, const Unit& unit, size_t node) {
        std::vector<int> loose;
        for (int i = 0; i < builder_.host().channels; ++i) {
            if (!tab.channels.at(i) && unit.mentions(fmt::format("iChannel{}", i))) loose.push_back(i);
        }
        constexpr unsigned mostTries = 16;
        std::optional<Error> furthest;
        for (unsigned cubes = 0; cubes < std::min(1U << loose.size(), mostTries); ++cubes) {
            for (size_t i = 0; i < loose.size(); ++i) {
                Channel& channel =
                    tab.channels.at(loose[i]).emplace(pictureChannel(builder_.host(), inputName(node, loose[i])));
                if ((cubes >> i & 1) != 0) setShape(channel.use, TextureShape::Cube);
            }
            try {
                return addTab(builder_, tab);
            } catch (const Error& error) {
                const auto lineOf = [](const Error& of) { return of.diagnostics().front().location.line; };
                if (!furthest || lineOf(error) > lineOf(*furthest)) furthest = error;
            }
        }
        throw Error(*furthest);
    }

    ProgramBuilder& builder_;
    std::vector<Node> nodes_;
};

}  // namespace

Program loadShadertoy(const SourceFile& source, const LoadOptions& options, const Host& host) {
    ProgramBuilder builder(source, options, host);
    Wiring(builder).addFile(source, true);
    return builder.finish();
}

}  // namespace kiln::glsl
