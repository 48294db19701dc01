#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <cstring>

#include "device/choose.h"
#include "media/frame_sink.h"
#include "program/compile.h"
#include "render/program_source.h"

namespace kiln {
namespace {

RC_GTEST_PROP(Steps, AreCountedAsIntegersWouldCountThem, ()) {
    const FrameRate rate =
        *rc::gen::element(FrameRate{15, 1}, FrameRate{60, 1}, FrameRate{30000, 1001}, FrameRate{25, 1});
    const int64_t frame = *rc::gen::resize(100, rc::gen::inRange<int64_t>(0, 1'000'000));
    const int64_t steps = *rc::gen::resize(100, rc::gen::inRange<int64_t>(1, 3000));
    RC_ASSERT(stepsBefore(rate.secondsAt(frame), static_cast<double>(steps)) ==
              frame * steps * rate.denominator / rate.numerator + 1);
}

// Its buffer holds 100, from a pass that runs once, plus the count of steps.
Program counting() {
    const auto adding = [](int amount, Schedule schedule) {
        GlslText glsl;
        glsl.append(
            fmt::format("#version 450\nuint kilnGroup; uint kilnThread; bool kilnIsStopped;\n"
                        "layout(std430, binding = {}) buffer B {{ uint count; }};\n"
                        "void main() {{ if (kilnThread + kilnGroup == 0u && !kilnIsStopped) count += {}u; }}",
                        firstBufferSlot, amount));
        Pass pass = compileComputePass("add", glsl, {fixedExtent({1, 1, 1})});
        pass.buffers = {{firstBufferSlot, "count", BufferUse::Access::Write}};
        pass.schedule = schedule;
        return pass;
    };
    GlslText picture;
    picture.append("#version 450\nout vec4 color; void main() { color = vec4(0); }");
    return {
        .passes = {adding(100, Schedule::FirstStep), adding(1, Schedule::EachStep), compilePass("picture", picture)},
        .resources =
            {{.name = "count", .kind = Resource::Kind::Buffer, .size = fixedExtent({1, 1, 1}), .elementBytes = 4}},
        .stages = {{.stepsPerSecond = 10}}};
}

TEST(ProgramSource, GoesOnFromAStateThatAnotherDeviceSaved) {
    const auto runUntil = [](const char* id, double time, const std::optional<SimulationState>& from) {
        const std::unique_ptr<Device> device = openDevice({id});
        WorkQueue queue(*device, {});
        ProgramSource source(*device, counting(), {});
        if (from) EXPECT_TRUE(source.restoreHistory(queue, *from, {1, 1}));
        source.advance(queue, {.size = {1, 1}, .time = time});
        return source.saveHistory(queue);
    };
    const SimulationState state = runUntil("vulkan", 2, runUntil("cpu", 0.55, std::nullopt));
    uint32_t count = 0;
    std::memcpy(&count, state.contents.at("count").data(), sizeof count);
    EXPECT_EQ(count, 121U);
}

}  // namespace
}  // namespace kiln
