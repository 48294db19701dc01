#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "core/diagnostic.h"
#include "core/output_file.h"
#include "media/ffmpeg.h"
#include "media/sound_source.h"

namespace kiln {
namespace {

class SoundFile : public SoundSource {
public:
    SoundFile(const std::filesystem::path& path, double period) : period_(std::llround(period * defaultSampleRate)) {
        const ScratchFolder scratch;
        const std::filesystem::path decoded = scratch.path() / "sound";
        Arguments arguments = mediaInput(path);
        // Pads a sound that starts after its video does. Mono goes to both sides at its own level.
        arguments += {"-map",
                      "0:a:0",
                      "-af",
                      "aresample=first_pts=0:async=1:ochl=stereo:rematrix_maxval=1:clev=1",
                      "-ar",
                      std::to_string(defaultSampleRate),
                      "-f",
                      "f32le",
                      ffmpegPath(decoded)};
        // In MPEG-TS, ffmpeg counts time from the first of the streams in use, so the video must be one of them.
        arguments += {"-map", "0:V:0?", "-map", "0:a:0", "-c", "copy", "-f", "null", "-"};
        startFfmpeg(arguments)->finish(fmt::format("cannot read the sound of '{}'", path.string()));
        samples_ = Descriptor(open(decoded.c_str(), O_RDONLY | O_CLOEXEC));
    }

    int sampleRate() const override { return defaultSampleRate; }

    void read(double start, int64_t first, std::span<StereoSample> samples) override {
        std::ranges::fill(samples, StereoSample{});
        for (int64_t at = std::llround(start * defaultSampleRate) + first; !samples.empty();) {
            if (period_ > 0) at = (at % period_ + period_) % period_;
            const int64_t run = std::min<int64_t>(std::ssize(samples), at < 0        ? -at
                                                                       : period_ > 0 ? period_ - at
                                                                                     : INT64_MAX);
            constexpr auto sampleBytes = static_cast<int64_t>(sizeof(StereoSample));
            // Past the end it reads nothing, which leaves silence.
            if (at >= 0 && pread(samples_.number(), samples.data(), run * sampleBytes, at * sampleBytes) < 0) {
                fail("cannot read a decoded sound back");
            }
            samples = samples.subspan(run);
            at += run;
        }
    }

private:
    int64_t period_;
    Descriptor samples_;
};

}  // namespace

std::unique_ptr<SoundSource> openSoundFile(const std::filesystem::path& path, double period) {
    return std::make_unique<SoundFile>(path, period);
}

}  // namespace kiln
