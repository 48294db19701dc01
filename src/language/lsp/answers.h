#pragma once

#include "language/lsp/document.h"

namespace kiln::language {

// What the server can be asked about one version of a document. Each answer is the protocol's own, or null.
class Answers {
public:
    virtual ~Answers() = default;
    virtual Json hover(size_t offset) const = 0;
    virtual Json completion(size_t offset) const = 0;
    virtual Json signatureHelp(size_t offset) const = 0;
    virtual Json definition(size_t offset) const = 0;
    virtual Json symbols() const = 0;
};

// The protocol's numbers.
enum class CompletionKind {
    Method = 2,
    Function = 3,
    Field = 5,
    Variable = 6,
    Class = 7,
    Property = 10,
    Value = 12,
    Keyword = 14,
    Constant = 21,
    Struct = 22
};
enum class SymbolKind {
    Method = 6,
    Property = 7,
    Field = 8,
    Function = 12,
    Variable = 13,
    Constant = 14,
    Object = 19,
    Struct = 23
};

// `code` is shown as it is, and `prose` as plain text.
Json hoverOf(const std::string& code, const std::string& prose, const char* language, Json range);
// With a range, the label replaces it.
Json completionItem(const std::string& label, CompletionKind kind, const std::string& detail,
                    const std::string& description, const Json& range = {});

}  // namespace kiln::language
