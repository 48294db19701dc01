// Random programs of nested branches, loops, switches, early exits and calls. Each is made both as GLSL and as a
// closure that runs it, one invocation at a time, to give the truth.

#include <functional>
#include <random>

#include "harness.h"

namespace kiln::test {
namespace {

struct State {
    // Four locals, then loop counters. The first two are a function's parameters, of which the second is inout.
    std::array<uint32_t, 8> locals = {};
    std::array<uint32_t, 24>* globals = nullptr;
    uint32_t returned = 0;
};

enum class Flow { Onward, Break, Continue, Return };

template <typename Result>
struct Piece {
    std::string text;
    std::function<Result(State&)> run;
};

using Expression = Piece<uint32_t>;
using Statement = Piece<Flow>;

class Generator {
public:
    explicit Generator(uint32_t seed) : random_(seed) {
        text = "RESULTS(uint);\nuint globals[24];\n";
        for (int index = 0; index < 3; ++index) addFunction();
        text +=
            "void main() {\nfor (int k = 0; k < 24; ++k) globals[k] = 0u;\nuint group = gl_WorkGroupID.x;\n"
            "uint sum = f2(INDEX, group);\nsum += group;\n"
            "for (int k = 0; k < 24; ++k) sum = sum * 31u + globals[k];\nresults[INDEX] = sum;\n}\n";
    }

    uint32_t run(uint32_t invocation) const {
        std::array<uint32_t, 24> globals = {};
        State state{{invocation, invocation / 64, 2, 3}, &globals};
        functions_.back().run(state);
        uint32_t sum = state.returned + state.locals[1];
        for (const uint32_t global : globals) sum = sum * 31 + global;
        return sum;
    }

    std::string text;

private:
    struct Scope {
        int depth = 0;
        uint32_t loops = 0;
        bool mayBreak = false;
    };

    uint32_t below(uint32_t limit) { return random_() % limit; }

    void addFunction() {
        const Statement body = sequence({}, 5);
        const Statement whole = then(body, returning({}));
        text += fmt::format("uint f{}(uint v0, inout uint v1) {{\nuint v2 = 2u, v3 = 3u;\n{}}}\n", functions_.size(),
                            whole.text);
        functions_.push_back(whole);
    }

    Expression expression(Scope scope, int depth = 2) {
        const uint32_t choice = below(depth == 0 ? 3 : 8);
        const uint32_t number = below(choice == 0 ? 9 : 4 + scope.loops);
        if (choice == 0) return {fmt::format("{}u", number), [=](State&) { return number; }};
        if (choice < 3) return {fmt::format("v{}", number), [=](State& state) { return state.locals[number]; }};
        const Expression a = expression(scope, depth - 1);
        const Expression b = expression(scope, depth - 1);
        if (choice == 3)
            return {fmt::format("globals[{} % 24u]", a.text), [=](State& s) { return (*s.globals)[a.run(s) % 24]; }};
        if (choice == 4)
            return {fmt::format("({} ^ {} >> 1)", a.text, b.text), [=](State& s) { return a.run(s) ^ b.run(s) >> 1; }};
        return {fmt::format("({} * 3u + {})", a.text, b.text), [=](State& s) { return a.run(s) * 3 + b.run(s); }};
    }

    Expression upTo(Scope scope, uint32_t limit) {
        const Expression value = expression(scope, 1);
        return {fmt::format("{} % {}u", value.text, limit), [=](State& state) { return value.run(state) % limit; }};
    }

    Expression condition(Scope scope) {
        const Expression a = upTo(scope, 3);
        const Expression b = upTo(scope, 2);
        if (below(3) != 0) return {a.text + " == 0u", [=](State& s) { return a.run(s) == 0; }};
        return {fmt::format("{} != 0u && {} == 0u", a.text, b.text),
                [=](State& s) { return a.run(s) != 0 && b.run(s) == 0; }};
    }

    static Statement then(const Statement& a, const Statement& b) {
        return {a.text + b.text, [=](State& state) {
                    const Flow flow = a.run(state);
                    return flow == Flow::Onward ? b.run(state) : flow;
                }};
    }

    static Statement jump(Flow flow) {
        return {flow == Flow::Onward  ? ""
                : flow == Flow::Break ? "break;\n"
                                      : "continue;\n",
                [=](State&) { return flow; }};
    }

    Statement returning(Scope scope) {
        const Expression value = expression(scope);
        return {fmt::format("return {} + v2 + v3;\n", value.text), [=](State& state) {
                    state.returned = value.run(state) + state.locals[2] + state.locals[3];
                    return Flow::Return;
                }};
    }

    Statement sequence(Scope scope, uint32_t length) {
        return length == 0 ? jump(Flow::Onward) : then(statement(scope), sequence(scope, length - 1));
    }

    // May end by leaving.
    Statement arm(Scope scope) {
        ++scope.depth;
        const Statement body = sequence(scope, below(3));
        const uint32_t ending = below(10);
        if (ending == 0) return then(body, returning(scope));
        if (ending < 3 && scope.loops > 0) return then(body, jump(Flow::Continue));
        return ending < 6 && scope.mayBreak ? then(body, jump(Flow::Break)) : body;
    }

