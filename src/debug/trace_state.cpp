#include "debug/trace_state.h"

#include <algorithm>
#include <cstring>

#include "debug/probes/shader_code.h"
#include "dialect/glsl/modernize.h"
#include "program/compile.h"
#include "render/uniform_values.h"

namespace kiln::debug {
namespace {

using Variables = std::vector<std::pair<Id, VariableState>>;

struct OpenFrame {
    const Site* latest = nullptr;
    Variables variables;
};

// SPIR-V has forgotten scopes, so they are read from the braces of the GLSL. A variable that is declared in round
// brackets belongs to the block that follows them.
int lastLineOfScope(const ShaderCode& code, const UserVariable& variable) {
    const std::string_view first = code.textOfLine(variable.declaredAt);
    const std::string_view before = first.substr(0, first.find(" " + variable.compiledName));
    const bool isInBrackets = std::ranges::count(before, '(') > std::ranges::count(before, ')') && first.ends_with('{');
    int depth = 0;
    for (int line = variable.declaredAt; line <= code.pass().glsl.lineCount(); ++line) {
        for (const char letter : code.textOfLine(line).substr(line == variable.declaredAt ? before.size() : 0)) {
            depth += letter == '{' ? 1 : letter == '}' ? -1 : 0;
            if (letter == '}' && depth < (isInBrackets ? 1 : 0)) return line;
        }
    }
    return INT32_MAX;
}

void applyStep(const ShaderCode& code, const Step& step, Variables& variables) {
    const Id id = step.site->variable;
    auto found = std::ranges::find(variables, id, &Variables::value_type::first);
    if (found == variables.end())
        found = variables.insert(found, {id, {code.variable(id)->name, code.variable(id)->type}});
    for (size_t i = 0; i < step.value.size(); ++i) found->second.numbers[step.offset + i] = step.value[i];
}

std::vector<VariableState> inScope(const ShaderCode& code, const Variables& variables, int textLine) {
    std::vector<VariableState> visible;
    for (const auto& [id, state] : variables) {
        const UserVariable& variable = *code.variable(id);
        const bool isParameter = code.definitionOf(id).op == spv::OpFunctionParameter;
        if (!variable.isGlobal && !isParameter &&
            (textLine < variable.declaredAt || textLine > lastLineOfScope(code, variable)))
            continue;
        std::erase_if(visible, [&, &name = state.name](const VariableState& hidden) { return hidden.name == name; });
        visible.push_back(state);
    }
    return visible;
}

}  // namespace

std::vector<Number> VariableState::numbersFrom(size_t offset, size_t count) const {
    std::vector<Number> known;
    for (auto each = numbers.find(offset); each != numbers.end() && known.size() < count && each->first == offset;
         ++each) {
        known.push_back(each->second);
        ++offset;
    }
    return known;
}

TraceState stateBefore(const Target& target, const Trace& trace, size_t step) {
    const ShaderCode& code = target.code();
    std::vector<OpenFrame> frames;
    Variables globals;
    for (size_t i = trace.gap <= step ? trace.gap.value_or(0) : 0; i < trace.steps.size(); ++i) {
        const Step& taken = trace.steps[i];
        const Site& site = *taken.site;
        if (i > step && site.kind != Site::Kind::Parameter) break;
        // The frame at depth 0 is for the first values of globals.
        if (site.kind == Site::Kind::Enter) frames.resize(taken.depth);
        frames.resize(taken.depth + 1);
        frames.back().latest = &site;
        if (site.kind == Site::Kind::Parameter || (site.kind == Site::Kind::Assignment && i < step))
            applyStep(code, taken, code.variable(site.variable)->isGlobal ? globals : frames.back().variables);
    }
    // After a gap, a caller is known from the step that it takes next.
    for (size_t depth = 1; depth < frames.size(); ++depth) {
        if (frames[depth].latest) continue;
        const auto later = std::ranges::find(trace.steps.begin() + static_cast<ptrdiff_t>(step), trace.steps.end(),
                                             static_cast<int>(depth), &Step::depth);
        if (later != trace.steps.end()) frames[depth].latest = later->site;
    }
    TraceState state{.globals = inScope(code, globals, 0)};
    for (size_t depth = frames.size(); depth-- > (frames.size() > 1 ? 1 : 0);) {
        const Site* site = frames[depth].latest;
        if (!site) continue;
        state.stack.push_back({site->function.empty() ? "(globals)" : site->function, site->place,
                               inScope(code, frames[depth].variables, site->textLine)});
    }
    return state;
}

std::vector<VariableState> uniformsOf(const Target& target, const PassRun& run) {
    const ShaderCode& code = target.code();
    const spirv::Module& module = code.module();
    const auto bound = std::ranges::find(run.bindings, passUniformSlot, &Binding::slot);
    const auto block = std::ranges::find_if(module.globals(), [](const Instruction& global) {
        return global.op == spv::OpVariable && global.operands[0] == spv::StorageClassUniform;
    });
    const auto& declared = target.pass().glsl.declaredNames();
    const bool isMetal = !declared.empty() && declared.front().second->type;
    if (block == module.globals().end() || isMetal) return {};

    const auto& bytes = std::get<UniformBytes>(bound->resource);
    std::vector<VariableState> uniforms;
    for (const DataType::Part& member : code.typeOf(module.pointeeOf(block->type))->parts) {
        const auto isIt = [&](const Uniform& each) { return glsl::withWrittenNames(each.name) == member.name; };
        const auto uniform = std::ranges::find_if(target.pass().uniforms, isIt);
        if (uniform == target.pass().uniforms.end() || member.name.starts_with("kiln")) continue;
        const ValueType& type = uniform->type;
        const size_t size = type.scalar == Scalar::Double ? 8 : 4;
        std::vector<uint32_t> words(type.components() * size / 4);
        for (int i = 0; i < type.components(); ++i)
            std::memcpy(&words[i * size / 4], &bytes.at(offsetOfComponent(*uniform, i)), size);
        std::span<const uint32_t> unread = words;
        VariableState& state = uniforms.emplace_back(VariableState{member.name, member.type});
        for (const Number& number : readValue(*member.type, unread, words.size()))
            state.numbers[state.numbers.size()] = number;
    }
    return uniforms;
}

}  // namespace kiln::debug
