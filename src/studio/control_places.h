#pragma once

#include <filesystem>
#include <string>
#include <vector>

// Where each control is, by its name, so that a script can drive the window whatever its layout.
namespace kiln::ui {

// For the item just drawn. The first of a name in each frame counts.
void nameControl(const std::string& name);
// For an item that is a row of equally wide fields.
void nameControls(const std::vector<std::string>& names);

// At the end of a frame. If they have changed, and `file` is not empty, it gets the middles of the controls as JSON.
// The pointer is among them, which tells a script that the window has caught up with it.
void saveControlPlaces(const std::filesystem::path& file);

}  // namespace kiln::ui
