#include "dialect/glsl/host.h"

#include <algorithm>
#include <map>

#include "core/text.h"
#include "dialect/embedded.h"
#include "program/read_options.h"

namespace kiln::glsl {
namespace {

const std::map<std::string_view, std::string_view>& hostFiles() {
    static const std::map<std::string_view, std::string_view> files = {
#include "dialect/host_files.inc"
    };
    return files;
}

std::vector<std::string> wordsIn(std::string_view text) {
    std::vector<std::string> words;
    while (!text.empty()) words.emplace_back(takeWord(text));
    return words;
}

// The sources that users cannot write.
std::optional<Expression> hostSource(std::string_view name) {
    const auto sizesOfChannels = [](int count) {
        std::vector<std::string> names(count);
        for (int i = 0; i < count; ++i) names[i] = fmt::format("iChannel{}", i);
        return Source{Signal::TextureSize, join(names, ",")};
    };
    if (name == "sampleRate") return Source{Signal::SampleRate};
    if (name == "sizesOf4Channels") return sizesOfChannels(4);
    if (name == "sizesOf10Channels") return sizesOfChannels(10);
    return std::nullopt;
}

HostUniform readUniform(std::string_view key, std::string_view text) {
    HostUniform uniform{.isParameter = key == "offer" || key == "default",
                        .isDeclaredByHost = key == "supply" || key == "offer"};
    uniform.type = takeWord(text);
    uniform.name = takeWord(text);
    if (!text.empty()) uniform.value = parseExpression(text, {.lookUp = hostSource});
    return uniform;
}

HostTexture readTexture(std::string_view text) {
    HostTexture texture{std::string(takeWord(text)), {.from = TextureUse::From::Input}};
    Input& input = texture.input;
    const auto listen = [&](SoundRows rows) { input = {.standIn = StandIn::Music, .soundRows = rows}; };
    const std::map<std::string_view, std::function<void()>> options = {
        {"premultiply", [&] { texture.use.premultiply = true; }},
        {"card", [&] { input.standIn = StandIn::FirstCard; }},
        {"marble", [&] { input = {.standIn = StandIn::Marble, .standInSize = {512, 512}}; }},
        {"keyboard", [&] { texture.use = {.from = TextureUse::From::Keyboard, .sampler = {Filter::Nearest}}; }},
        {"amplitudes", [&] { listen(SoundRows::Amplitudes); }},
        {"smoothed-amplitudes", [&] { listen(SoundRows::SmoothedAmplitudes); }},
        {"summed-amplitudes", [&] { listen(SoundRows::SummedAmplitudes); }},
        {"previous", [&] { texture.previousOutput = 0; }},
        {"previous-second", [&] { texture.previousOutput = 1; }},
        {"8-bit", [&] { texture.isEightBits = true; }},
        {"opaque", [&] { texture.isOpaque = true; }},
        {"undeclared", [&] { texture.isDeclaredByHost = true; }},
    };
    for (const std::string& option : wordsIn(text)) {
        if (std::ranges::count(readOptionNames(), option) > 0) {
            applyReadOption(option, texture.use, input);
        } else {
            options.at(option)();
        }
    }
    return texture;
}

HostVarying readVarying(std::string_view text) {
    const std::string name(takeWord(text));
    const std::vector<std::string_view> parts = split(text, '#');
    return {name, std::string(trim(parts.at(0))), std::string(trim(parts.at(1)))};
}

Host readHost(const std::string& name);

// Rows are put in front, where a search finds them first.
void readHostLine(std::string_view key, std::string_view text, Host& host) {
    using enum HostSign::Strength;
    static const std::map<std::string_view, std::string Host::*> texts = {
        {"title", &Host::title}, {"entry", &Host::entry}, {"differs", &Host::differs}};
    static const std::map<std::string_view, std::vector<std::string> Host::*> lists = {{"define", &Host::defines},
                                                                                       {"directive", &Host::directives},
                                                                                       {"output", &Host::outputs},
                                                                                       {"images", &Host::images},
                                                                                       {"library", &Host::libraries}};
    static const std::map<std::string_view, HostSign::Strength> signs = {
        {"sign", Sure}, {"guess", Guess}, {"hint", Hint}};
    static const std::map<std::string_view, Alpha> alphas = {
        {"straight", Alpha::Straight}, {"premultiplied", Alpha::Premultiplied}, {"ignored", Alpha::Ignored}};
    static const std::map<std::string_view, bool Host::*> traits = {{"wrapsBody", &Host::wrapsBody},
                                                                    {"takesMain", &Host::takesMain},
                                                                    {"mendsSlips", &Host::mendsSlips},
                                                                    {"dropsUnused", &Host::dropsUnused},
                                                                    {"countsPixels", &Host::countsPixels}};

    if (texts.contains(key)) {
        host.*texts.at(key) = text;
    } else if (lists.contains(key)) {
        host.*lists.at(key) = wordsIn(text);
    } else if (signs.contains(key)) {
        host.signs.push_back({signs.at(key), wordsIn(text)});
    } else if (key == "like") {
        host = readHost(std::string(text));
        host.like = text;
        host.signs.clear();
    } else if (key == "rank" || key == "channels") {
        (key == "rank" ? host.rank : host.channels) = std::stoi(std::string(text));
    } else if (key == "supply" || key == "fill" || key == "offer" || key == "default") {
        host.uniforms.insert(host.uniforms.begin(), readUniform(key, text));
    } else if (key == "varying") {
        host.varyings.insert(host.varyings.begin(), readVarying(text));
    } else if (key == "texture") {
        host.textures.insert(host.textures.begin(), readTexture(text));
    } else if (key == "alpha") {
        host.alpha = alphas.at(text);
    } else if (key == "trait") {
        for (const std::string& word : wordsIn(text)) host.*traits.at(word) = true;
    } else {
        throw std::logic_error(fmt::format("a host has the unknown line '{}'", key));
    }
}

Host readHost(const std::string& name) {
    Host host;
    for (std::string_view line : split(hostFiles().at(name + ".host"), '\n')) {
        if (line.empty() || line.starts_with('#')) continue;
        const std::string_view key = takeWord(line);
        readHostLine(key, trim(line), host);
    }
    host.name = name;
    return host;
}

}  // namespace

const HostTexture& Host::texture(std::string_view sampler) const {
    const HostTexture* named = findNamed(textures, sampler);
    return named ? *named : *findNamed(textures, "*");
}

const std::vector<Host>& allHosts() {
    static const std::vector<Host> hosts = [] {
        std::vector<Host> read;
        for (const auto& [file, text] : hostFiles()) {
            if (file.ends_with(".host")) read.push_back(readHost(std::string(file.substr(0, file.find('.')))));
        }
        std::ranges::sort(read, {}, &Host::rank);
        return read;
    }();
    return hosts;
}

const Host& hostNamed(std::string_view name) {
    return *findNamed(allHosts(), name);
}

std::optional<std::string_view> hostFile(std::string_view name) {
    const auto found = hostFiles().find(name);
    return found == hostFiles().end() ? std::nullopt : std::optional(found->second);
}

}  // namespace kiln::glsl
