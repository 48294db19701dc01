#pragma once

#include "publish/parameter_code.h"

namespace kiln {

// Collects the expressions of a page's program as JavaScript functions, to which its JSON refers by number.
class ExpressionScript {
public:
    explicit ExpressionScript(const std::vector<Parameter>& parameters);

    size_t add(const Parameter& parameter) { return addLanes(code_.of(parameter)); }
    size_t add(const Expression& expression, const ValueType& type) { return addLanes(code_.of(expression, type)); }

    // A JavaScript expression for an array of them. Each takes a Readings, and returns numbers.
    std::string text() const;

private:
    size_t addLanes(const std::vector<std::string>& lanes);

    ParameterCode code_;
    std::vector<std::string> functions_;
};

}  // namespace kiln
