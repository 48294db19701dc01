#include "publish/port/names.h"

#include <algorithm>
#include <regex>

#include "core/text.h"
#include "publish/embedded.h"

namespace kiln::port {
namespace {

bool isReservedEverywhere(const std::string& name) {
    static const std::regex type(
        "(packed_)?(bool|u?char|u?short|u?int|u?long|half|float)([234](x[234])?)?|M_[A-Z0-9_]+_[FH]");
    constexpr size_t longest = 20;
    return metalWords("keywords").contains(name) || (name.size() < longest && std::regex_match(name, type));
}

// Of a name that GLSL or Kiln has chosen. Empty for any other.
std::string plainNameOf(const std::string& name) {
    return glsl::wordPairedWith(metalWords("plain names"), name);
}

}  // namespace

const glsl::Words& metalWords(std::string_view section) {
    static const glsl::Sections sections = glsl::readSections(embedded::metal_words_txt);
    return sections.find(section)->second;
}

bool isTakenByMetal(const std::string& name) {
    return isReservedEverywhere(name) || metalWords("library").contains(name) || metalWords("helpers").contains(name) ||
           metalWords("entry point").contains(name) || metalWords("same functions").contains(name);
}

bool isTakenInEntryPoint(const std::string& name) {
    return isReservedEverywhere(name) || metalWords("entry point").contains(name);
}

std::string nameOfMember(const std::string& written) {
    return isReservedEverywhere(written) ? written + "_" : written;
}

Names::Names(const glsl::SyntaxTree& tree, const Usage& usage, const glsl::Transcript& transcript)
    : tree_(tree), names_(tree.symbols.size()), inEntryPoint_(namesInEntryPoint(usage)) {
    for (size_t at = 0; at < transcript.size(); ++at) {
        if (transcript[at].role != glsl::WrittenToken::Role::Macro || !transcript[at].token.startsLine) continue;
        all_.insert(*globals_.insert(transcript[at + 2].token.text).first);
    }
    for (const glsl::Symbol& symbol : tree.symbols) {
        all_.insert(symbol.name);
        if (symbol.isGlobal()) globals_.insert(symbol.name);
    }
    std::map<std::string, std::string> ofGlobals;
    auto definition = tree.definitions.begin();
    for (size_t index = 0; index < names_.size(); ++index) {
        const glsl::Symbol& symbol = tree.symbols[index];
        while (tree.nodes[*definition].range.end <= symbol.token) ++definition;
        const bool isHosts = !plainNameOf(symbol.name).empty();
        const bool isInEntryPoint = usage.kindOf(index) >= GlobalKind::Given;
        std::string& name = names_[index] = symbol.name;
        if (symbol.kind == glsl::Symbol::Kind::Member) {
            name = nameOfMember(name);
        } else if (isHosts || symbol.isGlobal() || symbol.kind == glsl::Symbol::Kind::Function) {
            if (isInEntryPoint && !isHosts && !isTakenInEntryPoint(name)) continue;
            if (!ofGlobals.contains(name)) ofGlobals[name] = nameOfGlobal(name);
            name = ofGlobals[name];
        } else if (isReservedEverywhere(name) || hidesWhatItNeeds(symbol, usage, *definition)) {
            name = unused(symbol.name + "_");
        }
    }
}

std::string Names::unused(std::string name) {
    const std::string stem = name;
    for (int number = 2; all_.contains(name) || isTakenByMetal(name); ++number) name = stem + std::to_string(number);
    return *all_.insert(name).first;
}

glsl::Words Names::namesInEntryPoint(const Usage& usage) const {
    glsl::Words names;
    for (const size_t definition : tree_.definitions) {
        const glsl::Node& node = tree_.nodes[definition];
        if (node.kind == glsl::Node::Kind::Function && definition != usage.wrapper()) continue;
        for (size_t at = node.range.begin; at < node.range.end; ++at) {
            if (tree_.references[at].role != glsl::Reference::Role::Declares) names.insert(tree_.tokens[at].text);
        }
    }
    return names;
}

std::string Names::nameOfGlobal(const std::string& written) {
    const std::string plain = plainNameOf(written);
    // Within the port's namespace a name hides the library's, but outside it the two are equals.
    const bool onlyHides = metalWords("library").contains(written) && !inEntryPoint_.contains(written);
    if (plain.empty() && (onlyHides || !isTakenByMetal(written))) return written;
    return *globals_.insert(unused(plain.empty() ? written + "_" : plain)).first;
}

std::string Names::addGlobal(const std::vector<std::string>& candidates) {
    const auto isFree = [&](const std::string& name) { return !globals_.contains(name) && !isTakenByMetal(name); };
    const auto free = std::ranges::find_if(candidates, isFree);
    const std::string name = free == candidates.end() ? unused(candidates.back() + "_") : *free;
    return *all_.insert(*globals_.insert(name).first).first;
}

// In C++ a variable is in scope within its own initializer. A function's further arguments must stay in reach too.
bool Names::hidesWhatItNeeds(const glsl::Symbol& local, const Usage& usage, size_t definition) const {
    for (size_t at = local.initializer.begin; at < local.initializer.end; ++at) {
        if (tree_.tokens[at] == local.name && tree_.references[at].role != glsl::Reference::Role::Member) return true;
    }
    if (tree_.nodes[definition].kind != glsl::Node::Kind::Function || !usage.isUsed(definition)) return false;
    return std::ranges::any_of(usage.needsOf(definition),
                               [&](const auto& need) { return tree_.symbols[need.first].name == local.name; });
}

}  // namespace kiln::port
