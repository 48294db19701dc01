#pragma once

#include "metal/print/helpers.h"
#include "metal/print/memory_printer.h"

namespace kiln::metal {

// Prints expressions and types as GLSL, and gathers the structures and helpers that they need.
class ExpressionPrinter {
public:
    ExpressionPrinter(Names& names, MemoryPrinter& memory, Precision precision)
        : names_(names), memory_(memory), precision_(precision), helpers_(precision) {}

    std::string print(const Expr& expression) { return code(expression).text; }
    std::string assignment(const Expr& place, const Expr& value);
    std::string typeName(const Type& type);
    // All that must come before the printed expressions.
    std::string preamble() const;

private:
    struct Code {
        std::string text;
        // Of its outermost operator. Higher binds tighter.
        int precedence = 100;
    };

    Code code(const Expr& expression);
    std::string within(int precedence, const Expr& expression);
    Code applied(const std::string& function, const std::vector<Expr>& arguments);
    Code narrowed(Code value, const Type& type) const;
    Code literal(const Expression& literal);
    Code unaryCode(const Expression& operation);
    Code binaryCode(const Expr& operation);
    Code construction(const Expression& whole);
    Code conversion(const Expression& conversion);
    Code intrinsicCode(const Expression& invocation);
    std::vector<Expr> unfolded(const Expression& operation) const;
    std::string structName(const Struct& structure);
    std::string rowName(const Type& row);

    Names& names_;
    MemoryPrinter& memory_;
    Precision precision_;
    Helpers helpers_;
    std::string structures_;
    std::map<const Struct*, std::vector<std::string>> fieldNames_;
    // By the type of the array that each holds.
    std::map<std::string, std::string> rowNames_;
    bool usesLongs_ = false;
};

}  // namespace kiln::metal
