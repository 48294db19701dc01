#include "debug/probes/step_sites.h"

#include <algorithm>

#include "core/text.h"

namespace kiln::debug {
namespace {

bool hasWord(std::string_view text, std::string_view word) {
    for (size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
        const size_t end = at + word.size();
        if ((at == 0 || !isIdentifierCharacter(text[at - 1])) &&
            (end == text.size() || !isIdentifierCharacter(text[end])))
            return true;
    }
    return false;
}

class StepFinder {
public:
    explicit StepFinder(const ShaderCode& code) : code_(code) {}

    std::vector<StepSite> run() {
        for (size_t function = 0; function < code_.functions().size(); ++function) {
            if (code_.functions()[function].isUsers) addEntry(function);
            for (At at{function, 0}; code_[at].op != spv::OpFunctionEnd; at = at.next()) visit(at);
        }
        for (StepSite& step : sites_) {
            if (step.site.kind != Site::Kind::Iteration) step.site.position = step.at.instruction;
        }
        return std::move(sites_);
    }

private:
    StepSite& add(Site::Kind kind, std::string name, At at, int textLine, Id value = 0) {
        const ShaderFunction& function = code_.functions()[at.function];
        const TypePointer type = value == 0 ? nullptr : code_.typeOf(code_.definitionOf(value).type);
        return sites_.emplace_back(StepSite{{kind,
                                             code_.lineOfText(textLine),
                                             function.isUsers ? function.name : "",
                                             std::move(name),
                                             type,
                                             {},
                                             0,
                                             0,
                                             textLine},
                                            at,
                                            {value}});
    }

    void addEntry(size_t function) {
        const At start = code_.startOfBlock({function, 0});
        add(Site::Kind::Enter, code_.functions()[function].name, start, code_.textLineOf({function, 0}));
        for (At at{function, 1}; code_[at].op == spv::OpFunctionParameter; at = at.next()) {
            const UserVariable* variable = code_.variable(code_[at].result);
            if (!variable || variable->isUnset) continue;
            StepSite step = *siteOfAccess(code_, code_[at].result, at);
            step.site.kind = Site::Kind::Parameter;
            step.at = start;
            sites_.push_back(std::move(step));
        }
    }

    // glslang gives the end of a function the line of its last statement, which may not have run.
    int lineOfReturn(At at) const {
        const int line = code_.textLineOf(at);
        At next = at.next();
        while (code_[next].op == spv::OpLine) next = next.next();
        const bool isLast = code_[next].op == spv::OpFunctionEnd;
        const bool hasValue =
            code_[at].op == spv::OpReturnValue && code_.definitionOf(code_[at].operands[0]).op != spv::OpUndef;
        if (!isLast || hasValue) return line;
        int depth = 0;
        for (int later = code_.textLineOf({at.function, 0}); later <= code_.pass().glsl.lineCount(); ++later) {
            const std::string_view text = code_.textOfLine(later);
            depth += static_cast<int>(std::ranges::count(text, '{') - std::ranges::count(text, '}'));
            if (later >= line && depth <= 0) return later;
        }
        return line;
    }

    void visit(At at) {
        const Instruction& instruction = code_[at];
        const ShaderFunction& function = code_.functions()[at.function];
        const int line = code_.textLineOf(at);
        // Every function that was entered must be seen to return, even from a line that Kiln added.
        if (function.isUsers && (instruction.op == spv::OpReturn || instruction.op == spv::OpReturnValue)) {
            const Id value = instruction.op == spv::OpReturn ? 0 : instruction.operands[0];
            Site& site = add(Site::Kind::Return, "return", at, lineOfReturn(at), value).site;
            if (value != 0) site.type = function.result;
            if (!site.place.file) site.place = function.place;
        }
        if (!code_.lineOf(at).file) return;
        switch (instruction.op) {
            case spv::OpStore: return addAssignment(at);
            case spv::OpFunctionCall: return addCall(at);
            case spv::OpSelectionMerge: return addBranch(at);
            case spv::OpLoopMerge: return addLoop(at);
            case spv::OpBranch: return addJump(at);
            case spv::OpKill: add(Site::Kind::Jump, "discard", at, line); return;
            default: return;
        }
    }

    // glslang writes a swizzle a component at a time.
    bool isFollowedByComponent(At store, const Access& vector) const {
        At at = store.next();
        if (code_[at].op != spv::OpAccessChain || code_[at.next()].op != spv::OpCompositeExtract) return false;
        at = at.next().next();
        if (code_[at].op != spv::OpStore) return false;
        Access other = code_.accessOf(code_[at].operands[0]);
        if (other.indices.empty()) return false;
        other.indices.pop_back();
        return other.root == vector.root && other.indices == vector.indices;
    }

    // glslang gives an assignment the line of its last operand.
    int lineOfTarget(int line, const std::string& name) const {
        for (int earlier = line; earlier > 0 && code_.lineOfText(earlier).file; --earlier) {
            const std::string_view text = code_.textOfLine(earlier);
            if (earlier < line && (text.ends_with(';') || text.ends_with('{') || text.ends_with('}'))) break;
            const size_t sign = text.rfind('=');
            if (sign != std::string_view::npos && hasWord(text.substr(0, sign), name)) return earlier;
        }
        return line;
    }

