#include "debug/examine.h"

#include <algorithm>
#include <ranges>

#include "core/text.h"
#include "debug/hazard_finder.h"

namespace kiln::debug {
namespace {

size_t passFor(Playback& playback, const TraceChoice& choice) {
    if (!choice.pass.empty()) return playback.passNamed(choice.pass);
    if (choice.sample) return playback.soundPass().value_or(playback.picturePass());
    const std::vector<size_t> passes = playback.userPasses();
    for (const size_t pass : passes | std::views::reverse) {
        if (choice.thread && playback.target(pass).kind() == Target::Kind::Threads) return pass;
    }
    return playback.picturePass();
}

std::optional<size_t> passIfNamed(const Playback& playback, const std::string& name) {
    return name.empty() ? std::nullopt : std::optional(playback.passNamed(name));
}

std::string namesOfWhole(const std::vector<Watch>& watches) {
    std::vector<std::string> names;
    for (const Watch& watch : watches) {
        const auto holdsIt = [&](const Watch& other) { return watch.name.starts_with(other.name + "."); };
        if (std::ranges::none_of(watches, holdsIt) && std::ranges::count(names, watch.name) == 0)
            names.push_back(watch.name);
    }
    return join(names, ", ");
}

}  // namespace

TracedRun traceOne(Playback& playback, const TraceChoice& choice) {
    const size_t pass = passFor(playback, choice);
    TracedRun traced{playback.target(pass)};
    const bool isSound = traced.target.kind() == Target::Kind::Samples;
    if (isSound && (choice.pixel || choice.thread)) failUsage("a sound has samples; choose one with --sound-sample");
    if (choice.sample && playback.soundPass() && !isSound)
        failUsage("--sound-sample applies to the sound, and not to the pass '{}'", choice.pass);
    const auto visit = [&](const PassRun& run) {
        const Position middle = {run.extent[0] / 2, run.extent[1] / 2, run.extent[2] / 2};
        const Position position = isSound ? Position() : choice.pixel.value_or(choice.thread.value_or(middle));
        traced.target.invocationAt(position, run.extent);
        traced.trace = Tracer(traced.target).trace(run, position);
        traced.uniforms = uniformsOf(traced.target, run);
        traced.invocation = traced.target.describe(position, run);
        traced.time = run.moment.time;
    };
    if (isSound || choice.sample) {
        playback.playSample(choice.sample, visit);
    } else {
        playback.playUpTo(pass, choice.face, visit);
    }
    return traced;
}

std::vector<Finding> findHazards(Playback& playback, const std::string& pass) {
    std::map<size_t, HazardFinder> finders;
    const std::optional<size_t> only = passIfNamed(playback, pass);
    const auto visit = [&](const PassRun& run) {
        if (run.pass == only.value_or(run.pass))
            finders.try_emplace(run.pass, playback.target(run.pass)).first->second.examine(run);
    };
    if (!only || only != playback.soundPass()) playback.playForHazards(visit);
    if (!only || only == playback.soundPass()) playback.playSound(visit);
    std::vector<Finding> findings;
    for (const auto& [number, finder] : finders) {
        for (Finding finding : finder.findings()) {
            if (number != playback.picturePass() && number != playback.soundPass())
                finding.pass = playback.target(number).pass().name;
            findings.push_back(std::move(finding));
        }
    }
    // What one pass is given, another has made.
    const auto isGiven = [](const Finding& finding) { return finding.hazard.kind == Hazard::Kind::NanFromOutside; };
    const auto isSource = [&](const Finding& finding) {
        return !isGiven(finding) && finding.hazard.makesNan() && finding.spoiltShare > 0;
    };
    if (std::ranges::any_of(findings, isSource)) std::erase_if(findings, isGiven);
    std::ranges::sort(findings, {}, [](const Finding& finding) { return std::tie(finding.hazard, finding.pass); });
    return findings;
}

bool LineChoice::matches(const SourceLine& place, const std::filesystem::path& mainFile) const {
    if (!place.file || place.line != line) return false;
    if (file.empty()) return place.file->path == mainFile;
    const std::string& whole = place.file->name;
    return whole.ends_with(file) && (whole == file || !isIdentifierCharacter(whole[whole.size() - file.size() - 1]));
}

std::optional<LineChoice> parseLineChoice(std::string_view text) {
    const auto lineIn = [](std::string_view part) {
        const double number = parseNumber(part).value_or(0);
        return number >= 1 && number <= INT32_MAX && number == std::floor(number) ? static_cast<int>(number) : 0;
    };
    std::vector<std::string_view> parts = split(text, ':');
    LineChoice choice;
    if (parts.size() > 1 && lineIn(parts.back()) == 0) {
        choice.name = trim(parts.back());
        parts.pop_back();
    }
    choice.line = lineIn(parts.back());
    choice.file = join({parts.begin(), parts.end() - 1}, ":");
    return choice.line > 0 ? std::optional(choice) : std::nullopt;
}

WatchedRun watchOne(Playback& playback, const std::string& pass, int face, const LineChoice& line, uint32_t iteration) {
    std::vector<size_t> passes = pass.empty() ? playback.userPasses() : std::vector{playback.passNamed(pass)};
    std::erase(passes, playback.soundPass());
    std::vector<Watch> onLine;
    for (const size_t number : passes | std::views::reverse) {
        const Target& target = playback.target(number);
        onLine = findWatches(target);
        std::erase_if(onLine, [&](const Watch& watch) { return !line.matches(watch.place, playback.file()); });
        if (onLine.empty()) continue;
        const auto chosen = line.name.empty() ? std::ranges::find(onLine, mainWatchOf(onLine))
                                              : std::ranges::find(onLine, line.name, &Watch::name);
        if (chosen == onLine.end()) {
            failAt(onLine.front().place.locate(), "this line has no scalar or vector '{}' to show; it has {}",
                   line.name, namesOfWhole(onLine));
        }
        WatchedRun watched{*chosen, {}, target.unit()};
        playback.playUpTo(number, face, [&](const PassRun& run) {
            watched.field = Watcher(target, *chosen).measure(run, iteration);
        });
        return watched;
    }
    fail(
        "line {} of '{}' has no value to show: choose one that assigns, reads or returns a scalar or a vector, in a "
        "function that the picture uses",
        line.line, line.file.empty() ? playback.file().string() : line.file);
}

ProfiledRun profileAll(Playback& playback, const std::string& pass, bool wantsHeat) {
    const std::optional<size_t> only = passIfNamed(playback, pass);
    std::map<size_t, Profiler> profilers;
    ProfiledRun profiled;
    const auto visit = [&](const PassRun& run) {
        if (run.pass != only.value_or(run.pass)) return;
        const bool isShown = run.pass == only.value_or(playback.picturePass());
        const Profiler& profiler = profilers.try_emplace(run.pass, playback.target(run.pass)).first->second;
        profiler.measure(run, profiled.profile, isShown && wantsHeat ? &profiled.heat : nullptr);
        if (only) profiled.pixels += static_cast<double>(countOf(run.extent));
    };
    if (only && only == playback.soundPass()) {
        playback.playSound(visit);
    } else {
        playback.playPictures(false, visit);
    }
    const Clip& clip = playback.clip();
    if (profilers.empty()) fail("none of the shader's own passes runs in the frame at {:g} s", clip.first.time);
    if (!only) profiled.pixels = static_cast<double>(clip.first.size.area()) * static_cast<double>(clip.frameCount);
    return profiled;
}

}  // namespace kiln::debug
