#pragma once

#include "program/glsl_text.h"

namespace kiln {

struct IncludeRequest {
    std::string name;
    // Written with angle brackets.
    bool isSystem = false;
    std::shared_ptr<const SourceFile> from;
};

// Fails with the reason if there is no such file, or it may not be read.
using IncludeResolver = std::function<SourceFile(const IncludeRequest&)>;

using SourceFiles = std::vector<std::shared_ptr<const SourceFile>>;

struct Preprocessed {
    // With no comments and no directives.
    GlslText glsl;
    std::vector<std::filesystem::path> includedFiles;
};

// Runs GLSL's preprocessor over `files` in turn. `defines` are NAME or NAME=VALUE. The files' own #version and
// #extension lines are passed over.
Preprocessed preprocess(const SourceFiles& files, const std::vector<std::string>& defines,
                        const IncludeResolver& resolve);

}  // namespace kiln
