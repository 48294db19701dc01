// Arithmetic on numbers and vectors, as a tree. Parameters, keyframes, buffer sizes and a scene's numbers all use it.
//
// Every node knows how many components it has. So a component can be evaluated or printed by itself, with no vector
// ever stored, and a mismatch is found when the text is parsed.
#pragma once

#include <functional>

#include "expression/easing.h"
#include "expression/operations.h"
#include "expression/source.h"

namespace kiln {

// Components in order: matrices by column, arrays by element.
using Numbers = std::vector<double>;

// A key of keys(...), but for its value.
struct KeyTiming {
    double time = 0;
    Easing easing;

    bool operator==(const KeyTiming&) const = default;
};

struct Expression {
    enum class Kind {
        Number,
        // A parameter or a variable, called `name`.
        Name,
        Source,
        Operation,
        // The components of its operands in turn. A colour has its spelling as `name`.
        List,
        // The components of its operand that `name` picks, such as "xy".
        Swizzle,
        // length, distance, dot or normalize, by `name`.
        Geometry,
        // Operand 0 is the clock, and operand i + 1 the value of key i.
        Keys,
    };

    // NOLINTNEXTLINE(google-explicit-constructor): a number or a source stands wherever an expression can.
    Expression(double value = 0) : number(value) {}
    // NOLINTNEXTLINE(google-explicit-constructor)
    Expression(const Source& from) : kind(Kind::Source), width(widthOf(from)), source(from) {}

    bool operator==(const Expression&) const = default;

    Kind kind = Kind::Number;
    int width = 1;
    double number = 0;
    std::string name;
    Source source;
    const Operation* operation = nullptr;
    std::vector<Expression> operands;
    std::vector<KeyTiming> keys;
};

Expression nameExpression(std::string name, int width = 1);
// The operation exists. A single number goes with each component of a vector, and of two vectors the shorter counts.
Expression operate(std::string_view operation, std::vector<Expression> operands);
Expression listExpression(std::vector<Expression> items);
// A number, or a list of them.
Expression constantExpression(const Numbers& numbers);

struct Key {
    double time = 0;
    Expression value;
    Easing easing;

    bool operator==(const Key&) const = default;
};

// There is at least one key, and their times rise.
Expression keysExpression(std::vector<Key> keys, Expression clock = Source{Signal::Time});
// Of a node of Kind::Keys.
std::vector<Key> keysOf(const Expression& keys);

// The first node, parents before their operands, of which `test` holds. Null if there is none.
const Expression* findNode(const Expression& expression, const std::function<bool(const Expression&)>& test);
void forEachNode(Expression& expression, const std::function<void(Expression&)>& visit);

bool reads(const Expression& expression, Signal signal);
bool reads(const Expression& expression, std::string_view name);
// It reads no name and no source.
bool isConstant(const Expression& expression);
// It has the width of a source such as @size, whose last components may be left over or missing where it is used.
bool hasLooseWidth(const Expression& expression);

// Which component a letter of xyzw or rgba picks, or -1.
int swizzleLane(char letter);

// Text that parses to the same tree.
std::string format(const Expression& expression);

}  // namespace kiln
