#include "dialect/metal/xcode_check.h"

#include "core/abandonable.h"
#include "dialect/graph_directives.h"
#include "dialect/metal/kinds.h"
#include "metal/strict/apple_rules.h"

namespace kiln {

std::vector<Diagnostic> xcodeFindings(const SourceFile& source, const LoadOptions& options) {
    return runAbandonably(fmt::format("checking '{}'", source.name), [=] {
        metal::ParseOptions parsing{options.includeFolders, options.defines};
        const GraphDirectives graph = readGraphDirectives(source);
        parsing.hostLines =
            metal::episodeHostLines(source, parsing, readDirectives(source), !graph.isEmpty() || !graph.faults.empty());
        return metal::checkAppleRules(source, std::move(parsing));
    });
}

std::vector<Diagnostic> xcodeWarnings(const SourceFile& source, const LoadOptions& options) {
    if (extensionOf(source.path) == ".kiln" || !isMetal(source, options)) return {};
    std::vector<Diagnostic> findings = xcodeFindings(source, options);
    for (Diagnostic& finding : findings) {
        finding.severity = Severity::Warning;
        finding.message.insert(0, "in Xcode, ");
    }
    return findings;
}

}  // namespace kiln