    Statement branch(Scope scope) {
        const Expression test = condition(scope);
        const Statement yes = arm(scope);
        const Statement no = below(2) == 0 ? arm(scope) : jump(Flow::Onward);
        return {fmt::format("if ({}) {{\n{}}}{}\n", test.text, yes.text,
                            no.text.empty() ? "" : " else {\n" + no.text + "}"),
                [=](State& state) { return (test.run(state) != 0 ? yes : no).run(state); }};
    }

    Statement loop(Scope scope) {
        const uint32_t counter = 4 + scope.loops;
        const uint32_t fixed = below(5);
        const Expression limit =
            below(2) == 0 ? upTo(scope, 6) : Expression{fmt::format("{}u", fixed), [=](State&) { return fixed; }};
        const Statement body = sequence({scope.depth + 1, scope.loops + 1, true}, 1 + below(3));
        const bool testsFirst = below(4) != 0;
        const std::string source =
            testsFirst
                ? fmt::format("for (uint v{0} = 0u; v{0} < {1}; ++v{0}) {{\n{2}}}\n", counter, limit.text, body.text)
                : fmt::format("{{ uint v{0} = 0u; do {{\n{2}}} while (++v{0} < {1}); }}\n", counter, limit.text,
                              body.text);
        return {source, [=](State& state) {
                    uint32_t& turn = state.locals[counter];
                    for (turn = 0; (turn == 0 && !testsFirst) || turn < limit.run(state); ++turn) {
                        const Flow flow = body.run(state);
                        if (flow == Flow::Return) return flow;
                        if (flow == Flow::Break) break;
                    }
                    return Flow::Onward;
                }};
    }

    Statement choice(Scope scope) {
        const Expression selector = upTo(scope, 4);
        scope.mayBreak = true;
        const uint32_t defaultArm = below(3);
        std::vector<Statement> arms;
        std::string source = fmt::format("switch ({}) {{\n", selector.text);
        for (uint32_t index = 0; index < 3; ++index) {
            arms.push_back(then(assignment(scope), arm(scope)));
            source += (index == defaultArm ? "default:\n" : fmt::format("case {}u:\n", index)) + arms.back().text;
        }
        return {source + "}\n", [=](State& state) {
                    const uint32_t chosen = selector.run(state);
                    Flow flow = Flow::Onward;
                    for (uint32_t index = chosen < 3 ? chosen : defaultArm; index < 3 && flow == Flow::Onward;
                         ++index) {
                        flow = arms[index].run(state);
                    }
                    return flow == Flow::Break ? Flow::Onward : flow;
                }};
    }

    Statement assignment(Scope scope) {
        const Expression value = expression(scope);
        const Expression element = upTo(scope, 24);
        const uint32_t target = below(5);
        const std::string place = target < 4 ? fmt::format("v{}", target) : "globals[" + element.text + "]";
        return {fmt::format("{} = {};\n", place, value.text), [=](State& state) {
                    (target < 4 ? state.locals[target] : (*state.globals)[element.run(state)]) = value.run(state);
                    return Flow::Onward;
                }};
    }

    Statement call(Scope scope) {
        const uint32_t index = below(functions_.size());
        const Expression argument = expression(scope);
        return {fmt::format("v2 = f{}({}, v3);\n", index, argument.text),
                [=, callee = functions_[index]](State& state) {
                    State inner{{argument.run(state), state.locals[3], 2, 3}, state.globals};
                    callee.run(inner);
                    state.locals[2] = inner.returned;
                    state.locals[3] = inner.locals[1];
                    return Flow::Onward;
                }};
    }

    Statement statement(Scope scope) {
        const uint32_t kind = below(scope.depth < 3 ? 10 : 4);
        if (kind == 3 && !functions_.empty()) return call(scope);
        if (kind <= 3) return assignment(scope);
        return kind < 7 ? branch(scope) : kind < 9 ? loop(scope) : choice(scope);
    }

    std::mt19937 random_;
    std::vector<Statement> functions_;
};

TEST_P(EveryDevice, RunsLoopsWhoseWorkIsTheSameForAllLanes) {
    expectChecksPass(kernelNamed("turns"), {{1, UniformBytes(16)}});
}

// --gtest_repeat goes on to new seeds.
TEST_P(EveryDevice, RunsRandomControlFlow) {
    static std::map<std::string, uint32_t> seeds;
    for (int program = 0; program < (GetParam() == "cpu" ? 24 : 4); ++program) {
        const uint32_t seed = ++seeds[GetParam()];
        const Generator generator(seed);
        const Words results = run<uint32_t>(kernelFromText(generator.text), 192);
        for (uint32_t index = 0; index < results.size(); ++index) {
            ASSERT_EQ(results[index], generator.run(index)) << "seed " << seed << ", lane " << index << "\n"
                                                            << generator.text;
        }
    }
}

}  // namespace
}  // namespace kiln::test
