#pragma once

#include <span>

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

// While it lives, fields show that they follow keys or an expression.
class Tint {
public:
    explicit Tint(bool isOn);
    Tint(const Tint&) = delete;
    ~Tint() { ImGui::PopStyleColor(); }
};

// The name, with the rest of the line for the next item.
void row(std::string_view name, std::string_view tip = {});
// Returns whether it is open.
bool section(const char* title, bool startsOpen = true);

// A drag changes it, and a click lets it be typed.
bool number(const char* name, double& value, const Dial& dial, std::string_view tip = {});
bool count(const char* name, int& value, int least, int most, std::string_view tip = {});
bool vector(const char* name, std::span<double> values, const Dial& dial, std::string_view tip = {});
bool vector(const char* name, scene::Vec3& values, const Dial& dial, std::string_view tip = {});
// `spare` points are left free at the end of the line.
bool color(const char* name, scene::Color& value, float spare = 0);
bool flag(const char* name, bool& value, std::string_view tip = {});
// Changes only when the typing is done.
bool text(const char* name, std::string& value, const char* hint = "");
// A button for each label. Returns that which was clicked.
std::optional<int> buttons(const std::vector<std::string>& labels, const std::function<bool(int)>& isOn);

template <typename Choice>
bool choice(const char* name, Choice& value, const std::vector<std::string>& labels, std::string_view tip = {}) {
    if (*name != 0) row(name, tip);
    ImGui::PushID(name);
    const std::optional<int> clicked = buttons(labels, [&](int index) { return index == static_cast<int>(value); });
    ImGui::PopID();
    if (clicked) value = static_cast<Choice>(*clicked);
    return clicked.has_value();
}

}  // namespace kiln::editor::fields
