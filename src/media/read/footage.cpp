#include "media/read/footage.h"

#include <algorithm>
#include <deque>
#include <future>

#include "core/diagnostic.h"
#include "core/source_file.h"
#include "core/system/system.h"
#include "core/text.h"
#include "media/numbered_path.h"
#include "media/read/frame_index.h"
#include "media/read/webp_reader.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

class WebpSequence : public PictureSequence {
public:
    WebpSequence(const fs::path& path, ColorHandling colors) : path_(path), colors_(colors), reader_(path) {}

    std::optional<Picture> advanceTo(int64_t, double seconds) override {
        const std::vector<double>& times = reader_.times();
        const auto after = std::upper_bound(times.begin() + 1, times.end() - 1, timeWithin(seconds, times.back()));
        const size_t number = after - times.begin() - 1;
        if (std::exchange(shown_, number) == number) return std::nullopt;
        return asShown(reader_.frame(number), colors_, path_);
    }

private:
    fs::path path_;
    ColorHandling colors_;
    WebpReader reader_;
    std::optional<size_t> shown_;
};

// Decodes the next few files on other cores.
class NumberedSequence : public PictureSequence {
public:
    NumberedSequence(const fs::path& pattern, ColorHandling colors)
        : files_(listNumberedFrames(pattern).files), colors_(colors) {}

    std::optional<Picture> advanceTo(int64_t frame, double) override {
        const size_t number = static_cast<size_t>(frame) % files_.size();
        if (std::exchange(shown_, number) == number) return std::nullopt;
        while (!ahead_.empty() && ahead_.front().number != number) ahead_.pop_front();
        if (ahead_.empty()) startReading(number);
        Picture picture = ahead_.front().picture.get();
        if (picture.size != size_.value_or(picture.size)) {
            fail("'{}' is {}x{}, and the frames before it are {}x{}", files_[number].string(), picture.size.width,
                 picture.size.height, size_->width, size_->height);
        }
        size_ = picture.size;
        constexpr size_t maxBytesAhead = size_t{512} << 20;
        const size_t wanted = std::min(
            {maxBytesAhead / picture.texels.size(), static_cast<size_t>(os::availableCores()), files_.size() - 1});
        while (ahead_.size() <= wanted) startReading((ahead_.back().number + 1) % files_.size());
        ahead_.pop_front();
        return picture;
    }

private:
    struct Reading {
        size_t number = 0;
        std::future<Picture> picture;
    };

    void startReading(size_t number) {
        ahead_.push_back({number, std::async(std::launch::async, readPicture, files_[number], colors_)});
    }

    std::vector<fs::path> files_;
    ColorHandling colors_;
    std::optional<size_t> shown_;
    std::optional<Size> size_;
    std::deque<Reading> ahead_;
};

}  // namespace

bool namesNumberedFrames(const fs::path& path) {
    std::error_code ignored;
    return hasNumberField(path) && !fs::exists(path, ignored);
}

MediaKind mediaKindOf(const fs::path& path) {
    if (namesNumberedFrames(path)) return MediaKind::NumberedFrames;
    const std::string format = pictureFormatOf(path);
    if (format.empty() || (format == ".png" && isAnimatedPng(path))) return MediaKind::Stream;
    return format == ".webp" && isAnimatedWebp(path) ? MediaKind::AnimatedWebp : MediaKind::Still;
}

bool hasVideoExtension(const fs::path& path) {
    return std::ranges::count(
               split(".mp4 .m4v .mov .mkv .webm .avi .mpg .mpeg .ts .mts .m2ts .ogv .wmv .flv .mxf .gif .y4m", ' '),
               extensionOf(path)) > 0;
}

NumberedFrames listNumberedFrames(const fs::path& pattern) {
    std::vector<int64_t> numbers;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(fs::absolute(pattern).parent_path(), ignored)) {
        if (const std::optional<int64_t> number = numberInName(pattern, entry.path().filename()))
            numbers.push_back(*number);
    }
    if (numbers.empty()) fail("no files are named like '{}'", pattern.string());
    std::ranges::sort(numbers);
    NumberedFrames frames{numbers.front()};
    for (const int64_t number : numbers) {
        const int64_t expected = frames.firstNumber + std::ssize(frames.files);
        if (number != expected)
            fail("'{}' is missing from the numbered frames", numberedPath(pattern, expected).string());
        frames.files.push_back(numberedPath(pattern, number));
    }
    return frames;
}

Footage measureFootage(const fs::path& path, FrameRate outputRate) {
    const MediaKind kind = mediaKindOf(path);
    if (kind == MediaKind::NumberedFrames) {
        const std::vector<fs::path> files = listNumberedFrames(path).files;
        return {.size = readPicture(files.front(), ColorHandling::Raw).size,
                .seconds = outputRate.secondsAt(std::ssize(files))};
    }
    if (kind == MediaKind::AnimatedWebp) {
        WebpReader reader(path);
        const std::vector<double>& times = reader.times();
        const FrameRate rate = rateOfFrames(times);
        return {asShown(reader.frame(0), ColorHandling::Raw, path).size, rate,
                std::llround(times.back() * rate.perSecond()) + 1 == std::ssize(times), times.back()};
    }
    const MediaInfo info = probeMedia(path);
    if (!info.video) return {.seconds = info.seconds};
    const FrameIndex index(info);
    return {info.video->shownSize(), index.usualRate(), index.isRateSteady(), index.length()};
}

std::unique_ptr<PictureSequence> openPictureSequence(const fs::path& path, ColorHandling colors) {
    if (namesNumberedFrames(path)) return std::make_unique<NumberedSequence>(path, colors);
    return std::make_unique<WebpSequence>(path, colors);
}

}  // namespace kiln
