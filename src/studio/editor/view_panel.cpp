#include "studio/editor/view_panel.h"

#include <algorithm>

#include "studio/control_places.h"
#include "studio/editor/paint.h"

namespace kiln::editor {
namespace {

constexpr double compassRadius = 34;
constexpr double poleRadius = 9;
constexpr double pointsPerZoomStep = 30;
constexpr double secondsBetweenNotches = 0.2;

}  // namespace

void ViewPanel::trackPointer(ui::Area area) {
    session_.viewpoint.size = glm::max(placeOf(area.size), 1.0);
    const ImGuiIO& io = ImGui::GetIO();
    const Vec2 place = ImGui::IsMousePosValid() ? placeOf(io.MousePos) - placeOf(area.corner) : place_;
    const Vec2 step = place - std::exchange(place_, place);
    travelled_ += glm::length(step);
    if (drag_ == Drag::Orbit && travelled_ > clickSlack) session_.viewpoint.orbit(step);
    if (drag_ == Drag::Pan) session_.viewpoint.pan(step);
    if (drag_ == Drag::Zoom && step.y != 0) session_.viewpoint.zoom(-step.y / pointsPerZoomStep);
    tools_.move({place, io.KeyShift, io.KeyCtrl});
}

bool ViewPanel::isMoving() const {
    return drag_ != Drag::None || tools_.isBusy() || Window::now() < zoomedAt_ + secondsBetweenNotches;
}

void ViewPanel::beginDrag() {
    const ImGuiIO& io = ImGui::GetIO();
    button_ = static_cast<int>(std::ranges::find(io.MouseClicked, true) - io.MouseClicked);
    travelled_ = 0;
    const bool isOnCompass = glm::distance(place_, compassCentre()) < compassRadius + poleRadius;
    if (button_ == ImGuiMouseButton_Left && !io.KeyAlt && !isOnCompass) {
        drag_ = Drag::Tool;
        return tools_.press();
    }
    drag_ = io.KeyShift ? Drag::Pan : io.KeyCtrl ? Drag::Zoom : Drag::Orbit;
}

bool ViewPanel::handleButtons() {
    if (tools_.isBusy() && ImGui::IsMouseClicked(ImGuiMouseButton_Right)) {
        tools_.cancel();
    } else if (ImGui::IsItemActivated()) {
        beginDrag();
    }
    if (const float wheel = ImGui::GetIO().MouseWheel; wheel != 0 && ImGui::IsItemHovered() && !tools_.isBusy()) {
        session_.viewpoint.zoom(wheel);
        zoomedAt_ = Window::now();
    }
    if (drag_ == Drag::None || ImGui::IsMouseDown(button_)) return false;
    if (std::exchange(drag_, Drag::None) == Drag::Tool) {
        tools_.release();
        return false;
    }
    if (travelled_ > clickSlack) return false;
    if (button_ == ImGuiMouseButton_Right) return !std::exchange(tools_.placing, std::nullopt);
    if (const std::optional<Pole> pole = poleUnderPointer())
        session_.viewpoint.lookFrom(pole->axis, pole->depth < -0.999 ? -pole->side : pole->side);
    return false;
}

bool ViewPanel::draw(ui::Area area, const ViewPictures& pictures) {
    bool wantsMenu = false;
    const auto contents = [&] {
        ImGui::PushClipRect(area.corner, area.end(), false);
        ImGui::SetCursorScreenPos(area.corner);
        ImGui::InvisibleButton(
            "picture", pointOf(session_.viewpoint.size),
            ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
        if (pictures.texture().id())
            ImGui::GetWindowDrawList()->AddImage(pictures.texture().id(), area.corner, area.end());
        const Failure failure = attempt([&] {
            wantsMenu = handleButtons();
            paint(tools_.strokes(ImGui::IsItemHovered() && drag_ <= Drag::Tool), placeOf(area.corner));
        });
        if (!failure.diagnostics.empty()) {
            tools_.cancel();
            errors = failure.diagnostics;
        }
        drawCompass(placeOf(area.corner));
        drawCaptions(area);
        ImGui::PopClipRect();
    };
    ui::panel("view", area, contents,
              ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBackground);
    return wantsMenu;
}

Vec2 ViewPanel::compassCentre() const {
    return {session_.viewpoint.size.x - compassRadius - 24, compassRadius + 24};
}

// The farthest first.
std::vector<ViewPanel::Pole> ViewPanel::poles() const {
    const Projection projection = session_.projection();
    std::vector<Pole> all;
    for (int axis = 0; axis < 3; ++axis) {
        const Vec2 out = Vec2(projection.right()[axis], -projection.up()[axis]) * compassRadius;
        for (const int side : {1, -1})
            all.push_back({axis, side, compassCentre() + out * Vec2(side), projection.forward()[axis] * side});
    }
    std::ranges::sort(all, std::greater(), &Pole::depth);
    return all;
}

std::optional<ViewPanel::Pole> ViewPanel::poleUnderPointer() const {
    std::optional<Pole> found;
    for (const Pole& pole : poles()) {
        if (glm::distance(pole.place, place_) <= poleRadius) found = pole;
    }
    return found;
}

void ViewPanel::drawCompass(const Vec2& corner) const {
    const std::optional<Pole> lit = poleUnderPointer();
    for (const Pole& pole : poles()) {
        const auto ink = static_cast<Ink>(pole.axis);
        Stroke ball = disc(pole.place, pole.side > 0 ? poleRadius - 1 : poleRadius - 3, ink,
                           pole.side > 0 ? Stroke::Fill::Full : Stroke::Fill::Faint);
        ball.isLit = lit && lit->axis == pole.axis && lit->side == pole.side;
        if (pole.side > 0) paint({{{compassCentre(), pole.place}, ink, 2}}, corner);
        paint({ball}, corner);
        if (pole.side > 0) paintCentred({"XYZ"[pole.axis]}, corner + pole.place, theme::backdrop, theme::Font::Small);
    }
}

void ViewPanel::drawCaptions(ui::Area area) const {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const std::string readout = tools_.readout();
    const std::string caption = readout.empty() ? session_.viewpoint.name() : readout;
    const Vec2 start = placeOf(area.corner) + Vec2(18, 14);
    const Vec2 margin = {9, 5};
    list.AddRectFilled(pointOf(start - margin), pointOf(start + placeOf(ImGui::CalcTextSize(caption.c_str())) + margin),
                       IM_COL32(14, 13, 13, readout.empty() ? 110 : 220), 5);
    list.AddText(pointOf(start), theme::text, caption.c_str());
    ui::nameControl("caption: " + caption);
    if (!session_.document().nodes.empty() || tools_.placing) return;
    const Vec2 middle = placeOf(area.corner) + placeOf(area.size) * Vec2(0.5, 0.3);
    paintCentred("Pick a shape on the left, then click on the ground", middle, theme::text, theme::Font::Strong);
    paintCentred("A void cuts a hole. F1 lists the keys.", middle + Vec2(0, 26), colorOf(Ink::Plain, 0.7F));
}

}  // namespace kiln::editor
