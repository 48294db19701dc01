#pragma once

#include <functional>

#include "metal/ir.h"
#include "metal/print/names.h"

namespace kiln::metal {

// Prints expressions as JavaScript. Vectors, matrices, arrays and structures are all arrays that are never changed, so
// none has to be copied: a write to a part makes a new whole.
class ScriptExpressions {
public:
    explicit ScriptExpressions(Names& names) : names_(names) {}

    // Safe to use as an operand.
    std::string print(const Expr& expression);
    std::string assignment(const Expr& place, const std::string& value);
    std::string declare(const Variable& variable) { return "_" + names_.declare(&variable, variable.name); }
    // A value of this type whose scalars are `next()`, `next()` and so on, each a JavaScript number.
    std::string build(const Type& type, const std::function<std::string()>& next);

    // What the printed expressions rely on.
    const std::string& helpers() const { return helpers_; }

private:
    using Texts = std::vector<std::string>;
    using Formula = std::function<std::string(const Texts&)>;

    Texts printAll(const std::vector<Expr>& expressions);
    // Calls a function that is printed once, whose parameters are a, b, c and so on.
    std::string throughHelper(const std::vector<Expr>& arguments, const Formula& body);
    std::string laneByLane(const Expression& operation, const Formula& scalar);
    std::string construction(const Expression& whole);
    std::string binaryOperation(const Expression& operation);
    std::string intrinsicCall(const Expression& invocation);
    std::string functionCall(const Expression& invocation);
    std::string newTemporary();

    Names& names_;
    std::map<std::string, std::string> helperNames_;
    std::string helpers_;
    int temporaries_ = 0;
};

}  // namespace kiln::metal
