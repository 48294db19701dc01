#include "glsl/preprocessor.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/text.h"
#include "glsl/condition.h"
#include "glsl/lexer.h"
#include "glsl/words.h"

namespace kiln::glsl {
namespace {

constexpr size_t maxIncludeDepth = 64;

class Preprocessor {
public:
    explicit Preprocessor(const PreprocessOptions& options) : options_(options) {
        for (const std::string& define : wordsOf("predefined macros")) predefine(define);
        for (const std::string& define : options.defines) predefine(define);
    }

    void read(const std::shared_ptr<const SourceFile>& file) {
        open_.push_back({file, &tokensOf(file)});
        drain();
    }

    void read(const Tokens& tokens) {
        open_.push_back({nullptr, &tokens});
        drain();
    }

    Preprocessed finish() {
        result_.macros = std::move(macros_.definitions);
        result_.macroUses = std::move(macros_.uses);
        return std::move(result_);
    }

private:
    using Line = std::span<const Token>;
    using Role = WrittenToken::Role;

    struct Conditional {
        Token directive;
        bool isTaken = false;
        // No later branch can be taken.
        bool isSettled = false;
        bool hasElse = false;
    };

    struct OpenFile {
        std::shared_ptr<const SourceFile> file;
        const Tokens* tokens;
        size_t at = 0;
        std::vector<Conditional> conditionals;

        bool isSkipping() const { return !conditionals.empty() && !conditionals.back().isTaken; }
    };

    void predefine(const std::string& define) {
        const size_t sign = std::min(define.find('='), define.size());
        const std::string name = define.substr(0, sign);
        macros_.undefine(name);
        macros_.define({}, lexAt(name + " " + (sign < define.size() ? define.substr(sign + 1) : "1"), {}));
    }

    const Tokens& tokensOf(const std::shared_ptr<const SourceFile>& file) {
        const auto [known, isNew] = lexed_.try_emplace(file);
        if (!isNew) return known->second;
        Tokens code;
        for (Token& token : lex(file)) {
            if (token.kind == Token::Kind::Comment) {
                result_.comments.push_back({std::move(token), code.empty() ? "" : code.back().text});
            } else if (token.text.starts_with("/*")) {
                failAt(token.locate(), "this comment is never closed");
            } else {
                code.push_back(std::move(token));
            }
        }
        return known->second = options_.prepare ? options_.prepare(std::move(code)) : std::move(code);
    }

    void drain() {
        MacroExpander expander(macros_, [this] { return nextInFiles(); });
        while (std::optional<Token> token = expander.next()) {
            if (result_.tokens.size() == maxTokens) failAsTooMuchText(*token);
            result_.tokens.push_back(std::move(*token));
        }
    }

    std::optional<Token> nextInFiles() {
        while (!open_.empty()) {
            OpenFile& file = open_.back();
            const Tokens& tokens = *file.tokens;
            if (file.at == tokens.size()) {
                closeFile();
                continue;
            }
            const Token& token = tokens[file.at++];
            if (token == "#" && token.startsLine) {
                const size_t begin = file.at;
                while (file.at < tokens.size() && !tokens[file.at].startsLine) ++file.at;
                const bool isMacro = file.at > begin + 1 && !file.isSkipping() &&
                                     (tokens[begin] == "define" || tokens[begin] == "undef");
                Tokens line;
                for (size_t at = begin - 1; at < file.at; ++at)
                    line.push_back(transcribed(tokens[at], isMacro ? Role::Macro : Role::Other));
                if (line.size() > 1) obey(Line(line).subspan(1));
            } else if (!file.isSkipping()) {
                return transcribed(token, Role::Code);
            } else if (options_.keepsTranscript) {
                transcribed(token, Role::Other);
            }
        }
        return std::nullopt;
    }

    Token transcribed(Token token, Role role) {
        if (!options_.keepsTranscript) return token;
        if (result_.transcript.size() == maxTokens) failAsTooMuchText(token);
        result_.transcript.push_back({token, role});
        token.spelling = static_cast<uint32_t>(result_.transcript.size());
        return token;
    }

    void closeFile() {
        if (const std::vector<Conditional>& unclosed = open_.back().conditionals; !unclosed.empty())
            failAt(unclosed.back().directive.locate(), "this #{} has no #endif", unclosed.back().directive.text);
        open_.pop_back();
    }

