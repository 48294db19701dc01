#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "core/text.h"
#include "glsl/edits.h"
#include "glsl/library.h"
#include "glsl/preprocessor.h"

namespace kiln::glsl {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* everyForm = R"(
layout(std140) uniform Block { highp vec2 size; float gains[2]; };
struct Ray { vec3 origin, way; } rays[2];
const float[2] table = float[2](1., 2e-3), other[2] = {{1., 2.}, {3., 4.},};
float smooth(in float, out int n);
void main(void) {
    precision lowp float;
    vec2 centroid = size.xy, layout;
    for (int i = 0, j; bool goes = i < rays.length(); ++i, j--) if (!goes) continue; else { do ; while (false); }
    switch (int(centroid.x)) { case 1: discard; default: layout[0] += i > 0 ? - -1. : Ray(vec3(0), vec3(1)).way.x; }
})";

SyntaxTree treeOf(const std::string& text) {
    return parse(preprocess({std::make_shared<SourceFile>(SourceFile{"a.glsl", "a.glsl", text})}).tokens);
}

std::string errorIn(const std::string& text) {
    try {
        treeOf(text);
    } catch (const Error& error) {
        return error.what();
    }
    return "none";
}

std::string bracketed(const SyntaxTree& tree, const Node& node) {
    if (node.children.empty()) return tree.tokens[node.token].text;
    std::string text = "(" + tree.tokens[node.token].text;
    for (const size_t child : node.children) text += " " + bracketed(tree, tree.nodes[child]);
    return text + ")";
}

TEST(Parser, FollowsThePrecedenceOfTheSpecification) {
    const SyntaxTree tree =
        treeOf("int x = a = b || c ^^ d && e | f & g == h < i << j - k - l * -m.n[o]++ ? p : q = r;");
    EXPECT_EQ(bracketed(tree, tree.nodes.back()),
              "(int int (x (= a (? (|| b (^^ c (&& d (| e (& f (== g (< h (<< i (- (- j k) (* l (- (++ ([ (n m) "
              "o)))))))))))))"
              " p (= q r)))))");
}

TEST(Parser, BindsEachNameToTheDeclarationInScope) {
    const SyntaxTree tree = treeOf(
        "float x;\n"
        "float f(float y) {\n"
        "float x = x + y;\n"
        "for (float y; ;) x = y;\n"
        "return y + f(x) + f(x, z).x; }");
    std::vector<std::string> uses;
    for (size_t at = 0; at < tree.tokens.size(); ++at) {
        const Reference::Role role = tree.references[at].role;
        if (role != Reference::Role::Variable && role != Reference::Role::Callee) continue;
        const Symbol* symbol = tree.symbolAt(at);
        uses.push_back(tree.tokens[at].text + (symbol ? std::to_string(tree.tokens[symbol->token].line) : "?"));
    }
    EXPECT_EQ(join(uses, " "), "x1 y2 x3 y4 y2 f2 x3 f? x3 z?");
}

TEST(Parser, FindsWhatADefinitionReaches) {
    EXPECT_THAT(
        definitionsFrom("struct S { int a; };\nint a, b;\nint c;\nint f(S c) {\nreturn c.a + b; }\nvoid g() {}", {"f"}),
        ElementsAre("struct S { int a; };\n", "int a, b;\n", "int f(S c) {\nreturn c.a + b; }\n"));
}

TEST(Parser, NamesEachSlipAtItsPlace) {
    EXPECT_THAT(errorIn("void f() { a = 1 b = 2; }"), HasSubstr(":1:18: error: syntax error: expected ';' before 'b'"));
    EXPECT_THAT(errorIn("void f() { a = 1\n b = 2; }"), HasSubstr(":1:17: note: the ';' is probably missing here"));
    EXPECT_THAT(errorIn("void f() { g(1 2); }"), HasSubstr(":1:16: error: syntax error: expected ',' or ')'"));
    EXPECT_THAT(errorIn("void f() { a = 1 + ; }"), HasSubstr(":1:20: error: syntax error: expected a value"));
    EXPECT_THAT(errorIn("void f() { float in; }"), HasSubstr(":1:18: error: syntax error: 'in' is a keyword"));
    EXPECT_THAT(errorIn("void f() { a = (int)b; }"), HasSubstr(":1:16: error: syntax error: GLSL has no casts"));
    EXPECT_THAT(errorIn("void f() { a = b); }"), HasSubstr(":1:17: error: syntax error: this ')' closes nothing"));
    EXPECT_THAT(errorIn("struct S { int a; }\nvoid f() {}"), HasSubstr("expected ';' before 'void'"));
    EXPECT_THAT(errorIn("int a = " + std::string(300, '(')), HasSubstr("nest more than 256 deep"));
    EXPECT_THAT(errorIn("int a = " + std::string(5000, '!')), HasSubstr("nest more than 4096 deep"));
}

TEST(Parser, PrintsWhatParsesTheSameAndKeepsEachColumn) {
    const SyntaxTree tree = treeOf(everyForm);
    const SyntaxTree again = parseCompiled(print(Edits(tree).tokens()));
    ASSERT_EQ(again.tokens.size(), tree.tokens.size());
    for (size_t at = 0; at + 1 < tree.tokens.size(); ++at) {
        const Location place = again.tokens[at].locate();
        EXPECT_EQ(place, tree.tokens[at].locate());
        EXPECT_TRUE(place.lineText.substr(place.column - 1).starts_with(again.tokens[at].text));
    }
}

RC_GTEST_PROP(Parser, GivesDamagedCodeATreeOrAnErrorWithAColumn, ()) {
    Tokens tokens = Edits(treeOf(everyForm)).tokens();
    const auto anyPlace = rc::gen::resize(100, rc::gen::inRange<size_t>(0, tokens.size() - 4));
    for (int slips = *rc::gen::inRange(1, 4); slips > 0; --slips) {
        const size_t at = *anyPlace;
        if (*rc::gen::arbitrary<bool>()) {
            tokens[at] = Token(tokens[*anyPlace]);
        } else {
            tokens.erase(tokens.begin() + static_cast<ptrdiff_t>(at));
        }
    }
    try {
        const SyntaxTree tree = parse(tokens);
        for (const Node& node : tree.nodes) {
            if (node.parent == none) continue;
            RC_ASSERT(tree.nodes[node.parent].range.begin <= node.range.begin);
            RC_ASSERT(node.range.end <= tree.nodes[node.parent].range.end);
        }
    } catch (const Error& error) {
        RC_ASSERT(error.diagnostics().front().location.column > 0);
    }
}

}  // namespace
}  // namespace kiln::glsl
