#include "expression/evaluate.h"

#include <algorithm>
#include <cmath>

namespace kiln {
namespace {

struct NoEnvironment : Environment {
    double source(const Source&, int) override { return NAN; }
    double named(const std::string&, int) override { return NAN; }
};

double evaluateKeys(const Expression& expression, int lane, Environment& environment) {
    const std::vector<KeyTiming>& keys = expression.keys;
    const double time = evaluateLane(expression.operands[0], 0, environment);
    if (std::isnan(time)) return time;
    const auto valueOf = [&](size_t key) { return evaluateLane(expression.operands[key + 1], lane, environment); };
    const size_t next = std::ranges::upper_bound(keys, time, {}, &KeyTiming::time) - keys.begin();
    if (next == 0) return valueOf(0);
    const double from = valueOf(next - 1);
    if (next == keys.size() || keys[next].easing.kind == Easing::Kind::Hold) return from;
    const double share = (time - keys[next - 1].time) / (keys[next].time - keys[next - 1].time);
    return from + (valueOf(next) - from) * ease(keys[next].easing, share);
}

double evaluateGeometry(const Expression& expression, int lane, Environment& environment) {
    const Expression& first = expression.operands.front();
    const bool hasTwo = expression.operands.size() == 2;
    const bool isDot = expression.name == "dot";
    double sum = 0;
    double own = 0;
    for (int i = 0; i < first.width; ++i) {
        const double a = evaluateLane(first, i, environment);
        const double b = hasTwo ? evaluateLane(expression.operands[1], i, environment) : 0;
        sum += isDot ? a * b : (a - b) * (a - b);
        if (i == lane) own = a;
    }
    if (isDot) return sum;
    return expression.name == "normalize" ? own / std::sqrt(sum) : std::sqrt(sum);
}

}  // namespace

double evaluateLane(const Expression& expression, int lane, Environment& environment) {
    if (expression.width == 1) lane = 0;
    switch (expression.kind) {
        case Expression::Kind::Number: return expression.number;
        case Expression::Kind::Name: return environment.named(expression.name, lane);
        case Expression::Kind::Source: return environment.source(expression.source, lane);
        case Expression::Kind::Operation: {
            std::array<double, 3> values = {};
            for (size_t i = 0; i < expression.operands.size(); ++i)
                values.at(i) = evaluateLane(expression.operands[i], lane, environment);
            return expression.operation->apply(values[0], values[1], values[2]);
        }
        case Expression::Kind::List: {
            auto item = expression.operands.begin();
            for (; lane >= item->width; ++item) lane -= item->width;
            return evaluateLane(*item, lane, environment);
        }
        case Expression::Kind::Swizzle:
            return evaluateLane(expression.operands[0], swizzleLane(expression.name[lane]), environment);
        case Expression::Kind::Geometry: return evaluateGeometry(expression, lane, environment);
        case Expression::Kind::Keys: break;
    }
    return evaluateKeys(expression, lane, environment);
}

Numbers evaluate(const Expression& expression, Environment& environment) {
    Numbers numbers(expression.width);
    for (int lane = 0; lane < expression.width; ++lane) numbers[lane] = evaluateLane(expression, lane, environment);
    return numbers;
}

Numbers evaluateConstant(const Expression& expression) {
    NoEnvironment nothing;
    return evaluate(expression, nothing);
}

}  // namespace kiln
