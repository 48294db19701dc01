#include "dialect/load.h"

#include <algorithm>

#include "core/abandonable.h"
#include "core/text.h"
#include "dialect/glsl/dialects.h"
#include "dialect/glsl/tokens.h"
#include "dialect/input_directive.h"
#include "dialect/metal/metal_dialect.h"

namespace kiln {
namespace {

bool isJson(const SourceFile& source) {
    const std::string_view text = trim(source.text);
    return extensionOf(source.path) == ".json" || text.starts_with('{') ||
           (text.starts_with('[') && !text.starts_with("[["));
}

bool hasIsfHeader(const SourceFile& source) {
    const size_t comment = source.text.find("/*");
    const std::string_view text = source.text;
    return comment != std::string::npos && glsl::tokenize(text.substr(0, comment)).empty() &&
           trim(text.substr(comment + 2)).starts_with('{');
}

std::string recognise(const SourceFile& source) {
    if (extensionOf(source.path) == ".metal") return "metal";
    if (isJson(source)) return "shadertoy";
    if (hasIsfHeader(source)) return "isf";
    const glsl::Tokens tokens = glsl::tokenize(source.text);
    const auto has = [&](std::initializer_list<std::string_view> run) {
        return !std::ranges::search(tokens, run, {}, &glsl::Token::text).empty();
    };
    if (has({"metal_stdlib"}) || has({"float4", "shade", "("}) || has({"stitchable"})) return "metal";
    // Shaders that were ported often keep their old entry point, and call it from `main`.
    const bool hasMain =
        has({"void", "main", "("}) && (has({"gl_FragColor"}) || has({"gl_FragCoord"}) || !has({"mainImage"}));
    if (hasMain) return "webgl";
    const bool hasTransition = has({"transition", "("});
    if (hasTransition && (has({"getFromColor"}) || has({"getToColor"}))) return "transition";
    if (has({"mainImage"})) return "shadertoy";
    return hasTransition ? "transition" : "webgl";
}

Program loadGlsl(const std::string& dialect, const SourceFile& source, const LoadOptions& options) {
    if (dialect == "shadertoy")
        return isJson(source) ? glsl::loadShadertoyExport(source, options) : glsl::loadShadertoy(source, options);
    if (dialect == "isf") return glsl::loadIsf(source, options);
    return dialect == "transition" ? glsl::loadTransition(source, options) : glsl::loadWebGl(source, options);
}

std::string compilingOf(const std::filesystem::path& path) {
    return fmt::format("compiling '{}'", path.string());
}

}  // namespace

const std::vector<std::string>& dialectNames() {
    static const std::vector<std::string> names = {"metal", "webgl", "glslviewer", "shadertoy", "transition", "isf"};
    return names;
}

Program loadProgram(const std::filesystem::path& path, const LoadOptions& options) {
    return runAbandonably(compilingOf(path), [=] {
        const SourceFile source = readSource(path);
        const std::string dialect = options.dialect.empty() ? recognise(source) : options.dialect;
        Program program = dialect == "metal" ? loadMetalProgram(source, options) : loadGlsl(dialect, source, options);
        applyInputDirectives(source, options, program);
        return program;
    });
}

std::vector<Entry> loadEntries(const std::filesystem::path& path, const LoadOptions& options) {
    return runAbandonably(compilingOf(path), [=]() -> std::vector<Entry> {
        const SourceFile source = readSource(path);
        const std::string dialect = options.dialect.empty() ? recognise(source) : options.dialect;
        std::vector<Entry> entries;
        if (dialect == "metal") {
            entries = loadMetalEntries(source, options);
        } else {
            const Program program = loadGlsl(dialect, source, options);
            entries = {{program.entry, program.kind, program}};
        }
        for (Entry& entry : entries) {
            if (entry.program) applyInputDirectives(source, options, *entry.program);
        }
        return entries;
    });
}

}  // namespace kiln
