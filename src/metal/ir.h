// The IR that Metal is lowered to, and that printers read.
//
// Expressions have no side effects, so a printer may order or repeat them freely. Every write is a statement. A place
// is an expression that reaches into a variable. There are no pointers: a function takes a place as a Reference
// parameter, and no two of those in one call overlap. Real numbers have no width until they are printed.
//
// Buffers and threadgroup memory are bytes, and a place in them is an offset and a Layout. Before printing,
// expandMemoryAccess turns those places into loads and stores of words.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "core/sampler.h"
#include "core/source_file.h"
#include "metal/type.h"

namespace kiln::metal {

// A Location that is cheap to copy.
struct Position {
    std::shared_ptr<const SourceFile> file;
    int line = 0;
    int column = 0;

    Location locate() const { return file ? file->locate(line, column) : Location{}; }
};

struct Expression;
struct Function;
using Expr = std::shared_ptr<const Expression>;

struct Variable;

// What is known of a variable whose type is Memory.
struct Backing {
    // Of a buffer, its binding. Threadgroup memory has a size instead.
    uint32_t slot = 0;
    uint32_t sharedBytes = 0;
    // Threads read what others write.
    bool isCoherent = false;
    // Of an image: the int4 uniform of its width, height, depth and levels.
    Variable* extent = nullptr;
    TextureShape shape = TextureShape::Flat;
    bool hasLevels = false;
};

struct Variable {
    enum class Storage { Local, Parameter, Reference, Global, Uniform, Memory };

    std::string name;
    Type type;
    Storage storage = Storage::Local;
    // Nothing can change it once it is declared.
    bool isFixed = false;
    bool isWritten = false;
    // What it starts as: its initialiser, or the argument at each call.
    std::vector<Expr> sources;
    Backing backing;
    // What the debugger calls it. Empty if the user did not declare it.
    std::string writtenName;
};

struct Expression {
    enum class Kind {
        Literal,
        Variable,
        Member,     // operands[0], field indices[0]
        Swizzle,    // operands[0], lanes `indices`
        Index,      // operands[0][operands[1]]
        Unary,      // operator `name`
        Binary,     // operator `name`; lane by lane, except for products with a matrix
        Choice,     // operands[0] ? operands[1] : operands[2]
        Construct,  // from parts of the right element type; one scalar fills a vector or a diagonal
        Convert,    // to another element type
        Intrinsic,  // Metal's function `name`
        Call,
        Memory,  // what `layout` describes, operands[0] bytes into `variable`; with no operand, anywhere in it
    };

    Kind kind = Kind::Literal;
    Type type;
    std::vector<Expr> operands;
    std::string name;
    std::vector<int> indices;
    double real = 0;
    // Also for bools, and the bits of a ulong.
    int64_t integer = 0;
    Variable* variable = nullptr;
    const Function* function = nullptr;
    LayoutPointer layout;
    // Made of literals alone.
    bool isConstant = false;
};

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
    enum class Kind {
        Declare,   // target, with `value` or as zero
        Assign,    // target = value
        Evaluate,  // a call or an intrinsic, for its effects
        If,        // value, body, otherwise
        Loop,      // for (start; value; step) body, where `step` declares nothing and does not branch
        DoWhile,   // body, value
        Switch,    // value, and a body that holds Case statements
        Case,      // value, or none for the default
        Break,
        Continue,
        Return,
        Discard,
    };

    Kind kind = Kind::Evaluate;
    // A call or an intrinsic with effects appears only as the whole value of a Declare or an Evaluate.
    Expr value;
    Expr target;
    Block body;
    Block otherwise;
    Block start;
    Block step;
    Position position;
};

struct Function {
    std::string name;
    Type result;
    std::vector<Variable*> parameters;
    Block body;
    Position position;
    // It discards or writes a global, here or in what it calls.
    bool hasOuterEffects = false;
    // It waits at a barrier, here or in what it calls.
    bool synchronizes = false;
    // Its expressions once every call is inlined, which drivers do.
    long inlinedSize = 0;
    // What the debugger calls it. Empty if the user did not write it.
    std::string writtenName;
    // It takes an offset and a value, and only stores the value in this memory.
    const Variable* storesTo = nullptr;
};

struct Module {
    // Of a compute pass: the thread's number in its workgroup, and how many there are.
    Variable* thread = nullptr;
    uint32_t workgroupSize = 0;
    std::deque<Variable> variables;
    std::deque<Function> functions;
    // Uniforms, globals and functions, each after what it uses.
    std::vector<std::variant<const Variable*, Function*>> definitions;
};

Expr realLiteral(double value, Element element = Element::Float);
Expr integerLiteral(int64_t value, Element element = Element::Int);
Expr uintLiteral(int64_t value);
Expr zero(const Type& type);
Expr use(Variable& variable);
Expr member(const Expr& structure, int field);
Expr swizzle(const Expr& vector, std::vector<int> lanes);
Expr index(const Expr& sequence, const Expr& position);
Expr unary(std::string operation, const Expr& operand);
Expr binary(std::string operation, const Expr& left, const Expr& right);
Expr choice(const Expr& condition, const Expr& whenTrue, const Expr& whenFalse);
// Converts the parts of a numeric type as needed.
Expr construct(const Type& type, std::vector<Expr> parts);
// Also spreads a scalar, and drops lanes that do not fit.
Expr convert(const Expr& value, const Type& type);
Expr intrinsic(std::string name, const Type& type, std::vector<Expr> arguments);
Expr call(const Function& function, std::vector<Expr> arguments);
// `offset` is an int, or null.
Expr inMemory(Variable& memory, const LayoutPointer& layout, const Expr& offset);
// An offset in bytes, moved by `count` items of this size. A count too large for any buffer gives an offset outside
// all.
Expr offsetBy(const Expr& offset, const Expr& count, uint32_t size);
Expr withOperands(const Expr& expression, std::vector<Expr> operands);

bool isLiteral(const Expr& expression);
bool isInMemory(const Expr& expression);
// A member, a swizzle or an index of its first operand.
bool isAccess(const Expr& expression);
bool same(const Expr& one, const Expr& other);
// The variables that a place can lie in: one, unless it holds a Choice.
std::vector<Variable*> rootsOf(const Expr& place);

}  // namespace kiln::metal
