#include "publish/port/shader_port.h"

#include <algorithm>

#include "core/text.h"
#include "publish/port/written_shader.h"

namespace kiln::port {

ShaderPort::ShaderPort(glsl::Preprocessed written)
    : transcript_(std::move(written.transcript)), tree_(glsl::parse(std::move(written.tokens))) {
    for (size_t symbol = 0; symbol < tree_.symbols.size(); ++symbol) {
        if (usage_.kindOf(symbol) != GlobalKind::Given) continue;
        given_.push_back({symbol, tree_.symbols[symbol].name, types_.ofSymbol(symbol), names_.of(symbol), "",
                          usage_.isSymbolUsed(symbol)});
    }
}

std::string ShaderPort::colorName() const {
    const auto isOutput = [](const glsl::Symbol& symbol) {
        return symbol.isGlobal() && symbol.storage == glsl::Storage::Out;
    };
    return names_.of(std::ranges::find_if(tree_.symbols, isOutput) - tree_.symbols.begin());
}

std::string ShaderPort::discardedFlag() const {
    const size_t symbol = usage_.symbolNamed(discardedName);
    return usage_.isSymbolUsed(symbol) ? names_.of(symbol) : "";
}

void ShaderPort::refuse(size_t index, const std::string& what) const {
    failAt(tokenOf(index).locate(), "Metal has nothing for {}", what);
}

std::string ShaderPort::nameAt(size_t index, size_t symbol) const {
    const size_t definition = usage_.definitionOf(index);
    const bool isInEntryPoint = definition == usage_.wrapper() || node(definition).kind != Kind::Function;
    const auto given = std::ranges::find(given_, symbol, &Given::symbol);
    if (isInEntryPoint && given != given_.end()) return given->name;
    if (!isInEntryPoint && usage_.bundled().contains(symbol)) return bundle_ + "." + names_.of(symbol);
    return names_.of(symbol) + (usage_.kindOf(symbol) == GlobalKind::Computed ? "()" : "");
}

PortedShader ShaderPort::finish(const std::string& entryCode) {
    std::set<std::string> pictureTypes;
    for (const Given& given : given_) {
        if (!given.pictureType.empty()) pictureTypes.insert(given.pictureType);
    }
    if (pictureTypes.size() == 1) onlyPictureType_ = *pictureTypes.begin();

    patch_.send({0, tree_.tokens.size()}, Destination::Nowhere);
    for (const size_t definition : tree_.definitions) placeDefinition(definition);
    for (size_t index = 0; index < tree_.nodes.size(); ++index) {
        if (patch_.destinationOf(node(index).range.end - 1) != Destination::Nowhere ||
            node(index).kind == Kind::Declaration)
            portNode(index);
    }
    for (const auto& [definition, functions] : additions_) patch_.wrap(node(definition).range, "", functions);
    if (!usage_.bundled().empty()) bundleGlobals();

    const glsl::Words entryNames = namesIn(entryCode);
    if (entryNames.contains("textureSize")) helpers_.add("textureSize");
    PatchedText text = applyPatch(patch_, transcript_, entryNames);
    return {helpers_.text(), std::move(text.body), std::move(text.entryPoint)};
}

void ShaderPort::placeDefinition(size_t index) {
    const glsl::Node& definition = node(index);
    if (index == usage_.wrapper()) {
        const glsl::TokenRange body = node(definition.children.back()).range;
        return patch_.send({body.begin + 1, body.end - 1}, Destination::EntryPoint);
    }
    if (!usage_.isUsed(index)) return;
    const std::vector<const glsl::Symbol*> globals = tree_.globalsOf(definition);
    const std::optional<GlobalKind> kind = usage_.kindOf(globals.back() - tree_.symbols.data());
    if (definition.kind == Kind::InterfaceBlock && globals.front()->kind == glsl::Symbol::Kind::Structure)
        refuse(index, "a uniform block with a name; declare its members as uniforms");
    if (kind != GlobalKind::Given)
        patch_.send(definition.range, kind == GlobalKind::Local ? Destination::EntryPoint : Destination::Body);
    for (const size_t child : definition.children) {
        if (node(child).kind == Kind::Structure) patch_.send(node(child).range, Destination::Body);
    }
}

void ShaderPort::bundleGlobals() {
    std::string members;
    std::string variables;
    for (const size_t symbol : usage_.bundled()) {
        members += fmt::format("    thread {}& {};\n", typeName(types_.ofSymbol(symbol)), names_.of(symbol));
        constexpr size_t namesOnLine = 80;
        const bool isFull = variables.size() - (variables.rfind('\n') + 1) > namesOnLine;
        variables += (variables.empty() ? "" : isFull ? ",\n    " : ", ") + names_.of(symbol);
    }
    helpers_.addDefinition(
        fmt::format("// Metal has no global variables that change, so the entry point holds them.\nstruct {} {{\n{}}};",
                    bundleType_, members));
    const glsl::TokenRange body = node(node(usage_.wrapper()).children.back()).range;
    patch_.wrap({body.begin + 1, body.end - 1}, fmt::format("{} {} = {{{}}};\n", bundleType_, bundle_, variables), "");
}

void ShaderPort::portNode(size_t index) {
    const glsl::Node& here = node(index);
    switch (here.kind) {
        case Kind::Precision: return patch_.send(here.range, Destination::Nowhere);
        case Kind::Qualifier: return portQualifier(index);
        case Kind::Type: return portType(index);
        case Kind::Structure:
            if (tree_.tokens[here.token + 1] == "{") refuse(index, "a structure with no name here; give it one");
            return patch_.replace(here.token + 1, names_.of(tree_.references[here.token + 1].symbol));
        case Kind::Declaration: return portDeclaration(index);
        case Kind::Parameter: return portParameter(index);
        case Kind::Function: return portFunction(index);
        case Kind::Jump: return portJump(index);
        case Kind::Switch: return portSwitch(index);
        case Kind::Name:
            if (symbolOf(index) == glsl::none) refuse(index, fmt::format("'{}'", tokenOf(index).text));
            return patch_.replace(here.token, nameAt(index, symbolOf(index)));
        case Kind::Literal: return portLiteral(index);
        case Kind::Call: return portCall(index);
        case Kind::Member: return portMember(index);
        case Kind::Binary: return portBinary(index);
        case Kind::Assignment: return portAssignment(index);
        case Kind::Unary: return portUnary(index);
        case Kind::Conditional:
            for (const size_t branch : {here.children[1], here.children[2]}) convert(branch, types_.of(index).element);
            return;
        default: return;
    }
}

// The shader runs on to its end, and the entry point then drops its colour.
void ShaderPort::portJump(size_t index) {
    const glsl::Node& jump = node(index);
    if (tokenOf(index) == "discard")
        patch_.replace(jump.token, nameAt(index, usage_.symbolNamed(discardedName)) + " = true");
    if (!jump.children.empty()) convert(jump.children[0], types_.of(usage_.definitionOf(index)).element);
}

// C++ lets no jump pass a declaration, so a case that has one gets braces.
void ShaderPort::portSwitch(size_t index) {
    const std::vector<size_t>& statements = node(node(index).children[1]).children;
    const auto isOfKind = [&](Kind kind) {
        return [this, kind](size_t statement) { return node(statement).kind == kind; };
    };
    for (auto label = statements.begin(); label != statements.end();) {
        const auto next = std::find_if(label + 1, statements.end(), isOfKind(Kind::Case));
        if (next != statements.end() && std::any_of(label, next, isOfKind(Kind::Declaration))) {
            patch_.wrap(node(*label).range, "", " {");
            patch_.wrap(node(next[-1]).range, "", " }");
        }
        label = next;
    }
}

}  // namespace kiln::port
