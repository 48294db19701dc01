#include "dialect/metal/buffer_arguments.h"

namespace kiln::metal {
namespace {

void applyOptions(const BufferTable::Buffer& buffer, Texture& texture) {
    static const std::map<std::string, Filter> filters = {
        {"nearest", Filter::Nearest}, {"linear", Filter::Linear}, {"mipmap", Filter::Linear}};
    static const std::map<std::string, Wrap> wraps = {
        {"clamp", Wrap::Clamp}, {"repeat", Wrap::Repeat}, {"mirror", Wrap::Mirror}};
    for (const std::string& option : buffer.options) {
        if (filters.contains(option)) texture.filter = filters.at(option);
        if (wraps.contains(option)) texture.wrap = wraps.at(option);
    }
}

}  // namespace

Value bindMemory(PassBuilder& pass, const Slot& slot, Variable& memory) {
    const Value pointer = pointerIntoMemory(memory, slot.pointee, integerLiteral(0));
    return slot.kind == Slot::Kind::Pointer ? pointer : pass.code().dereference(pointer);
}

Value bindBuffer(PassBuilder& pass, const Slot& slot, BufferTable::Buffer& buffer) {
    Draft& draft = pass.draft();
    const Resource& resource = draft.buffers.bind(buffer, slot, draft.program);
    if (draft.isForPage && (!isPictureTexture(slot) || resource.levels != Resource::Levels::One))
        failAt(buffer.location, "'{}' is not a texture2d of floats with one level", buffer.name);

    if (slot.kind == Slot::Kind::Texture) {
        Texture& texture = pass.texture(buffer.name, std::nullopt);
        texture.form = slot.form;
        if (!draft.isForPage) texture.memory = &pass.memory(resource, slot.isWritable);
        applyOptions(buffer, texture);
        return textureValue(texture);
    }
    return bindMemory(pass, slot, pass.memory(resource, slot.isWritable));
}

Expr elementCountOf(PassBuilder& pass, const BufferTable::Buffer& buffer) {
    const Expr size = pass.signal(buffer.name + "_size", numeric(Element::Int, 4),
                                  {.signal = Signal::ResourceSize, .subject = buffer.name});
    return binary("*", binary("*", swizzle(size, {0}), swizzle(size, {1})), swizzle(size, {2}));
}

}  // namespace kiln::metal
