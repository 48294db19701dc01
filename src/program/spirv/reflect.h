#pragma once

#include "program/program.h"
#include "program/spirv/module.h"

namespace kiln::spirv {

// Lists a fragment shader's loose uniforms and samplers in `pass`, and gives them their bindings in `module`.
void reflectPass(Module& module, Pass& pass);

enum class ResourceKind { UniformBlock, StorageBuffer, Texture };

struct Resource {
    uint32_t slot = 0;
    ResourceKind kind = ResourceKind::UniformBlock;
};

std::vector<Resource> listResources(const Module& module);

}  // namespace kiln::spirv
