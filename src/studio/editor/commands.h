#pragma once

#include "studio/editor/export_tab.h"
#include "studio/editor/filing.h"
#include "studio/editor/outliner.h"
#include "studio/editor/timeline_panel.h"
#include "studio/editor/tools.h"
#include "studio/widgets.h"

// Everything that a menu or a key can do, listed once for menus, shortcuts, tooltips and help.
namespace kiln::editor {

enum class Menu { File, Edit, Select, Object, View, Time };

struct Key {
    SDL_Keycode code = SDLK_UNKNOWN;
    int modifiers = 0;
};

struct Command {
    Menu menu = Menu::File;
    // An empty one is a line between items.
    std::string label;
    // The first is that which menus show.
    std::vector<Key> keys;
    std::function<void()> act;
    std::function<bool()> isEnabled = [] { return true; };
    std::function<bool()> isOn = [] { return false; };

    // As in "Ctrl+Shift+Z".
    std::string shortcut() const;
};

// What commands act on.
struct Workbench {
    Session& session;
    Tools& tools;
    Filing& filing;
    Outliner& outliner;
    TimelinePanel& timeline;
    std::function<void(ExportKind)> showExport;
    std::function<void()> showAddMenu;
    std::function<void()> showArrangeMenu;
    std::function<void()> showKeys;
    std::function<void()> close;
};

// `bench` must outlive them.
std::vector<Command> allCommands(const Workbench& bench);

// That which the key asks for, if it is enabled.
const Command* commandFor(const std::vector<Command>& commands, const KeyPress& press);

// By its extension: an SVG, a mesh, or code with a distance function.
std::optional<Shape> shapeOfFile(const std::filesystem::path& file);
void addShapeFile(Session& session, const std::filesystem::path& file);
void askForShapeFile(Session& session, Prompts& prompts);

}  // namespace kiln::editor
