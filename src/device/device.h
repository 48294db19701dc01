#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "core/diagnostic.h"
#include "core/sampler.h"

namespace kiln {

// Where a buffer lives. Kernels can use all three; the host can touch only the last two.
enum class Memory { Device, Upload, Download };

class Buffer {
public:
    virtual ~Buffer() = default;
    virtual size_t size() const = 0;
    // Of an Upload or Download buffer, while no unfinished submission uses it.
    virtual std::span<std::byte> bytes() = 0;
};

enum class TexelFormat { Rgba8, RgbaFloat };

constexpr size_t bytesPerTexel(TexelFormat format) {
    return format == TexelFormat::Rgba8 ? 4 : 16;
}

struct ImageLayout {
    TextureShape shape = TextureShape::Flat;
    TexelFormat format = TexelFormat::Rgba8;
    int width = 1;
    int height = 1;
    // 1 if flat, 6 for a cube (+X, -X, +Y, -Y, +Z, -Z), or a volume's slices.
    int depth = 1;
    // Each level halves the one before, rounding down, to no less than 1. A cube keeps its six faces.
    int levels = 1;

    bool operator==(const ImageLayout&) const = default;
};

// Kernels only sample images. To change one, write a buffer and copy it.
class Image {
public:
    virtual ~Image() = default;
    virtual const ImageLayout& layout() const = 0;
};

// A compiled compute shader.
class Kernel {
public:
    virtual ~Kernel() = default;
};

struct Texture {
    std::shared_ptr<Image> image;
    Sampler sampler;
};

// The contents of a uniform block, for one dispatch.
using UniformBytes = std::vector<std::byte>;

template <typename Block>
UniformBytes uniformBytes(const Block& block) {
    const auto bytes = std::as_bytes(std::span(&block, 1));
    return {bytes.begin(), bytes.end()};
}

struct Binding {
    // The binding number in set 0. One that the kernel does not declare is ignored.
    uint32_t slot = 0;
    std::variant<std::shared_ptr<Buffer>, Texture, UniformBytes> resource;
};

struct Dispatch {
    std::shared_ptr<Kernel> kernel;
    std::vector<Binding> bindings;
    std::array<uint32_t, 3> groups = {1, 1, 1};
};

struct FillBuffer {
    std::shared_ptr<Buffer> buffer;
    uint32_t word = 0;
};

struct CopyBuffer {
    std::shared_ptr<Buffer> from;
    std::shared_ptr<Buffer> to;
    size_t size = 0;
    size_t fromOffset = 0;
    size_t toOffset = 0;
};

// Replaces one whole level with tightly packed texels: rows, then faces or slices.
struct CopyToImage {
    std::shared_ptr<Buffer> from;
    std::shared_ptr<Image> to;
    int level = 0;
};

using Command = std::variant<Dispatch, FillBuffer, CopyBuffer, CopyToImage>;

// Commands on their way. It keeps what they use alive, and its destructor waits for them.
class Submission {
public:
    virtual ~Submission() = default;
    // Blocks until they are done, and returns the seconds that the device spent on them. May be called again.
    virtual double wait() = 0;
};

struct DeviceInfo {
    // What --device takes to choose it.
    std::string id;
    std::string name;
    bool isGpu = false;
    bool hasDoubles = false;
    // Whether a linear filter works on RgbaFloat images, which Vulkan leaves optional.
    bool filtersFloats = true;
    // Whether a kernel may ask for these float controls of SPIR-V.
    bool canPreserveNan = false;
    bool canFlushDenormals = false;
    // The system resets it if a submission takes too long, which may be as little as 640 ms.
    bool hasWatchdog = false;
    int maxImageSide = 0;
    size_t maxBufferBytes = 0;
    // The driver may end loops silently after this many iterations in one invocation. 0 if it never does. Known once
    // the device is open.
    uint32_t loopLimit = 0;
};

// The device has stopped working. Everything made from it must go, and it must be opened again.
class DeviceLost : public Error {
public:
    using Error::Error;
};

// A driver's compiler has failed on a valid kernel, which another device may well run.
class KernelRejected : public Error {
public:
    using Error::Error;
};

// Runs compute kernels, and knows nothing of their meaning. Any thread may call it. It must outlive what it makes.
// New buffers and images hold anything until they are written.
class Device {
public:
    virtual ~Device() = default;
    virtual const DeviceInfo& info() const = 0;

    virtual std::shared_ptr<Buffer> createBuffer(size_t size, Memory memory) = 0;
    virtual std::shared_ptr<Image> createImage(const ImageLayout& layout) = 0;
    // Takes SPIR-V 1.3 whose workgroup is a multiple of 64 wide, one high and one deep. Fails if the device lacks
    // a feature that it uses. The caller can be interrupted meanwhile.
    virtual std::shared_ptr<Kernel> createKernel(std::span<const uint32_t> spirv) = 0;

    // Returns at once. Each command sees the results of all before it, in this and earlier submissions.
    virtual std::unique_ptr<Submission> submit(std::vector<Command> commands) = 0;
};

}  // namespace kiln
