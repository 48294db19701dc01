#include <algorithm>
#include <regex>

#include "core/text.h"
#include "publish/port/ports.h"
#include "publish/port/stitchable_head.h"
#include "publish/translate/episode_source.h"

namespace kiln::port {
namespace {

// Without what `shade` does not reach, such as the sound, and without the lines that the port's own head has.
std::string pictureCodeOf(const EpisodeSource& episode) {
    const std::vector<std::string_view> lines = split(episode.text, '\n');
    std::set<int> unused;
    std::set<int> used;
    // Only functions and constants go. What a macro uses does not show in the outline, so that stays.
    std::string macros;
    for (const std::string_view line : lines)
        macros += trim(line).starts_with('#') || line.ends_with('\\') ? fmt::format("{} ", line) : "";
    std::vector<std::string> roots = {"shade"};
    for (const std::string& name : namesIn(macros)) roots.push_back(name);
    for (const Definition& definition : episode.definitions) {
        if (!definition.parameterTypes.empty() && isIdentifier(definition.name)) continue;
        const bool isVariable = lines[definition.firstLine - 1].starts_with("constant ");
        if (!isVariable) roots.push_back(definition.name);
    }
    const std::set<std::string> needed = namesReachedFrom(episode.definitions, roots);
    for (const Definition& definition : episode.definitions) {
        for (int line = firstCommentLine(lines, definition.firstLine); line <= definition.lastLine; ++line)
            (needed.contains(definition.name) ? used : unused).insert(line);
    }
    std::string code;
    for (int number = 1; number <= std::ssize(lines); ++number) {
        const std::string_view line = trim(lines[number - 1]);
        const bool isInHead = (line.starts_with("#include <") && line.find("metal_") != std::string_view::npos) ||
                              line == "using namespace metal;";
        if (!isInHead && (used.contains(number) || !unused.contains(number)))
            code.append(lines[number - 1]).push_back('\n');
    }
    static const std::regex reference(R"(\b(const\s+)?constant(\s+const)?\s+(Params|Uniforms)\b)");
    return withoutDirectives(std::regex_replace(code, reference, "const thread $3"));
}

}  // namespace

std::string stitchableOfEpisode(const Program& program, const std::vector<std::string>& defines,
                                const std::string& name) {
    const EpisodeSource episode = episodeSourceOf(program, defines);
    const std::string code = episode.macros + episode.structures + pictureCodeOf(episode);
    glsl::Words taken = {"u", "p"};
    for (const Definition& definition : episode.definitions) taken.insert(definition.name);
    for (std::string_view line : split(code, '\n')) {
        if (takeWord(line) == "#define") taken.merge(namesIn(std::string(takeWord(line))));
    }
    const auto addName = [&](const std::vector<std::string>& candidates) {
        const auto isFree = [&](const std::string& each) {
            return !taken.contains(each) && !isTakenInEntryPoint(each);
        };
        const auto free = std::ranges::find_if(candidates, isFree);
        std::string chosen = free == candidates.end() ? candidates.back() : *free;
        while (!isFree(chosen)) chosen += '_';
        return *taken.insert(chosen).first;
    };
    const std::string function = addName({isTakenByMetal(name) ? name + "Effect" : name, name + "Effect"});
    const glsl::Words words = namesIn(pictureCodeOf(episode));
    std::vector<std::pair<const Parameter*, std::string>> sliders;
    const std::vector<Parameter> declared = declaredParameters(program);
    for (const Parameter& parameter : declared) {
        if (isSettable(parameter) && (words.contains(parameter.name) || isReadByFormulas(program, parameter.name)))
            sliders.emplace_back(&parameter, addName({parameter.name, parameter.name + "Value"}));
    }
    StitchableHead head(program, false, addName);
    for (const auto& [parameter, argument] : sliders) head.addSlider(*parameter, argument);
    const HostValues host = head.values();

    std::string body = "\nUniforms u = {};\n";
    const std::vector<std::pair<std::string, std::string>> uniforms = {{"resolution", host.resolution},
                                                                       {"time", host.time},
                                                                       {"timeDelta", host.timeDelta},
                                                                       {"mouse", host.mouse},
                                                                       {"frame", "uint(" + host.frame + ")"}};
    for (const auto& [member, value] : uniforms) {
        if (words.contains(member)) body += fmt::format("u.{} = {};\n", member, value);
    }
    ParameterValueCode values(program, host, {});
    body += "Params p = {};\n";
    for (const Parameter& parameter : declared) {
        if (words.contains(parameter.name)) body += values.assignment("p." + parameter.name, parameter);
    }
    const std::string color = addName({"color", "shaded"});
    body += fmt::format("float4 {} = shade({} / {}{});\n{}", color, host.pixel, host.resolution,
                        hostArgumentsOf(episode.definitions, "shade"), head.returning(color));
    return stitchableFileHead(program, false) + inOwnNamespace(values.functions() + code) +
           head.function(function, body);
}

}  // namespace kiln::port