    void obey(Line whole) {
        const Token& name = whole.front();
        const Line line = whole.subspan(1);
        const bool isSkipping = open_.back().isSkipping();
        if (!isSkipping) result_.directives.emplace_back(whole.begin(), whole.end());
        if (!isSkipping) macros_.spend(2 * whole.size(), name);
        if (obeyConditional(name, line) || isSkipping) return;

        const auto isHosts = [&](const std::string& start) { return name.text.starts_with(start); };
        if (name == "define") {
            macros_.define(name, line);
        } else if (name == "undef") {
            macros_.undefine(macroNamedIn(name, line));
        } else if (name == "include" || name == "pragma") {
            includeAsAsked(name, line);
        } else if (name == "error") {
            failAt(name.locate(), "#error {}", spell(line));
        } else if (name != "version" && name != "extension" && name != "line" &&
                   std::ranges::none_of(options_.hostDirectives, isHosts)) {
            const std::optional<std::string> nearest =
                nearestName(name.text, {"define", "undef", "ifdef", "ifndef", "elif", "else", "endif", "include"});
            failAt(name.locate(), "#{} is not a directive of GLSL{}", name.text,
                   nearest ? fmt::format("; did you mean #{}?", *nearest) : "");
        }
    }

    static const std::string& macroNamedIn(const Token& directive, Line line) {
        if (line.empty() || !line[0].isName())
            failAt(directive.locate(), "#{} must be followed by a macro's name", directive.text);
        return line[0].text;
    }

    bool holds(const Token& directive, Line line) {
        if (directive == "else") return true;
        if (directive == "if" || directive == "elif") return evaluateCondition(directive, line, macros_);
        return (macros_.find(macroNamedIn(directive, line)) != nullptr) == (directive == "ifdef");
    }

    bool obeyConditional(const Token& name, Line line) {
        std::vector<Conditional>& conditionals = open_.back().conditionals;
        if (name == "if" || name == "ifdef" || name == "ifndef") {
            conditionals.push_back({.directive = name, .isSettled = open_.back().isSkipping()});
        } else if (name != "elif" && name != "else" && name != "endif") {
            return false;
        } else if (conditionals.empty()) {
            failAt(name.locate(), "this #{} has no #if", name.text);
        }
        if (name == "endif") {
            conditionals.pop_back();
            return true;
        }
        Conditional& conditional = conditionals.back();
        if (conditional.hasElse) failAt(name.locate(), "this #{} comes after the #else", name.text);
        conditional.hasElse = name == "else";
        conditional.isTaken = !conditional.isSettled && holds(name, line);
        conditional.isSettled = conditional.isSettled || conditional.isTaken;
        return true;
    }

    // Web toolchains take the name with any quotes or none, and pass over a semicolon after it.
    std::shared_ptr<const SourceFile> findIncluded(Line line) const {
        while (!line.empty() && line.back() == ";") line = line.first(line.size() - 1);
        std::string name = spell(line);
        const bool isSystem = name.starts_with('<') && name.ends_with('>');
        const bool isQuoted = name.size() > 1 && name.front() == name.back() && (name[0] == '"' || name[0] == '\'');
        if (isSystem || isQuoted) name = name.substr(1, name.size() - 2);
        if (name.empty()) fail("#include must be followed by the name of a file");
        if (!options_.include) fail("'{}' cannot be included here", name);
        return options_.include({name, isSystem, open_.back().file});
    }

    void includeAsAsked(const Token& directive, Line line) {
        std::shared_ptr<const SourceFile> file;
        try {
            if (directive == "include") {
                file = findIncluded(line);
            } else if (line.size() == 1 && line[0] == "once") {
                spent_.insert(open_.back().file);
            } else if (options_.pragma) {
                file = options_.pragma(line);
            }
        } catch (const Error& error) {
            const Diagnostic& fault = error.diagnostics().front();
            if (fault.location.line > 0) throw;
            failAt((line.empty() ? directive : line[0]).locate(), "{}", fault.message);
        }
        if (!file || spent_.contains(file)) return;
        if (open_.size() == maxIncludeDepth)
            failAt(directive.locate(), "includes nest more than {} deep, or in a cycle", maxIncludeDepth);
        if (!lexed_.contains(file)) result_.includedFiles.push_back(file);
        const Tokens& tokens = tokensOf(file);
        // Files that include each other twice double the work at each level. Skipping a token is quick.
        constexpr size_t workOfOpening = 64;
        macros_.spend(workOfOpening + tokens.size() / 8, directive);
        open_.push_back({file, &tokens});
    }

    const PreprocessOptions& options_;
    MacroTable macros_;
    std::map<std::shared_ptr<const SourceFile>, Tokens> lexed_;
    // Those that said #pragma once.
    std::set<std::shared_ptr<const SourceFile>> spent_;
    std::vector<OpenFile> open_;
    Preprocessed result_;
};

}  // namespace

Preprocessed preprocess(const SourceFiles& files, const PreprocessOptions& options) {
    Preprocessor preprocessor(options);
    for (const auto& file : files) preprocessor.read(file);
    return preprocessor.finish();
}

Preprocessed preprocess(const GlslText& glsl) {
    Tokens tokens = lex(glsl);
    std::erase_if(tokens, [](const Token& token) { return token.kind == Token::Kind::Comment; });
    const PreprocessOptions options;
    Preprocessor preprocessor(options);
    preprocessor.read(tokens);
    return preprocessor.finish();
}

}  // namespace kiln::glsl
