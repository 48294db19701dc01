#pragma once

#include <cstddef>
#include <functional>

namespace kiln {

// Calls `work` with each number below `count`, on a thread each, and waits for all. If one throws, the others are
// interrupted and its exception is thrown here. They are also interrupted when the caller is.
void runSideBySide(size_t count, const std::function<void(size_t)>& work);

}  // namespace kiln
