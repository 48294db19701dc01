#include "publish/web/prose_formulas.h"

#include <cctype>

#include "core/encoding.h"
#include "core/notes.h"
#include "core/text.h"
#include "publish/web/mathml.h"

namespace kiln {
namespace {

// U+FDD0, which Unicode reserves for such use within a program. One stands on each side of a formula's number.
constexpr std::string_view formulaMark = "\xEF\xB7\x90";
constexpr size_t longestFormula = 4000;

// Of the formula that `text` begins with. 0 if it begins with none.
size_t formulaLength(std::string_view text) {
    const std::string_view fence = text.starts_with("$$") ? "$$" : "$";
    text = text.substr(0, longestFormula);
    size_t end = fence.size();
    while (end < text.size() && text[end] != '$') end += text[end] == '\\' ? 2 : 1;
    if (end >= text.size() || !text.substr(end).starts_with(fence)) return 0;
    const std::string_view tex = text.substr(fence.size(), end - fence.size());
    const bool leavesItsBlock = tex.find('`') != std::string_view::npos || tex.find("\n\n") != std::string_view::npos;
    const bool isPrice =
        fence == "$" &&
        (trim(tex) != tex || (end + 1 < text.size() && std::isdigit(static_cast<unsigned char>(text[end + 1]))));
    return trim(tex).empty() || leavesItsBlock || isPrice ? 0 : end + fence.size();
}

}  // namespace

ProseFormulas::ProseFormulas(const SourceFile& source) : source_(source) {
    for (std::string_view rest = source.text; !rest.empty();) {
        size_t length = rest.starts_with('$') ? formulaLength(rest) : 0;
        if (length > 0) {
            markdown_ += fmt::format("{0}{1}{0}", formulaMark, formulas_.size());
            formulas_.push_back(rest.substr(0, length));
        } else if (rest.starts_with(formulaMark)) {
            length = formulaMark.size();
        } else {
            length = rest.starts_with("\\$") || rest.starts_with("\\\\") ? 2 : 1;
            markdown_ += rest.substr(0, length);
        }
        rest.remove_prefix(length);
    }
}

std::string ProseFormulas::withMarkersReplaced(std::string_view text,
                                               const std::function<std::string(std::string_view)>& replace) const {
    std::string result;
    for (size_t at = text.find(formulaMark); at != std::string_view::npos; at = text.find(formulaMark)) {
        result += text.substr(0, at);
        text.remove_prefix(at + formulaMark.size());
        const size_t end = text.find(formulaMark);
        const double number = end == std::string_view::npos ? -1 : parseNumber(text.substr(0, end)).value_or(-1);
        if (number < 0 || number >= static_cast<double>(formulas_.size())) continue;
        result += replace(formulas_[static_cast<size_t>(number)]);
        text.remove_prefix(end + formulaMark.size());
    }
    return result.append(text);
}

std::string ProseFormulas::asWritten(std::string_view text) const {
    return withMarkersReplaced(text, [](std::string_view formula) { return std::string(formula); });
}

std::string ProseFormulas::typeset(std::string_view html) const {
    return withMarkersReplaced(html, [&](std::string_view formula) {
        const size_t fence = formula.starts_with("$$") ? 2 : 1;
        try {
            return mathMlOf(printable(formula.substr(fence, formula.size() - 2 * fence)), fence == 2);
        } catch (const Error& error) {
            reportOnce({Severity::Warning,
                        "this formula is shown as it was written: " + error.diagnostics().front().message,
                        source_.locateOffset(formula.data() - source_.text.data())});
            return escapeMarkup(printable(formula));
        }
    });
}

}  // namespace kiln
