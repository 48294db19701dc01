#pragma once

#include <stop_token>

#include "render/program_source.h"

namespace kiln::debug {

class ShaderCode;

// A pixel from the top left, a thread's position in its grid, or a sample's place in its block.
using Position = std::array<int64_t, 3>;

// A pass that is to be examined on a device.
class Target {
public:
    enum class Kind { Pixels, Threads, Samples };

    // `pass` is one of the program's, or that of its sound.
    Target(Device& device, const Program& program, const Pass& pass, const KernelOptions& options);

    Device& device() const { return *device_; }
    const KernelOptions& options() const { return options_; }
    const ShaderCode& code() const { return *code_; }
    const Pass& pass() const;
    Kind kind() const { return kind_; }
    bool hasAlpha() const { return hasAlpha_; }
    bool followsProgress() const { return followsProgress_; }
    // "pixel", "thread" or "sample".
    const char* unit() const;
    // "the picture", "the sound", or a buffer by name.
    const std::string& output() const { return output_; }

    // Invocations are numbered as probes.comp numbers them. Fails if the run has no such position.
    uint32_t invocationAt(const Position& position, const Extent& extent) const;
    Position positionOf(uint32_t invocation, const Extent& extent) const;
    // With those that only fill a workgroup.
    Size invocationsIn(const Extent& extent) const;
    // A picture of a pass has a pixel for each invocation, with slices one below the other. Fails for a long row of
    // threads.
    Size pictureSizeOf(const Extent& extent) const;
    std::vector<uint32_t> invocationsAsPicture(const Extent& extent) const;
    // Such as "pixel 12,40". A sample is counted from time 0.
    std::string describe(const Position& position, const PassRun& run) const;

private:
    std::string describeIn(const Position& position, const Extent& extent) const;

    Device* device_;
    KernelOptions options_;
    std::shared_ptr<const ShaderCode> code_;
    Kind kind_ = Kind::Pixels;
    bool isTopRowFirst_ = false;
    bool hasAlpha_ = true;
    bool followsProgress_;
    int sampleRate_ = 0;
    std::string output_;
};

}  // namespace kiln::debug
