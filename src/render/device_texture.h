#pragma once

#include "render/staging.h"

namespace kiln {

// Whether an image has mip levels, and with what arithmetic they are made.
enum class Mipmaps { None, Native, Portable };

// An image, with the work of filling it and its mip levels.
class DeviceTexture {
public:
    // `layout.levels` is worked out here. `what` names it in the error if the device cannot hold it.
    DeviceTexture(Device& device, ImageLayout layout, Mipmaps mipmaps, std::string_view what);

    const std::shared_ptr<Image>& image() const { return image_; }
    const ImageLayout& layout() const { return image_->layout(); }
    // Of level 0.
    size_t byteCount() const;

    void fillFrom(WorkQueue& queue, const std::shared_ptr<Buffer>& texels);
    void upload(WorkQueue& queue, std::span<const std::byte> texels);

private:
    Mipmaps mipmaps_;
    std::shared_ptr<Image> image_;
    // Odd and even levels take turns in these.
    std::array<std::shared_ptr<Buffer>, 2> smallerLevels_;
    StagingBuffers staging_;
};

}  // namespace kiln
