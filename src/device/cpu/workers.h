#pragma once

#include <memory>

#include "device/cpu/cpu_kernel.h"

namespace kiln::cpu {

// One for each core that the process may use.
int availableThreads();

// Spreads the workgroups of one dispatch at a time over threads.
class Workers {
public:
    explicit Workers(int threads);
    ~Workers();

    // Returns early, with the work unfinished, if the user interrupts.
    void run(const Variant& variant, const Dispatch& dispatch, int lanes);

private:
    struct Pool;
    std::unique_ptr<Pool> pool_;
};

}  // namespace kiln::cpu
