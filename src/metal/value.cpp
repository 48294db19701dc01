#include "metal/value.h"

#include <algorithm>

namespace kiln::metal {
namespace {

bool isSameObject(const Value& one, const Value& other) {
    return same(one.data, other.data) && agree(one, other) && std::ranges::equal(one.parts, other.parts, isSameObject);
}

}  // namespace

Value dataValue(Expr data) {
    return {.kind = Value::Kind::Data, .data = std::move(data)};
}

Value placeValue(Expr place) {
    return {.kind = Value::Kind::Data, .data = std::move(place), .isPlace = true};
}

Value recordValue(std::vector<Value> parts) {
    return {.kind = Value::Kind::Record, .parts = std::move(parts)};
}

Value textureValue(Texture& texture) {
    return {.kind = Value::Kind::Texture, .texture = &texture};
}

Value samplerValue(const SamplerState& state) {
    return {.kind = Value::Kind::Sampler, .sampler = state};
}

Value shared(Value object) {
    object.isShared = true;
    return object;
}

Value pointerIntoMemory(Variable& memory, const LayoutPointer& layout, const Expr& offset) {
    return {
        .kind = Value::Kind::Pointer, .data = offset, .parts = {shared(placeValue(inMemory(memory, layout, nullptr)))}};
}

LayoutPointer pointeeInMemory(const Value& pointer) {
    if (pointer.kind != Value::Kind::Pointer) return nullptr;
    Expr view = pointer.parts[0].data;
    while (view && view->kind == Expression::Kind::Choice) view = view->operands[1];
    return view && isInMemory(view) && view->operands.empty() ? view->layout : nullptr;
}

Value pointerTo(Value object) {
    if (const Expr& place = object.data; object.isPlace && object.kind == Value::Kind::Data && isInMemory(place))
        return pointerIntoMemory(*place->variable, place->layout, place->operands[0]);
    return {.kind = Value::Kind::Pointer, .parts = {shared(std::move(object))}};
}

Value pointerInto(Value array) {
    if (const Expr& place = array.data; array.isPlace && isInMemory(place))
        return pointerIntoMemory(*place->variable, place->layout->parts[0], place->operands[0]);
    return {.kind = Value::Kind::Pointer, .data = integerLiteral(0), .parts = {shared(std::move(array))}};
}

Value read(Value object) {
    object.isPlace = object.isReadOnly = object.isShared = false;
    for (Value& part : object.parts) {
        if (!part.isShared) part = read(std::move(part));
    }
    return object;
}

Value narrowed(Value object, Expr access) {
    object.data = std::move(access);
    object.isShared = false;
    return object;
}

Value fieldOf(const Value& object, int field) {
    if (object.kind == Value::Kind::Data) return narrowed(object, member(object.data, field));
    Value part = object.parts.at(field);
    part.isShared = false;
    return part;
}

bool agree(const Value& one, const Value& other) {
    const auto partsAgree = [](const Value& a, const Value& b) {
        return a.isShared ? isSameObject(a, b) : agree(a, b);
    };
    return one.kind == other.kind && !one.data == !other.data && one.texture == other.texture &&
           one.sampler == other.sampler && one.function == other.function &&
           std::ranges::equal(one.parts, other.parts, partsAgree);
}

}  // namespace kiln::metal
