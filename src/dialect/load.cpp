#include "dialect/load.h"

#include <algorithm>

#include "core/abandonable.h"
#include "core/text.h"
#include "core/worker.h"
#include "dialect/glsl/dialects.h"
#include "dialect/glsl/recognition.h"
#include "dialect/graph_directives.h"
#include "dialect/history_directives.h"
#include "dialect/input_directive.h"
#include "dialect/metal/metal_dialect.h"
#include "dialect/stage_links.h"
#include "dialect/timeline_directives.h"
#include "dialect/title_directives.h"
#include "glsl/lexer.h"
#include "program/chain.h"
#include "program/sample_uniforms.h"

namespace kiln {
namespace {

constexpr size_t maxStages = 32;

bool isJson(const SourceFile& source) {
    const std::string_view text = trim(source.text);
    return extensionOf(source.path) == ".json" || text.starts_with('{') ||
           (text.starts_with('[') && !text.starts_with("[["));
}

Program loadForHost(const SourceFile& source, const LoadOptions& options) {
    if (isJson(source) && (options.dialect.empty() || options.dialect == "shadertoy")) {
        Program program = glsl::loadShadertoyExport(source, options);
        program.hostReason = "it is JSON";
        return program;
    }
    const auto [host, reason, doubt] = glsl::recogniseHost(source, options);
    const auto load = host->entry == "main"        ? glsl::loadMainShader
                      : host->entry == "mainImage" ? glsl::loadShadertoy
                      : host->entry == "isf"       ? glsl::loadIsf
                                                   : glsl::loadTransition;
    Program program = load(source, options, *host);
    program.hostReason = reason;
    if (doubt) program.warnings.push_back(*doubt);
    return program;
}

Program loadGlsl(const SourceFile& source, const LoadOptions& options) {
    prestartWorker();
    Program program = loadForHost(source, options);
    if (program.sound) program.sound->parameters = parametersReadBy(program.sound->pass);
    for (const BufferDirective& buffer : readGraphDirectives(source).buffers)
        program.warnings.push_back(
            {Severity::Warning, "@buffer is for Metal, and is ignored; use @feedback", buffer.location});
    return program;
}

void applyCommonDirectives(const SourceFile& source, const LoadOptions& options, Program& program) {
    applyInputDirectives(source, options, program);
    applyHistoryDirectives(source, program);
    applyTimelineDirectives(source, options, program);
    applyTitleDirectives(source, options, program);
    std::ranges::move(nearLinksIn(source), std::back_inserter(program.warnings));
    // Only Metal's entry points have names that tell files apart.
    const bool isNamed = program.kind != "episode" && extensionOf(source.path) == ".metal";
    program.stages.front().names = {source.path.stem().string(), program.entry};
    program.stages.front().file = source.path;
    if (isNamed) std::ranges::reverse(program.stages.front().names);
}

Program loadStage(const SourceFile& source, const LoadOptions& options) {
    Program program = isMetal(source, options) ? loadMetalProgram(source, options) : loadGlsl(source, options);
    applyCommonDirectives(source, options, program);
    return program;
}

class ChainLoader {
public:
    ChainLoader(Program& chain, const LoadOptions& options) : chain_(chain), options_(options) {
        options_.dialect = options_.effect = "";
    }

    // The stages that the @then lines of a file name.
    void followLinksOf(const SourceFile& source, const std::string& entry, bool isEpisode) {
        ancestors_.push_back({source.path, entry});
        for (const StageLink& link : readStageLinks(source, options_, !isEpisode)) append(link);
        ancestors_.pop_back();
    }

