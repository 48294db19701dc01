#include "render/sound_track.h"

#include <algorithm>
#include <cmath>

#include "core/interrupt.h"
#include "media/write/wav_writer.h"

namespace kiln {
namespace {

struct Occurrences {
    void note(double time) {
        if (count++ == 0) firstTime = time;
    }

    int64_t count = 0;
    double firstTime = 0;
};

// Makes samples fit for a file, and remembers where they were not.
class Limiter {
public:
    void apply(std::span<StereoSample> samples, double time, double secondsPerSample) {
        for (size_t i = 0; i < samples.size(); ++i) {
            auto& [left, right] = samples[i];
            if (std::abs(left) <= 1 && std::abs(right) <= 1) continue;
            (std::isfinite(left) && std::isfinite(right) ? clipped_ : silenced_)
                .note(time + static_cast<double>(i) * secondsPerSample);
            for (float* value : {&left, &right}) *value = std::isfinite(*value) ? std::clamp(*value, -1.0F, 1.0F) : 0;
        }
    }

    void tell(const Reporter& report) const {
        if (silenced_.count > 0) {
            report(warning("the sound is NaN or infinite in {} samples, first at {:.3f} s; they are silent",
                           silenced_.count, silenced_.firstTime));
        }
        if (clipped_.count > 0) {
            report(warning("the sound clips in {} samples, first at {:.3f} s; keep it between -1 and 1", clipped_.count,
                           clipped_.firstTime));
        }
    }

private:
    Occurrences silenced_;
    Occurrences clipped_;
};

}  // namespace

void writeSoundTrack(SoundSource& sound, const Clip& clip, double seconds, const std::filesystem::path& path,
                     const Reporter& report, const std::stop_token& stop) {
    constexpr int64_t samplesAtOnce = 65536;
    const double rate = sound.sampleRate();
    const int64_t count = std::llround(seconds * rate);
    WavWriter wav(path, sound.sampleRate(), count);
    Limiter limiter;
    for (int64_t first = 0; first < count; first += samplesAtOnce) {
        if (interrupted() || stop.stop_requested()) throw Interrupted();
        const auto read = [&](int64_t from) {
            std::vector<StereoSample> samples(std::min(samplesAtOnce, count - first));
            sound.read(clip.first.time, from, samples);
            limiter.apply(samples, clip.first.time + static_cast<double>(from) / rate, 1 / rate);
            return samples;
        };
        std::vector<StereoSample> samples = read(first);
        if (clip.loopShare(static_cast<double>(first) / rate) > 0) {
            const std::vector<StereoSample> ending = read(count + first);
            for (int64_t i = 0; i < std::ssize(samples); ++i) {
                const auto share = static_cast<float>(clip.loopShare(static_cast<double>(first + i) / rate));
                samples[i] = {std::lerp(samples[i].left, ending[i].left, share),
                              std::lerp(samples[i].right, ending[i].right, share)};
            }
        }
        wav.write(samples);
    }
    wav.finish();
    limiter.tell(report);
}

}  // namespace kiln
