#include "dialect/metal/length_units.h"

#include <algorithm>
#include <optional>

namespace kiln::metal {
namespace {

using Kind = Expression::Kind;
// The power of length in a value's unit: 1 for points, 0 for a share of the size.
using Power = std::optional<int>;

// Far more than a guess needs. It keeps a long chain of variables off the stack.
constexpr int maxDepth = 200;

// Its operands and its result are all in one unit.
bool keepsUnit(const Expression& node) {
    static const std::set<std::string> names = {"+",     "-",    "abs",    "clamp", "distance",
                                                "floor", "fmod", "length", "max",   "min"};
    return names.contains(node.name) || node.kind == Kind::Swizzle || node.kind == Kind::Convert ||
           node.kind == Kind::Construct;
}

bool compares(const Expression& node) {
    static const std::set<std::string> names = {"<", "<=", ">", ">=", "step", "smoothstep"};
    return names.contains(node.name);
}

class Inference {
public:
    Inference(const Module& module, const std::set<const Variable*>& inPoints) {
        for (const Variable* variable : inPoints) powers_[variable] = 1;
        for (const Variable& variable : module.variables) sources_[&variable] = variable.sources;
        for (const Function& function : module.functions) collect(function.body);
    }

    std::map<const Variable*, LengthUnit> run() {
        for (const Expr& value : values_) gatherVotes(value);
        std::map<const Variable*, LengthUnit> units;
        for (const auto& [uniform, votes] : votesForPoints_)
            units[uniform] = votes > 0 ? LengthUnit::Points : LengthUnit::Share;
        return units;
    }

private:
    void collect(const Block& block) {
        for (const Statement& statement : block) {
            if (statement.value) values_.push_back(statement.value);
            if (statement.value && statement.target && statement.target->variable) {
                sources_[statement.target->variable].push_back(statement.value);
            }
            for (const Block* inner : {&statement.start, &statement.body, &statement.otherwise}) collect(*inner);
        }
    }

    // What a variable or a member of a structure was first given.
    Expr originOf(const Expr& value, int depth = 0) {
        if (depth > maxDepth) return value;
        if (value->variable && !sources_[value->variable].empty())
            return originOf(sources_[value->variable][0], depth + 1);
        if (value->kind != Kind::Member) return value;
        const Expr object = originOf(value->operands[0], depth + 1);
        return object->kind == Kind::Construct ? originOf(object->operands[value->indices[0]], depth + 1) : value;
    }

    Power firstPower(const std::vector<Expr>& values, int depth) {
        for (const Expr& value : values) {
            if (const Power power = powerOf(value, depth + 1)) return power;
        }
        return std::nullopt;
    }

    Power powerOf(const Expr& value, int depth = 0) {
        if (depth > maxDepth) return std::nullopt;
        if (value->variable) {
            // The latest assignment counts most, as in `position /= size`.
            const std::vector<Expr>& sources = sources_[value->variable];
            const auto [known, isNew] = powers_.try_emplace(value->variable);
            if (isNew) known->second = firstPower({sources.rbegin(), sources.rend()}, depth);
            return known->second;
        }
        if (value->kind == Kind::Member) {
            const Expr origin = originOf(value);
            return origin->kind == Kind::Member ? std::nullopt : powerOf(origin, depth + 1);
        }
        if (value->name == "texture_size") return 1;
        if (keepsUnit(*value)) return firstPower(value->operands, depth);
        if (value->name != "*" && value->name != "/") return std::nullopt;
        const Power left = powerOf(value->operands[0], depth + 1);
        const Power right = powerOf(value->operands[1], depth + 1);
        if (!left && !right) return std::nullopt;
        return std::clamp(left.value_or(0) + (value->name == "*" ? 1 : -1) * right.value_or(0), 0, 1);
    }

    // For the uniform that `value` is, give or take a constant factor.
    void vote(Expr value, bool isPoints) {
        for (int step = 0; step < maxDepth; ++step) {
            value = originOf(value);
            const std::vector<Expr>& operands = value->operands;
            const bool isScaled = value->kind == Kind::Binary && operands[1]->isConstant;
            const bool isWrapped = keepsUnit(*value) && operands.size() == 1;
            if (!isScaled && !isWrapped) break;
            value = Expr(operands[0]);
        }
        if (value->variable) votesForPoints_[value->variable] += isPoints ? 1 : -1;
    }

    void gatherVotes(const Expr& value) {
        const std::vector<Expr>& operands = value->operands;
        for (const Expr& operand : operands) gatherVotes(operand);
        if (operands.size() < 2 || value->kind == Kind::Construct) return;
        const bool sharesUnit = keepsUnit(*value) || compares(*value) || value->name == "/";
        const Power power = sharesUnit || value->name == "*" ? firstPower(operands, 0) : std::nullopt;
        if (!power || (!sharesUnit && *power == 0)) return;
        // What multiplies a size is a share of it.
        for (const Expr& operand : operands) vote(operand, sharesUnit && *power == 1);
    }

    std::vector<Expr> values_;
    std::map<const Variable*, std::vector<Expr>> sources_;
    std::map<const Variable*, Power> powers_;
    std::map<const Variable*, int> votesForPoints_;
};

}  // namespace

std::map<const Variable*, LengthUnit> inferLengthUnits(const Module& module,
                                                       const std::set<const Variable*>& inPoints) {
    return Inference(module, inPoints).run();
}

}  // namespace kiln::metal
