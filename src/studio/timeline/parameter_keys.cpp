#include "studio/timeline/parameter_keys.h"

#include "core/text.h"
#include "expression/evaluate.h"
#include "expression/key_edits.h"

namespace kiln {
namespace {

const Expression* laneOf(const Parameter& parameter) {
    return parameter.animation ? findEditableKeys(*parameter.animation) : nullptr;
}

Numbers filledFor(const Parameter& parameter, Numbers numbers) {
    numbers.resize(parameter.type.components(), numbers.size() == 1 ? numbers[0] : 0);
    return numbers;
}

Parameter withAnimation(Parameter parameter, Expression animation) {
    const bool isSliderAlone = animation.kind == Expression::Kind::Name && animation.name == parameter.name;
    parameter.animation = isSliderAlone ? nullptr : std::make_shared<Expression>(std::move(animation));
    return parameter;
}

}  // namespace

std::vector<Key> keysOf(const Parameter& parameter) {
    const Expression* lane = laneOf(parameter);
    return lane ? keysOf(*lane) : std::vector<Key>();
}

bool isKeyed(const Parameter& parameter) {
    const Expression* lane = laneOf(parameter);
    return lane && !hasSlider(parameter) && lane->width == parameter.type.components();
}

std::optional<Numbers> sliderAt(const Parameter& parameter, double time) {
    if (hasSlider(parameter)) return std::get<Numbers>(parameter.value);
    return isKeyed(parameter) ? std::optional(evaluateKeysAt(*laneOf(parameter), time)) : std::nullopt;
}

Expression keyValueFor(const Parameter& parameter, const Numbers& numbers) {
    Parameter holding = parameter;
    holding.value = numbers;
    if (const std::string text = formatValue(holding); text.starts_with('#'))
        return parseExpression(text, colorRulesOf(parameter));
    return constantExpression(shortened(numbers));
}

Parameter withLane(Parameter parameter, std::vector<Key> keys) {
    const std::shared_ptr<const Expression> animation = parameter.animation;
    const Expression& lane = *laneOf(parameter);
    Expression replacement = keys.empty() ? lane.operands[1] : keysExpression(std::move(keys));
    if (replacement.kind != Expression::Kind::Keys && isKeyed(parameter)) {
        parameter.value = filledFor(parameter, evaluateConstant(replacement));
        replacement = nameExpression(parameter.name, lane.width);
    }
    return withAnimation(std::move(parameter), withPartReplaced(*animation, lane, replacement));
}

Parameter withSliderKeyed(Parameter parameter, std::vector<Key> keys) {
    if (isKeyed(parameter)) return withLane(std::move(parameter), std::move(keys));
    const Expression lane = keysExpression(std::move(keys));
    if (!parameter.animation || !hasSlider(parameter)) return withAnimation(std::move(parameter), lane);
    Expression animation = *parameter.animation;
    forEachNode(animation, [&](Expression& node) {
        if (node.kind == Expression::Kind::Name && node.name == parameter.name) node = lane;
    });
    return withAnimation(std::move(parameter), std::move(animation));
}

Parameter withSliderHeld(Parameter parameter, const Numbers& numbers) {
    if (isKeyed(parameter)) parameter = withLane(std::move(parameter), {});
    if (!hasSlider(parameter)) parameter.animation.reset();
    parameter.value = numbers;
    return parameter;
}

}  // namespace kiln
