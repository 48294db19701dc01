#pragma once

#include "media/write/still_writer.h"
#include "media/write/video_writer.h"
#include "render/renderer.h"

namespace kiln {

// Of a clip whose file gives no @length.
inline constexpr double defaultSeconds = 10;
inline constexpr int maxSide = 65535;
inline constexpr size_t maxPixels = 2'000'000'000;
inline constexpr double minFrameRate = 0.01;
inline constexpr double maxFrameRate = 1000;
inline constexpr int maxSamples = 65536;
inline constexpr int samplesForPaths = 64;

// What the user asked for. What is left out comes from the file's directives, or is the default.
struct ExportOptions {
    std::filesystem::path output;
    Size size = {1920, 1080};
    double pixelsPerPoint = 1;
    std::optional<double> time;
    std::optional<double> duration;
    std::optional<FrameRate> rate;
    // Of a still.
    std::optional<double> progress;
    // In the shader's own coordinates. The button is down.
    std::optional<std::array<double, 2>> mouse;
    std::optional<int> samples;
    double shutterDegrees = 0;
    double loopSeconds = 0;
    bool dither = false;
    // Overrides what the extension says, for the formats that can be either: .png is a still, and .webp a clip.
    std::optional<bool> isAnimated;
    Encoding encoding;
};

enum class OutputKind { Still, NumberedStills, Video, Sound };

// By the name's extension.
OutputKind outputKindOf(const std::filesystem::path& path);
bool wantsSound(const std::filesystem::path& path);

FrameRate frameRateOf(const ExportOptions& options);
// What is left of footage of this length, from --time on.
double lengthFrom(std::optional<double> time, double seconds);

// An export with nothing left open.
struct ExportPlan {
    OutputKind kind = OutputKind::Still;
    std::filesystem::path output;
    Clip clip;
    // Of a sound alone, which need not be a whole number of frames.
    double seconds = 0;
    // The number of the first of numbered frames.
    int64_t firstNumber = 0;
    Quality quality;
    Encoding encoding;
};

// The clock alone, for a command that writes no picture: a clip if the options give a duration, or else a still.
Clip clipOf(ExportOptions options, const Program& program);

// Fails if the options do not fit together, or the output cannot be written.
ExportPlan planExport(const ExportOptions& options, const Program& program, const Reporter& report);

}  // namespace kiln
