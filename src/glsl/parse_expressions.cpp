#include "glsl/parser.h"

namespace kiln::glsl {
namespace {

bool isAssignmentOperator(const Token& token) {
    return token.kind == Token::Kind::Punctuation && token.text.ends_with('=') && precedenceOf(token.text) == 0;
}

bool isStep(const Token& token) {
    return token == "++" || token == "--";
}

}  // namespace

size_t Parser::expression() {
    const size_t begin = at_;
    size_t node = assignment();
    while (peek() == ",") {
        const size_t comma = at_++;
        node = addNode(Kind::Binary, begin, comma, {node, assignment()});
    }
    return node;
}

size_t Parser::assignment() {
    const Descent descent(*this);
    const size_t begin = at_;
    const size_t left = binary(1);
    const size_t sign = at_;
    if (take("?")) {
        const size_t chosen = expression();
        expect(":");
        return addNode(Kind::Conditional, begin, sign, {left, chosen, assignment()});
    }
    if (!isAssignmentOperator(peek())) return left;
    ++at_;
    return addNode(Kind::Assignment, begin, sign, {left, assignment()});
}

size_t Parser::binary(int lowestPrecedence) {
    const size_t begin = at_;
    size_t node = unary();
    for (int precedence = 0; (precedence = precedenceOf(peek().text)) >= lowestPrecedence;) {
        const size_t sign = at_++;
        node = addNode(Kind::Binary, begin, sign, {node, binary(precedence + 1)});
    }
    return node;
}

size_t Parser::unary() {
    const Token& sign = peek();
    if (sign != "-" && sign != "+" && sign != "!" && sign != "~" && !isStep(sign)) return postfix();
    const Descent descent(*this);
    const size_t begin = at_++;
    return addNode(Kind::Unary, begin, begin, {unary()});
}

size_t Parser::postfix() {
    const size_t begin = at_;
    for (size_t node = primary();;) {
        const size_t sign = at_;
        if (peek() == "[") {
            open("[");
            const size_t index = expression();
            close("]");
            node = addNode(Kind::Index, begin, sign, {node, index});
        } else if (take(".")) {
            if (!peek().isName()) failExpecting("a member's name or a swizzle");
            const bool isMethod = peek() == "length" && peek(1) == "(" && peek(2) == ")";
            if (!isMethod) tree_.references[at_].role = Role::Member;
            at_ += isMethod ? 3 : 1;
            node = addNode(Kind::Member, begin, sign + 1, {node});
        } else if (isStep(peek())) {
            ++at_;
            node = addNode(Kind::Unary, begin, sign, {node});
        } else {
            return node;
        }
    }
}

size_t Parser::primary() {
    const size_t begin = at_;
    const Token& first = peek();
    if (first.kind == Token::Kind::Number || first == "true" || first == "false") {
        ++at_;
        return addNode(Kind::Literal, begin, begin);
    }
    if (first == "(") {
        if (isBuiltInType(peek(1).text) && lookUp(peek(1).text) == none && peek(2) == ")")
            failAt(first.locate(), "syntax error: GLSL has no casts; write {}(value)", peek(1).text);
        open("(");
        const size_t inner = expression();
        close(")");
        return addNode(Kind::Group, begin, begin, {inner});
    }
    const size_t symbol = first.isName() ? lookUp(first.text) : none;
    const bool isType =
        symbol == none ? isBuiltInType(first.text) : tree_.symbols[symbol].kind == Symbol::Kind::Structure;
    const bool isKeyword = wordsOf("keywords").contains(first.text);
    if (!first.isName() || (isKeyword && !(isType && peek(skipArraySizes(1)) == "("))) failExpecting("a value");
    if (isType && peek(1) == "[") {
        Symbol constructed;
        return call(begin, {type(constructed)});
    }
    ++at_;
    if (peek() == "(") return call(begin, {});
    tree_.references[begin] = {Role::Variable, symbol};
    return addNode(Kind::Name, begin, begin);
}

size_t Parser::call(size_t begin, Children children) {
    const bool isArrayConstructor = !children.empty();
    open("(");
    if (peek() == "void" && peek(1) == ")") ++at_;
    if (peek() != ")") {
        do {
            children.push_back(assignment());
        } while (take(","));
    }
    close(")", "',' or ");
    if (!isArrayConstructor)
        tree_.references[begin] = {Role::Callee, lookUpCallee(tree_.tokens[begin].text, children.size())};
    return addNode(Kind::Call, begin, begin, std::move(children));
}

}  // namespace kiln::glsl
