// GLSL to Metal, by changing only what must change in the author's text.
#pragma once

#include "publish/port/helpers.h"
#include "publish/port/names.h"
#include "publish/port/patch.h"

namespace kiln::port {

// A uniform, which the entry point must declare ahead of PortedShader::statements.
struct Given {
    size_t symbol = 0;
    std::string writtenName;
    glsl::Type type;
    // What the entry point calls it, and for a sampler the structure that stands for it. The host may change these.
    std::string name;
    std::string pictureType;
    bool isUsed = false;
};

struct PortedShader {
    std::string helpers;
    std::string definitions;
    // They declare the shader's globals and run it.
    std::string statements;
};

class ShaderPort {
public:
    explicit ShaderPort(glsl::Preprocessed written);

    std::vector<Given>& given() { return given_; }
    Names& names() { return names_; }
    std::string typeName(const glsl::Type& type) const;
    // The variables that hold the colour, and whether it was discarded. The second is empty if it never is.
    std::string colorName() const;
    std::string discardedFlag() const;

    // `entryCode` is the rest of the entry point, and may call the helpers. Fails at what Metal has nothing for.
    PortedShader finish(const std::string& entryCode);

private:
    using Kind = glsl::Node::Kind;
    using Type = glsl::Type;

    const glsl::Node& node(size_t index) const { return tree_.nodes[index]; }
    const glsl::Token& tokenOf(size_t index) const { return tree_.tokens[node(index).token]; }
    size_t symbolOf(size_t index) const { return tree_.references[node(index).token].symbol; }
    [[noreturn]] void refuse(size_t index, const std::string& what) const;

    // shader_port.cpp
    void portNode(size_t index);
    void placeDefinition(size_t index);
    void bundleGlobals();
    void portJump(size_t index);
    void portSwitch(size_t index);
    // As the code at this node calls it.
    std::string nameAt(size_t index, size_t symbol) const;

    // port_declarations.cpp
    void portType(size_t index);
    void portQualifier(size_t index);
    void portDeclaration(size_t index);
    void portDeclarator(size_t index, size_t type, const std::optional<std::string>& start, bool isReference);
    void portParameter(size_t index);
    void portFunction(size_t index);
    void closeArrayType(glsl::TokenRange brackets, const Type& type, const std::string& after);
    bool isAssignedBeforeUse(size_t declarator, size_t block) const;
    void zeroOutParameters(size_t function);
    std::string lengthOf(const Type& array) const;
    std::string elementName(const Type& type) const;
    // Each begins with a comma. The arguments are for a call at the node `index`.
    std::string furtherParameters(size_t function) const;
    std::string furtherArguments(size_t function, size_t index) const;
    bool needsBundle(size_t function) const;
    // `items` is what stands between the brackets, which may be just `void`.
    void extendList(glsl::TokenRange items, bool isEmpty, const std::string& further);

    // port_expressions.cpp
    void portLiteral(size_t index);
    void portMember(size_t index);
    void portUnary(size_t index);
    void portBinary(size_t index);
    void portEquality(size_t index);
    std::string equalityOf(size_t index, const Type& type, const std::string& path) const;
    void portAssignment(size_t index);
    void fitMatrixOperands(size_t index);
    // Where GLSL converts by itself. Metal does that for scalars, except in braces and among overloads.
    void convert(size_t index, Type::Element element, bool evenScalars = false);
    bool bindsTightly(size_t index) const;
    void bracket(size_t index);

    // port_calls.cpp
    void portCall(size_t index);
    void portConstructor(size_t index);
    void portAggregate(size_t index);
    void portBuiltInCall(size_t index);
    bool portAsOperator(size_t index);
    void portFunctionCall(size_t index);
    std::string wrapperForSwizzles(size_t call);
    size_t vectorPickedFrom(size_t index) const;

    glsl::Transcript transcript_;
    glsl::SyntaxTree tree_;
    glsl::Types types_{tree_};
    Usage usage_{tree_, types_};
    Names names_{tree_, usage_, transcript_};
    Patch patch_{tree_.tokens};
    Helpers helpers_;
    std::vector<Given> given_;
    // The type and the name of the structure that holds Usage::bundled().
    std::string bundleType_ = names_.unused("Globals");
    std::string bundle_ = names_.unused("globals");
    // Empty if the samplers have several types, so that a function that takes one must be a template.
    std::string onlyPictureType_;
    // Functions that Kiln adds, by the definition that they follow, and their names by what they do.
    std::map<size_t, std::string> additions_;
    std::map<std::string, std::string> addedNames_;
};

}  // namespace kiln::port
