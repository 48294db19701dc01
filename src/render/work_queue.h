#pragma once

#include <deque>
#include <map>
#include <optional>
#include <stop_token>

#include "render/pacer.h"
#include "render/pass_shader.h"

namespace kiln {

// Gathers commands into submissions that each take a small part of a second, so that no GPU watchdog trips and a stop
// is prompt, and keeps a few of them in flight. Work that reaches a provisional loop limit is done again with a higher
// one, unseen by the caller. A runaway loop comes out of any call here as an Error; the queue is of no use after that.
// For one thread at a time.
class WorkQueue {
public:
    // A number that grows with each submission.
    using Ticket = uint64_t;

    // Calls throw Interrupted after Ctrl-C, or once `stop` is requested.
    explicit WorkQueue(Device& device, std::stop_token stop = {});

    Device& device() const { return device_; }

    // For one of Kiln's embedded kernels, which is compiled at its first use.
    std::shared_ptr<Kernel> kernel(std::span<const uint32_t> spirv);

    // A command that is short whatever it is given.
    void add(Command command);

    // A dispatch, one workgroup deep, of a kernel that includes group_slice.glsl. It runs in as many slices as its
    // measured cost calls for. Uses of one kernel that differ much in cost should differ in `kind`.
    void addInSlices(const Dispatch& dispatch, uint32_t kind);

    // Shades `tile` into `colors`, in as many slices as its measured cost calls for.
    void shade(const std::shared_ptr<const PassShader>& shader, std::vector<Binding> bindings, PixelTile tile,
               const std::shared_ptr<Buffer>& colors);

    // Runs a compute pass, in as many slices as its measured cost calls for.
    void compute(const std::shared_ptr<const PassShader>& shader, std::vector<Binding> bindings, uint32_t groupCount);

    // Waits until nothing can need redoing. It goes before a command that changes what a pass may have read.
    void settle();

    // Sends what has been gathered, then `download` if there is one.
    Ticket submit(std::optional<CopyBuffer> download = {});
    // As submit, but a few cheap frames may share a submission, which costs a GPU about 50 µs whatever it holds.
    // Nothing may write to the copy's source until the ticket has been waited for.
    Ticket submitSoon(CopyBuffer download);
    // What the commands added next will get.
    Ticket nextTicket() const { return submitted_ + 1; }
    void wait(Ticket ticket);
    void finish() { wait(submit()); }

    // The device's time on all that has finished.
    double busySeconds() const { return busySeconds_; }
    // The highest PixelTile::nanMark of a finished pixel that was NaN.
    uint32_t nanMark() const { return nanMark_; }

private:
    // A kernel whose cost is being learnt.
    struct Workload {
        std::shared_ptr<Kernel> kernel;
        uint32_t kind = 0;
        // Null unless it is a pass.
        std::shared_ptr<const PassShader> shader;
        Pacer pacer;
    };

    struct SlicedDispatch {
        // Its index in workloads_.
        size_t workload = 0;
        Dispatch whole;
        std::optional<PixelTile> tile;
    };

    using Step = std::variant<Command, SlicedDispatch>;

    struct JournalEntry {
        Step step;
        // Of the last submission that holds part of it.
        Ticket ticket = UINT64_MAX;
    };

    struct Batch {
        std::vector<Command> commands;
        std::vector<CopyBuffer> downloads;
        // By index into workloads_.
        std::map<size_t, size_t> invocations;
        double expectedSeconds = 0;
        std::shared_ptr<Buffer> fault;
        std::unique_ptr<Submission> submission;
    };

    size_t workloadOf(const std::shared_ptr<Kernel>& kernel, uint32_t kind,
                      const std::shared_ptr<const PassShader>& shader);
    void runPass(const std::shared_ptr<const PassShader>& shader, Dispatch whole, PixelTile tile);
    void perform(const Step& step, bool mayNeedRedoing);
    void redoingOnOverrun(const std::function<void()>& work);
    void trimJournal();

    // These throw an exception of their own when a provisional limit was reached.
    void gather(const Command& command);
    void gather(const SlicedDispatch& sliced);
    void send();
    void await(Ticket ticket);
    void finishOldest();
    void learn(const Batch& batch, double seconds);

    Device& device_;
    std::stop_token stop_;
    std::map<const uint32_t*, std::shared_ptr<Kernel>> kernels_;
    std::vector<Workload> workloads_;
    // The steps to do again if an unfinished dispatch reaches its provisional limit. Empty while there is no such risk.
    std::deque<JournalEntry> journal_;
    std::shared_ptr<Buffer> fault_;
    std::vector<std::shared_ptr<Buffer>> spareFaultCopies_;
    Batch gathering_;
    std::deque<Batch> inFlight_;
    Ticket submitted_ = 0;
    double busySeconds_ = 0;
    uint32_t nanMark_ = 0;
};

}  // namespace kiln
