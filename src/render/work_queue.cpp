// Redoing is exact because of three rules. A pixel kernel does nothing once the fault word is set. No image or resource
// changes while a dispatch that reads it may need redoing. And a sum of samples is redone from its first sample.

#include "render/work_queue.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

#include "core/interrupt.h"

namespace kiln {
namespace {

constexpr size_t maxCommandsPerSubmission = 512;
constexpr size_t maxInFlight = 4;
constexpr uint32_t groupInvocations = 64;
// The least that Vulkan allows along one axis.
constexpr uint32_t maxGroupsInSlice = 65535;

// What lies at faultSlot.
struct KernelStatus {
    uint32_t fault = 0;
    uint32_t nanMark = 0;
};

class ProvisionalLimitReached : public std::exception {};

uint32_t groupsAlong(const PixelTile& tile, size_t axis) {
    return divideRoundingUp(tile.end[axis] - (tile.begin[axis] & ~1), pixelGroupSide);
}

// Steps of this size spread every slice over the whole dispatch, so that one slice's cost foretells the next one's.
uint32_t scatteringStride(uint32_t groupCount) {
    constexpr double goldenSection = 0.618034;
    uint32_t stride =
        std::max(std::min(static_cast<uint32_t>(groupCount * goldenSection), UINT32_MAX / groupCount), 1U);
    while (std::gcd(stride, groupCount) != 1) --stride;
    return stride;
}

}  // namespace

WorkQueue::WorkQueue(Device& device, std::stop_token stop)
    : device_(device), stop_(std::move(stop)), fault_(device.createBuffer(sizeof(KernelStatus), Memory::Device)) {
    add(FillBuffer{fault_, 0});
}

std::shared_ptr<Kernel> WorkQueue::kernel(std::span<const uint32_t> spirv) {
    std::shared_ptr<Kernel>& kernel = kernels_[spirv.data()];
    if (!kernel) kernel = device_.createKernel(spirv);
    return kernel;
}

size_t WorkQueue::workloadOf(const std::shared_ptr<Kernel>& kernel, uint32_t kind,
                             const std::shared_ptr<const PassShader>& shader) {
    auto known =
        std::ranges::find_if(workloads_, [&](const Workload& one) { return one.kernel == kernel && one.kind == kind; });
    if (known == workloads_.end()) {
        const Pacer pacer(device_.info(), shader ? shader->highestStepLimit() : 0, !shader || shader->canBeRedone());
        known = workloads_.insert(known, {kernel, kind, shader, pacer});
    }
    return known - workloads_.begin();
}

void WorkQueue::settle() {
    if (journal_.empty()) return;
    finish();
    journal_.clear();
}

void WorkQueue::add(Command command) {
    if (std::holds_alternative<CopyToImage>(command)) settle();
    perform(std::move(command), false);
}

void WorkQueue::addInSlices(const Dispatch& dispatch, uint32_t kind) {
    perform(SlicedDispatch{workloadOf(dispatch.kernel, kind, nullptr), dispatch}, false);
}

void WorkQueue::shade(const std::shared_ptr<const PassShader>& shader, std::vector<Binding> bindings, PixelTile tile,
                      const std::shared_ptr<Buffer>& colors) {
    bindings.push_back({colorsSlot, colors});
    runPass(shader, {shader->kernel(), std::move(bindings), {groupsAlong(tile, 0), groupsAlong(tile, 1), 1}}, tile);
}

void WorkQueue::compute(const std::shared_ptr<const PassShader>& shader, std::vector<Binding> bindings,
                        uint32_t groupCount) {
    settle();
    const uint32_t rows = divideRoundingUp(groupCount, maxGroupsInSlice);
    runPass(shader, {shader->kernel(), std::move(bindings), {divideRoundingUp(groupCount, rows), rows, 1}}, {});
}

void WorkQueue::runPass(const std::shared_ptr<const PassShader>& shader, Dispatch whole, PixelTile tile) {
    const size_t workload = workloadOf(shader->kernel(), 0, shader);
    tile.kernelNumber = workload;
    tile.probeTurns = device_.info().loopLimit > 0 ? 2 : 0;
    shader->prepareTextures(whole.bindings, tile);
    whole.bindings.push_back({faultSlot, fault_});
    perform(SlicedDispatch{workload, std::move(whole), tile}, workloads_[workload].pacer.isLimitProvisional());
}

WorkQueue::Ticket WorkQueue::submit(std::optional<CopyBuffer> download) {
    if (download) {
        if (!journal_.empty()) journal_.push_back({*download, nextTicket()});
        gathering_.downloads.push_back(std::move(*download));
    }
    redoingOnOverrun([&] { send(); });
    return submitted_;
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
    if (!journal_.empty()) journal_.push_back({download, nextTicket()});
    gathering_.downloads.push_back(std::move(download));
    return nextTicket();
}

void WorkQueue::wait(Ticket ticket) {
    redoingOnOverrun([&] { await(ticket); });
}

void WorkQueue::perform(const Step& step, bool mayNeedRedoing) {
    const bool isJournalled = mayNeedRedoing || !journal_.empty();
    if (isJournalled) journal_.push_back({step});
    redoingOnOverrun([&] {
        std::visit([&](const auto& specific) { gather(specific); }, step);
        if (isJournalled) journal_.back().ticket = nextTicket();
    });
}

// Whatever `work` leaves undone is in the journal.
void WorkQueue::redoingOnOverrun(const std::function<void()>& work) {
    const auto succeeds = [](const std::function<void()>& attempt) {
        try {
            attempt();
            return true;
        } catch (const ProvisionalLimitReached&) {
            return false;
        }
    };
    if (succeeds(work)) return;
    std::deque<JournalEntry> entries = std::exchange(journal_, {});
    const auto redo = [&] {
        inFlight_.clear();
        gathering_ = {};
        gather(FillBuffer{fault_, 0});
        for (JournalEntry& entry : entries) {
            std::visit([&](const auto& specific) { gather(specific); }, entry.step);
            entry.ticket = nextTicket();
        }
        await(nextTicket());
    };
    while (!succeeds(redo)) {
    }
    journal_ = std::move(entries);
    trimJournal();
}

// Drops finished steps, but for the samples of a sum that may yet be added to.
void WorkQueue::trimJournal() {
    const Ticket finished = submitted_ - inFlight_.size();
    auto kept = journal_.begin();
    for (auto entry = journal_.begin(); entry != journal_.end() && entry->ticket <= finished; ++entry) {
        const auto* sliced = std::get_if<SlicedDispatch>(&entry->step);
        const PixelStore store = sliced && sliced->tile ? sliced->tile->store : PixelStore::AsIs;
        if (store == PixelStore::FirstSample) kept = entry;
        if (store < PixelStore::FirstSample) kept = entry + 1;
    }
    journal_.erase(journal_.begin(), kept);
}

void WorkQueue::gather(const Command& command) {
    if (gathering_.commands.size() >= maxCommandsPerSubmission) send();
    gathering_.commands.push_back(command);
}

void WorkQueue::gather(const SlicedDispatch& sliced) {
    Pacer& pacer = workloads_[sliced.workload].pacer;
    const PassShader* shader = workloads_[sliced.workload].shader.get();
    const uint32_t groupSize = shader ? shader->workgroupSize() : groupInvocations;
    Dispatch dispatch = sliced.whole;
    if (std::optional<PixelTile> tile = sliced.tile) {
        tile->maxSteps = pacer.stepLimit();
        dispatch.bindings.push_back({tileSlot, uniformBytes(*tile)});
    }
    dispatch.bindings.push_back({sliceSlot});

    const uint32_t groupCount = dispatch.groups[0] * dispatch.groups[1];
    for (uint32_t first = 0, groups = 0; first < groupCount; first += groups) {
        groups = std::clamp<size_t>(pacer.sliceSize() / groupSize, 1, groupCount - first);
        GroupSlice slice;
        if (groups < groupCount) {
            // A CPU has no watchdog, and is quicker on neighbouring pixels.
            slice = {first, device_.info().isGpu ? scatteringStride(groupCount) : 1, groupCount,
                     sliced.whole.groups[0]};
            groups = std::min(groups, maxGroupsInSlice);
            dispatch.groups = {groups, 1, 1};
        }
        const size_t size = size_t{groups} * groupSize;
        const bool isTrial = pacer.isTrial(size);
        const double seconds = pacer.secondsEach() * static_cast<double>(size);
        if (!gathering_.invocations.empty() && (isTrial || gathering_.expectedSeconds + seconds > Pacer::targetSeconds))
            send();
        dispatch.bindings.back().resource = uniformBytes(slice);
        gather(dispatch);
        gathering_.invocations[sliced.workload] += size;
        gathering_.expectedSeconds += seconds;
        if (!isTrial) continue;
        await(nextTicket());
        pacer.passTrial(size);
    }
}

void WorkQueue::send() {
    throwIfInterrupted();
    if (stop_.stop_requested()) throw Interrupted();
    if (inFlight_.size() == maxInFlight) finishOldest();

    Batch batch = std::exchange(gathering_, {});
    if (spareFaultCopies_.empty()) spareFaultCopies_.push_back(device_.createBuffer(fault_->size(), Memory::Download));
    batch.fault = std::move(spareFaultCopies_.back());
    spareFaultCopies_.pop_back();
    batch.commands.emplace_back(CopyBuffer{fault_, batch.fault, fault_->size()});
    batch.commands.insert(batch.commands.end(), batch.downloads.begin(), batch.downloads.end());
    batch.submission = device_.submit(std::move(batch.commands));
    inFlight_.push_back(std::move(batch));
    ++submitted_;
}

void WorkQueue::await(Ticket ticket) {
    if (ticket == nextTicket()) send();
    while (submitted_ - inFlight_.size() < ticket) finishOldest();
}

void WorkQueue::finishOldest() {
    const Batch batch = std::move(inFlight_.front());
    inFlight_.pop_front();
    const double seconds = batch.submission->wait();
    // The device may have left the work half done.
    throwIfInterrupted();
    KernelStatus status;
    std::memcpy(&status, batch.fault->bytes().data(), sizeof status);
    const uint32_t fault = status.fault;
    nanMark_ = std::max(nanMark_, status.nanMark);
    spareFaultCopies_.push_back(batch.fault);
    if (fault != 0) {
        Workload& culprit = workloads_.at(fault >> 16);
        const uint32_t loop = fault & unknownLoop;
        if (loop != unknownLoop && culprit.pacer.prepareRetry(seconds)) throw ProvisionalLimitReached();
        culprit.shader->failAtLoop(loop, culprit.pacer.stepLimit(), device_.info());
    }
    busySeconds_ += seconds;
    learn(batch, seconds);
    trimJournal();
}

// Shares the measured time among the batch's kernels as it was expected to fall.
void WorkQueue::learn(const Batch& batch, double seconds) {
    constexpr double leastSeconds = 1e-6;
    const auto share = [&](size_t workload) { return std::max(workloads_[workload].pacer.secondsEach(), 1e-15); };
    double expected = 0;
    for (const auto& [workload, size] : batch.invocations) expected += share(workload) * static_cast<double>(size);
    for (const auto& [workload, size] : batch.invocations) {
        workloads_[workload].pacer.setSecondsEach(share(workload) * std::max(seconds, leastSeconds) / expected);
    }
}

}  // namespace kiln
