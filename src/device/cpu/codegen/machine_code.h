#pragma once

#include <memory>

#include "device/cpu/codegen/target.h"
#include "device/cpu/ir/analysis.h"
#include "device/kernel_cache.h"

namespace llvm::orc {
class LLJIT;
}

namespace kiln::cpu {

// Code, compiled for this processor and loaded.
class MachineCode {
public:
    MachineCode(const Code& code, const Analysis& analysis, const VectorShape& shape, const KernelCache& cache);
    ~MachineCode();

    EntryPoint entryPoint() const { return entryPoint_; }
    size_t savedBytes() const { return savedBytes_; }

private:
    std::unique_ptr<llvm::orc::LLJIT> jit_;
    EntryPoint entryPoint_ = nullptr;
    size_t savedBytes_ = 0;
};

}  // namespace kiln::cpu
