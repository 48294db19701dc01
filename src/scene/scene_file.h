#pragma once

#include "core/source_file.h"
#include "scene/document.h"

namespace kiln::scene {

inline constexpr size_t maxSceneBytes = size_t{256} << 20;

// By its extension.
bool isScenePath(const std::filesystem::path& path);

// Every node gets a new id. Keys that Kiln does not know are kept, with a warning.
Document parseScene(const SourceFile& source, const Reporter& report);
Document readScene(const std::filesystem::path& path, const Reporter& report);

// "#rrggbb" or "#rgb".
std::optional<Color> colorNamed(std::string text);

// With one more, or with another value for one. Fails as reading them from a file would.
std::vector<Variable> withVariable(std::vector<Variable> variables, const std::string& name, const std::string& value);

// One node to a line, without the keys that have their defaults. Numbers read back exactly.
std::string formatScene(const Document& document);

}  // namespace kiln::scene
