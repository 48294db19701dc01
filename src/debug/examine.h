// The debugger's questions, asked of a file as `render` would play it.
#pragma once

#include "debug/hazard.h"
#include "debug/playback.h"
#include "debug/profiler.h"
#include "debug/trace_state.h"

namespace kiln::debug {

struct TraceChoice {
    // Empty for the picture, or with a thread, for the last kernel.
    std::string pass;
    // With none of them, the middle of the pass.
    std::optional<Position> pixel;
    std::optional<Position> thread;
    std::optional<int64_t> sample;
    int face = 0;
};

struct TracedRun {
    Target target;
    Trace trace;
    std::vector<VariableState> uniforms;
    // Such as "pixel 12,40".
    std::string invocation;
    double time = 0;
};

TracedRun traceOne(Playback& playback, const TraceChoice& choice);

// In every pass, or only the one that is named.
std::vector<Finding> findHazards(Playback& playback, const std::string& pass);

// What the user typed for a line: "12", "12:d" or "noise.h:12:d".
struct LineChoice {
    // Empty for the main file.
    std::string file;
    int line = 0;
    // Empty for what the line assigns last.
    std::string name;

    bool matches(const SourceLine& place, const std::filesystem::path& mainFile) const;
};

std::optional<LineChoice> parseLineChoice(std::string_view text);

struct WatchedRun {
    Watch watch;
    ValueField field;
    const char* unit = "";
};

// In the last pass that has the line, unless one is named. Fails if the line has no such value.
WatchedRun watchOne(Playback& playback, const std::string& pass, int face, const LineChoice& line, uint32_t iteration);

struct ProfiledRun {
    Profile profile;
    // Of the pass that is named, or of the picture, in its last run.
    ValueField heat;
    // What the costs are to be divided by, to give those of one pixel of one frame.
    double pixels = 0;
};

ProfiledRun profileAll(Playback& playback, const std::string& pass, bool wantsHeat);

}  // namespace kiln::debug
