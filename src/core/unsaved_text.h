#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>

namespace kiln {

// What an editor holds of files, by their absolute paths. While a file is among them, it is read from here.
using UnsavedTexts = std::map<std::filesystem::path, std::string>;

void setUnsavedTexts(UnsavedTexts texts);
// Null if there never were any.
std::shared_ptr<const UnsavedTexts> unsavedTexts();

}  // namespace kiln
