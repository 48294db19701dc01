#pragma once

#include "debug/data_type.h"
#include "debug/probes/probe_kernel.h"
#include "debug/source_line.h"

namespace kiln::debug {

// A scalar or a vector that a line assigns, reads or returns, of which a picture can be made.
struct Watch {
    SourceLine place;
    // Such as "d", "hit.normal", "p.x" or "return".
    std::string name;
    TypePointer type;
    // The higher, the more it is what its line is about.
    int rank = 0;

    bool operator==(const Watch& other) const { return place == other.place && name == other.name; }
};

// By line.
std::vector<Watch> findWatches(const Target& target);

// Of those on one line: the variable that it assigns last, or else what it returns, tests or reads last.
const Watch& mainWatchOf(std::span<const Watch> onLine);

// A value over a whole pass, top row first.
struct ValueField {
    Size size;
    size_t components = 1;
    bool isReal = true;
    std::vector<Color> values;
    // Not where the line was never reached, or not often enough.
    std::vector<bool> hasValue;
};

class Watcher {
public:
    Watcher(const Target& target, const Watch& watch);

    // At this run of the line in each invocation, counted from 1, or with 0 at the last.
    ValueField measure(const PassRun& run, uint32_t iteration) const;

private:
    Target target_;
    TypePointer type_;
    ProbeKernel kernel_;
};

}  // namespace kiln::debug
