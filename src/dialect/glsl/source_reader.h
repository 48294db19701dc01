#pragma once

#include <map>

#include "dialect/glsl/folders.h"
#include "dialect/glsl/host.h"
#include "glsl/preprocessor.h"

namespace kiln::glsl {

// Preprocesses a shader's files as the web's toolchains do, within the folders that it may read.
class SourceReader {
public:
    SourceReader(const std::filesystem::path& shader, const LoadOptions& options);

    const Folders& folders() const { return folders_; }
    // Every file of the user's that has been read, the shader first.
    const std::vector<std::filesystem::path>& files() const { return files_; }

    Preprocessed read(const SourceFiles& files, std::vector<std::string> defines = {},
                      std::vector<std::string> hostDirectives = {});
    // With the host's macros and directives, and further `defines`.
    Preprocessed readFor(const Host& host, const SourceFiles& files, const std::vector<std::string>& defines = {});

private:
    std::shared_ptr<const SourceFile> include(const IncludeRequest& request);

    const LoadOptions& options_;
    Folders folders_;
    std::vector<std::filesystem::path> files_;
    std::map<std::string, std::shared_ptr<const SourceFile>> included_;
};

}  // namespace kiln::glsl
