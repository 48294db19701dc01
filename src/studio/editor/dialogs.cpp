#include "studio/editor/dialogs.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

#include "core/source_file.h"
#include "core/text.h"
#include "studio/widgets.h"

namespace kiln::editor {
namespace {

namespace fs = std::filesystem;

constexpr float dialogWidth = 480;
constexpr float buttonWidth = 104;

// Right-aligned, with the first at the far right. Returns that which was clicked.
std::optional<size_t> drawButtons(const std::vector<std::string>& labels) {
    std::optional<size_t> clicked;
    ImGui::Dummy({0, 4});
    ImGui::NewLine();
    for (size_t index = labels.size(); index-- > 0;) {
        ImGui::SameLine(ImGui::GetContentRegionMax().x + 6 - static_cast<float>(index + 1) * (buttonWidth + 6));
        ImGui::PushStyleColor(ImGuiCol_Button, index == 0 ? theme::dimAccent : theme::control);
        if (ImGui::Button(labels[index].c_str(), {buttonWidth, 0})) clicked = index;
        ImGui::PopStyleColor();
    }
    return clicked;
}

}  // namespace

std::function<void()> Dialogs::draw(Prompts& prompts, const std::optional<KeyPress>& press) {
    // A key that was meant for the frame before the dialog must not answer it.
    const bool isFresh = press && press->isDown && !press->isRepeat && press->modifiers == 0;
    const SDL_Keycode key = isFresh && ImGui::IsPopupOpen("dialog") ? press->key : SDLK_UNKNOWN;
    if (prompts.isWaiting() && !ImGui::IsPopupOpen("dialog")) ImGui::OpenPopup("dialog");
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({screen.x / 2, screen.y * 0.45F}, ImGuiCond_Always, {0.5F, 0.5F});
    ImGui::SetNextWindowSize({dialogWidth, 0});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {20, 18});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowRounding, 8);
    const bool isOpen =
        ImGui::BeginPopupModal("dialog", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    ImGui::PopStyleVar(2);
    if (!isOpen) return nullptr;

    std::function<void()> action;
    if (!prompts.questions.empty()) {
        action = drawQuestion(prompts.questions.front(), key);
        if (action) prompts.questions.pop_front();
    } else if (prompts.path) {
        action = drawPathRequest(*prompts.path, key);
        if (action) prompts.path.reset();
        if (action) folder_.clear();
    }
    if (action || !prompts.isWaiting()) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return action;
}

std::function<void()> Dialogs::drawQuestion(const Question& question, SDL_Keycode key) {
    ui::label(question.title, theme::text, theme::Font::Strong);
    ImGui::PushTextWrapPos();
    ui::label(question.text, theme::faintText);
    ImGui::PopTextWrapPos();
    std::vector<std::string> labels;
    labels.reserve(question.answers.size());
    for (const Answer& answer : question.answers) labels.push_back(answer.label);
    std::optional<size_t> chosen = drawButtons(labels);
    if (key == SDLK_RETURN || key == SDLK_KP_ENTER) chosen = 0;
    if (key == SDLK_ESCAPE) chosen = labels.size() - 1;
    for (size_t index = 0; index < labels.size(); ++index) {
        if (key == lowerCase(labels[index]).front()) chosen = index;
    }
    return chosen ? question.answers[*chosen].act : nullptr;
}

void Dialogs::enter(const fs::path& folder, const PathRequest& request) {
    folder_ = (folder / "").lexically_normal();
    entries_.clear();
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_, ignored)) {
        const std::string name = entry.path().filename();
        if (name.starts_with('.')) continue;
        if (entry.is_directory(ignored)) {
            entries_.push_back(name + '/');
        } else if (std::ranges::count(request.extensions, extensionOf(name)) > 0) {
            entries_.push_back(name);
        }
    }
    std::ranges::sort(entries_, {},
                      [](const std::string& name) { return std::pair(!name.ends_with('/'), lowerCase(name)); });
    if (folder_.has_relative_path()) entries_.insert(entries_.begin(), "../");
    wantsFocus_ = true;
}

std::function<void()> Dialogs::drawPathRequest(const PathRequest& request, SDL_Keycode key) {
    if (folder_.empty()) {
        enter(request.suggested.parent_path(), request);
        name_ = request.suggested.filename();
    }
    ui::label(request.title, theme::text, theme::Font::Strong);
    ui::note(folder_.string());
    bool isChosen = false;
    std::optional<std::string> entered;
    ImGui::PushStyleColor(ImGuiCol_ChildBg, theme::backdrop);
    ImGui::BeginChild("entries", {0, 220}, false, ImGuiWindowFlags_AlwaysUseWindowPadding);
    for (const std::string& entry : entries_) {
        ImGui::PushID(&entry);
        if (ImGui::Selectable("", entry == name_, ImGuiSelectableFlags_AllowDoubleClick)) {
            (entry.ends_with('/') ? entered.emplace() : name_) = entry;
            isChosen = !entered && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
        }
        ImGui::SameLine();
        ui::label(entry, entry.ends_with('/') ? theme::faintText : theme::text);
        ImGui::PopID();
    }
    ImGui::EndChild();
    ImGui::PopStyleColor();
    if (std::exchange(wantsFocus_, false)) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-FLT_MIN);
    ImGui::InputTextWithHint("##name", "A name, or a full path", &name_, ImGuiInputTextFlags_AutoSelectAll);
    if (entered) enter(folder_ / *entered, request);

    const std::optional<size_t> clicked = drawButtons({request.verb, "Cancel"});
    if (clicked == 1U || key == SDLK_ESCAPE) return [] {};
    const bool isConfirmed = isChosen || clicked == 0U || key == SDLK_RETURN || key == SDLK_KP_ENTER;
    if (name_.empty() || !isConfirmed) return nullptr;
    const char* home = std::getenv("HOME");
    const fs::path path =
        (folder_ / (home && name_.starts_with("~/") ? home + name_.substr(1) : name_)).lexically_normal();
    if (std::error_code ignored; !is_directory(path, ignored)) return [act = request.act, path] { act(path); };
    enter(path, request);
    name_.clear();
    return nullptr;
}

}  // namespace kiln::editor
