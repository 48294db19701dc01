#pragma once

#include "debug/hazard.h"
#include "debug/probes/probe_kernel.h"

namespace kiln::debug {

// Finds the hazards of a pass, in one run after another.
class HazardFinder {
public:
    explicit HazardFinder(const Target& target);
    ~HazardFinder();

    void examine(const PassRun& run);
    // Each is from the first run in which it happened, or in which it spoilt the output if it ever did.
    std::vector<Finding> findings() const;
    void forget() { findings_.clear(); }

private:
    class Closeup;

    Pass instrument();

    Target target_;
    std::vector<Hazard> hazards_;
    ProbeKernel survey_;
    std::unique_ptr<Closeup> closeup_;
    std::map<Hazard, Finding> findings_;
};

}  // namespace kiln::debug
