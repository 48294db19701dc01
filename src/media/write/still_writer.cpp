#include "media/write/still_writer.h"

#include <deque>
#include <mutex>

#include "core/source_file.h"
#include "media/numbered_path.h"
#include "media/write/picture_writers.h"

namespace kiln {
namespace {

bool isJpegPath(const std::filesystem::path& path) {
    return extensionOf(path) == ".jpg" || extensionOf(path) == ".jpeg";
}

std::unique_ptr<FrameSink> makeWriter(OutputFile& file, Size size, const Encoding& encoding) {
    const std::string extension = extensionOf(file.destination());
    if (extension == ".png") return makePngWriter(file, size, encoding);
    if (extension == ".exr") return makeExrWriter(file, size, encoding);
    if (extension == ".webp") return makeWebpWriter(file, size, encoding);
    return makeJpegWriter(file, size, encoding.quality);
}

class Still : public FrameSink {
public:
    Still(const std::filesystem::path& path, Size size, const Encoding& encoding)
        : file_(path), writer_(makeWriter(file_, size, encoding)) {}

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

class NumberedStills : public FrameCompressor {
public:
    NumberedStills(std::filesystem::path pattern, Size size, Encoding encoding, int64_t first)
        : pattern_(std::move(pattern)),
          size_(size),
          encoding_(std::move(encoding)),
          first_(first),
          format_(Still(numberedPath(pattern_, first_), size_, encoding_).format()) {}

    PixelFormat format() const override { return format_; }

    Still& open(int64_t index) {
        auto still = std::make_unique<Still>(numberedPath(pattern_, first_ + index), size_, encoding_);
        const std::scoped_lock lock(mutex_);
        return *stills_.emplace_back(std::move(still));
    }

    std::string compress(const Frame& frame) override {
        Still& still = open(frame.index);
        still.write(frame.pixels);
        still.close();
        return {};
    }

    // Each frame is in its own file already.
    void append(const std::string&) override {}

    void finish() override {
        for (const std::unique_ptr<Still>& still : stills_) still->finish();
    }

private:
    std::filesystem::path pattern_;
    Size size_;
    Encoding encoding_;
    int64_t first_;
    PixelFormat format_;
    std::mutex mutex_;
    std::deque<std::unique_ptr<Still>> stills_;
};

// For frames that are too large to wait in memory.
class StreamedStills : public FrameSink {
public:
    StreamedStills(std::unique_ptr<NumberedStills> stills, size_t frameBytes)
        : stills_(std::move(stills)), frameBytes_(frameBytes) {}

    PixelFormat format() const override { return stills_->format(); }
    void write(std::span<const std::byte> rows) override {
        if (received_ % frameBytes_ == 0) current_ = &stills_->open(static_cast<int64_t>(received_ / frameBytes_));
        current_->write(rows);
        received_ += rows.size();
        if (received_ % frameBytes_ == 0) current_->close();
    }
    void finish() override { stills_->finish(); }

private:
    std::unique_ptr<NumberedStills> stills_;
    size_t frameBytes_;
    size_t received_ = 0;
    Still* current_ = nullptr;
};

}  // namespace

bool isStillPath(const std::filesystem::path& path) {
    const std::string extension = extensionOf(path);
    return extension == ".png" || extension == ".exr" || extension == ".webp" || isJpegPath(path);
}

void checkStill(const std::filesystem::path& path, Size size, const Encoding& encoding) {
    const int longest = std::max(size.width, size.height);
    if (isJpegPath(path) && longest > maxJpegSide)
        failUsage("a JPEG may be at most {} pixels on a side; use .png", maxJpegSide);
    if (extensionOf(path) == ".webp" && longest > maxWebpSide)
        failUsage("a WebP may be at most {} pixels on a side; use .png", maxWebpSide);
    if (encoding.bitDepth == 10) failUsage("--depth 10 applies to a video; a PNG takes --depth 16");
    if (encoding.bitDepth == 16 && extensionOf(path) != ".png") failUsage("--depth 16 applies only to a PNG");
    if (encoding.wantsAlpha && isJpegPath(path)) failUsage("a JPEG cannot hold --alpha; use .png or .webp");
}

std::unique_ptr<FrameSink> openStill(const std::filesystem::path& path, Size size, const Encoding& encoding) {
    return std::make_unique<Still>(path, size, encoding);
}

std::unique_ptr<FrameSink> openNumberedStills(const std::filesystem::path& pattern, Size size, const Encoding& encoding,
                                              int64_t first) {
    auto stills = std::make_unique<NumberedStills>(pattern, size, encoding, first);
    const size_t frameBytes = bytesOfFrame(stills->format(), size);
    if (frameBytes > maxWaitingFrameBytes / 4) return std::make_unique<StreamedStills>(std::move(stills), frameBytes);
    return compressInParallel(std::move(stills), size);
}

}  // namespace kiln
