#pragma once

#include "expression/expression.h"

namespace kiln {

// Gives the values that an expression reads. A lane is a component's number.
class Environment {
public:
    virtual ~Environment() = default;
    virtual double source(const Source& source, int lane) = 0;
    virtual double named(const std::string& name, int lane) = 0;
};

// A single number is the same in every lane.
double evaluateLane(const Expression& expression, int lane, Environment& environment);
Numbers evaluate(const Expression& expression, Environment& environment);
// Of an expression that reads nothing.
Numbers evaluateConstant(const Expression& expression);

}  // namespace kiln
