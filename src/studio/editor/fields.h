#pragma once

#include <span>

#include "scene/animation/keyframes.h"
#include "scene/keys.h"
#include "studio/widgets.h"

// The rows that the editor's forms are made of. Each returns whether the user has changed the value.
namespace kiln::editor::fields {

// How a number follows a drag, and shows.
struct Dial {
    double perPoint = 0.01;
    scene::Limits limits;
    const char* format = "%.3f";
};

inline constexpr Dial shareDial = {0.004, scene::share, "%.2f"};
inline constexpr Dial angleDial = {0.5, scene::anyNumber, "%.1f°"};

// The numbers of a key that a field shows, from `first` on. With no number, a node's owner is the selection.
struct Binding {
    scene::Owner owner;
    const scene::Formulas* formulas = nullptr;
    std::string key;
    int first = 0;
};

// The next field is tinted where it has a formula, and keeps an expression that is typed into it. A field with no
// binding takes only the expression's present value.
void bindNext(scene::Owner owner, const scene::Formulas& formulas, std::string key, int first = 0);

// What has been typed into a number field, other than a plain number.
struct Typed {
    scene::Owner owner;
    scene::Formula formula;
    // If it is not empty, nothing else counts.
    std::vector<Diagnostic> errors;
};

// Before and after the fields of a frame. Expressions see the variables of this document, which outlives the frame.
void beginFrame(const scene::Document& document, double time);
std::optional<Typed> takeTyped();

// The name, with the rest of the line for the next item.
void row(std::string_view name, std::string_view tip = {});
// Returns whether it is open.
bool section(const char* title, bool startsOpen = true);

// A drag changes it, and a click lets a number or an expression be typed.
bool number(const char* name, double& value, const Dial& dial, std::string_view tip = {});
bool count(const char* name, int& value, int least, int most, std::string_view tip = {});
bool vector(const char* name, std::span<double> values, const Dial& dial, std::string_view tip = {});
bool vector(const char* name, scene::Vec3& values, const Dial& dial, std::string_view tip = {});
// `spare` points are left free at the end of the line.
bool color(const char* name, scene::Color& value, float spare = 0);
bool flag(const char* name, bool& value, std::string_view tip = {});
// Changes only when the typing is done.
bool text(const char* name, std::string& value, const char* hint = "", float spare = 0);
// A button for each label. Returns that which was clicked. `group` comes before each label in the control's name.
std::optional<int> buttons(const std::vector<std::string>& labels, const std::function<bool(int)>& isOn,
                           std::string_view group = {});
bool button(const std::string& label);

template <typename Choice>
bool choice(const char* name, Choice& value, const std::vector<std::string>& labels, std::string_view tip = {}) {
    if (*name != 0) row(name, tip);
    ImGui::PushID(name);
    const std::optional<int> clicked =
        buttons(labels, [&](int index) { return index == static_cast<int>(value); }, name);
    ImGui::PopID();
    if (clicked) value = static_cast<Choice>(*clicked);
    return clicked.has_value();
}

}  // namespace kiln::editor::fields
