#include "studio/decimal_comma.h"

#include <imgui.h>

#include <algorithm>
#include <vector>

#include "core/text.h"

namespace kiln::ui {

bool withDecimalComma(const std::function<bool()>& drawField) {
    ImGuiIO& io = ImGui::GetIO();
    const std::vector<ImWchar> typed(io.InputQueueCharacters.begin(), io.InputQueueCharacters.end());
    std::ranges::replace(io.InputQueueCharacters, ImWchar{','}, ImWchar{'.'});
    static const auto readClipboard = io.GetClipboardTextFn;
    io.GetClipboardTextFn = [](void* backend) {
        static std::string pasted;
        const char* text = readClipboard(backend);
        pasted = replaceAll(text ? text : "", ",", ".");
        return pasted.c_str();
    };
    const bool result = drawField();
    io.GetClipboardTextFn = readClipboard;
    // The field that has the keyboard empties the queue. Otherwise the characters are for another.
    if (!io.InputQueueCharacters.empty()) std::ranges::copy(typed, io.InputQueueCharacters.begin());
    return result;
}

}  // namespace kiln::ui
