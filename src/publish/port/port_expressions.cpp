// Literals, members and operators.
#include <algorithm>
#include <cstdlib>

#include "core/text.h"
#include "publish/port/shader_port.h"

namespace kiln::port {

bool ShaderPort::bindsTightly(size_t index) const {
    const Kind kind = node(index).kind;
    return kind != Kind::Binary && kind != Kind::Assignment && kind != Kind::Conditional && kind != Kind::Unary;
}

void ShaderPort::bracket(size_t index) {
    if (!bindsTightly(index)) patch_.wrap(node(index).range, "(", ")");
}

void ShaderPort::convert(size_t index, Type::Element element, bool evenScalars) {
    const Type& type = types_.of(index);
    const bool isNumber = element != Type::Element::Void && element != Type::Element::Named;
    if (!isNumber || !type.isNumeric() || type.element == element || (type.isScalar() && !evenScalars)) return;
    const glsl::Token& token = tokenOf(index);
    if (node(index).kind == Kind::Literal && element == Type::Element::Float && !token.isFromMacro &&
        token.text.find_first_not_of("0123456789") == std::string::npos && (token == "0" || token.text[0] != '0'))
        return patch_.replace(node(index).token, token.text + ".0");
    patch_.wrap(node(index).range, metalNameOf(type.with(element)) + "(", ")");
}

void ShaderPort::portLiteral(size_t index) {
    const std::string& text = tokenOf(index).text;
    if (text.ends_with("lf") || text.ends_with("LF")) refuse(index, "a double; use a float");
    // In C++ this would be a long or unsigned, and in GLSL it wraps round.
    if (types_.of(index).element == Type::Element::Int && std::strtoull(text.c_str(), nullptr, 0) > INT32_MAX)
        patch_.replace(node(index).token, fmt::format("int({})", text));
}

void ShaderPort::portMember(size_t index) {
    const glsl::Node& member = node(index);
    const Type& object = types_.of(member.children[0]);
    std::string name = tokenOf(index).text;
    if (tree_.references[member.token].role != glsl::Reference::Role::Member) {
        const std::string length =
            object.isArray ? lengthOf(object) : std::to_string(object.isMatrix() ? object.columns : object.rows);
        patch_.erase(member.range);
        return patch_.replace(member.range.begin,
                              length.find_first_of(" +-*/%<>?") == std::string::npos ? length : "(" + length + ")");
    }
    if (!object.isNumeric()) return patch_.replace(member.token, nameOfMember(name));
    if (object.isScalar()) {
        patch_.erase({member.token - 1, member.range.end});
        return patch_.wrap(member.range, metalNameOf(types_.of(index)) + "(", ")");
    }
    for (char& letter : name) {
        if (const size_t lane = std::string_view("stpq").find(letter); lane != std::string_view::npos)
            letter = "xyzw"[lane];
    }
    patch_.replace(member.token, name);
}

// Metal can only multiply a matrix by a scalar.
void ShaderPort::fitMatrixOperands(size_t index) {
    const char operation = tokenOf(index).text[0];
    const size_t left = node(index).children[0];
    const size_t right = node(index).children[1];
    if (operation == '/' && types_.of(right).isMatrix()) refuse(index, "dividing by a matrix; divide each column");
    for (const size_t operand : {left, right}) {
        if (operation == '*' || operation == '/' || !types_.of(operand).isScalar()) {
            convert(operand, Type::Element::Float, true);
            continue;
        }
        helpers_.add("filled");
        patch_.wrap(node(operand).range, fmt::format("filled<{}>(", metalNameOf(types_.of(index))), ")");
    }
}

void ShaderPort::portUnary(size_t index) {
    if (!types_.of(index).isMatrix()) return;
    if (tokenOf(index).text.size() > 1) refuse(index, "++ or -- on a matrix; write += 1.0");
    patch_.replace(node(index).token, tokenOf(index).text + "1.0 * ");
    patch_.wrap(node(index).range, "(", ")");
}

// Of the parts of `a` and `b` that the path leads to.
std::string ShaderPort::equalityOf(size_t index, const Type& type, const std::string& path) const {
    if (type.isArray) refuse(index, "comparing whole arrays; compare their elements in a loop");
    if (type.isScalar()) return fmt::format("a{0} == b{0}", path);
    if (type.isVector()) return fmt::format("all(a{0} == b{0})", path);
    std::vector<std::string> parts;
    for (int column = 0; type.isMatrix() && column < type.columns; ++column)
        parts.push_back(equalityOf(index, {type.element, type.rows}, fmt::format("{}[{}]", path, column)));
    for (const size_t member : types_.membersOf(type.name))
        parts.push_back(equalityOf(index, types_.ofSymbol(member), fmt::format("{}.{}", path, names_.of(member))));
    return join(parts, " && ");
}

// Metal has no == for matrices, nor C++ for structures.
void ShaderPort::portEquality(size_t index) {
    const Type& type = types_.of(node(index).children[0]);
    const std::string function =
        fmt::format("bool isEqual({0} a, {0} b) {{ return {1}; }}", typeName(type), equalityOf(index, type, ""));
    const size_t structure = usage_.symbolNamed(type.name);
    if (type.isMatrix()) {
        helpers_.addDefinition(function);
    } else if (structure == glsl::none) {
        refuse(index, "comparing structures that are declared in a function; declare this one outside");
    } else if (addedNames_.emplace(function, "isEqual").second) {
        const auto declares = [&](size_t definition) {
            return node(definition).range.end > tree_.symbols[structure].token;
        };
        additions_[*std::ranges::find_if(tree_.definitions, declares)] += "\n\n" + function;
    }
    patch_.wrap(node(index).range, tokenOf(index) == "==" ? "isEqual(" : "!isEqual(", ")");
    patch_.replace(node(index).token, ",", true);
}

void ShaderPort::portBinary(size_t index) {
    const glsl::Node& operation = node(index);
    const glsl::Token& sign = tokenOf(index);
    const Type& left = types_.of(operation.children[0]);
    const Type& right = types_.of(operation.children[1]);
    if (sign == ",") return;
    if (sign == "^^") {
        for (const size_t operand : operation.children) bracket(operand);
        patch_.replace(operation.token, "!=");
        return;
    }
    const bool compares = sign == "==" || sign == "!=";
    if (compares && !left.isScalar() && !left.isVector()) return portEquality(index);
    if (left.isMatrix() || right.isMatrix()) return fitMatrixOperands(index);
    const bool shifts = sign == "<<" || sign == ">>";
    for (const size_t operand : operation.children)
        convert(operand, shifts ? left.element : std::max(left.element, right.element));
    if (compares && left.isVector()) patch_.wrap(operation.range, sign == "==" ? "all(" : "any(", ")");
}

void ShaderPort::portAssignment(size_t index) {
    const glsl::Node& assignment = node(index);
    const size_t target = assignment.children[0];
    const size_t value = assignment.children[1];
    if (types_.of(target).isMatrix() && tokenOf(index) != "=") return fitMatrixOperands(index);
    convert(value, types_.of(target).element);
    if (tokenOf(index) != "*=" || !types_.of(value).isMatrix() || vectorPickedFrom(target) == glsl::none) return;

    // With a matrix, *= is a function that takes a reference, and none can bind to a swizzle.
    const auto hasEffect = [](const glsl::Token& token) { return token == "++" || token == "--" || token == "="; };
    if (std::ranges::any_of(tree_.tokensOf(node(target).range), hasEffect))
        refuse(index, "*= on a swizzle that has side effects; move those to a statement of their own");
    const bool isSpaced = tokenOf(index).followsSpace;
    patch_.replace(assignment.token, fmt::format("={0}{1}{0}*", isSpaced ? " " : "", patch_.text(node(target).range)));
    bracket(value);
}

}  // namespace kiln::port
