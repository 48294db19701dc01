#pragma once

#include "media/read/video_reader.h"
#include "render/device_texture.h"

namespace kiln {

// Uploads a video's frames as they were decoded, and converts them on the device.
class VideoUploader {
public:
    VideoUploader(const MediaInfo& info, ColorHandling colors, const TextureUse& use, Math math);

    // Of the texture that it fills.
    const ImageLayout& layout() const { return layout_; }
    // Leaves `texture` alone if it holds that frame already.
    void advanceTo(WorkQueue& queue, double seconds, DeviceTexture& texture);

private:
    Math math_;
    ImageLayout layout_;
    UniformBytes conversion_;
    StagingBuffers staging_;
    std::shared_ptr<Buffer> onDevice_;
    std::shared_ptr<Buffer> texels_;
    // Before the reader, which writes to it until it ends.
    std::shared_ptr<Buffer> next_;
    VideoReader reader_;
};

}  // namespace kiln
