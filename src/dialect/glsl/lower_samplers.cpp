#include <algorithm>

#include "core/text.h"
#include "dialect/glsl/modernize.h"

namespace kiln::glsl {
namespace {

constexpr int maxSamplersInArray = 16;

// Of a whole number, or of a constant that is written as one.
std::optional<int> wholeNumberIn(const SyntaxTree& tree, TokenRange range) {
    while (range.end == range.begin + 1 && tree.symbolAt(range.begin) &&
           tree.symbolAt(range.begin)->storage == Storage::Const)
        range = tree.symbolAt(range.begin)->initializer;
    const std::optional<double> number =
        range.end == range.begin + 1 ? parseNumber(tree.tokens[range.begin].text) : std::nullopt;
    return number && *number <= INT32_MAX ? std::optional(static_cast<int>(*number)) : std::nullopt;
}

bool isSamplerArray(const Symbol* symbol) {
    return symbol && symbol->storage == Storage::Uniform && symbol->type.starts_with("sampler") &&
           isBuiltInType(symbol->type) && !symbol->arraySize.empty();
}

int lengthOfArray(const SyntaxTree& tree, const Symbol& array) {
    const std::optional<int> length = wholeNumberIn(tree, {array.arraySize.begin + 1, array.arraySize.end - 1});
    if (length < 1 || length > maxSamplersInArray) {
        failAt(tree.tokens[array.token].locate(), "the length of an array of samplers must be a number from 1 to {}",
               maxSamplersInArray);
    }
    return *length;
}

void replaceRange(TokenRange range, const std::string& code, Edits& edits) {
    edits.erase(range);
    edits.replace(range.begin, code);
}

// An index that is not a constant chooses among copies of the call that takes the sampler.
void pickElement(const SyntaxTree& tree, const Node& index, Edits& edits) {
    const Symbol& array = *tree.symbolAt(index.range.begin);
    const int length = lengthOfArray(tree, array);
    const TokenRange number = tree.child(index, 1).range;
    const Token& place = tree.tokens[number.begin];
    if (const std::optional<int> fixed = wholeNumberIn(tree, number)) {
        if (*fixed >= length) failAt(place.locate(), "'{}' has only {} elements", array.name, length);
        return replaceRange(index.range, nameOfElement(array.name, *fixed), edits);
    }
    const Node& call = tree.nodes[index.parent];
    if (call.kind != Node::Kind::Call) failAt(place.locate(), "a sampler can only be passed to a function");
    const std::string before = edits.text({call.range.begin, index.range.begin});
    const std::string after = edits.text({index.range.end, call.range.end});
    std::string choice;
    for (int i = 0; i < length; ++i) {
        const std::string copy = fmt::format("{} {} {}", before, nameOfElement(array.name, i), after);
        choice += i + 1 < length ? fmt::format("int({}) == {} ? {} : ", edits.text(number), i, copy) : copy;
    }
    if (choice.size() > maxTokens) failAt(place.locate(), "calls that index arrays of samplers nest too deeply");
    replaceRange(call.range, "(" + choice + ")", edits);
}

void widenCoordinates(const SyntaxTree& tree, const Node& call, Edits& edits) {
    const std::string& name = tree.tokens[call.token].text;
    const auto wrap = [&](size_t argument, const char* type, const char* second) {
        if (argument >= call.children.size()) return;
        edits.insertAfter(tree.child(call, argument).range.begin - 1, fmt::format("{}(", type));
        edits.insertBefore(tree.child(call, argument).range.end, fmt::format(", {})", second));
    };
    if (name == "textureSize") return edits.insertAfter(call.range.end - 1, ".x");
    if (name == "texture1D") edits.replace(call.token, "texture");
    if (name.starts_with("texelFetch")) {
        wrap(1, "ivec2", "0");
    } else {
        wrap(1, "vec2", "0.5");
    }
    if (name.ends_with("Offset")) wrap(name == "textureOffset" ? 2 : 3, "ivec2", "0");
    if (name != "textureGrad") return;
    wrap(2, "vec2", "0.0");
    wrap(3, "vec2", "0.0");
}

bool readsOneDimension(const SyntaxTree& tree, const Node& call) {
    if (call.children.empty() || tree.symbolAt(call.token) || !tree.tokens[call.token].text.starts_with("tex"))
        return false;
    size_t first = tree.child(call, 0).range.begin;
    while (tree.tokens[first] == "(") ++first;
    const Symbol* sampler = tree.symbolAt(first);
    return sampler && sampler->type == "sampler1D" && sampler->kind != Symbol::Kind::Function;
}

}  // namespace

bool isImageType(std::string_view type) {
    return type.find("image") <= 1 && isBuiltInType(type);
}

void lowerSamplers(const SyntaxTree& tree, Edits& edits) {
    for (const Node& node : tree.nodes) {
        const Token& token = tree.tokens[node.token];
        const bool isBuiltIn = !tree.symbolAt(node.token);
        if (node.kind == Node::Kind::Type && isBuiltIn && token == "sampler1D") edits.replace(node.token, "sampler2D");
        if (node.kind == Node::Kind::Type && isBuiltIn && isImageType(token.text)) edits.replace(node.token, "int");
        if (node.kind != Node::Kind::Call) continue;
        const bool isOfImage = token.text.starts_with("imageAtomic") || token == "imageLoad" || token == "imageStore" ||
                               token == "imageSize";
        if (isBuiltIn && isOfImage) edits.replace(node.token, "kiln_" + token.text);
        if (readsOneDimension(tree, node)) widenCoordinates(tree, node, edits);
    }
    for (const Node& node : tree.nodes) {
        if (node.kind == Node::Kind::Index && tree.child(node, 0).kind == Node::Kind::Name &&
            isSamplerArray(tree.symbolAt(node.range.begin)))
            pickElement(tree, node, edits);
    }
    for (const size_t index : tree.definitions) {
        for (const Symbol* symbol : tree.globalsOf(tree.nodes[index])) {
            if (symbol->storage == Storage::Uniform && isImageType(symbol->type)) edits.erase(tree.nodes[index].range);
            if (!isSamplerArray(symbol)) continue;
            std::vector<std::string> elements(lengthOfArray(tree, *symbol));
            for (int i = 0; i < std::ssize(elements); ++i) elements[i] = nameOfElement(symbol->name, i);
            edits.erase(symbol->arraySize);
            edits.replace(symbol->token, join(elements, ", "));
        }
    }
}

}  // namespace kiln::glsl
