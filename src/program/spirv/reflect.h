#pragma once

#include "program/program.h"
#include "program/spirv/module.h"

namespace kiln::spirv {

// The least that Vulkan and Metal devices offer.
inline constexpr size_t maxTextures = 16;
size_t textureCountOf(const Module& module);

bool mayDiscard(const Module& module);

// Lists a fragment shader's loose uniforms and samplers in `pass`, and gives them their bindings in `module`.
void reflectPass(Module& module, Pass& pass);

enum class DescriptorKind { UniformBlock, StorageBuffer, Texture };

struct Descriptor {
    uint32_t slot = 0;
    DescriptorKind kind = DescriptorKind::UniformBlock;
};

// One for each slot, though several blocks may be views of one buffer.
std::vector<Descriptor> listDescriptors(const Module& module);

}  // namespace kiln::spirv
