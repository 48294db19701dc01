#include "glsl/preprocessor.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace kiln::glsl {
namespace {

using testing::HasSubstr;

Preprocessed preprocessed(const std::string& text) {
    return preprocess({std::make_shared<SourceFile>(SourceFile{"a.glsl", "a.glsl", text})});
}

// Without spaces.
std::string expanded(const std::string& text) {
    std::string joined;
    for (const Token& token : preprocessed(text).tokens) joined += token.text;
    return joined;
}

std::string faultIn(const std::string& text) {
    try {
        preprocessed(text);
    } catch (const Error& error) {
        return error.what();
    }
    return "none";
}

// What a C preprocessor gives for each.
TEST(Preprocessor, ExpandsAsC) {
    EXPECT_EQ(expanded("#define a a + b\n#define b a\na"), "a+a");
    EXPECT_EQ(expanded("#define f(x) x * g\n#define g(x) f(x)\nf(2)(9)"), "2*9*g");
    EXPECT_EQ(expanded("#define d(p) d(p, 0)\n#define m(x, y) x y x\nm(d(1), d(d(2)))"), "d(1,0)d(d(2,0),0)d(1,0)");
    EXPECT_EQ(expanded("#define f(x) [x]\nf + f\n(\n(1, 2)) f()"), "f+[(1,2)][]");
    EXPECT_EQ(
        expanded("#define one 1\n#define j(a, b) a ## b\n#define k(a, b) j(a, b)\nj(one, 2) k(one, 2) j(, x) j(o, ne)"),
        "one212x1");
    EXPECT_EQ(expanded("#define f (x)\n#define close);\nf(1 close"), "(x)(1);");
    EXPECT_EQ(expanded("#define f(x) x\nf(\n#if 0\n1\n#else\n2\n#endif\n) __LINE__"), "28");
    EXPECT_EQ(expanded("#define lo\\\nng 1 /*\n*/ + 2 // \\\n3\nlong"), "1+2");
}

TEST(Preprocessor, TakesOneBranch) {
    EXPECT_EQ(
        expanded("#if 0\n#if 1 / 0\na\n#else\nb\n#endif\n#bad\n#elif defined X || !defined(Y)\nc\n#elif 1\nd\n#endif"),
        "c");
    EXPECT_EQ(expanded("#if 0 && 1 / 0 || 010 == 0x8u\na\n#endif"), "a");
}

RC_GTEST_PROP(Preprocessor, EvaluatesConditionsAsCpp, ()) {
    const int a = *rc::gen::inRange(-50, 50);
    const int b = *rc::gen::inRange(1, 50);
    const int c = *rc::gen::inRange(0, 5);
    const int truth = ((a + b * c - a / b % 7) << c | ((a < b) == (b >= c))) ^ (~a & b);
    const std::string macros = fmt::format("#define A ({})\n#define B {}\n#define C {}\n", a, b, c);
    const std::string value = "((A + B * C - A / B % 7 << C | A < B == B >= C) ^ ~A & B)";
    RC_ASSERT(expanded(fmt::format("{}#if {} == {}\nsame\n#endif", macros, value, truth)) == "same");
}

TEST(Preprocessor, KeepsCommentsMacrosAndPlaces) {
    const Preprocessed result = preprocessed("#define TWICE(x) x + x\n  y = TWICE( z); // why");
    ASSERT_EQ(result.tokens.size(), 6);
    EXPECT_EQ(result.tokens[2].place.column, 14);
    EXPECT_EQ(result.tokens[3].place.column, 7);
    EXPECT_TRUE(result.tokens[3].isFromMacro);
    ASSERT_EQ(result.macroUses.size(), 1);
    EXPECT_EQ(result.macroUses[0].macro->name.place.line, 1);
    ASSERT_EQ(result.comments.size(), 1);
    EXPECT_EQ(result.comments[0].token.text, "// why");
}

TEST(Preprocessor, NamesEachFaultAtItsPlace) {
    EXPECT_THAT(faultIn("\n #ifdef A\n"), HasSubstr("a.glsl:2:3: error: this #ifdef has no #endif"));
    EXPECT_THAT(faultIn("#else"), HasSubstr(":1:2: error: this #else has no #if"));
    EXPECT_THAT(faultIn("#if 1 > 0.5\n#endif"), HasSubstr(":1:9: error: #if takes only whole numbers"));
    EXPECT_THAT(faultIn("#defin A"), HasSubstr("did you mean #define?"));
    EXPECT_THAT(faultIn("#define A 1\n#define A 2"), HasSubstr(":2:9: error: the macro 'A' is already defined"));
    EXPECT_THAT(faultIn("#define f(a, b)\n f(1)"), HasSubstr(":2:2: error: the macro 'f' takes 2 arguments, not 1"));
    EXPECT_THAT(faultIn("#define f(a)\nf(1"), HasSubstr("is never closed"));
    EXPECT_THAT(faultIn("a /* b"), HasSubstr(":1:3: error: this comment is never closed"));
}

TEST(Preprocessor, RefusesWhatGrowsWithoutBound) {
    std::string nested = "x";
    for (int i = 0; i < 40; ++i) nested = fmt::format("f({})", nested);
    EXPECT_THAT(faultIn("#define j(a) a ## a\n#define f(a) j(a)\n" + nested), HasSubstr("too much text"));
    for (int i = 0; i < 300; ++i) nested = fmt::format("f({})", nested);
    EXPECT_THAT(faultIn("#define f(a) a\n" + nested), HasSubstr("nest more than 256 deep"));
}

}  // namespace
}  // namespace kiln::glsl
