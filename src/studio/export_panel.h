#pragma once

#include <atomic>
#include <thread>

#include "artwork/export.h"
#include "studio/failure.h"
#include "studio/mailbox.h"

namespace kiln {

// Makes one file at a time on a thread of its own, and shows how that is going. Destroying it cancels the work.
class Exporter {
public:
    using Work = std::function<void(const Supervisor&)>;

    bool isBusy() const { return isBusy_; }
    void start(const std::filesystem::path& output, Work work);
    // The progress with a button to cancel, or the outcome of the last export.
    void draw();

private:
    struct Outcome {
        Failure failure;
        // What the work reported.
        std::vector<Diagnostic> diagnostics;
    };

    std::filesystem::path output_;
    std::atomic<bool> isBusy_ = false;
    std::atomic<double> share_ = 0;
    Mailbox<Outcome> outcomes_;
    std::optional<Outcome> outcome_;
    std::jthread thread_;
};

// The choices for a still or a video.
class ExportForm {
public:
    // `options` holds what the command line asked for.
    explicit ExportForm(ExportOptions options) : options_(std::move(options)) {}

    // Names the output after `source`, and beside it.
    void nameAfter(const std::filesystem::path& source);
    // To the first name like the present one that no file has.
    void moveToFreeName();
    void setSize(Size size) { options_.size = size; }
    void setScale(double pixelsPerPoint) { options_.pixelsPerPoint = pixelsPerPoint; }
    void setVideo(bool isVideo);

    bool isVideo() const;
    // A still is of `time`, and a video runs from 0 to `length`.
    ExportOptions options(double time, double length) const;

    // With the exporter's progress. Returns whether Export was pressed.
    bool draw(double& length, Exporter& exporter);

    // What an export takes unless it is told.
    int usualSamples = 1;

private:
    ExportOptions options_;
    std::string name_;
};

}  // namespace kiln
