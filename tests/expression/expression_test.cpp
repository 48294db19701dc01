#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <cmath>

#include "expression/evaluate.h"
#include "expression/key_edits.h"
#include "expression/parse.h"

namespace kiln {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;

Numbers valueOf(std::string_view text) {
    return evaluateConstant(parseExpression(text));
}

double keysAt(std::string_view text, double time) {
    return evaluateKeysAt(parseExpression(text), time).front();
}

Diagnostic faultOf(std::string_view text) {
    try {
        parseExpression(text);
    } catch (const Error& error) {
        return error.diagnostics().front();
    }
    return {};
}

TEST(Expression, HasThePrecedenceOfC) {
    EXPECT_THAT(valueOf("1 + 2 * 3, 8 / 4 / 2, 2 - 3 - 4, -2 * -3, 1 < 2 == 1, 0 ? 1 : 0 ? 2 : 3, 1 || 0 && 0, -7 % 3"),
                ElementsAre(7, 1, -5, 6, 1, 3, 1, 2));
}

TEST(Expression, WorksOnVectorsAndColours) {
    EXPECT_THAT(valueOf("[1, 2, 3].zx * 2 + [10, 20]"), ElementsAre(16, 22));
    EXPECT_THAT(valueOf("mix(#000000, #ff0033, 0.5)"), ElementsAre(0.5, 0, 0.1));
    EXPECT_THAT(valueOf("length([3, 4]), dot([1, 2], [3, 4]), normalize([0, 2])"), ElementsAre(5, 11, 0, 1));
}

TEST(Keys, AreConstantOutsideAndEasedWithin) {
    EXPECT_EQ(keysAt("keys(1: 5, 3: 9)", -7), 5);
    EXPECT_EQ(keysAt("keys(1: 5, 3: 9)", 1.5), 6);
    EXPECT_EQ(keysAt("keys(1: 5, 3: 9)", 70), 9);
    EXPECT_EQ(keysAt("keys(0: 0, 4: 32 ease)", 1), 5);
    EXPECT_EQ(keysAt("keys(0: 0, 4: 16 in)", 1), 1);
    EXPECT_EQ(keysAt("keys(0: 0, 4: 16 out)", 1), 7);
    EXPECT_EQ(keysAt("keys(0: 0, 4: 16 hold)", 3.999), 0);
    EXPECT_EQ(keysAt("keys(0: 0, 4: 16 hold)", 4), 16);
    EXPECT_GT(keysAt("keys(0: 0, 1: 1 spring)", 0.2), 1.2);
    EXPECT_NEAR(keysAt("keys(0: 0, 1: 1 spring)", 0.99999), 1, 1e-4);
    // CSS's `ease`, half way.
    EXPECT_NEAR(keysAt("keys(0: 0, 1: 1 bezier(0.25, 0.1, 0.25, 1))", 0.5), 0.8024, 1e-4);
}

TEST(Expression, ErrorsPointAtTheirColumnAndSuggest) {
    const std::vector<std::tuple<std::string, int, std::string>> cases = {
        {"1 + @bas", 5, "did you mean '@bass'"},
        {"2 * time", 5, "did you mean '@time'"},
        {"1 + sine(2)", 5, "did you mean 'sin'"},
        {"keys(0: 1, 2: 3 eaze)", 17, "did you mean 'ease'"},
        {"keys(2: 1, 1: 3)", 12, "in order"},
        {"keys(@time: 1)", 6, "fixed number"},
        {"[1, 2] + [1, 2, 3]", 8, "components"},
        {"(1 + 2", 7, "expected ')'"},
        {"2 ^ 3", 3, "pow"},
        {"band(300, 20)", 1, "rising"}};
    for (const auto& [text, column, message] : cases) {
        EXPECT_EQ(faultOf(text).location.column, column) << text;
        EXPECT_THAT(faultOf(text).message, HasSubstr(message)) << text;
    }
    EXPECT_THAT(faultOf(std::string(100000, '(')).message, HasSubstr("deep"));
}

Expression randomExpression(int depth) {
    if (depth == 0)
        return *rc::gen::arbitrary<bool>() ? Expression(Source{}) : Expression(*rc::gen::inRange(1, 99) / 8.0);
    const Operation& operation = allOperations()[*rc::gen::inRange<size_t>(0, allOperations().size())];
    std::vector<Expression> operands;
    while (operands.size() < operation.arity) operands.push_back(randomExpression(*rc::gen::inRange(0, depth)));
    // The parser folds the sign into a number.
    if (operation.name == "-" && operands.size() == 1 && operands[0].kind == Expression::Kind::Number)
        return -operands[0].number;
    return operate(operation.name, std::move(operands));
}

RC_GTEST_PROP(Expression, ItsTextParsesToTheSameTree, ()) {
    const Expression expression = randomExpression(6);
    RC_ASSERT(format(parseExpression(format(expression))) == format(expression));
    RC_ASSERT((parseExpression(format(expression)) == expression));
}

RC_GTEST_PROP(Keys, ThinnedOnesStayWithinTheTolerance, (const std::vector<int8_t>& steps)) {
    std::vector<Key> keys = {{0, 0.0}};
    for (const int8_t step : steps) keys.push_back({keys.back().time + 1, keys.back().value.number + step / 64.0});
    const Expression thin = keysExpression(thinned(keys, 0.7));
    for (const Key& key : keys)
        RC_ASSERT(std::abs(evaluateKeysAt(thin, key.time).front() - key.value.number) <= 0.7 + 1e-9);
}

TEST(Keys, AStraightRunIsThinnedToItsEnds) {
    std::vector<Key> keys;
    while (keys.size() < 100)
        keys.push_back({static_cast<double>(keys.size()), 3.0 * static_cast<double>(keys.size())});
    EXPECT_EQ(format(keysExpression(thinned(keys, 1e-6))), "keys(0: 0, 99: 297)");
}

TEST(Keys, AMovedKeyStopsShortOfItsNeighbours) {
    const std::vector<Key> keys = keysOf(parseExpression("keys(0: 1, 2: 2, 4: 3)"));
    EXPECT_THAT(withKeyMoved(keys, 1, 9)[1].time, DoubleNear(3.999, 1e-9));
    EXPECT_EQ(format(keysExpression(withKey(withKey(keys, 1.0 / 60, 7.0), 1.0 / 60, 8.0))),
              "keys(0: 1, 0.0166: 8, 2: 2, 4: 3)");
}

}  // namespace
}  // namespace kiln
