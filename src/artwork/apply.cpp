#include "artwork/apply.h"

#include <algorithm>
#include <atomic>
#include <set>

#include "core/interrupt.h"
#include "core/side_by_side.h"
#include "core/source_file.h"
#include "core/system/system.h"
#include "media/read/footage.h"
#include "media/read/media_info.h"
#include "program/picture_passes.h"
#include "render/program_source.h"

namespace kiln {
namespace {

ExportOptions optionsForSize(const ApplyOptions& given, const ApplyTask& task, Size inputSize) {
    ExportOptions options = given.exporting;
    options.output = task.output;
    if (!given.isSizeGiven) options.size = inputSize;
    return options;
}

void makeSizeEven(ExportOptions& options, const Reporter& report) {
    const Codec codec = codecFor(options.output, options.encoding);
    const Size even = {std::max(options.size.width / 2 * 2, 2), std::max(options.size.height / 2 * 2, 2)};
    if (!codec.needsEvenSize || even == options.size) return;
    report({Severity::Note, fmt::format("{} needs an even width and height, so '{}' is {}x{}", codec.name,
                                        options.output.string(), even.width, even.height)});
    options.size = even;
}

void followEncodingOf(const ApplyTask& task, Encoding& encoding) {
    if (mediaKindOf(task.input) != MediaKind::Stream || extensionOf(task.input) != extensionOf(task.output)) return;
    const VideoStream video = *probeMedia(task.input).video;
    if (encoding.codec.empty() && canHoldCodec(task.output, video.codec)) encoding.codec = video.codec;
    const bool isWebmWithAlpha =
        !video.decoder.empty() && codecFor(task.output, encoding).name == "vp9" && encoding.bitDepth == 8;
    if (isWebmWithAlpha || video.codec == "gif") encoding.wantsAlpha = true;
}

ExportOptions optionsForClip(const ApplyOptions& given, const ApplyTask& task, const Reporter& report) {
    const std::string name = task.input.string();
    const Footage footage = measureFootage(task.input, frameRateOf(optionsForSize(given, task, {})));
    if (!footage.size) fail("'{}' is a sound; give it as --audio", name);
    ExportOptions options = optionsForSize(given, task, *footage.size);
    if (extensionOf(task.input) == extensionOf(task.output) && footage.rate) options.isAnimated = true;
    followEncodingOf(task, options.encoding);
    if (outputKindOf(task.output) == OutputKind::Still && !options.isAnimated) {
        if (!options.time)
            report({Severity::Note, fmt::format("'{}' is a still, so it shows one frame of '{}'; choose it with --time",
                                                task.output.string(), name)});
        options.time = options.time.value_or(0);
        options.duration = options.duration.value_or(footage.seconds);
        return options;
    }
    if (!options.rate && !footage.isRateSteady) {
        report({Severity::Note, fmt::format("the frame rate of '{}' varies; the result has {:.5g} frames a second",
                                            name, footage.rate->perSecond())});
    }
    // A GIF keeps its own limit on the rate.
    const bool isTooFast = footage.rate && extensionOf(task.output) == ".gif" &&
                           footage.rate->perSecond() > frameRateOf(options).perSecond();
    if (!options.rate && !isTooFast) options.rate = footage.rate;
    if (!options.duration) options.duration = lengthFrom(options.time, footage.seconds);
    return options;
}

class FilterRun {
public:
    FilterRun(Device& device, const Artwork& filter, const std::vector<ApplyTask>& tasks, const ApplyOptions& options,
              const Supervisor& supervisor)
        : device_(device),
          filter_(filter),
          tasks_(tasks),
          options_(options),
          supervisor_(supervisor),
          compiled_(device, withTitlePass(filter.program()), filter.options().kernel) {}

    size_t run() {
        std::vector<const ApplyTask*> stills;
        std::vector<const ApplyTask*> clips;
        for (const ApplyTask& task : tasks_) {
            attempt([&] { (isStillToStill(task) ? stills : clips).push_back(&task); });
        }
        std::atomic<size_t> next = 0;
        runSideBySide(std::min(stills.size(), workerCount()), [&](size_t) {
            std::optional<Worker> worker;
            for (size_t i = next++; i < stills.size(); i = next++) {
                if (!attempt([&] { filterStill(*stills[i], worker); })) worker.reset();
                countDone();
            }
        });
        // One clip fills the machine by itself.
        for (const ApplyTask* task : clips) {
            attempt([&] { filterClip(*task); });
            countDone();
        }
        return failures_;
    }

private:
    // What a thread keeps from one photo to the next, so that its memory on the device is used again.
    struct Worker {
        std::unique_ptr<ProgramSource> source;
        std::unique_ptr<Renderer> renderer;
    };

