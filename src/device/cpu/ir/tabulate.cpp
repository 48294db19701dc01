#include "device/cpu/ir/tabulate.h"

#include <algorithm>
#include <map>
#include <set>

#include "device/cpu/ir/analysis.h"

namespace kiln::cpu {
namespace {

// Interpreting this many nodes takes about a millisecond of each dispatch.
constexpr size_t maxAddedNodes = 60'000;
constexpr int maxTurns = 1024;
// A lookup costs about as much as two operations.
constexpr int leastDepthWorthLookup = 3;

class LoopTable {
public:
    // `members` are the live nodes that do not vary, and whose innermost loop this is.
    LoopTable(Builder& builder, RegionId loop, const std::vector<Value>& members)
        : builder_(builder), loop_(loop), repeatable_(members.begin(), members.end()) {
        while (std::erase_if(repeatable_, [&](Value value) { return !followsFromTurn(builder_[value]); }) > 0) {
        }
    }

    // `users` has, for each node, the live ones that read it.
    void build(const std::vector<std::vector<Value>>& users, size_t nodeLimit) {
        const std::vector<Value> columns = chooseColumns(users);
        if (columns.empty()) return;

        const Builder::Checkpoint start = builder_.checkpoint();
        const Value again = builder_[builder_.code().regions[loop_].node].operands[0];
        Node table{Op::Table, Type::Int};
        for (int turn = 0; turn <= maxTurns && builder_.code().nodes.size() < nodeLimit; ++turn) {
            replayTurn(turn == 0);
            for (const Value column : columns) table.operands.push_back(thisTurn_.at(column));
            if (mayHold(again)) continue;
            return lookUp(columns, builder_.pure(std::move(table)));
        }
        builder_.rollBack(start);
    }

private:
    bool isKnown(Value value) const { return builder_.isInvariant(value) || repeatable_.contains(value); }
    Value conditionOf(const Node& merge) const { return builder_[merge.operands[0]].operands[0]; }
    bool onlyEscapes(const Node& merge) const { return builder_[merge.operands[2]].op == Op::Undefined; }

    bool followsFromTurn(const Node& node) const {
        switch (node.op) {
            case Op::Phi: return builder_.isInvariant(node.operands[0]) && isKnown(node.operands[1]);
            case Op::Merge:
                return isKnown(node.operands[1]) && isKnown(node.operands[2]) &&
                       (onlyEscapes(node) || isKnown(conditionOf(node)));
            case Op::Load:
                return builder_.code().resources[node.resource].kind != ResourceKind::Buffer &&
                       isKnown(node.operands[0]);
            default:
                return (isArithmetic(node.op) || node.op == Op::Extract) &&
                       std::ranges::all_of(node.operands, [&](Value operand) { return isKnown(operand); });
        }
    }

    bool fitsColumn(Value value) const {
        const Node& node = builder_[value];
        return repeatable_.contains(value) && isArithmetic(node.op) &&
               (node.type == Type::Int || node.type == Type::Float);
    }

    // The ends of the chains of repeatable work, where the rest of the loop takes over.
    std::vector<Value> chooseColumns(const std::vector<std::vector<Value>>& users) const {
        std::map<Value, int> depths;
        std::vector<Value> columns;
        for (const Value value : repeatable_) {
            if (!fitsColumn(value)) continue;
            int depth = 0;
            for (const Value operand : builder_[value].operands) depth = std::max(depth, depths[operand]);
            depths[value] = ++depth;
            const bool isEnd = !std::ranges::all_of(users[value], [&](Value user) { return fitsColumn(user); });
            if (isEnd && depth >= leastDepthWorthLookup) columns.push_back(value);
        }
        return columns;
    }

    Value inTurn(Value value) const { return builder_.isInvariant(value) ? value : thisTurn_.at(value); }

    void replayTurn(bool isFirst) {
        std::map<Value, Value> phis;
        for (const Value value : repeatable_) {
            if (builder_[value].op == Op::Phi) phis[value] = inTurn(builder_[value].operands[isFirst ? 0 : 1]);
        }
        for (const Value value : repeatable_) {
            Node node = builder_[value];
            if (node.op == Op::Phi) {
                thisTurn_[value] = phis[value];
            } else if (node.op == Op::Merge && onlyEscapes(node)) {
                thisTurn_[value] = inTurn(node.operands[1]);
            } else {
                if (node.op == Op::Merge)
                    node = {Op::Select, node.type, {conditionOf(node), node.operands[1], node.operands[2]}};
                for (Value& operand : node.operands) operand = inTurn(operand);
                thisTurn_[value] = builder_.pure(std::move(node));
            }
        }
    }

    // False only if the condition fails in this turn for every pixel and all uniforms.
    bool mayHold(Value condition, int depth = 12) const {
        if (isKnown(condition)) return builder_.constantBits(inTurn(condition)) != 0;
        const Node& node = builder_[condition];
        if (depth == 0) return true;
        const auto may = [&](Value operand) { return mayHold(operand, depth - 1); };
        if (node.op == Op::And) return may(node.operands[0]) && may(node.operands[1]);
        if (node.op == Op::Merge) return may(node.operands[2]) || (may(conditionOf(node)) && may(node.operands[1]));
        return true;
    }

    void lookUp(const std::vector<Value>& columns, Value table) {
        const Value stride = builder_.integer(columns.size());
        std::vector<Node>& nodes = builder_.code().nodes;
        const Value row = nodes.size();
        nodes.push_back({.op = Op::Phi, .type = Type::Int, .operands = {table, row + 1}, .region = loop_});
        nodes.push_back({.op = Op::Add, .type = Type::Int, .operands = {row, stride}, .region = loop_});
        for (size_t column = 0; column < columns.size(); ++column) {
            Node& node = nodes[columns[column]];
            node = {Op::Lookup, node.type, {row}, column, tableResource, 1, node.region};
        }
    }

    Builder& builder_;
    RegionId loop_;

    // The members that depend on nothing but invariants and the turn.
    std::set<Value> repeatable_;
    // What each of them is in the turn last replayed.
    std::unordered_map<Value, Value> thisTurn_;
};

}  // namespace

void tabulateLoops(Builder& builder) {
    const Code& code = builder.code();
    const Analysis analysis = analyse(code);
    std::vector<std::vector<Value>> users(code.nodes.size());
    std::map<RegionId, std::vector<Value>> loops;
    for (Value value = 0; value < code.nodes.size(); ++value) {
        if (!analysis.isLive[value]) continue;
        for (const Value operand : code.nodes[value].operands) users[operand].push_back(value);
        RegionId region = code.nodes[value].region;
        while (region != invariantRegion && !code.regions[region].isLoop) region = code.regions[region].parent;
        if (region != invariantRegion && !analysis.isVarying[value]) loops[region].push_back(value);
    }
    const size_t nodeLimit = code.nodes.size() + maxAddedNodes;
    for (const auto& [loop, members] : loops) LoopTable(builder, loop, members).build(users, nodeLimit);
}

}  // namespace kiln::cpu
