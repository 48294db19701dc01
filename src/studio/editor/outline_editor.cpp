#include <algorithm>

#include "studio/editor/forms.h"
#include "studio/editor/paint.h"

namespace kiln::editor {
namespace {

constexpr float canvasHeight = 150;
constexpr double reach = 9;

// Between the outline's space and the canvas. It holds still while a point is dragged.
struct Fit {
    Vec2 middle{0};
    Vec2 zoom{1};
};

Fit fitOf(const std::vector<Vec2>& points, bool isRevolved, const Vec2& size) {
    Box box;
    for (const Vec2& point : points) box.include(Vec3(point, 0));
    if (isRevolved) box.low.x = 0;
    const Vec2 room = (size - 30.0) / glm::max(Vec2(box.size()), minLength);
    // An extruded outline is seen from above, with Z towards the viewer.
    return {box.centre(), std::min(room.x, room.y) * Vec2(1, isRevolved ? -1 : 1)};
}

// The index whose `distance` is least and within reach.
std::optional<size_t> nearest(size_t count, const std::function<double(size_t)>& distance) {
    std::optional<size_t> found;
    double least = reach;
    for (size_t index = 0; index < count; ++index) {
        if (distance(index) >= least) continue;
        least = distance(index);
        found = index;
    }
    return found;
}

}  // namespace

bool drawOutlineEditor(std::vector<Vec2>& points, bool isRevolved, const fields::Dial& dial) {
    // There is one such editor on show at a time.
    static Fit fit;
    static size_t chosen = 0;
    static bool isHeld = false;

    const std::vector<Vec2> before = points;
    const Vec2 corner = placeOf(ImGui::GetCursorScreenPos());
    const Vec2 size = {ImGui::GetContentRegionAvail().x, canvasHeight};
    ImGui::InvisibleButton("outline", pointOf(size));
    ui::tooltip("Drag a point. Click an edge to add one, and right-click one to remove it.");
    if (!ImGui::IsItemActive()) fit = fitOf(points, isRevolved, size);
    const auto placeAt = [&](size_t index) {
        return size / 2.0 + (points[index % points.size()] - fit.middle) * fit.zoom;
    };
    const Vec2 pointer = placeOf(ImGui::GetMousePos()) - corner;
    const Vec2 pointed = glm::round(((pointer - size / 2.0) / fit.zoom + fit.middle) * 1000.0) / 1000.0;

    const auto point = nearest(points.size(), [&](size_t index) { return glm::distance(placeAt(index), pointer); });
    if (ImGui::IsItemActivated()) {
        const auto edge = nearest(points.size(), [&](size_t index) {
            return Stroke{{placeAt(index), placeAt(index + 1)}}.distanceTo(pointer);
        });
        const bool adds = !point && edge && points.size() < maxPolygonPoints;
        isHeld = point || adds;
        if (isHeld) chosen = adds ? *edge + 1 : *point;
        if (adds) points.insert(points.begin() + static_cast<ptrdiff_t>(chosen), pointed);
    }
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right) && point && points.size() > 3)
        points.erase(points.begin() + static_cast<ptrdiff_t>(*point));
    chosen = std::min(chosen, points.size() - 1);
    if (isHeld && ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 2)) points[chosen] = pointed;

    ImGui::GetWindowDrawList()->AddRectFilled(pointOf(corner), pointOf(corner + size), theme::backdrop, 4);
    const double axis = size.x / 2 - fit.middle.x * fit.zoom.x;
    Strokes strokes = {{.ink = Ink::Plain}};
    for (size_t index = 0; index <= points.size(); ++index) strokes[0].points.push_back(placeAt(index));
    if (isRevolved) strokes.insert(strokes.begin(), {{{axis, 0}, {axis, size.y}}, Ink::Y, 1});
    for (size_t index = 0; index < points.size(); ++index) {
        const Vec2 at = placeAt(index);
        strokes.push_back({{at + Vec2(-3, 0), at + Vec2(0, -3), at + Vec2(3, 0), at + Vec2(0, 3)},
                           index == chosen ? Ink::Solid : Ink::Plain,
                           1.5,
                           Stroke::Fill::Full});
    }
    ImGui::PushClipRect(pointOf(corner), pointOf(corner + size), true);
    paint(strokes, corner);
    ImGui::PopClipRect();

    std::array numbers = {points[chosen].x, points[chosen].y};
    fields::vector("Point", numbers, dial, isRevolved ? "Radius and height" : "X and Z");
    points[chosen] = {numbers[0], numbers[1]};
    return points != before;
}

}  // namespace kiln::editor
