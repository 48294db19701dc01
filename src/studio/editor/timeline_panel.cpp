#include "studio/editor/timeline_panel.h"

#include "core/named.h"
#include "core/text.h"
#include "expression/key_edits.h"
#include "render/source_values.h"
#include "scene/animation/pose.h"
#include "studio/editor/fields.h"

namespace kiln::editor {
namespace {

constexpr size_t mostLanes = 200;
constexpr float controlsHeight = 32;
// A scene that does not say how long it is has this much room for more keys.
constexpr double leastLength = 5;

}  // namespace

float TimelinePanel::height(float windowHeight) const {
    // It stays the same, so that the view does not change its size as lanes come and go.
    constexpr size_t lanesInSight = 3;
    return session_.settings.showsTimeline ? Timeline::heightFor(lanesInSight, windowHeight) + controlsHeight : 0;
}

void TimelinePanel::run(double now) {
    const double seconds = now - std::exchange(now_, now);
    if (!session_.settings.showsTimeline) transport_.isPlaying = isHovered_ = false;
    if (!transport_.isPlaying) {
        transport_.time = session_.time();
    } else if (!session_.history().hasProposal()) {
        transport_.run(seconds);
        session_.setTime(transport_.rate.secondsAt(transport_.frame()));
    }
}

void TimelinePanel::togglePlaying() {
    session_.settings.showsTimeline = true;
    transport_.isPlaying = !transport_.isPlaying;
    now_ = Window::now();
}

void TimelinePanel::seek(double time) {
    transport_.time = std::max(time, 0.0);
    session_.setTime(transport_.time);
}

void TimelinePanel::step(int frames) {
    transport_.isPlaying = false;
    seek(transport_.rate.secondsAt(std::llround(session_.time() * transport_.rate.perSecond()) + frames));
}

void TimelinePanel::goToKey(int direction) {
    listLanes();
    if (const std::optional<double> time = neighbouringKey(lanes_, session_.time(), direction)) seek(*time);
}

void TimelinePanel::listLanes() {
    const std::shared_ptr<const Document>& document = session_.history().now().document;
    if (listed_ == document && listedSelection_ == session_.selection()) return;
    listed_ = document;
    listedSelection_ = session_.selection();
    transport_.length = lengthOf(*document).value_or(leastLength);
    formulas_ = formulasOf(*document, listedSelection_, mostLanes);
    const auto program = std::make_shared<const Program>(Program{.parameters = parametersOf(*document)});
    lanes_.clear();
    for (const OwnedFormula& owned : formulas_) {
        Lane lane{.name = owned.label, .isColor = owned.isColor};
        for (int number = 2; findNamed(lanes_, lane.name); ++number)
            lane.name = fmt::format("{} ({})", owned.label, number);
        if (const Expression* keys = findEditableKeys(*owned.formula.expression)) lane.keys = keysOf(*keys);
        lane.valueAt = [program, expression = owned.formula.expression, length = transport_.length](double time) {
            const Moment moment{.size = {1920, 1080}, .time = time, .progress = std::min(time / length, 1.0)};
            ParameterValues values = valuesAt(*program, moment);
            return evaluate(*expression, values);
        };
        lanes_.push_back(std::move(lane));
    }
}

TimelinePanel::Action TimelinePanel::drawControls() {
    Action action;
    if (ui::iconButton("rewind", ui::Icon::Rewind, "To the start (Shift+Left)")) action = [this] { seek(0); };
    ImGui::SameLine(0, 2);
    if (ui::iconButton("play", isPlaying() ? ui::Icon::Pause : ui::Icon::Play, "Play or pause (Space)"))
        togglePlaying();
    ImGui::SameLine(0, 14);
    session_.settings.startsKeys ^= ui::toggleButton("Auto-key", session_.settings.startsKeys,
                                                     "Whatever you change gets a key at this time (Shift+I)");
    ImGui::SameLine(0, 14);
    ui::label(fmt::format("{:.2f} s of", session_.time()), theme::faintText);
    ImGui::SameLine(250);
    ImGui::SetNextItemWidth(70);
    if (const auto text = ui::textField("##length", "", fmt::format("{:g}", transport_.length))) {
        action = [this, typed = ui::withDecimalPoint(*text, 1)] {
            Document document = session_.document();
            document.length = parseNumber(trim(typed));
            if (!trim(typed).empty() && !(document.length >= clipLength.min && document.length <= clipLength.max))
                fail("'{}' is not a length in seconds", typed);
            session_.apply(std::move(document));
        };
    }
    ui::tooltip("The length of the clip, in seconds. Left empty, it ends at the last key.");
    return action;
}

TimelinePanel::Action TimelinePanel::draw() {
    listLanes();
    isHovered_ =
        ImGui::IsWindowHovered(ImGuiHoveredFlags_ChildWindows | ImGuiHoveredFlags_AllowWhenBlockedByActiveItem);
    Action control = drawControls();
    const double length = session_.document().length.value_or(std::max(transport_.length + 1, leastLength));
    const TimelineEdits edits =
        timeline_.draw({.lanes = lanes_,
                        .time = session_.time(),
                        .length = std::max(length, session_.time()),
                        .rate = transport_.rate,
                        .loop = transport_.range,
                        .hint = "Turn on Auto-key, click a time above, and move something. I keys the selection."});
    if (edits.loop) transport_.range = edits.loop->length() > 0 ? edits.loop : std::nullopt;
    if (control) return control;
    return [this, edits] {
        if (!edits.complaint.empty()) fail("{}", edits.complaint);
        if (edits.seek) seek(*edits.seek);
        if (!edits.keys) return;
        const OwnedFormula& owned = formulas_.at(findNamed(lanes_, edits.keys->first) - lanes_.data());
        session_.proposeExactly({withKeys(session_.document(), owned, edits.keys->second), session_.selection()});
    };
}

}  // namespace kiln::editor
