#pragma once

#include <optional>
#include <string>

namespace kiln {

// How a still or a video is to be compressed.
struct Encoding {
    // h264, h265, vp9, av1, prores, ffv1, or the name of one of ffmpeg's encoders. Empty for the container's usual one.
    std::string codec;
    std::optional<double> crf;
    std::string preset;
    // 8, 10 for a video, or 16 for a PNG.
    int bitDepth = 8;
    // Of a JPEG or a WebP: 1 to 100.
    int quality = 95;
    // Asks for transparency in the formats that leave it out otherwise, GIF and WebM.
    bool wantsAlpha = false;
    // An EXR also holds albedo, normals and depth.
    bool hasLayers = false;
    // How many copies of a video encoder run at once. 0 is as many as fill the machine.
    int encoders = 0;
    // Whether the picture has an alpha that means anything.
    bool hasAlpha = true;
};

}  // namespace kiln
