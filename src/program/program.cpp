#include "program/program.h"

#include "core/text.h"

namespace kiln {

void setParameter(Program& program, std::string_view name, std::string_view value, const Reporter& report) {
    Parameter* parameter = findNamed(program.parameters, name);
    if (!parameter && findNamed(program.inputs, name)) fail("'{0}' is an input; use --input {0}=PATH", name);
    if (!parameter) fail("no parameter is named '{}'{}", name, suggestion(name, namesOf(program.parameters)));
    parameter->value = settingFor(*parameter, value);
    parameter->isUnset = false;
    if (!isOutsideRange(*parameter)) return;
    report(
        warning("{}={} is outside its range of {} to {}", name, value, parameter->range->min, parameter->range->max));
}

Input& inputNamed(Program& program, std::string_view name) {
    Input* input = findNamed(program.inputs, name);
    if (!input) fail("no input is named '{}'{}", name, suggestion(name, namesOf(program.inputs)));
    return *input;
}

void setInput(Program& program, std::string_view name, const std::filesystem::path& path) {
    inputNamed(program, name).path = path;
}

}  // namespace kiln
