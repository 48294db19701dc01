#include "device/cpu/cpu_kernel.h"

namespace kiln::cpu {

CpuKernel::CpuKernel(std::span<const uint32_t> spirv, const VectorShape& shape, ObjectCache cache)
    : module_(spirv), shape_(shape), cache_(std::move(cache)) {
    Code code = translate(module_, {});
    for (const Node& node : code.nodes) {
        if (node.op == Op::Texture) textureSlots_.insert(code.resources[node.resource].slot);
    }
    if (textureSlots_.empty()) variants_.try_emplace({}, std::move(code), shape_, cache_);
}

const Variant& CpuKernel::variantFor(const std::vector<Binding>& bindings) {
    TextureStates states;
    for (const Binding& binding : bindings) {
        const auto* texture = std::get_if<Texture>(&binding.resource);
        if (texture == nullptr || !textureSlots_.contains(binding.slot)) continue;
        const ImageLayout& layout = texture->image->layout();
        TextureState& state = states[binding.slot] = {layout.format, texture->sampler};
        if (layout.levels == 1) state.sampler.mips = MipFilter::None;
    }
    if (const auto found = variants_.find(states); found != variants_.end()) return found->second;
    return variants_.try_emplace(states, translate(module_, states), shape_, cache_).first->second;
}

}  // namespace kiln::cpu
