#include "publish/parameter_code.h"

#include <algorithm>

#include "core/named.h"
#include "core/text.h"

namespace kiln {

ParameterCode::ParameterCode(const std::vector<Parameter>& parameters, CodeLanguage language, CodePrinter::Host host,
                             SliderCode slider, std::string prefix)
    : parameters_(parameters),
      language_(language),
      slider_(std::move(slider)),
      printer_(language, withNames(std::move(host)), std::move(prefix)) {}

CodePrinter::Host ParameterCode::withNames(CodePrinter::Host host) {
    host.named = [this](const std::string& name, int lane) { return named(name, lane); };
    return host;
}

std::string ParameterCode::laneOf(const Expression& expression, int lane) {
    return printer_.print(expression.width == 1 || lane < expression.width ? expression : Expression(), lane);
}

std::string ParameterCode::laneOf(const Parameter& parameter, int lane) {
    if (!parameter.animation) return laneOfValue(parameter, lane);
    const Parameter* outer = std::exchange(reader_, &parameter);
    const std::string code = laneOf(*parameter.animation, lane);
    reader_ = outer;
    return code;
}

std::string ParameterCode::laneOfValue(const Parameter& parameter, int lane) {
    const auto* expression = std::get_if<Expression>(&parameter.value);
    return expression ? laneOf(*expression, lane) : slider_(parameter, lane);
}

std::string ParameterCode::named(const std::string& name, int lane) {
    const Parameter& parameter = *findNamed(parameters_, name);
    if (&parameter == reader_ || !formulaOf(parameter)) return laneOfValue(parameter, lane);
    if (const auto known = calls_.find({name, lane}); known != calls_.end()) return known->second;
    const bool isWhole = parameter.type.scalar != Scalar::Float && parameter.type.scalar != Scalar::Double;
    const char* floor = language_ == CodeLanguage::JavaScript ? "Math.floor" : "floor";
    const std::string code = isWhole ? fmt::format("{}({})", floor, laneOf(parameter, lane)) : laneOf(parameter, lane);
    // The number keeps names apart, and GLSL reserves those with two underscores in a row.
    std::string plain = name;
    std::erase_if(plain, [](char letter) { return letter == '_' || !isIdentifierCharacter(letter); });
    const std::string call = printer_.define(fmt::format("value{}_{}", calls_.size() + 1, plain), code);
    return calls_[{name, lane}] = call;
}

std::vector<std::string> ParameterCode::of(const Parameter& parameter) {
    std::vector<std::string> lanes(parameter.type.components());
    for (int lane = 0; lane < std::ssize(lanes); ++lane) lanes[lane] = laneOf(parameter, lane);
    return lanes;
}

std::vector<std::string> ParameterCode::of(const Expression& expression, const ValueType& type) {
    std::vector<std::string> lanes(type.components());
    for (int lane = 0; lane < std::ssize(lanes); ++lane) lanes[lane] = laneOf(expression, lane);
    return lanes;
}

}  // namespace kiln
