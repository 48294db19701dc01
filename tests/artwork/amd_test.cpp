// RADV's null device runs AMD's real compiler with no GPU. It can make pipelines, but run nothing.

#include <gmock/gmock.h>

#include <cstdlib>

#include "artwork/artwork.h"
#include "device/choose.h"
#include "scene/kernels.h"

namespace kiln {
namespace {

void compileExamples(Device& device) {
    const std::filesystem::path examples = KILN_SOURCE_DIR "/examples";
    for (const Math math : {Math::Strict, Math::Portable}) {
        for (const char* name : {"marbled-tide/marbled-tide.metal", "reveal.frag"}) {
            const Artwork artwork(examples / name, {}, ignoreDiagnostic);
            for (const Pass& pass : artwork.program().passes) const PassShader picture(device, pass, {math});
            if (artwork.program().sound) const PassShader sound(device, artwork.program().sound->pass, {math});
        }
    }
    const Artwork lantern(examples / "scenes/lantern.kiln", {}, ignoreDiagnostic);
    for (const scene::Task task : {scene::Task::Prune, scene::Task::Draw, scene::Task::Query}) {
        device.createKernel(scene::compileTask(task, *lantern.scene()->code).spirv);
    }
}

// A process has one Vulkan instance, which reads the variable when it is made.
[[noreturn]] void compileFor(const char* family) {
    setenv("RADV_FORCE_FAMILY", family, 1);
    setenv("XDG_CACHE_HOME", "/dev/null", 1);
    const std::unique_ptr<Device> device = openDevice({"vulkan"});
    compileExamples(*device);
    std::fprintf(stderr, "compiled for %s\n", device->info().name.c_str());
    std::_Exit(0);
}

class Amd : public testing::TestWithParam<const char*> {};

TEST_P(Amd, CompilesTheExamples) {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    EXPECT_EXIT(compileFor(GetParam()), testing::ExitedWithCode(0), "compiled for .*RADV");
}

// Of 64 lanes and of 32.
INSTANTIATE_TEST_SUITE_P(, Amd, testing::Values("polaris10", "navi21"));

}  // namespace
}  // namespace kiln
