#include "publish/web/mathml.h"

#include <glib.h>

#include <algorithm>
#include <map>

#include "core/diagnostic.h"
#include "core/encoding.h"
#include "core/text.h"
#include "publish/embedded.h"

namespace kiln {
namespace {

struct MathSymbol {
    std::string_view kind;
    std::string_view text;
};

// Each line of the table is a kind, and then pairs of a command and what it shows.
const MathSymbol* findMathSymbol(std::string_view token) {
    static const auto table = [] {
        std::map<std::string_view, MathSymbol> symbols;
        for (std::string_view line : split(embedded::math_symbols_txt, '\n')) {
            for (const std::string_view kind = takeWord(line); !line.empty();) {
                const std::string_view command = takeWord(line);
                symbols[command] = {kind, takeWord(line)};
            }
        }
        return symbols;
    }();
    const auto found = token.starts_with('\\') ? table.find(token.substr(1)) : table.end();
    return found == table.end() ? nullptr : &found->second;
}

std::string tagged(std::string_view tag, std::string_view inner, std::string_view attributes = "") {
    return fmt::format("<{0}{1}>{2}</{0}>", tag, attributes, inner);
}

class TexParser {
public:
    explicit TexParser(std::string_view tex) : rest_(tex) {}

    std::string whole() {
        std::string formula = row();
        if (!peek().empty()) fail("'{}' is out of place", peek());
        return formula;
    }

private:
    // A command, or one character.
    std::string_view peek() {
        rest_ = trim(rest_);
        if (rest_.empty()) return rest_;
        const size_t start = rest_.starts_with('\\') && rest_.size() > 1 ? 1 : 0;
        size_t end = std::min<size_t>(g_utf8_next_char(&rest_[start]) - rest_.data(), rest_.size());
        while (start == 1 && g_ascii_isalpha(rest_[1]) && end < rest_.size() && g_ascii_isalpha(rest_[end])) ++end;
        return rest_.substr(0, end);
    }

    std::string_view take() {
        const std::string_view token = peek();
        if (token.empty()) fail("it ends too soon");
        rest_.remove_prefix(token.size());
        return token;
    }

    bool take(std::string_view token) { return peek() == token && !take().empty(); }

    void expect(std::string_view token) {
        if (!take(token)) fail("expected '{}'", token);
    }

    std::string_view plainArgument() {
        if (!take("{")) return take();
        const size_t end = rest_.find('}');
        if (end == std::string_view::npos) fail("expected '}}'");
        return std::exchange(rest_, rest_.substr(end + 1)).substr(0, end);
    }

    std::string row(std::string_view closer = "}") {
        const std::array<std::string_view, 7> ends = {"", closer, "}", "&", "\\\\", "\\right", "\\end"};
        std::string items;
        while (std::ranges::count(ends, peek()) == 0) items += withScripts();
        return tagged("mrow", items);
    }

    std::string withScripts() {
        const MathSymbol* symbol = findMathSymbol(peek());
        const bool isFunction = peek() == "\\operatorname" || (symbol && symbol->kind == "function");
        const std::string base = g_ascii_isdigit(rest_.front()) ? number() : atom();
        std::string below;
        std::string above;
        while (peek() == "_" || peek() == "^" || peek() == "'") {
            const std::string_view mark = take();
            (mark == "_" ? below : above) += mark == "'" ? "<mo>′</mo>" : atom();
        }
        const std::string gap = isFunction && peek() != "(" ? "<mspace width=\"0.17em\"></mspace>" : "";
        if (below.empty() && above.empty()) return base + gap;
        constexpr std::array<std::array<const char*, 3>, 2> tags = {
            {{"msub", "msup", "msubsup"}, {"munder", "mover", "munderover"}}};
        const char* tag = tags.at(symbol && symbol->kind == "limits" ? 1 : 0)
                              .at(above.empty()   ? 0
                                  : below.empty() ? 1
                                                  : 2);
        return tagged(tag, base + (below.empty() ? "" : tagged("mrow", below)) +
                               (above.empty() ? "" : tagged("mrow", above))) +
               gap;
    }

    std::string number() {
        size_t end = std::min(rest_.find_first_not_of("0123456789."), rest_.size());
        while (rest_[end - 1] == '.') --end;
        return tagged("mn", std::exchange(rest_, rest_.substr(end)).substr(0, end));
    }

