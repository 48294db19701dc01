#pragma once

#include "program/program.h"
#include "render/staging.h"

namespace kiln {

// Whether an image has mip levels, and with what arithmetic they are made.
enum class Mipmaps { None, Native, Portable };

// What an image needs, if it is read in these ways.
Mipmaps mipmapsFor(std::span<const TextureUse> uses, Math math);

struct LevelInBuffer {
    std::shared_ptr<Buffer> buffer;
    Extent extent = {};
    int64_t firstTexel = 0;
};

// Makes a mip level from the one before.
void halveLevel(WorkQueue& queue, const LevelInBuffer& from, const LevelInBuffer& to, TexelFormat format,
                bool isPortable);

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
