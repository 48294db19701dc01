#include "program/parameter.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/text.h"

namespace kiln {
namespace {

struct SignalName {
    Signal signal;
    std::string_view name;
};

constexpr std::array signalNames = {
    SignalName{Signal::Time, "@time"},           SignalName{Signal::Size, "@size"},
    SignalName{Signal::Mouse, "@mouse"},         SignalName{Signal::Progress, "@progress"},
    SignalName{Signal::Bounds, "@bounds"},       SignalName{Signal::UnitMouse, "@unitmouse"},
    SignalName{Signal::PixelSize, "@pixels"},    SignalName{Signal::PixelMouse, "@pixelmouse"},
    SignalName{Signal::ClickMouse, "@click"},    SignalName{Signal::Scale, "@scale"},
    SignalName{Signal::TimeDelta, "@delta"},     SignalName{Signal::Frame, "@frame"},
    SignalName{Signal::FrameRate, "@framerate"}, SignalName{Signal::Date, "@date"},
    SignalName{Signal::Width, "@width"},         SignalName{Signal::Height, "@height"},
    SignalName{Signal::Aspect, "@aspect"},       SignalName{Signal::TexelSize, "@texel"},
};

std::optional<double> takeNumber(std::string_view& text) {
    double number = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    if (error != std::errc() || !std::isfinite(number)) return std::nullopt;
    text = {end, text.end()};
    return number;
}

std::optional<Setting> parseSource(std::string_view spaced) {
    const std::string compact = replaceAll(spaced, " ", "");
    std::string_view text = compact;
    const std::string_view name = text.substr(0, text.find_first_of("*/+-"));
    const auto* known = std::ranges::find(signalNames, name, &SignalName::name);
    if (known == signalNames.end()) return std::nullopt;
    text.remove_prefix(name.size());

    Source source{known->signal};
    if (text.starts_with('*') || text.starts_with('/')) {
        const bool divides = text.starts_with('/');
        text.remove_prefix(1);
        const std::optional<double> factor = takeNumber(text);
        if (!factor || (divides && *factor == 0)) return std::nullopt;
        source.scale = divides ? 1 / *factor : *factor;
    }
    if (text.empty()) return source;
    const std::optional<double> offset = parseNumber(text.substr(1));
    if (!offset || (text[0] != '+' && text[0] != '-')) return std::nullopt;
    source.offset = text[0] == '-' ? -*offset : *offset;
    return source;
}

bool appendColor(std::string_view digits, const Parameter& parameter, Numbers& numbers) {
    if (digits.size() != 6 && digits.size() != 8) return false;
    for (size_t at = 0; at < digits.size(); at += 2) {
        unsigned channel = 0;
        const char* end = digits.begin() + at + 2;
        if (std::from_chars(digits.begin() + at, end, channel, 16).ptr != end) return false;
        numbers.push_back(channel / 255.0);
    }
    if (digits.size() == 6 && parameter.type.elementComponents() == 4) numbers.push_back(1);
    if (digits.size() == 8 && parameter.isPremultiplied) {
        std::for_each(numbers.end() - 4, numbers.end() - 1, [&](double& channel) { channel *= numbers.back(); });
    }
    return true;
}

std::optional<Setting> parseFor(const Parameter& parameter, std::string_view text) {
    text = trim(text);
    if (text.starts_with('@')) return parseSource(text);
    Numbers numbers;
    for (const std::string_view piece : split(text, ',')) {
        const std::string_view item = trim(piece);
        if (item.starts_with('#')) {
            if (!appendColor(item.substr(1), parameter, numbers)) return std::nullopt;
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
    return true;
}

}  // namespace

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
    const auto& source = std::get<Source>(setting);
    const auto* known = std::ranges::find(signalNames, source.signal, &SignalName::signal);
    std::string text = known != signalNames.end() ? std::string(known->name) : "size of " + source.subject;
    if (source.scale != 1) text += fmt::format("*{}", source.scale);
    if (source.offset != 0) text += fmt::format("{:+}", source.offset);
    return text;
}

std::string formatValue(const Parameter& parameter) {
    const auto* numbers = std::get_if<Numbers>(&parameter.value);
    if (!numbers || !parameter.isColor || parameter.type.arrayLength > 0) return formatSetting(parameter.value);
    std::string hex = "#";
    for (const double channel : *numbers)
        hex += fmt::format("{:02x}", std::lround(std::clamp(channel, 0.0, 1.0) * 255));
    return parseFor(parameter, hex) == parameter.value ? hex : formatSetting(parameter.value);
}

bool isOutsideRange(const Parameter& parameter) {
    const auto* numbers = std::get_if<Numbers>(&parameter.value);
    const auto isOutside = [&](double number) {
        return number < parameter.range->min || number > parameter.range->max;
    };
    return numbers && parameter.range && std::ranges::any_of(*numbers, isOutside);
}

Setting settingFor(const Parameter& parameter, std::string_view text, const Location& location) {
    std::optional<Setting> setting = parseFor(parameter, text);
    if (!setting) {
        failAt(location,
               "'{}' is not a value for '{}': give numbers separated by commas, a colour as #rrggbb, or @time, @size, "
               "@mouse or @progress, as in @time*2+1",
               text, parameter.name);
    }
    if (auto* numbers = std::get_if<Numbers>(&*setting)) {
        fitCount(parameter, *numbers, location);
        for (const double number : *numbers) {
            if (fits(parameter.type.scalar, number)) continue;
            failAt(location, "'{}' is of type {}, which cannot hold {}", parameter.name, typeName(parameter.type),
                   number);
        }
    }
    return *setting;
}

}  // namespace kiln
