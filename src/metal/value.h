#pragma once

#include <map>
#include <optional>

#include "core/sampler.h"
#include "metal/ir.h"

namespace kiln::metal {

struct SamplerState {
    Sampler sampler{.filter = Filter::Nearest};
    bool usesPixels = false;
    // Apart from `sampler`, since inputs have one level.
    MipFilter mips = MipFilter::None;

    auto operator<=>(const SamplerState&) const = default;
};

// What the type of a texture says of it.
struct TextureForm {
    TextureShape shape = TextureShape::Flat;
    // Of its coordinates: a cube is read with two, and a face.
    int dimensions = 2;
    bool isArray = false;
    // Float stands for half too, and Int and Uint for the narrower ones.
    Element element = Element::Float;

    bool operator==(const TextureForm&) const = default;
};

// A texture or a layer that the host passes to an entry point.
struct Texture {
    std::string name;
    // For a layer: the view's size in points and in pixels. For a kernel's output: `pixels` alone.
    Expr points;
    Expr pixels;
    // For a layer whose samples are limited or measured: the float2 that holds the position being shaded, the
    // furthest that a sample may be from it, and the float2 that holds the furthest that any has been.
    Variable* origin = nullptr;
    Expr maxOffset;
    Variable* furthestOffset = nullptr;
    // For a kernel's output: the variable that holds this thread's pixel, and the one that says where that is.
    Variable* output = nullptr;
    Variable* ownPixel = nullptr;
    // For an image that lies in a buffer.
    Variable* memory = nullptr;
    TextureForm form;
    // What the host says of sampling it, whatever the sampler is.
    std::optional<Filter> filter;
    std::optional<Wrap> wrap;

    // The rest is filled in by lowering. There is one uniform for each way that it is sampled.
    std::map<Sampler, Variable*> uniforms;
    bool isSampledByPixels = false;
    bool isSampledByShare = false;
    std::vector<std::pair<Expr, Position>> writtenPixels;
    bool isWrittenBelowLevelZero = false;
};

// What a C++ expression comes to while lowering. Only `data` is left for run time: which object a pointer or a
// reference leads to, and which texture, sampler or function is meant, are all known here.
struct Value {
    enum class Kind {
        Nothing,
        Data,
        Pointer,  // to parts[0], or, with `data`, to that element of it; in memory, `data` is the offset
        Record,   // a closure, structure or array that holds more than data, as its parts
        Texture,
        Sampler,
        Function,
    };

    Kind kind = Kind::Nothing;
    Expr data;
    // `data` names storage, and is not just a value.
    bool isPlace = false;
    bool isReadOnly = false;
    // This part is an object elsewhere, which a copy of the whole goes on sharing.
    bool isShared = false;
    std::vector<Value> parts;
    Texture* texture = nullptr;
    SamplerState sampler;
    const void* function = nullptr;
};

Value dataValue(Expr data);
Value placeValue(Expr place);
Value recordValue(std::vector<Value> parts);
Value textureValue(Texture& texture);
Value samplerValue(const SamplerState& state);
Value shared(Value object);
Value pointerTo(Value object);
Value pointerInto(Value array);
Value pointerIntoMemory(Variable& memory, const LayoutPointer& layout, const Expr& offset);
// What a pointer into memory points at. Null for any other value.
LayoutPointer pointeeInMemory(const Value& pointer);

// A copy of the object, as it is now.
Value read(Value object);

// `object`, narrowed to the member, lanes or element that `access` picks.
Value narrowed(Value object, Expr access);
Value fieldOf(const Value& object, int field);

// Whether two values agree in all that is known while lowering, so that one can be assigned to the other.
bool agree(const Value& one, const Value& other);

}  // namespace kiln::metal
