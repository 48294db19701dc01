#include "render/program_textures.h"

#include <algorithm>

namespace kiln {

using From = TextureUse::From;

namespace {

ImageLayout layoutOf(TextureShape shape, TexelFormat format, Size size) {
    return {shape, format, size.width, size.height, shape == TextureShape::Cube ? 6 : 1};
}

}  // namespace

ProgramTextures::ProgramTextures(const Program& program, std::span<const Pass> passes, Math math) : math_(math) {
    for (const Pass& pass : passes) {
        uses_.insert(uses_.end(), pass.textures.begin(), pass.textures.end());
        if (!pass.target.empty() && !findNamed(canvases_, pass.target)) canvases_.push_back({pass.target});
    }
    for (const TextureUse& use : uses_) {
        const Input* input = use.from == From::Input ? findNamed(program.inputs, use.source) : nullptr;
        if (input && std::ranges::none_of(inputs_, [&](const InputTexture& other) { return other.serves(use); })) {
            inputs_.emplace_back(*input, use, mipmapsOf(From::Input, use.source), math);
        }
    }
}

Mipmaps ProgramTextures::mipmapsOf(From from, std::string_view source) const {
    const bool areRead = std::ranges::any_of(uses_, [&](const TextureUse& use) {
        return use.from == from && use.source == source && use.sampler.mips != MipFilter::None;
    });
    if (!areRead) return Mipmaps::None;
    return math_ == Math::Portable ? Mipmaps::Portable : Mipmaps::Native;
}

void ProgramTextures::advance(WorkQueue& queue, const Program& program, const Moment& moment) {
    for (InputTexture& input : inputs_) input.advance(queue, moment);
    for (Canvas& canvas : canvases_) {
        const Target& target = *findNamed(program.targets, canvas.name);
        const Size size = target.size ? target.size(moment.size, program.parameters) : moment.size;
        if (!canvas.texture || Size{canvas.texture->layout().width, canvas.texture->layout().height} != size) {
            resize(queue, canvas, target, size);
        }
    }
    for (const TextureUse& use : uses_) {
        if (use.from == From::Keyboard) showKeys(queue, moment.keys);
        if (find(use) || blanks_.contains(use.shape)) continue;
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

bool ProgramTextures::inheritCanvases(ProgramTextures& earlier) {
    const auto isAlike = [&](const Canvas& mine, const Canvas& theirs) {
        return mine.name == theirs.name && mipmapsOf(From::Pass, mine.name) == earlier.mipmapsOf(From::Pass, mine.name);
    };
    if (!std::ranges::equal(canvases_, earlier.canvases_, isAlike)) return false;
    canvases_.swap(earlier.canvases_);
    return true;
}

void ProgramTextures::resize(WorkQueue& queue, Canvas& canvas, const Target& target, Size size) const {
    canvas.texture.emplace(queue.device(), layoutOf(target.shape, TexelFormat::RgbaFloat, size),
                           mipmapsOf(From::Pass, target.name), fmt::format("the buffer '{}'", target.name));
    canvas.colors = queue.device().createBuffer(canvas.texture->byteCount(), Memory::Device);
    queue.add(FillBuffer{canvas.colors, 0});
    canvas.texture->fillFrom(queue, canvas.colors);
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

const DeviceTexture* ProgramTextures::find(const TextureUse& use) const {
    if (use.from == From::Keyboard && keyboard_) return &*keyboard_;
    if (const Canvas* canvas = use.from == From::Pass ? findNamed(canvases_, use.source) : nullptr)
        return &*canvas->texture;
    if (use.from != From::Input) return nullptr;
    const auto input = std::ranges::find_if(inputs_, [&](const InputTexture& other) { return other.serves(use); });
    return input == inputs_.end() ? nullptr : &input->texture();
}

std::vector<Binding> ProgramTextures::bindingsOf(const Pass& pass) const {
    std::vector<Binding> bindings;
    for (const TextureUse& use : pass.textures) {
        const DeviceTexture* texture = find(use);
        bindings.push_back({use.slot, Texture{(texture ? *texture : blanks_.at(use.shape)).image(), use.sampler}});
    }
    return bindings;
}

std::array<int, 3> ProgramTextures::sizeOf(const Pass& pass, std::string_view name) const {
    const TextureUse* use = findNamed(pass.textures, name);
    if (const auto bySource = std::ranges::find(uses_, name, &TextureUse::source); !use && bySource != uses_.end()) {
        use = &*bySource;
    }
    const DeviceTexture* texture = use ? find(*use) : nullptr;
    if (!texture) return {};
    const ImageLayout& layout = texture->layout();
    return {layout.width, layout.height, layout.shape == TextureShape::Volume ? layout.depth : 1};
}

}  // namespace kiln
