#pragma once

#include <deque>
#include <map>
#include <stop_token>

#include "device/device.h"
#include "program/pixel_kernel.h"

namespace kiln {

// A pass, compiled for a device.
struct PixelShader {
    PixelShader(Device& device, const Pass& pass, const KernelOptions& options);
    // A kernel that has a pixel kernel's bindings, and reports any runaway loop as unknownLoop.
    explicit PixelShader(std::shared_ptr<Kernel> made) : kernel(std::move(made)), maxSteps(defaultMaxSteps) {}

    std::shared_ptr<Kernel> kernel;
    GlslText glsl;
    std::vector<int> loopLines;
    uint32_t maxSteps;
};

// Gathers commands into submissions that each take a small part of a second, so that no GPU watchdog trips and a stop
// is prompt, and keeps a few of them in flight. A runaway loop comes out of any call here as an Error; the queue is of
// no use after that. For one thread at a time.
class WorkQueue {
public:
    // A number that grows with each submission.
    using Ticket = uint64_t;

    // Calls throw Interrupted after Ctrl-C, or once `stop` is requested.
    explicit WorkQueue(Device& device, std::stop_token stop = {});

    Device& device() const { return device_; }

    // For one of Kiln's embedded kernels, which is compiled at its first use.
    std::shared_ptr<Kernel> kernel(std::span<const uint32_t> spirv);

    void add(Command command);

    // Shades `tile` into `colors`, in as many slices as its measured cost calls for.
    void shade(const std::shared_ptr<const PixelShader>& shader, std::vector<Binding> bindings, PixelTile tile,
               const std::shared_ptr<Buffer>& colors);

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

private:
    struct Cost {
        std::shared_ptr<const PixelShader> shader;
        // 0 until measured.
        double secondsPerPixel = 0;
        // No slice is much larger than the largest measured.
        size_t largestSlice = 0;
    };

    struct Batch {
        std::vector<Command> commands;
        std::vector<CopyBuffer> downloads;
        // Pixels, by index into costs_.
        std::map<size_t, size_t> pixels;
        double expectedSeconds = 0;
        std::shared_ptr<Buffer> fault;
        std::unique_ptr<Submission> submission;
    };

    size_t indexOf(const std::shared_ptr<const PixelShader>& shader);
    size_t slicePixels(const Cost& cost) const;
    void finishOldest();
    void learn(const Batch& batch, double seconds);
    [[noreturn]] void reportFault(uint32_t fault) const;

    Device& device_;
    std::stop_token stop_;
    std::map<const uint32_t*, std::shared_ptr<Kernel>> kernels_;
    std::vector<Cost> costs_;
    std::shared_ptr<Buffer> fault_;
    std::vector<std::shared_ptr<Buffer>> spareFaultCopies_;
    Batch gathering_;
    std::deque<Batch> inFlight_;
    Ticket submitted_ = 0;
    double busySeconds_ = 0;
};

}  // namespace kiln
