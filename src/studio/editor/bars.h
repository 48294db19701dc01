#pragma once

#include "studio/editor/tools.h"

// The strips round the view.
namespace kiln::editor {

inline constexpr float toolbarWidth = 52;

// The handles, and the shapes to add.
void drawToolbar(Tools& tools, const Settings& settings);
void drawSettingsBar(Settings& settings);
// The section plane, and how thin a place must be to be marked.
void drawInspectionBar(Session& session);
void drawStatusBar(const Tools& tools, const std::string& status);

}  // namespace kiln::editor
