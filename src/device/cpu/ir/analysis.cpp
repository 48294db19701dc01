#include "device/cpu/ir/analysis.h"

#include <algorithm>

namespace kiln::cpu {
namespace {

bool writesMemory(Op op) {
    return op == Op::Store || op == Op::Atomic || op == Op::Barrier || op == Op::ScratchStore || op == Op::ScratchClear;
}

// Sets flags, and remembers whether any was new.
struct Marker {
    std::vector<bool>& flags;
    bool changed = true;

    void mark(Value value) {
        if (value == noValue || flags[value]) return;
        flags[value] = true;
        changed = true;
    }
};

void markEffects(const Code& code, Marker& live) {
    std::vector<bool> functionWrites(code.functions.size());
    for (Value value = 0; value < code.nodes.size(); ++value) {
        const Node& node = code.nodes[value];
        if (writesMemory(node.op) || (node.op == Op::Call && functionWrites[node.immediate])) {
            live.mark(value);
            functionWrites[code.regions[node.region].function] = true;
        }
    }
}

void findLive(const Code& code, Analysis& analysis) {
    Marker live{analysis.isLive};
    markEffects(code, live);
    do {
        live.changed = false;
        for (Value value = code.nodes.size(); value-- > 0;) {
            if (!analysis.isLive[value]) continue;
            const Node& node = code.nodes[value];
            live.mark(code.regions[node.region].node);
            for (size_t index = 0; index < node.operands.size(); ++index) {
                if (node.op != Op::Call || analysis.isLive[code.functions[node.immediate].parameters[index]]) {
                    live.mark(node.operands[index]);
                }
            }
            if (node.op == Op::Extract && code.nodes[node.operands[0]].op == Op::Call) {
                const uint64_t callee = code.nodes[node.operands[0]].immediate;
                analysis.usedResults[callee][node.immediate] = true;
                live.mark(code.functions[callee].results[node.immediate]);
            }
        }
    } while (live.changed);
}

bool varies(const Code& code, const Node& node, const std::vector<bool>& isVarying) {
    switch (node.op) {
        case Op::Builtin: return static_cast<Builtin>(node.immediate) >= Builtin::LocalIndex;
        case Op::Elect:
        case Op::Atomic:
        case Op::ScratchLoad: return true;
        case Op::Any:
        case Op::Ballot: return false;
        case Op::Extract: {
            const Node& whole = code.nodes[node.operands[0]];
            if (whole.op == Op::Call) return isVarying[code.functions[whole.immediate].results[node.immediate]];
            break;
        }
        case Op::Merge:
            // Only the lanes that ran the region will read it.
            if (code.nodes[node.operands[2]].op == Op::Undefined) return isVarying[node.operands[1]];
            break;
        default: break;
    }
    return std::ranges::any_of(node.operands, [&](Value operand) { return isVarying[operand]; });
}

void findVarying(const Code& code, Analysis& analysis) {
    Marker varying{analysis.isVarying};
    do {
        varying.changed = false;
        for (Value value = 0; value < code.nodes.size(); ++value) {
            if (!analysis.isLive[value]) continue;
            const Node& node = code.nodes[value];
            if (varies(code, node, analysis.isVarying)) varying.mark(value);
            if (node.op != Op::Call) continue;
            for (size_t index = 0; index < node.operands.size(); ++index) {
                if (analysis.isVarying[node.operands[index]]) {
                    varying.mark(code.functions[node.immediate].parameters[index]);
                }
            }
        }
    } while (varying.changed);
}

int costOf(const Node& node, const Analysis& analysis, bool isVarying) {
    if (writesMemory(node.op) || node.op == Op::Call || node.op == Op::Loop) return mustSkipCost;
    switch (node.op) {
        case Op::When: return analysis.regions[node.immediate].cost;
        case Op::Load:
        case Op::ScratchLoad: return analysis.isVarying[node.operands[0]] ? mustSkipCost : 1;
        case Op::Divide:
        case Op::UnsignedDivide:
        case Op::Sqrt: return 6;
        case Op::Extract:
        case Op::Bitcast: return 0;
        default: return isVarying ? 1 : 0;
    }
}

void planRegions(const Code& code, Analysis& analysis) {
    for (Value value = 0; value < code.nodes.size(); ++value) {
        if (!analysis.isLive[value]) continue;
        const Node& node = code.nodes[value];
        RegionPlan& plan = analysis.regions[node.region];
        plan.cost = std::min(mustSkipCost, plan.cost + costOf(node, analysis, analysis.isVarying[value]));
        if (node.op == Op::Merge || node.op == Op::Exit) {
            analysis.regions[code.nodes[node.operands[0]].immediate].results.push_back(value);
        } else {
            (node.op == Op::Phi ? plan.phis : plan.body).push_back(value);
        }
    }
}

void findInputs(const Code& code, Analysis& analysis) {
    std::vector<bool> isRead(code.nodes.size());
    for (Value value = 0; value < code.nodes.size(); ++value) {
        if (!analysis.isLive[value] || code.nodes[value].region == invariantRegion) continue;
        for (const Value operand : code.nodes[value].operands) isRead[operand] = true;
    }
    for (const Function& function : code.functions) {
        for (const Value result : function.results) isRead[result] = true;
    }
    for (const Value value : analysis.regions[invariantRegion].body) {
        const Op op = code.nodes[value].op;
        if (isRead[value] && op != Op::Constant && op != Op::Undefined) analysis.inputs.push_back(value);
    }
}

}  // namespace

Analysis analyse(const Code& code) {
    Analysis analysis;
    analysis.isLive.resize(code.nodes.size());
    analysis.isVarying.resize(code.nodes.size());
    analysis.regions.resize(code.regions.size());
    for (const Function& function : code.functions) analysis.usedResults.emplace_back(function.results.size());
    findLive(code, analysis);
    findVarying(code, analysis);
    planRegions(code, analysis);
    findInputs(code, analysis);
    return analysis;
}

}  // namespace kiln::cpu
