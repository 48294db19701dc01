#pragma once

#include <map>

#include "core/sampler.h"
#include "metal/ir.h"

namespace kiln::metal {

struct SamplerState {
    Sampler sampler{.filter = Filter::Nearest};
    bool usesPixels = false;

    auto operator<=>(const SamplerState&) const = default;
};

// A texture or a layer that the host passes to an entry point.
struct Texture {
    std::string name;
    // For a layer: the view's size in points and in pixels. For a kernel's output: `pixels` alone.
    Expr points;
    Expr pixels;
    // For a kernel's output: the variable that holds this thread's pixel, and the one that says where that is.
    Variable* output = nullptr;
    Variable* ownPixel = nullptr;

    // The rest is filled in by lowering. There is one uniform for each way that it is sampled.
    std::map<Sampler, Variable*> uniforms;
    bool isSampledByPixels = false;
    bool isSampledByShare = false;
    std::vector<std::pair<Expr, Position>> writtenPixels;
};

// What a C++ expression comes to while lowering. Only `data` is left for run time: which object a pointer or a
// reference leads to, and which texture, sampler or function is meant, are all known here.
struct Value {
    enum class Kind {
        Nothing,
        Data,
        Pointer,  // to parts[0], or, with `data`, to that element of it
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

// A copy of the object, as it is now.
Value read(Value object);

// `object`, narrowed to the member, lanes or element that `access` picks.
Value narrowed(Value object, Expr access);
Value fieldOf(const Value& object, int field);

// Whether two values agree in all that is known while lowering, so that one can be assigned to the other.
bool agree(const Value& one, const Value& other);

}  // namespace kiln::metal