    void addAssignment(At at) {
        std::optional<StepSite> step = siteOfAccess(code_, code_[at].operands[0], at);
        if (!step || isFollowedByComponent(at, step->value)) return;
        step->at = at.next();
        step->site.textLine = lineOfTarget(step->site.textLine, code_.variable(step->value.root)->compiledName);
        step->site.place = code_.lineOfText(step->site.textLine);
        sites_.push_back(std::move(*step));
    }

    void addCall(At at) {
        const Words& operands = code_[at].operands;
        const ShaderFunction& callee = code_.functions()[code_.functionNumbered(operands[0])];
        if (callee.isUsers) add(Site::Kind::Call, callee.name, at, code_.textLineOf(at));
        if (!callee.storedType) return;
        StepSite& step =
            add(Site::Kind::Store, callee.name, at, code_.textLineOf(at), code_.valueOfArgument(operands[2]));
        step.site.type = callee.storedType;
        step.site.indices = {{}};
        step.indices = {code_.valueOfArgument(operands[1])};
    }

    void addBranch(At at) {
        const Instruction& branch = code_[at.next()];
        At merged = code_.positionOf(code_[at].operands[0]).next();
        while (code_[merged].op == spv::OpLine) merged = merged.next();
        // && and || are branches too.
        if (code_[merged].op == spv::OpPhi) return;
        const int line = code_.textLineOf(at);
        const bool isChoice =
            code_.textOfLine(line).find('?') != std::string_view::npos && !hasWord(code_.textOfLine(line), "if");
        add(Site::Kind::Branch,
            branch.op == spv::OpSwitch ? "switch"
            : isChoice                 ? "?"
                                       : "if",
            at, line, branch.operands[0]);
    }

    // Of the branches that glslang writes, only those of statements come straight after a line mark.
    void addJump(At at) {
        if (code_[{at.function, at.instruction - 1}].op != spv::OpLine) return;
        const Id target = code_[at].operands[0];
        for (const At user : code_.usersOf(target)) {
            const Instruction& marker = code_[user];
            const bool isSwitch = marker.op == spv::OpSelectionMerge && code_[user.next()].op == spv::OpSwitch;
            if (marker.op != spv::OpLoopMerge && !isSwitch) continue;
            const char* word = marker.operands[0] == target ? "break" : "continue";
            if (hasWord(code_.textOfLine(code_.textLineOf(at)), word))
                add(Site::Kind::Jump, word, at, code_.textLineOf(at));
        }
    }

    // The body follows the test that leaves the loop. With no such test before it, it follows the header.
    void addLoop(At marker) {
        const Id merge = code_[marker].operands[0];
        const At continued = code_.positionOf(code_[marker].operands[1]);
        Id body = code_[marker.next()].operands[0];
        for (const At user : code_.usersOf(merge)) {
            if (code_[user].op == spv::OpBranchConditional && user < continued) body = code_[user].operands[1];
        }
        At header = marker;
        while (code_[header].op != spv::OpLabel) --header.instruction;
        StepSite& step =
            add(Site::Kind::Iteration, "loop", code_.startOfBlock(code_.positionOf(body)), code_.textLineOf(marker));
        step.site.type =
            std::make_shared<const DataType>(DataType{DataType::Kind::Scalar, "uint", DataType::Scalar::Uint, 0, 1});
        step.site.position = header.instruction;
        step.site.loopStep = continued.instruction;
        step.site.loopEnd = code_.positionOf(merge).instruction;
        step.loopEntry = code_.usersOf(code_[header].result).front();
    }

    const ShaderCode& code_;
    std::vector<StepSite> sites_;
};

}  // namespace

std::vector<StepSite> findStepSites(const ShaderCode& code) {
    return StepFinder(code).run();
}

std::optional<StepSite> siteOfAccess(const ShaderCode& code, Id pointer, At at) {
    const Access access = code.accessOf(pointer);
    const UserVariable* variable = code.variable(access.root);
    if (!variable) return std::nullopt;
    const ShaderFunction& function = code.functions()[at.function];
    StepSite step{.site = {.place = code.lineOf(at),
                           .function = function.isUsers ? function.name : "",
                           .name = variable->name,
                           .type = variable->type,
                           .variable = access.root,
                           .textLine = code.textLineOf(at)},
                  .at = at,
                  .value = {access.root}};
    Site& site = step.site;
    for (const Id index : access.indices) {
        const TypePointer whole = site.type;
        if (whole->kind == DataType::Kind::Vector) break;
        const std::optional<double> constant = code.module().constantValue(index);
        const auto part = static_cast<size_t>(constant.value_or(0));
        if (site.name.starts_with('*'))
            site.name = whole->kind == DataType::Kind::Struct ? site.name.substr(1) + "->" : "(" + site.name + ")";
        const std::string accessor = constant ? whole->accessor(part) : "[]";
        site.name += site.name.ends_with("->") ? accessor.substr(1) : accessor;
        site.offset += whole->offsetOf(part);
        site.type = whole->parts[whole->kind == DataType::Kind::Struct ? part : 0].type;
        step.value.indices.push_back(index);
        if (constant) continue;
        site.indices.push_back({whole->partCount, site.type->scalarCount});
        step.indices.push_back(index);
    }
    return step;
}

}  // namespace kiln::debug
