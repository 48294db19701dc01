#include "language/lsp/vocabulary.h"

#include "core/text.h"
#include "language/embedded.h"

namespace kiln::language {
namespace {

// The lines of a table whose first word has this letter, without that word, each with what follows " # ".
std::vector<std::pair<std::string_view, std::string_view>> rowsOf(std::string_view table, char letter) {
    std::vector<std::pair<std::string_view, std::string_view>> rows;
    for (std::string_view line : split(table, '\n')) {
        if (line.starts_with('#') || takeWord(line).find(letter) == std::string_view::npos) continue;
        const size_t mark = std::min(line.find(" # "), line.size());
        rows.emplace_back(trim(line.substr(0, mark)), trim(line.substr(std::min(mark + 3, line.size()))));
    }
    return rows;
}

std::vector<SourceSymbol> readBuiltIns(char language) {
    std::vector<SourceSymbol> symbols;
    for (auto [row, description] : rowsOf(embedded::built_ins_txt, language)) {
        if (!description.empty()) {
            symbols.emplace_back(symbolFromDeclaration(row)).description = description;
            continue;
        }
        const bool areTypes = takeWord(row) == "types";
        for (std::string_view word = takeWord(row); !word.empty(); word = takeWord(row)) {
            const std::string stem(word.substr(0, word.find('*')));
            for (const char* lanes : word.ends_with('*') ? std::vector{"2", "3", "4"} : std::vector{""})
                symbols.push_back(
                    {areTypes ? SourceSymbol::Kind::Type : SourceSymbol::Kind::Keyword, stem + lanes, stem + lanes});
        }
    }
    return symbols;
}

std::vector<SourceSymbol> readForms(char letter) {
    std::vector<SourceSymbol> symbols;
    for (auto [form, description] : rowsOf(embedded::directives_txt, letter)) {
        std::string_view rest = form;
        SourceSymbol symbol = form.starts_with('@') ? SourceSymbol{SourceSymbol::Kind::Keyword,
                                                                   std::string(takeWord(rest)), "", std::string(form)}
                                                    : symbolFromDeclaration(form);
        symbol.description = description;
        symbols.push_back(std::move(symbol));
    }
    return symbols;
}

}  // namespace

const std::vector<SourceSymbol>& builtInsOf(bool isMetal) {
    static const std::vector<SourceSymbol> ofMetal = readBuiltIns('m');
    static const std::vector<SourceSymbol> ofGlsl = readBuiltIns('g');
    return isMetal ? ofMetal : ofGlsl;
}

const std::vector<SourceSymbol>& directiveSymbols() {
    static const std::vector<SourceSymbol> symbols = readForms('d');
    return symbols;
}

const std::vector<SourceSymbol>& expressionSymbols() {
    static const std::vector<SourceSymbol> symbols = readForms('e');
    return symbols;
}

SourceSymbol symbolFromDeclaration(std::string_view declaration) {
    const size_t open = declaration.find('(');
    std::string_view head = declaration.substr(0, open);
    const std::string_view name = takeLastWord(head);
    const size_t scope = name.find("::");
    const bool isMember = scope != std::string_view::npos;
    SourceSymbol symbol{.kind = isMember ? SourceSymbol::Kind::Member : SourceSymbol::Kind::Constant,
                        .name = std::string(isMember ? name.substr(scope + 2) : name),
                        .type = std::string(takeLastWord(head)),
                        .declaration = std::string(declaration),
                        .owner = std::string(isMember ? name.substr(0, scope) : "")};
    if (isMember) symbol.declaration = replaceAll(declaration, symbol.owner + "::", "");
    if (open == std::string_view::npos) return symbol;
    symbol.kind = SourceSymbol::Kind::Function;
    for (const std::string_view parameter :
         split(declaration.substr(open + 1, declaration.find(')') - open - 1), ',')) {
        if (!trim(parameter).empty()) symbol.parameters.emplace_back(trim(parameter));
    }
    return symbol;
}

}  // namespace kiln::language
