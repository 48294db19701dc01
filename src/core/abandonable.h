// Compilers (Clang, LLVM, a GPU's driver) cannot be told to stop. So they run on a thread that the caller can walk away
// from, and that is left to finish by itself.
#pragma once

#include <functional>
#include <future>
#include <memory>
#include <string>

#include "core/diagnostic.h"

namespace kiln {

// While this is true, the process must end without running static destructors.
bool hasAbandonedWork();

// `work` must not throw. After a second, `activity` is reported as a note, such as "compiling 'a.metal'...".
void runOnAbandonableThread(const std::string& activity, std::function<void()> work);

// Returns the result of `work`, or throws what it threw. Throws Interrupted as soon as the caller is interrupted, so
// `work` must own everything that it uses.
template <typename Work>
auto runAbandonably(const std::string& activity, Work work) {
    using Result = decltype(work());
    auto promise = std::make_shared<std::promise<Result>>();
    std::future<Result> result = promise->get_future();
    runOnAbandonableThread(activity, [promise = std::move(promise), work = std::move(work)] {
        try {
            promise->set_value(work());
        } catch (...) {
            promise->set_exception(std::current_exception());
        }
    });
    return result.get();
}

}  // namespace kiln
