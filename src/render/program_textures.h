#pragma once

#include "render/input_texture.h"

namespace kiln {

// Every texture that some passes of a Program read or draw to.
class ProgramTextures {
public:
    // A Target on the device. Passes draw to the buffer, which is then copied to the texture.
    struct Canvas {
        std::string name;
        std::optional<DeviceTexture> texture;
        std::shared_ptr<Buffer> colors;
    };

    ProgramTextures(const Program& program, std::span<const Pass> passes, Math math);

    // Brings inputs to this moment. A target whose size has changed starts again from zero.
    void advance(WorkQueue& queue, const Program& program, const Moment& moment);

    // From the next frame, the input of this name is `still`.
    void showStill(std::string_view input, Picture still);

    // Takes over what `earlier` has drawn, if it has the same targets. Returns whether it did.
    bool inheritCanvases(ProgramTextures& earlier);

    Canvas& canvas(std::string_view target) { return *findNamed(canvases_, target); }
    std::vector<Binding> bindingsOf(const Pass& pass) const;
    // Width, height and depth of a sampler of `pass`, or of an input or target. Zero if nothing is there.
    std::array<int, 3> sizeOf(const Pass& pass, std::string_view name) const;

private:
    Mipmaps mipmapsOf(TextureUse::From from, std::string_view source) const;
    const DeviceTexture* find(const TextureUse& use) const;
    void resize(WorkQueue& queue, Canvas& canvas, const Target& target, Size size) const;
    void showKeys(WorkQueue& queue, const Keys& keys);

    Math math_;
    std::vector<TextureUse> uses_;
    std::vector<InputTexture> inputs_;
    std::vector<Canvas> canvases_;
    std::optional<DeviceTexture> keyboard_;
    Keys shownKeys_;
    std::map<TextureShape, DeviceTexture> blanks_;
};

}  // namespace kiln
