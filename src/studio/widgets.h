#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/diagnostic.h"
#include "studio/theme.h"
#include "studio/window.h"

// What the live view and the editor are both made of. Text is shown as it is, never read as a format or a label.
namespace kiln::ui {

struct Area {
    ImVec2 corner;
    ImVec2 size;

    ImVec2 end() const { return {corner.x + size.x, corner.y + size.y}; }
    // Each removes a strip from this area and returns it.
    Area takeTop(float height);
    Area takeBottom(float height);
    Area takeLeft(float width);
    Area takeRight(float width);
};

// Draws `contents` in a fixed part of the window.
void panel(const char* id, Area area, const std::function<void()>& contents, ImGuiWindowFlags flags = 0,
           ImU32 color = theme::panel);

void focusNextField();

void label(std::string_view text, ImU32 color = theme::text, theme::Font font = theme::Font::Regular);
// Wrapped, small and faint.
void note(std::string_view text, ImU32 color = theme::faintText);
void heading(std::string_view text);
// For the item just drawn.
void tooltip(std::string_view text);

enum class Icon { Play, Pause, Rewind, StepBack, StepForward, Sound, Muted, Reset, Record };

bool iconButton(const char* id, Icon icon, std::string_view tip);
enum class KeyMark { NoKeys, BetweenKeys, OnKey };
// The diamond that sets or removes a key.
bool keyButton(const char* id, KeyMark mark);
void paintDiamond(ImVec2 middle, float reach, ImU32 color);
// Returns the text once it has been entered.
std::optional<std::string> textField(const char* id, const char* hint, std::string text);
// In a single number, a comma can only be a decimal point.
std::string withDecimalPoint(const std::string& text, int components);
// Returns whether it was clicked.
bool toggleButton(const char* text, bool isOn, std::string_view tip = {});
// A thin track with a knob at `share`, from 0 to 1. While it is held, returns where the pointer is along it.
std::optional<double> slider(const char* id, double share, ImVec2 size);
// Returns whether `chosen` has changed.
bool picker(const char* id, const std::vector<std::string>& choices, std::string& chosen, float width);

// Over the bottom of `area`, each with its source line and a caret.
void showDiagnostics(const std::vector<Diagnostic>& diagnostics, Area area);

struct Shortcut {
    SDL_Keycode key = SDLK_UNKNOWN;
    int modifiers = 0;
    std::string description;
    std::function<void()> act;
    bool repeats = false;

    // As in "Ctrl+Shift+Z".
    std::string keys() const;
};

// Does what the key asks, unless text is being typed. Returns whether it was a shortcut.
bool runShortcut(const std::vector<Shortcut>& shortcuts, const KeyPress& press);
// A table of the shortcuts, then of `gestures`, which are pairs of what to do and what it does.
void listShortcuts(const std::vector<Shortcut>& shortcuts,
                   const std::vector<std::pair<std::string, std::string>>& gestures);

// A message that goes away by itself.
class Toast {
public:
    void say(std::string text, ImU32 color = theme::text);
    // Does `action`, and says why if it fails.
    void sayIfFails(const std::function<void()>& action);
    void draw(Window& window, Area area) const;

private:
    std::string text_;
    ImU32 color_ = theme::text;
    double until_ = 0;
};

}  // namespace kiln::ui
