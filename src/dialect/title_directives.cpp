#include "dialect/title_directives.h"

#include <algorithm>
#include <map>

#include "core/encoding.h"
#include "core/text.h"
#include "core/unicode.h"
#include "dialect/directives.h"
#include "dialect/glsl/folders.h"
#include "media/lettering/subtitles.h"

namespace kiln {
namespace {

const LetteringStyle& textureStyle() {
    static const LetteringStyle style = {.font = "Inter Bold", .size = 0.25, .down = 0.5, .hasShadow = false};
    return style;
}

double styleNumber(const std::string& option, const std::string& value, double min, double max) {
    const std::optional<double> number = parseNumber(value);
    if (!number || *number < min || *number > max)
        fail("{} takes a number from {} to {}, not '{}'", option, min, max, value);
    return *number;
}

LetteringStyle readStyle(std::string_view options, LetteringStyle style) {
    static const std::map<std::string, std::pair<double LetteringStyle::*, double>> places = {
        {"left", {&LetteringStyle::across, 0}},   {"center", {&LetteringStyle::across, 0.5}},
        {"right", {&LetteringStyle::across, 1}},  {"top", {&LetteringStyle::down, 0}},
        {"middle", {&LetteringStyle::down, 0.5}}, {"bottom", {&LetteringStyle::down, 1}}};
    // A shell would take a colour for a comment.
    const std::vector<std::string> words = shellWords(withAsciiBlanks(replaceAll(options, "#", "\\#")));
    for (size_t at = 0; at < words.size(); ++at) {
        const std::string& word = words[at];
        const auto value = [&] { return ++at < words.size() ? words[at] : std::string(); };
        if (const auto place = places.find(word); place != places.end()) {
            style.*(place->second.first) = place->second.second;
        } else if (const std::optional<Numbers> color = parseColor(word, {.colorsHaveAlpha = true})) {
            std::ranges::copy(*color, style.color.begin());
        } else if (word == "size") {
            style.size = styleNumber(word, value(), 0.001, 2);
        } else if (word == "fade") {
            style.fade = styleNumber(word, value(), 0, maxEnvelopeSeconds);
        } else if (word == "font") {
            style.font = value();
        } else if (word == "shadow" || word == "noshadow") {
            style.hasShadow = word == "shadow";
        } else {
            fail("'{}' is not an option of lettering{}", word,
                 suggestion(word, {"left", "center", "right", "top", "middle", "bottom", "#rrggbb", "size", "fade",
                                   "font", "shadow", "noshadow"}));
        }
    }
    return style;
}

// \n is a line break, and \\ a backslash.
std::string readLettering(std::string_view text) {
    checkLettering(text);
    std::string plain;
    for (size_t at = 0; at < text.size(); ++at) {
        const bool isBreak = text.substr(at).starts_with("\\n");
        if (isBreak || text.substr(at).starts_with("\\\\")) ++at;
        plain += isBreak ? '\n' : text[at];
    }
    return plain;
}

void showAsText(Input& input, Caption caption) {
    input.path.clear();
    input.standIn = StandIn::Black;
    input.standInNotice.clear();
    input.lettering = {std::move(caption)};
}

Input& flatInputNamed(Program& program, std::string_view name) {
    Input& input = inputNamed(program, name);
    for (const Pass& pass : program.passes) {
        for (const TextureUse& use : pass.textures) {
            if (use.source == input.name && use.shape != TextureShape::Flat)
                fail("'{}' must be a 2D texture to hold lettering", name);
        }
    }
    return input;
}

// `head` is what comes before the bar. As "@title Sunrise" is common, a line that begins with no time is a comment.
void applyTitle(std::string_view head, std::optional<std::string_view> text, Program& program) {
    const std::optional<double> from = parseNumber(takeWord(head));
    const std::optional<double> to = parseNumber(takeWord(head));
    if (!from || (!to && !text)) return;
    if (!to || !text) fail("expected @title FROM TO [OPTION...] | TEXT");
    if (*to <= *from) fail("the title ends at {} s, which is not after its start", *to);
    if (program.titles.size() >= maxCaptions) fail("there are more than the limit of {} titles", maxCaptions);
    program.titles.push_back(
        {readLettering(*text), readStyle(head, {.fade = std::min(0.3, (*to - *from) / 4)}), *from, *to});
}

void applySubtitles(std::string_view text, const SourceFile& source, const LoadOptions& options, Program& program) {
    const size_t extension = lowerCase(text).rfind(".srt");
    if (extension == std::string::npos && program.kind != "episode") return;
    const size_t end = extension == std::string::npos ? 0 : std::min(text.find_first_of(" \t", extension), text.size());
    program.subtitleStyle = readStyle(text.substr(end), {});
    if (end == 0) return;
    const std::string name = replaceAll(text.substr(0, end), "\"", "");
    addSubtitles(program, glsl::Folders(source.path, options).require(name, source.path),
                 [&](const Diagnostic& diagnostic) { program.warnings.push_back(diagnostic); });
}

void applyLettering(const Directive& directive, const SourceFile& source, const LoadOptions& options,
                    Program& program) {
    const std::string_view line = directive.text;
    const size_t bar = line.find('|');
    std::string_view head = line.substr(0, bar);
    const auto text = bar == std::string_view::npos ? std::nullopt : std::optional(trim(line.substr(bar + 1)));
    if (directive.name == "title") return applyTitle(head, text, program);
    if (directive.name == "titles") return applySubtitles(line.substr(0, line.find(" //")), source, options, program);
    const std::string_view name = takeWord(head);
    if (!text && findNamed(program.inputs, name)) fail("expected @text NAME [OPTION...] | TEXT");
    if (text) showAsText(flatInputNamed(program, name), {readLettering(*text), readStyle(head, textureStyle())});
}

}  // namespace

void applyTitleDirectives(const SourceFile& source, const LoadOptions& options, Program& program) {
    for (const Directive& directive : findDirectives(source)) {
        if (directive.name != "title" && directive.name != "titles" && directive.name != "text") continue;
        try {
            applyLettering(directive, source, options, program);
        } catch (const Error& error) {
            const Diagnostic& fault = error.diagnostics().front();
            if (fault.location.line > 0) throw;
            refuseLine(directive, fault.message, program);
        }
    }
}

void addSubtitles(Program& program, const std::filesystem::path& path, const Reporter& report) {
    program.subtitleFiles.push_back(path);
    std::ranges::move(parseSubtitles(readSource(path), program.subtitleStyle, report),
                      std::back_inserter(program.titles));
}

void setText(Program& program, std::string_view name, std::string_view text) {
    Input& input = flatInputNamed(program, name);
    showAsText(input, {readLettering(text), input.lettering.empty() ? textureStyle() : input.lettering.front().style});
}

}  // namespace kiln
