#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <memory>
#include <optional>

#include "core/geometry.h"

namespace kiln {

struct Cues;

// Places are in pixels from the bottom left.
struct Pointer {
    std::array<double, 2> position = {};
    // Where it last was with the button down, and where the button went down.
    std::array<double, 2> dragPosition = {};
    std::array<double, 2> clickPosition = {};
    bool isDown = false;
    bool wasJustPressed = false;
};

// By JavaScript key code.
struct Keys {
    std::bitset<256> held;
    std::bitset<256> justPressed;
    std::bitset<256> toggled;

    bool operator==(const Keys&) const = default;
};

// Everything outside a shader that a frame depends on.
struct Moment {
    Size size;
    double pixelsPerPoint = 1;
    double time = 0;
    // Frames since time 0.
    int64_t frame = 0;
    double frameSeconds = 1.0 / 60;
    double progress = 0;
    double progressPerSecond = 0;
    std::optional<Pointer> pointer;
    Keys keys;
    // For each pixel, and over how much of the frame's time: 360 is all of it.
    int samples = 1;
    double shutterDegrees = 0;
    // Takes the place of the Program's own, in a live view.
    std::shared_ptr<const Cues> cues;
};

}  // namespace kiln
