#pragma once

#include "dialect/load.h"

namespace kiln::glsl {

// The folders that paths inside a shader may lead to: its own, and those that the user named. Shaders are often
// downloaded, and must not be able to show what other files hold.
class Folders {
public:
    Folders(const std::filesystem::path& shader, const LoadOptions& options);

    // Looks beside the file `from`, then in the named folders. Nothing if it is in none; an error if it leads outside.
    std::optional<std::filesystem::path> find(const std::string& name, const std::filesystem::path& from,
                                              const Location& location = {}) const;
    // As find(), with an error if there is no such file.
    std::filesystem::path require(const std::string& name, const std::filesystem::path& from,
                                  const Location& location = {}) const;
    // As web toolchains resolve a name: with or without .glsl, in node_modules here or above, and from a named folder
    // if it begins with a slash.
    std::filesystem::path requireModule(const std::string& name, const std::filesystem::path& from) const;

private:
    bool contains(const std::filesystem::path& path) const;

    std::filesystem::path own_;
    std::vector<std::filesystem::path> named_;
};

}  // namespace kiln::glsl
