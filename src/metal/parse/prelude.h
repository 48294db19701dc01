#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kiln::metal {

struct PreludeFile {
    std::string path;
    std::string_view text;
};

// The first includes the others. Their paths exist only for Clang.
std::vector<PreludeFile> preludeFiles();

inline constexpr const char* appleHeaderFolder = "/<kiln>/include";
// The headers that __has_include finds. Most are empty, since the prelude has their contents.
std::vector<PreludeFile> appleHeaders();

// The macros that list the spellings of swizzles, as NAME=VALUE.
std::vector<std::string> swizzleMacros();

// One of Apple's headers, whose contents the prelude already has.
bool isCoveredByPrelude(std::string_view header);

}  // namespace kiln::metal
