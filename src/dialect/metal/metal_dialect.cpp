#include "dialect/metal/metal_dialect.h"

#include <algorithm>

#include "core/text.h"
#include "core/worker.h"
#include "dialect/metal/kinds.h"

namespace kiln {
namespace {

using metal::Signature;

struct EntryPoint {
    std::string name;
    std::string kind;
    const Signature* function;
};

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
          library_(source, {options.includeFolders, options.defines, metal::episodeHostLines(source, directives_)}) {
        findEntryPoints();
    }

    // All of them, or the one that the options name.
    std::vector<EntryPoint> chosen() const {
        if (options_.entry.empty()) return entries_;
        for (const EntryPoint& entry : entries_) {
            if (entry.name == options_.entry || entry.name.ends_with("::" + options_.entry)) return {entry};
        }
        fail("'{}' has no entry point '{}'{}", source_.name, options_.entry,
             suggestion(options_.entry, namesOf(entries_)));
    }

    Program build(const EntryPoint& entry) {
        const Signature& function = *entry.function;
        if (!function.errors.empty()) throw Error(function.errors);
        const bool isEffect = function.attributes.contains("stitchable");
        if (!isEffect && !options_.effect.empty()) {
            fail("--effect is for [[stitchable]] functions, and '{}' is not one", entry.name);
        }
        Program program{.entry = entry.name, .kind = entry.kind};
        if (isEffect) {
            metal::buildEffect(library_, function, program);
        } else if (entry.kind == "episode") {
            metal::buildEpisode(library_, function, options_.sound, program);
        } else if (entry.kind == "fragment") {
            metal::buildFragment(library_, function, program);
        } else if (entry.kind == "kernel") {
            metal::buildKernel(library_, function, program);
        } else {
            failAt(function.position.locate(), "Kiln cannot run mesh pipelines ('{}')", entry.name);
        }
        applyComments(entry, program);
        program.files = library_.files();
        return program;
    }

    SoundScript soundScript() { return metal::buildSoundScript(library_); }

private:
    std::string kindOf(const Signature& function) const {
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
            "[[stitchable]], fragment or kernel function",
            source_.name);
    }

    void applyComments(const EntryPoint& entry, Program& program) const {
        for (Parameter& unmatched : applyDirectives(directives_, program)) {
            if (entry.kind == "episode") {
                program.parameters.push_back(std::move(unmatched));
            } else if (entries_.size() == 1) {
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
