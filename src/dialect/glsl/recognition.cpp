// A fact is KIND:NAME, with ! before it if it must not hold. In NAME, a final # stands for digits and * for anything.
//
//   header:json       The file begins with a comment that holds JSON.
//   text:NAME         It holds these letters anywhere.
//   word:NAME         It has this identifier, before preprocessing.
//   directive:NAME    It has a line #NAME.
//   beside:NAME       Its vertex shader has this identifier.
//
// The rest are asked of its syntax tree, with the host's macros defined.
//
//   function:NAME, varying:NAME, output:NAME, uniform:NAME, uniform:NAME:TYPE    It declares this.
//   needs:NAME        It uses this, and does not declare it.
//   reads:NAME        It uses this, declared or not.
//   flips:NAME        It flips this coordinate, as in `uv.y = 1.0 - uv.y`.
#include "dialect/glsl/recognition.h"

#include <algorithm>

#include "core/text.h"
#include "dialect/glsl/source_reader.h"
#include "glsl/lexer.h"
#include "glsl/syntax_tree.h"

namespace kiln::glsl {
namespace {

bool fitsPattern(std::string_view name, std::string_view pattern) {
    if (!pattern.ends_with('#') && !pattern.ends_with('*')) return name == pattern;
    if (!name.starts_with(pattern.substr(0, pattern.size() - 1))) return false;
    return pattern.ends_with('*') || parseNumber(name.substr(pattern.size() - 1));
}

// Whether the node is the variable `name`, its y, or the same of a variable that starts as a copy of it.
bool isCoordinate(const SyntaxTree& tree, const Node& node, std::string_view name) {
    const Token& token = tree.tokens[node.token];
    if (node.kind == Node::Kind::Member && token != "y" && token != "t") return false;
    const Node& variable = node.kind == Node::Kind::Member ? tree.child(node, 0) : node;
    const Symbol* symbol = variable.kind == Node::Kind::Name ? tree.symbolAt(variable.token) : nullptr;
    return symbol &&
           (symbol->name == name || (!symbol->initializer.empty() && tree.tokens[symbol->initializer.begin] == name));
}

bool flipsCoordinate(const SyntaxTree& tree, std::string_view name) {
    return std::ranges::any_of(tree.nodes, [&](const Node& node) {
        if (node.kind != Node::Kind::Binary || tree.tokens[node.token] != "-") return false;
        const Node& left = tree.child(node, 0);
        const Node& whole = tree.nodes[node.parent];
        const bool isKept = tree.tokens[whole.token] == "=" || tree.tokens[whole.token] == "vec2" ||
                            (whole.kind == Node::Kind::Declarator && tree.symbolAt(whole.token)->type == "vec2");
        return isKept && left.kind == Node::Kind::Literal && parseNumber(tree.tokens[left.token].text) == 1 &&
               isCoordinate(tree, tree.child(node, 1), name);
    });
}

Words identifiersAmong(const Tokens& tokens) {
    Words words;
    for (const Token& token : tokens) {
        if (token.isName()) words.insert(token.text);
    }
    return words;
}

class Survey {
public:
    Survey(const SourceFile& source, const LoadOptions& options)
        : file_(std::make_shared<SourceFile>(source)), options_(options), folders_(source.path, options) {
        const Tokens tokens = lex(file_);
        words_ = identifiersAmong(tokens);
        for (size_t at = 1; at < tokens.size(); ++at) {
            if (tokens[at - 1] == "#" && tokens[at - 1].startsLine) directives_.insert(tokens[at].text);
        }
        const auto first =
            std::ranges::find_if(tokens, [](const Token& token) { return !token.text.starts_with("//"); });
        hasHeader_ = first != tokens.end() && first->text.starts_with("/*") &&
                     trim(std::string_view(first->text).substr(2)).starts_with('{');
    }

    // What shows that the sign holds, in words. Nothing if it does not.
    std::optional<std::string> evidenceFor(const HostSign& sign, const Host& host) {
        std::vector<std::string> clauses;
        for (const std::string_view fact : sign.facts) {
            const bool isDenied = fact.starts_with('!');
            const std::optional<std::string> clause = check(split(fact.substr(isDenied ? 1 : 0), ':'), host);
            if (clause.has_value() == isDenied) return std::nullopt;
            if (clause) clauses.push_back(*clause);
        }
        // That goes without saying beside any other.
        if (clauses.size() > 1) std::erase(clauses, "has the function main");
        for (size_t i = clauses.size() - 1; i > 0; --i) {
            std::string_view rest = clauses[i];
            if (clauses[i - 1].starts_with(takeWord(rest))) clauses[i] = std::string(rest);
        }
        const std::string last = clauses.back();
        clauses.pop_back();
        return "it " + (clauses.empty() ? last : join(clauses, ", ") + " and " + last);
    }

private:
    using Fact = std::vector<std::string_view>;

