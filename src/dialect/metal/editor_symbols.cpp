#include "dialect/metal/kinds.h"
#include "dialect/metal/metal_dialect.h"
#include "metal/symbols.h"

namespace kiln {
namespace {

Directives directivesDespiteErrors(SourceFile source) {
    constexpr int mostLinesDropped = 12;
    for (int attempt = 0; attempt < mostLinesDropped; ++attempt) {
        try {
            return readDirectives(source);
        } catch (const Error& error) {
            const std::string& line = error.diagnostics().front().location.lineText;
            const size_t at = source.text.rfind(line);
            if (line.empty() || at == std::string::npos) break;
            source.text.replace(at, line.size(), line.size(), ' ');
        }
    }
    return {};
}

}  // namespace

std::vector<SourceSymbol> metalSymbolsOf(const SourceFile& source, const LoadOptions& options) {
    metal::ParseOptions parsing{options.includeFolders, options.defines};
    const bool hasPasses = source.text.find("@pass") != std::string::npos;
    parsing.hostLines = metal::episodeHostLines(source, parsing, directivesDespiteErrors(source), hasPasses);
    return metal::symbolsOf(source, parsing);
}

}  // namespace kiln
