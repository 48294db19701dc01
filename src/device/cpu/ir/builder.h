#pragma once

#include <optional>
#include <unordered_map>

#include "device/cpu/ir/code.h"

namespace kiln::cpu {

// Writes Code, and optimises as it goes: constants are folded, equal expressions are shared, and each pure
// operation is lifted out of every loop that does not change it, as far as the invariant region.
class Builder {
public:
    Builder();

    Code& code() { return code_; }
    const Node& operator[](Value value) const { return code_.nodes[value]; }
    Type typeOf(Value value) const { return code_.nodes[value].type; }
    bool isInvariant(Value value) const { return code_.nodes[value].region == invariantRegion; }
    std::optional<uint64_t> constantBits(Value value) const;
    std::optional<double> constantReal(Value value) const;

    Value constant(Type type, uint64_t bits);
    Value integer(uint32_t value) { return constant(Type::Int, value); }
    Value boolean(bool value) { return constant(Type::Bool, value ? 1 : 0); }
    Value real(Type type, double value);

    Value apply(Op op, Value a);
    Value apply(Op op, Value a, Value b);
    Value apply(Op op, Value a, Value b, Value c);
    Value convert(Op op, Type type, Value value) { return pure({op, type, {value}}); }

    // A node that depends on its operands alone.
    Value pure(Node node);
    // A node that must run here, in order.
    Value pinned(Node node);

    RegionId openRegion(bool isLoop);
    // Returns its When or Loop.
    Value closeRegion(Value condition);
    // Carry a value out of the region that has just been closed. `otherwise` may be noValue.
    Value merge(Value when, Value value, Value otherwise);
    Value exit(Value loop, Value value);

    // Interrupts the function in progress, until the new one is closed.
    uint32_t openFunction();
    Value addParameter(Type type);
    void closeFunction(std::vector<Value> results);

    // Counts of operations, to judge inlining and unrolling by.
    struct Work {
        // In the function in progress.
        int repeated = 0;
        int invariant = 0;
    };
    Work work() const { return work_; }

    struct Checkpoint {
        size_t nodes, regions, functions, openRegions;
        Work work;
    };
    Checkpoint checkpoint() const;
    void rollBack(const Checkpoint& checkpoint);

private:
    Value append(Node node);
    bool isVisible(RegionId region) const;
    RegionId placeOf(const Node& node) const;

    Code code_;
    std::vector<RegionId> openRegions_;
    std::vector<int> suspendedWork_;
    // By hash. An entry may be stale, so each is checked before use.
    std::unordered_map<uint64_t, Value> known_;
    Work work_;
    size_t nodesEverMade_ = 0;
};

}  // namespace kiln::cpu
