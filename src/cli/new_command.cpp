#include "cli/common_options.h"
#include "cli/embedded.h"
#include "cli/values.h"
#include "core/output_file.h"
#include "core/source_file.h"
#include "core/text.h"

namespace kiln {
namespace {

struct Starter {
    std::string name;
    std::string extension;
    std::string_view text;
};

const std::vector<Starter>& starters() {
    static const std::vector<Starter> all = {
        {"episode", ".metal", embedded::episode_metal},     {"feedback", ".metal", embedded::feedback_metal},
        {"particles", ".metal", embedded::particles_metal}, {"raymarch", ".metal", embedded::raymarch_metal},
        {"swiftui", ".metal", embedded::swiftui_metal},     {"fragment", ".metal", embedded::fragment_metal},
        {"kernel", ".metal", embedded::kernel_metal},       {"shadertoy", ".glsl", embedded::shadertoy_glsl},
        {"webgl", ".frag", embedded::webgl_frag},           {"glslviewer", ".frag", embedded::glslviewer_frag},
        {"transition", ".glsl", embedded::transition_glsl}, {"isf", ".fs", embedded::isf_fs},
        {"scene", ".kiln", embedded::scene_kiln},
    };
    return all;
}

struct NewRequest {
    const Starter* starter = nullptr;
    std::filesystem::path file;
};

int create(NewRequest request) {
    const Starter& starter = *request.starter;
    std::filesystem::path& file = request.file;
    if (!file.has_extension()) file += starter.extension;
    // Metal and scenes are told by their extensions, and kinds of GLSL by their contents.
    const auto isDecisive = [](const std::string& extension) { return extension == ".metal" || extension == ".kiln"; };
    if (extensionOf(file) != starter.extension && (isDecisive(starter.extension) || isDecisive(extensionOf(file)))) {
        failUsage("the name of a new {} should end in {}", starter.name, starter.extension);
    }
    std::error_code ignored;
    if (std::filesystem::exists(std::filesystem::symlink_status(file, ignored)))
        fail("'{}' already exists", file.string());
    // If this fails, writing says why.
    std::filesystem::create_directories(file.parent_path(), ignored);
    writeFile(file, starter.text);
    fmt::print("Wrote {}\n", file.string());
    return 0;
}

}  // namespace

Subcommand newCommand() {
    const auto request = std::make_shared<NewRequest>();
    return {
        "new",
        "Write a file to start from",
        {{"Options",
          {{"KIND", "", join(namesOf(starters()), ", "),
            [request](const std::string& text) {
                request->starter = &starters().at(readChoice(text, namesOf(starters())));
            },
            Option::Count::Required},
           pathOption("FILE", "", "The file to write; an existing file is never replaced", request->file,
                      Option::Count::Required)}}},
        {"kiln new episode week.metal"},
        [request] { return create(*request); },
    };
}

}  // namespace kiln
