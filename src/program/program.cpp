#include "program/program.h"

#include <algorithm>

#include "core/text.h"

namespace kiln {

void setParameter(Program& program, std::string_view name, std::string_view value, const Reporter& report) {
    Parameter* parameter = findNamed(program.parameters, name);
    if (!parameter && findNamed(program.inputs, name)) fail("'{0}' is an input; use --input {0}=PATH", name);
    if (!parameter) fail("no parameter is named '{}'{}", name, suggestion(name, namesOf(program.parameters)));
    parameter->value = settingFor(*parameter, value);

    const auto* numbers = std::get_if<Numbers>(&parameter->value);
    if (!numbers || !parameter->range) return;
    const Range range = *parameter->range;
    if (std::ranges::any_of(*numbers, [&](double number) { return number < range.min || number > range.max; })) {
        report(warning("{}={} is outside its range of {} to {}", name, value, range.min, range.max));
    }
}

void setInput(Program& program, std::string_view name, const std::filesystem::path& path) {
    Input* input = findNamed(program.inputs, name);
    if (!input) fail("no input is named '{}'{}", name, suggestion(name, namesOf(program.inputs)));
    input->path = path;
}

}  // namespace kiln
