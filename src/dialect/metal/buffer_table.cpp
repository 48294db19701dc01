#include "dialect/metal/buffer_table.h"

#include <algorithm>

#include "core/text.h"

namespace kiln::metal {
namespace {

constexpr double maxDefaultBytes = 256 << 20;
constexpr int facesOfCube = 6;
constexpr int64_t defaultSide = 64;

Scalar scalarOfElement(Element element) {
    return isReal(element) ? Scalar::Float : isSigned(element) ? Scalar::Int : Scalar::Uint;
}

std::vector<Component> componentsOf(const Layout& layout) {
    std::vector<Component> components;
    forEachScalar(layout, 0, [&](uint32_t offset, Element element) {
        components.push_back({offset, scalarOfElement(element), std::min<uint32_t>(bitsOf(element), 32)});
        return components.size() < 4;
    });
    return components;
}

// With the slices of an array, and the faces of a cube, along z.
ExtentFormula imageSize(const BufferTable::Buffer& buffer, const Slot& slot) {
    const TextureForm& form = slot.form;
    const int dimensions = form.dimensions + (form.isArray ? 1 : 0);
    if (buffer.dimensions != dimensions) {
        constexpr std::array forms = {"a count", "WxH, picture or picture/N", "WxHxD"};
        failAt(buffer.location, "'{}' is bound to a {}, so its size must be {}", buffer.name, typeOfArgument(slot),
               forms.at(dimensions - 1));
    }
    ExtentFormula size = buffer.size;
    if (form.dimensions == 1) std::swap(size[1], size[2]);
    if (form.shape != TextureShape::Cube) return size;
    if (size[0] != size[1]) failAt(buffer.location, "'{}' is a cube, so its faces must be square", buffer.name);
    size[2] = size[2].number * facesOfCube;
    return size;
}

Resource resourceFor(const BufferTable::Buffer& buffer, const Slot& slot, const Program& program) {
    Resource resource{.name = buffer.name,
                      .size = buffer.size,
                      .isTopRowFirst = program.stages.front().coordinates != Coordinates::PixelsFromBottomLeft,
                      .isTransient = buffer.isDefault,
                      .location = buffer.location};
    if (slot.kind != Slot::Kind::Texture) {
        resource.kind = Resource::Kind::Buffer;
        resource.elementBytes = slot.pointee->size;
        resource.components = componentsOf(*slot.pointee);
        return resource;
    }
    resource.shape = slot.form.shape;
    resource.size = imageSize(buffer, slot);
    for (Component& component : resource.components) component.scalar = scalarOfElement(slot.form.element);
    if (buffer.hasOption("mipmap"))
        resource.levels = isReal(slot.form.element) ? Resource::Levels::Derived : Resource::Levels::Written;
    return resource;
}

void warnOfIdleOptions(const BufferTable::Buffer& buffer, Program& program) {
    static const std::set<std::string> ofFiles = {"flip", "noflip", "srgb", "raw"};
    const bool isTexture = buffer.typedBy && buffer.typedBy->kind == Slot::Kind::Texture;
    for (const std::string& option : buffer.options) {
        if (isTexture && !ofFiles.contains(option)) continue;
        program.warnings.push_back(
            {Severity::Warning,
             fmt::format("'{}' is ignored: it is for {}", option, isTexture ? "pictures read from files" : "textures"),
             buffer.location});
    }
}

}  // namespace

bool BufferTable::Buffer::hasOption(std::string_view option) const {
    return std::ranges::count(options, option) > 0;
}

BufferTable::BufferTable(const std::vector<BufferDirective>& declared) {
    for (const BufferDirective& directive : declared) buffers_.push_back({directive});
}

void BufferTable::failUndeclared(const std::string& name, const Location& location) const {
    const std::string hint = suggestion(name, names());
    failAt(location, "no buffer is named '{}'{}", name,
           !hint.empty() ? hint : fmt::format("; declare it with @buffer {} SIZE", name));
}

BufferTable::Buffer& BufferTable::addDefault(const Slot& slot) {
    BufferDirective buffer{slot.name.empty() ? "buffer" : slot.name, pictureExtent(), 2, {}, slot.position.locate()};
    while (find(buffer.name)) buffer.name += '_';
    const TextureForm& form = slot.form;
    if (slot.kind != Slot::Kind::Texture) {
        const double mostElements = maxDefaultBytes / slot.pointee->size;
        buffer.size[0] = operate("min", {buffer.size[0], mostElements});
        buffer.size[1] = operate("min", {buffer.size[1], operate("/", {mostElements, buffer.size[0]})});
        if (!slot.isIndexed) buffer.size = fixedExtent({1, 1, 1});
    } else {
        buffer.dimensions = form.dimensions + (form.isArray ? 1 : 0);
        if (form.dimensions == 1) buffer.size[1] = 1.0;
        if (form.shape == TextureShape::Cube) buffer.size = fixedExtent({4 * defaultSide, 4 * defaultSide, 1});
        if (form.shape == TextureShape::Volume) buffer.size = fixedExtent({defaultSide, defaultSide, defaultSide});
    }
    return buffers_.emplace_back(Buffer{std::move(buffer), true});
}

Resource& BufferTable::bind(Buffer& buffer, const Slot& slot, Program& program) {
    if (!canHoldBuffer(slot)) {
        failAt(buffer.location,
               "'{}' cannot be bound to '{}' on line {}, which is not a texture, a pointer or a reference", buffer.name,
               slot.name, slot.position.line);
    }
    if (!buffer.typedBy) {
        buffer.typedBy = slot;
        return program.resources.emplace_back(resourceFor(buffer, slot, program));
    }
    const Slot& first = *buffer.typedBy;
    if (typeOfArgument(first) != typeOfArgument(slot)) {
        failAt(buffer.location,
               "the arguments of '{}' disagree on its type: '{}' on line {} has {}, and '{}' on line {} has {}",
               buffer.name, first.name, first.position.line, typeOfArgument(first), slot.name, slot.position.line,
               typeOfArgument(slot));
    }
    return *findNamed(program.resources, buffer.name);
}

void BufferTable::warnOfUnused(Program& program) const {
    for (const Buffer& buffer : buffers_) {
        if (buffer.typedBy) {
            warnOfIdleOptions(buffer, program);
        } else {
            program.warnings.push_back(
                {Severity::Warning, fmt::format("no argument is bound to '{}'", buffer.name), buffer.location});
        }
    }
}

std::string typeOfArgument(const Slot& slot) {
    if (slot.kind != Slot::Kind::Texture)
        return fmt::format("{} ({} bytes)", nameOf(slot.pointee->type), slot.pointee->size);
    const TextureForm& form = slot.form;
    return fmt::format("texture{}{}<{}>",
                       form.shape == TextureShape::Cube ? "cube" : fmt::format("{}d", form.dimensions),
                       form.isArray ? "_array" : "", nameOf(numeric(form.element)));
}

bool canHoldBuffer(const Slot& slot) {
    return slot.kind == Slot::Kind::Texture || slot.pointee;
}

bool isPictureTexture(const Slot& slot) {
    return slot.kind == Slot::Kind::Texture && slot.form == TextureForm();
}

}  // namespace kiln::metal
