#include "dialect/input_directive.h"

#include "core/text.h"
#include "dialect/directives.h"
#include "dialect/glsl/folders.h"
#include "media/numbered_path.h"
#include "media/read/footage.h"
#include "program/read_options.h"

namespace kiln {
namespace {

// Numbered frames are held to the same folders as any other file.
std::filesystem::path findInputFile(const std::string& name, const SourceFile& source, const LoadOptions& options) {
    const glsl::Folders folders(source.path, options);
    if (const std::optional<std::filesystem::path> file = folders.find(name, source.path)) return *file;
    if (!hasNumberField(name))
        fail("'{}' is neither a file nor one of the options {}", name, join(readOptionNames(), ", "));
    std::filesystem::path pattern = source.path.parent_path() / name;
    const NumberedFrames frames = listNumberedFrames(pattern);
    for (int64_t i = 0; i < std::ssize(frames.files); ++i)
        folders.require(numberedPath(name, frames.firstNumber + i), source.path);
    return pattern;
}

void applyInputDirective(const Directive& directive, const SourceFile& source, const LoadOptions& load,
                         Program& program) {
    std::string_view rest = directive.text;
    const std::string_view name = takeWord(rest);
    const auto complain = [&](const std::string& message) {
        program.warnings.push_back({Severity::Warning, message + "; the line is ignored", directive.location});
    };
    Input* input = findNamed(program.inputs, name);
    if (!input) {
        // It may be prose, or be meant for another entry point of the file.
        if (program.kind == "episode" || nearestName(name, namesOf(program.inputs))) {
            complain(fmt::format("no input is named '{}'{}", name, suggestion(name, namesOf(program.inputs))));
        }
        return;
    }
    // With the name left in front, a line of options alone is taken whole.
    std::string_view nameAndPath = directive.text;
    const std::vector<std::string> options = takeReadOptions(nameAndPath);
    std::string_view file = trim(nameAndPath.substr(name.size()));
    takeReadOptions(file);
    try {
        if (!file.empty()) input->path = findInputFile(std::string(file), source, load);
    } catch (const Error& error) {
        return complain(error.diagnostics().front().message);
    }
    for (const std::string& option : options) setReadOptions(program, name, option);
}

}  // namespace

void applyInputDirectives(const SourceFile& source, const LoadOptions& options, Program& program) {
    for (const Directive& directive : findDirectives(source)) {
        if (directive.name == "input") applyInputDirective(directive, source, options, program);
    }
}

}  // namespace kiln
