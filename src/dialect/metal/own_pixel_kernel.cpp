// Kernels that run as pixel passes, since each thread writes only its own pixel of one texture.
#include <algorithm>

#include "dialect/metal/arguments.h"
#include "dialect/metal/kernel_pass.h"
#include "dialect/metal/thread_grid.h"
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

Texture& makeOutput(PassBuilder& pass, const KernelCall& call, size_t index, const Expr& pixel) {
    Builder& code = pass.code();
    const Slot& slot = call.kernel.parameters[index];
    const bool isBuffer = call.buffers[index] != nullptr;
    // A kernel that changes a picture in place starts from an input.
    Texture& output = isBuffer
                          ? *bindKernelArgument(pass, call, index).texture
                          : pass.texture(slot.name, slot.isReadable ? std::optional(StandIn::FirstCard) : std::nullopt);
    output.pixels = pass.pixels();
    output.ownPixel = &code.define("thread_position", numeric(Element::Uint, 2), Variable::Storage::Global);
    output.output = &code.define("written_color", floats(4), Variable::Storage::Global);
    code.assign(use(*output.ownPixel), convert(isBuffer ? pixel : pass.fromTop(pixel), output.ownPixel->type));
    code.assign(use(*output.output), isBuffer || slot.isReadable ? sampleOwnPixel(code, output) : zero(floats(4)));
    return output;
}

Expr gridArgument(const Slot& slot, const Texture& output) {
    const bool isPosition = slot.attributes.contains("thread_position_in_grid");
    const bool isSize = slot.attributes.contains("threads_per_grid") || slot.attributes.contains("grid_size");
    if (!isPosition && !isSize) failAt(slot.position.locate(), "'{}' needs threads in groups", slot.name);
    if (!slot.type.isVector()) failAt(slot.position.locate(), "'{}' does not have x and y", slot.name);
    const Expr value = isPosition ? use(*output.ownPixel) : output.pixels;
    return convert(construct(numeric(Element::Uint, 4), {value, integerLiteral(isSize ? 1 : 0), integerLiteral(0)}),
                   slot.type);
}

void checkWrites(const Texture& output, const Signature& function) {
    if (output.writtenPixels.empty()) {
        failAt(function.position.locate(), "'{}' never writes to '{}'", function.name, output.name);
    }
    for (const auto& [pixel, position] : output.writtenPixels) {
        if (comesFrom(pixel, 0, *output.ownPixel, 0) && comesFrom(pixel, 1, *output.ownPixel, 1)) continue;
        failAt(position.locate(), "this writes another pixel than the one at [[thread_position_in_grid]]");
    }
}

}  // namespace

Pass buildOwnPixelPass(Draft& draft, const KernelCall& call) {
    const Signature& kernel = call.kernel;
    const std::vector<Slot>& slots = kernel.parameters;
    const auto target =
        std::ranges::find_if(slots, [](const Slot& slot) { return slot.isWritable && isPictureTexture(slot); });
    if (target == slots.end()) failAt(kernel.position.locate(), "'{}' writes no texture2d of floats", kernel.name);
    const auto targetIndex = static_cast<size_t>(target - slots.begin());
    const BufferTable::Buffer* buffer = call.buffers[targetIndex];
    if (buffer &&
        (call.firstWritable() != targetIndex || call.directive.threads.value_or(buffer->size) != buffer->size))
        failAt(call.directive.location, "'{}' does not have a thread for each pixel of '{}'", kernel.name,
               buffer->name);

    PassBuilder builder(draft);
    Pass pass = builder.build(kernel.name, [&](const Expr& pixel) {
        Texture& output = makeOutput(builder, call, targetIndex, pixel);
        std::vector<Value> arguments;
        for (const Slot& slot : slots) {
            requireSupported(slot);
            if (isThreadgroupMemory(slot)) failAt(slot.position.locate(), "'{}' is threadgroup memory", slot.name);
            arguments.push_back(&slot == &*target        ? textureValue(output)
                                : isThreadArgument(slot) ? dataValue(gridArgument(slot, output))
                                                         : bindKernelArgument(builder, call, arguments.size()));
        }
        builder.lowering().call(kernel, std::move(arguments));
        if (const auto& misuse = builder.lowering().fragmentOnlyUse()) throw Error({*misuse});
        checkWrites(output, kernel);
        return use(*output.output);
    });
    if (buffer) pass.target = buffer->name;
    return pass;
}

}  // namespace kiln::metal
