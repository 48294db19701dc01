#include "studio/editor/menus.h"

#include <cctype>

#include "core/text.h"
#include "studio/control_places.h"
#include "studio/editor/fields.h"
#include "studio/editor/recent_files.h"

namespace kiln::editor {
namespace {

constexpr std::array menuNames = {"File", "Edit", "Select", "Object", "View", "Time"};

void listKey(const std::string& keys, const std::string& what) {
    const float left = ImGui::GetCursorPosX();
    ui::label(what, theme::text, theme::Font::Small);
    ImGui::SameLine();
    ImGui::SetCursorPosX(left + 124);
    ui::label(keys, theme::accent, theme::Font::Small);
}

}  // namespace

void Menus::drawItem(const Command& command) {
    if (command.label.empty()) return ImGui::Separator();
    if (ImGui::MenuItem(command.label.c_str(), command.shortcut().c_str(), command.isOn(), command.isEnabled()))
        action = command.act;
    ui::nameControl(command.label);
}

void Menus::drawItems(Menu menu) {
    for (const Command& command : commands) {
        if (command.menu != menu) continue;
        drawItem(command);
        if (command.label == "Open…") drawRecentFiles();
    }
}

void Menus::drawRecentFiles() {
    const bool isOpen = ImGui::BeginMenu("Open recent");
    if (!isOpen) return ui::nameControl("Open recent");
    const std::vector<std::filesystem::path> files = recentFiles();
    for (const std::filesystem::path& file : files) {
        ImGui::PushID(file.c_str());
        // ImGui would hide what follows two hashes.
        if (ImGui::MenuItem(replaceAll(file.filename().string(), "##", "# #").c_str(), file.parent_path().c_str()))
            action = [&filing = bench.filing, file] { filing.open(file); };
        ui::nameControl(file.filename());
        ImGui::PopID();
    }
    if (files.empty()) ImGui::MenuItem("None yet", nullptr, false, false);
    ImGui::EndMenu();
}

void Menus::drawBar() {
    if (!ImGui::BeginMenuBar()) return;
    for (size_t index = 0; index < menuNames.size(); ++index) {
        const auto menu = static_cast<Menu>(index);
        if (menu == Menu::Object && ImGui::BeginMenu("Add")) {
            drawAddItems();
            ImGui::EndMenu();
        }
        if (!ImGui::BeginMenu(menuNames[index])) {
            ui::nameControl(fmt::format("{} menu", menuNames[index]));
            continue;
        }
        drawItems(menu);
        ImGui::EndMenu();
    }
    ImGui::EndMenuBar();
}

void Menus::drawAddItems() {
    for (const ShapeChoice& choice : shapeChoices) {
        const std::string letter = {static_cast<char>(std::toupper(choice.key))};
        if (!ImGui::MenuItem(choice.label, letter.c_str()) && key != choice.key) continue;
        bench.tools.placing = choice.shape;
        ImGui::CloseCurrentPopup();
    }
    if (ImGui::MenuItem("SVG, mesh or code…", "F") || key == SDLK_f) {
        askForShapeFile(bench.session, prompts);
        ImGui::CloseCurrentPopup();
    }
    ImGui::Separator();
    bool& placesVoids = bench.session.settings.placesVoids;
    ImGui::MenuItem("As a void", "V", &placesVoids);
    if (key == SDLK_v) placesVoids = !placesVoids;
}

void Menus::drawArrangeItems() {
    Session& session = bench.session;
    if (session.selected().size() < 2) return ImGui::CloseCurrentPopup();
    ui::label(fmt::format("Line up with \"{}\", or space evenly", labelOf(*session.active()->node)), theme::faintText);
    for (int axis = 0; axis < 3; ++axis) {
        const std::string name = {"XYZ"[axis]};
        ImGui::PushID(axis);
        fields::row(name);
        if (const auto clicked =
                fields::buttons({"Low", "Middle", "High", "Distribute"}, [](int) { return false; }, name)) {
            action = [&session, axis, side = *clicked - 1] {
                session.apply(side > 1
                                  ? distributed(session.document(), session.selection(), axis)
                                  : aligned(session.document(), session.selection(), *session.active(), axis, side));
            };
        }
        ImGui::PopID();
    }
}

void Menus::drawContextItems() {
    for (const Command& command : commands) {
        for (const char* label : {"Add a shape…", "Copy", "Paste", "Duplicate", "Delete", "Rename"}) {
            if (command.label == label) drawItem(command);
        }
    }
    ImGui::Separator();
    drawItems(Menu::Object);
}

void Menus::drawKeyList(bool& isOpen) {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({screen.x / 2, screen.y / 2}, ImGuiCond_Always, {0.5F, 0.5F});
    isOpen = isOpen && key != SDLK_ESCAPE;
    constexpr ImGuiWindowFlags flags = ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoCollapse;
    if (ImGui::Begin("Keys", &isOpen, flags) && ImGui::BeginTable("keys", 5, ImGuiTableFlags_SizingFixedFit)) {
        for (size_t index = 0; index < menuNames.size(); ++index) {
            const auto menu = static_cast<Menu>(index);
            if (menu != Menu::Select) ImGui::TableNextColumn();
            ui::heading(menuNames[index]);
            for (const Command& command : commands) {
                if (command.menu == menu && !command.label.empty()) listKey(command.shortcut() + "    ", command.label);
            }
            if (menu != Menu::File) continue;
            ui::heading("Pointer");
            listKey("Middle or right drag    ", "Orbit");
            listKey("Shift and the same", "Pan");
            listKey("Wheel", "Zoom");
            listKey("Click, or drag a box", "Select");
            listKey("Shift+click", "Select more");
            listKey("Right click", "Menu");
        }
        ImGui::EndTable();
    }
    ImGui::End();
}

}  // namespace kiln::editor
