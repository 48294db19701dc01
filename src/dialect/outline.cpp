#include "dialect/outline.h"

#include <map>

#include "core/text.h"
#include "dialect/glsl/source_reader.h"
#include "dialect/metal/kinds.h"
#include "glsl/syntax_tree.h"
#include "metal/outline.h"

namespace kiln {
namespace {

std::vector<Definition> outlineOfMetal(const SourceFile& source, const LoadOptions& options) {
    metal::ParseOptions parsing{options.includeFolders, options.defines};
    parsing.hostLines = metal::episodeHostLines(source, parsing, readDirectives(source), true);
    std::vector<Definition> definitions;
    for (metal::TopLevelDeclaration& each : metal::topLevelDeclarationsOf(source, parsing)) {
        definitions.push_back({std::move(each.name), each.firstLine, each.lastLine, std::move(each.words),
                               std::move(each.parameterTypes)});
    }
    return definitions;
}

std::vector<Definition> outlineOfGlsl(const SourceFile& source, const LoadOptions& options) {
    const auto file = std::make_shared<const SourceFile>(source);
    const glsl::SyntaxTree tree = glsl::parse(glsl::SourceReader(source.path, options).read({file}, {"GL_ES"}).tokens);
    std::vector<Definition> definitions;
    for (const size_t index : tree.definitions) {
        const glsl::Node& node = tree.nodes[index];
        const std::span<const glsl::Token> tokens = tree.tokensOf(node.range);
        if (tokens.front().place.file != file || tokens.back().place.file != file) continue;
        std::set<std::string> uses;
        for (size_t at = node.range.begin; at < node.range.end; ++at) {
            if (const glsl::Symbol* symbol = tree.symbolAt(at); symbol && symbol->isGlobal()) uses.insert(symbol->name);
        }
        for (const glsl::Symbol* symbol : tree.globalsOf(node))
            definitions.push_back(
                {symbol->name, tokens.front().line, tokens.back().line, uses, symbol->parameterTypes});
    }
    return definitions;
}

}  // namespace

std::vector<Definition> outlineOf(const SourceFile& source, const LoadOptions& options) {
    return isMetal(source, options) ? outlineOfMetal(source, options) : outlineOfGlsl(source, options);
}

std::set<std::string> namesReachedFrom(const std::vector<Definition>& definitions, std::vector<std::string> roots) {
    std::multimap<std::string, const Definition*> byName;
    for (const Definition& definition : definitions) byName.emplace(definition.name, &definition);
    std::set<std::string> reached(roots.begin(), roots.end());
    while (!roots.empty()) {
        const auto [first, end] = byName.equal_range(roots.back());
        roots.pop_back();
        for (auto each = first; each != end; ++each) {
            for (const std::string& name : each->second->uses) {
                if (byName.contains(name) && reached.insert(name).second) roots.push_back(name);
            }
        }
    }
    return reached;
}

int firstCommentLine(const std::vector<std::string_view>& lines, int line) {
    const auto isProse = [](std::string_view text) {
        return text.starts_with("//") && !trim(text.substr(2)).starts_with('@');
    };
    while (line > 1 && line <= std::ssize(lines) && isProse(trim(lines[line - 2]))) --line;
    return line;
}

}  // namespace kiln