    void append(const StageLink& link) {
        if (chain_.stages.size() == maxStages) failAt(link.location, "a chain may have at most {} stages", maxStages);
        if (extensionOf(link.file) == ".kiln")
            failAt(link.location, "a scene reads no picture, so it can only come first in a chain");
        const SourceFile source = readSource(link.file);
        options_.entry = link.entry;
        Program stage = loadLinked(source, link);
        const std::string entry = stage.entry;
        const bool isEpisode = stage.kind == "episode";
        const bool isOwnEntry = !ancestors_.empty() && equivalent(ancestors_.back().file, link.file);
        for (const StageLink& ancestor : ancestors_) {
            if (ancestor.entry == entry && equivalent(ancestor.file, link.file))
                failAt(link.location, "the chain includes itself: '{}' already comes before this",
                       link.file.filename().string());
        }
        if (!firstPictureInput(stage))
            failAt(link.location, "'{}' reads no picture, so it cannot follow another shader", format(link));
        appendStage(chain_, std::move(stage));
        if (!isOwnEntry) followLinksOf(source, entry, isEpisode);
    }

private:
    // A fault of the file as a whole, such as a missing entry point, is one of the line that names it.
    Program loadLinked(const SourceFile& source, const StageLink& link) const {
        try {
            return loadStage(source, options_);
        } catch (const Error& error) {
            const Diagnostic& fault = error.diagnostics().front();
            if (fault.location.line > 0) throw;
            failAt(link.location, "{}", replaceAll(fault.message, "with --entry", "with FILE:ENTRY"));
        }
    }

    Program& chain_;
    LoadOptions options_;
    std::vector<StageLink> ancestors_;
};

void appendGivenStages(Program& program, const LoadOptions& options) {
    for (StageLink link : options.then) {
        if (link.file.empty()) link.file = program.stages.back().file;
        ChainLoader(program, options).append(link);
    }
}

void completeChain(Program& program, const SourceFile& source, const LoadOptions& options) {
    ChainLoader(program, options).followLinksOf(source, program.entry, program.kind == "episode");
    appendGivenStages(program, options);
}

std::string compilingOf(const std::filesystem::path& path) {
    return fmt::format("compiling '{}'", path.string());
}

}  // namespace

const std::vector<std::string>& dialectNames() {
    static const std::vector<std::string> names = [] {
        std::vector<std::string> hosts = namesOf(glsl::allHosts());
        std::ranges::sort(hosts);
        hosts.insert(hosts.begin(), "metal");
        return hosts;
    }();
    return names;
}

bool isMetal(const SourceFile& source, const LoadOptions& options) {
    if (!options.dialect.empty()) return options.dialect == "metal";
    if (extensionOf(source.path) == ".metal") return true;
    if (isJson(source)) return false;
    const glsl::Tokens tokens = glsl::lex(std::make_shared<SourceFile>(source));
    const auto has = [&](std::initializer_list<std::string_view> run) {
        return !std::ranges::search(tokens, run, {}, &glsl::Token::text).empty();
    };
    return has({"metal_stdlib"}) || has({"float4", "shade", "("}) || has({"stitchable"});
}

Program loadProgram(const std::filesystem::path& path, const LoadOptions& options) {
    return runAbandonably(compilingOf(path), [=] {
        const SourceFile source = readSource(path);
        Program program = loadStage(source, options);
        completeChain(program, source, options);
        if (options.maxSampleOffset &&
            std::ranges::count(program.stages, Coordinates::PointsFromTopLeft, &Stage::coordinates) == 0)
            program.warnings.push_back(warning("--max-sample-offset is for [[stitchable]] functions, and is ignored"));
        return program;
    });
}

void appendStages(Program& program, const std::filesystem::path& path, const LoadOptions& options) {
    program.stages.front() = {{path.stem().string()}, path};
    if (options.then.empty()) return;
    program = runAbandonably(compilingOf(path), [=] {
        Program chain = program;
        appendGivenStages(chain, options);
        return chain;
    });
}

std::vector<Entry> loadEntries(const std::filesystem::path& path, const LoadOptions& options) {
    return runAbandonably(compilingOf(path), [=]() -> std::vector<Entry> {
        const SourceFile source = readSource(path);
        std::vector<Entry> entries;
        if (isMetal(source, options)) {
            entries = loadMetalEntries(source, options);
        } else {
            const Program program = loadGlsl(source, options);
            entries = {{program.entry, program.kind, program}};
        }
        for (Entry& entry : entries) {
            if (!entry.program) continue;
            try {
                applyCommonDirectives(source, options, *entry.program);
                completeChain(*entry.program, source, options);
            } catch (const Error& error) {
                entry.program.reset();
                entry.errors = error.diagnostics();
            }
        }
        return entries;
    });
}

}  // namespace kiln
