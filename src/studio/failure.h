#pragma once

#include <functional>
#include <vector>

#include "core/diagnostic.h"

namespace kiln {

// Why work on another thread did not finish.
struct Failure {
    std::vector<Diagnostic> diagnostics;
    bool isDeviceLost = false;
    bool wasStopped = false;

    explicit operator bool() const { return wasStopped || !diagnostics.empty(); }
};

// Runs `work`, and returns what it threw.
Failure attempt(const std::function<void()>& work);

}  // namespace kiln
