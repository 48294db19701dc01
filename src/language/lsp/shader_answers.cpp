#include "language/lsp/shader_answers.h"

#include <algorithm>

#include "core/text.h"
#include "dialect/directives.h"
#include "language/lsp/cursor.h"
#include "language/lsp/shader_scope.h"
#include "language/lsp/vocabulary.h"

namespace kiln::language {
namespace {

using Symbols = ShaderScope::Symbols;

CompletionKind completionKindOf(const SourceSymbol& symbol) {
    constexpr std::array kinds = {CompletionKind::Variable, CompletionKind::Constant, CompletionKind::Function,
                                  CompletionKind::Struct,   CompletionKind::Field,    CompletionKind::Constant,
                                  CompletionKind::Keyword,  CompletionKind::Class};
    return kinds.at(static_cast<size_t>(symbol.kind));
}

SymbolKind symbolKindOf(const SourceSymbol& symbol) {
    constexpr std::array kinds = {SymbolKind::Variable, SymbolKind::Constant, SymbolKind::Function, SymbolKind::Struct,
                                  SymbolKind::Field,    SymbolKind::Constant, SymbolKind::Constant, SymbolKind::Struct};
    const bool isMethod = symbol.kind == SourceSymbol::Kind::Function && !symbol.owner.empty();
    return isMethod ? SymbolKind::Method : kinds.at(static_cast<size_t>(symbol.kind));
}

// The comment after its declaration, or else those just above it.
std::string commentOn(const SourceSymbol& symbol) {
    if (!symbol.place.file) return "";
    const Document file(*symbol.place.file);
    const std::string_view own = file.lineText(symbol.place.line);
    if (const size_t start = own.find("//"); start != std::string_view::npos)
        return std::string(trim(own.substr(start + 2)));
    std::string text;
    for (int line = symbol.place.line - 1; trim(file.lineText(line)).starts_with("//"); --line) {
        const std::string_view words = trim(trim(file.lineText(line)).substr(2));
        if (words.starts_with('@')) break;
        text.insert(0, std::string(words) + (text.empty() ? "" : " "));
    }
    return text;
}

class ShaderAnswers : public Answers {
public:
    ShaderAnswers(Document document, const LoadOptions& options)
        : document_(std::move(document)), code_(withoutComments(document_.text())), scope_(document_, options) {}

    Json hover(size_t offset) const override {
        const auto [begin, end] = nameAround(offset);
        const Symbols found = symbolsAt(offset);
        if (found.empty() || found.front()->declaration.empty()) return {};
        std::vector<std::string> declarations;
        for (const SourceSymbol* symbol : found) declarations.push_back(symbol->declaration);
        return hoverOf(join(declarations, "\n"), describe(*found.front()), scope_.isMetal() ? "cpp" : "glsl",
                       document_.rangeOf(begin, end));
    }

    Json completion(size_t offset) const override {
        const size_t begin = nameAround(offset).first;
        const bool replacesMark = isInComment(offset) && document_.text().substr(begin).starts_with('@');
        const Json range = replacesMark ? document_.rangeOf(begin, offset) : Json();
        Json items = Json::array();
        std::set<std::string> labels;
        for (const SourceSymbol* symbol : candidatesAt(begin, offset)) {
            if (!labels.insert(symbol->name).second) continue;
            Json item = completionItem(symbol->name, completionKindOf(*symbol), symbol->declaration,
                                       symbol->description, range);
            item["sortText"] = fmt::format("{}{}", symbol->isLocal ? 0 : symbol->place.file ? 1 : 2, symbol->name);
            items.push_back(std::move(item));
        }
        return items;
    }

    Json signatureHelp(size_t offset) const override {
        const std::optional<OpenCall> call = callAround(isInComment(offset) ? document_.text() : code_, offset);
        Json signatures = Json::array();
        std::optional<size_t> fitting;
        for (const SourceSymbol* symbol : call ? symbolsAt(call->offset, false) : Symbols()) {
            if (symbol->parameters.empty() && symbol->kind != SourceSymbol::Kind::Function) continue;
            if (!fitting && call->argument < std::ssize(symbol->parameters)) fitting = signatures.size();
            Json parameters = Json::array();
            size_t at = symbol->declaration.find('(');
            for (const std::string& parameter : symbol->parameters) {
                at = symbol->declaration.find(parameter, at);
                parameters.push_back(
                    {{"label", at == std::string::npos ? Json(parameter) : Json{at, at + parameter.size()}}});
                at = at == std::string::npos ? at : at + parameter.size();
            }
            signatures.push_back(
                {{"label", symbol->declaration}, {"documentation", describe(*symbol)}, {"parameters", parameters}});
        }
        if (!call || signatures.empty()) return {};
        return {
            {"signatures", signatures}, {"activeSignature", fitting.value_or(0)}, {"activeParameter", call->argument}};
    }

    Json definition(size_t offset) const override {
        Json locations = includedAt(offset);
        for (const SourceSymbol* symbol : symbolsAt(offset)) {
            const SourcePlace& place = symbol->place;
            if (!place.file || place.file->path.empty()) continue;
            locations.push_back(
                {{"uri", uriOf(place.file->path)}, {"range", Document(*place.file).rangeAt(place.line, place.column)}});
        }
        return locations.empty() ? Json() : locations;
    }

