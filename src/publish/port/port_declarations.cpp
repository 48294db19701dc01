// Types, variables and the heads of functions. Arrays become array<T, N>, which can be copied as GLSL's can.
#include <algorithm>

#include "core/text.h"
#include "publish/port/shader_port.h"

namespace kiln::port {
namespace {

std::string zeroOf(const glsl::Type& type) {
    using enum glsl::Type::Element;
    if (!type.isNumeric()) return "{}";
    if (type.isMatrix()) return metalNameOf(type) + "(0.0)";
    return type.element == Float ? "0.0" : type.element == Bool ? "false" : "0";
}

}  // namespace

std::string ShaderPort::elementName(const Type& type) const {
    if (type.element != Type::Element::Named) return metalNameOf(type);
    if (type.isSampler()) return onlyPictureType_;
    const size_t structure = usage_.symbolNamed(type.name);
    return structure == glsl::none ? type.name : names_.of(structure);
}

std::string ShaderPort::lengthOf(const Type& array) const {
    return array.length.empty() ? std::to_string(array.count) : patch_.text(array.length);
}

std::string ShaderPort::typeName(const Type& type) const {
    return type.isArray ? fmt::format("array<{}, {}>", elementName(type), lengthOf(type)) : elementName(type);
}

void ShaderPort::portQualifier(size_t index) {
    const glsl::Node& owner = node(node(index).parent);
    const bool isLocalConst = tokenOf(index) == "const" && owner.parent != glsl::none;
    if (!isLocalConst) patch_.erase(node(index).range);
}

void ShaderPort::closeArrayType(glsl::TokenRange brackets, const Type& type, const std::string& after) {
    const std::span<const glsl::Token> tokens = tree_.tokensOf(brackets);
    if (!std::ranges::search(tokens, std::array{"]", "["}, {}, &glsl::Token::text).empty())
        failAt(tokens.front().locate(), "Kiln cannot translate an array of arrays; use an array of structures");
    patch_.replace(brackets.begin, ", ", true);
    patch_.replace(brackets.end - 1, (tokens.size() == 2 ? lengthOf(type) : "") + ">" + after, true);
}

void ShaderPort::portType(size_t index) {
    const glsl::Node& here = node(index);
    const Type& type = types_.of(index);
    if (symbolOf(index) != glsl::none) return patch_.replace(here.token, names_.of(symbolOf(index)));
    if (type.element == Type::Element::Named && (!type.isSampler() || node(here.parent).kind != Kind::Parameter))
        refuse(index, fmt::format("'{}' here{}", type.name, type.name.starts_with('d') ? "; use float" : ""));
    if (!type.isSampler() || !onlyPictureType_.empty()) return patch_.replace(here.token, elementName(type));

    const std::vector<size_t> parameters = types_.parametersOf(node(here.parent).parent);
    patch_.replace(here.token,
                   fmt::format("Picture_{}", std::ranges::find(parameters, here.parent) - parameters.begin()));
}

// `start` is what a declarator that is split from those before it must begin with.
void ShaderPort::portDeclarator(size_t index, size_t type, const std::optional<std::string>& start, bool isReference) {
    const glsl::Symbol& symbol = tree_.symbols[symbolOf(index)];
    const Type& declared = types_.of(index);
    const glsl::TokenRange name = {symbol.token, symbol.token + 1};
    const bool isComputed = usage_.kindOf(symbolOf(index)) == GlobalKind::Computed;
    const std::string written = names_.of(symbolOf(index)) + (isComputed ? "() { return" : "");
    const char* sign = isReference ? "&" : "";
    const bool isSizedAfterName = symbol.arraySize.begin > symbol.token;
    if (isSizedAfterName) {
        patch_.replace(symbol.token, !start ? "" : fmt::format("{}array<{}", *start, elementName(declared)), !start);
        closeArrayType(symbol.arraySize, declared, fmt::format("{} {}", sign, written));
    } else {
        patch_.replace(symbol.token, written);
        if (start) patch_.wrap(name, *start + typeName(declared) + " ", "");
        if (declared.isArray && !start) closeArrayType(symbol.arraySize, declared, "");
    }
    if (!start && (declared.isArray || isReference)) {
        patch_.wrap(node(type).range,
                    fmt::format("{}{}", isReference ? "thread " : "", declared.isArray ? "array<" : ""),
                    isSizedAfterName ? "" : sign);
    }
    if (isComputed) patch_.erase({symbol.initializer.begin - 1, symbol.initializer.begin});
    if (!symbol.initializer.empty()) return convert(node(index).children.back(), declared.element);
    // WebGL starts every variable at zero, and shaders rely on it.
    if (symbol.kind == glsl::Symbol::Kind::Variable && !isAssignedBeforeUse(index, node(node(index).parent).parent))
        patch_.wrap(node(index).range, "", " = " + zeroOf(declared));
}

// Only where that is plain: the next statement of the block that names it assigns to all of it.
bool ShaderPort::isAssignedBeforeUse(size_t declarator, size_t block) const {
    const size_t symbol = symbolOf(declarator);
    const bool isParameter = tree_.symbols[symbol].kind == glsl::Symbol::Kind::Parameter;
    if (block == glsl::none || node(block).kind != Kind::Block) return false;
    for (const size_t statement : node(block).children) {
        const auto [begin, end] = node(statement).range;
        int uses = 0;
        for (size_t at = std::max(begin, node(declarator).range.end); at < end; ++at) {
            if (isParameter && tree_.tokens[at] == "return") return false;
            uses += tree_.references[at].symbol == symbol ? 1 : 0;
        }
        if (uses > 0) return uses == 1 && tree_.references[begin].symbol == symbol && tree_.tokens[begin + 1] == "=";
    }
    return !isParameter;
}

// An `out` parameter starts at zero too, where a reference would keep the caller's value.
void ShaderPort::zeroOutParameters(size_t function) {
    const size_t body = node(function).children.back();
    const size_t brace = node(body).range.begin;
    const glsl::Token& first = tree_.tokens[brace + 1];
    const bool isOwnLine = first.startsLine && !tree_.tokens[brace].isFromMacro && !first.isFromMacro;
    for (const size_t parameter : types_.parametersOf(function)) {
        const size_t declarator = node(parameter).children.back();
        if (node(declarator).kind != Kind::Declarator ||
            tree_.symbols[symbolOf(declarator)].storage != glsl::Storage::Out || isAssignedBeforeUse(declarator, body))
            continue;
        const std::string gap = isOwnLine ? "\n" + first.locate().lineText.substr(0, first.place.column - 1) : " ";
        patch_.wrap({brace, brace + 1}, "",
                    fmt::format("{}{} = {};", trim(gap).empty() ? gap : " ", names_.of(symbolOf(declarator)),
                                zeroOf(types_.of(parameter))));
    }
}

void ShaderPort::portDeclaration(size_t index) {
    const glsl::Node& declaration = node(index);
    const auto type =
        std::ranges::find_if(declaration.children, [&](size_t child) { return node(child).kind != Kind::Qualifier; });
    if (type == declaration.children.end() || type + 1 == declaration.children.end()) return;
    const std::span<const size_t> declarators(type + 1, declaration.children.end());
    const std::optional<GlobalKind> kind = usage_.kindOf(symbolOf(declarators[0]));
    const bool leavesStructure = node(*type).kind == Kind::Structure && kind;
    if (leavesStructure) patch_.wrap(node(*type).range, "", ";");
    if (patch_.destinationOf(declaration.range.end - 1) == Destination::Nowhere) return;

    const bool isConst = tree_.symbols[symbolOf(declarators[0])].storage == glsl::Storage::Const;
    const std::string qualifier = kind == GlobalKind::Constant ? "constant " : isConst && !kind ? "const " : "";
    const auto isArray = [&](size_t declarator) { return types_.of(declarator).isArray; };
    const bool isSplit = kind == GlobalKind::Computed || std::ranges::any_of(declarators, isArray);
    for (const size_t declarator : declarators) {
        const bool isFirst = declarator == declarators[0];
        if (!isFirst && isSplit)
            patch_.replace(node(declarator).range.begin - 1, kind == GlobalKind::Computed ? "; }" : ";");
        const bool startsAgain = isFirst ? leavesStructure : isSplit;
        portDeclarator(declarator, *type, startsAgain ? std::optional(qualifier) : std::nullopt, false);
    }
    if (kind == GlobalKind::Computed) patch_.wrap(declaration.range, "", " }");
    if (kind == GlobalKind::Constant && !leavesStructure) patch_.wrap(node(*type).range, qualifier, "");
}

void ShaderPort::portParameter(size_t index) {
    const std::vector<size_t>& parts = node(index).children;
    const bool isReference = isWrittenBack(tree_, index);
    if (node(parts.back()).kind == Kind::Declarator)
        return portDeclarator(parts.back(), parts.end()[-2], std::nullopt, isReference);
    const glsl::TokenRange type = node(parts.back()).range;
    if (types_.of(index).isArray) {
        closeArrayType({type.begin + 1, type.end}, types_.of(index), "");
        patch_.wrap(type, "array<", "");
    }
    if (isReference) patch_.wrap(type, "thread ", "&");
}

std::string ShaderPort::furtherParameters(size_t function) const {
    std::string text;
    for (const auto& [symbol, isWritten] : usage_.needsOf(function)) {
        if (usage_.bundled().contains(symbol)) continue;
        const Type& type = types_.ofSymbol(symbol);
        const std::string name =
            type.isSampler() ? std::ranges::find(given_, symbol, &Given::symbol)->pictureType : typeName(type);
        const bool isByValue = !isWritten && (type.isNumeric() || type.isSampler());
        text += isByValue ? fmt::format(", {} {}", name, names_.of(symbol))
                          : fmt::format(", {}thread {}& {}", isWritten ? "" : "const ", name, names_.of(symbol));
    }
    return needsBundle(function) ? fmt::format("{}, {} {}", text, bundleType_, bundle_) : text;
}

std::string ShaderPort::furtherArguments(size_t function, size_t index) const {
    std::string text;
    for (const auto& need : usage_.needsOf(function)) {
        if (!usage_.bundled().contains(need.first)) text += ", " + nameAt(index, need.first);
    }
    return needsBundle(function) ? text + ", " + bundle_ : text;
}

bool ShaderPort::needsBundle(size_t function) const {
    return std::ranges::any_of(usage_.needsOf(function),
                               [&](const auto& need) { return usage_.bundled().contains(need.first); });
}

void ShaderPort::portFunction(size_t index) {
    const glsl::Node& function = node(index);
    if (function.parent != glsl::none) refuse(index, "a function that is declared within another");
    patch_.replace(function.token, names_.of(symbolOf(index)));
    const size_t result =
        *std::ranges::find(function.children, Kind::Type, [&](size_t child) { return node(child).kind; });
    if (types_.of(result).isArray) {
        closeArrayType({node(result).token + 1, node(result).range.end}, types_.of(result), "");
        patch_.wrap(node(result).range, "array<", "");
    }

    const std::vector<size_t> parameters = types_.parametersOf(index);
    std::string pictures;
    for (size_t i = 0; i < parameters.size() && onlyPictureType_.empty(); ++i) {
        if (types_.of(parameters[i]).isSampler()) pictures += fmt::format(", typename Picture_{}", i);
    }
    if (!pictures.empty()) patch_.wrap(function.range, fmt::format("template <{}> ", pictures.substr(2)), "");

    const bool hasBody = node(function.children.back()).kind == Kind::Block;
    // The entry point has zeroed the colour.
    if (hasBody && tokenOf(index) != "mainImage") zeroOutParameters(index);
    const size_t close = (hasBody ? node(function.children.back()).range.begin : function.range.end - 1) - 1;
    for (const auto& need : usage_.needsOf(index)) {
        const size_t structure = usage_.symbolNamed(types_.ofSymbol(need.first).name);
        if (structure != glsl::none && tree_.symbols[structure].token > function.token)
            helpers_.addDefinition(fmt::format("struct {};", names_.of(structure)));
    }
    extendList({function.token + 2, close}, parameters.empty(), furtherParameters(index));
}

void ShaderPort::extendList(glsl::TokenRange items, bool isEmpty, const std::string& further) {
    if (isEmpty) patch_.erase(items);
    if (further.empty()) return;
    // After a macro's argument, the comma would give the macro one more.
    if (!isEmpty && !tree_.tokens[items.end - 1].isMacroArgument && !tree_.tokens[items.end - 1].isFromMacro)
        return patch_.wrap(items, "", further);
    patch_.replace(items.end, further.substr(isEmpty ? 2 : 0) + ")", true);
}

}  // namespace kiln::port
