#include "dialect/metal/kernel_pass.h"

#include <cmath>

#include "core/text.h"
#include "dialect/metal/arguments.h"
#include "dialect/metal/buffer_arguments.h"
#include "dialect/metal/kinds.h"
#include "dialect/metal/thread_grid.h"

namespace kiln::metal {
namespace {

// An app gives its length. Here that is an element for each thread, unless the directive says ARGUMENT=COUNT.
Value bindThreadgroupMemory(PassBuilder& pass, const Slot& slot, const PassDirective& directive, const Grid& grid) {
    double count = slot.kind == Slot::Kind::Pointer ? static_cast<double>(countOf(grid.group)) : 1;
    constexpr double mostByDefault = 16384;
    count = std::min(count, std::max(mostByDefault / slot.pointee->size, 1.0));
    if (const PassDirective::Binding* given = findNamed(directive.bindings, slot.name)) {
        count = parseNumber(given->buffer).value_or(0);
        if (count < 1 || count > 1e6)
            failAt(directive.location, "'{0}' is threadgroup memory, so it takes a count of elements, as in {0}=256",
                   slot.name);
    }
    pass.code().position = slot.position;
    Variable& memory =
        pass.code().defineThreadgroupMemory(slot.name, static_cast<uint64_t>(count) * slot.pointee->size);
    return bindMemory(pass, slot, memory);
}

ExtentFormula threadsOf(Draft& draft, const KernelCall& call) {
    if (call.directive.threads) return *call.directive.threads;
    const std::optional<size_t> first = call.firstWritable();
    if (!first) {
        failAt(call.directive.location, "'{}' can write no buffer, so say how many threads it has: threads SIZE",
               call.kernel.name);
    }
    const Slot& slot = call.kernel.parameters[*first];
    ExtentFormula threads = draft.buffers.bind(*call.buffers[*first], slot, draft.program).size;
    if (slot.kind == Slot::Kind::Texture && slot.form.dimensions == 1) std::swap(threads[1], threads[2]);
    return threads;
}

}  // namespace

std::optional<size_t> KernelCall::firstWritable() const {
    for (size_t i = 0; i < buffers.size(); ++i) {
        if (buffers[i] && kernel.parameters[i].isWritable) return i;
    }
    return std::nullopt;
}

bool isConstantFor(const Slot& slot, const PassDirective::Binding& binding) {
    return slot.kind == Slot::Kind::Data && !slot.isWritable && slot.type.isNumeric() && parseNumber(binding.buffer);
}

bool isThreadgroupMemory(const Slot& slot) {
    return slot.pointee && slot.attributes.contains("threadgroup");
}

Value bindKernelArgument(PassBuilder& pass, const KernelCall& call, size_t index) {
    const Slot& slot = call.kernel.parameters[index];
    if (call.buffers[index]) return bindBuffer(pass, slot, *call.buffers[index]);
    if (const PassDirective::Binding* binding = findNamed(call.directive.bindings, slot.name)) {
        const double number = parseNumber(binding->buffer).value_or(0);
        const Element element = slot.type.element;
        if (!isReal(element) && (number != std::floor(number) || std::abs(number) >= 0x1p32))
            failAt(call.directive.location, "'{}' is a {}, which cannot be {}", slot.name, nameOf(slot.type),
                   binding->buffer);
        return dataValue(
            convert(isReal(element) ? realLiteral(number) : integerLiteral(std::llround(number), element), slot.type));
    }
    if (pass.draft().isEpisode() && isHostsUniforms(slot)) return bindHostsUniforms(pass, slot, Signal::Size);
    return bindArguments(pass, {slot})[0];
}

Pass buildComputePass(Draft& draft, const KernelCall& call) {
    PassBuilder pass(draft);
    ThreadGrid threads(pass, call.kernel, threadsOf(draft, call), call.directive.group);
    return threads.build([&] {
        std::vector<Value> arguments;
        for (const Slot& slot : call.kernel.parameters) {
            if (const Expr fromGrid = threads.argumentFor(slot)) {
                arguments.push_back(dataValue(fromGrid));
            } else if (isThreadgroupMemory(slot)) {
                arguments.push_back(bindThreadgroupMemory(pass, slot, call.directive, threads.grid()));
            } else {
                arguments.push_back(bindKernelArgument(pass, call, arguments.size()));
            }
        }
        pass.lowering().call(call.kernel, std::move(arguments));
        if (const auto& misuse = pass.lowering().fragmentOnlyUse()) throw Error({*misuse});
    });
}

}  // namespace kiln::metal
