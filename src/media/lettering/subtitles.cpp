#include "media/lettering/subtitles.h"

#include <glib.h>

#include <regex>

#include "core/text.h"

namespace kiln {
namespace {

// As 00:01:02,500. Some programs write a full stop, or leave out the hours.
std::optional<double> parseTimestamp(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, ':');
    if (parts.size() != 2 && parts.size() != 3) return std::nullopt;
    double seconds = 0;
    for (const std::string_view part : parts) {
        const std::optional<double> number = parseNumber(replaceAll(part, ",", "."));
        if (!number || *number < 0) return std::nullopt;
        seconds = seconds * 60 + *number;
    }
    return seconds;
}

std::optional<std::pair<double, double>> parseTiming(std::string_view line) {
    const size_t arrow = line.find("-->");
    if (arrow == std::string_view::npos) return std::nullopt;
    // A position may follow.
    std::string_view rest = line.substr(arrow + 3);
    const std::optional<double> from = parseTimestamp(trim(line.substr(0, arrow)));
    const std::optional<double> to = parseTimestamp(takeWord(rest));
    return from && to ? std::optional(std::pair(*from, *to)) : std::nullopt;
}

}  // namespace

void checkLettering(std::string_view text, const Location& location) {
    const Location line = {location.file, location.line};
    if (text.size() > maxLetteringBytes)
        failAt(line, "a piece of lettering may be at most {} bytes long", maxLetteringBytes);
    if (!g_utf8_validate_len(text.data(), text.size(), nullptr))
        failAt(
            line,
            "this lettering is not UTF-8; if the file is in another encoding, such as Windows-1252, save it as UTF-8");
}

std::vector<Caption> parseSubtitles(const SourceFile& source, const LetteringStyle& style, const Reporter& report) {
    static const std::regex tag(R"(</?[biu]>|</?font( [^>]{0,200})?>|\{\\an\d\})", std::regex::icase);
    const std::vector<std::string_view> lines = split(source.text, '\n');
    const auto isNumberOfNext = [&](size_t at) {
        return at + 1 < lines.size() && parseNumber(trim(lines[at])) &&
               lines[at + 1].find("-->") != std::string_view::npos;
    };
    std::vector<Caption> captions;
    bool isWithinCaption = false;
    bool hadTags = false;
    for (size_t at = 0; at < lines.size(); ++at) {
        const std::string line(trim(lines[at]));
        const auto here = [&] { return Location{source.name, static_cast<int>(at) + 1, 1, line.substr(0, 200)}; };
        if (line.empty() || isNumberOfNext(at)) {
            isWithinCaption = false;
        } else if (const auto timing = parseTiming(line)) {
            if (timing->second < timing->first) failAt(here(), "this subtitle ends before it begins");
            if (captions.size() == maxCaptions)
                failAt(here(), "there are more than the limit of {} subtitles", maxCaptions);
            captions.push_back({"", style, timing->first, timing->second});
            isWithinCaption = true;
        } else if (isWithinCaption) {
            std::string& text = captions.back().text;
            checkLettering(text + line, here());
            const std::string plain = std::regex_replace(line, tag, "");
            hadTags = hadTags || plain != line;
            text += (text.empty() ? "" : "\n") + plain;
        } else {
            failAt(here(), "expected a subtitle's times, as in 00:00:01,000 --> 00:00:04,000");
        }
    }
    if (captions.empty()) report(warning("'{}' has no subtitles", source.name));
    if (hadTags) report({Severity::Note, fmt::format("the formatting tags in '{}' are left out", source.name)});
    return captions;
}

}  // namespace kiln
