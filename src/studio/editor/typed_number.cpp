#include "studio/editor/typed_number.h"

#include "core/text.h"
#include "render/source_values.h"
#include "scene/animation/formula.h"
#include "scene/animation/pose.h"
#include "scene/scene_file.h"

namespace kiln::editor {

TypedNumber readTypedNumber(const std::string& text, int count, int lane, const scene::Limits& limits,
                            const scene::Document& document, double time) {
    TypedNumber typed;
    if (const std::optional<double> plain = parseNumber(replaceAll(trim(text), ",", "."))) {
        typed.value = *plain;
    } else {
        const scene::Formula formula =
            scene::parseFormula({.count = count, .text = text}, rulesWith(document.variables));
        const Program program{.parameters = parametersOf(document)};
        const Moment moment = momentInClip(document, time);
        ParameterValues values = valuesAt(program, moment);
        typed.value = evaluateLane(*formula.expression, lane, values);
        if (!isConstant(*formula.expression) || formula.expression->width > 1) typed.expression = formula.expression;
    }
    if (limits.min == scene::minLength && typed.value <= 0) fail("'{}' must be greater than zero", text);
    if (limits.excludesZero && std::abs(typed.value) < scene::minLength) fail("'{}' must not be zero", text);
    const bool isInRange = typed.value >= limits.min && typed.value <= limits.max;
    if (!isInRange) fail("'{}' must be from {} to {}", text, limits.min, limits.max);
    return typed;
}

scene::Color readTypedColor(std::string_view text) {
    text = trim(text);
    const std::optional<scene::Color> color =
        scene::colorNamed(fmt::format("{}{}", text.starts_with('#') ? "" : "#", text));
    if (!color) fail("'{}' is not a colour such as #ff8800 or #f80", text);
    return *color;
}

}  // namespace kiln::editor
