#pragma once

#include <gmock/gmock.h>

#include <cstring>
#include <set>

#include "device/device.h"

namespace kiln::test {

using Words = std::vector<uint32_t>;

// Compiles kernels/NAME.comp after kernels/prelude.glsl. Each define is a name, a space and a value.
Words kernelNamed(const std::string& name, const std::vector<std::string>& defines = {});
Words kernelFromText(const std::string& text);

template <typename Element>
std::shared_ptr<Buffer> upload(Device& device, const std::vector<Element>& elements) {
    auto buffer = device.createBuffer(elements.size() * sizeof(Element), Memory::Upload);
    std::memcpy(buffer->bytes().data(), elements.data(), buffer->size());
    return buffer;
}

template <typename Element>
std::vector<Element> contentsOf(Buffer& buffer) {
    std::vector<Element> elements(buffer.size() / sizeof(Element));
    std::memcpy(elements.data(), buffer.bytes().data(), buffer.size());
    return elements;
}

// Runs `count` invocations with `bindings` and, at binding 0, that many zeroed results.
template <typename Result>
std::vector<Result> run(Device& device, const std::shared_ptr<Kernel>& kernel, uint32_t count,
                        std::vector<Binding> bindings = {}) {
    const auto results = device.createBuffer(count * sizeof(Result), Memory::Download);
    bindings.push_back({0, results});
    device.submit({FillBuffer{results, 0}, Dispatch{kernel, std::move(bindings), {count / 64, 1, 1}}})->wait();
    return contentsOf<Result>(*results);
}

// "cpu", "vulkan", or the CPU engine in the shape it takes on another processor: "cpu_128" or "cpu_512".
Device& deviceNamed(const std::string& name);

class DeviceTest : public testing::TestWithParam<std::string> {
protected:
    static Device& device() { return deviceNamed(GetParam()); }

    template <typename Result>
    static std::vector<Result> run(const Words& spirv, uint32_t count, std::vector<Binding> bindings = {}) {
        return test::run<Result>(device(), device().createKernel(spirv), count, std::move(bindings));
    }

    // For a kernel that checks itself with CHECK, and gives the line of the first that fails.
    static void expectChecksPass(const Words& spirv, std::vector<Binding> bindings = {}) {
        const Words failedLines = run<uint32_t>(spirv, 128, std::move(bindings));
        constexpr uint32_t passed = 1;
        EXPECT_THAT(std::set(failedLines.begin(), failedLines.end()), testing::ElementsAre(passed));
    }
};

// What every back end must do, and what only the CPU engine promises.
class EveryDevice : public DeviceTest {};
class CpuEngine : public DeviceTest {};

}  // namespace kiln::test
