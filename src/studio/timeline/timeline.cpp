#include "studio/timeline/timeline.h"

#include <algorithm>
#include <cmath>

#include "core/named.h"
#include "core/text.h"
#include "expression/evaluate.h"
#include "expression/key_edits.h"
#include "music/track.h"
#include "studio/failure.h"
#include "studio/timeline/easing_editor.h"
#include "studio/timeline/timeline_paint.h"
#include "studio/widgets.h"

namespace kiln {
namespace {

constexpr float namesWidth = 120;
constexpr float inspectorWidth = 220;
constexpr float rulerHeight = 20;
constexpr float waveformHeight = 36;
constexpr float laneHeight = 36;
constexpr float scrollbarRoom = 16;
// In points: how near the pointer must be to a key to take it, and a key to a beat to snap.
constexpr float keyReach = 8;

void setTypedValue(Key& key, const std::string& text, const Lane& lane) {
    Expression value = parseExpression(ui::withDecimalPoint(text, key.value.width), lane.rules);
    const auto isFinite = [](double number) { return std::isfinite(number); };
    if (value.width != key.value.width || !isConstant(value) || !std::ranges::all_of(evaluateConstant(value), isFinite))
        fail("this key takes {} fixed number{}", key.value.width, key.value.width == 1 ? "" : "s");
    key.value = std::move(value);
}

}  // namespace

float Timeline::heightFor(size_t lanes, float windowHeight) {
    constexpr float padding = 24;
    const float wanted =
        padding + rulerHeight + waveformHeight + (laneHeight + 2) * static_cast<float>(std::max<size_t>(lanes, 3));
    return std::floor(std::min(wanted, windowHeight * 0.42F));
}

double Timeline::snapped(double time, const TimelineModel& model) const {
    time = std::max(time, 0.0);
    if (snaps && model.track && !model.track->rhythm().isGuessed && !ImGui::GetIO().KeyCtrl) {
        const Rhythm& rhythm = model.track->rhythm();
        const double beat = rhythm.timeOfBeat(std::round(rhythm.beatAt(time)));
        if (beat >= 0 && std::abs(beat - time) <= keyReach * axis_.secondsPerPoint()) return roundedKeyTime(beat);
    }
    return model.rate.secondsAt(std::llround(time * model.rate.perSecond()));
}

TimelineEdits Timeline::draw(const TimelineModel& model) {
    TimelineEdits edits;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const ImVec2 room = ImGui::GetContentRegionAvail();
    const float lanesWidth = std::max(room.x - inspectorWidth, namesWidth + 2 * scrollbarRoom);
    // A clock that does not loop runs on past the length.
    double length = model.length * std::max(std::ceil(model.time / model.length), 1.0);
    for (const Lane& lane : model.lanes) length = std::max(length, lane.keys.empty() ? 0 : lane.keys.back().time);
    // It holds still under the pointer.
    if (!grip_) axis_.layOut(corner.x + namesWidth, lanesWidth - namesWidth - scrollbarRoom, length, model.time);

    ImGui::SetCursorScreenPos({corner.x, corner.y + rulerHeight + 4});
    snaps ^= ui::toggleButton("Snap", snaps, "Keys and loops snap to beats. Hold Ctrl to ignore the beats.");
    if (model.track && !model.track->rhythm().isGuessed) {
        ImGui::SameLine();
        ui::label(fmt::format("{:.0f} bpm", 60 / model.track->rhythm().secondsPerBeat), theme::faintText,
                  theme::Font::Small);
    }
    const float headerEnd = corner.y + rulerHeight + waveformHeight;
    ImGui::SetCursorScreenPos({axis_.left(), corner.y});
    ImGui::InvisibleButton(
        "header", {axis_.right() - axis_.left(), headerEnd - corner.y},
        ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
    steerHeader(model, edits);
    ImGui::PushClipRect({axis_.left(), corner.y}, {axis_.right() + 1, headerEnd}, true);
    ImGui::GetWindowDrawList()->AddRectFilled({axis_.left(), corner.y + rulerHeight}, {axis_.right(), headerEnd},
                                              theme::backdrop);
    if (model.track) paintWaveform(axis_, *model.track, corner.y + rulerHeight + 2, headerEnd - 2);
    if (model.track) paintBeats(axis_, *model.track, corner.y + rulerHeight, headerEnd);
    paintPlayhead(axis_, model, corner.y, headerEnd);
    paintRuler(axis_, model, corner.y, corner.y + rulerHeight);
    ImGui::PopClipRect();

    ImGui::SetCursorScreenPos({corner.x, headerEnd + 2});
    if (ImGui::BeginChild("lanes", {lanesWidth, 0})) {
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 2});
        for (const Lane& lane : model.lanes) drawLane(lane, model, edits);
        ImGui::PopStyleVar();
        if (model.lanes.empty()) {
            ImGui::SetCursorScreenPos({axis_.left(), headerEnd + 14});
            ui::note(model.hint);
        }
    }
    ImGui::EndChild();
    ImGui::SetCursorScreenPos({corner.x + lanesWidth, corner.y});
    if (ImGui::BeginChild("key", {0, 0}, false, ImGuiWindowFlags_NoScrollbar)) drawInspector(model, edits);
    ImGui::EndChild();
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) grip_.reset();
    isRemovalDue_ = false;
    return edits;
}

