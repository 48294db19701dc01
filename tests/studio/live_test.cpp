#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <cmath>

#include "core/output_file.h"
#include "studio/live/live_session.h"
#include "studio/window.h"

namespace kiln {
namespace {

// The CPU engine, until it is told to fail.
class FragileDevice : public Device {
public:
    const DeviceInfo& info() const override { return real_->info(); }
    std::shared_ptr<Buffer> createBuffer(size_t size, Memory memory) override {
        return real_->createBuffer(size, memory);
    }
    std::shared_ptr<Image> createImage(const ImageLayout& layout) override { return real_->createImage(layout); }
    std::shared_ptr<Kernel> createKernel(std::span<const uint32_t> spirv) override {
        return real_->createKernel(spirv);
    }
    std::unique_ptr<Submission> submit(std::vector<Command> commands) override {
        if (isLost) throw DeviceLost("the device was lost");
        return real_->submit(std::move(commands));
    }

    std::atomic<bool> isLost = false;

private:
    std::unique_ptr<Device> real_ = openDevice({"cpu"});
};

class PerformanceTest : public testing::Test {
protected:
    LiveSession& start(std::string_view glsl, LiveOptions options = {}) {
        options.file = file;
        writeFile(file, glsl);
        const auto open = [this] {
            ++opened;
            return device = std::make_shared<FragileDevice>();
        };
        return session.emplace(
            options, Reloader::Devices{open}, [] {},
            [this](const Diagnostic& said) { reports.push_back(said.message); });
    }

    PreviewResult await(const std::function<bool(const PreviewResult&)>& isWanted) {
        for (const double deadline = Window::now() + 60; Window::now() < deadline; usleep(1000)) {
            const std::optional<PreviewResult> result = session->update(Window::now());
            if (result && isWanted(*result)) return *result;
            session->show(viewing);
        }
        throw std::runtime_error("no such picture came");
    }

