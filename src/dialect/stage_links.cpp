#include "dialect/stage_links.h"

#include <set>

#include "core/text.h"
#include "dialect/directives.h"
#include "dialect/glsl/folders.h"

namespace kiln {
namespace {

bool namesShader(const StageLink& link) {
    static const std::set<std::string> extensions = {".metal", ".glsl", ".frag", ".fs", ".fsh", ".json", ".kiln"};
    return link.file.empty() ? !link.entry.empty() : extensions.contains(extensionOf(link.file));
}

}  // namespace

StageLink parseStageLink(std::string_view text) {
    // A folder's name may hold a colon too.
    const size_t dot = text.rfind('.');
    const size_t colon = text.find(':', dot == std::string_view::npos ? 0 : dot);
    const bool hasEntry =
        colon != std::string_view::npos && isIdentifier(replaceAll(text.substr(colon + 1), "::", "_"));
    std::string_view file = hasEntry ? text.substr(0, colon) : text;
    if (file.size() > 2 && file.starts_with('"') && file.ends_with('"')) file = file.substr(1, file.size() - 2);
    return {file, hasEntry ? std::string(text.substr(colon + 1)) : ""};
}

std::string format(const StageLink& link) {
    return link.file.string() + (link.entry.empty() ? "" : ":" + link.entry);
}

std::vector<Diagnostic> nearLinksIn(const SourceFile& source) {
    std::vector<Diagnostic> warnings;
    for (const Directive& directive : findGraphDirectives(source)) {
        if (directive.name != "then" || namesShader(parseStageLink(directive.text))) continue;
        std::string_view rest = directive.text;
        if (!namesShader(parseStageLink(takeWord(rest))) && !rest.empty()) continue;
        warnings.push_back({Severity::Warning,
                            "expected @then FILE[:ENTRY], with the file's extension; the line is ignored",
                            directive.location});
    }
    return warnings;
}

std::vector<StageLink> readStageLinks(const SourceFile& source, const LoadOptions& options, bool allowsProse) {
    std::vector<StageLink> links;
    for (const Directive& directive : findGraphDirectives(source)) {
        if (directive.name != "then") continue;
        StageLink link = parseStageLink(directive.text);
        link.location = directive.location;
        const bool isOwnEntry = link.file.empty() && !link.entry.empty();
        if (allowsProse && !namesShader(link)) continue;
        if (directive.text.empty()) failAt(directive.location, "expected @then FILE[:ENTRY]");
        link.file = isOwnEntry
                        ? source.path
                        : glsl::Folders(source.path, options).require(link.file.string(), source.path, link.location);
        links.push_back(std::move(link));
    }
    return links;
}

}  // namespace kiln
