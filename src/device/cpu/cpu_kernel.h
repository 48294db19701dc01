#pragma once

#include "device/cpu/codegen/machine_code.h"
#include "device/cpu/spirv/translate.h"

namespace kiln::cpu {

// A kernel, compiled for one set of texture states.
struct Variant {
    Variant(Code translated, const VectorShape& shape, const KernelCache& cache)
        : code(std::move(translated)), analysis(analyse(code)), machineCode(code, analysis, shape, cache) {}

    Code code;
    Analysis analysis;
    MachineCode machineCode;
};

// Formats and sampler states are known only at a dispatch, so a kernel with textures is compiled then.
class CpuKernel : public Kernel {
public:
    CpuKernel(std::span<const uint32_t> spirv, const VectorShape& shape, const KernelCache& cache);

    const Variant& variantFor(const std::vector<Binding>& bindings);

private:
    // Shared with the threads that compile, which may outlive the kernel.
    struct Source {
        Source(std::span<const uint32_t> spirv, const VectorShape& vectors, KernelCache objects)
            : module(spirv), shape(vectors), cache(std::move(objects)) {}

        spirv::Module module;
        VectorShape shape;
        KernelCache cache;
    };

    std::shared_ptr<const Source> source_;
    std::set<uint32_t> textureSlots_;
    std::map<TextureStates, std::unique_ptr<Variant>> variants_;
};

}  // namespace kiln::cpu
