#include "dialect/glsl/name_errors.h"

#include <algorithm>

#include "core/named.h"
#include "core/text.h"
#include "dialect/glsl/modernize.h"

namespace kiln::glsl {
namespace {

std::string didYouMean(const std::string& name, std::vector<std::string> candidates) {
    for (const std::string& pair : wordsOf("foreign words")) {
        if (pair.starts_with(name + "=")) return fmt::format("; in GLSL it is '{}'", pair.substr(name.size() + 1));
    }
    // Any short name is near many others.
    std::erase_if(candidates, [](const std::string& candidate) { return candidate.size() <= 2; });
    const std::optional<std::string> nearest = name.size() > 2 ? nearestName(name, candidates) : std::nullopt;
    return nearest && *nearest != name ? fmt::format("; did you mean '{}'?", *nearest) : "";
}

std::vector<std::string> namesOfKind(const SyntaxTree& tree, std::initializer_list<Symbol::Kind> kinds) {
    Words names;
    for (const Symbol& symbol : tree.symbols) {
        if (std::ranges::count(kinds, symbol.kind) > 0) names.insert(withWrittenNames(symbol.name));
    }
    return {names.begin(), names.end()};
}

std::string explainCall(const std::string& name, const std::string& message, const SyntaxTree& tree) {
    Words forms;
    for (const Symbol& symbol : tree.symbols) {
        if (symbol.kind == Symbol::Kind::Function && withWrittenNames(symbol.name) == name)
            forms.insert(fmt::format("{}({})", name, join(symbol.parameterTypes, ", ")));
    }
    if (!forms.empty()) {
        const bool isUsedEarly =
            tree.unboundNames({0, tree.findGlobal(name) ? tree.findGlobal(name)->token : 0}).contains(name);
        return isUsedEarly ? fmt::format("'{}' is called before it is declared", name)
                           : fmt::format("{}; there is {}", message, join({forms.begin(), forms.end()}, " and "));
    }
    std::vector<std::string> known = namesOfKind(tree, {Symbol::Kind::Function, Symbol::Kind::Structure});
    for (const char* section : {"redefined functions", "later functions", "unfolded functions", "other functions"}) {
        for (const std::string& word : wordsOf(section)) known.push_back(word.substr(0, word.find('/')));
    }
    if (std::ranges::count(known, name) > 0 || name.starts_with("texture")) return message;
    return fmt::format("there is no function '{}'{}", name, didYouMean(name, known));
}

}  // namespace

void refuseUnknownTypes(const SyntaxTree& tree) {
    for (size_t at = 0; at < tree.tokens.size(); ++at) {
        const Token& token = tree.tokens[at];
        if (tree.references[at].role != Reference::Role::Type || tree.symbolAt(at) || isBuiltInType(token.text))
            continue;
        std::vector<std::string> known = namesOfKind(tree, {Symbol::Kind::Structure});
        std::ranges::copy_if(wordsOf("keywords"), std::back_inserter(known), isBuiltInType);
        failAt(token.locate(), "'{}' is not a type{}", token.text, didYouMean(token.text, known));
    }
}

std::string withAdvice(const std::string& message, const SyntaxTree& tree, std::vector<std::string> hostNames) {
    const size_t end = message.find("': ");
    if (!message.starts_with('\'') || end == std::string::npos) return message;
    const std::string name = message.substr(1, end - 1);
    if (message.ends_with("takes these arguments")) return explainCall(name, message, tree);
    if (!message.ends_with("undeclared identifier")) return message;
    std::ranges::move(namesOfKind(tree, {Symbol::Kind::Variable, Symbol::Kind::Parameter}),
                      std::back_inserter(hostNames));
    return message + didYouMean(name, std::move(hostNames));
}

void placeAtDeclaration(Diagnostic& diagnostic, const SyntaxTree& tree) {
    const std::vector<std::string_view> pieces = split(diagnostic.message, '\'');
    const Symbol* symbol = pieces.size() > 2 ? findNamed(tree.symbols, pieces[1]) : nullptr;
    if (symbol && symbol->kind != Symbol::Kind::Function) diagnostic.location = tree.tokens[symbol->token].locate();
}

}  // namespace kiln::glsl
