#pragma once

#include "media/read/footage.h"
#include "media/sound_source.h"
#include "render/amplitude_spectrum.h"
#include "render/moment.h"
#include "render/video_uploader.h"

namespace kiln {

ColorHandling colorHandlingOf(const Input& input);

// An Input on the device, in the form that one TextureUse asks for.
class InputTexture {
public:
    // Opens the file, so that a bad one fails before any work is done.
    InputTexture(Input input, TextureUse use, Mipmaps mipmaps, Math math);

    // Whether `use` can share this.
    bool serves(const TextureUse& use) const;
    const std::string& name() const { return input_.name; }
    // Shows this still in place of whatever it showed.
    void show(Picture still);
    void advance(WorkQueue& queue, const Moment& moment);
    // Null until it has been advanced.
    const DeviceTexture* texture() const { return texture_ ? &*texture_ : nullptr; }

private:
    // A microphone has no time: its sound ends at 0.
    Picture pictureOfSound(SoundSource& sound, std::optional<double> time);
    std::optional<Picture> pictureFor(const Moment& moment);
    std::optional<Picture> letteringFor(const Moment& moment);
    Picture converted(Picture picture) const;
    void allocate(Device& device, ImageLayout layout);

    Input input_;
    TextureUse use_;
    Mipmaps mipmaps_;
    // A still, until it is uploaded.
    std::optional<Picture> still_;
    bool showsStandIn_;
    std::unique_ptr<PictureSequence> sequence_;
    std::unique_ptr<VideoUploader> video_;
    std::unique_ptr<SoundSource> sound_;
    AmplitudeSpectrum amplitudes_;
    Size standInSize_;
    // With their opacities.
    std::vector<std::pair<const Caption*, double>> captionsShown_;
    std::optional<DeviceTexture> texture_;
};

}  // namespace kiln