    Json symbols() const override {
        Json outline = Json::array();
        std::map<std::string, size_t> structures;
        for (const SourceSymbol& symbol : scope_.declared()) {
            if (symbol.isLocal || symbol.place.file != document_.source()) continue;
            const size_t end = document_.offsetOf(std::max(symbol.lastLine, symbol.place.line), INT32_MAX);
            Json entry = {{"name", symbol.name},
                          {"detail", symbol.declaration},
                          {"kind", static_cast<int>(symbolKindOf(symbol))},
                          {"range", document_.rangeOf(document_.offsetOf(symbol.place.line, 1), end)},
                          {"selectionRange", document_.rangeAt(symbol.place.line, symbol.place.column)}};
            if (symbol.kind == SourceSymbol::Kind::Structure) structures[symbol.name] = outline.size();
            const auto owner = structures.find(symbol.owner);
            (owner == structures.end() ? outline : outline[owner->second]["children"]).push_back(std::move(entry));
        }
        return outline;
    }

private:
    bool isInComment(size_t offset) const {
        const std::string probe = std::string(document_.text().substr(0, offset)) + "x";
        return withoutComments(probe).back() != 'x';
    }

    // With the @ of a directive or a source.
    std::pair<size_t, size_t> nameAround(size_t offset) const {
        const std::string_view text = document_.text();
        const std::string_view word = wordAt(text, offset + (text.substr(offset).starts_with('@') ? 1 : 0));
        const auto begin = static_cast<size_t>(word.data() - text.data());
        return {begin > 0 && text[begin - 1] == '@' ? begin - 1 : begin, begin + word.size()};
    }

    Symbols candidatesInComment(size_t begin) const {
        const std::string_view line = document_.lineText(document_.lineAt(begin));
        const std::string_view before = line.substr(0, document_.text().data() + begin - line.data());
        const size_t start = before.find_first_not_of(" \t/*");
        const bool isMarked = document_.text().substr(begin).starts_with('@');
        Symbols symbols;
        if (start == std::string_view::npos ? !isMarked : before[start] != '@') return symbols;
        for (const SourceSymbol& symbol : start == std::string_view::npos ? directiveSymbols() : expressionSymbols()) {
            if (symbol.name.starts_with('@') == isMarked) symbols.push_back(&symbol);
        }
        if (!isMarked) std::ranges::copy(scope_.namedByDirectives(), std::back_inserter(symbols));
        return symbols;
    }

    Symbols candidatesAt(size_t begin, size_t offset) const {
        if (isInComment(offset)) return candidatesInComment(begin);
        const std::optional<std::vector<std::string>> object = objectBefore(code_, begin);
        const int line = document_.lineAt(offset);
        return object ? scope_.membersOf(*object, line) : scope_.visibleAt(line);
    }

    // The innermost variable of the name, or every overload that could be meant.
    Symbols symbolsAt(size_t offset, bool countsArguments = true) const {
        const auto [begin, end] = nameAround(offset);
        const std::string_view name = document_.text().substr(begin, end - begin);
        const int line = document_.lineAt(begin);
        for (const SourceSymbol& symbol : scope_.declared()) {
            const SourcePlace& place = symbol.place;
            if (place.file == document_.source() && place.line == line &&
                document_.offsetOf(line, place.column) == begin && symbol.name == name)
                return {&symbol};
        }
        Symbols found = candidatesAt(begin, begin);
        std::erase_if(found, [&](const SourceSymbol* symbol) { return symbol->name != name; });
        if (!found.empty() && found.front()->kind != SourceSymbol::Kind::Function) return {found.front()};
        std::erase_if(found, [](const SourceSymbol* symbol) { return symbol->kind != SourceSymbol::Kind::Function; });
        const std::optional<size_t> count = countsArguments ? argumentCountAfter(code_, end) : std::nullopt;
        Symbols fitting = found;
        std::erase_if(fitting, [&](const SourceSymbol* symbol) { return symbol->parameters.size() != count; });
        return fitting.empty() ? found : fitting;
    }

    std::string describe(const SourceSymbol& symbol) const {
        for (const Directive& directive : findDirectives(*document_.source())) {
            const bool isParameter =
                symbol.declaration.starts_with("uniform") || symbol.place.line == directive.location.line;
            if (directive.name == "param" && isParameter && wordAt(directive.text, 0) == symbol.name)
                return "@param " + directive.text;
        }
        return symbol.description.empty() ? commentOn(symbol) : symbol.description;
    }

    Json includedAt(size_t offset) const {
        const std::vector<std::string_view> pieces = split(document_.lineText(document_.lineAt(offset)), '"');
        Json locations = Json::array();
        if (pieces.size() < 3 || !trim(pieces[0]).starts_with('#')) return locations;
        const std::filesystem::path path = document_.source()->path.parent_path() / pieces[1];
        if (std::error_code ignored; is_regular_file(path, ignored))
            locations.push_back({{"uri", uriOf(path)}, {"range", document_.rangeOf(0, 0)}});
        return locations;
    }

    Document document_;
    std::string code_;
    ShaderScope scope_;
};

}  // namespace

std::unique_ptr<Answers> shaderAnswers(Document document, const LoadOptions& options) {
    return std::make_unique<ShaderAnswers>(std::move(document), options);
}

}  // namespace kiln::language
