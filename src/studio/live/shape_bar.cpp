#include "studio/live/shape_bar.h"

#include "artwork/screens.h"
#include "media/read/footage.h"

namespace kiln {
namespace {

struct Aspect {
    const char* name;
    Size size;
};

constexpr std::array<Aspect, 3> aspects = {{{"16:9", {1920, 1080}}, {"9:16", {1080, 1920}}, {"1:1", {1080, 1080}}}};
constexpr float leastWidthForShapeButtons = 1100;

Size sizeOfInput(const std::filesystem::path& path) {
    if (mediaKindOf(path) == MediaKind::Still) return readPicture(path).size;
    const std::optional<Size> size = measureFootage(path, {}).size;
    if (!size) fail("'{}' is a sound, which has no size", path.filename().string());
    return *size;
}

void drawShapeButtons(const LiveSession& session, ExportForm& form, bool& fillsView) {
    const Size size = form.options(0, 0).size;
    for (const Aspect& aspect : aspects) {
        const bool isChosen = !fillsView && size.width * aspect.size.height == size.height * aspect.size.width;
        const bool isClicked =
            ui::toggleButton(aspect.name, isChosen, "The aspect ratio of the picture and of exports");
        ImGui::SameLine(0, 2);
        if (!isClicked) continue;
        fillsView = false;
        // A simulation runs at this size, which may have been chosen to keep it quick.
        const int side = keepsExportSize(session) ? std::min(size.width, size.height) : 1080;
        const auto scaled = [&](int length) { return length == 1080 ? side : (length * side / 1080 + 1) / 2 * 2; };
        form.setSize({scaled(aspect.size.width), scaled(aspect.size.height)});
    }
    fillsView ^= ui::toggleButton("Fill", fillsView, "Fill the view, at any aspect ratio");
}

// Returns whether one was chosen.
bool drawSizeItems(const Program& program, ExportForm& form, ui::Toast& toast) {
    bool isChosen = false;
    for (const Screen& screen : screens()) {
        const std::string detail =
            fmt::format("{} × {} at {}×", screen.pixels.width, screen.pixels.height, screen.pixelsPerPoint);
        if (!ImGui::MenuItem(screen.name.c_str(), detail.c_str())) continue;
        form.setSize(screen.pixels);
        form.setScale(screen.pixelsPerPoint);
        isChosen = true;
    }
    for (const Input& input : program.inputs) {
        if (!ImGui::MenuItem(("As the input " + input.name).c_str(), nullptr, false, !input.path.empty())) continue;
        toast.sayIfFails([&] { form.setSize(sizeOfInput(input.path)); });
        isChosen = true;
    }
    return isChosen;
}

}  // namespace

bool keepsExportSize(const LiveSession& session) {
    return session.program() && dependsOnSize(*session.program());
}

void drawShapeBar(const LiveSession& session, ExportForm& form, ui::Toast& toast, bool& fillsView) {
    const Program* program = session.program();
    const bool isNarrow = ImGui::GetWindowWidth() < leastWidthForShapeButtons;
    const bool hasSizes = program && (!program->inputs.empty() || program->alpha == Alpha::Premultiplied);
    ImGui::SameLine(0, 20);
    if (!isNarrow) drawShapeButtons(session, form, fillsView);
    if (!isNarrow && !hasSizes) return;
    if (!isNarrow) ImGui::SameLine(0, 2);
    if (ui::toggleButton("Size", false, "The size of the picture and of exports")) ImGui::OpenPopup("sizes");
    if (!ImGui::BeginPopup("sizes")) return;
    if (isNarrow) drawShapeButtons(session, form, fillsView);
    if (hasSizes && drawSizeItems(*program, form, toast)) fillsView = false;
    ImGui::EndPopup();
}

}  // namespace kiln
