#pragma once

#include "debug/examine.h"
#include "language/channel.h"
#include "language/dap/stepper.h"

namespace kiln::language {

// A trace never changes, so the steps at which a breakpoint stops are known as soon as it is set.
class Breakpoints {
public:
    // Replaces those of one file. The editor counts lines from `firstLine`.
    void set(const std::filesystem::path& file, const Json& requested, int firstLine);
    // Works out where they stop.
    void bind(const debug::TracedRun& run, const Stepper& stepper);

    // As the protocol describes them: those of one file, or with no path, all.
    Json describe(const std::filesystem::path& file, int firstLine) const;
    bool stopsAt(size_t step) const { return stops_.contains(step); }

private:
    struct Breakpoint {
        int id = 0;
        std::filesystem::path file;
        int line = 0;
        std::string condition;
        std::string hitCondition;
        // Why it will not stop.
        std::string message;
    };

    void bindOne(Breakpoint& breakpoint, const debug::TracedRun& run, const Stepper& stepper);

    std::vector<Breakpoint> breakpoints_;
    std::set<size_t> stops_;
    int lastId_ = 0;
};

}  // namespace kiln::language
