#include "dialect/glsl/driver_slips.h"

#include <algorithm>

#include "glsl/edits.h"

namespace kiln::glsl {
namespace {

// Unchanged if it is no swizzle.
std::string swizzleOfOneSet(const std::string& member) {
    constexpr std::string_view letters = "xyzwrgbastpq";
    if (member.size() > 4 || member.find_first_not_of(letters) != std::string::npos) return member;
    const size_t set = letters.find(member[0]) / 4 * 4;
    std::string mended = member;
    for (char& letter : mended) letter = letters[set + letters.find(letter) % 4];
    return mended;
}

bool isFloatWithoutPoint(const std::string& number) {
    return number.find_first_not_of("0123456789") == number.size() - 1 &&
           (number.back() == 'f' || number.back() == 'F');
}

// texture(c ? a : b, uv) becomes (c ? texture(a, uv) : texture(b, uv)).
void chooseBetweenCalls(const SyntaxTree& tree, const Node& call, Edits& edits) {
    const Node* choice = call.children.empty() ? nullptr : &tree.child(call, 0);
    while (choice && choice->kind == Node::Kind::Group) choice = &tree.child(*choice, 0);
    if (!choice || choice->kind != Node::Kind::Conditional) return;
    const Symbol* first = tree.symbolAt(tree.child(*choice, 1).range.begin);
    if (!first || first->kind == Symbol::Kind::Function || !first->type.starts_with("sampler")) return;

    const std::string rest = edits.text({tree.child(call, 0).range.end, call.range.end});
    const auto callWith = [&](const Node& sampler) {
        return fmt::format("{}({}{}", tree.tokens[call.token].text, edits.text(sampler.range), rest);
    };
    std::string code;
    for (; choice->kind == Node::Kind::Conditional; choice = &tree.child(*choice, 2)) {
        code += fmt::format("{} ? {} : ", edits.text(tree.child(*choice, 0).range), callWith(tree.child(*choice, 1)));
        if (code.size() > maxTokens) failAt(tree.tokens[call.token].locate(), "choices of samplers nest too deeply");
    }
    code += callWith(*choice);
    edits.erase(call.range);
    edits.replace(call.token, "(" + code + ")");
}

}  // namespace

Tokens withDriverSlipsMended(Tokens preprocessed) {
    const SyntaxTree tree = parse(std::move(preprocessed));
    Words members;
    for (const Symbol& symbol : tree.symbols) {
        if (symbol.kind == Symbol::Kind::Member) members.insert(symbol.name);
    }
    Edits edits(tree);
    for (const Node& node : tree.nodes) {
        const std::string& text = tree.tokens[node.token].text;
        if (node.kind == Node::Kind::Literal && isFloatWithoutPoint(text))
            edits.replace(node.token, text.substr(0, text.size() - 1) + ".0");
        if (tree.references[node.token].role == Reference::Role::Member && !members.contains(text))
            edits.replace(node.token, text == "length" ? "length()" : swizzleOfOneSet(text));
        if (node.kind == Node::Kind::Qualifier && text == "const") {
            const Node& whole = tree.nodes[node.parent];
            const auto isUniform = [&](size_t child) { return tree.tokens[tree.nodes[child].token] == "uniform"; };
            if (whole.kind == Node::Kind::Function || std::ranges::any_of(whole.children, isUniform))
                edits.erase(node.range);
        }
        if (node.kind == Node::Kind::Call) chooseBetweenCalls(tree, node, edits);
    }
    return edits.tokens();
}

}  // namespace kiln::glsl
