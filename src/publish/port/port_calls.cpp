// Constructors, built-in functions and the shader's own.
#include <algorithm>

#include "core/text.h"
#include "publish/port/shader_port.h"

namespace kiln::port {

void ShaderPort::portCall(size_t index) {
    if (types_.functionOf(index) != glsl::none) return portFunctionCall(index);
    if (types_.of(index).isArray || types_.membersConstructedBy(index)) return portAggregate(index);
    if (glsl::isBuiltInType(tokenOf(index).text)) return portConstructor(index);
    portBuiltInCall(index);
}

void ShaderPort::portAggregate(size_t index) {
    const glsl::Node& call = node(index);
    const std::vector<size_t>* members = types_.membersConstructedBy(index);
    const std::span<const size_t> parts = std::span(call.children).subspan(members ? 0 : 1);
    for (size_t i = 0; i < parts.size(); ++i)
        convert(parts[i], (members ? types_.ofSymbol(members->at(i)) : types_.of(index)).element, true);
    const size_t open = node(parts[0]).range.begin - 1;
    patch_.replace(open, "{");
    patch_.replace(call.range.end - 1, "}");
    if (members) return patch_.replace(call.token, names_.of(symbolOf(index)));
    const glsl::Node& owner = node(call.parent);
    if (owner.kind == Kind::Declarator && owner.children.back() == index) return patch_.erase({call.token, open});
    closeArrayType({call.token + 1, open}, types_.of(index), "");
    patch_.wrap(call.range, "array<", "");
}

// Metal drops no components by itself, and converts a vector only when that is the one argument.
void ShaderPort::portConstructor(size_t index) {
    const glsl::Node& call = node(index);
    const Type& type = types_.of(index);
    if (!type.isNumeric()) refuse(index, fmt::format("'{}'", type.name));
    std::vector<Type> arguments;
    arguments.reserve(call.children.size());
    for (const size_t child : call.children) arguments.push_back(types_.of(child));
    if (!hasMetalConstructor(type, arguments))
        return patch_.replace(call.token, helpers_.addConstructor(type, arguments));

    patch_.replace(call.token, metalNameOf(type));
    int room = type.rows * type.columns;
    for (const size_t child : call.children) {
        const Type& given = types_.of(child);
        const int lanes = std::min(given.rows, room);
        room -= lanes;
        if (!given.isVector()) continue;
        if (lanes < given.rows) {
            bracket(child);
            patch_.wrap(node(child).range, "", "." + std::string("xyzw", lanes));
        }
        if (lanes > 1 && arguments.size() > 1 && given.element != type.element)
            patch_.wrap(node(child).range, metalNameOf({type.element, lanes}) + "(", ")");
    }
}

// Metal compares vectors with operators, and has the geometric functions only for vectors.
bool ShaderPort::portAsOperator(size_t index) {
    const glsl::Node& call = node(index);
    const std::string& name = tokenOf(index).text;
    const bool isScalar = types_.of(call.children[0]).isScalar();
    std::string function;
    std::string sign = glsl::wordPairedWith(metalWords("comparisons"), name);
    if (isScalar && (name == "length" || name == "distance")) function = "abs";
    if (isScalar && name == "normalize") function = "metal::sign";
    if (isScalar && (name == "distance" || name == "dot")) sign = name == "dot" ? "*" : "-";
    if (name == "not") function = "!";
    if (function.empty() && sign.empty()) return false;
    patch_.replace(call.token, function);
    if (sign.empty()) return true;
    for (const size_t operand : call.children) bracket(operand);
    const size_t comma = node(call.children[0]).range.end;
    patch_.replace(comma, tree_.tokens[comma + 1].followsSpace ? " " + sign : " " + sign + " ", true);
    return true;
}

void ShaderPort::portBuiltInCall(size_t index) {
    const glsl::Node& call = node(index);
    const std::string oldName = glsl::wordPairedWith(glsl::wordsOf("renamed functions"), tokenOf(index).text);
    const std::string name = oldName.empty() ? tokenOf(index).text : oldName;
    if (call.children.empty()) refuse(index, fmt::format("GLSL's '{}'", name));
    const Type& result = types_.of(index);
    const Type& first = types_.of(call.children[0]);
    const bool selects = name == "mix" && types_.of(call.children.back()).element == Type::Element::Bool;
    const bool takesOneType = metalWords("same functions").contains(name) || name == "mod" || name == "inversesqrt" ||
                              name == "radians" || name == "degrees";
    if (takesOneType && !selects && result.element != Type::Element::Bool && name != "ldexp" && name != "frexp") {
        for (const size_t argument : call.children) convert(argument, result.element, true);
    }
    if (portAsOperator(index)) return;

    std::string metal = glsl::wordPairedWith(metalWords("renamed functions"), name);
    if (selects) metal = "select";
    if (name == "atan" && call.children.size() == 2) metal = "atan2";
    if (name == "bitCount") metal = "popcount";
    if (name.find("BitsTo") != std::string::npos) metal = fmt::format("as_type<{}>", metalNameOf(result));
    if (name == "sign" && result.element == Type::Element::Int && helpers_.add("integerSign")) metal = "integerSign";
    if (metal.empty() && !metalWords("same functions").contains(name) && !helpers_.add(name, first))
        refuse(index, fmt::format("GLSL's '{}'", name));
    if (name == "outerProduct") metal = fmt::format("outerProduct<{}>", metalNameOf(result));
    patch_.replace(call.token, metal.empty() ? name : metal);
    if (name == "bitCount") patch_.wrap(call.range, metalNameOf(result) + "(", ")");
}

size_t ShaderPort::vectorPickedFrom(size_t index) const {
    size_t vector = glsl::none;
    while (node(index).kind == Kind::Member || node(index).kind == Kind::Index || node(index).kind == Kind::Group) {
        const bool isGroup = node(index).kind == Kind::Group;
        index = node(index).children[0];
        if (!isGroup && !types_.of(index).isVector()) break;
        if (!isGroup) vector = index;
    }
    return vector;
}

// No reference can bind to part of a vector. So the call passes the whole of it to a function that copies that part
// out, calls the author's function, and copies it back. Returns that function's name, or nothing if none is needed.
std::string ShaderPort::wrapperForSwizzles(size_t call) {
    const size_t function = types_.functionOf(call);
    const std::vector<size_t> parameters = types_.parametersOf(function);
    std::vector<std::string> declared;
    std::vector<std::string> passed;
    std::string suffix;
    std::string copiesIn;
    std::string copiesBack;
    for (size_t i = 0; i < parameters.size(); ++i) {
        const size_t last = node(parameters[i]).children.back();
        const std::string name =
            node(last).kind == Kind::Declarator ? names_.of(symbolOf(last)) : fmt::format("argument{}", i + 1);
        const std::string type = typeName(types_.of(parameters[i]));
        const bool isReference = isWrittenBack(tree_, parameters[i]);
        const size_t argument = node(call).children[i];
        const size_t vector = isReference ? vectorPickedFrom(argument) : glsl::none;
        passed.push_back(name);
        if (vector == glsl::none) {
            declared.push_back(fmt::format(fmt::runtime(isReference ? "thread {}& {}" : "{} {}"), type, name));
            continue;
        }
        if (node(argument).kind == Kind::Group)
            refuse(argument, "a swizzle in brackets as an out argument; remove the brackets");
        const glsl::TokenRange picking = {node(vector).range.end, node(argument).range.end};
        std::string part = patch_.text(picking);
        declared.push_back(fmt::format("thread {}& {}Vector", typeName(types_.of(vector)), name));
        if (node(argument).kind == Kind::Index && node(argument).children[0] == vector) {
            part = fmt::format("[{}Index]", name);
            declared.push_back(fmt::format("int {}Index", name));
            patch_.replace(picking.begin, ", ", true);
            patch_.erase({picking.end - 1, picking.end});
            suffix += "_at";
        } else {
            patch_.erase(picking);
            suffix += "_" + *namesIn(part).begin();
        }
        copiesIn += fmt::format("    {0} {1} = {1}Vector{2};\n", type, name, part);
        copiesBack += fmt::format("    {0}Vector{1} = {0};\n", name, part);
    }
    if (suffix.empty()) return "";

    const std::string& callee = names_.of(symbolOf(function));
    const std::string signature = join(declared, ", ") + furtherParameters(function);
    const auto [known, isNew] = addedNames_.try_emplace(callee + signature + copiesIn);
    if (!isNew) return known->second;
    passed.back() += furtherArguments(function, function);
    const std::string result = typeName(types_.of(function));
    const bool isVoid = result == "void";
    known->second = names_.addGlobal({callee + suffix});
    additions_[function] += fmt::format("\n\n{} {}({}) {{\n{}    {}{}({});\n{}{}}}", result, known->second, signature,
                                        copiesIn, isVoid ? "" : result + " returned = ", callee, join(passed, ", "),
                                        copiesBack, isVoid ? "" : "    return returned;\n");
    return known->second;
}

void ShaderPort::portFunctionCall(size_t index) {
    const glsl::Node& call = node(index);
    const size_t function = types_.functionOf(index);
    const std::vector<size_t> parameters = types_.parametersOf(function);
    for (size_t i = 0; i < parameters.size(); ++i) convert(call.children[i], types_.of(parameters[i]).element, true);
    const std::string wrapper = wrapperForSwizzles(index);
    patch_.replace(call.token, wrapper.empty() ? names_.of(symbolOf(function)) : wrapper);

    extendList({call.token + 2, call.range.end - 1}, parameters.empty(), furtherArguments(function, index));
}

}  // namespace kiln::port
