#pragma once

#include "render/input_texture.h"
#include "render/resource_store.h"

namespace kiln {

// The textures that some passes of a Program read: its inputs, the keyboard, and the images of a ResourceStore.
class ProgramTextures {
public:
    ProgramTextures(const Program& program, std::span<const Pass> passes, Math math);

    // Brings to this moment the keyboard, and the inputs that `isWanted` picks by name, or else all.
    void advance(WorkQueue& queue, const Moment& moment, const std::function<bool(const std::string&)>& isWanted = {});

    // From the next frame, the input of this name is `still`.
    void showStill(std::string_view input, Picture still);

    std::vector<Binding> bindingsOf(const Pass& pass, const ResourceStore& resources) const;
    // Width, height and depth of a sampler of `pass`, or of an input or resource. Zero if nothing is there.
    std::array<int, 3> sizeOf(const Pass& pass, std::string_view name, const ResourceStore& resources) const;

private:
    const DeviceTexture* find(const TextureUse& use, const ResourceStore& resources) const;
    void showKeys(WorkQueue& queue, const Keys& keys);

    std::vector<TextureUse> uses_;
    std::vector<InputTexture> inputs_;
    std::optional<DeviceTexture> keyboard_;
    Keys shownKeys_;
    std::map<TextureShape, DeviceTexture> blanks_;
};

}  // namespace kiln
