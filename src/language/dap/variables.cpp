#include "language/dap/variables.h"

#include <algorithm>

#include "core/text.h"

namespace kiln::language {
namespace {

using debug::DataType;

constexpr size_t mostNumbersShown = 64;

double numberIn(std::string_view text, const std::vector<ValueView>& variables) {
    text = trim(text);
    if (text == "true" || text == "false") return text == "true" ? 1 : 0;
    if (const std::optional<double> number = parseNumber(text)) return *number;
    const std::vector<ValueView> found = lookUp(text, variables);
    if (found.size() != 1 || found[0].type->kind != DataType::Kind::Scalar || found[0].numbers().empty())
        fail("'{}' is not a number here", text);
    return debug::asDouble(found[0].numbers().front());
}

std::vector<ValueView> membersNamed(const ValueView& whole, std::string_view name) {
    std::vector<ValueView> found;
    for (size_t i = 0; whole.type->kind == DataType::Kind::Struct && i < whole.type->partCount; ++i) {
        if (whole.type->parts[i].name == name) return {whole.part(i)};
    }
    for (const char letter : name) {
        const size_t at = std::string_view("xyzwrgbastpq").find(letter);
        if (whole.type->kind != DataType::Kind::Vector || at == std::string_view::npos ||
            at % 4 >= whole.type->partCount)
            break;
        found.push_back(whole.part(at % 4));
    }
    if (name.empty() || found.size() != name.size()) fail("'{}' has no member '{}'", whole.name, name);
    return found;
}

}  // namespace

std::vector<debug::Number> ValueView::numbers() const {
    return variable->numbersFrom(offset, std::min(type->scalarCount, mostNumbersShown));
}

std::string ValueView::text() const {
    return format(*type, numbers());
}

ValueView ValueView::part(size_t index) const {
    const std::string accessor = type->accessor(index);
    const ValueView inner{accessor.substr(accessor.starts_with('.') ? 1 : 0), variable, &type->part(index),
                          offset + type->offsetOf(index)};
    const bool isWrapper = inner.type->kind == DataType::Kind::Struct && inner.type->parts.front().name.empty();
    return isWrapper ? ValueView{inner.name, variable, &inner.type->part(0), inner.offset} : inner;
}

std::vector<ValueView> viewsOf(const std::vector<debug::VariableState>& variables) {
    std::vector<ValueView> views;
    views.reserve(variables.size());
    for (const debug::VariableState& variable : variables)
        views.push_back({variable.name, &variable, variable.type.get()});
    return views;
}

std::vector<ValueView> viewsInScope(const debug::StackFrame& frame, const debug::TraceState& state,
                                    const std::vector<debug::VariableState>& uniforms) {
    std::vector<ValueView> views;
    for (const auto* variables : {&frame.variables, &state.globals, &uniforms})
        std::ranges::copy(viewsOf(*variables), std::back_inserter(views));
    return views;
}

std::vector<ValueView> lookUp(std::string_view path, const std::vector<ValueView>& variables) {
    const std::string plain = replaceAll(trim(path), "->", ".");
    std::string_view rest = plain;
    rest.remove_prefix(rest.starts_with('*') ? 1 : 0);
    const auto bareName = [](const ValueView& view) {
        return std::string_view(view.name).substr(view.name.starts_with('*') ? 1 : 0);
    };
    const auto root = std::ranges::find_if(variables, [&](const ValueView& view) {
        const std::string_view name = bareName(view);
        return rest.starts_with(name) && (rest.size() == name.size() || !isIdentifierCharacter(rest[name.size()]));
    });
    if (root == variables.end()) fail("'{}' is not a variable that has a value here", trim(path));
    std::vector<ValueView> found = {*root};
    for (rest.remove_prefix(bareName(*root).size()); !rest.empty();) {
        const size_t end = rest.starts_with('[') ? rest.find(']') : std::min(rest.find_first_of(".[", 1), rest.size());
        if (found.size() != 1 || end == std::string_view::npos || (rest[0] != '.' && rest[0] != '['))
            fail("'{}' is more than a variable with its members and indices, which is all that can be looked up",
                 trim(path));
        const std::string_view inside = rest.substr(1, end - 1);
        if (rest[0] == '.') {
            found = membersNamed(found[0], inside);
        } else {
            const double index = numberIn(inside, variables);
            const bool isInside = index >= 0 && index < static_cast<double>(found[0].type->partCount);
            if (found[0].type->kind == DataType::Kind::Struct || !isInside)
                fail("'{}' has no element {}", found[0].name, index);
            found = {found[0].part(static_cast<size_t>(index))};
        }
        rest.remove_prefix(end + (rest[0] == '[' ? 1 : 0));
    }
    return found;
}

bool holds(std::string_view condition, const std::vector<ValueView>& variables) {
    const std::string text = replaceAll(condition, "->", ".");
    const size_t at = text.find_first_of("<>=!");
    if (at == std::string::npos) return numberIn(text, variables) != 0;
    const std::string sign = text.substr(at, text.substr(at + 1).starts_with('=') ? 2 : 1);
    if (sign == "=" || sign == "!") fail("a condition compares two numbers with ==, !=, <, <=, > or >=");
    const double left = numberIn(text.substr(0, at), variables);
    const double right = numberIn(text.substr(at + sign.size()), variables);
    if (sign == "!=") return left != right;
    return (sign[0] == '<' && left < right) || (sign[0] == '>' && left > right) ||
           (sign.ends_with('=') && left == right);
}

}  // namespace kiln::language
