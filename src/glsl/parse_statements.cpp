#include "glsl/parser.h"

namespace kiln::glsl {

size_t Parser::statement() {
    const Descent descent(*this);
    const size_t begin = at_;
    const Token& first = peek();
    if (first == "{") return block();
    if (first == "if") return ifStatement();
    if (first == "for" || first == "while" || first == "do") return loop();
    if (first == "return" || first == "break" || first == "continue" || first == "discard") return jump();
    if (first == "else") failAt(first.locate(), "syntax error: this 'else' follows no 'if'");
    if (isAtKeyword("switch") && peek(1) == "(") {
        ++at_;
        return addNode(Kind::Switch, begin, begin, {bracketedCondition(), block()});
    }
    if (isAtKeyword("case") || isAtKeyword("default")) {
        ++at_;
        Children value;
        if (first == "case") value.push_back(expression());
        expect(":");
        return addNode(Kind::Case, begin, begin, std::move(value));
    }
    return simpleStatement();
}

size_t Parser::scopedStatement() {
    enterScope();
    const size_t node = statement();
    leaveScope();
    return node;
}

size_t Parser::block() {
    const size_t begin = at_;
    Children statements;
    enterScope();
    open("{");
    while (peek() != "}") statements.push_back(statement());
    close("}");
    leaveScope();
    return addNode(Kind::Block, begin, begin, std::move(statements));
}

size_t Parser::simpleStatement() {
    if (isAtDeclaration()) return declaration();
    const size_t begin = at_;
    Children value;
    if (peek() != ";") value.push_back(expression());
    if (peek() == ")" && tree_.tokens[openBrackets_.back()] != "(")
        failAt(peek().locate(), "syntax error: this ')' closes nothing");
    expect(";");
    return addNode(Kind::Statement, begin, begin, std::move(value));
}

// A loop's condition may declare a variable.
size_t Parser::condition() {
    if (!isAtDeclaration()) return expression();
    const size_t begin = at_;
    Children children;
    Symbol symbol{.storage = qualifiers(children)};
    children.push_back(type(symbol));
    children.push_back(declarator(std::move(symbol)));
    return addNode(Kind::Declaration, begin, begin, std::move(children));
}

size_t Parser::bracketedCondition() {
    open("(");
    const size_t node = condition();
    close(")");
    return node;
}

size_t Parser::ifStatement() {
    const size_t begin = at_++;
    Children children = {bracketedCondition(), scopedStatement()};
    if (take("else")) children.push_back(scopedStatement());
    return addNode(Kind::If, begin, begin, std::move(children));
}

size_t Parser::loop() {
    const size_t begin = at_++;
    const Token& keyword = tree_.tokens[begin];
    Children children;
    enterScope();
    if (keyword == "for") {
        open("(");
        children.push_back(simpleStatement());
        if (peek() != ";") children.push_back(condition());
        expect(";");
        if (peek() != ")") children.push_back(expression());
        close(")");
    } else if (keyword == "while") {
        children.push_back(bracketedCondition());
    }
    ++loopDepth_;
    children.push_back(scopedStatement());
    --loopDepth_;
    if (keyword == "do") {
        expect("while");
        children.push_back(bracketedCondition());
        expect(";");
    }
    leaveScope();
    return addNode(Kind::Loop, begin, begin, std::move(children));
}

size_t Parser::jump() {
    const size_t begin = at_++;
    Children value;
    if (tree_.tokens[begin] == "return" && peek() != ";") value.push_back(expression());
    expect(";");
    return addNode(Kind::Jump, begin, begin, std::move(value));
}

}  // namespace kiln::glsl
