#include "dialect/glsl/modernize.h"

namespace kiln::glsl {

void zeroLocals(const SyntaxTree& tree, Edits& edits) {
    for (const Symbol& symbol : tree.symbols) {
        if (symbol.kind != Symbol::Kind::Variable || symbol.isGlobal() || !symbol.initializer.empty()) continue;
        if (symbol.arraySize.empty() && isBuiltInType(symbol.type)) {
            edits.insertAfter(symbol.token, fmt::format("= {}(0)", symbol.type));
        } else if (symbol.isInLoop) {
            // GLSL cannot spell the zero of any type, but a twin that is never written keeps it.
            const std::string twin = fmt::format("kiln_zero{}", symbol.token);
            const bool isSizedAfterName = symbol.arraySize.begin > symbol.token;
            edits.insertBefore(symbol.token, twin + (isSizedAfterName ? edits.text(symbol.arraySize) : "") + ",");
            edits.insertAfter(isSizedAfterName ? symbol.arraySize.end - 1 : symbol.token, "= " + twin);
        }
    }
}

}  // namespace kiln::glsl
