#include "program/parameter.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <regex>

#include "core/text.h"

namespace kiln {
namespace {

std::optional<Setting> parseFor(const Parameter& parameter, std::string_view text) {
    if (!trim(text).starts_with('@')) return parseNumbers(parameter, text);
    try {
        return parseExpression(withSpacesMended(text), colorRulesOf(parameter));
    } catch (const Error&) {
        return std::nullopt;
    }
}

void fitCount(const Parameter& parameter, Numbers& numbers, const Location& location) {
    const ValueType& type = parameter.type;
    const int given = static_cast<int>(numbers.size());
    const int element = type.elementComponents();
    if (parameter.isResizable) {
        if (given % element == 0 && given <= type.components()) return;
        failAt(location, "'{}' takes up to {} elements of {} each, but {} values were given", parameter.name,
               type.arrayLength, element, given);
    }
    if (given == type.components()) return;
    if (given == 1 && type.columns == 1) {
        numbers.resize(type.components(), numbers[0]);
        if (parameter.isColor && type.components() == 4) numbers[3] = 1;
    } else if (parameter.isColor && given == 3 && type.components() == 4) {
        numbers.push_back(1);
    } else {
        failAt(location, "'{}' is a {} and takes {} value{}, but {} {} given", parameter.name, typeName(type),
               type.components(), type.components() == 1 ? "" : "s", given, given == 1 ? "was" : "were");
    }
}

bool fits(Scalar scalar, double number) {
    switch (scalar) {
        case Scalar::Bool: return number == 0 || number == 1;
        case Scalar::Int: return number == std::floor(number) && number >= -0x1p31 && number < 0x1p31;
        case Scalar::Uint: return number == std::floor(number) && number >= 0 && number < 0x1p32;
        case Scalar::Float: return std::abs(number) < 0x1p128;
        case Scalar::Double: break;
    }
    return std::isfinite(number);
}

}  // namespace

ParseRules colorRulesOf(const Parameter& parameter) {
    return {.colorsHaveAlpha = parameter.type.elementComponents() == 4,
            .premultipliesColors = parameter.isPremultiplied};
}

std::optional<Numbers> parseNumbers(const Parameter& parameter, std::string_view text) {
    Numbers numbers;
    for (const std::string_view piece : split(text, ',')) {
        const std::string_view item = trim(piece);
        if (const std::optional<Numbers> color = parseColor(item, colorRulesOf(parameter))) {
            numbers.insert(numbers.end(), color->begin(), color->end());
        } else if (item == "true" || item == "false") {
            numbers.push_back(item == "true" ? 1 : 0);
        } else if (const std::optional<double> number = parseNumber(item)) {
            numbers.push_back(*number);
        } else {
            return std::nullopt;
        }
    }
    return numbers;
}

std::string withSpacesMended(std::string_view text) {
    static const std::regex scaled(R"(@[a-z]+([*/]-?[\d.e]+)?([-+]+[\d.e]+)?)");
    static const std::regex broken(R"([@\w.] +[\w.])");
    constexpr size_t longest = 100;
    std::string compact = replaceAll(text, " ", "");
    const bool needsIt = text.size() < longest && std::regex_search(text.begin(), text.end(), broken);
    return needsIt && std::regex_match(compact, scaled) ? compact : std::string(text);
}

std::string typeName(const ValueType& type) {
    constexpr std::array scalars = {"bool", "int", "uint", "float", "double"};
    std::string name = scalars.at(static_cast<size_t>(type.scalar));
    if (type.columns > 1) name += fmt::format("{}x", type.columns);
    if (type.rows > 1) name += std::to_string(type.rows);
    if (type.arrayLength > 0) name += fmt::format("[{}]", type.arrayLength);
    return name;
}

std::optional<Setting> parseSetting(std::string_view text) {
    return parseFor({}, text);
}

std::string formatSetting(const Setting& setting) {
    if (const auto* numbers = std::get_if<Numbers>(&setting)) {
        std::vector<std::string> items;
        items.reserve(numbers->size());
        for (const double number : *numbers) items.push_back(fmt::format("{}", number));
        return join(items, ",");
    }
    return format(std::get<Expression>(setting));
}

std::string formatValue(const Parameter& parameter) {
    const auto* numbers = std::get_if<Numbers>(&parameter.value);
    if (!numbers || !parameter.isColor || parameter.type.arrayLength > 0) return formatSetting(parameter.value);
    std::string hex = "#";
    for (const double channel : *numbers)
        hex += fmt::format("{:02x}", std::lround(std::clamp(channel, 0.0, 1.0) * 255));
    return parseFor(parameter, hex) == parameter.value ? hex : formatSetting(parameter.value);
}

std::string describeValue(const Parameter& parameter) {
    return parameter.animation ? format(*parameter.animation) : formatValue(parameter);
}

const Expression* formulaOf(const Parameter& parameter) {
    return parameter.animation ? parameter.animation.get() : std::get_if<Expression>(&parameter.value);
}

bool hasSlider(const Parameter& parameter) {
    return std::holds_alternative<Numbers>(parameter.value) &&
           (!parameter.animation || reads(*parameter.animation, parameter.name));
}

bool isOutsideRange(const Parameter& parameter) {
    const auto* numbers = std::get_if<Numbers>(&parameter.value);
    const auto isOutside = [&](double number) {
        return number < parameter.range->min || number > parameter.range->max;
    };
    return numbers && parameter.range && std::ranges::any_of(*numbers, isOutside);
}

bool follows(const Parameter& parameter, Signal signal) {
    const auto* expression = std::get_if<Expression>(&parameter.value);
    const Expression* animation = parameter.animation.get();
    if (animation && reads(*animation, signal)) return true;
    return expression && reads(*expression, signal) && (!animation || reads(*animation, parameter.name));
}

int elementCountOf(const Parameter& parameter) {
    if (parameter.animation && !hasLooseWidth(*parameter.animation))
        return std::max(parameter.animation->width / parameter.type.elementComponents(), 1);
    const auto* numbers = parameter.animation ? nullptr : std::get_if<Numbers>(&parameter.value);
    return numbers ? static_cast<int>(numbers->size()) / parameter.type.elementComponents() : 1;
}

Numbers fittedTo(const Parameter& parameter, Numbers numbers, const Location& location) {
    fitCount(parameter, numbers, location);
    for (const double number : numbers) {
        if (!fits(parameter.type.scalar, number))
            failAt(location, "'{}' is of type {}, which cannot hold {}", parameter.name, typeName(parameter.type),
                   number);
    }
    return numbers;
}

Setting settingFor(const Parameter& parameter, std::string_view text, const Location& location) {
    const std::optional<Setting> setting = parseFor(parameter, text);
    if (!setting) {
        failAt(
            location,
            "'{}' is not a value for '{}': give numbers separated by commas, a colour as #rrggbb, or a source such as "
            "@time; expressions go in @animate",
            text, parameter.name);
    }
    const auto* numbers = std::get_if<Numbers>(&*setting);
    return numbers ? fittedTo(parameter, *numbers, location) : *setting;
}

}  // namespace kiln
