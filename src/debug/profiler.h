#pragma once

#include "debug/probes/probe_kernel.h"
#include "debug/source_line.h"
#include "debug/watch.h"

namespace kiln::debug {

// Costs are in additions, by the model of probes/operations.cpp, and are summed over all invocations.
struct Profile {
    struct Function {
        std::string name;
        double calls = 0;
        // Of its own lines, and with the functions that it calls.
        double ownCost = 0;
        double totalCost = 0;
    };

    struct Loop {
        double entries = 0;
        double iterations = 0;
        // In one entry.
        uint64_t mostIterations = 0;
    };

    double cost = 0;
    std::map<SourceLine, double> lines;
    // By their first lines and their names.
    std::map<std::pair<SourceLine, std::string>, Function> functions;
    std::map<SourceLine, Loop> loops;
};

class Profiler {
public:
    explicit Profiler(const Target& target);
    ~Profiler();

    // Adds a run to `profile`. With `heat`, also gives the cost of each invocation.
    void measure(const PassRun& run, Profile& profile, ValueField* heat = nullptr) const;

private:
    class Counters;

    Target target_;
    std::unique_ptr<Counters> counters_;
    ProbeKernel kernel_;
};

}  // namespace kiln::debug
