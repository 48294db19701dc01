#include <algorithm>

#include "scene/edit/points.h"
#include "scene/shapes/splines.h"
#include "studio/control_places.h"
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

bool drawOutlineEditor(Node& node, const fields::Dial& dial) {
    // There is one such editor on show at a time.
    static Fit fit;
    static size_t chosen = 0;
    static bool isHeld = false;

    std::vector<Vec2>& points = node.points;
    const bool isRevolved = node.shape == Shape::Revolve;
    const std::vector<Vec2> before = points;
    const Vec2 corner = placeOf(ImGui::GetCursorScreenPos());
    const Vec2 size = {ImGui::GetContentRegionAvail().x, canvasHeight};
    ImGui::InvisibleButton("outline", pointOf(size));
    ui::nameControl("Outline");
    ui::tooltip("Drag a point. Click an edge to add one, and right-click one to remove it.");
    if (!ImGui::IsItemActive()) fit = fitOf(curvedOutline(node), isRevolved, size);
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
        if (adds) insertPoint(node, chosen, Vec4(pointed, 0, 0));
    }
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right) && point) removePoint(node, *point);
    chosen = std::min(chosen, points.size() - 1);
    if (isHeld && ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 2)) points[chosen] = pointed;

    ImGui::GetWindowDrawList()->AddRectFilled(pointOf(corner), pointOf(corner + size), theme::backdrop, 4);
    const double axis = size.x / 2 - fit.middle.x * fit.zoom.x;
    Strokes strokes = {{.ink = Ink::Plain}};
    for (const Vec2& along : curvedOutline(node))
        strokes[0].points.push_back(size / 2.0 + (along - fit.middle) * fit.zoom);
    strokes[0].points.push_back(placeAt(0));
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
    fields::bindNext({Owner::Kind::Node}, node.formulas, "points", 2 * static_cast<int>(chosen));
    fields::vector("Point", numbers, dial, isRevolved ? "Radius and height" : "X and Z");
    points[chosen] = {numbers[0], numbers[1]};
    const auto number = static_cast<int>(chosen);
    bool isSmooth = std::ranges::binary_search(node.smooth, number);
    if (!fields::flag("Smooth", isSmooth, "The outline curves through this point")) return points != before;
    if (std::erase(node.smooth, number) == 0) node.smooth.insert(std::ranges::upper_bound(node.smooth, number), number);
    return true;
}

bool drawCurveEditor(Node& node, size_t chosen, const fields::Dial& dial) {
    chosen = std::min(chosen, node.controlPoints.size() - 1);
    ui::note(fmt::format("Point {} of {}. Shift+F shows them in the view.", chosen + 1, node.controlPoints.size()));
    Vec3 place = node.controlPoints[chosen];
    double radius = node.controlPoints[chosen].w;
    fields::bindNext({Owner::Kind::Node}, node.formulas, "points", 4 * static_cast<int>(chosen));
    bool isChanged = fields::vector("Point", place, dial);
    fields::bindNext({Owner::Kind::Node}, node.formulas, "points", 4 * static_cast<int>(chosen) + 3);
    isChanged |= fields::number("Radius", radius, {dial.perPoint, notNegative});
    node.controlPoints[chosen] = {place, radius};
    isChanged |= fields::flag("Closed", node.closed);
    if (node.controlPoints.size() <= 2 || !fields::button("Remove this point")) return isChanged;
    removePoint(node, chosen);
    return true;
}

}  // namespace kiln::editor