void Timeline::steerHeader(const TimelineModel& model, TimelineEdits& edits) {
    const ImGuiIO& io = ImGui::GetIO();
    if (ImGui::IsItemHovered() && io.MouseWheel != 0 && !io.KeyShift)
        axis_.zoom(std::pow(1.3, io.MouseWheel), io.MousePos.x);
    if (ImGui::IsItemHovered()) axis_.pan(60 * (io.MouseWheelH + (io.KeyShift ? io.MouseWheel : 0)));
    if (!ImGui::IsItemActive()) return loopAnchor_.reset();
    if (ImGui::IsMouseDown(ImGuiMouseButton_Middle)) return axis_.pan(io.MouseDelta.x);

    const double time = snapped(axis_.timeAt(std::clamp(io.MousePos.x, axis_.left(), axis_.right() - 1)), model);
    if (ImGui::IsItemActivated() && (io.KeyShift || ImGui::IsMouseDown(ImGuiMouseButton_Right))) loopAnchor_ = time;
    if (loopAnchor_) edits.loop = {std::min(time, *loopAnchor_), std::max(time, *loopAnchor_)};
    if (!loopAnchor_ && time != model.time) edits.seek = time;
}

void Timeline::drawLane(const Lane& lane, const TimelineModel& model, TimelineEdits& edits) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float bottom = corner.y + laneHeight;
    ImGui::PushID(lane.name.c_str());
    ImGui::InvisibleButton("lane", {axis_.right() - corner.x + keyReach, laneHeight});
    steerLane(lane, model, edits);
    ImGui::PopID();
    if (!ImGui::IsItemVisible()) return;

    const bool isSelected = selection_ && selection_->lane == lane.name;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    ImGui::PushClipRect(corner, {axis_.left() - keyReach, bottom}, true);
    list.AddText({corner.x, std::floor(corner.y + (laneHeight - ImGui::GetFontSize()) / 2)},
                 isSelected ? theme::accent : theme::text, lane.name.c_str());
    ImGui::PopClipRect();
    ImGui::PushClipRect({axis_.left(), corner.y}, {axis_.right() + 1, bottom}, true);
    list.AddRectFilled({axis_.left(), corner.y}, {axis_.right(), bottom}, theme::backdrop);
    if (model.track) paintBeats(axis_, *model.track, corner.y, bottom);
    ImGui::PopClipRect();
    // A key at either end shows whole.
    ImGui::PushClipRect({axis_.left() - keyReach, corner.y}, {axis_.right() + keyReach, bottom}, true);
    paintLane(axis_, lane, isSelected ? std::optional(selection_->key) : std::nullopt, corner.y, bottom);
    ImGui::PushClipRect({axis_.left(), corner.y}, {axis_.right() + 1, bottom}, true);
    paintPlayhead(axis_, model, corner.y, bottom);
    ImGui::PopClipRect();
    ImGui::PopClipRect();
}

