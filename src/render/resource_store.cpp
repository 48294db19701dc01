#include "render/resource_store.h"

#include <algorithm>

namespace kiln {
namespace {

// The elements of the levels before this one.
int64_t startOfLevel(const Extent& extent, TextureShape shape, int level) {
    int64_t start = 0;
    for (int earlier = 0; earlier < level; ++earlier) start += countOf(extentOfLevel(extent, shape, earlier));
    return start;
}

void checkFits(const Resource& resource, const Extent& extent, size_t bytes, const DeviceInfo& device) {
    const size_t limit = resource.kind == Resource::Kind::Buffer ? std::min(device.maxBufferBytes, maxBufferBytes)
                                                                 : device.maxBufferBytes;
    if (bytes <= limit) return;
    failAt(resource.location, "the buffer '{}' is too large for {}: it is {} and takes {} MiB, and the limit is {} MiB",
           resource.name, device.name, format(extent), divideRoundingUp(bytes, size_t{1} << 20), limit >> 20);
}

}  // namespace

ResourceStore::Held ResourceStore::allocate(Device& device, const Program& program, const Resource& resource,
                                            const Extent& extent) const {
    Held held{resource.name, extent};
    if (resource.levels != Resource::Levels::One) held.levels = fullLevelCount(extent, resource.shape);
    const auto elements = static_cast<size_t>(startOfLevel(extent, resource.shape, held.levels));
    const size_t bytes = divideRoundingUp(elements * resource.elementBytes, size_t{4}) * 4;
    checkFits(resource, extent, bytes, device.info());
    held.memory = device.createBuffer(bytes, Memory::Device);

    std::vector<TextureUse> samplings;
    for (const Pass& pass : program.passes) {
        std::ranges::copy_if(pass.textures, std::back_inserter(samplings), [&](const TextureUse& use) {
            return use.from == TextureUse::From::Pass && use.source == resource.name;
        });
        const bool readsEarlier = std::ranges::any_of(pass.buffers, [&](const BufferUse& use) {
            return use.resource == resource.name && use.access == BufferUse::Access::ReadEarlier;
        });
        if (readsEarlier && !held.earlier) held.earlier = device.createBuffer(bytes, Memory::Device);
    }
    if (samplings.empty()) return held;
    const auto side = [&](size_t axis) { return static_cast<int>(extent.at(axis)); };
    held.texture.emplace(device, ImageLayout{resource.shape, TexelFormat::RgbaFloat, side(0), side(1), side(2)},
                         mipmapsFor(samplings, math_), fmt::format("the buffer '{}'", resource.name));
    return held;
}

bool ResourceStore::beginFrame(WorkQueue& queue, const Program& program, const Moment& moment) {
    bool isAnyNew = false;
    held_.resize(program.resources.size());
    for (size_t i = 0; i < held_.size(); ++i) {
        const Resource& resource = program.resources[i];
        Held& held = held_[i];
        const Extent extent = extentAt(resource.size, program, moment);
        const bool isNew = held.extent != extent;
        if (!isNew && !resource.isTransient) continue;
        isAnyNew = isAnyNew || !resource.isTransient;
        if (isNew) held = allocate(queue.device(), program, resource, extent);
        queue.settle();
        queue.add(FillBuffer{held.memory, 0});
        if (held.texture) held.texture->fillFrom(queue, held.memory);
    }
    return isAnyNew;
}

void ResourceStore::prepare(WorkQueue& queue, const Pass& pass) {
    for (const BufferUse& use : pass.buffers) {
        if (use.access != BufferUse::Access::ReadEarlier) continue;
        const Held& held = *find(use.resource);
        queue.settle();
        queue.add(CopyBuffer{held.memory, held.earlier, held.memory->size()});
    }
}

void ResourceStore::noteWrite(WorkQueue& queue, const Resource& resource) {
    Held& held = *findNamed(held_, resource.name);
    const auto levelOf = [&](int level) {
        return LevelInBuffer{held.memory, extentOfLevel(held.extent, resource.shape, level),
                             startOfLevel(held.extent, resource.shape, level)};
    };
    for (int level = 1; level < held.levels && resource.levels == Resource::Levels::Derived; ++level) {
        halveLevel(queue, levelOf(level - 1), levelOf(level), TexelFormat::RgbaFloat, math_ == Math::Portable);
    }
    if (held.texture) held.texture->fillFrom(queue, held.memory);
}

std::vector<Binding> ResourceStore::bindingsOf(const Pass& pass) const {
    std::vector<Binding> bindings;
    for (const BufferUse& use : pass.buffers) {
        const Held& held = *find(use.resource);
        bindings.push_back({use.slot, use.access == BufferUse::Access::ReadEarlier ? held.earlier : held.memory});
    }
    return bindings;
}

std::vector<std::byte> ResourceStore::download(WorkQueue& queue, std::string_view name) const {
    const std::shared_ptr<Buffer>& memory = find(name)->memory;
    const std::shared_ptr<Buffer> onHost = queue.device().createBuffer(memory->size(), Memory::Download);
    queue.wait(queue.submit(CopyBuffer{memory, onHost, memory->size()}));
    return {onHost->bytes().begin(), onHost->bytes().end()};
}

void ResourceStore::upload(WorkQueue& queue, const Resource& resource, std::span<const std::byte> bytes) {
    Held& held = *findNamed(held_, resource.name);
    const std::shared_ptr<Buffer> onHost = queue.device().createBuffer(bytes.size(), Memory::Upload);
    std::ranges::copy(bytes, onHost->bytes().begin());
    queue.settle();
    queue.add(CopyBuffer{onHost, held.memory, bytes.size()});
    if (held.texture) held.texture->fillFrom(queue, held.memory);
}

}  // namespace kiln
