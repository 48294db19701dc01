#include "publish/translate/episode_source.h"

#include <algorithm>

#include "core/text.h"
#include "publish/embedded.h"

namespace kiln {

namespace fs = std::filesystem;

namespace {

// The name between the quotes or the angle brackets, if the line is an #include.
std::optional<fs::path> includedName(std::string_view line) {
    const size_t open = line.find_first_of("\"<");
    if (open == std::string_view::npos || replaceAll(trim(line.substr(0, open)), " ", "") != "#include")
        return std::nullopt;
    const std::string_view rest = line.substr(open + 1);
    return rest.substr(0, rest.find_first_of("\">"));
}

std::vector<Definition> outlineAmong(const SourceFile& source, const std::vector<fs::path>& files,
                                     const std::vector<std::string>& defines) {
    LoadOptions options{.dialect = "metal", .defines = defines};
    for (const fs::path& file : files) options.includeFolders.push_back(fs::absolute(file).parent_path());
    return outlineOf(source, options);
}

// Joins the files that a program was read from into one text. Each goes in once, in place of its #include.
class Inliner {
public:
    explicit Inliner(const std::vector<fs::path>& files) : files_(files) {}

    std::string wholeText(const std::vector<std::string>& defines) {
        std::string text = textOf(files_[0]);
        // The other Metal files define what a header only declares, but for stages, which were merely searched.
        for (const fs::path& file : files_) {
            if (extensionOf(file) != ".metal" || done_.contains(file)) continue;
            const std::vector<Definition> definitions = outlineAmong(readSource(file), files_, defines);
            if (!findNamed(definitions, "shade")) text += textOf(file);
        }
        return text;
    }

private:
    // Beside the file that names it, or else in a folder that was named with -I.
    const fs::path* find(const fs::path& name, const fs::path& from) const {
        const auto beside = std::ranges::find_if(files_, [&](const fs::path& file) {
            std::error_code isAbsent;
            return fs::equivalent(file, from.parent_path() / name, isAbsent);
        });
        if (beside != files_.end()) return &*beside;
        const std::string ending = (fs::path("/") / name).lexically_normal();
        const auto elsewhere =
            std::ranges::find_if(files_, [&](const fs::path& file) { return ("/" + file.string()).ends_with(ending); });
        return elsewhere == files_.end() ? nullptr : &*elsewhere;
    }

    std::string textOf(const fs::path& file) {
        if (!done_.insert(file).second) return "";
        const std::string source = readSource(file).text;
        std::string text;
        for (const std::string_view line : split(source, '\n')) {
            const std::optional<fs::path> name = includedName(line);
            if (const fs::path* included = name ? find(*name, file) : nullptr) {
                text += textOf(*included);
            } else if (trim(line) != "#pragma once") {
                text.append(line).push_back('\n');
            }
        }
        return text;
    }

    const std::vector<fs::path>& files_;
    std::set<fs::path> done_;
};

std::string paramsStructure(const std::vector<Parameter>& parameters) {
    std::string text = "struct Params {\n";
    for (const Parameter& parameter : parameters) {
        ValueType element = parameter.type;
        const int length = std::exchange(element.arrayLength, 0);
        text += fmt::format("    {} {}{};\n", typeName(element), parameter.name,
                            length > 0 ? fmt::format("[{}]", length) : "");
    }
    return text + (parameters.empty() ? "    float unused;\n};\n\n" : "};\n\n");
}

}  // namespace

std::string hostArgumentsOf(const std::vector<Definition>& definitions, std::string_view function) {
    std::string arguments;
    for (const Definition& each : definitions) {
        if (each.parameterTypes.empty() || each.name != function || arguments.find('p') != std::string::npos) continue;
        arguments.clear();
        for (const std::string& type : each.parameterTypes) {
            if (type == "Uniforms") arguments += ", u";
            if (type == "Params") arguments += ", p";
        }
    }
    return arguments;
}

std::vector<Parameter> declaredParameters(const Program& program) {
    std::vector<Parameter> parameters = program.parameters;
    std::ranges::sort(parameters, {}, [](const Parameter& each) { return std::pair(each.location.line, each.name); });
    std::erase_if(parameters, [](const Parameter& each) { return each.location.line == 0; });
    return parameters;
}

EpisodeSource episodeSourceOf(const Program& program, const std::vector<std::string>& defines) {
    EpisodeSource episode{.text = Inliner(program.files).wholeText(defines)};
    episode.definitions =
        outlineAmong({program.files[0], program.files[0].string(), episode.text}, program.files, defines);
    for (const std::string& define : defines) {
        const size_t equals = define.find('=');
        episode.macros += fmt::format("#define {} {}\n", define.substr(0, equals),
                                      equals == std::string::npos ? "1" : define.substr(equals + 1));
    }
    if (!findNamed(episode.definitions, "Uniforms")) episode.structures += embedded::standalone_uniforms_metal;
    if (!findNamed(episode.definitions, "Params")) episode.structures += paramsStructure(declaredParameters(program));
    return episode;
}

}  // namespace kiln
