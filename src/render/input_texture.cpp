#include "render/input_texture.h"

#include <algorithm>

#include "render/sound_texture.h"
#include "render/stand_ins.h"

namespace kiln {
namespace {

// A poster's stand-in need not be as large as the poster.
Size limited(Size size, int longest = 4096) {
    const int divisor = divideRoundingUp(std::max(size.width, size.height), longest);
    return {std::max(size.width / divisor, 1), std::max(size.height / divisor, 1)};
}

bool isOpaque(const Picture& picture) {
    for (size_t i = 0; i < picture.pixelCount(); ++i) {
        if (picture.isFloat ? picture.at(i)[3] < 1 : picture.texels[i * 4 + 3] != std::byte{255}) return false;
    }
    return true;
}

void flipRows(Picture& picture) {
    const size_t rowBytes = picture.rowBytes();
    const int height = picture.size.height;
    for (int layer = 0; layer < picture.depth; ++layer) {
        const auto row = [&](int y) { return &picture.texels[rowBytes * (static_cast<size_t>(layer) * height + y)]; };
        for (int y = 0; y < height / 2; ++y) std::swap_ranges(row(y), row(y) + rowBytes, row(height - 1 - y));
    }
}

}  // namespace

ColorHandling colorHandlingOf(const Input& input) {
    return input.isRaw ? ColorHandling::Raw : ColorHandling::Managed;
}

InputTexture::InputTexture(Input input, TextureUse use, Mipmaps mipmaps, Math math)
    : input_(std::move(input)),
      use_(std::move(use)),
      mipmaps_(mipmaps),
      showsStandIn_(input_.path.empty()),
      amplitudes_(input_.soundRows) {
    const std::filesystem::path& path = input_.path;
    if (path.empty()) {
        if (input_.standIn == StandIn::Music) sound_ = makeStandInMusic();
        return;
    }
    const ColorHandling colors = colorHandlingOf(input_);
    const MediaKind kind = use_.shape == TextureShape::Flat ? mediaKindOf(path) : MediaKind::Still;
    if (kind == MediaKind::Still) {
        show(use_.shape == TextureShape::Cube ? readCube(path, colors) : readPicture(path, colors));
    } else if (kind != MediaKind::Stream) {
        sequence_ = openPictureSequence(path, colors);
    } else if (const MediaInfo info = probeMedia(path);
               !info.video || (input_.standIn == StandIn::Music && info.hasSound())) {
        sound_ = openSoundFile(path);
    } else {
        video_ = std::make_unique<VideoUploader>(info, colors, use_, math);
    }
}

void InputTexture::show(Picture still) {
    if (use_.shape == TextureShape::Flat && still.depth > 1) {
        fail("'{}' is a volume, and the input '{}' takes a flat picture", input_.path.string(), input_.name);
    }
    still_ = std::move(still);
    showsStandIn_ = false;
    sequence_.reset();
    video_.reset();
    sound_.reset();
}

bool InputTexture::serves(const TextureUse& use) const {
    const auto form = [](const TextureUse& of) {
        return std::tie(of.source, of.shape, of.bottomRowFirst, of.premultiply, of.decodeSrgb);
    };
    return form(use) == form(use_);
}

Picture InputTexture::pictureOfSound(SoundSource& sound, std::optional<double> time) {
    if (input_.soundRows >= SoundRows::Amplitudes) return time ? amplitudes_.at(sound, *time) : amplitudes_.next(sound);
    return analyseSound(sound, time.value_or(0), input_.soundRows, input_.soundColumns);
}

std::optional<Picture> InputTexture::pictureFor(const Moment& moment) {
    if (sequence_) return sequence_->advanceTo(moment.frame, moment.time);
    if (!showsStandIn_) return std::exchange(still_, std::nullopt);
    if (!input_.lettering.empty()) return letteringFor(moment);
    const Size size = input_.standInSize.area() > 0 ? input_.standInSize : limited(moment.size);
    if (std::exchange(standInSize_, size) == size) return std::nullopt;
    return makeStandIn(input_.standIn, use_.shape, size);
}

std::optional<Picture> InputTexture::letteringFor(const Moment& moment) {
    std::vector<std::pair<const Caption*, double>> showing;
    for (const Caption& caption : input_.lettering) {
        if (const double opacity = caption.opacityAt(moment.time); opacity > 0) showing.emplace_back(&caption, opacity);
    }
    const Size size = showing.empty() ? Size{1, 1} : limited(moment.size, maxPictureSide / 2);
    if (std::exchange(standInSize_, size) == size && showing == captionsShown_) return std::nullopt;
    captionsShown_ = std::move(showing);
    return drawCaptions(input_.lettering, moment.time, size);
}

Picture InputTexture::converted(Picture picture) const {
    if (use_.bottomRowFirst) flipRows(picture);
    if (!use_.decodeSrgb && (!use_.premultiply || isOpaque(picture))) return picture;
    // Eight bits would not hold the result.
    Picture result(picture.size, true, picture.depth);
    for (size_t i = 0; i < picture.pixelCount(); ++i) {
        Color color = picture.at(i);
        for (size_t c = 0; c < 3; ++c) {
            if (use_.decodeSrgb) color[c] = linearFromSrgb(color[c]);
            if (use_.premultiply) color[c] *= color[3];
        }
        result.set(i, color);
    }
    return result;
}

void InputTexture::allocate(Device& device, ImageLayout layout) {
    if (texture_) layout.levels = texture_->layout().levels;
    if (texture_ && texture_->layout() == layout) return;
    texture_.emplace(device, layout, mipmaps_, fmt::format("the input '{}'", input_.name));
}

void InputTexture::advance(WorkQueue& queue, const Moment& moment) {
    if (video_) {
        allocate(queue.device(), video_->layout());
        return video_->advanceTo(queue, moment.time, *texture_);
    }
    SoundSource* microphone = sound_ && showsStandIn_ && moment.cues ? moment.cues->microphone.get() : nullptr;
    std::optional<Picture> picture = microphone ? pictureOfSound(*microphone, std::nullopt)
                                     : sound_   ? pictureOfSound(*sound_, moment.time)
                                                : pictureFor(moment);
    if (!picture) return;
    if (!sound_) picture = converted(std::move(*picture));

    const TexelFormat format = picture->isFloat ? TexelFormat::RgbaFloat : TexelFormat::Rgba8;
    allocate(queue.device(), {use_.shape, format, picture->size.width, picture->size.height, picture->depth});
    texture_->upload(queue, picture->texels);
}

}  // namespace kiln
