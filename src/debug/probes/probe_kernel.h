#pragma once

#include "debug/target.h"

namespace kiln::debug {

inline constexpr uint32_t probeSettingsSlot = 52;
inline constexpr uint32_t talliesSlot = 53;
inline constexpr uint32_t recordsSlot = 54;

// A trace keeps this many records from its start, and as many from its end.
inline constexpr uint32_t keptRecords = 131072;
// A site, and four words of its value.
inline constexpr size_t wordsInRecord = 5;

struct ProbeRequest {
    // The one invocation that is recorded. Without it, all are counted.
    std::optional<uint32_t> traced;
    // What kilnSelection() gives.
    uint32_t selection = 0;
    // Totals come from one in so many tiles or workgroups.
    uint32_t tileStride = 1;
    size_t tallyWords = 0;
    size_t recordWords = 0;
};

struct ProbeResult {
    std::vector<uint32_t> tallies;
    // How many a trace made, which may be more than it kept.
    uint32_t recordsMade = 0;
    std::vector<uint32_t> records;
    // Of the traced pixel.
    std::optional<Color> color;
    // A trace goes as far as a loop that does not end, and then this says why it stopped.
    std::optional<Diagnostic> failure;
};

// A pass with probes in it, compiled. It runs on copies of what the pass writes, and so changes nothing.
class ProbeKernel {
public:
    ProbeKernel(Target target, const Pass& probed);

    // All that was queued before the run must have been submitted.
    ProbeResult run(const PassRun& run, const ProbeRequest& request) const;

private:
    std::vector<Binding> harmlessBindings(WorkQueue& queue, const PassRun& run) const;

    Target target_;
    std::shared_ptr<const PassShader> shader_;
};

}  // namespace kiln::debug
