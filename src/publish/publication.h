#pragma once

#include "core/source_file.h"
#include "program/episode.h"

namespace kiln {

struct Link {
    std::string label;
    std::string url;
};

struct Variation {
    std::string title;
    double start = 0;
    // NAME and VALUE.
    std::vector<std::pair<std::string, std::string>> settings;
    Location location;
};

// A file named stage-N-* beside the shader.
struct StageFile {
    int number = 0;
    std::filesystem::path path;
    // From the comment that opens it.
    std::string title;
    std::string text;
};

// What a shader's comments and the files beside it say about publishing it. Nothing is compiled to read it.
struct Publication {
    SourceFile source;
    Episode episode;
    // "Shader" or "Scene".
    std::string kind;
    std::string title;
    std::string summary;
    // As 2026-09-30, or empty.
    std::string date;
    std::vector<Link> links;
    bool hasIntro = true;
    // Empty for Kiln's title card.
    std::filesystem::path intro;
    std::vector<Variation> variations;
    std::vector<StageFile> stages;
    // Empty if there is none.
    std::filesystem::path prose;
};

// Throws at a malformed directive.
Publication readPublication(const std::filesystem::path& path);

// From @episode, or else from the file's name.
std::string titleOf(const Episode& episode, const std::filesystem::path& path);
// From @summary, or else the first paragraph of prose in the opening comments.
std::string readSummary(const SourceFile& source);

// Reads "Title | start | name=value ...".
Variation readVariation(std::string_view text, const Location& location);

// "Stage 2 · Noise", as a stage's first comment or a heading has it.
struct StageHeading {
    int number = 0;
    std::string title;
};
std::optional<StageHeading> readStageHeading(std::string_view text);

bool isShaderFile(const std::filesystem::path& path);
// Nothing unless it is a shader named stage-N-*.
std::optional<int> stageNumberOf(const std::filesystem::path& path);

}  // namespace kiln
