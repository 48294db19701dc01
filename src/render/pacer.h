// A GPU's watchdog resets it when one submission runs too long: after 640 ms with Intel's driver, and 2 s with AMD's.
// How long a kernel takes is unknown until it has run. So a dispatch is cut into slices that start small and grow with
// their measured speed, and loops start with a low limit, which rises each time a pixel reaches it.
#pragma once

#include "device/device.h"

namespace kiln {

// Chooses the slice size and the loop limit for one kernel. Sizes count invocations.
class Pacer {
public:
    // What a submission should take. It leaves room for a slice to cost ten times what the last one did.
    static constexpr double targetSeconds = 0.05;

    // `maxSteps` is the loop limit that the user asked for. Work that cannot be redone keeps its first limit.
    Pacer(const DeviceInfo& device, uint32_t maxSteps, bool canBeRedone = true);

    size_t sliceSize() const;
    // A slice much larger than any measured is a trial: it runs alone, and is waited for.
    bool isTrial(size_t size) const { return size > largestTrial_ * 2; }
    void passTrial(size_t size) { largestTrial_ = size; }

    // 0 until measured.
    double secondsEach() const { return secondsEach_; }
    void setSecondsEach(double seconds) { secondsEach_ = seconds; }

    uint32_t stepLimit() const { return stepLimit_; }
    bool isLimitProvisional() const { return canBeRedone_ && stepLimit_ < maxSteps_; }
    // After a submission of `seconds` in which a pixel reached the limit. Returns whether the work is worth doing
    // again, with a higher limit or in smaller slices.
    bool prepareRetry(double seconds);

private:
    bool hasWatchdog_;
    bool canBeRedone_;
    size_t firstSize_;
    // Fewer invocations than this leave lanes idle, and may take no less time.
    size_t fillingSize_;
    uint32_t maxSteps_;
    uint32_t stepLimit_;
    size_t largestTrial_ = 0;
    double secondsEach_ = 0;
    // Slices are kept very short, so that a submission's time is that of its longest pixel.
    bool isIsolating_ = false;
};

}  // namespace kiln
