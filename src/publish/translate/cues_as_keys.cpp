#include "publish/translate/cues_as_keys.h"

#include <algorithm>
#include <cmath>

#include "expression/key_edits.h"
#include "music/track.h"

namespace kiln {
namespace {

// Each key is a branch for the driver to compile.
constexpr size_t mostKeysForSource = 400;

// Seconds since the last of the times, and `before` until the first.
Expression sinceLastOf(const std::vector<double>& times, Expression before) {
    std::vector<Key> keys = {{times.empty() ? 0 : times.front() - 1, std::move(before)}};
    for (const double time : times) {
        if (time > keys.back().time)
            keys.push_back({time, operate("-", {Source{Signal::Time}, time}), {Easing::Kind::Hold}});
    }
    return keys.size() == 1 ? keys[0].value : keysExpression(std::move(keys));
}

// As closely as the number of keys allows.
Expression fewKeysFor(const std::vector<Key>& all, double tolerance) {
    for (;; tolerance *= 1.5) {
        std::vector<Key> keys = thinned(all, tolerance);
        if (keys.size() <= mostKeysForSource) return keysExpression(std::move(keys));
    }
}

Expression beatsAsKeys(const Rhythm& rhythm) {
    // A steady count, and how far the beats stray from it.
    const Expression steady =
        operate("/", {operate("-", {Source{Signal::Time}, rhythm.beats.front()}), rhythm.secondsPerBeat});
    std::vector<Key> drift;
    drift.reserve(rhythm.beats.size());
    for (const double time : rhythm.beats)
        drift.push_back(
            {time, static_cast<double>(drift.size()) - (time - rhythm.beats.front()) / rhythm.secondsPerBeat});
    return operate("+", {steady, fewKeysFor(drift, 0.01)});
}

Expression levelsAsKeys(const std::vector<float>& levels) {
    std::vector<Key> keys;
    keys.reserve(levels.size() + 1);
    for (const float level : levels)
        keys.push_back({static_cast<double>(keys.size()) / spectraPerSecond, std::round(level * 1e3) / 1e3});
    keys.push_back({static_cast<double>(keys.size()) / spectraPerSecond, 0.0});
    return fewKeysFor(keys, 0.01);
}

Expression cueAsKeys(const Source& source, const Cues& cues, const Reporter& report) {
    if (source.signal == Signal::Tap) return sinceLastOf(cues.taps, Source{Signal::Time});
    const std::shared_ptr<const Track> track = cues.music->trackAt(0);
    report(warning(
        "a translation cannot analyse music, so {} becomes at most {} keys, which fit the soundtrack from time 0",
        format(source), mostKeysForSource));
    if (source.signal == Signal::Beat) return beatsAsKeys(track->rhythm());
    if (source.signal == Signal::Level) return levelsAsKeys(track->levels(source.band));
    std::vector<double> hits = track->rhythm().hits;
    hits.resize(std::min(hits.size(), mostKeysForSource));
    return sinceLastOf(hits, longAgo);
}

}  // namespace

Program withCuesAsKeys(Program program, const Reporter& report) {
    const auto isLettered = [](const Input& input) { return input.path.empty() && !input.lettering.empty(); };
    if (!program.titles.empty() || std::ranges::any_of(program.inputs, isLettered))
        report(warning("titles and lettering are left out of the translation; a page keeps them"));
    // Each becomes a parameter of its own, so that its keys are printed once.
    std::vector<Parameter> added;
    const auto replaceCues = [&](Expression& node) {
        if (node.kind != Expression::Kind::Source || (!isMusic(node.source) && node.source.signal != Signal::Tap))
            return;
        const std::string name = format(node.source);
        if (!findNamed(added, name))
            added.push_back({.name = name,
                             .animation = std::make_shared<Expression>(cueAsKeys(node.source, program.cues, report))});
        node = nameExpression(name);
    };
    for (Parameter& parameter : program.parameters) {
        if (auto* expression = std::get_if<Expression>(&parameter.value)) forEachNode(*expression, replaceCues);
        if (!parameter.animation) continue;
        Expression animation = *parameter.animation;
        forEachNode(animation, replaceCues);
        parameter.animation = std::make_shared<Expression>(std::move(animation));
    }
    for (Pass& pass : program.passes) {
        for (Uniform& uniform : pass.uniforms) {
            if (auto* expression = std::get_if<Expression>(&uniform.feed)) forEachNode(*expression, replaceCues);
        }
    }
    std::ranges::move(added, std::back_inserter(program.parameters));
    return program;
}

}  // namespace kiln
