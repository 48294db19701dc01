#pragma once

#include <map>

#include "expression/print_code.h"
#include "program/parameter.h"

namespace kiln {

// Prints what parameters hold as code. One that an expression reads becomes a function for each component.
class ParameterCode {
public:
    // The code for one component of a parameter's slider, as a float.
    using SliderCode = std::function<std::string(const Parameter&, int lane)>;

    // The host's `named` is not used. The parameters must outlive this.
    ParameterCode(const std::vector<Parameter>& parameters, CodeLanguage language, CodePrinter::Host host,
                  SliderCode slider, std::string prefix);
    ParameterCode(const ParameterCode&) = delete;

    // These give a float for each component, filled as ParameterValues does.
    std::vector<std::string> of(const Parameter& parameter);
    std::vector<std::string> of(const Expression& expression, const ValueType& type);

    std::string definitions() const { return printer_.definitions(); }

private:
    CodePrinter::Host withNames(CodePrinter::Host host);
    std::string laneOf(const Parameter& parameter, int lane);
    std::string laneOfValue(const Parameter& parameter, int lane);
    std::string laneOf(const Expression& expression, int lane);
    std::string named(const std::string& name, int lane);

    const std::vector<Parameter>& parameters_;
    CodeLanguage language_;
    SliderCode slider_;
    CodePrinter printer_;
    std::map<std::pair<std::string, int>, std::string> calls_;
    // Whose animation is being printed.
    const Parameter* reader_ = nullptr;
};

}  // namespace kiln
