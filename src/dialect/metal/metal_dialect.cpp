#include "dialect/metal/metal_dialect.h"

#include <algorithm>

#include "core/text.h"
#include "core/worker.h"
#include "dialect/metal/kinds.h"
#include "dialect/metal/simulation_warnings.h"
#include "dialect/stage_links.h"

namespace kiln {
namespace {

using metal::Signature;

struct EntryPoint {
    std::string name;
    std::string kind;
    const Signature* function;
};

bool isSwiftUis(const EntryPoint& entry) {
    return entry.function->attributes.contains("stitchable") && metal::coreImageKind(*entry.function).empty();
}

// Directives are read before the code, because an episode's Params are made of them.
bool looksLikeEpisode(const SourceFile& source) {
    return source.text.find("shade") != std::string::npos && source.text.find("Params") != std::string::npos;
}

class MetalFile {
public:
    MetalFile(const SourceFile& source, const LoadOptions& options)
        : source_(source),
          options_(options),
          directives_(readDirectives(source, !looksLikeEpisode(source))),
          graph_(readGraphDirectives(source)),
          library_(source, {options.includeFolders, options.defines,
                            metal::episodeHostLines(source, {options.includeFolders, options.defines}, directives_,
                                                    !graph_.isEmpty() || !graph_.faults.empty())}) {
        findEntryPoints();
        settleGraph();
    }

    // All of them, or the one that the options name.
    std::vector<EntryPoint> chosen() const {
        if (options_.entry.empty()) return entriesOutsidePasses();
        for (const EntryPoint& entry : entries_) {
            if (entry.name == options_.entry || entry.name.ends_with("::" + options_.entry)) return {entry};
        }
        fail("'{}' has no entry point '{}'{}", source_.name, options_.entry,
             suggestion(options_.entry, namesOf(entries_)));
    }

    Program build(const EntryPoint& entry) {
        const Signature& function = *entry.function;
        if (!function.errors.empty()) throw Error(function.errors);
        const bool isCoreImage = !metal::coreImageKind(function).empty();
        const bool isEffect = isSwiftUis(entry);
        if (!isEffect && !options_.effect.empty()) {
            fail("--effect is for [[stitchable]] functions, and '{}' is not one", entry.name);
        }
        metal::Draft draft{library_,
                           {.entry = entry.name, .kind = entry.kind},
                           metal::BufferTable(graph_.buffers),
                           options_.isForPage,
                           options_.isHalfExact};
        Program& program = draft.program;
        if (isEffect) program.alpha = Alpha::Premultiplied;
        program.stages.front().coordinates = isEffect                           ? Coordinates::PointsFromTopLeft
                                             : draft.isEpisode() || isCoreImage ? Coordinates::PixelsFromBottomLeft
                                                                                : Coordinates::PixelsFromTopLeft;
        if (entry.kind != "kernel") metal::buildPasses(draft, graph_.passes);
        if (isEffect) {
            metal::buildEffect(draft, function, options_);
        } else if (isCoreImage) {
            metal::buildCoreImageKernel(draft, function);
        } else if (entry.kind == "episode") {
            metal::buildEpisode(draft, function, options_.sound);
        } else if (entry.kind == "fragment") {
            metal::buildFragment(draft, function);
        } else if (entry.kind == "kernel") {
            metal::buildKernel(draft, function, graph_.passes);
        } else {
            failAt(function.position.locate(), "Kiln cannot run mesh pipelines ('{}')", entry.name);
        }
        program.countsPixels = entry.kind == "kernel" || !graph_.passes.empty();
        draft.buffers.warnOfUnused(program);
        program.warnings.insert(program.warnings.end(), graphWarnings_.begin(), graphWarnings_.end());
        applyComments(entry, program);
        if (draft.isEpisode() || !graph_.isEmpty())
            metal::warnOfGuesses(draft, graph_.passes.empty() ? Location() : graph_.passes.front().location);
        program.files = library_.files();
        return std::move(program);
    }

    SoundScript soundScript() { return metal::buildSoundScript(library_); }

private:
    std::string kindOf(const Signature& function) const {
        if (std::string kind = metal::coreImageKind(function); !kind.empty()) return kind;
        if (function.attributes.contains("stitchable")) return metal::effectKind(function, options_.effect);
        for (const char* kind : {"fragment", "kernel", "mesh", "object"}) {
            if (function.attributes.contains(kind)) return kind;
        }
        return "";
    }

    void findEntryPoints() {
        const Signature* shade = nullptr;
        for (const Signature& function : library_.functions()) {
            if (std::string kind = kindOf(function); !kind.empty()) {
                entries_.push_back({function.name, std::move(kind), &function});
            } else if (function.name == "shade" && (!shade || metal::takesHostArguments(function))) {
                shade = &function;
            }
        }
        // Beside other entry points, `shade` is usually just a helper.
        if (shade && (entries_.empty() || metal::takesHostArguments(*shade))) {
            entries_.insert(entries_.begin(), {"shade", "episode", shade});
        }
        if (!entries_.empty()) return;
        fail(
            "'{}' has no entry point: define float4 shade(float2 uv, constant Uniforms& u, constant Params& p), or a "
            "[[stitchable]], fragment or kernel function, or a Core Image kernel",
            source_.name);
    }

    bool isInPass(const EntryPoint& entry) const {
        return std::ranges::any_of(graph_.passes, [&](const PassDirective& pass) {
            return metal::findKernel(library_, pass.function) == entry.function;
        });
    }

