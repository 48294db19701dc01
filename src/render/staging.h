#pragma once

#include "render/work_queue.h"

namespace kiln {

// Buffers of one size through which the host uploads. Each is used again once the device has finished with it.
class StagingBuffers {
public:
    // It is not handed out again while the caller or a submission holds it.
    std::shared_ptr<Buffer> take(WorkQueue& queue, size_t bytes);

private:
    std::vector<std::shared_ptr<Buffer>> buffers_;
};

}  // namespace kiln
