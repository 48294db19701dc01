#include "render/program_textures.h"

#include <algorithm>

namespace kiln {

using From = TextureUse::From;

namespace {

ImageLayout layoutOf(TextureShape shape, TexelFormat format, Size size) {
    return {shape, format, size.width, size.height, shape == TextureShape::Cube ? 6 : 1};
}

}  // namespace

ProgramTextures::ProgramTextures(const Program& program, std::span<const Pass> passes, Math math) {
    for (const Pass& pass : passes) uses_.insert(uses_.end(), pass.textures.begin(), pass.textures.end());
    for (const TextureUse& use : uses_) {
        const Input* input = use.from == From::Input ? findNamed(program.inputs, use.source) : nullptr;
        if (!input || std::ranges::any_of(inputs_, [&](const InputTexture& other) { return other.serves(use); }))
            continue;
        std::vector<TextureUse> alike = uses_;
        std::erase_if(alike,
                      [&](const TextureUse& other) { return other.from != use.from || other.source != use.source; });
        inputs_.emplace_back(*input, use, mipmapsFor(alike, math), math);
    }
}

void ProgramTextures::advance(WorkQueue& queue, const Moment& moment,
                              const std::function<bool(const std::string&)>& isWanted) {
    for (InputTexture& input : inputs_) {
        if (!isWanted || isWanted(input.name())) input.advance(queue, moment);
    }
    for (const TextureUse& use : uses_) {
        if (use.from == From::Keyboard) showKeys(queue, moment.keys);
        if (blanks_.contains(use.shape)) continue;
        DeviceTexture blank(queue.device(), layoutOf(use.shape, TexelFormat::Rgba8, {1, 1}), Mipmaps::None,
                            "a blank texture");
        blank.upload(queue, std::vector<std::byte>(blank.byteCount()));
        blanks_.emplace(use.shape, std::move(blank));
    }
}

void ProgramTextures::showStill(std::string_view input, Picture still) {
    InputTexture* last = nullptr;
    for (InputTexture& texture : inputs_) {
        if (texture.name() != input) continue;
        if (last) last->show(still);
        last = &texture;
    }
    if (last) last->show(std::move(still));
}

void ProgramTextures::showKeys(WorkQueue& queue, const Keys& keys) {
    if (keyboard_ && keys == shownKeys_) return;
    Picture picture({256, 3}, false);
    size_t index = 0;
    for (const std::bitset<256>& row : {keys.held, keys.justPressed, keys.toggled}) {
        for (size_t key = 0; key < row.size(); ++key) picture.set(index++, {row[key] ? 1.0F : 0.0F, 0, 0, 1});
    }
    if (!keyboard_) {
        keyboard_.emplace(queue.device(), layoutOf(TextureShape::Flat, TexelFormat::Rgba8, picture.size), Mipmaps::None,
                          "the keyboard");
    }
    keyboard_->upload(queue, picture.texels);
    shownKeys_ = keys;
}

const DeviceTexture* ProgramTextures::find(const TextureUse& use, const ResourceStore& resources) const {
    if (use.from == From::Keyboard && keyboard_) return &*keyboard_;
    if (const ResourceStore::Held* held = use.from == From::Pass ? resources.find(use.source) : nullptr)
        return &*held->texture;
    if (use.from != From::Input) return nullptr;
    const auto input = std::ranges::find_if(inputs_, [&](const InputTexture& other) { return other.serves(use); });
    return input == inputs_.end() ? nullptr : input->texture();
}

std::vector<Binding> ProgramTextures::bindingsOf(const Pass& pass, const ResourceStore& resources) const {
    std::vector<Binding> bindings = resources.bindingsOf(pass);
    for (const TextureUse& use : pass.textures) {
        const DeviceTexture* texture = find(use, resources);
        bindings.push_back({use.slot, Texture{(texture ? *texture : blanks_.at(use.shape)).image(), use.sampler}});
    }
    return bindings;
}

std::array<int, 3> ProgramTextures::sizeOf(const Pass& pass, std::string_view name,
                                           const ResourceStore& resources) const {
    const TextureUse* use = findNamed(pass.textures, name);
    if (const auto bySource = std::ranges::find(uses_, name, &TextureUse::source); !use && bySource != uses_.end()) {
        use = &*bySource;
    }
    const DeviceTexture* texture = use ? find(*use, resources) : nullptr;
    if (!texture) return {};
    const ImageLayout& layout = texture->layout();
    return {layout.width, layout.height, layout.shape == TextureShape::Volume ? layout.depth : 1};
}

}  // namespace kiln
