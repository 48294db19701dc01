#include "harness.h"

#include "core/source_file.h"
#include "device/cpu/cpu_device.h"
#include "device/vulkan/vulkan_device.h"
#include "program/compile.h"

namespace kiln::test {
namespace {

std::string kernelFile(const std::string& name) {
    return readSource(KILN_SOURCE_DIR "/tests/device/kernels/" + name).text;
}

std::unique_ptr<Device> open(const std::string& name) {
    if (name == "vulkan") return openVulkanDevice(0);
    if (name == "cpu_128") return openCpuDevice(0, {4, 2, false}, {});
    if (name == "cpu_512") return openCpuDevice(0, {16, 2, true}, {});
    return openCpuDevice(0, cpu::hostVectorShape(), {});
}

std::string nameOf(const testing::TestParamInfo<std::string>& info) {
    return info.param;
}

}  // namespace

Words kernelFromText(const std::string& text) {
    GlslText glsl;
    glsl.append(kernelFile("prelude.glsl"));
    glsl.append(text);
    return compileKernel(glsl);
}

Words kernelNamed(const std::string& name, const std::vector<std::string>& defines) {
    std::string text;
    for (const std::string& define : defines) text += "#define " + define + "\n";
    return kernelFromText(text + "#line 1\n" + kernelFile(name + ".comp"));
}

Device& deviceNamed(const std::string& name) {
    // Never destroyed, as a driver's own statics may be gone by then.
    static auto& devices = *new std::map<std::string, std::unique_ptr<Device>>;
    if (!devices[name]) devices[name] = open(name);
    return *devices[name];
}

INSTANTIATE_TEST_SUITE_P(, EveryDevice, testing::Values("cpu", "cpu_128", "cpu_512", "vulkan"), nameOf);
INSTANTIATE_TEST_SUITE_P(, CpuEngine, testing::Values("cpu", "cpu_128", "cpu_512"), nameOf);

}  // namespace kiln::test
