#include "publish/swift/sample_offsets.h"

#include <cmath>
#include <cstring>

#include "core/abandonable.h"
#include "dialect/metal/metal_dialect.h"
#include "publish/swift/swift_values.h"
#include "render/program_source.h"
#include "render/renderer.h"

namespace kiln {
namespace {

class FurthestOffsets : public FrameSink {
public:
    PixelFormat format() const override { return PixelFormat::RawFloat; }
    void finish() override {}

    void write(std::span<const std::byte> rows) override {
        std::array<float, 4> pixel = {};
        for (size_t at = 0; at < rows.size(); at += sizeof(pixel)) {
            std::memcpy(pixel.data(), rows.data() + at, sizeof(pixel));
            for (size_t axis = 0; axis < 2; ++axis) furthest.at(axis) = std::fmax(furthest.at(axis), pixel.at(axis));
        }
    }

    std::array<double, 2> furthest = {};
};

// The effect runs at several times, with the values that its parameters have.
std::array<double, 2> measureSampleOffsets(Device& device, const SourceFile& source, LoadOptions options,
                                           const SwiftEffect& effect) {
    options.entry = effect.program.entry;
    options.maxSampleOffset.reset();
    options.drawsSampleOffsets = true;
    Program program = loadMetalProgram(source, options);
    // Only some of the view's pixels are shaded, but the shader is told of a screen that has them all.
    constexpr int pointsPerSample = 6;
    constexpr double scaleOfPhone = 3;
    for (Parameter& parameter : program.parameters) {
        const Parameter& given = *findNamed(effect.program.parameters, parameter.name);
        std::tie(parameter.value, parameter.animation) = std::tie(given.value, given.animation);
        if (follows(parameter, Signal::Scale)) parameter.value = Numbers{scaleOfPhone};
    }
    const bool moves = follows(program, Signal::Time) || follows(program, Signal::Progress);
    ProgramSource frames(device, std::move(program), {});

    // The step is no simple fraction of a second, so that a wave is not caught at the same phase each time.
    const int64_t frameCount = moves ? 24 : 1;
    const Clip clip{.first = {.size = {phonePoints.width / pointsPerSample, phonePoints.height / pointsPerSample},
                              .pixelsPerPoint = 1.0 / pointsPerSample},
                    .rate = {1000, 419},
                    .frameCount = frameCount};
    FurthestOffsets offsets;
    Renderer(device).render(frames, clip, {}, offsets);
    // Less than this is the rounding of a position that has not moved.
    constexpr double slack = 1.0 / 64;
    return {std::fmax(std::ceil(offsets.furthest[0] - slack), 0), std::fmax(std::ceil(offsets.furthest[1] - slack), 0)};
}

}  // namespace

std::vector<SwiftEffect> measuredEffectsOf(const SourceFile& source, const ArtworkOptions& options,
                                           const DeviceChoice& device, const Reporter& report) {
    std::vector<SwiftEffect> effects =
        runAbandonably("compiling the Metal", [=] { return swiftEffectsOf(source, options.load, options.settings); });
    for (SwiftEffect& effect : effects) {
        if (effect.program.kind != "layer" && effect.program.kind != "distortion") continue;
        runWithFallback(device, report, [&](const DeviceChoice& choice) {
            effect.maxSampleOffset = measureSampleOffsets(*openDevice(choice), source, options.load, effect);
        });
    }
    return effects;
}

}  // namespace kiln
