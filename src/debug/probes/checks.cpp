#include "debug/probes/checks.h"

namespace kiln::debug {

Id holdsAnywhere(Rewriter& out, spv::Op comparison, Id a, Id b) {
    spirv::Module& module = out.module();
    const uint32_t count = module.componentsOf(out.typeOf(a));
    const Id holds = out.value(comparison, module.vectorType(module.boolType(), count), {a, b});
    return count == 1 ? holds : out.value(spv::OpAny, module.boolType(), {holds});
}

void forEachUserInstruction(const ShaderCode& code, const std::function<void(At)>& visit) {
    for (size_t function = 0; function < code.functions().size(); ++function) {
        for (At at{function, 0}; code[at].op != spv::OpFunctionEnd; at = at.next()) {
            if (code.lineOf(at).file) visit(at);
        }
    }
}

bool reaches(const ShaderCode& code, size_t function, const std::function<bool(At)>& isWanted,
             std::map<size_t, bool>& known) {
    if (known.contains(function)) return known.at(function);
    bool isReached = false;
    for (At at{function, 0}; code[at].op != spv::OpFunctionEnd && !isReached; at = at.next()) {
        isReached = isWanted(at) || (code[at].op == spv::OpFunctionCall &&
                                     reaches(code, code.functionNumbered(code[at].operands[0]), isWanted, known));
    }
    return known[function] = isReached;
}

}  // namespace kiln::debug
