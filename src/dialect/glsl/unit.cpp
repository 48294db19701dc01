#include "dialect/glsl/unit.h"

#include "core/named.h"
#include "core/text.h"
#include "dialect/glsl/name_errors.h"
#include "program/declared_name.h"

namespace kiln::glsl {
namespace {

using CommentsByLine = std::multimap<std::pair<const SourceFile*, int>, const Comment*>;

// "name /* this */" speaks of one name, and a comment after the semicolon of all on the line.
std::vector<std::string> commentsOn(const Token& name, const CommentsByLine& comments) {
    std::vector<std::string> texts;
    for (auto [each, end] = comments.equal_range({name.place.file.get(), name.line}); each != end; ++each) {
        const auto& [comment, follows] = *each->second;
        const bool isBlock = comment.text.starts_with("/*");
        if (isBlock && follows != name.text && follows != ";") continue;
        texts.emplace_back(trim(std::string_view(comment.text).substr(2, comment.text.size() - (isBlock ? 4 : 2))));
    }
    return texts;
}

// Once they are zeroed, nothing else shows which variables the user left without a value.
void declareVariables(const SyntaxTree& tree, const std::vector<std::string>& compiledNames, GlslText& glsl) {
    std::map<std::pair<const SourceFile*, int>, int> lines;
    for (int line = 1; line <= glsl.lineCount(); ++line) {
        const SourcePlace place = glsl.placeAt(line, 1);
        lines.emplace(std::pair(place.file.get(), place.line), line);
    }
    for (size_t i = 0; i < tree.symbols.size(); ++i) {
        const Symbol& symbol = tree.symbols[i];
        const SourcePlace& place = tree.tokens[symbol.token].place;
        const auto line = lines.find({place.file.get(), place.line});
        const bool isParameter = symbol.kind == Symbol::Kind::Parameter;
        if (!place.file || line == lines.end() || (!isParameter && symbol.kind != Symbol::Kind::Variable)) continue;
        const bool isUnset = isParameter ? symbol.storage == Storage::Out
                                         : symbol.storage == Storage::Plain && symbol.initializer.empty();
        glsl.declare({compiledNames[i], symbol.name, nullptr, isUnset, false, symbol.isGlobal()}, line->second);
    }
}

}  // namespace

Unit::Unit(Preprocessed source, std::string_view suffix)
    : tree_(parse(std::move(source.tokens))),
      directives_(std::move(source.directives)),
      unbound_(tree_.unboundNames()) {
    refuseUnknownTypes(tree_);
    CommentsByLine comments;
    for (const Comment& comment : source.comments)
        comments.emplace(std::pair(comment.token.place.file.get(), comment.token.line), &comment);

    Edits edits(tree_);
    renameSymbols(tree_, suffix, edits);
    std::vector<std::string> compiledNames;
    for (const Symbol& symbol : tree_.symbols) {
        compiledNames.push_back(edits.text({symbol.token, symbol.token + 1}));
        if (!symbol.isGlobal() || symbol.kind == Symbol::Kind::Structure) continue;
        const Token& name = tree_.tokens[symbol.token];
        const auto [open, close] = symbol.arraySize;
        declarations_.push_back(
            {symbol.name, compiledNames.back(), symbol.type, symbol.storage,
             open == close ? "" : edits.text({open + 1, close - 1}),
             symbol.storage == Storage::Uniform ? edits.text(symbol.initializer) : "",
             symbol.kind == Symbol::Kind::Function ? std::optional(symbol.parameterTypes) : std::nullopt,
             symbol.storage == Storage::Uniform ? commentsOn(name, comments) : std::vector<std::string>(), name.place});
    }
    simplifyGlobals(tree_, edits);
    zeroLocals(tree_, edits);
    lowerSamplers(tree_, edits);
    glsl_ = print(edits.tokens());
    declareVariables(tree_, compiledNames, glsl_);
}

const Declaration* Unit::find(std::string_view name) const {
    return findNamed(declarations_, name);
}

}  // namespace kiln::glsl