void Timeline::steerLane(const Lane& lane, const TimelineModel& model, TimelineEdits& edits) {
    const float x = ImGui::GetMousePos().x;
    const double time = axis_.timeAt(x);
    edits.isSeekToKey = edits.isSeekToKey || ImGui::IsItemActive();
    if (ImGui::IsItemActivated()) {
        selection_.reset();
        const auto nearest =
            std::ranges::min_element(lane.keys, {}, [&](const Key& key) { return std::abs(key.time - time); });
        if (nearest != lane.keys.end() && std::abs(axis_.xOf(nearest->time) - x) <= keyReach) {
            selection_ = {lane.name, static_cast<size_t>(nearest - lane.keys.begin())};
            grip_ = nearest->time - time;
            edits.seek = nearest->time;
        } else if (!lane.keys.empty() && x >= axis_.left() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) {
            const double at = snapped(time, model);
            const Numbers value = shortened(evaluateKeysAt(keysExpression(lane.keys), at));
            edits.keys = {lane.name, withKey(lane.keys, at, constantExpression(value))};
            selection_ = {lane.name, keyAt(edits.keys->second, at).value()};
            edits.seek = at;
        }
    }
    const bool isDragged = ImGui::IsItemActive() && grip_ && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 3);
    if (!isDragged || !selection_ || selection_->key >= lane.keys.size()) return;
    std::vector<Key> moved = withKeyMoved(lane.keys, selection_->key, snapped(time + *grip_, model));
    if (moved[selection_->key].time == lane.keys[selection_->key].time) return;
    edits.seek = moved[selection_->key].time;
    edits.keys = {lane.name, std::move(moved)};
}

void Timeline::drawInspector(const TimelineModel& model, TimelineEdits& edits) {
    const Lane* lane = selection_ ? findNamed(model.lanes, selection_->lane) : nullptr;
    if (!lane || selection_->key >= lane->keys.size()) {
        if (!edits.keys) selection_.reset();
        if (!model.lanes.empty())
            ui::note("Click a key to edit it, and drag it to move it. Double-click a lane to add one.");
        ui::note(
            "On the ruler or the waveform: drag to scrub, Shift-drag to loop a range, and turn the wheel to zoom.");
        return;
    }
    const size_t index = selection_->key;
    std::vector<Key> keys = lane->keys;
    const float half = (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2;
    ImGui::SetNextItemWidth(half);
    if (const auto text = ui::textField("##time", "", fmt::format("{} s", keys[index].time))) {
        const std::optional<double> time =
            parseNumber(ui::withDecimalPoint(std::string(trim(replaceAll(*text, "s", ""))), 1));
        if (time) keys = withKeyMoved(std::move(keys), index, *time);
        if (!time) edits.complaint = fmt::format("'{}' is not a time in seconds", *text);
    }
    ui::tooltip("The key's time");
    ImGui::SameLine();
    ImGui::SetNextItemWidth(half);
    if (const auto text = ui::textField("##value", "", format(keys[index].value))) {
        if (const Failure failure = attempt([&] { setTypedValue(keys[index], *text, *lane); }))
            edits.complaint = failure.diagnostics.front().message;
    }
    ui::tooltip("The key's value");

    // Nothing leads into the first key.
    Easing& easing = keys[index].easing;
    ImGui::BeginDisabled(index == 0);
    if (std::string name = easingNames().at(static_cast<size_t>(easing.kind));
        ui::picker("##easing", easingNames(), name, half)) {
        const auto kind = static_cast<Easing::Kind>(std::ranges::find(easingNames(), name) - easingNames().begin());
        easing = kind == Easing::Kind::Bezier ? asBezier(easing) : Easing{kind};
    }
    ImGui::EndDisabled();
    ImGui::SameLine();
    isRemovalDue_ = ImGui::Button("Remove", {half, 0}) || isRemovalDue_;
    ui::tooltip("Remove this key (Delete)");
    const ImVec2 room = ImGui::GetContentRegionAvail();
    if (index > 0 && room.y > 20) editEasingCurve(easing, {room.x, std::min(room.y, 140.0F)});

    if (isRemovalDue_) {
        keys.erase(keys.begin() + static_cast<ptrdiff_t>(index));
        selection_.reset();
    }
    if (keys != lane->keys) edits.keys = {lane->name, std::move(keys)};
}

std::optional<double> neighbouringKey(const std::vector<Lane>& lanes, double time, int direction) {
    std::optional<double> nearest;
    for (const Lane& lane : lanes) {
        for (const Key& key : lane.keys) {
            const double ahead = (key.time - time) * direction;
            if (ahead > keyTimeGrain && (!nearest || ahead < (*nearest - time) * direction)) nearest = key.time;
        }
    }
    return nearest;
}

}  // namespace kiln
