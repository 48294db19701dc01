#pragma once

#include "studio/editor/commands.h"

// Each draws into the current window, and sets `action` if the user asks for something.
namespace kiln::editor {

using Action = std::function<void()>;

struct Menus {
    const Workbench& bench;
    const std::vector<Command>& commands;
    Prompts& prompts;
    // The key that went down in this frame.
    SDL_Keycode key = SDLK_UNKNOWN;
    Action action;

    void drawBar();
    // Each shape goes by a letter.
    void drawAddItems();
    void drawContextItems();
    void drawArrangeItems();
    void drawKeyList(bool& isOpen);

private:
    void drawItem(const Command& command);
    void drawItems(Menu menu);
    void drawRecentFiles();
};

// As the Add menu and the toolbar have them.
struct ShapeChoice {
    Shape shape;
    const char* label;
    char key;
};

inline constexpr std::array<ShapeChoice, 13> shapeChoices = {{{Shape::Box, "Box", 'b'},
                                                              {Shape::Sphere, "Sphere", 's'},
                                                              {Shape::Cylinder, "Cylinder", 'c'},
                                                              {Shape::Torus, "Torus", 't'},
                                                              {Shape::Cone, "Cone", 'n'},
                                                              {Shape::Pyramid, "Pyramid", 'p'},
                                                              {Shape::Capsule, "Capsule", 'u'},
                                                              {Shape::Ellipsoid, "Ellipsoid", 'e'},
                                                              {Shape::Extrude, "Extruded outline", 'x'},
                                                              {Shape::Revolve, "Revolved outline", 'r'},
                                                              {Shape::Curve, "Curve", 'd'},
                                                              {Shape::Thread, "Thread", 'h'},
                                                              {Shape::Text, "Text", 'w'}}};

}  // namespace kiln::editor
