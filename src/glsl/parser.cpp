#include "glsl/parser.h"

#include <algorithm>

#include "core/unicode.h"

namespace kiln::glsl {
namespace {

constexpr size_t maxBracketDepth = 256;
constexpr int maxDescent = 4096;

}  // namespace

SyntaxTree parse(Tokens preprocessed) {
    return Parser(std::move(preprocessed)).run();
}

Parser::Parser(Tokens tokens) : tree_{std::move(tokens)} {
    Token end = tree_.tokens.empty() ? Token() : tree_.tokens.back();
    if (!end.isFromMacro) end.place.column += static_cast<int>(end.text.size());
    tree_.tokens.push_back({.place = end.place, .line = end.line});
    tree_.references.resize(tree_.tokens.size());
    tree_.scopes.push_back({none, {0, tree_.tokens.size()}});
}

SyntaxTree Parser::run() {
    while (peek().kind != Token::Kind::End) {
        if (peek() == "}") failAt(peek().locate(), "syntax error: this '}}' closes nothing");
        if (take(";")) continue;
        if (peek().kind != Token::Kind::Other && !isAtDeclaration() && !isBuiltInType(peek().text)) {
            failAt(peek().locate(),
                   "syntax error: '{}' cannot begin a declaration, and only those stand outside functions",
                   peek().text);
        }
        tree_.definitions.push_back(declaration());
    }
    return std::move(tree_);
}

Parser::Descent::Descent(Parser& parser) : parser_(parser) {
    if (++parser.depth_ > maxDescent)
        failAt(parser.peek().locate(), "statements or operators nest more than {} deep", maxDescent);
}

const Token& Parser::peek(size_t ahead) const {
    return tree_.tokens[std::min(at_ + ahead, tree_.tokens.size() - 1)];
}

bool Parser::take(std::string_view text) {
    if (peek() != text) return false;
    ++at_;
    return true;
}

void Parser::expect(std::string_view text) {
    if (!take(text)) failExpecting(fmt::format("'{}'", text));
}

void Parser::open(std::string_view bracket) {
    if (openBrackets_.size() == maxBracketDepth)
        failAt(peek().locate(), "brackets nest more than {} deep", maxBracketDepth);
    expect(bracket);
    openBrackets_.push_back(at_ - 1);
}

void Parser::close(std::string_view bracket, std::string_view others) {
    if (take(bracket)) return openBrackets_.pop_back();
    const Token& found = peek();
    if (found == ";" || found == "{" || found == "}" || found.kind == Token::Kind::End)
        failUnclosed(openBrackets_.back());
    failExpecting(fmt::format("{}'{}'", others, bracket));
}

void Parser::failUnclosed(size_t bracket) const {
    failAt(tree_.tokens[bracket].locate(), "a '{}' on this line is never closed", tree_.tokens[bracket].text);
}

void Parser::failExpecting(std::string_view what) const {
    const Token& found = peek();
    if (found.kind == Token::Kind::Other)
        failAt(found.locate(), "{} is allowed only in a comment", describeFirstCharacter(found.text));
    if (found.kind == Token::Kind::End && !openBrackets_.empty()) failUnclosed(openBrackets_.back());
    const std::string where =
        found.kind == Token::Kind::End
            ? "at the end of the file"
            : fmt::format("before '{}'{}", found.text, found.isFromMacro ? ", which comes from this macro" : "");
    std::vector<Diagnostic> diagnostics = {
        {Severity::Error, fmt::format("syntax error: expected {} {}", what, where), found.locate()}};
    if (const Token& last = tree_.tokens[std::max<size_t>(at_, 1) - 1]; what == "';'" && last.line != found.line) {
        Location end = last.locate();
        if (!last.isFromMacro) end.column += static_cast<int>(last.text.size());
        diagnostics.push_back({Severity::Note, "the ';' is probably missing here", end});
    }
    throw Error(diagnostics);
}

size_t Parser::addNode(Kind kind, size_t begin, size_t token, Children children) {
    const size_t index = tree_.nodes.size();
    for (const size_t child : children) tree_.nodes[child].parent = index;
    tree_.nodes.push_back({kind, {begin, at_}, token, std::move(children)});
    return index;
}

void Parser::enterScope() {
    tree_.scopes.push_back({scope_, {at_, at_}});
    scope_ = tree_.scopes.size() - 1;
}

void Parser::leaveScope() {
    for (; !inScope_.empty() && tree_.symbols[inScope_.back()].scope == scope_; inScope_.pop_back())
        visible_[tree_.symbols[inScope_.back()].name].pop_back();
    tree_.scopes[scope_].range.end = at_;
    scope_ = tree_.scopes[scope_].parent;
}

size_t Parser::takeNewName() {
    if (!peek().isName()) failExpecting("a name");
    if (wordsOf("keywords").contains(peek().text))
        failAt(peek().locate(), "syntax error: '{}' is a keyword, so it cannot be a name", peek().text);
    return at_++;
}

size_t Parser::declare(Symbol symbol) {
    const size_t index = tree_.symbols.size();
    symbol.name = tree_.tokens[symbol.token].text;
    symbol.scope = scope_;
    symbol.isInLoop = loopDepth_ > 0;
    tree_.references[symbol.token] = {Role::Declares, index};
    if (symbol.kind != Symbol::Kind::Member) {
        visible_[symbol.name].push_back(index);
        inScope_.push_back(index);
    }
    tree_.symbols.push_back(std::move(symbol));
    return index;
}

size_t Parser::lookUp(const std::string& name) const {
    const auto found = visible_.find(name);
    return found == visible_.end() || found->second.empty() ? none : found->second.back();
}

size_t Parser::lookUpCallee(const std::string& name, size_t argumentCount) const {
    const auto found = visible_.find(name);
    if (found == visible_.end()) return none;
    const auto fits = [&](size_t index) {
        const Symbol& symbol = tree_.symbols[index];
        return symbol.kind == Symbol::Kind::Structure ||
               (symbol.kind == Symbol::Kind::Function && symbol.parameterTypes.size() == argumentCount);
    };
    const auto latest = std::find_if(found->second.rbegin(), found->second.rend(), fits);
    return latest == found->second.rend() ? none : *latest;
}

bool Parser::isAtKeyword(std::string_view word) const {
    return peek() == word && lookUp(peek().text) == none;
}

}  // namespace kiln::glsl
