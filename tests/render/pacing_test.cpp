#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <cstring>

#include "device/choose.h"
#include "program/compile.h"
#include "render/work_queue.h"

namespace kiln {
namespace {

// The CPU engine behind the face of a desktop GPU. Its clock is simulated, as if every pixel ran up to `iterations`.
class SimulatedGpu : public Device {
public:
    const DeviceInfo& info() const override { return info_; }
    std::shared_ptr<Buffer> createBuffer(size_t size, Memory memory) override {
        return real_->createBuffer(size, memory);
    }
    std::shared_ptr<Image> createImage(const ImageLayout& layout) override { return real_->createImage(layout); }
    std::shared_ptr<Kernel> createKernel(std::span<const uint32_t> spirv) override {
        return real_->createKernel(spirv);
    }

    std::unique_ptr<Submission> submit(std::vector<Command> commands) override {
        auto timed = std::make_unique<Timed>();
        for (const Command& command : commands) {
            if (const auto* dispatch = std::get_if<Dispatch>(&command)) timed->seconds += secondsOf(*dispatch);
        }
        longestSeconds = std::max(longestSeconds, timed->seconds);
        timed->real = real_->submit(std::move(commands));
        return timed;
    }

    double iterations = 0;
    double secondsPerIteration = 0;
    double longestSeconds = 0;

private:
    struct Timed : Submission {
        double wait() override {
            real->wait();
            return seconds;
        }

        std::unique_ptr<Submission> real;
        double seconds = 0;
    };

    double secondsOf(const Dispatch& dispatch) const {
        constexpr uint32_t groupsAtOnce = 80;
        PixelTile tile;
        const auto& bytes =
            std::get<UniformBytes>(std::ranges::find(dispatch.bindings, tileSlot, &Binding::slot)->resource);
        std::memcpy(static_cast<void*>(&tile), bytes.data(), sizeof tile);
        // Once a pixel has reached the limit, later workgroups do nothing.
        const uint32_t waves =
            iterations > tile.maxSteps ? 1 : divideRoundingUp(dispatch.groups[0] * dispatch.groups[1], groupsAtOnce);
        return waves * std::min<double>(iterations, tile.maxSteps) * secondsPerIteration;
    }

    std::unique_ptr<Device> real_ = openDevice({"cpu"});
    DeviceInfo info_ = {.name = "the simulated GPU", .isGpu = true, .hasWatchdog = true};
};

// Pixel (x, y) counts to `longest` if it is `slowPixel` or that is negative, and otherwise to x + y.
std::shared_ptr<const PassShader> countingShader(Device& device) {
    GlslText glsl;
    glsl.append(R"(#version 450
        uniform ivec2 slowPixel; uniform int longest; out vec4 color;
        void main() {
            ivec2 at = ivec2(gl_FragCoord.xy);
            int count = 0;
            while (count != (at == slowPixel || slowPixel.x < 0 ? longest : at.x + at.y)) count = count + 1 & 0xFFFFFF;
            color = vec4(count & 1, 0, 0, 1) + vec4(0, 0, count, 0);
        })");
    return std::make_shared<PassShader>(device, compilePass("counting", glsl), KernelOptions{});
}

class Pacing : public testing::Test {
protected:
    void shade(Size size, std::array<int, 3> slowPixelAndCount, PixelStore store = PixelStore::AsIs) {
        queue.shade(shader, {{passUniformSlot, uniformBytes(slowPixelAndCount)}},
                    {.end = {size.width, size.height}, .stride = size.width, .store = store}, colors);
    }

    std::array<float, 4> colorAt(size_t index) const {
        std::array<float, 4> color = {};
        std::memcpy(color.data(), &colors->bytes()[index * sizeof color], sizeof color);
        return color;
    }

    SimulatedGpu gpu;
    std::shared_ptr<const PassShader> shader = countingShader(gpu);
    std::shared_ptr<Buffer> colors = gpu.createBuffer(size_t{512} * 512 * 16, Memory::Download);
    WorkQueue queue{gpu};
};

TEST_F(Pacing, AnEndlessLoopIsRefusedBeforeTheWatchdog) {
    gpu.iterations = INFINITY;
    gpu.secondsPerIteration = 2e-6;
    const auto draw = [&] {
        shade({512, 512}, {-1, 0, -1});
        queue.finish();
    };
    EXPECT_THAT(draw, testing::ThrowsMessage<Error>(testing::HasSubstr("before its watchdog")));
    EXPECT_THAT(gpu.longestSeconds, testing::AllOf(testing::Gt(0.15), testing::Lt(0.32)));
}

TEST_F(Pacing, AFrameOfSecondsIsCutIntoShortSubmissions) {
    gpu.iterations = 20'000;
    gpu.secondsPerIteration = 5e-6;
    shade({256, 256}, {-1, 0, 20'000});
    queue.finish();
    EXPECT_GT(queue.busySeconds(), 1.2);
    EXPECT_LT(gpu.longestSeconds, 0.32);
    for (size_t pixel = 0; pixel < size_t{256} * 256; ++pixel) ASSERT_EQ(colorAt(pixel)[2], 20'000) << pixel;
}

// Red is the count's last bit, so a sum of samples says how many of them had an odd count.
RC_GTEST_FIXTURE_PROP(Pacing, EverySampleIsAddedOnceWhereverTheLimitIsReached, ()) {
    const Size size = {*rc::gen::inRange(1, 90), *rc::gen::inRange(1, 90)};
    std::vector<float> expected(size.area());
    const int samples = *rc::gen::inRange(1, 7);
    for (int sample = 0; sample < samples; ++sample) {
        const std::array slow = {*rc::gen::inRange(0, size.width), *rc::gen::inRange(0, size.height),
                                 *rc::gen::element(3, 9001, 70'001, 600'000)};
        shade(size, slow, sample == 0 ? PixelStore::FirstSample : PixelStore::LaterSample);
        for (int y = 0; y < size.height; ++y) {
            for (int x = 0; x < size.width; ++x)
                expected[y * size.width + x] += (x == slow[0] && y == slow[1] ? slow[2] : x + y) % 2;
        }
        if (*rc::gen::arbitrary<bool>()) queue.submit();
        if (*rc::gen::arbitrary<bool>()) queue.finish();
    }
    queue.finish();
    for (size_t pixel = 0; pixel < size.area(); ++pixel)
        RC_ASSERT(std::abs(colorAt(pixel)[0] - expected[pixel]) < 1e-4);
}

}  // namespace
}  // namespace kiln
