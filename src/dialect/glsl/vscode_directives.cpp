#include "dialect/glsl/vscode_directives.h"

#include <algorithm>

#include "core/text.h"
#include "glsl/lexer.h"
#include "media/read/picture_reader.h"

namespace kiln::glsl {
namespace {

using DirectiveLine = std::span<const Token>;

// "#iUniform TYPE NAME [= VALUE] [in {MIN, MAX}] [step N]"
Parameter readCustomUniform(DirectiveLine line) {
    const bool isColor = line.size() > 1 && line[1] == "color3";
    const std::optional<ValueType> type =
        line.size() > 2 ? valueTypeNamed(isColor ? "vec3" : line[1].text) : std::nullopt;
    if (!type || !line[2].isName())
        failAt(line[0].locate(), "expected #iUniform TYPE NAME = VALUE, and perhaps in {{MIN, MAX}}");
    const auto numbersAfter = [&](DirectiveLine::iterator mark) {
        const std::string text = mark == line.end() ? "" : spell({mark + 1, line.end()});
        const std::optional<Numbers> numbers = parseGlslConstant(replaceAll(text, "color3", "vec3"));
        if (!numbers || (numbers->size() > 1 && std::ssize(*numbers) != type->components()))
            failAt((mark == line.end() ? line.back() : *mark).locate(), "expected a {} in numbers after this",
                   line[1].text);
        return *numbers;
    };
    Parameter parameter{.name = line[2].text, .type = *type, .isColor = isColor};
    Numbers value = {0};
    if (const auto open = std::ranges::find(line, "{", &Token::text); open != line.end()) {
        auto comma = open;
        for (int depth = 0; comma != line.end() && (depth > 0 || *comma != ","); ++comma)
            depth += *comma == "(" ? 1 : *comma == ")" ? -1 : 0;
        value = numbersAfter(open);
        parameter.range = Range{std::ranges::min(value), std::ranges::max(numbersAfter(comma))};
    }
    if (line.size() > 3 && line[3] == "=") value = numbersAfter(line.begin() + 3);
    value.resize(type->components(), value.front());
    parameter.value = value;
    return parameter;
}

// Nothing for a setting that changes nothing.
std::optional<std::string> optionFor(const Token& setting, const std::string& value, ProgramBuilder& builder) {
    static const std::map<std::string, std::string> options = {{"MagFilter Nearest", "nearest"},
                                                               {"MagFilter Linear", ""},
                                                               {"MinFilter Linear", ""},
                                                               {"WrapMode Repeat", "repeat"},
                                                               {"WrapMode Clamp", "clamp"},
                                                               {"WrapMode Mirror", "mirror"},
                                                               {"Type CubeMap", "cube"},
                                                               {"Type Texture2D", ""},
                                                               {"MinFilter Nearest", ""},
                                                               {"MinFilter LinearMipMapLinear", "mipmap"},
                                                               {"MinFilter LinearMipMapNearest", "mipmap"},
                                                               {"MinFilter NearestMipMapLinear", "mipmap"},
                                                               {"MinFilter NearestMipMapNearest", "mipmap"}};
    const auto found = options.find(setting.text + " " + value);
    if (found == options.end())
        builder.warnOnce(fmt::format("{} \"{}\" is unknown, and is ignored", setting.text, value), setting.locate());
    return found == options.end() || found->second.empty() ? std::nullopt : std::optional(found->second);
}

// "#iChannelN "SOURCE"", or "#iChannelN::SETTING "VALUE"".
void readChannelLine(DirectiveLine line, std::map<int, ChannelRequest>& requests, ProgramBuilder& builder) {
    const std::string_view digit = std::string_view(line[0].text).substr(std::string_view("iChannel").size());
    const bool isSetting = line.size() == 5 && line[1] == ":" && line[2] == ":";
    if (digit.size() != 1 || !parseNumber(digit) || (line.size() != 2 && !isSetting) ||
        line.back().kind != Token::Kind::String)
        failAt(line[0].locate(), R"(expected #iChannelN "file://PATH", or #iChannelN::SETTING "VALUE")");
    const std::string value = line.back().text.substr(1, line.back().text.size() - 2);
    const int index = digit[0] - '0';
    ChannelRequest& request = requests.try_emplace(index, ChannelRequest{index, {}, {"repeat"}}).first->second;
    if (!isSetting) {
        constexpr std::string_view scheme = "file://";
        request.source = value.starts_with(scheme) ? value.substr(scheme.size()) : value;
        request.from = line[0].place.file->path;
        request.location = line.back().locate();
    } else if (const std::optional<std::string> option = optionFor(line[3], value, builder)) {
        // Kiln has one filter, which is the one that magnifies, so that is applied last.
        request.options.insert(*option == "mipmap" ? request.options.begin() : request.options.end(), *option);
    }
}

// The {} in a cube's path stands for the name of each face.
std::string firstFaceOf(const ChannelRequest& request, const Folders& folders) {
    for (const CubeFaceNames& names : cubeFaceNames) {
        std::string path = replaceAll(request.source, "{}", names[0]);
        if (folders.find(path, request.from, request.location)) return path;
    }
    return request.source;
}

}  // namespace

std::vector<ChannelRequest> obeyVsCodeDirectives(ProgramBuilder& builder, const Unit& unit) {
    std::map<int, ChannelRequest> requests;
    for (const Tokens& line : unit.directives()) {
        const Token& name = line.front();
        if (name.text.starts_with("iChannel")) readChannelLine(line, requests, builder);
        if (name == "iVertex") failAt(name.locate(), "Kiln runs no vertex shader, so it cannot follow #iVertex");
        if (name == "iFirstPersonControls")
            builder.warnOnce("#iFirstPersonControls is ignored; iViewMatrix is a parameter", name.locate());
        if (name != "iUniform") continue;
        const Parameter parameter = readCustomUniform(line);
        if (!findNamed(builder.program().parameters, parameter.name)) builder.program().parameters.push_back(parameter);
        builder.explain({.name = parameter.name, .why = "from #iUniform"});
    }
    if (unit.needs("isKeyReleased") && !builder.host().directives.empty())
        builder.warnOnce("isKeyReleased is always false in Kiln", {unit.glsl().firstFileName()});
    std::vector<ChannelRequest> channels;
    for (auto& [index, request] : requests) {
        if (request.source.find("{}") != std::string::npos) request.source = firstFaceOf(request, builder.folders());
        if (request.source.find("://") != std::string::npos) {
            builder.warnOnce(fmt::format("Kiln never uses the network, so iChannel{} is not loaded", index),
                             request.location);
        } else if (!request.source.empty()) {
            channels.push_back(std::move(request));
        }
    }
    return channels;
}

}  // namespace kiln::glsl