    std::string atom() {
        constexpr int deepest = 50;
        if (++depth_ > deepest) fail("it is more than {} levels deep", deepest);
        const std::string_view token = take();
        std::string made = token == "{" ? row() : token.starts_with('\\') ? command(token) : character(token);
        if (token == "{") expect("}");
        --depth_;
        return made;
    }

    static std::string character(std::string_view token) {
        if (token == "}" || token == "^" || token == "_") fail("'{}' is out of place", token);
        if (g_ascii_isdigit(token[0])) return tagged("mn", token);
        if (g_unichar_isalpha(g_utf8_get_char(std::string(token).c_str()))) return tagged("mi", token);
        const bool isFence = std::string_view("()[]|/").find(token) != std::string_view::npos;
        return tagged("mo", token == "-" ? "−" : escapeMarkup(token), isFence ? tight : "");
    }

    std::string stretchedFence() {
        const std::string_view token = take();
        const MathSymbol* symbol = findMathSymbol(token);
        if (!symbol && token.size() > 1) fail("'{}' is not a bracket", token);
        return token == "." ? "" : tagged("mo", escapeMarkup(symbol ? symbol->text : token));
    }

    std::string command(std::string_view token) {
        if (const MathSymbol* symbol = findMathSymbol(token)) return symbolOf(*symbol);
        if (token == "\\frac" || token == "\\dfrac" || token == "\\tfrac") {
            const std::string over = atom();
            return tagged("mfrac", over + atom());
        }
        if (token == "\\sqrt" && !take("[")) return tagged("msqrt", atom());
        if (token == "\\sqrt") {
            const std::string degree = row("]");
            expect("]");
            return tagged("mroot", atom() + degree);
        }
        if (token == "\\left") {
            const std::string opening = stretchedFence();
            const std::string inner = row();
            expect("\\right");
            return tagged("mrow", opening + inner + stretchedFence());
        }
        if (token == "\\begin") return table(plainArgument());
        if (token == "\\ ") return symbolOf({"space", "0.28"});
        if (token == "\\text") return tagged("mtext", replaceAll(escapeMarkup(plainArgument()), " ", "\u00a0"));
        if (token == "\\mathbf" || token == "\\boldsymbol")
            return tagged("mrow", atom(), " style=\"font-weight: bold\"");
        if (token != "\\mathrm" && token != "\\operatorname") fail("Kiln does not know the command {}", token);
        return tagged("mi", escapeMarkup(plainArgument()), " mathvariant=\"normal\"");
    }

    std::string symbolOf(const MathSymbol& symbol) {
        const std::string text = escapeMarkup(symbol.text);
        if (symbol.kind == "space") return tagged("mspace", "", fmt::format(" width=\"{}em\"", text));
        if (symbol.kind == "accent")
            return tagged("mover", atom() + tagged("mo", text, " stretchy=\"false\""), " accent=\"true\"");
        if (symbol.kind == "limits") return tagged("mo", text, " movablelimits=\"true\"");
        return tagged(symbol.kind == "mi" || symbol.kind == "function" ? "mi" : "mo", text,
                      symbol.kind == "fence" ? tight : "");
    }

    std::string table(std::string_view name) {
        static const std::map<std::string_view, std::pair<const char*, const char*>> fences = {
            {"matrix", {"", ""}},    {"aligned", {"", ""}},   {"pmatrix", {"(", ")"}},
            {"bmatrix", {"[", "]"}}, {"vmatrix", {"|", "|"}}, {"cases", {"{", ""}}};
        const auto known = fences.find(name);
        if (known == fences.end()) fail("Kiln does not know the environment {}", name);
        std::string rows;
        do {
            std::string cells = tagged("mtd", row());
            while (take("&")) cells += tagged("mtd", row());
            rows += tagged("mtr", cells);
        } while (take("\\\\") && peek() != "\\end");
        expect("\\end");
        if (plainArgument() != name) fail("expected \\end{{{}}}", name);
        return tagged("mrow", tagged("mo", known->second.first) +
                                  tagged("mtable", rows, fmt::format(" class=\"{}\"", name)) +
                                  tagged("mo", known->second.second));
    }

    static constexpr std::string_view tight = R"( stretchy="false" lspace="0" rspace="0")";
    std::string_view rest_;
    int depth_ = 0;
};

}  // namespace

std::string mathMlOf(std::string_view tex, bool isBlock) {
    return tagged("math", TexParser(tex).whole(), isBlock ? " display=\"block\"" : "");
}

}  // namespace kiln
