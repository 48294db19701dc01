#pragma once

#include <compare>

namespace kiln {

enum class TextureShape { Flat, Cube, Volume };

enum class Filter { Nearest, Linear };
enum class MipFilter { None, Nearest, Linear };
enum class Wrap { Clamp, Repeat, Mirror, Transparent };

// How a texture is read, with the meaning that Vulkan gives each state. Coordinates are always normalised.
struct Sampler {
    Filter filter = Filter::Linear;
    MipFilter mips = MipFilter::None;
    Wrap wrapS = Wrap::Clamp;
    // Also the depth of a volume.
    Wrap wrapT = Wrap::Clamp;

    auto operator<=>(const Sampler&) const = default;
};

}  // namespace kiln