    bool isStillToStill(const ApplyTask& task) const {
        const bool isStillWebp = extensionOf(task.output) == ".webp" &&
                                 outputKindOf(task.output) == OutputKind::Video && !options_.exporting.duration;
        return mediaKindOf(task.input) == MediaKind::Still &&
               (outputKindOf(task.output) == OutputKind::Still || isStillWebp);
    }

    static size_t workerCount() {
        // A photo of 24 megapixels takes about this much on its way through.
        constexpr size_t bytesPerWorker = size_t{512} << 20;
        // A few more than the cores, since each also waits for the device and the disk.
        const size_t filling = os::availableCores() * 5 / 4 + 1;
        return std::clamp<size_t>(os::physicalMemoryBytes() / 4 / bytesPerWorker, 1, filling);
    }

    void filterStill(const ApplyTask& task, std::optional<Worker>& worker) {
        throwIfInterrupted();
        Picture picture =
            readPicture(task.input, colorHandlingOf(*findNamed(filter_.program().inputs, filter_.filteredInput())));
        ExportOptions options = optionsForSize(options_, task, picture.size);
        options.isAnimated = false;
        const bool staysPng = extensionOf(task.input) == ".png" && extensionOf(task.output) == ".png";
        if (!options_.isDepthGiven && staysPng && picture.isFloat) options.encoding.bitDepth = 16;
        const ExportPlan plan = planExport(options, filter_.program(), reporter());

        if (!worker || compiled_.hasHistory()) {
            // A photo has no sound of its own to follow.
            Artwork artwork = filter_;
            artwork.filter({});
            const Program& program = artwork.program();
            worker = {compiled_.twinFor(withTitlePass(program)), std::make_unique<Renderer>(device_, supervisor_.stop)};
        }
        worker->source->textures().showStill(filter_.filteredInput(), std::move(picture));
        const std::unique_ptr<FrameSink> sink = openStill(plan.output, options.size, plan.encoding);
        worker->renderer->render(*worker->source, plan.clip, plan.quality, *sink,
                                 tasks_.size() == 1 ? supervisor_.progress : nullptr);
        sink->finish();
    }

    void filterClip(const ApplyTask& task) {
        const MediaKind kind = mediaKindOf(task.input);
        ExportOptions options = kind == MediaKind::Still
                                    ? optionsForSize(options_, task, readPicture(task.input, ColorHandling::Raw).size)
                                    : optionsForClip(options_, task, reporter());
        if (!options_.isSizeGiven) makeSizeEven(options, reporter());
        Artwork artwork = filter_;
        artwork.filter(task.input);
        ExportPlan plan = planExport(options, artwork.program(), reporter());
        if (kind == MediaKind::NumberedFrames)
            plan.firstNumber = listNumberedFrames(task.input).firstNumber + plan.clip.framesBeforeStart();
        const auto progress = [&](double share, int64_t frames) {
            if (supervisor_.progress)
                supervisor_.progress((static_cast<double>(done_) + share) / static_cast<double>(tasks_.size()), frames);
        };
        exportFrames(device_, artwork, *compiled_.twinFor(withTitlePass(artwork.program())), plan,
                     {reporter(), progress, supervisor_.stop});
    }

    bool attempt(const std::function<void()>& work) {
        try {
            work();
            return true;
        } catch (const Error& error) {
            const bool endsAll = dynamic_cast<const DeviceLost*>(&error) || dynamic_cast<const KernelRejected*>(&error);
            if (endsAll || tasks_.size() == 1) throw;
            std::ranges::for_each(error.diagnostics(), reporter());
            ++failures_;
            return false;
        }
    }

    Reporter reporter() {
        return [this](const Diagnostic& diagnostic) {
            const std::scoped_lock lock(mutex_);
            if (said_.insert(diagnostic.message).second) supervisor_.report(diagnostic);
        };
    }

    void countDone() {
        const std::scoped_lock lock(mutex_);
        ++done_;
        if (supervisor_.progress)
            supervisor_.progress(static_cast<double>(done_) / static_cast<double>(tasks_.size()), done_);
    }

    Device& device_;
    const Artwork& filter_;
    const std::vector<ApplyTask>& tasks_;
    const ApplyOptions& options_;
    const Supervisor& supervisor_;
    const ProgramSource compiled_;
    std::atomic<size_t> failures_ = 0;
    std::mutex mutex_;
    std::set<std::string> said_;
    int64_t done_ = 0;
};

}  // namespace

size_t applyFilter(Device& device, const Artwork& filter, const std::vector<ApplyTask>& tasks,
                   const ApplyOptions& options, const Supervisor& supervisor) {
    const StopScope scope(supervisor.stop);
    return FilterRun(device, filter, tasks, options, supervisor).run();
}

}  // namespace kiln
