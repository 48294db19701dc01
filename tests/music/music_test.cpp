#include <gtest/gtest.h>

#include <cmath>
#include <numbers>
#include <random>

#include "music/live_music.h"
#include "music/recorded_music.h"

namespace kiln {
namespace {

constexpr double tau = 2 * std::numbers::pi;
const Source bass = {Signal::Level, "", bassBand};

class Formula : public SoundSource {
public:
    explicit Formula(std::function<double(double)> wave) : wave_(std::move(wave)) {}
    int sampleRate() const override { return defaultSampleRate; }
    void read(double start, int64_t first, std::span<StereoSample> samples) override {
        for (StereoSample& sample : samples)
            sample.left = sample.right =
                static_cast<float>(wave_(start + static_cast<double>(first++) / defaultSampleRate));
    }

private:
    std::function<double(double)> wave_;
};

Track trackOf(std::function<double(double)> wave, double seconds, const MusicSettings& settings = {}) {
    Formula sound(std::move(wave));
    return {std::make_shared<Spectrogram>(spectrogramOf(sound, seconds)), settings, {}};
}

struct Drums {
    double tempo = 120;
    double start = 0;
    // Kicks on one and three only, and not on every beat.
    bool hasBackbeat = false;
    bool sweeps = false;
    double decay = 14;
    std::shared_ptr<std::minstd_rand> random = std::make_shared<std::minstd_rand>(1);

    double timeOf(int beat) const { return start + beat * 60 / tempo; }
    bool kicksOn(int beat) const { return !hasBackbeat || beat % 2 == 0; }