    // What @pass or @then runs is part of the other entry points. If there are no others, the last pass is the one.
    std::vector<EntryPoint> entriesOutsidePasses() const {
        if (hasEpisode() && !graph_.passes.empty()) return {entries_.front()};
        std::vector<EntryPoint> entries = entries_;
        std::erase_if(entries, [&](const EntryPoint& entry) { return isInPass(entry); });
        for (const StageLink& link : readStageLinks(source_, options_, !hasEpisode())) {
            const auto isLaterStage = [&](const EntryPoint& entry) { return entry.name == link.entry; };
            if (entries.size() > 1 && equivalent(link.file, source_.path)) std::erase_if(entries, isLaterStage);
        }
        for (auto pass = graph_.passes.rbegin(); entries.empty(); ++pass) {
            if (const Signature* kernel = metal::findKernel(library_, pass->function))
                entries.push_back({kernel->name, "kernel", kernel});
        }
        return entries;
    }

    bool hasEpisode() const { return entries_.front().kind == "episode"; }

    // Whether a line names a kernel, or an argument that only a buffer can be, as prose would hardly do.
    bool describesSimulation() const {
        const auto takesBuffer = [&](const metal::Slot& slot) {
            return slot.isWritable && findNamed(graph_.buffers, slot.name);
        };
        return std::ranges::any_of(entries_, [&](const EntryPoint& entry) {
            return isInPass(entry) ||
                   (entry.kind == "kernel" && std::ranges::any_of(entry.function->parameters, takesBuffer));
        });
    }

    void settleGraph() {
        const auto warn = [&](std::string message, const Location& location) {
            graphWarnings_.push_back({Severity::Warning, std::move(message), location});
        };
        if (hasEpisode()) {
            if (!graph_.faults.empty()) throw Error(graph_.faults);
            for (const EntryPoint& entry : entries_) {
                if (entry.kind != "kernel" || isInPass(entry) || !options_.entry.empty()) continue;
                warn(fmt::format("the episode does not run '{0}'; add the line // @pass {0}", entry.name),
                     entry.function->position.locate());
            }
        } else {
            const bool hasKernels = std::ranges::count(entries_, "kernel", &EntryPoint::kind) > 0;
            for (const Diagnostic& fault : graph_.faults) {
                if (hasKernels) warn(fault.message + "; the line is ignored", fault.location);
            }
            if (!describesSimulation()) {
                for (const PassDirective& pass : graph_.passes)
                    warn(fmt::format("no kernel is named '{}'; the line is ignored", pass.function), pass.location);
                for (const BufferDirective& buffer : graph_.buffers)
                    warn(fmt::format("no kernel writes '{}'; the line is ignored", buffer.name), buffer.location);
                graph_ = {};
            }
        }
        for (const Directive& directive : findDirectives(source_)) {
            if (directive.name != "channel") continue;
            const std::string message = "@channel is for Shadertoy code; in Metal, use @feedback, @buffer or @input";
            if (hasEpisode()) failAt(directive.location, "{}", message);
            warn(message, directive.location);
        }
    }

    void applyComments(const EntryPoint& entry, Program& program) const {
        for (Parameter& unmatched : applyDirectives(directives_, program)) {
            if (entry.kind == "episode") {
                program.parameters.push_back(std::move(unmatched));
            } else if (entriesOutsidePasses().size() == 1) {
                const std::string hint = suggestion(unmatched.name, namesOf(program.parameters));
                program.warnings.push_back(
                    {Severity::Warning, fmt::format("'{}' has no argument '{}'{}", entry.name, unmatched.name, hint),
                     unmatched.location});
            }
        }
    }

    const SourceFile& source_;
    const LoadOptions& options_;
    Directives directives_;
    GraphDirectives graph_;
    std::vector<Diagnostic> graphWarnings_;
    metal::Library library_;
    std::vector<EntryPoint> entries_;
};

}  // namespace

Program loadMetalProgram(const SourceFile& source, const LoadOptions& options) {
    prestartWorker();
    MetalFile file(source, options);
    const std::vector<EntryPoint> entries = file.chosen();
    if (entries.size() == 1 || entries[0].kind == "episode") return file.build(entries[0]);
    std::vector<std::string> choices;
    choices.reserve(entries.size());
    for (const EntryPoint& entry : entries) choices.push_back(fmt::format("{} ({})", entry.name, entry.kind));
    fail("'{}' has several entry points; choose one with --entry: {}", source.name, join(choices, ", "));
}

SoundScript loadSoundScript(const std::filesystem::path& path, const LoadOptions& options) {
    const SourceFile source = readSource(path);
    return MetalFile(source, options).soundScript();
}

bool hasStitchables(const SourceFile& source, const LoadOptions& options) {
    return std::ranges::any_of(MetalFile(source, options).chosen(), isSwiftUis);
}

std::vector<Stitchable> loadStitchables(const SourceFile& source, const LoadOptions& options) {
    prestartWorker();
    MetalFile file(source, options);
    std::vector<Stitchable> functions;
    for (const EntryPoint& entry : file.chosen()) {
        if (isSwiftUis(entry))
            functions.push_back({file.build(entry), metal::swiftArgumentsOf(*entry.function, entry.kind)});
    }
    return functions;
}

std::vector<Entry> loadMetalEntries(const SourceFile& source, const LoadOptions& options) {
    prestartWorker();
    MetalFile file(source, options);
    std::vector<Entry> entries;
    for (const EntryPoint& point : file.chosen()) {
        Entry& entry = entries.emplace_back(Entry{point.name, point.kind});
        try {
            entry.program = file.build(point);
        } catch (const Error& error) {
            entry.errors = error.diagnostics();
        }
    }
    return entries;
}

}  // namespace kiln
