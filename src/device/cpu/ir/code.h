#pragma once

// The form a kernel takes between SPIR-V and LLVM: scalar operations in SSA, inside nested regions.
//
// There are no jumps. A When region runs for the lanes where its condition holds, and a Loop repeats for the lanes
// where its condition holds. A value leaves a When through a Merge and a Loop through an Exit. Because every choice
// between values names its condition, "the same in all lanes" is a matter of data flow alone.

#include <cstdint>
#include <vector>

namespace kiln::cpu {

enum class Type : uint8_t { None, Bool, Int, Long, Float, Double };

// Takes two words of memory.
constexpr bool isWide(Type type) {
    return type == Type::Long || type == Type::Double;
}

constexpr bool isReal(Type type) {
    return type == Type::Float || type == Type::Double;
}

enum class Op : uint8_t {
    // Leaves. `immediate` holds the bits, the Builtin or the parameter's position.
    Constant,
    Undefined,
    Builtin,
    Parameter,
    Texture,
    BufferWords,
    // Stores its operands side by side in the table resource, and gives the position of the first.
    Table,

    // Arithmetic, first to last. Integers are signed unless the name says otherwise. Min and Max give their second
    // operand if either is NaN. An integer divisor is never 0 or an overflowing -1, and a shift is less than the width.
    Add,
    Subtract,
    Multiply,
    Divide,
    UnsignedDivide,
    MultiplyHigh,
    UnsignedMultiplyHigh,
    Min,
    Max,
    UnsignedMin,
    UnsignedMax,
    Negate,
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Trunc,
    RoundEven,
    Fma,
    And,
    Or,
    Xor,
    Not,
    ShiftLeft,
    ShiftRight,
    UnsignedShiftRight,
    CountOnes,
    LeadingZeros,
    ReverseBits,
    Equal,
    Less,
    LessEqual,
    UnsignedLess,
    Select,
    Bitcast,
    Convert,
    ConvertUnsigned,
    LowWord,
    HighWord,
    JoinWords,

    // Word `immediate` of a row of a Table, whose position is the operand and never varies.
    Lookup,

    // Across lanes. A shuffle's `immediate` has two bits for each lane of a quad: where it reads from.
    QuadShuffle,
    Any,
    // A bit for each lane where the operand holds.
    Ballot,
    Elect,

    // The first operand counts words of `resource`, and `immediate` is added to it. Load gives `count` words.
    Load,
    Store,
    Atomic,
    // Waits for the rest of the workgroup. Only the entry point has any.
    Barrier,
    // As Load and Store, in memory private to each invocation. Clear zeroes `count` words.
    ScratchLoad,
    ScratchStore,
    ScratchClear,

    // Calls function `immediate`.
    Call,
    // Part `immediate` of a Load or a Call.
    Extract,

    // Stand for region `immediate`. Operand: the condition.
    When,
    Loop,
    // Operands: the value in the first turn, and in the next.
    Phi,
    // Operands: the When, the value where it ran, the value elsewhere.
    Merge,
    // Operands: the Loop, and a value, which each lane takes from its own last turn.
    Exit,
};

constexpr bool isArithmetic(Op op) {
    return op >= Op::Add && op <= Op::JoinWords;
}

enum class Builtin { GroupX, GroupY, GroupZ, GroupCountX, GroupCountY, GroupCountZ, LocalIndex, Lane };

// An Atomic's `count`. Its operands are the word, the value and, last, what CompareExchange expects.
enum class AtomicOp { Add, And, Or, Xor, Min, Max, UnsignedMin, UnsignedMax, Exchange, CompareExchange };

// The position of a Node.
using Value = uint32_t;
inline constexpr Value noValue = UINT32_MAX;

using RegionId = uint32_t;
// Holds what depends only on constants and uniforms, and so is worked out once for a whole dispatch.
inline constexpr RegionId invariantRegion = 0;

struct Node {
    Op op = Op::Undefined;
    Type type = Type::None;
    std::vector<Value> operands;
    uint64_t immediate = 0;
    uint32_t resource = 0;
    uint32_t count = 0;
    RegionId region = invariantRegion;

    bool operator==(const Node&) const = default;
};

struct Region {
    RegionId parent = invariantRegion;
    uint32_t function = 0;
    bool isLoop = false;
    // Its When or Loop. A function's body has none.
    Value node = noValue;
};

struct Function {
    RegionId body = invariantRegion;
    std::vector<Value> parameters;
    std::vector<Value> results;
};

enum class ResourceKind { Tables, UniformBlock, ReadOnlyBuffer, Buffer, Texture };

struct Resource {
    ResourceKind kind = ResourceKind::Tables;
    uint32_t slot = 0;
    // Not 0 for a Buffer that has no binding, and that each workgroup has to itself.
    uint32_t sharedWords = 0;
};

inline constexpr uint32_t tableResource = 0;

// A node comes after its operands, but for a Phi's and a Lookup's. The nodes of a region run in the order they have
// here.
struct Code {
    std::vector<Node> nodes;
    std::vector<Region> regions;
    // The entry point is the first.
    std::vector<Function> functions;
    std::vector<Resource> resources;
    uint32_t workgroupSize = 0;
    uint32_t scratchWords = 0;
    // A multiplication may be fused with an addition.
    bool mayContract = false;
    // Adding 0 turns -0 into 0, and so may not be left out.
    bool keepsSignedZero = false;
};

}  // namespace kiln::cpu