    double operator()(double time) const {
        if (time < start) return 0;
        const auto beat = static_cast<int>((time - start) * tempo / 60);
        const double age = time - timeOf(beat);
        const auto noise = [&] { return static_cast<double>((*random)()) / std::minstd_rand::max() - 0.5; };
        const double cycles = 52 * age + (sweeps ? 3.3 * (1 - std::exp(-30 * age)) : 0);
        const double kick = kicksOn(beat) ? 0.7 * std::sin(tau * cycles) * std::exp(-decay * age) : 0;
        const double snare =
            beat % 2 == 1 ? (0.6 * noise() + 0.15 * std::sin(tau * 220 * age)) * std::exp(-25 * age) : 0;
        const double hat = 0.2 * noise() * std::exp(-80 * std::fmod(age, 30 / tempo));
        return kick + snare + hat + 0.05 * std::sin(tau * 440 * time);
    }
};

class DrumTrack : public testing::TestWithParam<int> {
protected:
    static std::vector<Drums> patterns() {
        const double tempo = GetParam();
        return {{tempo}, {tempo, 0.237, true, true, 10}, {tempo, 0.9, false, true, 25}};
    }
};

TEST_P(DrumTrack, BassPeaksOnEachKickAndTheBeatIsCounted) {
    for (const Drums& drums : patterns()) {
        constexpr double seconds = 8;
        const Track track = trackOf(drums, seconds);
        SCOPED_TRACE(testing::Message() << "from " << drums.start);
        for (int beat = 0; drums.timeOf(beat + 1) < seconds; ++beat) {
            const double hit = drums.timeOf(beat);
            EXPECT_NEAR(track.rhythm().beatAt(hit), beat, 0.015 * drums.tempo / 60) << beat;
            EXPECT_NEAR(track.rhythm().sinceHit(hit + 0.06), 0.06, 0.015) << beat;
            if (!drums.kicksOn(beat)) continue;
            std::pair<double, double> peak;
            double lowest = 1;
            for (auto frame = static_cast<int>(hit * 60) - 6; frame < drums.timeOf(beat + 1) * 60 - 2; ++frame) {
                const double level = track.valueOf(bass, frame / 60.0);
                peak = std::max(peak, {level, frame / 60.0});
                if (frame > hit * 60) lowest = std::min(lowest, level);
            }
            EXPECT_NEAR(peak.second, hit, 1.0001 / 60) << beat;
            EXPECT_GT(peak.first, 0.75) << beat;
            EXPECT_LT(lowest, 0.25) << beat;
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Tempos, DrumTrack, testing::Values(80, 87, 95, 104, 120, 128, 139, 143, 155, 170));

TEST(Spectrogram, ASineHasItsOwnPowerInItsOwnBand) {
    const Track track = trackOf([](double time) { return 0.5 * std::sin(tau * 1000 * time); }, 1);
    EXPECT_NEAR(track.spectrogram().amplitudes(midBand)[50], 0.5 / std::numbers::sqrt2, 1e-3);
    EXPECT_NEAR(track.valueOf({Signal::Level, "", {800, 1200}}, 0.5), 1, 0.01);
    EXPECT_LT(track.valueOf({Signal::Level, "", {2000, 3000}}, 0.5), 0.01);
    EXPECT_LT(track.valueOf(bass, 0.5), 0.01);
    EXPECT_TRUE(track.rhythm().isGuessed);
}

TEST(Track, LevelsDoNotDependOnTheVolume) {
    const Drums drums;
    const Track loud = trackOf([same = Drums()](double time) { return same(time) / 2; }, 2);
    const Track quiet = trackOf([&](double time) { return drums(time) / 50; }, 2);
    for (int frame = 0; frame < 120; ++frame)
        EXPECT_NEAR(loud.valueOf(bass, frame / 60.0), quiet.valueOf(bass, frame / 60.0), 1e-3);
}

TEST(Track, AttackAndReleaseAreTimeConstants) {
    const auto note = [](double time) { return time > 2 && time < 3 ? std::sin(tau * 80 * time) : 0; };
    const Track track = trackOf(note, 6, {.attack = 0.25, .release = 0.5});
    EXPECT_NEAR(track.valueOf(bass, 4) / track.valueOf(bass, 3.5), 1 / std::numbers::e, 1e-3);
    EXPECT_NEAR(track.valueOf(bass, 1.5) / track.valueOf(bass, 1.75), 1 / std::numbers::e, 1e-3);
    EXPECT_NEAR(track.valueOf(bass, 2.5), 1, 0.02);
}

TEST(Track, SilenceIsZeroAndHasNoHits) {
    const Track track = trackOf([](double time) { return time < 0.5 ? 0 : NAN; }, 1);
    EXPECT_EQ(track.valueOf(bass, 0.5), 0);
    EXPECT_EQ(track.valueOf({Signal::Onset}, 0.9), longAgo);
}

TEST(Rhythm, AGivenTempoFindsItsOwnPhase) {
    const Drums drums{.tempo = 100, .start = 0.41};
    EXPECT_NEAR(trackOf(drums, 6, {.tempo = 200}).rhythm().beatAt(drums.timeOf(5)), 10, 0.05);
    EXPECT_NEAR(trackOf(drums, 6, {.tempo = 60, .firstBeat = 1}).rhythm().beatAt(3.5), 2.5, 1e-9);
    EXPECT_NEAR(trackOf(drums, 6, {.firstBeat = drums.timeOf(2)}).rhythm().beatAt(drums.timeOf(5)), 3, 0.03);
}

TEST(Rhythm, FollowsADrummerWhoSpeedsUp) {
    const Drums drums;
    const auto steadyTimeAt = [](double time) { return time + 0.002 * time * time; };
    const Track track = trackOf([&](double time) { return drums(steadyTimeAt(time)); }, 16);
    for (int second = 1; second < 15; ++second)
        EXPECT_NEAR(track.rhythm().beatAt(second), 2 * steadyTimeAt(second), 0.04);
}

TEST(RecordedMusic, AnEndlessSoundIsTheSameInWhateverOrderItIsAsked) {
    const auto listen = [] {
        return listenTo({"drums", [] { return std::make_unique<Formula>(Drums()); }, 2, Recording::Ending::GoesOn}, {});
    };
    const std::shared_ptr<const Music> forwards = listen();
    const double early = forwards->valueOf(bass, 1.1);
    EXPECT_NEAR(forwards->valueOf(bass, 7.1), early, 0.02);
    const std::shared_ptr<const Music> backwards = listen();
    EXPECT_NEAR(backwards->valueOf({Signal::Beat}, 7), 14, 0.03);
    EXPECT_EQ(backwards->valueOf(bass, 1.1), early);
}

TEST(LiveMusic, FollowsKicksAndLocksToTheirBeat) {
    Formula drums(Drums{.tempo = 100});
    LiveMusic music({});
    for (int block = 1; block <= 800; ++block) {
        std::array<StereoSample, 480> samples;
        drums.read((block - 1) / 100.0, 0, samples);
        music.hear(samples);
        if (block < 500) continue;
        EXPECT_NEAR(std::remainder(music.valueOf({Signal::Beat}, 0) - block / 60.0, 1), 0, 0.08) << block;
        if (block % 60 == 4) EXPECT_GT(music.valueOf(bass, 0), 0.7) << block;
        if (block % 60 == 55) EXPECT_LT(music.valueOf(bass, 0), 0.1) << block;
        if (block % 60 == 15) EXPECT_NEAR(music.valueOf({Signal::Onset}, 0), 0.15, 0.03) << block;
    }
}

}  // namespace
}  // namespace kiln
