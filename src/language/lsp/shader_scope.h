#pragma once

#include <map>

#include "dialect/load.h"
#include "language/lsp/document.h"
#include "program/source_symbol.h"

namespace kiln::language {

// Which names a line of a shader can use.
class ShaderScope {
public:
    using Symbols = std::vector<const SourceSymbol*>;

    ShaderScope(const Document& document, const LoadOptions& options);

    bool isMetal() const { return isMetal_; }
    const std::vector<SourceSymbol>& declared() const { return declared_; }

    // The innermost first.
    Symbols visibleAt(int line) const;
    // Of the object that these names lead to, as in "hit.normal".
    Symbols membersOf(const std::vector<std::string>& object, int line) const;
    // Parameters, uniforms and functions.
    Symbols namedByDirectives() const;

private:
    Symbols membersOfType(const std::string& type) const;

    std::shared_ptr<const SourceFile> file_;
    bool isMetal_;
    std::vector<SourceSymbol> declared_;
    // By the vector's type.
    mutable std::map<std::string, std::vector<SourceSymbol>> swizzles_;
};

}  // namespace kiln::language