    static std::optional<std::string> findIn(const Words& words, std::string_view pattern, const char* phrase) {
        const auto found = std::ranges::find_if(words, [&](const auto& word) { return fitsPattern(word, pattern); });
        return found == words.end() ? std::nullopt : std::optional(phrase + *found);
    }

    std::optional<std::string> check(const Fact& fact, const Host& host) {
        const std::string_view kind = fact.at(0);
        const std::string_view name = fact.at(1);
        const auto ifSo = [](bool holds, const std::string& words) {
            return holds ? std::optional(words) : std::nullopt;
        };
        if (kind == "header") return ifSo(hasHeader_, "begins with a JSON header");
        if (kind == "text") return ifSo(file_->text.find(name) != std::string::npos, fmt::format("names {}", name));
        if (kind == "word") return findIn(words_, name, "names ");
        if (kind == "directive") return findIn(directives_, name, "has the directive #");
        if (kind == "beside") return findIn(vertexWords(), name, "lies beside a vertex shader that names ");

        const std::optional<SyntaxTree>& tree = treeFor(host);
        if (!tree) return std::nullopt;
        if (kind == "flips") return ifSo(flipsCoordinate(*tree, name), fmt::format("flips {}", name));
        if (kind == "needs") return findIn(tree->unboundNames(), name, "uses an undeclared ");
        if (kind == "reads") return findIn(namesReachedFrom(*tree, {"main"}), name, "reads ");
        for (const Symbol& symbol : tree->symbols) {
            if (!symbol.isGlobal() || !fitsPattern(symbol.name, name) || (fact.size() > 2 && symbol.type != fact[2]))
                continue;
            if (kind == kindOf(symbol)) return fmt::format("has the {} {}", kind, symbol.name);
        }
        return std::nullopt;
    }

    static std::string_view kindOf(const Symbol& symbol) {
        if (symbol.kind == Symbol::Kind::Function) return "function";
        if (symbol.storage == Storage::In || symbol.storage == Storage::Varying) return "varying";
        return symbol.storage == Storage::Uniform ? "uniform" : symbol.storage == Storage::Out ? "output" : "";
    }

    const std::optional<SyntaxTree>& treeFor(const Host& host) {
        const bool isBody = host.wrapsBody && !words_.contains("main");
        const auto [known, isNew] = trees_.try_emplace({host.defines, host.directives, isBody});
        try {
            if (isNew) known->second = parse(SourceReader(file_->path, options_).readFor(host, {file_}).tokens);
        } catch (const Error&) {
            // Whichever host is taken will report it.
            known->second.reset();
        }
        return known->second;
    }

    const Words& vertexWords() {
        if (vertexWords_) return *vertexWords_;
        vertexWords_.emplace();
        try {
            if (const auto path = folders_.find(file_->path.stem().string() + ".vert", file_->path))
                vertexWords_ = identifiersAmong(lex(std::make_shared<SourceFile>(readSource(*path))));
        } catch (const Error&) {
            // The user did not ask for that file.
            vertexWords_->clear();
        }
        return *vertexWords_;
    }

    std::shared_ptr<const SourceFile> file_;
    const LoadOptions& options_;
    Folders folders_;
    Words words_;
    Words directives_;
    bool hasHeader_ = false;
    std::optional<Words> vertexWords_;
    std::map<std::tuple<std::vector<std::string>, std::vector<std::string>, bool>, std::optional<SyntaxTree>> trees_;
};

}  // namespace

Recognition recogniseHost(const SourceFile& source, const LoadOptions& options) {
    if (!options.dialect.empty()) return {&hostNamed(options.dialect), "--dialect says so"};
    Survey survey(source, options);
    std::optional<Diagnostic> doubt;
    const auto note = [&](std::string message) { doubt = {Severity::Note, std::move(message), {source.name}}; };
    for (const Host& host : allHosts()) {
        for (const HostSign& sign : host.signs) {
            const bool isHint = sign.strength == HostSign::Strength::Hint;
            const std::optional<std::string> reason = isHint && doubt ? std::nullopt : survey.evidenceFor(sign, host);
            if (!reason) continue;
            if (isHint) {
                note(fmt::format("this may be written for {}, where {}; if so, use --dialect {}", host.title,
                                 host.differs, host.name));
                continue;
            }
            if (sign.strength == HostSign::Strength::Guess && !doubt) {
                note(fmt::format("this is taken to be for {}, where {}; if it is not, use --dialect {}", host.title,
                                 host.differs, host.like));
            }
            return {&host, *reason, doubt};
        }
    }
    return {&hostNamed("webgl"), "it shows no sign of another host"};
}

}  // namespace kiln::glsl
