#include "dialect/timeline_directives.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/text.h"
#include "dialect/glsl/folders.h"
#include "metal/words.h"
#include "program/animation.h"

namespace kiln {
namespace {

int bracketsOpenedBy(std::string_view text) {
    const auto count = [&](char bracket) { return static_cast<int>(std::ranges::count(text, bracket)); };
    return count('(') + count('[') - count(')') - count(']');
}

void takeFollowingLines(const std::vector<std::string_view>& lines, AnimateDirective& directive) {
    int open = bracketsOpenedBy(directive.lines.front().first);
    for (int number = directive.location.line + 1; open > 0 && number <= std::ssize(lines); ++number) {
        const std::string_view line = lines[number - 1];
        if (!trim(line).starts_with("//")) return;
        const std::string_view comment = trim(line).substr(2);
        const std::string_view text = trim(comment.substr(0, comment.find(" //")));
        std::string_view rest = text;
        if (const std::string_view word = takeWord(rest); word == "@animate" || word == "@param") return;
        const int column = static_cast<int>(text.data() - line.data()) + 1;
        directive.lines.emplace_back(text, Location{directive.location.file, number, column, std::string(line)});
        open += bracketsOpenedBy(text);
    }
}

// Null, and a complaint, if there is none.
Parameter* parameterFor(std::string_view name, const Directive& directive, const SourceFile& source, Program& program) {
    if (Parameter* parameter = findNamed(program.parameters, name)) return parameter;
    // A Metal file may have other entry points, with parameters of their own.
    const bool mayBeAnothers = extensionOf(source.path) == ".metal" && program.kind != "episode" &&
                               std::ranges::count(metal::wordsOfCode(source.text), name) > 0;
    if (!mayBeAnothers) {
        refuseLine(directive,
                   fmt::format("no parameter is named '{}'{}", name, suggestion(name, namesOf(program.parameters))),
                   program);
    }
    return nullptr;
}

void applyAnimations(const SourceFile& source, Program& program) {
    std::map<std::string, Location> places;
    for (const AnimateDirective& directive : findAnimateDirectives(source)) {
        Parameter* parameter = parameterFor(directive.name, {.location = directive.location}, source, program);
        if (!parameter) continue;
        const auto [first, isNew] = places.emplace(directive.name, directive.location);
        if (!isNew)
            failAt(directive.location, "'{}' was already animated on line {}", directive.name, first->second.line);
        parameter->animation = std::make_shared<Expression>(parseAnimate(directive, program.parameters, *parameter));
        parameter->isUnset = parameter->isUnset && hasSlider(*parameter);
    }
    checkForCycles(program.parameters, [&](const Parameter& parameter) { return places[parameter.name]; });
}

// Where a line could be prose, it is only worth a word if it begins with a parameter's name.
void refuseUnlessProse(const Directive& directive, const std::string& form, Program& program) {
    std::string_view rest = directive.text;
    if (program.kind == "episode" || findNamed(program.parameters, takeWord(rest)))
        refuseLine(directive, "expected " + form, program);
}

std::optional<std::string> animatedName(const Directive& directive) {
    const size_t equals = directive.text.find('=');
    const std::string_view name = trim(std::string_view(directive.text).substr(0, equals));
    if (equals == std::string::npos || !isIdentifier(replaceAll(name, ".", "_"))) return std::nullopt;
    return std::string(name);
}

void applyMidi(const Directive& directive, const SourceFile& source, Program& program) {
    std::string_view rest = directive.text;
    const std::string_view name = takeWord(rest);
    const auto whole = [](std::string_view text, int min, int max) {
        const double number = parseNumber(text).value_or(-1);
        return number == std::floor(number) && number >= min && number <= max ? static_cast<int>(number) : -1;
    };
    const int controller = whole(takeWord(rest), 0, 127);
    const int channel = rest.empty() ? 0 : whole(rest, 1, 16);
    if (controller < 0 || channel < 0)
        return refuseUnlessProse(
            directive, "@midi NAME CONTROLLER [CHANNEL], with a controller from 0 to 127 and a channel from 1 to 16",
            program);
    if (Parameter* parameter = parameterFor(name, directive, source, program)) parameter->midi = {controller, channel};
}

// Removes "attack 0.1" and the like from the end of `text`.
MusicSettings takeMusicSettings(std::string_view& text) {
    struct Field {
        std::string name;
        std::optional<double> MusicSettings::* member;
        Range range;
    };
    static const std::vector<Field> fields = {{"attack", &MusicSettings::attack, {0, maxEnvelopeSeconds}},
                                              {"release", &MusicSettings::release, {0, maxEnvelopeSeconds}},
                                              {"tempo", &MusicSettings::tempo, {minTempo, maxTempo}},
                                              {"first-beat", &MusicSettings::firstBeat, {-maxSeconds, maxSeconds}}};
    MusicSettings settings;
    for (std::string_view rest = text;; text = rest) {
        const std::string_view value = takeLastWord(rest);
        const Field* field = findNamed(fields, takeLastWord(rest));
        if (!field) return settings;
        const std::optional<double> number = settings.*(field->member) = parseNumber(value);
        if (!number || *number < field->range.min || *number > field->range.max)
            fail("{} takes a number from {} to {}, not '{}'", field->name, field->range.min, field->range.max, value);
    }
}

void applyMusic(const Directive& directive, const SourceFile& source, const LoadOptions& options, Program& program) {
    std::string_view file = directive.text;
    try {
        const MusicSettings settings = takeMusicSettings(file);
        if (file.size() > 2 && file.starts_with('"') && file.ends_with('"')) file = file.substr(1, file.size() - 2);
        const std::string extension = extensionOf(file);
        // As in "@music by a friend".
        const bool isProse = !file.empty() && (extension.size() < 2 || extension.size() > 5 ||
                                               file.find("://") != std::string_view::npos);
        if (isProse && settings == MusicSettings() && program.kind != "episode") return;
        if (isProse) fail("expected @music [FILE] [attack SECONDS] [release SECONDS] [tempo BPM] [first-beat SECONDS]");
        if (!file.empty())
            program.soundtrack = glsl::Folders(source.path, options).require(std::string(file), source.path);
        program.listening = settings.over(program.listening);
    } catch (const Error& error) {
        refuseLine(directive, error.diagnostics().front().message, program);
    }
}

}  // namespace

std::vector<AnimateDirective> findAnimateDirectives(const SourceFile& source) {
    const std::vector<std::string_view> lines = split(source.text, '\n');
    std::vector<AnimateDirective> found;
    for (const Directive& directive : findGraphDirectives(source)) {
        const std::optional<std::string> name = directive.name == "animate" ? animatedName(directive) : std::nullopt;
        if (!name) continue;
        const std::string_view text = trim(std::string_view(directive.text).substr(directive.text.find('=') + 1));
        found.push_back({*name, {{std::string(text), locateWord(directive, text)}}, directive.location});
        takeFollowingLines(lines, found.back());
    }
    return found;
}

Expression parseAnimate(const AnimateDirective& directive, const std::vector<Parameter>& parameters,
                        const Parameter& parameter) {
    std::string whole;
    for (const auto& [text, location] : directive.lines) whole += text + " ";
    try {
        return parseAnimation(parameters, parameter, trim(whole));
    } catch (const Error& error) {
        const Diagnostic& fault = error.diagnostics().front();
        size_t offset = std::max(fault.location.column - 1, 0);
        auto line = directive.lines.begin();
        for (; offset > line->first.size() && line + 1 != directive.lines.end(); ++line)
            offset -= line->first.size() + 1;
        Location location = line->second;
        location.column += static_cast<int>(offset);
        failAt(location, "{}", fault.message);
    }
}

std::optional<std::vector<double>> parseTaps(std::string_view text) {
    const std::string spaced = replaceAll(text, ",", " ");
    std::vector<double> times;
    for (std::string_view rest = trim(spaced); !rest.empty();) {
        const std::optional<double> time = parseNumber(takeWord(rest));
        if (!time) return std::nullopt;
        times.push_back(*time);
    }
    std::ranges::sort(times);
    return times;
}

void applyTimelineDirectives(const SourceFile& source, const LoadOptions& options, Program& program) {
    applyAnimations(source, program);
    for (const Directive& directive : findGraphDirectives(source)) {
        if (directive.name == "animate" && !animatedName(directive))
            refuseUnlessProse(directive, "@animate NAME = EXPRESSION", program);
        if (directive.name == "midi") applyMidi(directive, source, program);
        if (directive.name == "music") applyMusic(directive, source, options, program);
        if (directive.name == "fades") {
            program.episode.fades = directive.text != "off";
            if (program.episode.fades && directive.text != "on")
                refuseUnlessProse(directive, "@fades on, or @fades off", program);
        }
        if (directive.name != "taps") continue;
        const std::optional<std::vector<double>> times = parseTaps(directive.text);
        if (!times) refuseUnlessProse(directive, "@taps SECONDS...", program);
        if (times) program.cues.taps.insert(program.cues.taps.end(), times->begin(), times->end());
    }
    std::ranges::sort(program.cues.taps);
}

}  // namespace kiln
