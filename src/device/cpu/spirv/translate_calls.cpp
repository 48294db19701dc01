#include <algorithm>
#include <utility>

#include "device/cpu/spirv/translator.h"

namespace kiln::cpu::spirv {
namespace {

// A real call costs about as much as 25 operations, in registers saved and restored. So a function is copied into
// its callers until the copies reach a budget, which is the larger the more a call would slow it.
int inliningBudget(int size) {
    if (size < 12) return INT32_MAX;
    if (size < 50) return 2500;
    return size < 600 ? 1000 : 0;
}

bool canShare(const std::vector<Operand>& arguments) {
    return std::ranges::all_of(arguments, [](const Operand& argument) {
        const Pointer& pointer = argument.pointer;
        return pointer.space == Space::None || pointer.space == Space::Texture ||
               (pointer.space == Space::Slots && pointer.dynamicOffset == noValue);
    });
}

}  // namespace

Scalars Translator::call(Unit& unit, const Function& function, const std::vector<Operand>& arguments) {
    if (&unit == &library_) {
        if (auto result = libraryIntrinsic(function, arguments)) return std::move(*result);
    }
    const bool isCalledOnce = &unit == &kernel_ && function.callSites == 1;
    if (!canShare(arguments) || function.reachesBarrier) return callInline(unit, function, arguments);

    FunctionNotes& notes = functions_[&function];
    const Scalars inputs = inputsOf(unit, function, arguments);
    if (notes.commonInputs.empty()) notes.commonInputs = inputs;
    for (size_t index = 0; index < inputs.size(); ++index) {
        Value& common = notes.commonInputs[index];
        if (common != inputs[index] || !builder_.isInvariant(common)) common = noValue;
    }

    const int inlined = inlinedWork_[&function];
    const auto mayInline = [&] {
        return (isCalledOnce && inlined == 0) || inlined + notes.size <= inliningBudget(notes.size);
    };
    if (function.staysOutOfLine || !mayInline()) return callShared(unit, function, arguments);

    // Only the first call shows that a function is too large to copy at all.
    const bool isFirst = notes.size == 0 && !isCalledOnce;
    const auto start = isFirst ? std::optional(checkpoint()) : std::nullopt;
    Slots before = isFirst ? slots_ : Slots();
    const int workBefore = builder_.work().repeated;
    Scalars result = callInline(unit, function, arguments);
    const int work = builder_.work().repeated - workBefore;
    notes.size = std::max({notes.size, work, 1});
    if (isFirst && !mayInline()) {
        rollBack(*start);
        slots_ = std::move(before);
        return callShared(unit, function, arguments);
    }
    inlinedWork_[&function] += work;
    return result;
}

// The library's functions take `const` parameters, which are passed by value.
Scalars Translator::callLibrary(const std::string& name, const std::vector<Scalars>& arguments) {
    std::vector<Operand> operands;
    operands.reserve(arguments.size());
    for (const Scalars& argument : arguments) operands.push_back({argument});
    return call(library_, library_.module.function(name), operands);
}

Scalars Translator::callInline(Unit& unit, const Function& function, const std::vector<Operand>& arguments) {
    Frame frame{&unit, slots_.size()};
    Frame* const caller = std::exchange(frame_, &frame);
    allocateSlots(function.returnType, zeros(function.returnType));
    frame.resultEnd = slots_.size();
    for (size_t index = 0; index < arguments.size(); ++index) {
        operand(function.parameters.at(index).result) = arguments[index];
    }
    for (const Instruction& phi : function.phis) operand(phi.result).pointer = allocateSlots(phi.type, zeros(phi.type));

    slots_ = std::move(walk(function.firstBlock).at(returnLabel).slots);
    Scalars result(slots_.begin() + frame.resultBegin, slots_.end());
    slots_.resize(frame.resultBegin);
    frame_ = caller;
    return result;
}

// The caller's slots that the callee can read or write: Private variables, built-ins and what its pointers point to.
std::vector<uint32_t> Translator::slotsReachedBy(Unit& unit, const Function& function,
                                                 const std::vector<Operand>& arguments) {
    std::vector<uint32_t> slots;
    const auto add = [&](const Pointer& pointer) {
        if (pointer.space != Space::Slots) return;
        const uint64_t count = unit.module.type(pointer.type).scalarCount;
        for (uint32_t index = 0; index < count; ++index) slots.push_back(pointer.start + pointer.offset + index);
    };
    for (const Id variable : unit.module.privatesReachedFrom(function)) add(unit.operands[variable].pointer);
    for (const Operand& argument : arguments) add(argument.pointer);
    return slots;
}

// The contents of those slots, then the arguments that are values or textures.
Scalars Translator::inputsOf(Unit& unit, const Function& function, const std::vector<Operand>& arguments) {
    Scalars inputs;
    for (const uint32_t slot : slotsReachedBy(unit, function, arguments)) inputs.push_back(slots_[slot]);
    for (const Operand& argument : arguments) {
        const Scalars values = argument.pointer.space == Space::Texture ? load(argument.pointer) : argument.scalars;
        inputs.insert(inputs.end(), values.begin(), values.end());
    }
    return inputs;
}

Scalars Translator::callShared(Unit& unit, const Function& function, const std::vector<Operand>& arguments) {
    const Scalars inputs = inputsOf(unit, function, arguments);
    const auto serves = [&](const SharedFunction& shared) {
        return shared.source == &function &&
               std::ranges::equal(shared.fixedInputs, inputs,
                                  [](Value fixed, Value input) { return fixed == noValue || fixed == input; });
    };
    if (std::ranges::none_of(sharedFunctions_, serves)) {
        sharedFunctions_.push_back(share(unit, function, arguments, inputs));
    }
    const SharedFunction& shared = *std::ranges::find_if(sharedFunctions_, serves);

    Node node{Op::Call, Type::None, {}, shared.function};
    for (size_t index = 0; index < inputs.size(); ++index) {
        if (shared.fixedInputs[index] == noValue) node.operands.push_back(inputs[index]);
    }
    const Value call = builder_.pinned(std::move(node));

    const std::vector<uint32_t> reached = slotsReachedBy(unit, function, arguments);
    Scalars result;
    for (size_t index = 0; index < shared.resultSlots.size(); ++index) {
        Value value = builder_.code().functions[shared.function].results[index];
        if (!builder_.isInvariant(value)) value = builder_.pinned({Op::Extract, builder_.typeOf(value), {call}, index});
        if (const uint32_t place = shared.resultSlots[index]; place < reached.size()) {
            slots_[reached[place]] = value;
        } else {
            result.push_back(value);
        }
    }
    return result;
}

// Invariants that every call so far has passed are built in, as are textures. The rest become parameters.
Translator::SharedFunction Translator::share(Unit& unit, const Function& function, std::vector<Operand> arguments,
                                             const Scalars& inputs) {
    SharedFunction shared{&function, builder_.openFunction(), functions_[&function].commonInputs};
    Scalars received;
    for (size_t index = 0; index < inputs.size(); ++index) {
        if (builder_[inputs[index]].op == Op::Texture) shared.fixedInputs[index] = inputs[index];
        const bool isFixed = shared.fixedInputs[index] != noValue;
        received.push_back(isFixed ? inputs[index] : builder_.addParameter(builder_.typeOf(inputs[index])));
    }

    // The callee works on the caller's own slots, of which it sees only those that it reaches.
    const std::vector<uint32_t> reached = slotsReachedBy(unit, function, arguments);
    Slots callerSlots = slots_;
    auto next = received.begin();
    for (const uint32_t slot : reached) slots_[slot] = *next++;
    for (Operand& argument : arguments) {
        if (argument.pointer.space == Space::Texture) ++next;
        for (Value& value : argument.scalars) value = *next++;
    }
    const Scalars returned = callInline(unit, function, arguments);

    Scalars results;
    for (uint32_t place = 0; place < reached.size() + returned.size(); ++place) {
        const bool isSlot = place < reached.size();
        if (isSlot && slots_[reached[place]] == received[place]) continue;
        results.push_back(isSlot ? slots_[reached[place]] : returned[place - reached.size()]);
        shared.resultSlots.push_back(place);
    }
    builder_.closeFunction(std::move(results));
    slots_ = std::move(callerSlots);
    return shared;
}

}  // namespace kiln::cpu::spirv
