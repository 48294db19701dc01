// Image kernels, with one thread to each pixel of the texture that they write.
#include <algorithm>

#include "dialect/metal/arguments.h"
#include "dialect/metal/guesses.h"
#include "dialect/metal/kinds.h"
#include "metal/textures.h"

namespace kiln::metal {
namespace {

using Kind = Expression::Kind;

// Whether a lane of `value` is, on every path, the lane `wanted` of `origin`.
bool comesFrom(const Expr& value, int lane, const Variable& origin, int wanted) {
    switch (value->kind) {
        case Kind::Convert: return comesFrom(value->operands[0], lane, origin, wanted);
        case Kind::Swizzle: return comesFrom(value->operands[0], value->indices[lane], origin, wanted);
        case Kind::Variable: {
            const Variable& variable = *value->variable;
            if (&variable == &origin) return lane == wanted;
            const auto follows = [&](const Expr& source) { return comesFrom(source, lane, origin, wanted); };
            return !variable.isWritten && !variable.sources.empty() && std::ranges::all_of(variable.sources, follows);
        }
        case Kind::Construct:
            for (const Expr& part : value->operands) {
                if (lane < part->type.rows) return comesFrom(part, lane, origin, wanted);
                lane -= part->type.rows;
            }
            return false;
        default: return false;
    }
}

Texture& makeOutput(PassBuilder& pass, const Slot& slot, const Expr& pixel) {
    Builder& code = pass.code();
    // A kernel that changes a picture in place starts from an input.
    Texture& output = pass.texture(slot.name, slot.isReadable ? std::optional(StandIn::FirstCard) : std::nullopt);
    output.pixels = pass.pixels();
    output.ownPixel = &code.define("thread_position", numeric(Element::Uint, 2), Variable::Storage::Global);
    output.output = &code.define("written_color", floats(4), Variable::Storage::Global);
    code.assign(use(*output.ownPixel), convert(pass.fromTop(pixel), output.ownPixel->type));
    code.assign(use(*output.output), slot.isReadable ? sampleOwnPixel(code, output) : zero(floats(4)));
    return output;
}

// Null if the app supplies it.
Expr gridArgument(const Slot& slot, const Texture& output) {
    const auto inGrid = [&](const Expr& value, int depth) {
        if (!slot.type.isVector()) {
            failAt(slot.position.locate(), "Kiln runs a kernel over a picture, so '{}' must have x and y", slot.name);
        }
        return convert(construct(numeric(Element::Uint, 4), {value, integerLiteral(depth), integerLiteral(0)}),
                       slot.type);
    };
    for (const std::string& attribute : slot.attributes) {
        if (attribute == "thread_position_in_grid") return inGrid(use(*output.ownPixel), 0);
        if (attribute == "threads_per_grid" || attribute == "grid_size") return inGrid(output.pixels, 1);
        if (attribute.find("group") != std::string::npos || attribute.starts_with("thread_")) {
            failAt(slot.position.locate(), "Kiln cannot run [[{}]]: its threads are not in groups", attribute);
        }
    }
    return nullptr;
}

void checkWrites(const Texture& output, const Signature& function) {
    if (output.writtenPixels.empty()) {
        failAt(function.position.locate(), "'{}' never writes to '{}'", function.name, output.name);
    }
    for (const auto& [pixel, position] : output.writtenPixels) {
        if (comesFrom(pixel, 0, *output.ownPixel, 0) && comesFrom(pixel, 1, *output.ownPixel, 1)) continue;
        failAt(position.locate(), "Kiln cannot run a write to any pixel but the one at [[thread_position_in_grid]]");
    }
}

}  // namespace

void buildKernel(Library& library, const Signature& function, Program& program) {
    const std::vector<Slot>& slots = function.parameters;
    for (const Slot& slot : slots) {
        requireSupported(slot);
        std::ranges::for_each(slot.members, requireSupported);
    }
    const auto target = std::ranges::find_if(slots, &Slot::isWritable);
    if (target == slots.end()) {
        failAt(function.position.locate(), "Kiln cannot run '{}', a kernel that writes no texture2d", function.name);
    }
    program.coordinates = Coordinates::PixelsFromTopLeft;

    PassBuilder pass(library, program);
    program.passes.push_back(pass.build(function.name, [&](const Expr& pixel) {
        Texture& output = makeOutput(pass, *target, pixel);
        std::vector<Value> arguments;
        for (const Slot& slot : slots) {
            if (&slot == &*target) {
                arguments.push_back(textureValue(output));
            } else {
                const Expr fromGrid = gridArgument(slot, output);
                arguments.push_back(fromGrid ? dataValue(fromGrid) : bindArguments(pass, {slot})[0]);
            }
        }
        pass.lowering().call(function, std::move(arguments));
        if (const auto& misuse = pass.lowering().fragmentOnlyUse()) throw Error({*misuse});
        checkWrites(output, function);
        return use(*output.output);
    }));
}

}  // namespace kiln::metal
