#include "publish/publication.h"

#include <glib.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <ctime>
#include <map>
#include <set>

#include "artwork/artwork.h"
#include "core/encoding.h"
#include "core/notes.h"
#include "core/text.h"
#include "dialect/directives.h"
#include "scene/scene_file.h"

namespace kiln {

namespace fs = std::filesystem;

namespace {

constexpr size_t maxVariations = 100;
constexpr size_t maxStages = 100;

// Of the comments before the first line of code. A paragraph ends where it begins to speak of directives.
std::vector<std::vector<std::string>> openingParagraphs(const SourceFile& source) {
    std::vector<std::vector<std::string>> paragraphs(1);
    bool isCut = false;
    for (const std::string_view line : split(source.text, '\n')) {
        if (!trim(line).empty() && !trim(line).starts_with("//")) break;
        const std::string_view text = trim(trim(line).substr(std::min<size_t>(2, trim(line).size())));
        isCut = !text.empty() && (isCut || text.starts_with('@') || text.find(" @") != std::string_view::npos);
        if (text.empty()) paragraphs.emplace_back();
        if (!text.empty() && !isCut) paragraphs.back().push_back(printable(text));
    }
    std::erase(paragraphs, std::vector<std::string>());
    return paragraphs;
}

// Shaders compile with any bytes in their comments, but a page would show those garbled. In the opening comments and
// in directives, they would reach titles and descriptions too.
void checkIsUtf8(const SourceFile& source) {
    constexpr const char* advice = "if the file is in another encoding, such as Windows-1252, save it as UTF-8";
    bool isOpening = true;
    bool hasWarned = false;
    int number = 0;
    for (const std::string_view line : split(source.text, '\n')) {
        ++number;
        const bool isComment = trim(line).starts_with("//");
        isOpening = isOpening && (isComment || trim(line).empty());
        if (g_utf8_validate_len(line.data(), line.size(), nullptr)) continue;
        if (isOpening || (isComment && trim(trim(line).substr(2)).starts_with('@')))
            failAt({source.name, number}, "this line is not UTF-8, so it cannot be published; {}", advice);
        if (std::exchange(hasWarned, true)) continue;
        reportOnce({Severity::Warning,
                    fmt::format("this line is not UTF-8, so the page shows it garbled; {}", advice),
                    {source.name, number}});
    }
}

std::string titleFromName(std::string name) {
    std::ranges::replace_if(name, [](char each) { return each == '-' || each == '_'; }, ' ');
    if (!name.empty()) name[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(name[0])));
    return replaceAll(printable(name), "\n", " ");
}

StageFile readStage(const fs::path& path, int number) {
    const std::string name = path.stem();
    const size_t dash = name.find('-', name.find('-') + 1);
    StageFile stage{number, path, titleFromName(dash == std::string::npos ? "" : name.substr(dash + 1))};
    const SourceFile source = readSource(path);
    checkIsUtf8(source);
    const std::vector<std::vector<std::string>> paragraphs = openingParagraphs(source);
    if (paragraphs.empty()) return stage;
    std::vector<std::string> lines = paragraphs[0];
    if (const std::optional<StageHeading> heading = readStageHeading(lines[0])) {
        if (!heading->title.empty()) stage.title = heading->title;
        lines.erase(lines.begin());
    }
    stage.text = join(lines.empty() && paragraphs.size() > 1 ? paragraphs[1] : lines, " ");
    return stage;
}

void findCompanions(Publication& publication) {
    const fs::path& path = publication.source.path;
    for (const fs::directory_entry& entry : fs::directory_iterator(fs::absolute(path).parent_path())) {
        const fs::path file = path.parent_path() / entry.path().filename();
        if (entry.is_directory()) continue;
        if (extensionOf(file) == ".md" && file.stem() == path.stem()) publication.prose = file;
        const std::optional<int> number = stageNumberOf(path) ? std::nullopt : stageNumberOf(file);
        if (!number) continue;
        if (publication.stages.size() == maxStages) fail("an episode may have at most {} stages", maxStages);
        publication.stages.push_back(readStage(file, *number));
    }
    std::vector<StageFile>& stages = publication.stages;
    std::ranges::sort(stages, {}, [](const StageFile& stage) { return std::pair(stage.number, stage.path); });
    if (const auto twin = std::ranges::adjacent_find(stages, {}, &StageFile::number); twin != stages.end()) {
        fail("'{}' and '{}' are both stage {}", twin[0].path.string(), twin[1].path.string(), twin->number);
    }
}

std::string readDate(const Directive& directive) {
    std::tm day{};
    std::string written(sizeof "2026-09-30", '\0');
    if (strptime(directive.text.c_str(), "%Y-%m-%d", &day)) {
        // This moves a day that does not exist, which then reads differently.
        timegm(&day);
        written.resize(std::strftime(written.data(), written.size(), "%Y-%m-%d", &day));
    }
    if (written != directive.text)
        failAt(directive.location, "@date takes a day such as 2026-09-30, not '{}'", directive.text);
    return written;
}

Link readLink(const Directive& directive) {
    const std::string_view text = directive.text;
    const size_t bar = text.rfind('|');
    const Link link{printable(trim(text.substr(0, bar))), printable(trim(text.substr(bar + 1)))};
    if (bar == std::string_view::npos || link.label.empty() || link.url.empty()) {
        failAt(directive.location, "expected @link LABEL | URL");
    }
    const size_t end = link.url.find_first_of(":/?#");
    const std::string scheme =
        end != std::string::npos && link.url[end] == ':' ? lowerCase(link.url.substr(0, end)) : "http";
    if (scheme != "http" && scheme != "https" && scheme != "mailto") {
        failAt(directive.location, "a link must be relative, or begin with https:, http: or mailto:");
    }
    return link;
}

void readIntro(const Directive& directive, Publication& publication) {
    publication.hasIntro = directive.text != "none";
    if (!publication.hasIntro) return;
    publication.intro = publication.source.path.parent_path() / directive.text;
    if (!fs::is_regular_file(publication.intro)) {
        failAt(directive.location, "@intro takes a shader's file or none, and there is no '{}'",
               publication.intro.string());
    }
}

}  // namespace

