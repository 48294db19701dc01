#include "language/dap/breakpoints.h"

#include <algorithm>

#include "core/text.h"
#include "language/dap/variables.h"

namespace kiln::language {
namespace {

// Each test of a condition replays the trace up to there.
constexpr size_t mostConditionTests = 2000;

bool meetsCondition(const std::string& condition, const debug::TracedRun& run, size_t step) {
    const debug::TraceState state = stateBefore(run.target, run.trace, step);
    return holds(condition, viewsInScope(state.stack.front(), state, run.uniforms));
}

}  // namespace

void Breakpoints::set(const std::filesystem::path& file, const Json& requested, int firstLine) {
    std::erase_if(breakpoints_, [&](const Breakpoint& breakpoint) { return breakpoint.file == file; });
    for (const Json& each : requested) {
        const int line =
            std::clamp((each.is_object() ? each.at("line") : each).get<int>(), 0, INT32_MAX - 1) + 1 - firstLine;
        const auto textOf = [&](const char* key) {
            return each.contains(key) && each.at(key).is_string() ? each.at(key).get<std::string>() : "";
        };
        breakpoints_.push_back({++lastId_, file, line, textOf("condition"), textOf("hitCondition")});
    }
}

void Breakpoints::bind(const debug::TracedRun& run, const Stepper& stepper) {
    stops_.clear();
    for (Breakpoint& breakpoint : breakpoints_) {
        breakpoint.message.clear();
        try {
            bindOne(breakpoint, run, stepper);
        } catch (const Error& error) {
            breakpoint.message = error.diagnostics().front().message;
        }
    }
}

// On a blank line or a comment, it moves down to the next line.
void Breakpoints::bindOne(Breakpoint& breakpoint, const debug::TracedRun& run, const Stepper& stepper) {
    std::shared_ptr<const SourceFile> file;
    for (const debug::Site& site : *run.trace.sites) {
        std::error_code ignored;
        if (!file && site.place.file && equivalent(site.place.file->path, breakpoint.file, ignored))
            file = site.place.file;
    }
    if (!file) fail("the pass '{}' runs no code of this file", run.target.pass().name);
    const std::vector<std::string_view> lines = split(file->text, '\n');
    const auto isEmpty = [](std::string_view line) {
        return trim(line).empty() || trim(line).starts_with("//") || trim(line) == "{";
    };
    while (breakpoint.line >= 1 && breakpoint.line < std::ssize(lines) && isEmpty(lines[breakpoint.line - 1]))
        ++breakpoint.line;
    const debug::SourceLine place{file, breakpoint.line};
    if (std::ranges::count(*run.trace.sites, place, &debug::Site::place) == 0)
        fail("the pass '{}' takes no step on this line", run.target.pass().name);

    const std::optional<double> wantedHit = parseNumber(trim(breakpoint.hitCondition));
    if (!wantedHit && !trim(breakpoint.hitCondition).empty()) fail("a hit count is a number");
    size_t runs = 0;
    double hits = 0;
    for (size_t step = 0; step < run.trace.steps.size(); ++step) {
        if (!stepper.beginsLine(step) || run.trace.steps[step].site->place != place) continue;
        const bool isTested = !trim(breakpoint.condition).empty();
        if (++runs > mostConditionTests && isTested)
            fail("the condition is tested only the first {} times that the line runs", mostConditionTests);
        if (isTested && !meetsCondition(breakpoint.condition, run, step)) continue;
        ++hits;
        if (hits == wantedHit.value_or(hits)) stops_.insert(step);
    }
    if (runs == 0) fail("{} never reached this line", run.invocation);
}

Json Breakpoints::describe(const std::filesystem::path& file, int firstLine) const {
    Json described = Json::array();
    for (const Breakpoint& breakpoint : breakpoints_) {
        if (!file.empty() && breakpoint.file != file) continue;
        described.push_back({{"id", breakpoint.id},
                             {"verified", breakpoint.message.empty()},
                             {"line", breakpoint.line - 1 + firstLine}});
        if (!breakpoint.message.empty()) described.back()["message"] = breakpoint.message;
    }
    return described;
}

}  // namespace kiln::language
