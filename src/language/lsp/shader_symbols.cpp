#include "language/lsp/shader_symbols.h"

#include <algorithm>

#include "core/text.h"
#include "dialect/glsl/recognition.h"
#include "dialect/glsl/source_reader.h"
#include "dialect/metal/metal_dialect.h"
#include "glsl/lexer.h"
#include "glsl/syntax_tree.h"
#include "language/lsp/vocabulary.h"

namespace kiln::language {
namespace {

using Kind = SourceSymbol::Kind;

constexpr int mostLinesDropped = 12;

class GlslLister {
public:
    explicit GlslLister(const glsl::SyntaxTree& tree) : tree_(tree) {
        for (const glsl::Node& node : tree.nodes) {
            if (node.kind == NodeKind::Function || node.kind == NodeKind::Declarator) declaredBy_[node.token] = &node;
        }
    }

    std::vector<SourceSymbol> run() const {
        std::vector<SourceSymbol> symbols;
        std::map<size_t, const glsl::Symbol*> inOrder;
        for (const glsl::Symbol& symbol : tree_.symbols) inOrder[symbol.token] = &symbol;
        for (const auto& [token, symbol] : inOrder) {
            if (tree_.tokens[token].place.file && !symbol->name.empty()) symbols.push_back(describe(*symbol));
        }
        return symbols;
    }

private:
    using NodeKind = glsl::Node::Kind;

    int lastLineOf(glsl::TokenRange range) const {
        return tree_.tokens[std::clamp<size_t>(range.end, 1, tree_.tokens.size() - 1) - 1].place.line;
    }

    const glsl::Node* structureAround(const glsl::Symbol& member) const {
        const auto declarator = declaredBy_.find(member.token);
        const glsl::Node* node = declarator == declaredBy_.end() ? nullptr : declarator->second;
        while (node && node->kind != NodeKind::Structure && node->kind != NodeKind::InterfaceBlock)
            node = node->parent == glsl::none ? nullptr : &tree_.nodes[node->parent];
        return node;
    }

    SourceSymbol describe(const glsl::Symbol& symbol) const {
        constexpr std::array qualifiers = {"", "const ", "uniform ", "in ", "out ", "varying ", "buffer "};
        const SourcePlace& place = tree_.tokens[symbol.token].place;
        SourceSymbol described{.name = symbol.name, .type = symbol.type, .place = place, .lastLine = place.line};
        if (symbol.kind == glsl::Symbol::Kind::Structure) {
            described.kind = Kind::Structure;
            described.type = symbol.name;
            described.declaration = "struct " + symbol.name;
            const auto end =
                std::find(tree_.tokens.begin() + static_cast<ptrdiff_t>(symbol.token), tree_.tokens.end() - 1, "}");
            described.lastLine = std::max(end->place.line, place.line);
        } else if (symbol.kind == glsl::Symbol::Kind::Function) {
            const glsl::Node& function = *declaredBy_.at(symbol.token);
            for (const size_t child : function.children) {
                if (tree_.nodes[child].kind == NodeKind::Parameter)
                    described.parameters.push_back(glsl::spell(tree_.tokensOf(tree_.nodes[child].range)));
            }
            described.kind = Kind::Function;
            described.declaration =
                fmt::format("{} {}({})", symbol.type, symbol.name, join(described.parameters, ", "));
            described.lastLine = lastLineOf(function.range);
        } else {
            described.declaration =
                fmt::format("{}{} {}{}", qualifiers.at(static_cast<size_t>(symbol.storage)), symbol.type, symbol.name,
                            glsl::spell(tree_.tokensOf(symbol.arraySize)));
            if (symbol.storage == glsl::Storage::Const) {
                described.kind = Kind::Constant;
                if (!symbol.initializer.empty())
                    described.declaration += fmt::format(" = {:.80}", glsl::spell(tree_.tokensOf(symbol.initializer)));
            }
            if (const glsl::Node* owner =
                    symbol.kind == glsl::Symbol::Kind::Member ? structureAround(symbol) : nullptr) {
                described.kind = Kind::Member;
                described.owner =
                    tree_.tokens[owner->kind == NodeKind::Structure ? owner->range.begin + 1 : owner->token].text;
            } else if (!symbol.isGlobal()) {
                described.isLocal = true;
                described.lastLine = lastLineOf(tree_.scopes[symbol.scope].range);
            }
        }
        return described;
    }

