#include "debug/target.h"

#include <cmath>

#include "debug/probes/shader_code.h"

namespace kiln::debug {
namespace {

int64_t linearIndex(const Position& position, const Extent& extent) {
    return (position[2] * extent[1] + position[1]) * extent[0] + position[0];
}

Position positionOfIndex(int64_t index, const Extent& extent) {
    return {index % extent[0], index / extent[0] % extent[1], index / extent[0] / extent[1]};
}

Extent groupsIn(const Extent& threads, const Extent& group) {
    return {divideRoundingUp(threads[0], group[0]), divideRoundingUp(threads[1], group[1]),
            divideRoundingUp(threads[2], group[2])};
}

}  // namespace

Target::Target(Device& device, const Program& program, const Pass& pass, const KernelOptions& options)
    : device_(&device),
      options_(options),
      code_(std::make_shared<const ShaderCode>(pass)),
      followsProgress_(follows(program, Signal::Progress)) {
    const Resource* target = findNamed(program.resources, pass.target);
    if (program.sound && &pass == &program.sound->pass) {
        kind_ = Kind::Samples;
        isTopRowFirst_ = true;
        sampleRate_ = program.sound->sampleRate;
        output_ = "the sound";
    } else if (pass.grid) {
        kind_ = Kind::Threads;
        output_ = "a buffer";
    } else if (target && !target->isInternal && !pass.averagedAs) {
        isTopRowFirst_ = target->isTopRowFirst;
        output_ = fmt::format("the buffer '{}'", target->name);
    } else {
        hasAlpha_ = pass.averagedAs.value_or(program.alpha) != Alpha::Ignored;
        output_ = "the picture";
    }
}

const Pass& Target::pass() const {
    return code_->pass();
}

const char* Target::unit() const {
    return kind_ == Kind::Pixels ? "pixel" : kind_ == Kind::Threads ? "thread" : "sample";
}

uint32_t Target::invocationAt(const Position& position, const Extent& extent) const {
    for (size_t axis = 0; axis < position.size(); ++axis) {
        if (position.at(axis) < 0 || position.at(axis) >= extent.at(axis))
            failUsage("there is no {}: the pass has {}, counted from 0", describeIn(position, extent),
                      kiln::format(extent));
    }
    if (kind_ != Kind::Threads)
        return linearIndex({position[0], isTopRowFirst_ ? position[1] : extent[1] - 1 - position[1], 0}, extent);
    const Extent& group = pass().grid->group;
    const Position ofGroup = {position[0] / group[0], position[1] / group[1], position[2] / group[2]};
    const Position inGroup = {position[0] % group[0], position[1] % group[1], position[2] % group[2]};
    return linearIndex(ofGroup, groupsIn(extent, group)) * workgroupSizeOf(pass()) + linearIndex(inGroup, group);
}

Position Target::positionOf(uint32_t invocation, const Extent& extent) const {
    if (kind_ != Kind::Threads) {
        const Position position = positionOfIndex(invocation, extent);
        return {position[0], isTopRowFirst_ ? position[1] : extent[1] - 1 - position[1], 0};
    }
    const Extent& group = pass().grid->group;
    const Position ofGroup = positionOfIndex(invocation / workgroupSizeOf(pass()), groupsIn(extent, group));
    Position position = positionOfIndex(invocation % workgroupSizeOf(pass()), group);
    for (size_t axis = 0; axis < position.size(); ++axis) position.at(axis) += ofGroup.at(axis) * group.at(axis);
    return position;
}

Size Target::invocationsIn(const Extent& extent) const {
    if (kind_ != Kind::Threads) return {static_cast<int>(extent[0]), static_cast<int>(extent[1])};
    return {static_cast<int>(groupCountOf(pass(), extent) * workgroupSizeOf(pass())), 1};
}

Size Target::pictureSizeOf(const Extent& extent) const {
    if (std::max(extent[0], extent[1] * extent[2]) > maxPictureSide && kind_ == Kind::Threads)
        fail("the pass '{}' has {} threads, and a picture of them may be at most {} wide or high", pass().name,
             kiln::format(extent), maxPictureSide);
    return {static_cast<int>(extent[0]), static_cast<int>(extent[1] * extent[2])};
}

std::vector<uint32_t> Target::invocationsAsPicture(const Extent& extent) const {
    std::vector<uint32_t> invocations(pictureSizeOf(extent).area());
    for (int64_t i = 0; i < std::ssize(invocations); ++i)
        invocations[i] = invocationAt(positionOfIndex(i, extent), extent);
    return invocations;
}

std::string Target::describe(const Position& position, const PassRun& run) const {
    if (kind_ != Kind::Samples)
        return describeIn(position, run.extent) + (run.face ? fmt::format(" of face {}", *run.face) : "");
    return fmt::format("sample {}", std::llround(run.moment.time * sampleRate_) + linearIndex(position, run.extent));
}

std::string Target::describeIn(const Position& position, const Extent& extent) const {
    std::string text = fmt::format("{} {}", unit(), position[0]);
    const bool hasDepth = extent[2] > 1 || position[2] != 0;
    if (kind_ == Kind::Pixels || extent[1] > 1 || position[1] != 0 || hasDepth) text += fmt::format(",{}", position[1]);
    return hasDepth ? fmt::format("{},{}", text, position[2]) : text;
}

}  // namespace kiln::debug
