#include <csignal>
#include <thread>

#include "core/interrupt.h"
#include "core/output_file.h"
#include "core/source_file.h"
#include "device/cpu/cpu_device.h"
#include "harness.h"

namespace kiln::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::ThrowsMessage;

Words sumOfTurns(const std::string& turns) {
    return kernelNamed("long_loop", {"TURNS " + turns, "STEP 1u"});
}

TEST_P(CpuEngine, FinishesAMillionTurns) {
    const Words sums = run<uint32_t>(sumOfTurns("1000000u + INDEX"), 64);
    for (uint64_t index = 0; index < 64; ++index) {
        EXPECT_EQ(sums[index], static_cast<uint32_t>((1000000 + index) * (999999 + index) / 2));
    }
}

TEST_P(CpuEngine, CallsWhatIsTooLargeToInline) {
    constexpr uint32_t calls = 1 << 20;
    uint32_t expected = 63;
    for (uint32_t call = 0; call < calls; ++call) expected = expected * 1664525 + 1013904223;
    EXPECT_EQ(run<uint32_t>(kernelNamed("call_tree"), 64)[63], expected + calls);
}

// Every buffer, image and scratch area lies between pages that fault.
TEST_P(CpuEngine, SurvivesUndefinedBehaviour) {
    const std::vector<int32_t> numbers = {
        INT32_MIN, -1, 50, 0, 1, 3, 4, 16, 1023, -20, INT32_MAX, 1 << 28, 1 << 30, 0x7f800000, 0x7fc00000, 0x4f800000};
    const auto victim = upload(device(), Words(14));
    const Sampler sampler{Filter::Linear, MipFilter::Linear, Wrap::Repeat, Wrap::Mirror};
    const auto flat = device().createImage({TextureShape::Flat, TexelFormat::RgbaFloat, 5, 3, 1, 2});
    const auto cube = device().createImage({TextureShape::Cube, TexelFormat::Rgba8, 2, 2, 6, 2});
    const auto kernel = device().createKernel(kernelNamed("wild"));
    const std::vector<Binding> bindings = {{1, upload(device(), numbers)},  {2, victim},
                                           {3, upload(device(), Words(1))}, {4, UniformBytes(4)},
                                           {5, Texture{flat, sampler}},     {6, Texture{cube, sampler}}};
    EXPECT_EQ(test::run<uint32_t>(device(), kernel, 256, bindings), Words(256, 1));
    // Element 3 is only half inside the buffer, and so is never written.
    EXPECT_EQ(contentsOf<uint32_t>(*victim).at(12), 0);
}

TEST(CpuMemory, FaultsJustPastABuffer) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    const auto buffer = deviceNamed("cpu").createBuffer(48, Memory::Upload);
    EXPECT_DEATH(static_cast<volatile std::byte*>(buffer->bytes().data())[64] = {}, "");
}

TEST_P(CpuEngine, HoldsLargeLocalArrays) {
    EXPECT_EQ(run<uint32_t>(kernelNamed("huge_array", {"LENGTH 200000u"}), 128), Words(128, 199999));
}

TEST(CpuKernels, AreRefusedWithAReason) {
    const auto expectRefusal = [](const Words& spirv, const std::string& reason) {
        EXPECT_THAT([&] { deviceNamed("cpu").createKernel(spirv); }, ThrowsMessage<Error>(HasSubstr(reason)));
    };
    expectRefusal(kernelNamed("huge_array", {"LENGTH 500000000u"}), "1024 KiB");
    expectRefusal(kernelNamed("sample", {"SAMPLER sampler2DArray", "READ textureLod(image, p.xyz, 0.0)"}),
                  "sampler2D,");
    Words truncated = sumOfTurns("9u");
    truncated.resize(truncated.size() - 9);
    expectRefusal(truncated, "SPIR-V");
}

void interruptAnEndlessLoop() {
    catchSignals();
    Device& device = deviceNamed("cpu");
    const auto kernel =
        device.createKernel(kernelNamed("long_loop", {"TURNS (INDEX * 2u + 1u | ~0u << 8)", "STEP 256u"}));
    const std::jthread user([] {
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        std::raise(SIGINT);
    });
    alarm(20);
    try {
        run<uint32_t>(device, kernel, 128);
    } catch (const Interrupted&) {
        std::_Exit(0);
    }
}

TEST(CpuKernels, StopInsideAnEndlessLoop) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT(interruptAnEndlessLoop(), testing::ExitedWithCode(0), "");
}

class CpuCache : public testing::Test {
protected:
    void expectRightSum(uint32_t turns) {
        const auto device = openCpuDevice(1, cpu::hostVectorShape(), cache_);
        const auto kernel = device->createKernel(sumOfTurns(fmt::format("{}u + INDEX", turns)));
        EXPECT_EQ(run<uint32_t>(*device, kernel, 64)[0], turns * (turns - 1) / 2);
    }

    std::vector<fs::path> entries() const {
        std::vector<fs::path> paths;
        for (const fs::path& path : fs::directory_iterator(cache_.folder)) {
            if (path.extension() != ".timestamp") paths.push_back(path);
        }
        return paths;
    }

    ScratchFolder scratch_;
    KernelCache cache_{scratch_.path() / "kernels"};
};

TEST_F(CpuCache, MakesEachObjectOnce) {
    EXPECT_EQ(cache_.findOrMake("a", [] { return "first"; }), "first");
    EXPECT_EQ(cache_.findOrMake("a", [] { return "second"; }), "first");
    EXPECT_EQ(cache_.findOrMake("b", [] { return "third"; }), "third");
}

TEST_F(CpuCache, RebuildsADamagedEntry) {
    expectRightSum(10);
    expectRightSum(10);
    ASSERT_EQ(entries().size(), 1);
    const fs::path entry = entries()[0];
    const std::string sound = readFile(entry, 1 << 20);
    std::string flipped = sound;
    flipped[flipped.size() / 4] ^= 1;
    for (const std::string& damaged : {flipped, sound.substr(0, 100), std::string()}) {
        writeFile(entry, damaged);
        expectRightSum(10);
        EXPECT_EQ(readFile(entry, 1 << 20), sound);
    }
}

TEST_F(CpuCache, StaysUnderItsCap) {
    cache_.maxBytes = 3500;
    for (int index = 0; index < 8; ++index)
        cache_.findOrMake(std::to_string(index), [] { return std::string(1000, 'x'); });
    EXPECT_EQ(entries().size(), 3);
}

TEST_F(CpuCache, IsDoneWithoutWhereItCannotBeWritten) {
    writeFile(cache_.folder, "a file in the folder's place");
    expectRightSum(10);
}

}  // namespace
}  // namespace kiln::test
