// A half is held in a float. A float has more than twice a half's digits, so a sum, product, quotient or root that is
// worked out in floats and then rounded is the correctly rounded half.
#include <map>

#include "metal/bits.h"
#include "metal/transform/transforms.h"

namespace kiln::metal {
namespace {

bool isFromUniform(const Expr& value) {
    if (isAccess(value)) return isFromUniform(value->operands[0]);
    return value->kind == Expression::Kind::Variable && value->variable->storage == Variable::Storage::Uniform;
}

// Whether it may lie between two halves, although its operands do not.
bool mayNeedRounding(const Expr& value) {
    using enum Expression::Kind;
    if (!value->type.isNumeric() || value->type.element != Element::Half) return false;
    return value->kind == Binary || value->kind == Convert || value->kind == Intrinsic || isFromUniform(value);
}

Expr roundedToHalf(const Expr& value) {
    constexpr double halfBelowOne = 1 - 0x1p-11;
    if (value->type.isMatrix()) {
        std::vector<Expr> columns(value->type.columns);
        for (int i = 0; i < value->type.columns; ++i) columns[i] = roundedToHalf(index(value, integerLiteral(i)));
        return construct(value->type, std::move(columns));
    }
    Expr nearest = intrinsic("half", value->type, {value});
    if (value->kind != Expression::Kind::Intrinsic || value->name != "fract") return nearest;
    return intrinsic("min", value->type, {nearest, convert(realLiteral(halfBelowOne), value->type)});
}

class HalfRounder {
public:
    void rewrite(Block& block) {
        for (Statement& statement : block) {
            for (Expr* value : {&statement.value, &statement.target}) rewrite(*value);
            for (Block* inner : {&statement.start, &statement.step, &statement.body, &statement.otherwise})
                rewrite(*inner);
        }
    }

    void rewrite(Expr& value) {
        if (!value) return;
        Expr& known = rewritten_[value];
        if (!known) known = rounded(value);
        value = known;
    }

private:
    Expr rounded(const Expr& value) {
        if (isLiteral(value))
            return value->type.element == Element::Half ? realLiteral(nearestHalf(value->real), Element::Half) : value;
        std::vector<Expr> operands = value->operands;
        for (Expr& operand : operands) rewrite(operand);
        const Expr whole = withOperands(value, std::move(operands));
        return mayNeedRounding(whole) ? roundedToHalf(whole) : whole;
    }

    std::map<Expr, Expr> rewritten_;
};

}  // namespace

void roundHalves(Module& module) {
    HalfRounder rounder;
    for (Function& function : module.functions) rounder.rewrite(function.body);
    for (Variable& variable : module.variables) {
        if (variable.storage == Variable::Storage::Global && !variable.sources.empty())
            rounder.rewrite(variable.sources[0]);
    }
}

}  // namespace kiln::metal
