#include "render/pacer.h"

#include <algorithm>
#include <utility>

namespace kiln {
namespace {

// The most that a submission is planned to take, where the target cannot be kept.
constexpr double longestSeconds = 0.25;
constexpr double growth = 8;
// One pixel runs this many iterations of a heavy ray march's step in about 0.1 s.
constexpr uint32_t firstStepLimit = 8192;
// A thread runs this many iterations of a light loop, such as one over all other particles, in about 0.1 s.
constexpr uint32_t onlyStepLimit = 1 << 18;

uint32_t startingLimit(const DeviceInfo& device, uint32_t maxSteps, bool canBeRedone) {
    if (canBeRedone) return device.isGpu ? std::min(maxSteps, firstStepLimit) : maxSteps;
    return device.hasWatchdog ? std::min(maxSteps, onlyStepLimit) : maxSteps;
}

}  // namespace

Pacer::Pacer(const DeviceInfo& device, uint32_t maxSteps, bool canBeRedone)
    : hasWatchdog_(device.hasWatchdog),
      canBeRedone_(canBeRedone),
      firstSize_(device.isGpu ? 256 : 4096),
      fillingSize_(device.isGpu ? 65536 : 4096),
      maxSteps_(maxSteps),
      stepLimit_(startingLimit(device, maxSteps, canBeRedone)) {}

size_t Pacer::sliceSize() const {
    if (secondsEach_ == 0) return firstSize_;
    auto filling = static_cast<double>(fillingSize_);
    if (hasWatchdog_) filling = std::min(filling, longestSeconds / secondsEach_);
    const double affordable =
        isIsolating_ ? targetSeconds / 4 / secondsEach_ : std::max(targetSeconds / secondsEach_, filling);
    return std::max(static_cast<size_t>(std::min(affordable, static_cast<double>(largestTrial_) * growth)), firstSize_);
}

bool Pacer::prepareRetry(double seconds) {
    constexpr double leastGain = 1.5;
    if (!isLimitProvisional()) return false;
    const double gain = hasWatchdog_ ? std::min(growth, longestSeconds / seconds) : growth;
    if (std::exchange(isIsolating_, gain < leastGain) && isIsolating_) return false;
    if (!isIsolating_) stepLimit_ = static_cast<uint32_t>(std::min<double>(stepLimit_ * gain, maxSteps_));
    largestTrial_ = 0;
    secondsEach_ = 0;
    return true;
}

}  // namespace kiln
