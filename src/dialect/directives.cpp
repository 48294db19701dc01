#include "dialect/directives.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/text.h"

namespace kiln {
namespace {

constexpr size_t maxParameters = 1024;

bool looksLikeNumber(std::string_view word) {
    return !word.empty() && word.find_first_not_of("0123456789+-.,eEf") == std::string_view::npos &&
           word.find_first_of("0123456789") != std::string_view::npos;
}

std::optional<Range> takeRange(const Directive& directive, std::string_view name, std::string_view& rest) {
    std::string_view ahead = rest;
    const std::string_view minText = takeWord(ahead);
    const std::string_view maxText = takeWord(ahead);
    if (!looksLikeNumber(minText) && !parseNumber(maxText)) return std::nullopt;
    const std::optional<double> min = parseNumber(minText);
    const std::optional<double> max = parseNumber(maxText);
    if (!min || !max) {
        failAt(locateWord(directive, min && !maxText.empty() ? maxText : minText),
               "the range of '{}' must be two numbers: @param NAME DEFAULT MIN MAX description", name);
    }
    if (*min > *max) {
        failAt(locateWord(directive, minText), "the minimum of '{}', {}, exceeds its maximum, {}", name, *min, *max);
    }
    rest = ahead;
    return Range{*min, *max};
}

Parameter readParameter(const Directive& directive) {
    std::string_view rest = directive.text;
    const std::string_view name = takeWord(rest);
    const std::string_view value = takeWord(rest);
    if (!isIdentifier(replaceAll(name, ".", "_")) || value.empty()) {
        failAt(directive.location, "expected @param NAME DEFAULT MIN MAX description");
    }
    const std::optional<Setting> setting = parseSetting(value);
    if (!setting) failAt(locateWord(directive, value), "the default of '{}' must be a number, not '{}'", name, value);

    Parameter parameter{.name = std::string(name), .value = *setting, .isColor = value.starts_with('#')};
    if (const auto* numbers = std::get_if<Numbers>(&*setting)) {
        const int count = static_cast<int>(numbers->size());
        (count <= 4 ? parameter.type.rows : parameter.type.arrayLength) = count;
        if (value == "true" || value == "false") parameter.type.scalar = Scalar::Bool;
    } else if (const auto& expression = std::get<Expression>(*setting);
               expression.width > 1 && (reads(expression, Signal::Size) || reads(expression, Signal::Mouse))) {
        parameter.type.rows = 2;
    }
    parameter.range = takeRange(directive, name, rest);
    parameter.description = rest;
    parameter.location = locateWord(directive, value);
    return parameter;
}

// As in "@param point where it is", which documents a function.
bool isProse(const Directive& directive) {
    std::string_view rest = directive.text;
    takeWord(rest);
    const std::string_view value = takeWord(rest);
    const bool looksLikeValue =
        parseSetting(value) || looksLikeNumber(value) || value.starts_with('#') || value.starts_with('@');
    const std::string_view min = takeWord(rest);
    const bool hasRange = looksLikeNumber(min) && looksLikeNumber(takeWord(rest));
    return !looksLikeValue && !hasRange;
}

void addParameter(const Directive& directive, Directives& result) {
    std::vector<Parameter>& parameters = result.parameters;
    if (parameters.size() == maxParameters) failAt(directive.location, "more than {} parameters", maxParameters);
    Parameter parameter = readParameter(directive);
    if (const Parameter* earlier = findNamed(parameters, parameter.name)) {
        failAt(directive.location, "'{}' was already declared on line {}", parameter.name, earlier->location.line);
    }
    if (isOutsideRange(parameter)) {
        result.warnings.push_back(
            {Severity::Warning,
             fmt::format("the default of '{}', a {}, is outside its range of {} to {}", parameter.name,
                         typeName(parameter.type), parameter.range->min, parameter.range->max),
             parameter.location});
    }
    parameters.push_back(std::move(parameter));
}

double readSeconds(const Directive& directive, bool mustBePositive) {
    const std::optional<double> seconds = parseNumber(directive.text);
    if (!seconds || (mustBePositive && *seconds <= 0)) {
        failAt(directive.location, "@{} takes a {}number of seconds, not '{}'", directive.name,
               mustBePositive ? "positive " : "", directive.text);
    }
    if (const double limit = mustBePositive ? maxSeconds : maxTime; std::abs(*seconds) > limit)
        failAt(directive.location, "@{} may be at most {:.0f} seconds", directive.name, limit);
    return *seconds;
}

void readTitle(const Directive& directive, Episode& episode) {
    std::string_view rest = directive.text;
    const std::optional<double> number = parseNumber(takeWord(rest));
    if (!number || *number != std::floor(*number) || *number < 0 || *number > 1e6) {
        failAt(directive.location, "expected @episode NUMBER TITLE");
    }
    episode.number = static_cast<int>(*number);
    episode.title = rest;
}

// "SECONDS", or "SECONDS from START".
void readShort(const Directive& directive, Episode& episode) {
    Directive part = directive;
    const size_t from = directive.text.find("from");
    part.text = trim(std::string_view(directive.text).substr(0, from));
    if (part.text.find_first_of(" \t") != std::string::npos)
        failAt(directive.location, "expected @short SECONDS [from START], not '{}'", directive.text);
    episode.shortLength = readSeconds(part, true);
    if (from == std::string::npos) return;
    part.text = trim(std::string_view(directive.text).substr(from + 4));
    episode.shortStart = readSeconds(part, false);
}

void readTags(const Directive& directive, Episode& episode) {
    for (const std::string_view tag : split(directive.text, ',')) {
        if (!trim(tag).empty()) episode.tags.emplace_back(trim(tag));
    }
}

void readFinal(const Directive& directive, Episode& episode) {
    const std::string_view text = directive.text;
    const size_t bar = std::min(text.find('|'), text.size());
    episode.finalTitle = trim(text.substr(0, bar));
    episode.finalText = trim(text.substr(std::min(bar + 1, text.size())));
}

using EpisodeReader = void (*)(const Directive&, Episode&);

const std::map<std::string, EpisodeReader>& episodeReaders() {
    static const std::map<std::string, EpisodeReader> readers = {
        {"episode", readTitle},
        {"length", [](const Directive& from, Episode& to) { to.length = readSeconds(from, true); }},
        {"short", readShort},
        {"still", [](const Directive& from, Episode& to) { to.still = readSeconds(from, false); }},
        {"teaches", [](const Directive& from, Episode& to) { to.teaches = from.text; }},
        {"category", [](const Directive& from, Episode& to) { to.category = from.text; }},
        {"tags", readTags},
        {"final", readFinal},
    };
    return readers;
}

}  // namespace

Location locateWord(const Directive& directive, std::string_view word) {
    Location location = directive.location;
    location.column = static_cast<int>(location.lineText.find(directive.text, location.column + directive.name.size()) +
                                       (word.data() - directive.text.data())) +
                      1;
    return location;
}

void refuseLine(const Directive& directive, const std::string& message, Program& program) {
    if (program.kind == "episode") failAt(directive.location, "{}", message);
    program.warnings.push_back({Severity::Warning, message + "; the line is ignored", directive.location});
}

std::vector<Directive> findDirectives(const SourceFile& source) {
    std::vector<Directive> directives;
    int number = 0;
    for (const std::string_view line : split(source.text, '\n')) {
        ++number;
        std::string_view rest = trim(line);
        if (!rest.starts_with("//")) continue;
        rest = trim(rest.substr(2));
        if (!rest.starts_with('@')) continue;
        const int column = static_cast<int>(rest.data() - line.data()) + 1;
        const std::string_view name = takeWord(rest).substr(1);
        directives.push_back({std::string(name), std::string(rest), {source.name, number, column, std::string(line)}});
    }
    return directives;
}

std::vector<Directive> findGraphDirectives(const SourceFile& source) {
    std::vector<Directive> directives = findDirectives(source);
    for (Directive& directive : directives)
        directive.text = std::string(trim(std::string_view(directive.text).substr(0, directive.text.find(" //"))));
    return directives;
}

Directives readDirectives(const SourceFile& source, bool allowsProse) {
    Directives result;
    std::map<std::string, int> firstLines;
    for (const Directive& directive : findDirectives(source)) {
        if (directive.name == "param") {
            if (!allowsProse || !isProse(directive)) addParameter(directive, result);
        } else if (const auto reader = episodeReaders().find(directive.name); reader != episodeReaders().end()) {
            const auto [first, isNew] = firstLines.emplace(directive.name, directive.location.line);
            if (!isNew) failAt(directive.location, "@{} was already given on line {}", directive.name, first->second);
            reader->second(directive, result.episode);
        } else {
            // Comments also hold handles and documentation tags, so only near misses are worth a word.
            std::vector<std::string> known = {"param", "summary", "intro", "variation"};
            for (const auto& [name, read] : episodeReaders()) known.push_back(name);
            // These are near many words, and only an episode is sure to be written for Kiln.
            static const std::vector<std::string> ofKilns = {"buffer", "pass",    "rate",   "feedback", "then",
                                                             "input",  "animate", "midi",   "music",    "taps",
                                                             "fades",  "title",   "titles", "text"};
            // A source may begin a further line of @animate.
            const bool isSource =
                sourceNamed("@" + directive.name.substr(0, directive.name.find_first_of("*/+-,):."))).has_value();
            if (std::ranges::count(ofKilns, directive.name) > 0 || isSource) continue;
            if (!allowsProse) known.insert(known.end(), ofKilns.begin(), ofKilns.end());
            if (allowsProse) known.emplace_back("animate");
            if (const auto nearest = nearestName(directive.name, known); nearest && *nearest != directive.name) {
                result.warnings.push_back({Severity::Warning,
                                           fmt::format("@{} is ignored; did you mean @{}?", directive.name, *nearest),
                                           directive.location});
            }
        }
    }
    return result;
}

std::vector<Parameter> applyDirectives(const Directives& directives, Program& program) {
    program.episode = directives.episode;
    program.warnings.insert(program.warnings.end(), directives.warnings.begin(), directives.warnings.end());
    std::vector<Parameter> unmatched;
    for (const Parameter& declared : directives.parameters) {
        Parameter* parameter = findNamed(program.parameters, declared.name);
        if (!parameter) {
            unmatched.push_back(declared);
            continue;
        }
        // The default is read again, now that its type is known.
        std::string_view rest = std::string_view(declared.location.lineText).substr(declared.location.column - 1);
        parameter->isColor = parameter->isColor || declared.isColor;
        // SPIR-V holds a bool uniform as an unsigned integer.
        if (declared.type.scalar == Scalar::Bool && parameter->type.scalar == Scalar::Uint)
            parameter->type.scalar = Scalar::Bool;
        parameter->isUnset = false;
        parameter->value = settingFor(*parameter, takeWord(rest), declared.location);
        parameter->location = declared.location;
        if (declared.range) parameter->range = declared.range;
        if (!declared.description.empty()) parameter->description = declared.description;
    }
    return unmatched;
}

}  // namespace kiln
