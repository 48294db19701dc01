#include "metal/lower/thread_functions.h"

#include "metal/bits.h"

namespace kiln::metal {
namespace {

// The helper of print/memory_helpers.glsl that does this to such a number.
std::string atomicHelper(const std::string& operation, Element element) {
    if (operation == "fetch_add" && isReal(element)) return "fetch_add_real";
    if ((operation == "fetch_min" || operation == "fetch_max") && isSigned(element)) return operation + "_signed";
    return operation;
}

}  // namespace

std::optional<Value> ThreadFunctions::call(const std::string& name, const Type& result,
                                           const std::vector<Value>& arguments) {
    if (name == "threadgroup_barrier" || name == "simdgroup_barrier") {
        constexpr int64_t threadgroupFlag = 2;
        const Expr& flags = arguments[0].data;
        builder_.barrier(!isLiteral(flags) || (flags->integer & ~threadgroupFlag) != 0);
        return Value();
    }
    if (name == "__thread_index") {
        builder_.requireThreads("SIMD-group functions");
        return dataValue(use(*builder_.module().thread));
    }
    constexpr std::string_view prefix = "atomic_";
    constexpr std::string_view suffix = "_explicit";
    if (!name.starts_with(prefix) || !name.ends_with(suffix)) return std::nullopt;
    return atomic(name.substr(prefix.size(), name.size() - prefix.size() - suffix.size()), result, arguments);
}

Value ThreadFunctions::simdMemory() {
    builder_.requireThreads("SIMD-group functions");
    if (!simdMemory_)
        simdMemory_ = &builder_.defineMemory("simd", {.sharedBytes = builder_.module().workgroupSize * 8});
    static const LayoutPointer word = scalarLayout(Element::Uint);
    return pointerIntoMemory(*simdMemory_, word, integerLiteral(0));
}

Value ThreadFunctions::atomic(const std::string& operation, const Type& result, const std::vector<Value>& arguments) {
    const Expr place = builder_.dereference(arguments[0]).data;
    if (!isInMemory(place)) builder_.refuse("an atomic must lie in one buffer, or in threadgroup memory");
    // A relaxed load or store of a word is a plain one, but for the caches.
    if (operation == "load" || operation == "store") place->variable->backing.isCoherent = true;
    if (operation == "load") return dataValue(builder_.fix(place));
    if (operation == "store") {
        builder_.assign(place, arguments[1].data);
        return {};
    }

    const Type word = numeric(Element::Uint);
    if (bitsOf(place->type.element) != 32)
        builder_.refuse("Kiln can only load and store an atomic_bool; use atomic_uint");
    std::vector<Expr> operands = {use(*place->variable), place->operands[0]};
    if (operation == "compare_exchange_weak") {
        const Value expected = builder_.keep(builder_.dereference(arguments[1]));
        const Expr hoped = builder_.fix(toBits(expected.data), "expected");
        operands.insert(operands.end(), {hoped, toBits(arguments[2].data)});
        const Expr before = builder_.affectMemory(intrinsic("compare_exchange", word, std::move(operands)));
        builder_.assign(expected, dataValue(fromBits(before, place->type)));
        return dataValue(binary("==", before, hoped));
    }
    const bool subtracts = operation == "fetch_sub";
    operands.push_back(toBits(subtracts ? unary("-", arguments[1].data) : arguments[1].data));
    const std::string helper = atomicHelper(subtracts ? "fetch_add" : operation, place->type.element);
    return dataValue(fromBits(builder_.affectMemory(intrinsic(helper, word, std::move(operands))), result));
}

}  // namespace kiln::metal