    ScratchFolder folder;
    std::filesystem::path file = folder.path() / "a.frag";
    Viewing viewing = {.size = {320, 180}};
    std::shared_ptr<FragileDevice> device;
    std::atomic<int> opened = 0;
    std::vector<std::string> reports;
    std::optional<LiveSession> session;
};

TEST_F(PerformanceTest, ALostDeviceIsReportedAndOpenedAgain) {
    start("void main() { gl_FragColor = vec4(0, 1, 0, 1); }");
    await([](const PreviewResult&) { return true; });
    device->isLost = true;
    const PreviewResult result = await([&](const PreviewResult&) { return opened == 2; });
    EXPECT_EQ(result.picture.at(0), (Color{0, 1, 0, 1}));
    EXPECT_THAT(reports, testing::ElementsAre(testing::HasSubstr("lost")));
    EXPECT_FALSE(session->isBroken());
}

TEST_F(PerformanceTest, AHeavyShaderIsCoarseWhileItPlaysAndSharpAtRest) {
    LiveSession& live = start(
        "void main() { float x = gl_FragCoord.x; for (int i = 0; i < 8000; ++i) x = sin(x) + 1.0;"
        "gl_FragColor = vec4(x); }");
    await([&](const PreviewResult& result) { return result.picture.size.width < viewing.size.width; });
    live.transport.isPlaying = false;
    EXPECT_EQ(await([&](const PreviewResult& result) { return result.picture.size == viewing.size; }).moment.time,
              live.transport.time);
}

std::string counter(std::string_view step) {
    return fmt::format(
        "uniform sampler2D u_doubleBuffer0;\nvoid main() {{ gl_FragColor = texture2D(u_doubleBuffer0, vec2(0.5));\n"
        "#ifdef DOUBLE_BUFFER_0\ngl_FragColor += vec4({}, 0, 0);\n#endif\n}}",
        step);
}

TEST_F(PerformanceTest, FeedbackGoesOnFromTheLastVersionsBuffers) {
    viewing = {.size = {16, 9}, .exportSize = {16, 9}, .inspection = {.keepsFloats = true}};
    start(counter("1, 0"), {.exporting = {.time = 1}, .startsPaused = true});
    EXPECT_EQ(await([](const PreviewResult& result) { return !result.isBehind; }).floats.at(0)[0], 61);
    writeFile(file, counter("0, 1"));
    EXPECT_EQ(await([](const PreviewResult& result) { return result.floats.at(0)[1] > 0; }).floats.at(0),
              (Color{61, 1, 0, 0}));
}

TEST_F(PerformanceTest, FeedbackHasTheSizeOfTheExport) {
    viewing = {.size = {320, 180}, .exportSize = {48, 27}};
    start(counter("1, 0"));
    EXPECT_EQ(await([](const PreviewResult&) { return true; }).picture.size, viewing.exportSize);
}

// The pointer is counted only while it is down, so a replay from time 0 would lose those frames.
TEST_F(PerformanceTest, ScrubbingBackResumesFromASnapshotAndAResetDoesNot) {
    viewing = {.size = {16, 9},
               .exportSize = {16, 9},
               .pointer = Pointer{.position = {1, 1}},
               .inspection = {.keepsFloats = true}};
    LiveSession& live =
        start("uniform vec2 u_mouse;\n" + counter("1, u_mouse.x"), {.exporting = {.time = 3}, .startsPaused = true});
    const auto stateAt = [&](double time) {
        return await([&](const PreviewResult& result) { return !result.isBehind && result.moment.time == time; })
            .floats.at(0);
    };
    EXPECT_EQ(stateAt(3), (Color{181, 181, 0, 0}));
    viewing.pointer->position = {0, 0};
    live.transport.seek(2.5);
    EXPECT_EQ(stateAt(2.5), (Color{151, 120, 0, 0}));
    live.reset();
    live.transport.seek(2.25);
    EXPECT_EQ(stateAt(2.25), (Color{136, 0, 0, 0}));
}

RC_GTEST_PROP(Snapshots, StayWithinTheirBudgetAndSpreadOverTheWholeRun, ()) {
    const auto bytes = *rc::gen::inRange<size_t>(1, 100);
    const auto frames = *rc::gen::inRange<int64_t>(60, 20000);
    constexpr size_t budget = 1000;
    Snapshots snapshots(budget);
    for (int64_t frame = 1; frame <= frames; ++frame) {
        if (snapshots.wants(frame)) snapshots.add(frame, {{frame}, {{"a", std::vector<std::byte>(bytes)}}});
        RC_ASSERT(snapshots.byteCount() <= budget);
    }
    const auto* latest = snapshots.latestUpTo(frames);
    RC_ASSERT(latest->second.steps.front() == latest->first);
    RC_ASSERT(frames - latest->first < std::max<int64_t>(frames / 5, 60));
}

TEST_F(PerformanceTest, AnotherFileStartsFromZeroHoweverLongItTakesToLoad) {
    LiveSession& live = start("void main() { gl_FragColor = vec4(0); }", {.startsPaused = true});
    await([](const PreviewResult&) { return true; });
    writeFile(folder.path() / "b.frag", "void main() { gl_FragColor = vec4(1); }");
    live.open(folder.path() / "b.frag", false);
    live.transport.time = 3;
    EXPECT_EQ(await([](const PreviewResult& result) { return result.picture.at(0)[0] == 1; }).moment.time, 0);
}

class Sine : public SoundSource {
public:
    int sampleRate() const override { return 48000; }
    void read(double start, int64_t first, std::span<StereoSample> samples) override {
        for (StereoSample& sample : samples) sample = {at(start + static_cast<double>(first++) / 48000), NAN};
    }
    float at(double time) const { return static_cast<float>(volume * std::sin(time * radiansPerSecond)); }

    static constexpr double radiansPerSecond = 1000;
    double volume = 1;
};

TEST(SoundMixer, PlaysTheSoundsOwnSamplesWhenNothingChanges) {
    Sine sine;
    SoundMixer mixer;
    Transport transport;
    mixer.next(&sine, 48000, transport);
    for (int sample = 480; const StereoSample& heard : mixer.next(&sine, 48000, transport)) {
        EXPECT_NEAR(heard.left, sine.at(sample++ / 48000.0), 1e-6);
        EXPECT_EQ(heard.right, 0);
    }
}

RC_GTEST_PROP(SoundMixer, NoChangeClicks, (const std::vector<std::pair<uint8_t, uint8_t>>& changes)) {
    Sine sine;
    SoundMixer mixer;
    Transport transport{.length = 0.5, .loops = true};
    float last = 0;
    for (const auto& [kind, amount] : changes) {
        if (kind % 4 == 0) transport.seek(amount / 37.0);
        if (kind % 4 == 1) sine.volume = amount / 255.0;
        if (kind % 4 == 2) transport.isPlaying = !transport.isPlaying;
        if (kind % 4 == 3) transport.speed = 0.1 + amount / 255.0 * 0.9;
        for (const StereoSample& heard : mixer.next(&sine, 48000, transport)) {
            const float step = heard.left - std::exchange(last, heard.left);
            // The sine's own slope, and that of a raised-cosine fade across its whole height.
            RC_ASSERT(std::abs(step) < Sine::radiansPerSecond / 48000 + M_PI / 480);
        }
    }
}

}  // namespace
}  // namespace kiln
