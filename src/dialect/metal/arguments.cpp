#include "dialect/metal/arguments.h"

#include <algorithm>

#include "dialect/metal/argument_comments.h"
#include "dialect/metal/buffer_arguments.h"
#include "dialect/metal/guesses.h"

namespace kiln::metal {
namespace {

// A buffer has no length of its own.
constexpr int maxBufferElements = 256;
constexpr int structuresInBuffer = 4;
constexpr size_t maxParameters = 1024;

Scalar scalarFor(Element element) {
    if (isReal(element)) return Scalar::Float;
    if (element == Element::Bool) return Scalar::Bool;
    return isSigned(element) ? Scalar::Int : Scalar::Uint;
}

Value readOnly(Value value) {
    value.isReadOnly = true;
    return value;
}

Value aggregate(const Type& type, std::vector<Value> parts) {
    if (type.isVoid()) return recordValue(std::move(parts));
    std::vector<Expr> data;
    data.reserve(parts.size());
    for (const Value& part : parts) data.push_back(part.data);
    return readOnly(dataValue(data.empty() ? zero(type) : construct(type, std::move(data))));
}

bool isCountOf(const Slot& buffer, const Slot& next) {
    const bool isWhole = next.type.isScalar() && !isReal(next.type.element) && next.type.element != Element::Bool;
    return buffer.kind == Slot::Kind::Pointer && isWhole && !next.attributes.contains("buffer");
}

class Binder {
public:
    Binder(PassBuilder& pass, std::string owner) : pass_(pass), owner_(std::move(owner)) {}

    // `name` is what the user calls it. The members of an argument go by their own names.
    Value bind(const Slot& slot, const std::string& name, bool isOutermost) {
        requireSupported(slot);
        switch (slot.kind) {
            case Slot::Kind::Struct: {
                std::vector<Value> members;
                members.reserve(slot.members.size());
                for (const Slot& member : slot.members) {
                    members.push_back(bind(member, isOutermost ? member.name : name + "." + member.name, false));
                }
                return aggregate(slot.type, std::move(members));
            }
            case Slot::Kind::Array: return bindArray(slot.members[0], name, slot.length, false);
            case Slot::Kind::Pointer:
                return slot.isIndexed ? bindAsArray(slot, name) : pointerTo(bind(slot.members[0], name, isOutermost));
            case Slot::Kind::Texture:
                if (!canBeInput(slot)) {
                    failAt(slot.position.locate(), "'{}' is a {}, which only a @buffer can be: an input is a texture2d",
                           name, typeOfArgument(slot));
                }
                return textureValue(pass_.texture(name, guessStandIn(name, pass_.program().inputs.size())));
            case Slot::Kind::Sampler: return samplerValue({.sampler = {}});
            case Slot::Kind::Layer:
                failAt(slot.position.locate(), "a SwiftUI::Layer must be the second argument of a layer effect");
            default: return readOnly(dataValue(convert(addParameter(slot, name, 0, false), slot.type)));
        }
    }

    Value bindAsArray(const Slot& slot, const std::string& name) {
        const Slot& item = slot.members[0];
        Value array = bindArray(item, name, item.type.isNumeric() ? maxBufferElements : structuresInBuffer, true);
        if (array.data && !array.isPlace) {
            array = placeValue(use(pass_.code().define(name, array.data->type, Variable::Storage::Global, array.data)));
        }
        return pointerInto(readOnly(array));
    }

    // Of the buffer that was bound last.
    Value bindCount(const Slot& buffer, const Slot& count) {
        // SwiftUI gives the length of untyped data in bytes.
        const int64_t scale = buffer.isUntyped && buffer.pointee ? buffer.pointee->size : 1;
        if (!buffer.members[0].type.isNumeric())
            return dataValue(integerLiteral(structuresInBuffer * scale, count.type.element));
        const kiln::Expression length =
            operate("*", {Source{Signal::ArrayLength, lastParameter_}, static_cast<double>(scale)});
        return dataValue(convert(pass_.uniform(count.name, numeric(Element::Int), length), count.type));
    }

private:
    Value bindArray(const Slot& item, const std::string& name, int length, bool isResizable) {
        requireSupported(item);
        if (item.type.isNumeric()) return readOnly(placeValue(addParameter(item, name, length, isResizable)));
        std::vector<Value> elements;
        elements.reserve(length);
        for (int i = 0; i < length; ++i) elements.push_back(bind(item, fmt::format("{}.{}", name, i), false));
        return aggregate(item.type.isVoid() ? Type() : arrayOf(item.type, length), std::move(elements));
    }

    Expr addParameter(const Slot& slot, const std::string& name, int length, bool isResizable) {
        const Program& program = pass_.program();
        if (program.parameters.size() == maxParameters) {
            failAt(slot.position.locate(), "the arguments make more than the limit of {} parameters", maxParameters);
        }
        Type type = slot.type;
        if (bitsOf(type.element) == 64) {
            if (length > 0) failAt(slot.position.locate(), "Kiln cannot supply an array of 64-bit integers");
            type = type.with(isSigned(type.element) ? Element::Int : Element::Uint);
        }
        Parameter parameter{.name = name,
                            .type = {scalarFor(type.element), type.rows, type.columns, length},
                            .isColor = type == numeric(Element::Half, 4),
                            .isPremultiplied = program.alpha == Alpha::Premultiplied,
                            .isResizable = isResizable};
        guessValue(parameter, static_cast<int>(std::ranges::count_if(program.parameters, &Parameter::isColor)));
        if (slot.defaultValue) parameter.value = Numbers{*slot.defaultValue};
        readArgumentComment(parameter, slot.position.locate());
        if (slot.defaultValue && isOutsideRange(parameter)) parameter.range.reset();
        Expr uniform = pass_.parameter(std::move(parameter), length > 0 ? arrayOf(type, length) : type, owner_);
        lastParameter_ = pass_.nameOfParameter(uniform);
        if (!slot.defaultValue) pass_.draft().guessed.insert(lastParameter_);
        return uniform;
    }

    PassBuilder& pass_;
    std::string owner_;
    std::string lastParameter_;
};

}  // namespace

bool canBeInput(const Slot& texture) {
    return texture.form.shape == TextureShape::Flat && texture.form.dimensions == 2 && !texture.form.isArray;
}

void requireSupported(const Slot& slot) {
    if (slot.kind == Slot::Kind::Unsupported) throw Error(slot.errors);
}

std::vector<Value> bindArguments(PassBuilder& pass, const std::vector<Slot>& slots) {
    std::vector<Value> values;
    while (values.size() < slots.size()) {
        const size_t number = values.size();
        const Slot& slot = slots[number];
        const std::string name = slot.name.empty() ? fmt::format("argument{}", number + 1) : slot.name;
        Binder binder(pass, name);
        const bool hasCount = number + 1 < slots.size() && isCountOf(slot, slots[number + 1]);
        BufferTable::Buffer* buffer = canHoldBuffer(slot) ? pass.draft().buffers.find(slot.name) : nullptr;
        if (buffer && !buffer->isDefault) {
            values.push_back(bindBuffer(pass, slot, *buffer));
            if (hasCount) values.push_back(dataValue(convert(elementCountOf(pass, *buffer), slots[number + 1].type)));
        } else if (hasCount) {
            values.push_back(binder.bindAsArray(slot, name));
            values.push_back(binder.bindCount(slot, slots[number + 1]));
        } else {
            values.push_back(binder.bind(slot, name, true));
        }
    }
    return values;
}

}  // namespace kiln::metal
