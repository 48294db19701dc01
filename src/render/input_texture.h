#pragma once

#include "media/sound_source.h"
#include "media/video_reader.h"
#include "render/device_texture.h"
#include "render/moment.h"

namespace kiln {

// An Input on the device, in the form that one TextureUse asks for.
class InputTexture {
public:
    // Opens the file, so that a bad one fails before any work is done.
    InputTexture(Input input, TextureUse use, Mipmaps mipmaps);

    // Whether `use` can share this.
    bool serves(const TextureUse& use) const;
    void advance(WorkQueue& queue, const Moment& moment);
    const DeviceTexture& texture() const { return *texture_; }

private:
    std::optional<Picture> pictureFor(const Moment& moment);
    Picture converted(Picture picture) const;

    Input input_;
    TextureUse use_;
    Mipmaps mipmaps_;
    // A still, until it is uploaded.
    std::optional<Picture> still_;
    std::optional<VideoReader> video_;
    std::unique_ptr<SoundSource> sound_;
    Size standInSize_;
    std::optional<DeviceTexture> texture_;
};

}  // namespace kiln
