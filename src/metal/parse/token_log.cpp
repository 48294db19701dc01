#include "metal/parse/token_log.h"

#include <clang/Lex/Preprocessor.h>
#include <fmt/core.h>

#include <algorithm>

#include "core/text.h"
#include "metal/embedded.h"

namespace kiln::metal {
namespace {

namespace tok = clang::tok;

constexpr size_t maxTokens = 2'000'000;
// Clang recurses over a chain of operators, so this bounds its stack.
constexpr size_t maxTokensInRun = 10'000;
// Its time grows with the square of a chain of `else if`.
constexpr int maxElses = 4'000;

// 1.0H is a half too, but only 1.0h can be made a literal of C++.
void lowerHalfSuffix(clang::Preprocessor& preprocessor, clang::Token& number) {
    std::string spelling = preprocessor.getSpelling(number);
    if (!spelling.ends_with('H')) return;
    spelling.back() = 'h';
    preprocessor.CreateString(spelling, number, number.getLocation(), number.getLocation());
}

}  // namespace

// Each line of the list is a word, or a prefix and a star, then what it stands for. A word that stands for
// nothing is of a part of Metal that Kiln runs, but not in all its forms.
std::optional<std::string> unsupportedMessage(std::string_view word) {
    static const auto patterns = [] {
        std::vector<std::pair<std::string_view, std::string_view>> result;
        for (std::string_view line : split(trim(embedded::unsupported_words_txt), '\n')) {
            const std::string_view pattern = takeWord(line);
            result.emplace_back(pattern, trim(line));
        }
        return result;
    }();
    // The types of <simd/simd.h> share a prefix with the SIMD-group functions.
    if (word.starts_with("simd_") && std::isdigit(static_cast<unsigned char>(word.back()))) return std::nullopt;
    for (const auto& [pattern, construct] : patterns) {
        if (pattern.ends_with('*') ? word.starts_with(pattern.substr(0, pattern.size() - 1)) : word == pattern) {
            return construct.empty() ? "" : fmt::format("Kiln cannot run {} ('{}')", construct, word);
        }
    }
    return std::nullopt;
}

TokenLog::TokenLog(clang::Preprocessor& preprocessor) : preprocessor_(preprocessor) {
    preprocessor.setPreprocessToken(true);
    preprocessor.setTokenWatcher([this](const clang::Token& token) { watch(token); });
}

void TokenLog::halt() {
    isHalted_ = true;
    preprocessor_.SetMacroExpansionOnlyInDirectives();
}

void TokenLog::exceed(clang::SourceLocation location, std::string message) {
    if (!isHalted_) exceededLimit_ = {location, std::move(message)};
    halt();
}

void TokenLog::count(const clang::Token& token) {
    // A long token counts as several, since pasting can double one again and again.
    tokensLexed_ += 1 + (token.isAnnotation() ? 0 : token.getLength() / 16);
    if (tokensLexed_ <= maxTokens) return;
    exceed(token.getLocation(), fmt::format("macros expand the source past the limit of {} tokens", maxTokens));
}

void TokenLog::watch(const clang::Token& token) {
    if (isHalted_) {
        // Clang has no way to cancel a parse, but the watcher is handed the very token that it will use.
        if (token.is(tok::eod) || token.isAnnotation()) return;
        auto& end = const_cast<clang::Token&>(token);
        const clang::SourceLocation location = token.getLocation();
        end.startToken();
        end.setKind(tok::eof);
        end.setLocation(location);
        return;
    }
    count(token);
    // The count moves only for tokens that reach the parser.
    if (std::exchange(tokensParsed_, preprocessor_.getTokenCount()) == preprocessor_.getTokenCount()) return;
    if (token.isAnnotation() || preprocessor_.getSourceManager().isInSystemHeader(token.getLocation())) return;
    if (token.is(tok::numeric_constant)) lowerHalfSuffix(preprocessor_, const_cast<clang::Token&>(token));
    followAttributes(token);
    followAddressSpaces(token);
    followChunks(token);
}

void TokenLog::noteMacro(const clang::Token& name) {
    count(name);
    const std::string_view word = name.getIdentifierInfo()->getName();
    if (word == "vertex" || word == "fragment" || word == "kernel" || word == "device" || word == "threadgroup")
        declaratorAttributes_.emplace(word);
    if (word != "threadgroup") return;
    Chunk& chunk = currentChunk(name.getLocation());
    chunk.unsupportedWords.push_back({std::string(word), {name.getLocation(), *unsupportedMessage(word)}});
}

void TokenLog::followAttributes(const clang::Token& token) {
    const bool opensAttribute = token.is(tok::l_square) && followsBracket_;
    followsBracket_ = token.is(tok::l_square);
    if (attributeDepth_ > 0) {
        if (token.isOneOf(tok::l_square, tok::l_paren)) ++attributeDepth_;
        if (token.isOneOf(tok::r_square, tok::r_paren)) --attributeDepth_;
        if (attributeDepth_ == 2 && token.is(tok::identifier)) {
            declaratorAttributes_.emplace(token.getIdentifierInfo()->getName());
        }
    } else if (opensAttribute) {
        attributeDepth_ = 2;
    } else {
        // An unnamed parameter is located at the separator that follows it.
        declarator_.push_back(token.getLocation());
        const bool separates = token.isOneOf(tok::comma, tok::semi, tok::l_brace, tok::r_brace);
        if (separates || token.isOneOf(tok::l_paren, tok::r_paren)) endDeclarator();
        tokensInRun_ = separates ? 0 : tokensInRun_ + 1;
        if (tokensInRun_ > maxTokensInRun) {
            exceed(token.getLocation(),
                   fmt::format("an expression is longer than the limit of {} tokens", maxTokensInRun));
        }
    }
}

void TokenLog::followAddressSpaces(const clang::Token& token) {
    const std::string_view word = token.is(tok::identifier) ? token.getIdentifierInfo()->getName() : "";
    if (token.is(tok::kw___cdecl) || word.starts_with(addressSpaceMark)) {
        addressSpace_ = word.empty() ? "threadgroup" : word.substr(addressSpaceMark.size());
        bracketsInType_ = word.empty() ? 0 : -2;
        return;
    }
    if (addressSpace_.empty()) return;
    addressSpaces_[token.getLocation()] = addressSpace_;
    if (bracketsInType_ < 0 || token.is(tok::less)) {
        ++bracketsInType_;
    } else if (bracketsInType_ > 0 && token.isOneOf(tok::greater, tok::greatergreater)) {
        bracketsInType_ = std::max(bracketsInType_ - (token.is(tok::greater) ? 1 : 2), 0);
    } else if (token.is(tok::semi) ||
               (bracketsInType_ == 0 && !token.getIdentifierInfo() && token.isNot(tok::coloncolon))) {
        addressSpace_.clear();
    }
}

std::string TokenLog::addressSpaceAt(clang::SourceLocation location) const {
    const auto found = addressSpaces_.find(location);
    return found == addressSpaces_.end() ? "" : found->second;
}

void TokenLog::endDeclarator() {
    if (!declaratorAttributes_.empty()) {
        for (const clang::SourceLocation location : declarator_) attributes_[location] = declaratorAttributes_;
    }
    declarator_.clear();
    declaratorAttributes_.clear();
}

TokenLog::Chunk& TokenLog::currentChunk(clang::SourceLocation location) {
    if (!std::exchange(isInChunk_, true)) chunks_.push_back({location});
    return chunks_.back();
}

void TokenLog::followChunks(const clang::Token& token) {
    Chunk& chunk = currentChunk(token.getLocation());
    if (token.is(tok::identifier)) {
        const std::string_view word = token.getIdentifierInfo()->getName();
        if (auto message = unsupportedMessage(word)) {
            chunk.unsupportedWords.push_back({std::string(word), {token.getLocation(), std::move(*message)}});
        }
    }
    if (token.is(tok::kw_else) && ++chunk.elses > maxElses) {
        exceed(token.getLocation(), fmt::format("a function has more than the limit of {} else branches", maxElses));
    }
    if (token.is(tok::kw_namespace) && braceDepth_ == 0) opensNamespace_ = true;
    if (token.is(tok::l_brace) && !opensNamespace_) ++braceDepth_;
    if (token.is(tok::r_brace) && braceDepth_ > 0) --braceDepth_;
    if (braceDepth_ == 0 && token.isOneOf(tok::semi, tok::l_brace, tok::r_brace)) isInChunk_ = opensNamespace_ = false;
}

std::set<std::string> TokenLog::attributesAt(clang::SourceLocation location) const {
    const auto found = attributes_.find(location);
    return found == attributes_.end() ? std::set<std::string>() : found->second;
}

const TokenLog::Chunk* TokenLog::chunkAt(clang::SourceLocation location) const {
    const clang::SourceManager& sources = preprocessor_.getSourceManager();
    if (location.isInvalid() || sources.isInSystemHeader(location)) return nullptr;
    const auto after = std::ranges::partition_point(
        chunks_, [&](const Chunk& chunk) { return !sources.isBeforeInTranslationUnit(location, chunk.start); });
    return after == chunks_.begin() ? nullptr : &*std::prev(after);
}

}  // namespace kiln::metal
