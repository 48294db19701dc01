#include "metal/parse/error_log.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticParse.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Basic/SourceManager.h>
#include <fmt/core.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/Regex.h>

#include <array>

namespace kiln::metal {
namespace {

namespace diag = clang::diag;

constexpr size_t maxErrors = 500;
constexpr size_t maxNotes = 3;

std::string rewrite(std::string text, const char* pattern, const char* replacement) {
    const llvm::Regex expression(pattern);
    while (expression.match(text)) text = expression.sub(replacement, text);
    return text;
}

std::string withAdviceOnKnownSlips(const std::string& message) {
    llvm::SmallVector<llvm::StringRef> match;
    if (llvm::Regex("^no member named '([^']+)' in '(const )?Params'").match(message, &match))
        return fmt::format("{}; to add the parameter, write the line // @param {} 0.5 0 1", match[0].str(),
                           match[1].str());
    if (llvm::Regex("^no viable conversion from [^']*'[a-z]+[234]' to [^']*'([a-z]+[234])'").match(message, &match))
        return fmt::format("{}; Metal converts a vector only when asked, as in {}(...)", message, match[1].str());
    if (llvm::Regex("^invalid operands to binary expression .'(const )?([a-z]+)([234])' and '(const )?([a-z]+)([234])'")
            .match(message, &match) &&
        match[3] == match[6] && match[2] != match[5])
        return fmt::format("{}; Metal converts a vector only when asked, as in {}{}(...)", message, match[2].str(),
                           match[3].str());
    return message;
}

std::string textOf(const clang::Diagnostic& diagnostic) {
    switch (diagnostic.getID()) {
        case diag::err_pp_include_too_deep: return "includes nest too deeply; does a file include itself?";
        case diag::err_bracket_depth_exceeded: return "brackets nest deeper than the limit of 256";
        case diag::err_template_recursion_depth_exceeded:
            return fmt::format("templates nest deeper than the limit of 256, or make more than {} instances",
                               maxInstances);
        default: break;
    }
    llvm::SmallString<128> text;
    diagnostic.FormatDiagnostic(text);
    if (diagnostic.getID() == diag::err_pp_file_not_found) text += "; give its folder with -I";
    return withAdviceOnKnownSlips(inMetalWords(std::string(text)));
}

bool isUsers(const clang::Diagnostic& diagnostic, clang::SourceLocation location) {
    return location.isValid() && !diagnostic.getSourceManager().isInSystemHeader(location);
}

}  // namespace

std::string inMetalWords(std::string text) {
    static constexpr std::array<std::pair<const char*, const char*>, 12> rules = {{
        {"__swiftui::", "SwiftUI::"},
        {" \\(aka '[^']*'\\)", ""},
        {"__kiln::|metal::|__unsupported::", ""},
        {"_Float16", "half"},
        {"unsigned (char|short|int|long)", "u\\1"},
        {"packed_vec<([a-z]+), ([234])>", "packed_\\1\\2"},
        {"(vec|swizzles|operators)<([a-z]+), ([234])>", "\\2\\3"},
        {"matrix<([a-z]+), ([234]), ([234])>", "\\1\\2x\\3"},
        {"matrix<([a-z]+), ([234])>", "\\1\\2x\\2"},
        {"const __global_host", "constant"},
        {"__global", "device"},
        {"^no matching conversion for functional-style cast", "no conversion"},
    }};
    // The prelude's own aliases mean nothing to the user, so for those Clang's "aka" is the name to keep.
    text = rewrite(std::move(text), "'(const )?(V|Column|Texel|[^']*(__kiln::|typename )[^']*)' \\(aka ('[^']*')\\)",
                   "\\4");
    for (const auto& [pattern, replacement] : rules) text = rewrite(std::move(text), pattern, replacement);
    return text;
}

std::string withNamespaceAdvice(const std::string& message, const clang::ASTContext& context) {
    const llvm::Regex unknownName("^(use of undeclared identifier|unknown type name|no template named) '([^']+)'");
    llvm::SmallVector<llvm::StringRef> match;
    if (!unknownName.match(message, &match)) return message;
    const auto* metal =
        context.getTranslationUnitDecl()->lookup(&context.Idents.get("metal")).find_first<clang::NamespaceDecl>();
    if (!metal || metal->lookup(&context.Idents.get(match[2])).empty()) return message;
    return match[0].str() + "; begin the file with `#include <metal_stdlib>` and `using namespace metal;`";
}

bool ErrorLog::isHarmless(const clang::Diagnostic& diagnostic) const {
    // The prelude's functions have no bodies for Clang to evaluate. A constexpr variable is lowered like any other.
    if (diagnostic.getID() == diag::err_constexpr_var_requires_const_init) return true;
    // Nor do they need any, as they would in C++ for a type that is private to its file.
    if (diagnostic.getID() == diag::err_undefined_internal_type) return true;
    return diagnostic.getID() == diag::err_default_init_const && tokens &&
           tokens->attributesAt(diagnostic.getLocation()).contains("function_constant");
}

void ErrorLog::addNote(const clang::Diagnostic& diagnostic) {
    Entry& entry = entries.back();
    const std::string text = textOf(diagnostic);
    if (isUsers(diagnostic, diagnostic.getLocation())) {
        if (!isUsers(diagnostic, entry.error.location)) {
            entry.error.location = diagnostic.getLocation();
        } else if (entry.notes.size() < maxNotes && diagnostic.getID() != diag::note_bracket_depth) {
            entry.notes.push_back({diagnostic.getLocation(), text});
        }
        return;
    }
    // Clang names the argument types of a call to the prelude only in its note on the candidate.
    llvm::SmallVector<llvm::StringRef> match;
    if (entry.error.message.starts_with("no matching function") && entry.error.message.ends_with('\'') &&
        llvm::Regex("\\[with (A = [^]]*)\\]").match(text, &match)) {
        entry.error.message += " with (" + rewrite(match[1].str(), "[A-C] = ", "") + ")";
    }
}

void ErrorLog::HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) {
    if (level == clang::DiagnosticsEngine::Note) {
        if (takesNotes_) addNote(diagnostic);
        return;
    }
    takesNotes_ = level >= clang::DiagnosticsEngine::Error && entries.size() < maxErrors && !isHarmless(diagnostic);
    if (!takesNotes_) return;
    entries.push_back({{diagnostic.getLocation(), textOf(diagnostic)}});

    const unsigned id = diagnostic.getID();
    lacksHeader |= id == diag::err_pp_file_not_found;
    hasCollision |=
        id == diag::err_redefinition || id == diag::err_member_redeclared || id == diag::err_ovl_diff_return_type;
    const bool isHopeless =
        level == clang::DiagnosticsEngine::Fatal || id == diag::err_pp_include_too_deep || entries.size() == maxErrors;
    if (isHopeless && tokens) {
        isCutShort = true;
        tokens->halt();
    }
}

}  // namespace kiln::metal