bool isShaderFile(const fs::path& path) {
    static const std::set<std::string> extensions = {".metal", ".glsl", ".frag", ".fs", ".kiln"};
    return extensions.contains(extensionOf(path));
}

std::optional<int> stageNumberOf(const fs::path& path) {
    const std::string name = lowerCase(path.stem().string());
    const std::vector<std::string_view> parts = split(name, '-');
    if (!isShaderFile(path) || parts.size() < 2 || parts[0] != "stage" || parts[1].size() > 4) return std::nullopt;
    if (parts[1].empty() || parts[1].find_first_not_of("0123456789") != std::string_view::npos) return std::nullopt;
    return static_cast<int>(*parseNumber(parts[1]));
}

std::optional<StageHeading> readStageHeading(std::string_view text) {
    if (lowerCase(takeWord(text)) != "stage") return std::nullopt;
    const size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
    if (digits == 0 || digits > 4) return std::nullopt;
    std::string_view title = trim(text.substr(digits));
    for (const std::string_view mark : {"·", ":", ".", "-", "–", "—"}) {
        if (title.starts_with(mark)) title = trim(title.substr(mark.size()));
    }
    return StageHeading{static_cast<int>(*parseNumber(text.substr(0, digits))), std::string(title)};
}

std::string titleOf(const Episode& episode, const fs::path& path) {
    return episode.title.empty() ? titleFromName(path.stem()) : printable(episode.title);
}

std::string readSummary(const SourceFile& source) {
    std::vector<std::string> lines;
    std::string title;
    for (const Directive& directive : findDirectives(source)) {
        if (directive.name == "summary") lines.push_back(printable(directive.text));
        if (std::string_view rest = directive.text; directive.name == "episode" && !takeWord(rest).empty())
            title = rest;
    }
    if (!lines.empty()) return join(lines, " ");
    for (const std::vector<std::string>& paragraph : openingParagraphs(source)) {
        const bool isHeading = paragraph.size() == 1 && !title.empty() && paragraph[0].ends_with(title);
        if (!isHeading) return join(paragraph, " ");
    }
    return "";
}

Variation readVariation(std::string_view text, const Location& location) {
    std::vector<std::string_view> parts = split(text, '|');
    const std::optional<double> start = parts.size() > 1 ? parseNumber(trim(parts[1])) : std::nullopt;
    if (!start || parts.size() > 3 || trim(parts[0]).empty() || std::abs(*start) > 1e9) {
        failAt(location, "expected @variation TITLE | START | NAME=VALUE ..., where START is in seconds");
    }
    Variation variation{printable(trim(parts[0])), *start, {}, location};
    for (parts.resize(3); !trim(parts[2]).empty();) {
        const std::string_view setting = takeWord(parts[2]);
        const size_t equals = setting.find('=');
        if (equals == std::string_view::npos) failAt(location, "expected NAME=VALUE, not '{}'", setting);
        variation.settings.emplace_back(setting.substr(0, equals), setting.substr(equals + 1));
    }
    return variation;
}

Publication readPublication(const fs::path& path) {
    Publication publication{readSource(path, scene::isScenePath(path) ? scene::maxSceneBytes : maxSourceBytes)};
    checkIsUtf8(publication.source);
    publication.episode = readDirectives(publication.source).episode;
    if (scene::isScenePath(path))
        publication.episode.title = scene::parseScene(publication.source, ignoreDiagnostic).title;
    publication.kind = scene::isScenePath(path) ? "Scene" : "Shader";
    publication.title = titleOf(publication.episode, path);
    publication.summary = readSummary(publication.source);
    std::map<std::string, int> firstLines;
    for (const Directive& directive : findDirectives(publication.source)) {
        const auto [first, isNew] = firstLines.emplace(directive.name, directive.location.line);
        if (!isNew && (directive.name == "date" || directive.name == "intro")) {
            failAt(directive.location, "@{} was already given on line {}", directive.name, first->second);
        }
        if (directive.name == "date") publication.date = readDate(directive);
        if (directive.name == "link") publication.links.push_back(readLink(directive));
        if (directive.name == "intro") readIntro(directive, publication);
        if (directive.name != "variation") continue;
        if (publication.variations.size() == maxVariations)
            failAt(directive.location, "more than {} variations", maxVariations);
        publication.variations.push_back(readVariation(directive.text, directive.location));
    }
    findCompanions(publication);
    return publication;
}

}  // namespace kiln
