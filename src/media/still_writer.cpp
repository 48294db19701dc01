#include "media/still_writer.h"

#include <deque>
#include <future>
#include <thread>

#include "core/source_file.h"
#include "core/text.h"
#include "media/exr.h"
#include "media/jpeg.h"
#include "media/png.h"

namespace kiln {
namespace {

struct NumberField {
    size_t begin = 0;
    size_t end = 0;
    int digits = 0;
};

std::optional<NumberField> findNumberField(const std::string& name) {
    for (size_t at = name.find('%'); at != std::string::npos; at = name.find('%', at + 1)) {
        const size_t end = name.find_first_not_of("0123456789", at + 1);
        const std::string digits = name.substr(at + 1, end - at - 1);
        // "%20d" is more likely an escaped space.
        const bool isField = digits.size() <= 1 || (digits[0] == '0' && digits.size() <= 3);
        if (end != std::string::npos && name[end] == 'd' && isField)
            return NumberField{at, end + 1, std::stoi("0" + digits)};
    }
    return std::nullopt;
}

std::unique_ptr<FrameSink> makeWriter(OutputFile& file, Size size, const StillSettings& settings) {
    const std::string extension = extensionOf(file.destination());
    if (extension == ".png") return makePngWriter(file, size, settings.bitDepth, settings.hasAlpha);
    if (extension == ".exr") return makeExrWriter(file, size);
    if (std::max(size.width, size.height) > maxJpegSide) {
        failUsage("a JPEG may be at most {} pixels on a side; use .png", maxJpegSide);
    }
    return makeJpegWriter(file, size, settings.quality);
}

class Still : public FrameSink {
public:
    Still(const std::filesystem::path& path, Size size, const StillSettings& settings)
        : file_(path), writer_(makeWriter(file_, size, settings)) {}

    PixelFormat format() const override { return writer_->format(); }
    void write(std::span<const std::byte> rows) override { writer_->write(rows); }
    void finish() override {
        close();
        file_.commit();
    }

    // Ends the file, which stays hidden until finish().
    void close() {
        if (writer_) std::exchange(writer_, nullptr)->finish();
        file_.close();
    }

private:
    OutputFile file_;
    std::unique_ptr<FrameSink> writer_;
};

// Compressing takes longer than shading on a GPU, so frames are compressed side by side.
class NumberedStills : public FrameSink {
public:
    NumberedStills(std::filesystem::path pattern, Size size, const StillSettings& settings, int64_t first)
        : pattern_(std::move(pattern)), size_(size), settings_(settings), first_(first) {
        openNext();
        format_ = stills_.back().format();
        frameBytes_ = planesOf(format_, size).front().rowBytes * size.height;
        maxJobs_ = std::min<size_t>(maxWaitingBytes / frameBytes_, std::thread::hardware_concurrency());
    }

    PixelFormat format() const override { return format_; }

    void write(std::span<const std::byte> rows) override {
        if (received_ == frameBytes_) openNext();
        received_ += rows.size();
        Still& still = stills_.back();
        if (maxJobs_ == 0) {
            still.write(rows);
            if (received_ == frameBytes_) still.close();
            return;
        }
        frame_.insert(frame_.end(), rows.begin(), rows.end());
        if (received_ < frameBytes_) return;
        waitForJobs(maxJobs_ - 1);
        jobs_.push_back(std::async(std::launch::async, [&still, frame = std::exchange(frame_, {})] {
            still.write(frame);
            still.close();
        }));
    }

    void finish() override {
        waitForJobs(0);
        for (Still& still : stills_) still.finish();
    }

private:
    static constexpr size_t maxWaitingBytes = size_t{160} << 20;

    void openNext() {
        stills_.emplace_back(numberedPath(pattern_, first_ + std::ssize(stills_)), size_, settings_);
        received_ = 0;
    }

    void waitForJobs(size_t leaving) {
        for (; jobs_.size() > leaving; jobs_.pop_front()) jobs_.front().get();
    }

    std::filesystem::path pattern_;
    Size size_;
    StillSettings settings_;
    int64_t first_;
    PixelFormat format_ = PixelFormat::Rgba8;
    size_t frameBytes_ = 0;
    size_t maxJobs_ = 0;
    size_t received_ = 0;
    std::vector<std::byte> frame_;
    std::deque<Still> stills_;
    // Last, so that they end before their stills do.
    std::deque<std::future<void>> jobs_;
};

}  // namespace

bool isStillPath(const std::filesystem::path& path) {
    const std::string extension = extensionOf(path);
    return extension == ".png" || extension == ".jpg" || extension == ".jpeg" || extension == ".exr";
}

bool isNumberedPath(const std::filesystem::path& path) {
    return isStillPath(path) && findNumberField(path.filename());
}

std::filesystem::path numberedPath(const std::filesystem::path& pattern, int64_t frame) {
    std::string name = pattern.filename();
    const NumberField field = *findNumberField(name);
    name.replace(field.begin, field.end - field.begin, fmt::format("{:0{}}", frame, std::max(field.digits, 1)));
    return pattern.parent_path() / name;
}

std::unique_ptr<FrameSink> openStill(const std::filesystem::path& path, Size size, const StillSettings& settings) {
    return std::make_unique<Still>(path, size, settings);
}

std::unique_ptr<FrameSink> openNumberedStills(const std::filesystem::path& pattern, Size size,
                                              const StillSettings& settings, int64_t first) {
    return std::make_unique<NumberedStills>(pattern, size, settings, first);
}

}  // namespace kiln
