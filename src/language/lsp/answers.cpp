#include "language/lsp/answers.h"

namespace kiln::language {
namespace {

// A user's comment must not become a link or a picture.
std::string asMarkdownText(std::string_view text) {
    std::string escaped;
    for (const char letter : text) {
        if (std::string_view("\\`*_[]<>&#|~").find(letter) != std::string_view::npos) escaped += '\\';
        escaped += letter;
    }
    return escaped;
}

}  // namespace

Json hoverOf(const std::string& code, const std::string& prose, const char* language, Json range) {
    std::string fence = "```";
    while (code.find(fence) != std::string::npos) fence += '`';
    std::string text = fmt::format("{0}{1}\n{2}\n{0}", fence, language, code);
    if (!prose.empty()) text += "\n" + asMarkdownText(prose);
    return {{"contents", {{"kind", "markdown"}, {"value", text}}}, {"range", std::move(range)}};
}

Json completionItem(const std::string& label, CompletionKind kind, const std::string& detail,
                    const std::string& description, const Json& range) {
    Json item = {{"label", label}, {"kind", static_cast<int>(kind)}};
    if (!detail.empty()) item["detail"] = detail;
    if (!description.empty()) item["documentation"] = description;
    if (!range.is_null()) item["textEdit"] = {{"range", range}, {"newText", label}};
    return item;
}

}  // namespace kiln::language
