#pragma once

#include <compare>

#include "device/cpu/ir/code.h"
#include "device/cpu/spirv/module.h"
#include "device/device.h"

namespace kiln::cpu {

// What generated code takes for granted about a texture, so that no sample has to branch on it.
struct TextureState {
    TexelFormat format = TexelFormat::Rgba8;
    Sampler sampler;

    auto operator<=>(const TextureState&) const = default;
};

// By binding number. One that is left out has the default state.
using TextureStates = std::map<uint32_t, TextureState>;

Code translate(const spirv::Module& module, const TextureStates& textures);

}  // namespace kiln::cpu
