#pragma once

#include "studio/editor/prompts.h"
#include "studio/window.h"

namespace kiln::editor {

// Shows prompts, one at a time, over everything else.
class Dialogs {
public:
    // Returns what the user's answer calls for, once they have given it.
    std::function<void()> draw(Prompts& prompts, const std::optional<KeyPress>& press);

private:
    std::function<void()> drawQuestion(const Question& question, SDL_Keycode key);
    std::function<void()> drawPathRequest(const PathRequest& request, SDL_Keycode key);
    void enter(const std::filesystem::path& folder, const PathRequest& request);

    // Empty while no path is being asked for.
    std::filesystem::path folder_;
    // Folders end in a slash.
    std::vector<std::string> entries_;
    std::string name_;
    bool wantsFocus_ = false;
};

}  // namespace kiln::editor
