#include "program/parameter_values.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <set>

#include "core/notes.h"

namespace kiln {

ParameterValues::ParameterValues(const std::vector<Parameter>& parameters, SourceReader sources)
    : parameters_(parameters), sources_(std::move(sources)), values_(parameters.size()), isKnown_(parameters.size()) {
    indices_.reserve(parameters.size());
    for (size_t i = 0; i < parameters.size(); ++i) indices_.emplace(parameters[i].name, i);
}

const Numbers& ParameterValues::of(const Parameter& parameter) {
    const Expression* formula = formulaOf(parameter);
    if (!formula) return std::get<Numbers>(parameter.value);
    const size_t index = &parameter - parameters_.data();
    Numbers& numbers = values_[index];
    if (isKnown_[index]) return numbers;
    const Parameter* outer = std::exchange(reader_, &parameter);
    fill(numbers, *formula, parameter.type);
    reader_ = outer;
    makeFinite(numbers, parameter);
    if (parameter.type.scalar != Scalar::Float && parameter.type.scalar != Scalar::Double) {
        for (double& number : numbers) number = std::floor(number);
    }
    isKnown_[index] = true;
    return numbers;
}

Numbers ParameterValues::of(const Expression& expression, const ValueType& type) {
    Numbers numbers;
    fill(numbers, expression, type);
    return numbers;
}

void ParameterValues::fill(Numbers& numbers, const Expression& expression, const ValueType& type) {
    numbers.assign(type.components(), expression.width == 1 ? evaluateLane(expression, 0, *this) : 0);
    for (int lane = 0; expression.width > 1 && lane < std::min(expression.width, type.components()); ++lane)
        numbers[lane] = evaluateLane(expression, lane, *this);
}

void ParameterValues::makeFinite(Numbers& numbers, const Parameter& parameter) {
    for (double& number : numbers) {
        // As the float that most shaders get.
        if (std::abs(number) < 0x1p128) continue;
        const bool isNan = std::isnan(std::exchange(number, 0));
        static std::mutex mutex;
        static std::set<std::string> reported;
        const std::scoped_lock lock(mutex);
        if (!reported.insert(parameter.name).second) continue;
        reportOnce(warning("'{}' is {} at {:.3f} s; it is 0 wherever that happens", parameter.name,
                           isNan ? "NaN" : "infinite", sources_({Signal::Time}, 0)));
    }
}

double ParameterValues::named(const std::string& name, int lane) {
    const Parameter& parameter = parameters_[indices_.at(name)];
    const auto* expression = std::get_if<Expression>(&parameter.value);
    if (&parameter == reader_ && expression)
        return expression->width == 1 || lane < expression->width ? evaluateLane(*expression, lane, *this) : 0;
    const Numbers& numbers = &parameter == reader_ ? std::get<Numbers>(parameter.value) : of(parameter);
    return lane < std::ssize(numbers) ? numbers[lane] : 0;
}

}  // namespace kiln
