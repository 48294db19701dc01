#include "render/staging.h"

#include <algorithm>

namespace kiln {

std::shared_ptr<Buffer> StagingBuffers::take(WorkQueue& queue, size_t bytes) {
    // Enough for every frame in flight, if they are small.
    constexpr size_t budget = size_t{128} << 20;
    const size_t most = std::clamp<size_t>(budget / bytes, 4, 24);
    const auto findFree = [&] {
        return std::ranges::find_if(buffers_, [](const auto& buffer) { return buffer.use_count() == 1; });
    };
    if (buffers_.size() >= most && findFree() == buffers_.end()) queue.finish();
    const auto free = findFree();
    return free != buffers_.end() ? *free : buffers_.emplace_back(queue.device().createBuffer(bytes, Memory::Upload));
}

}  // namespace kiln
