#include "render/work_queue.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/interrupt.h"

namespace kiln {
namespace {

// Watchdogs allow two seconds or more, which leaves room for a slice to cost twenty times what the last one did.
constexpr double secondsPerSubmission = 0.1;
constexpr size_t maxCommandsPerSubmission = 512;
constexpr size_t maxInFlight = 4;
constexpr size_t sliceGrowth = 8;

// Fewer pixels than this leave a device's lanes idle, and take no less time.
size_t smallestSlice(const DeviceInfo& device) {
    return device.isGpu ? 65536 : 4096;
}

uint32_t groupsAlong(const PixelTile& tile, size_t axis) {
    return divideRoundingUp(tile.end[axis] - (tile.begin[axis] & ~1), pixelGroupSide);
}

}  // namespace

PixelShader::PixelShader(Device& device, const Pass& pass, const KernelOptions& options)
    : glsl(pass.glsl), maxSteps(options.maxSteps) {
    // Just under the driver's own limit, the guard can still say which loop it was.
    constexpr uint32_t margin = 8;
    const uint32_t loopLimit = device.info().loopLimit;
    PixelKernel compiled =
        makePixelKernel(pass, {options.math, loopLimit > 0 ? std::min(maxSteps, loopLimit - margin) : maxSteps});
    kernel = device.createKernel(compiled.spirv);
    loopLines = std::move(compiled.loopLines);
}

WorkQueue::WorkQueue(Device& device, std::stop_token stop)
    : device_(device), stop_(std::move(stop)), fault_(device.createBuffer(sizeof(uint32_t), Memory::Device)) {
    add(FillBuffer{fault_, 0});
}

std::shared_ptr<Kernel> WorkQueue::kernel(std::span<const uint32_t> spirv) {
    std::shared_ptr<Kernel>& kernel = kernels_[spirv.data()];
    if (!kernel) kernel = device_.createKernel(spirv);
    return kernel;
}

void WorkQueue::add(Command command) {
    if (gathering_.commands.size() >= maxCommandsPerSubmission) submit();
    gathering_.commands.push_back(std::move(command));
}

size_t WorkQueue::indexOf(const std::shared_ptr<const PixelShader>& shader) {
    auto known = std::ranges::find(costs_, shader, &Cost::shader);
    if (known == costs_.end()) known = costs_.insert(known, {shader});
    return known - costs_.begin();
}

size_t WorkQueue::slicePixels(const Cost& cost) const {
    const auto trusted = static_cast<double>(cost.largestSlice * sliceGrowth);
    const double affordable = cost.secondsPerPixel > 0 ? secondsPerSubmission / cost.secondsPerPixel : 0;
    return std::max(static_cast<size_t>(std::min(affordable, trusted)), smallestSlice(device_.info()));
}

void WorkQueue::shade(const std::shared_ptr<const PixelShader>& shader, std::vector<Binding> bindings, PixelTile tile,
                      const std::shared_ptr<Buffer>& colors) {
    const size_t index = indexOf(shader);
    tile.kernelNumber = index;
    tile.probeTurns = device_.info().loopLimit > 0 ? 2 : 0;
    bindings.insert(bindings.end(), {{colorsSlot, colors}, {faultSlot, fault_}, {tileSlot}});

    const int width = tile.end[0] - tile.begin[0];
    for (std::array<int, 2> corner = tile.begin; corner[1] < tile.end[1];) {
        // Whole rows of workgroups where they are affordable, and otherwise part of one such row.
        const size_t allowed = slicePixels(costs_[index]);
        const int wholeRows =
            corner[0] > tile.begin[0] ? 0 : static_cast<int>(std::min<size_t>(allowed / width, INT32_MAX / 2));
        const int rows = std::max(wholeRows / pixelGroupSide, 1) * pixelGroupSide;
        const int columns =
            wholeRows >= pixelGroupSide ? width : static_cast<int>(std::min<size_t>(allowed / rows, width));
        PixelTile slice = tile;
        slice.begin = corner;
        slice.end = {std::min(corner[0] + columns, tile.end[0]), std::min(corner[1] + rows, tile.end[1])};
        corner =
            slice.end[0] < tile.end[0] ? std::array{slice.end[0], corner[1]} : std::array{tile.begin[0], slice.end[1]};

        const size_t pixels = Size{slice.end[0] - slice.begin[0], slice.end[1] - slice.begin[1]}.area();
        const bool isTrial = pixels > costs_[index].largestSlice * 2;
        const double seconds = costs_[index].secondsPerPixel * static_cast<double>(pixels);
        if (!gathering_.pixels.empty() && (isTrial || gathering_.expectedSeconds + seconds > secondsPerSubmission))
            submit();
        bindings.back().resource = uniformBytes(slice);
        add(Dispatch{shader->kernel, bindings, {groupsAlong(slice, 0), groupsAlong(slice, 1), 1}});
        gathering_.pixels[index] += pixels;
        gathering_.expectedSeconds += seconds;
        if (!isTrial) continue;
        finish();
        costs_[index].largestSlice = pixels;
    }
}

WorkQueue::Ticket WorkQueue::submit(std::optional<CopyBuffer> download) {
    throwIfInterrupted();
    if (stop_.stop_requested()) throw Interrupted();
    if (inFlight_.size() == maxInFlight) finishOldest();

    Batch batch = std::exchange(gathering_, {});
    if (spareFaultCopies_.empty()) spareFaultCopies_.push_back(device_.createBuffer(fault_->size(), Memory::Download));
    batch.fault = std::move(spareFaultCopies_.back());
    spareFaultCopies_.pop_back();
    batch.commands.emplace_back(CopyBuffer{fault_, batch.fault, fault_->size()});
    batch.commands.insert(batch.commands.end(), batch.downloads.begin(), batch.downloads.end());
    if (download) batch.commands.emplace_back(std::move(*download));
    batch.submission = device_.submit(std::move(batch.commands));
    inFlight_.push_back(std::move(batch));
    return ++submitted_;
}

WorkQueue::Ticket WorkQueue::submitSoon(CopyBuffer download) {
    constexpr double worthwhileSeconds = 0.002;
    constexpr size_t worthwhileBytes = 12'000'000;
    constexpr size_t mostDownloads = 4;
    const size_t count = gathering_.downloads.size() + 1;
    if (gathering_.expectedSeconds > worthwhileSeconds || count * download.size > worthwhileBytes ||
        count == mostDownloads) {
        return submit(std::move(download));
    }
    gathering_.downloads.push_back(std::move(download));
    return nextTicket();
}

void WorkQueue::wait(Ticket ticket) {
    if (ticket == nextTicket()) submit();
    while (submitted_ - inFlight_.size() < ticket) finishOldest();
}

void WorkQueue::finishOldest() {
    const Batch batch = std::move(inFlight_.front());
    inFlight_.pop_front();
    const double seconds = batch.submission->wait();
    // The device may have left the work half done.
    throwIfInterrupted();
    uint32_t fault = 0;
    std::memcpy(&fault, batch.fault->bytes().data(), sizeof fault);
    if (fault != 0) reportFault(fault);
    spareFaultCopies_.push_back(batch.fault);
    busySeconds_ += seconds;
    learn(batch, seconds);
}

// Shares the measured time among the batch's shaders as it was expected to fall.
void WorkQueue::learn(const Batch& batch, double seconds) {
    constexpr double leastSeconds = 1e-6;
    const auto share = [&](size_t index) { return std::max(costs_[index].secondsPerPixel, 1e-15); };
    double expected = 0;
    for (const auto& [index, pixels] : batch.pixels) expected += share(index) * static_cast<double>(pixels);
    for (const auto& [index, pixels] : batch.pixels) {
        costs_[index].secondsPerPixel = share(index) * std::max(seconds, leastSeconds) / expected;
    }
}

void WorkQueue::reportFault(uint32_t fault) const {
    const PixelShader& shader = *costs_.at(fault >> 16).shader;
    const uint32_t loop = fault & unknownLoop;
    const Location where = loop == unknownLoop ? Location{} : shader.glsl.origin(shader.loopLines.at(loop - 1));
    const DeviceInfo& device = device_.info();
    if (device.loopLimit > 0 && (loop == unknownLoop || device.loopLimit <= shader.maxSteps)) {
        failAt(where,
               "a loop is endless, or needs more than the {} turns a pixel that {} can run; --device cpu has no such "
               "limit",
               device.loopLimit, device.name);
    }
    failAt(where,
           "a loop is endless, or needs more than {} turns for one pixel or sample; --max-steps raises the limit",
           shader.maxSteps);
}

}  // namespace kiln