    const glsl::SyntaxTree& tree_;
    std::map<size_t, const glsl::Node*> declaredBy_;
};

// The parser stops at an error, which it may notice only on the next line. So the statement that is being typed is
// taken out, but for its braces, and the text is parsed again.
bool dropStatementAt(SourceFile& source, const Location& error) {
    const Document document(source);
    const size_t at = document.offsetOf(error.line, error.column);
    std::string& text = source.text;
    if (at == 0 || error.file != source.name) return false;
    const size_t begin = text.find_last_of(";{}", at - 1) + 1;
    const size_t lineStart = text.rfind('\n', at - 1) + 1;
    const auto isBlank = [&](size_t from, size_t to) {
        return from >= to ||
               glsl::lex(std::make_shared<SourceFile>(SourceFile{{}, "", text.substr(from, to - from)})).empty();
    };
    const bool beganEarlier = !isBlank(begin, lineStart) && isBlank(lineStart, at);
    const size_t end = beganEarlier ? lineStart : std::min(text.find_first_of("\n{}", at), text.size());
    if (isBlank(begin, end)) {
        text += "\n}";
        return true;
    }
    for (size_t line = begin; line < end; line = std::min(text.find('\n', line), end) + 1) {
        const size_t length = std::min(text.find('\n', line), end) - line;
        if (!trim(std::string_view(text).substr(line, length)).starts_with('#'))
            text.replace(line, length, length, ' ');
    }
    return true;
}

void addHostSymbols(const glsl::Host& host, std::vector<SourceSymbol>& symbols) {
    const auto add = [&](const std::string& declaration, const std::string& what) {
        SourceSymbol symbol = symbolFromDeclaration(declaration);
        symbol.type = symbol.type.substr(0, symbol.type.find('['));
        symbol.description = fmt::format("From the host, {}{}.", host.title, what.empty() ? "" : ": " + what);
        SourceSymbol* own = findNamed(symbols, symbol.name);
        if (!own) return symbols.push_back(std::move(symbol));
        if (own->declaration.starts_with("uniform")) own->description = symbol.description;
    };
    for (const glsl::HostUniform& uniform : host.uniforms) {
        const std::string value = uniform.value ? format(*uniform.value) : "";
        const SourceSymbol* source = findNamed(expressionSymbols(), value);
        const std::string what = source ? source->description.substr(0, source->description.size() - 1) : "";
        add(fmt::format("uniform {} {}", uniform.type, uniform.name), what);
    }
    for (int channel = 0; channel < host.channels; ++channel)
        add(fmt::format("uniform sampler2D iChannel{}", channel), "an input, which @channel or --input gives");
    for (const glsl::HostTexture& texture : host.textures) {
        if (texture.isDeclaredByHost) add("uniform sampler2D " + texture.name, "an input");
    }
    for (const std::string& output : host.outputs) add("out vec4 " + output, "the colour of this pixel");
}

std::vector<SourceSymbol> findGlslSymbols(SourceFile source, const LoadOptions& options) {
    for (int attempt = 0;; ++attempt) {
        const glsl::Host& host = *glsl::recogniseHost(source, options).host;
        std::vector<SourceSymbol> symbols;
        try {
            glsl::SourceReader reader(source.path, options);
            symbols =
                GlslLister(glsl::parse(reader.readFor(host, {std::make_shared<SourceFile>(source)}).tokens)).run();
        } catch (const Error& error) {
            if (attempt < mostLinesDropped && dropStatementAt(source, error.diagnostics().front().location)) continue;
        }
        addHostSymbols(host, symbols);
        return symbols;
    }
}

void addMacros(const std::shared_ptr<const SourceFile>& file, std::vector<SourceSymbol>& symbols) {
    int number = 0;
    for (const std::string_view line : split(file->text, '\n')) {
        ++number;
        std::string_view rest = trim(line);
        if (!rest.starts_with('#')) continue;
        rest.remove_prefix(1);
        if (takeWord(rest) != "define") continue;
        rest = trim(rest);
        const std::string_view name = wordAt(rest, 0);
        if (name.empty()) continue;
        SourceSymbol macro = rest.substr(name.size()).starts_with('(') ? symbolFromDeclaration(rest) : SourceSymbol();
        macro.kind = Kind::Macro;
        macro.name = name;
        macro.declaration = fmt::format("#define {:.200}", trim(rest.substr(0, rest.find("//"))));
        macro.place = {file, number, static_cast<int>(name.data() - line.data()) + 1};
        macro.lastLine = number;
        symbols.push_back(std::move(macro));
    }
}

}  // namespace

std::vector<SourceSymbol> findSymbols(const Document& document, const LoadOptions& options, bool isMetal) {
    const SourceFile& source = *document.source();
    std::vector<SourceSymbol> symbols = isMetal ? metalSymbolsOf(source, options) : findGlslSymbols(source, options);
    std::map<std::filesystem::path, std::shared_ptr<const SourceFile>> files = {{source.path, document.source()}};
    for (SourceSymbol& symbol : symbols) {
        if (symbol.place.file)
            symbol.place.file = files.emplace(symbol.place.file->path, symbol.place.file).first->second;
    }
    for (const auto& [path, file] : files) addMacros(file, symbols);
    return symbols;
}

}  // namespace kiln::language
