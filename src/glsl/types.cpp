#include "glsl/types.h"

#include <algorithm>

namespace kiln::glsl {
namespace {

using Element = Type::Element;

Type typeOfLiteral(const std::string& text) {
    if (text == "true" || text == "false") return {Element::Bool};
    if (text.back() == 'u' || text.back() == 'U') return {Element::Uint};
    const bool isHex = text.starts_with("0x") || text.starts_with("0X");
    return {isHex || text.find_first_of(".eEfF") == std::string::npos ? Element::Int : Element::Float};
}

Type asArray(Type type, TokenRange brackets) {
    type.isArray = !brackets.empty();
    if (type.isArray) type.length = {brackets.begin + 1, brackets.end - 1};
    return type;
}

Type elementOf(const Type& sequence) {
    if (sequence.isArray) return {sequence.element, sequence.rows, sequence.columns, sequence.name};
    return {sequence.element, sequence.isMatrix() ? sequence.rows : 1};
}

Type commonType(const Type& one, const Type& other) {
    if (!one.isNumeric() || !other.isNumeric()) return one;
    return (one.isScalar() ? other : one).with(std::max(one.element, other.element));
}

bool convertsTo(const Type& from, const Type& to) {
    return from == to || (from.isNumeric() && to.isNumeric() && from.with(to.element) == to &&
                          from.element != Element::Bool && from.element < to.element);
}

Type resultOfBuiltIn(const std::string& name, const std::vector<Type>& arguments) {
    const Type& first = arguments[0];
    const auto isIn = [&](std::string_view section) { return wordsOf(section).contains(name); };
    if (name == "textureSize") return {Element::Int, first.name == "sampler3D" ? 3 : 2};
    if (first.isSampler()) return {Element::Float, 4};
    if (name.starts_with("unpack")) return {Element::Float, name.ends_with("4x8") ? 4 : 2};
    if (name.starts_with("pack")) return {Element::Uint};
    if (name == "any" || name == "all") return {Element::Bool};
    if (name == "transpose") return {Element::Float, first.columns, first.rows};
    if (name == "outerProduct") return {Element::Float, first.rows, arguments.back().rows};
    if (name == "floatBitsToUint") return first.with(Element::Uint);
    if (name.starts_with("bitfield")) return first;
    if (isIn("functions to a float")) return {Element::Float};
    if (isIn("functions to bools")) return first.with(Element::Bool);
    if (isIn("functions to ints")) return first.with(Element::Int);
    Type common = first;
    for (const Type& argument : arguments) common = commonType(common, argument);
    return isIn("functions of any number") ? common : common.with(Element::Float);
}

}  // namespace

bool Type::operator==(const Type& other) const {
    return element == other.element && rows == other.rows && columns == other.columns && name == other.name &&
           isArray == other.isArray;
}

Type typeNamed(const std::string& name) {
    static const std::map<std::string, Type> numbers = [] {
        std::map<std::string, Type> types = {{"void", {}}};
        const auto add = [&](Element element, const char* scalar, const char* letter) {
            types[scalar] = {element};
            for (int rows = 2; rows <= 4; ++rows) types[fmt::format("{}vec{}", letter, rows)] = {element, rows};
        };
        add(Element::Bool, "bool", "b");
        add(Element::Int, "int", "i");
        add(Element::Uint, "uint", "u");
        add(Element::Float, "float", "");
        for (int columns = 2; columns <= 4; ++columns) {
            types[fmt::format("mat{}", columns)] = {Element::Float, columns, columns};
            for (int rows = 2; rows <= 4; ++rows)
                types[fmt::format("mat{}x{}", columns, rows)] = {Element::Float, rows, columns};
        }
        return types;
    }();
    const auto found = numbers.find(name);
    return found == numbers.end() ? Type{.element = Element::Named, .name = name} : found->second;
}

Types::Types(const SyntaxTree& tree) : tree_(tree), nodes_(tree.nodes.size()), symbols_(tree.symbols.size()) {
    for (size_t index = 0; index < nodes_.size(); ++index) nodes_[index] = infer(index);
}

size_t Types::functionOf(size_t node) const {
    const auto found = functions_.find(node);
    return found == functions_.end() ? none : found->second;
}

std::vector<size_t> Types::parametersOf(size_t function) const {
    std::vector<size_t> parameters = tree_.nodes[function].children;
    std::erase_if(parameters, [&](size_t child) { return tree_.nodes[child].kind != Node::Kind::Parameter; });
    return parameters;
}

std::vector<size_t> Types::membersOf(const std::string& structure) const {
    const auto found = structures_.find(structure);
    return found == structures_.end() ? std::vector<size_t>() : found->second;
}

const std::vector<size_t>* Types::membersConstructedBy(size_t call) const {
    const auto found = constructed_.find(call);
    return found == constructed_.end() ? nullptr : &found->second;
}

Type Types::infer(size_t index) {
    using enum Node::Kind;
    const Node& node = tree_.nodes[index];
    const std::string& text = tree_.tokens[node.token].text;
    const size_t symbol = tree_.references[node.token].symbol;
    switch (node.kind) {
        case Literal: return typeOfLiteral(text);
        case Name: return symbol == none ? glsl::Type() : symbols_[symbol];
        case Type: return asArray(typeNamed(text), {node.token + 1, node.range.end});
        case Declarator: {
            const Symbol& declared = tree_.symbols[symbol];
            glsl::Type& type = symbols_[symbol] = asArray(typeNamed(declared.type), declared.arraySize);
            if (!type.isArray || !type.length.empty() || declared.initializer.empty()) return type;
            const glsl::Type& given = nodes_[node.children.back()];
            type.count = given.count;
            if (type.count == 0) type.length = given.length;
            return type;
        }
        case Structure: addStructure(node); return {};
        case Function:
            addFunction(index);
            return nodes_[*std::ranges::find(node.children, Type,
                                             [&](size_t child) { return tree_.nodes[child].kind; })];
        case List: return {.isArray = true, .count = node.children.size()};
        case Call: return inferCall(index);
        case Member: return inferMember(node);
        case Index: return elementOf(nodes_[node.children[0]]);
        case Binary: return inferBinary(node);
        case Conditional: return commonType(nodes_[node.children[1]], nodes_[node.children[2]]);
        case Parameter: return nodes_[node.children.back()];
        case Assignment:
        case Unary:
        case Group: return nodes_[node.children[0]];
        default: return {};
    }
}

void Types::addStructure(const Node& node) {
    std::vector<size_t>& members = structures_[tree_.tokens[node.token + 1].text] = {};
    for (const size_t declaration : node.children) {
        for (const size_t part : tree_.nodes[declaration].children) {
            if (tree_.nodes[part].kind == Node::Kind::Declarator)
                members.push_back(tree_.references[tree_.nodes[part].token].symbol);
        }
    }
}

void Types::addFunction(size_t index) {
    const std::string& name = tree_.tokens[tree_.nodes[index].token].text;
    const auto typeOf = [&](size_t parameter) { return nodes_[parameter]; };
    for (auto [each, end] = overloads_.equal_range(name); each != end; ++each) {
        if (!std::ranges::equal(parametersOf(each->second), parametersOf(index), {}, typeOf, typeOf)) continue;
        functions_[index] = each->second;
        return;
    }
    overloads_.emplace(name, index);
    functions_[index] = index;
}

// A built-in function comes before an overload of the shader's that needs conversions.
size_t Types::resolve(const Node& call) const {
    const std::string& name = tree_.tokens[call.token].text;
    const auto typeOf = [&](size_t node) { return nodes_[node]; };
    size_t convertible = none;
    for (auto [each, end] = overloads_.equal_range(name); each != end; ++each) {
        const std::vector<size_t> parameters = parametersOf(each->second);
        if (std::ranges::equal(call.children, parameters, {}, typeOf, typeOf)) return each->second;
        if (convertible == none && std::ranges::equal(call.children, parameters, convertsTo, typeOf, typeOf))
            convertible = each->second;
    }
    const bool isBuiltIn = wordsOf("redefined functions").contains(fmt::format("{}/{}", name, call.children.size()));
    return isBuiltIn ? none : convertible;
}

Type Types::inferCall(size_t index) {
    const Node& call = tree_.nodes[index];
    const std::string& name = tree_.tokens[call.token].text;
    if (call.children.empty() || tree_.child(call, 0).kind != Node::Kind::Type) {
        if (const size_t function = resolve(call); function != none) return nodes_[functions_[index] = function];
    } else {
        Type array = nodes_[call.children[0]];
        array.count = call.children.size() - 1;
        return array;
    }
    if (const Symbol* symbol = tree_.symbolAt(call.token); symbol && symbol->kind == Symbol::Kind::Structure) {
        constructed_[index] = structures_.at(name);
        return typeNamed(name);
    }
    if (isBuiltInType(name)) return typeNamed(name);
    std::vector<Type> arguments;
    arguments.reserve(call.children.size());
    for (const size_t child : call.children) arguments.push_back(nodes_[child]);
    return arguments.empty() ? Type() : resultOfBuiltIn(name, arguments);
}

Type Types::inferMember(const Node& node) const {
    const Type& object = nodes_[node.children[0]];
    const std::string& name = tree_.tokens[node.token].text;
    if (tree_.references[node.token].role != Reference::Role::Member) return {Element::Int};
    if (object.isNumeric()) return {object.element, static_cast<int>(name.size())};
    for (const size_t member : membersOf(object.name)) {
        if (tree_.symbols[member].name == name) return symbols_[member];
    }
    return {};
}

Type Types::inferBinary(const Node& node) const {
    const Token& sign = tree_.tokens[node.token];
    const Type& left = nodes_[node.children[0]];
    const Type& right = nodes_[node.children[1]];
    if (sign == ",") return right;
    if (sign == "<<" || sign == ">>") return left;
    if (wordsOf("operators to a bool").contains(sign.text)) return {Element::Bool};
    if (sign == "*" && left.isMatrix() && !right.isScalar()) return {Element::Float, left.rows, right.columns};
    if (sign == "*" && left.isVector() && right.isMatrix()) return {Element::Float, right.columns};
    return commonType(left, right);
}

}  // namespace kiln::glsl
