#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/common_options.h"
#include "cli/terminal.h"
#include "core/text.h"
#include "dialect/metal/xcode_check.h"
#include "program/chain.h"
#include "program/read_options.h"
#include "render/source_values.h"
#include "scene/scene_file.h"

namespace kiln {
namespace {

using Json = nlohmann::ordered_json;

struct CheckRequest {
    std::vector<std::filesystem::path> files;
    ArtworkOptions artwork;
    bool asJson = false;
    bool isForXcode = false;
};

Json describe(const Parameter& parameter) {
    Json json = {{"name", parameter.name}, {"type", typeName(parameter.type)}};
    if (hasSlider(parameter)) {
        const auto* numbers = std::get_if<Numbers>(&parameter.value);
        json["default"] =
            parameter.type.components() == 1 && numbers->size() == 1 ? Json(numbers->front()) : Json(*numbers);
    } else {
        json["default"] = describeValue(parameter);
    }
    if (parameter.animation) json["animation"] = format(*parameter.animation);
    if (parameter.range) json.update({{"min", parameter.range->min}, {"max", parameter.range->max}});
    json.update({{"color", parameter.isColor}, {"description", parameter.description}});
    return json;
}

// For a picture of the usual size.
std::string sizeShown(const Resource& resource, const Program& program) {
    return resource.size == pictureExtent() ? "picture"
                                            : format(extentAt(resource.size, program, {.size = ExportOptions().size}));
}

Json describe(const Entry& entry, const std::filesystem::path& file) {
    Json json = {{"name", entry.name},
                 {"kind", entry.kind},
                 {"parameters", Json::array()},
                 {"inputs", Json::array()},
                 {"file", file.string()}};
    if (!entry.program) {
        json["error"] = Error(entry.errors).what();
        return json;
    }
    for (const Parameter& parameter : entry.program->parameters) json["parameters"].push_back(describe(parameter));
    for (const Input& input : entry.program->inputs) {
        json["inputs"].push_back(
            {{"name", input.name}, {"path", input.path.empty() ? Json() : Json(input.path.string())}});
    }
    json["buffers"] = Json::array();
    for (const Resource& resource : entry.program->resources) {
        if (!resource.isInternal)
            json["buffers"].push_back({{"name", resource.name}, {"size", sizeShown(resource, *entry.program)}});
    }
    if (!entry.program->hostReason.empty()) {
        json["reason"] = entry.program->hostReason;
        json["given"] = Json::array();
    }
    for (const Explanation& each : entry.program->explanations) {
        const Parameter* parameter = findNamed(entry.program->parameters, each.name);
        json["given"].push_back({{"name", each.name},
                                 {"type", parameter ? typeName(parameter->type) : each.type},
                                 {"value", parameter ? formatValue(*parameter) : each.value},
                                 {"why", each.why}});
    }
    json["sound"] = entry.program->sound.has_value();
    return json;
}

Json describe(const Diagnostic& finding) {
    return {{"file", finding.location.file},
            {"line", finding.location.line},
            {"column", finding.location.column},
            {"severity", finding.severity == Severity::Error     ? "error"
                         : finding.severity == Severity::Warning ? "warning"
                                                                 : "note"},
            {"message", finding.message}};
}

std::vector<Diagnostic> checkForXcode(const std::filesystem::path& file, const LoadOptions& options) {
    const SourceFile source = readSource(file);
    if (scene::isScenePath(file) || !isMetal(source, options))
        fail("--xcode checks Metal, and '{}' is not; kiln translate --to swiftui turns it into Metal", source.name);
    try {
        return xcodeFindings(source, options);
    } catch (const Error& error) {
        return error.diagnostics();
    }
}

void print(const Program& program, const std::filesystem::path& file) {
    fmt::print("{}: {} ({}{})\n", file.string(), program.entry, program.kind, program.sound ? ", with sound" : "");
    if (!program.hostReason.empty()) fmt::print("  The host is {} because {}.\n", program.kind, program.hostReason);
    std::vector<std::array<std::string, 5>> rows;
    for (const Parameter& parameter : program.parameters) {
        const std::string range =
            parameter.range ? fmt::format("{} to {}", parameter.range->min, parameter.range->max) : "";
        const Explanation* explanation = findNamed(program.explanations, parameter.name);
        rows.push_back({parameter.name, typeName(parameter.type), formatValue(parameter), range,
                        parameter.description.empty() && explanation ? explanation->why : parameter.description});
        if (parameter.animation) rows.push_back({"", "", "= " + format(*parameter.animation)});
    }
    for (const Explanation& each : program.explanations) {
        if (!each.type.empty()) rows.push_back({each.name, each.type, each.value, "", each.why});
    }
    for (const Input& input : program.inputs)
        rows.push_back({input.name, "input",
                        !input.path.empty()       ? input.path.string()
                        : input.lettering.empty() ? "a stand-in"
                                                  : "lettering"});
    for (const Resource& resource : program.resources) {
        if (!resource.isInternal) rows.push_back({resource.name, "buffer", sizeShown(resource, program)});
    }

    constexpr size_t widest = 24;
    std::array<size_t, 5> widths = {};
    for (const auto& row : rows) {
        for (size_t i = 0; i < row.size() && !row[0].empty(); ++i)
            widths.at(i) = std::max(widths.at(i), std::min(row.at(i).size(), widest));
    }
    for (const auto& row : rows) {
        std::string line;
        for (size_t i = 0; i < row.size(); ++i)
            line += fmt::format("{:<{}}  ", row.at(i), std::max<size_t>(widths.at(i), 1));
        fmt::print("  {}\n", line.substr(0, line.find_last_not_of(' ') + 1));
    }
}

// A setting goes to each entry point that has its name. If none has, the first says so.
template <typename Has, typename Apply>
void applyToEntries(std::vector<Entry>& entries, const Has& has, const Apply& apply) {
    const bool isKnown =
        std::ranges::any_of(entries, [&](const Entry& entry) { return entry.program && has(*entry.program); });
    for (Entry& entry : entries) {
        if (entry.program && (!isKnown || has(*entry.program))) apply(*entry.program);
    }
}

auto hasInput(const std::string& name) {
    return [name](const Program& program) {
        return findNamed(program.inputs, resolveInputName(program, name)) != nullptr;
    };
}

std::vector<Entry> loadWithSettings(const std::filesystem::path& file, const ArtworkOptions& options) {
    if (scene::isScenePath(file)) return {{"scene", "scene", Artwork(file, options, printDiagnostic).program()}};
    std::vector<Entry> entries = loadEntries(file, options.load);
    for (const auto& [name, value] : options.settings) {
        applyToEntries(
            entries,
            [&](const Program& program) {
                return findNamed(program.parameters, resolveParameterName(program, name, ignoreDiagnostic)) != nullptr;
            },
            [&](Program& program) { setParameter(program, name, value, printDiagnostic); });
    }
    for (const auto& [name, path] : options.inputs) {
        applyToEntries(entries, hasInput(name), [&](Program& program) { setInput(program, name, path); });
    }
    for (const auto& [name, list] : options.reads) {
        applyToEntries(entries, hasInput(name), [&](Program& program) { setReadOptions(program, name, list); });
    }
    for (const Entry& entry : entries) {
        if (!entry.program || !entry.program->sound || !options.audio.empty() || !entry.program->soundtrack.empty())
            continue;
        checkSoundForCycle(*entry.program);
    }
    return entries;
}

int check(const CheckRequest& request) {
    bool isSound = true;
    Json described = Json::array();
    Json found = Json::array();
    std::vector<std::string> said;
    // Entry points of one file often share a fault.
    const auto sayOnce = [&](const std::vector<Diagnostic>& diagnostics) {
        for (const Diagnostic& diagnostic : diagnostics) {
            if (std::ranges::count(said, format(diagnostic)) == 0) printDiagnostic(diagnostic);
            said.push_back(format(diagnostic));
            isSound = isSound && diagnostic.severity != Severity::Error;
        }
    };
    for (const std::filesystem::path& file : request.files) {
        said.clear();
        try {
            if (request.isForXcode) {
                const std::vector<Diagnostic> findings = checkForXcode(file, request.artwork.load);
                sayOnce(findings);
                for (const Diagnostic& finding : findings) found.push_back(describe(finding));
                if (findings.empty() && !request.asJson)
                    fmt::print("{}: nothing found that Xcode refuses\n", file.string());
                continue;
            }
            for (const Entry& entry : loadWithSettings(file, request.artwork)) {
                sayOnce(entry.program ? entry.program->warnings : entry.errors);
                described.push_back(describe(entry, file));
                if (entry.program && !request.asJson) print(*entry.program, file);
            }
        } catch (const UsageError&) {
            throw;
        } catch (const Error& error) {
            sayOnce(error.diagnostics());
        }
    }
    const Json report = request.isForXcode ? Json{{"findings", found}} : Json{{"entries", described}};
    if (request.asJson) fmt::print("{}\n", report.dump(2, ' ', false, Json::error_handler_t::replace));
    return isSound ? 0 : 1;
}

}  // namespace

Subcommand checkCommand() {
    const auto request = std::make_shared<CheckRequest>();
    return {
        "check",
        "Compile, and list entry points, parameters and inputs",
        {{"Options",
          {{"FILE", "", "Shaders or scenes", [request](const std::string& text) { request->files.emplace_back(text); },
            Option::Count::OneOrMore},
           {"--json", "", "Prints the description as JSON", [request](const std::string&) { request->asJson = true; }},
           {"--xcode", "", "Reports only what Apple's compiler or SwiftUI would refuse in Metal files",
            [request](const std::string&) { request->isForXcode = true; }}}},
         shaderOptions(request->artwork)},
        {"kiln check week.metal", "kiln check --json Shaders/*.metal", "kiln check --xcode Ripple.metal"},
        [request] { return check(*request); },
    };
}

}  // namespace kiln
