#pragma once

#include "program/program.h"
#include "render/device_texture.h"

namespace kiln {

// The resources of a Program, on a device. Each is a buffer, which passes write. One that is read through a sampler
// also has an image, to which the buffer is copied after each write.
class ResourceStore {
public:
    struct Held {
        std::string name;
        Extent extent = {};
        int levels = 1;
        std::shared_ptr<Buffer> memory;
        // For BufferUse::Access::ReadEarlier.
        std::shared_ptr<Buffer> earlier;
        std::optional<DeviceTexture> texture;
    };

    explicit ResourceStore(Math math) : math_(math) {}

    // Begins a frame. A resource that is transient, or whose size has changed, is zero. Returns whether one that lasts
    // was made anew.
    bool beginFrame(WorkQueue& queue, const Program& program, const Moment& moment);

    void prepare(WorkQueue& queue, const Pass& pass);
    // Brings the mip levels and the image of a resource up to date with what has been written to it.
    void noteWrite(WorkQueue& queue, const Resource& resource);

    // Null before the first frame.
    const Held* find(std::string_view name) const { return findNamed(held_, name); }
    std::vector<Binding> bindingsOf(const Pass& pass) const;

    std::vector<std::byte> download(WorkQueue& queue, std::string_view name) const;
    // `bytes` is as large as the resource's memory.
    void upload(WorkQueue& queue, const Resource& resource, std::span<const std::byte> bytes);

private:
    Held allocate(Device& device, const Program& program, const Resource& resource, const Extent& extent) const;

    Math math_;
    std::vector<Held> held_;
};

}  // namespace kiln
