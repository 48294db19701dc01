#include "program/spirv/reflect.h"

#include <algorithm>

#include "program/compile.h"

namespace kiln::spirv {
namespace {

constexpr uint32_t maxUniformBytes = 65536;

std::optional<DescriptorKind> kindOf(const Module& module, const Instruction& global) {
    if (global.op != spv::OpVariable) return std::nullopt;
    switch (global.operands[0]) {
        case spv::StorageClassUniformConstant: return DescriptorKind::Texture;
        case spv::StorageClassStorageBuffer: return DescriptorKind::StorageBuffer;
        case spv::StorageClassUniform:
            return module.decoration(module.pointeeOf(global.type), spv::DecorationBufferBlock)
                       ? DescriptorKind::StorageBuffer
                       : DescriptorKind::UniformBlock;
        default: return std::nullopt;
    }
}

ValueType valueTypeOf(const Module& module, Id type) {
    const Instruction& definition = module.global(type);
    ValueType value;
    if (definition.op == spv::OpTypeMatrix || definition.op == spv::OpTypeVector) {
        value = valueTypeOf(module, definition.operands[0]);
        (definition.op == spv::OpTypeMatrix ? value.columns : value.rows) = static_cast<int>(definition.operands[1]);
    } else if (definition.op == spv::OpTypeFloat) {
        value.scalar = definition.operands[0] == 64 ? Scalar::Double : Scalar::Float;
    } else {
        value.scalar = definition.op == spv::OpTypeInt && definition.operands[1] != 0 ? Scalar::Int : Scalar::Uint;
    }
    return value;
}

// `uniform` has the name, offset and column stride of something of this type.
void listUniforms(const Module& module, Id type, Uniform uniform, Pass& pass) {
    const Instruction& definition = module.global(type);
    if (uniform.offset >= maxUniformBytes) fail("the uniforms take more than the limit of {} bytes", maxUniformBytes);
    if (definition.op == spv::OpTypeStruct) {
        for (uint32_t i = 0; i < definition.operands.size(); ++i) {
            listUniforms(
                module, definition.operands[i],
                {.name = (uniform.name.empty() ? "" : uniform.name + ".") + module.memberName(type, i),
                 .offset = uniform.offset + module.memberDecoration(type, i, spv::DecorationOffset).value_or(0),
                 .columnStride = module.memberDecoration(type, i, spv::DecorationMatrixStride).value_or(0)},
                pass);
        }
        return;
    }
    if (definition.op == spv::OpTypeArray) {
        const Id element = definition.operands[0];
        const int length = static_cast<int>(module.constantValue(definition.operands[1]).value_or(1));
        const uint32_t stride = module.decoration(type, spv::DecorationArrayStride).value_or(0);
        if (const spv::Op op = module.global(element).op; op == spv::OpTypeStruct || op == spv::OpTypeArray) {
            for (int i = 0; i < length; ++i) {
                Uniform item = uniform;
                item.name += fmt::format("[{}]", i);
                item.offset += i * stride;
                listUniforms(module, element, item, pass);
            }
            return;
        }
        uniform.type = valueTypeOf(module, element);
        uniform.type.arrayLength = length;
        uniform.arrayStride = stride;
    } else {
        uniform.type = valueTypeOf(module, type);
    }
    constexpr uint64_t widestColumn = 32;
    const uint64_t end = uniform.offset + std::max<uint64_t>(uint64_t{uniform.arrayStride} * uniform.type.arrayLength,
                                                             widestColumn * uniform.type.columns);
    if (end > maxUniformBytes) fail("the uniforms take more than the limit of {} bytes", maxUniformBytes);
    pass.uniformBytes = std::max(pass.uniformBytes, static_cast<uint32_t>(end));
    pass.uniforms.push_back(std::move(uniform));
}

TextureShape shapeOf(const Module& module, Id type, const std::string& name) {
    if (module.global(type).op == spv::OpTypeSampledImage) {
        const Words& image = module.global(module.global(type).operands[0]).operands;
        // Not integers, depth comparison, an array or multisampling.
        if (module.global(image[0]).op == spv::OpTypeFloat && image[2] == 0 && image[3] == 0 && image[4] == 0) {
            if (image[1] == spv::Dim2D) return TextureShape::Flat;
            if (image[1] == spv::DimCube) return TextureShape::Cube;
            if (image[1] == spv::Dim3D) return TextureShape::Volume;
        }
    }
    fail("the type of '{}' is not supported; a texture must be a single sampler2D, sampler3D or samplerCube", name);
}

void bind(Module& module, Id variable, uint32_t slot) {
    std::erase_if(module.decorations, [&](const Instruction& decoration) {
        const Words& operands = decoration.operands;
        return operands[0] == variable &&
               (operands[1] == spv::DecorationBinding || operands[1] == spv::DecorationDescriptorSet);
    });
    module.decorate(variable, spv::DecorationDescriptorSet, {0});
    module.decorate(variable, spv::DecorationBinding, {slot});
}

}  // namespace

size_t textureCountOf(const Module& module) {
    return std::ranges::count_if(
        module.globals(), [&](const Instruction& global) { return kindOf(module, global) == DescriptorKind::Texture; });
}

bool mayDiscard(const Module& module) {
    return std::ranges::any_of(module.functions, [](const Function& function) {
        return std::ranges::count(function, spv::OpKill, &Instruction::op) > 0;
    });
}

void reflectPass(Module& module, Pass& pass) {
    for (const Instruction& global : module.globals()) {
        const std::optional<DescriptorKind> kind = kindOf(module, global);
        if (kind == DescriptorKind::Texture) {
            const std::string name = module.nameOf(global.result);
            const auto slot = static_cast<uint32_t>(passUniformSlot + 1 + pass.textures.size());
            pass.textures.push_back({name, slot, shapeOf(module, module.pointeeOf(global.type), name)});
            bind(module, global.result, slot);
        } else if (kind == DescriptorKind::UniformBlock) {
            if (!pass.uniforms.empty()) fail("a shader may have loose uniforms or one uniform block, but no more");
            listUniforms(module, module.pointeeOf(global.type), {}, pass);
            bind(module, global.result, passUniformSlot);
        }
    }
}

std::vector<Descriptor> listDescriptors(const Module& module) {
    std::vector<Descriptor> resources;
    for (const Instruction& global : module.globals()) {
        if (const std::optional<DescriptorKind> kind = kindOf(module, global)) {
            const uint32_t slot = module.decoration(global.result, spv::DecorationBinding).value_or(0);
            if (std::ranges::count(resources, slot, &Descriptor::slot) == 0) resources.push_back({slot, *kind});
        }
    }
    return resources;
}

}  // namespace kiln::spirv
