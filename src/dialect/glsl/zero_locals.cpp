#include "dialect/glsl/modernize.h"

namespace kiln::glsl {

void zeroLocals(const SyntaxTree& tree, Edits& edits) {
    for (const Symbol& symbol : tree.symbols) {
        if (symbol.kind != Symbol::Kind::Variable || symbol.isGlobal() || !symbol.initializer.empty()) continue;
        if (symbol.arraySize.empty() && isBuiltInType(symbol.type))
            edits.insertAfter(symbol.token, fmt::format("= {}(0)", symbol.type));
    }
}

}  // namespace kiln::glsl
