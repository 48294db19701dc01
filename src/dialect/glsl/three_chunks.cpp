#include "dialect/glsl/three_chunks.h"

#include <algorithm>

#include "core/text.h"
#include "dialect/embedded.h"
#include "glsl/edits.h"
#include "glsl/lexer.h"
#include "glsl/macros.h"

namespace kiln::glsl {
namespace {

bool isFromChunk(const Token& token) {
    return token.place.file && token.place.file->path.empty() && token.place.file->name.starts_with('<');
}

// In the pattern, N stands for any number.
bool beginsWith(std::span<const Token> tokens, std::string_view pattern) {
    for (const Token& token : tokens) {
        const std::string_view word = takeWord(pattern);
        if (word == "N" ? !parseNumber(token.text) : token != word) return false;
        if (pattern.empty()) return true;
    }
    return false;
}

void appendIteration(std::span<const Token> body, int number, Tokens& unrolled) {
    const std::string digits = std::to_string(number);
    // Unlike three.js's, each copy has a scope and a constant `i`, as the loop had.
    std::ranges::move(lexAt("{ const int i = " + digits + ";", body.front()), std::back_inserter(unrolled));
    unrolled.end()[-7].startsLine = true;
    for (size_t at = 1; at < body.size(); ++at) {
        Token& token = unrolled.emplace_back(body[at]);
        if (token != "UNROLLED_LOOP_INDEX" && !beginsWith(body.subspan(at - 1), "[ i ]")) continue;
        token.text = digits;
        token.kind = Token::Kind::Number;
    }
}

}  // namespace

// In three_chunks.glsl, each chunk begins with a line "//// NAME...".
std::optional<std::string> threeChunk(const std::string& name) {
    std::optional<std::string> chunk;
    for (const std::string_view line : split(embedded::three_chunks_glsl, '\n')) {
        if (!line.starts_with("////")) {
            if (chunk) chunk->append(line).push_back('\n');
        } else if (chunk) {
            break;
        } else if (std::ranges::count(split(line, ' '), name) > 0) {
            chunk.emplace();
        }
    }
    if (name.starts_with("lights_") || name == "bsdfs" || name == "gradientmap_pars_fragment")
        fail("three.js's <{}> is for lights, and Kiln draws no lit meshes", name);
    if (name.starts_with("logdepthbuf_") || name.starts_with("clipping_planes_")) return "";
    return chunk;
}

Tokens withoutSpareDefinitions(Tokens preprocessed) {
    if (std::ranges::none_of(preprocessed, isFromChunk)) return preprocessed;
    const SyntaxTree tree = parse(std::move(preprocessed));
    std::multimap<std::string_view, const Symbol*> own;
    Words roots;
    for (const Symbol& symbol : tree.symbols) {
        if (!symbol.isGlobal() || isFromChunk(tree.tokens[symbol.token])) continue;
        own.emplace(symbol.name, &symbol);
        roots.insert(symbol.name);
    }
    const Words reached = namesReachedFrom(tree, roots);
    const auto isSpare = [&](const Symbol* symbol) {
        const auto [first, end] = own.equal_range(symbol->name);
        const auto clashes = [&](const auto& other) {
            return other.second->kind != Symbol::Kind::Function || symbol->kind != Symbol::Kind::Function ||
                   other.second->parameterTypes == symbol->parameterTypes;
        };
        return !reached.contains(symbol->name) || std::any_of(first, end, clashes);
    };
    Edits edits(tree);
    for (const size_t index : tree.definitions) {
        const Node& definition = tree.nodes[index];
        if (isFromChunk(tree.tokens[definition.range.begin]) &&
            std::ranges::all_of(tree.globalsOf(definition), isSpare))
            edits.erase(definition.range);
    }
    return edits.tokens();
}

Tokens withLoopsUnrolled(Tokens file) {
    constexpr std::string_view head = "# pragma unroll_loop_start for ( int i = N ; i < N ; i ++ ) {";
    constexpr std::string_view foot = "} # pragma unroll_loop_end";
    constexpr size_t startAt = 8;
    constexpr size_t limitAt = 12;
    constexpr size_t bodyAt = 17;
    if (std::ranges::count(file, "unroll_loop_start", &Token::text) == 0) return file;
    Tokens unrolled;
    for (std::span<const Token> rest = file; !rest.empty();) {
        if (!beginsWith(rest, head)) {
            unrolled.push_back(rest.front());
            rest = rest.subspan(1);
            continue;
        }
        size_t end = bodyAt;
        while (end < rest.size() && !beginsWith(rest.subspan(end), foot)) ++end;
        const std::span<const Token> body = rest.subspan(bodyAt, std::min(end + 1, rest.size()) - bodyAt);
        const auto leaves = [](const Token& token) { return token == "break" || token == "continue"; };
        if (end == rest.size() || std::ranges::any_of(body, leaves)) {
            std::ranges::copy(rest.first(end), std::back_inserter(unrolled));
            rest = rest.subspan(end);
            continue;
        }
        const double start = *parseNumber(rest[startAt].text);
        const double limit = *parseNumber(rest[limitAt].text);
        if (limit > maxTokens || (limit - start) * (body.size() + bodyAt) + unrolled.size() > maxTokens)
            failAsTooMuchText(rest[limitAt]);
        for (int number = static_cast<int>(std::min(start, limit)); number < limit; ++number)
            appendIteration(body, number, unrolled);
        rest = rest.subspan(end + 1);
    }
    return unrolled;
}

}  // namespace kiln::glsl
