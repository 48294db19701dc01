#include "device/cpu/cpu_kernel.h"

#include "core/abandonable.h"

namespace kiln::cpu {
namespace {

constexpr const char* compilingForCpu = "the CPU engine is compiling the shader";

std::set<uint32_t> textureSlotsOf(const Code& code) {
    std::set<uint32_t> slots;
    for (const Node& node : code.nodes) {
        if (node.op == Op::Texture) slots.insert(code.resources[node.resource].slot);
    }
    return slots;
}

}  // namespace

CpuKernel::CpuKernel(std::span<const uint32_t> spirv, const VectorShape& shape, const KernelCache& cache)
    : source_(std::make_shared<const Source>(spirv, shape, cache)) {
    std::unique_ptr<Variant> plain;
    std::tie(textureSlots_, plain) = runAbandonably(compilingForCpu, [source = source_] {
        Code code = translate(source->module, {});
        std::set<uint32_t> slots = textureSlotsOf(code);
        auto variant =
            slots.empty() ? std::make_unique<Variant>(std::move(code), source->shape, source->cache) : nullptr;
        return std::pair(std::move(slots), std::move(variant));
    });
    if (plain) variants_[{}] = std::move(plain);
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
    std::unique_ptr<Variant>& variant = variants_[states];
    if (variant) return *variant;
    variant = runAbandonably(compilingForCpu, [source = source_, states] {
        return std::make_unique<Variant>(translate(source->module, states), source->shape, source->cache);
    });
    return *variant;
}

}  // namespace kiln::cpu
