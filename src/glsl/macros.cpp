#include "glsl/macros.h"

#include <algorithm>

#include "core/interrupt.h"
#include "glsl/lexer.h"

namespace kiln::glsl {
namespace {

constexpr size_t maxExpansionWork = 4 * maxTokens;
constexpr int maxArgumentDepth = 256;

// Leaves `line` at the macro's body.
std::vector<std::string> takeMacroParameters(const Token& name, std::span<const Token>& line) {
    std::vector<std::string> parameters;
    size_t at = 1;
    const auto failHere = [&](std::string_view expected) {
        failAt(line[std::min(at, line.size() - 1)].locate(), "expected {} in the parameters of the macro '{}'",
               expected, name.text);
    };
    while (at >= line.size() || line[at] != ")") {
        if (!parameters.empty() && (at >= line.size() || line[at] != ",")) failHere("',' or ')'");
        if (!parameters.empty()) ++at;
        if (at >= line.size() || !line[at].isName()) failHere("a name");
        parameters.push_back(line[at++].text);
    }
    line = line.subspan(at + 1);
    return parameters;
}

void pasteOnto(Token& left, const Token& right) {
    const Tokens joined = lexAt(left.text + right.text, left);
    if (joined.size() != 1 || joined[0].kind == Token::Kind::Comment)
        failAt(left.locate(), "## joins '{}' and '{}', which do not make one token", left.text, right.text);
    left.text = joined[0].text;
    left.kind = joined[0].kind;
    left.isUnexpandable = false;
}

Token movedToUse(Token token, const Token& use) {
    token.line = use.line;
    token.isFromMacro = true;
    // A stray character is a fault of the definition.
    if (token.kind != Token::Kind::Other) token.place = use.place;
    return token;
}

}  // namespace

void failAsTooMuchText(const Token& token) {
    failAt(token.locate(), "macros and includes expand to too much text: the limit is {} tokens", maxTokens);
}

void MacroTable::define(const Token& directive, std::span<const Token> line) {
    if (line.empty() || !line[0].isName())
        failAt((line.empty() ? directive : line[0]).locate(), "#define must be followed by the macro's name");
    const auto macro = std::make_shared<Macro>(Macro{line[0]});
    line = line.subspan(1);
    if (!line.empty() && line[0] == "(" && !line[0].followsSpace)
        macro->parameters = takeMacroParameters(macro->name, line);
    macro->body.assign(line.begin(), line.end());

    const auto [known, isNew] = current_.emplace(macro->name.text, macro);
    if (isNew) return definitions.push_back(macro);
    const Macro& earlier = *known->second;
    if (earlier.parameters == macro->parameters &&
        std::ranges::equal(earlier.body, macro->body, {}, &Token::text, &Token::text))
        return;
    std::vector<Diagnostic> diagnostics = {
        {Severity::Error,
         fmt::format("the macro '{}' is already defined as something else{}", macro->name.text,
                     earlier.name.place.file ? "; #undef it first" : ", by the host or by -D"),
         macro->name.locate()}};
    if (earlier.name.place.file) diagnostics.push_back({Severity::Note, "it was defined here", earlier.name.locate()});
    throw Error(diagnostics);
}

std::shared_ptr<Macro> MacroTable::find(const std::string& name) const {
    const auto found = current_.find(name);
    return found == current_.end() ? nullptr : found->second;
}

void MacroTable::spend(size_t tokens, const Token& token) {
    constexpr size_t workBetweenChecks = 1 << 16;
    if ((spent_ + tokens) / workBetweenChecks != spent_ / workBetweenChecks) throwIfInterrupted();
    spent_ += tokens;
    if (spent_ > maxExpansionWork) failAsTooMuchText(token);
}

MacroExpander::MacroExpander(MacroTable& macros, TokenSource source, int depth)
    : macros_(macros), source_(std::move(source)), depth_(depth) {}

MacroExpander::MacroExpander(MacroTable& macros, std::span<const Token> tokens, int depth)
    : MacroExpander(
          macros,
          [tokens, at = size_t{0}]() mutable {
              return at < tokens.size() ? std::optional(tokens[at++]) : std::nullopt;
          },
          depth) {}

std::optional<Token> MacroExpander::nextUnexpanded() {
    while (!expansions_.empty() && expansions_.back().at == expansions_.back().tokens.size()) {
        if (expansions_.back().macro) expansions_.back().macro->isActive = false;
        expansions_.pop_back();
    }
    std::optional<Token> token =
        expansions_.empty() ? source_() : std::move(expansions_.back().tokens[expansions_.back().at++]);
    if (const auto macro = token && token->isName() ? macros_.find(token->text) : nullptr; macro && macro->isActive)
        token->isUnexpandable = true;
    return token;
}

std::optional<Token> MacroExpander::next() {
    while (std::optional<Token> token = nextUnexpanded()) {
        if (!token->isName() || token->isUnexpandable) return token;
        if (*token == "__LINE__") return lexAt(std::to_string(token->line), *token).front();
        const std::shared_ptr<Macro> macro = macros_.find(token->text);
        if (!macro || (macro->parameters && !takeOpeningBracket())) return token;
        if (!token->isFromMacro) macros_.uses.push_back({token->place, macro});
        const std::vector<Tokens> arguments = macro->parameters ? takeArguments(*token, *macro) : std::vector<Tokens>();
        expansions_.push_back({macro, substitute(*token, *macro, arguments)});
        macro->isActive = true;
    }
    return std::nullopt;
}

bool MacroExpander::takeOpeningBracket() {
    std::optional<Token> token = nextUnexpanded();
    if (token && *token == "(") return true;
    if (token) expansions_.push_back({nullptr, {std::move(*token)}});
    return false;
}

std::vector<Tokens> MacroExpander::takeArguments(const Token& name, const Macro& macro) {
    std::vector<Tokens> arguments(1);
    for (int depth = 0;;) {
        std::optional<Token> token = nextUnexpanded();
        if (!token) failAt(name.locate(), "the '(' after the macro '{}' is never closed", name.text);
        macros_.spend(2, name);
        depth += *token == "(" ? 1 : *token == ")" ? -1 : 0;
        if (depth < 0) break;
        if (depth == 0 && *token == ",") {
            arguments.emplace_back();
        } else {
            token->isMacroArgument = true;
            arguments.back().push_back(std::move(*token));
        }
    }
    const size_t wanted = macro.parameters->size();
    if (wanted == 0 && arguments.size() == 1 && arguments[0].empty()) return {};
    if (arguments.size() == wanted) return arguments;
    failAt(name.locate(), "the macro '{}' takes {} argument{}, not {}", name.text, wanted, wanted == 1 ? "" : "s",
           arguments.size());
}

Tokens MacroExpander::expandArgument(const Tokens& argument, const Token& name) {
    if (depth_ == maxArgumentDepth)
        failAt(name.locate(), "macros nest more than {} deep in one another's arguments", maxArgumentDepth);
    Tokens expanded;
    MacroExpander inner(macros_, argument, depth_ + 1);
    while (std::optional<Token> token = inner.next()) {
        if (expanded.size() == maxTokens) failAsTooMuchText(name);
        expanded.push_back(std::move(*token));
    }
    return expanded;
}

Tokens MacroExpander::substitute(const Token& name, const Macro& macro, const std::vector<Tokens>& arguments) {
    const Tokens& body = macro.body;
    std::vector<std::optional<Tokens>> expanded(arguments.size());
    Tokens result;
    // Whether what stands left of a ## came to no tokens.
    bool wasEmpty = true;
    macros_.spend(1, name);
    for (size_t at = 0; at < body.size(); ++at) {
        if (body[at] == "##") continue;
        const bool joinsLeft = at > 0 && body[at - 1] == "##";
        const bool isJoined = joinsLeft || (at + 1 < body.size() && body[at + 1] == "##");
        const size_t index =
            arguments.empty() ? 0 : std::ranges::find(*macro.parameters, body[at].text) - macro.parameters->begin();
        const Token own = movedToUse(body[at], name);
        std::span<const Token> piece(&own, 1);
        if (index < arguments.size()) {
            if (!isJoined && !expanded[index]) expanded[index] = expandArgument(arguments[index], name);
            piece = isJoined ? arguments[index] : *expanded[index];
        }
        const bool pastes = joinsLeft && !wasEmpty && !piece.empty();
        wasEmpty = piece.empty() && (wasEmpty || !joinsLeft);
        // A long token counts as several, since pasting can double one again and again.
        for (const Token& token : piece) macros_.spend(1 + token.text.size() / 16, name);
        if (pastes) pasteOnto(result.back(), piece.front());
        result.insert(result.end(), piece.begin() + (pastes ? 1 : 0), piece.end());
        if (result.size() > maxTokens) failAsTooMuchText(name);
    }
    return result;
}

}  // namespace kiln::glsl
