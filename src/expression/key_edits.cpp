#include "expression/key_edits.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "expression/evaluate.h"

namespace kiln {

double roundedKeyTime(double time) {
    constexpr double grains = 1 / keyTimeGrain;
    return std::floor(time * grains + 1e-5) / grains + 0.0;
}

Numbers shortened(Numbers numbers) {
    for (double& number : numbers) {
        if (number != std::floor(number)) number = parseNumber(fmt::format("{:.5g}", number)).value_or(number);
    }
    return numbers;
}

Numbers evaluateKeysAt(const Expression& keys, double time) {
    struct Clock : Environment {
        explicit Clock(double now) : time(now) {}
        double source(const Source&, int) override { return time; }
        double named(const std::string&, int) override { return NAN; }

        double time;
    } clock(time);
    return evaluate(keys, clock);
}

const Expression* findEditableKeys(const Expression& expression) {
    return findNode(expression, [](const Expression& node) {
        return node.kind == Expression::Kind::Keys && node.operands[0] == Source{Signal::Time} &&
               std::all_of(node.operands.begin() + 1, node.operands.end(), isConstant);
    });
}

Expression withPartReplaced(const Expression& expression, const Expression& part, const Expression& replacement) {
    if (&expression == &part) return replacement;
    Expression copy = expression;
    for (size_t i = 0; i < copy.operands.size(); ++i) {
        if (findNode(expression.operands[i], [&](const Expression& node) { return &node == &part; }))
            copy.operands[i] = withPartReplaced(expression.operands[i], part, replacement);
    }
    return copy;
}

std::optional<size_t> keyAt(const std::vector<Key>& keys, double time) {
    const auto found = std::ranges::lower_bound(keys, time - keyTimeGrain, {}, &Key::time);
    if (found == keys.end() || found->time > time + keyTimeGrain / 2) return std::nullopt;
    return found - keys.begin();
}

std::vector<Key> withKey(std::vector<Key> keys, double time, Expression value) {
    if (const std::optional<size_t> index = keyAt(keys, time)) {
        keys[*index].value = std::move(value);
        return keys;
    }
    const auto next = std::ranges::upper_bound(keys, time, {}, &Key::time);
    const Easing easing = next == keys.end() || next == keys.begin() ? Easing() : next->easing;
    keys.insert(next, {roundedKeyTime(time), std::move(value), easing});
    return keys;
}

std::vector<Key> withKeyMoved(std::vector<Key> keys, size_t index, double time) {
    constexpr double gap = 10 * keyTimeGrain;
    const double earliest = index > 0 ? keys[index - 1].time + gap : -HUGE_VAL;
    const double latest = index + 1 < keys.size() ? keys[index + 1].time - gap : HUGE_VAL;
    if (earliest <= latest) keys[index].time = roundedKeyTime(std::clamp(time, earliest, latest));
    return keys;
}

// The line from the last key that was kept must pass through a gate at each key since, which narrows its slope.
std::vector<Key> thinned(const std::vector<Key>& keys, double tolerance) {
    std::vector<Key> kept;
    Numbers start;
    std::vector<std::pair<double, double>> slopes;
    const auto keep = [&](const Key& key) {
        kept.push_back(key);
        start = evaluateConstant(key.value);
        slopes.assign(start.size(), {-HUGE_VAL, HUGE_VAL});
    };
    for (size_t i = 0; i < keys.size(); ++i) {
        bool isNeeded = i == 0 || i + 1 == keys.size() || keys[i].easing != Easing() || keys[i + 1].easing != Easing();
        const Numbers here = evaluateConstant(keys[i].value);
        const Numbers next = isNeeded ? here : evaluateConstant(keys[i + 1].value);
        isNeeded = isNeeded || here.size() != start.size() || next.size() != start.size();
        for (size_t lane = 0; lane < start.size() && !isNeeded; ++lane) {
            auto& [least, most] = slopes[lane];
            const double span = keys[i].time - kept.back().time;
            least = std::max(least, (here[lane] - tolerance - start[lane]) / span);
            most = std::min(most, (here[lane] + tolerance - start[lane]) / span);
            const double slope = (next[lane] - start[lane]) / (keys[i + 1].time - kept.back().time);
            isNeeded = slope < least || slope > most;
        }
        if (isNeeded) keep(keys[i]);
    }
    return kept;
}

}  // namespace kiln
