#include "program/parameter_values.h"

namespace kiln {

ParameterValues::ParameterValues(const std::vector<Parameter>& parameters, SourceReader sources)
    : parameters_(parameters), sources_(std::move(sources)), values_(parameters.size()) {
    for (size_t i = 0; i < parameters.size(); ++i) indices_.emplace(parameters[i].name, i);
}

const Numbers& ParameterValues::of(std::string_view name) {
    const size_t index = indices_.at(name);
    const Parameter& parameter = parameters_[index];
    if (const auto* numbers = std::get_if<Numbers>(&parameter.value)) return *numbers;
    if (values_[index].empty()) values_[index] = of(std::get<Expression>(parameter.value), parameter.type);
    return values_[index];
}

Numbers ParameterValues::of(const Expression& expression, const ValueType& type) {
    Numbers numbers = evaluate(expression, *this);
    numbers.resize(type.components(), numbers.size() == 1 ? numbers[0] : 0);
    return numbers;
}

double ParameterValues::named(const std::string& name, int lane) {
    const Numbers& numbers = of(name);
    return lane < std::ssize(numbers) ? numbers[lane] : 0;
}

}  // namespace kiln
