#pragma once

#include "debug/trace_state.h"
#include "language/channel.h"

namespace kiln::language {

// A variable, or a part of one.
struct ValueView {
    std::string name;
    const debug::VariableState* variable = nullptr;
    const debug::DataType* type = nullptr;
    size_t offset = 0;

    std::vector<debug::Number> numbers() const;
    std::string text() const;
    ValueView part(size_t index) const;
};

std::vector<ValueView> viewsOf(const std::vector<debug::VariableState>& variables);
// The innermost first.
std::vector<ValueView> viewsInScope(const debug::StackFrame& frame, const debug::TraceState& state,
                                    const std::vector<debug::VariableState>& uniforms);

// What a name with members, indices and swizzles leads to, as in "hits[i].normal.xy": one view, or one for each
// component of a swizzle. Earlier variables hide later ones. Fails if it leads nowhere.
std::vector<ValueView> lookUp(std::string_view path, const std::vector<ValueView>& variables);

// Of a comparison such as "i == 3" or "p.x < limit", or of a bool by its name. Fails if it is neither.
bool holds(std::string_view condition, const std::vector<ValueView>& variables);

}  // namespace kiln::language
