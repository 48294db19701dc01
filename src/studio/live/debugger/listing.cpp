#include "studio/live/debugger/listing.h"

#include <algorithm>
#include <cmath>

#include "studio/widgets.h"

namespace kiln {
namespace {

constexpr float listingRow = 19;
constexpr float costWidth = 38;
constexpr float gutterWidth = 88;
constexpr float choiceSliderWidth = 130;
// With less room than this after the code, its values get a row of their own.
constexpr int leastValueColumns = 30;
constexpr double leastShareShown = 0.005;
constexpr ImU32 valueColor = IM_COL32(246, 170, 112, 255);
constexpr ImU32 valueGround = IM_COL32(240, 138, 60, 22);

ImU32 faded(ImU32 color, float opacity) {
    return (color & ~IM_COL32_A_MASK) | static_cast<ImU32>(opacity * 255) << IM_COL32_A_SHIFT;
}

// Draws the rows of one frame, from the top down.
class ListingPainter {
public:
    ListingPainter(const Annotations& annotations, ListingEvents& events)
        : annotations_(annotations), events_(events) {}

    float bottom() const { return y_ - origin_.y; }
    float characterWidth() const { return character_; }

    void drawLine(const debug::SourceLine& place, const CodeLine& code) {
        const debug::LineValues::Line* values = nullptr;
        if (annotations_.values && annotations_.values->lines().contains(place))
            values = &annotations_.values->lines().at(place);
        const auto findings = std::ranges::equal_range(
            annotations_.findings, place, {}, [](const debug::Finding& finding) { return finding.hazard.place; });
        const float indent = codeAt(code.pieces.empty() ? 0 : code.pieces.front().column + 2);
        const bool hasOwnRow =
            values && values->hasEverRun && (values->hasChoice || code.width + leastValueColumns > columns_);

        if (isVisible()) {
            drawCode(place, code, values && !values->hasRun ? 0.4F : 1);
            drawGutter(place, findings.empty() ? nullptr : &findings.front());
            if (values && !hasOwnRow) drawValues(*values, codeAt(code.width + 2));
        }
        y_ += listingRow;
        if (hasOwnRow) {
            // A slider that is being dragged must live on while it is out of view.
            const float x = values->hasChoice ? drawChoice(place, values->choice, indent) : indent;
            if (isVisible()) drawValues(*values, x);
            y_ += listingRow;
        }
        for (const debug::Finding& finding : findings) {
            if (isVisible()) drawFinding(finding, indent);
            y_ += listingRow;
        }
    }

private:
    bool isVisible() const { return y_ + listingRow > window_.y && y_ < window_.y + ImGui::GetWindowHeight(); }
    float codeAt(int column) const { return origin_.x + gutterWidth + static_cast<float>(column) * character_; }
    float textY() const { return y_ + (listingRow - ImGui::GetFontSize()) / 2; }

    bool isHovered(float left, float right) const {
        return ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect({left, y_}, {right, y_ + listingRow});
    }

    static void showTip(const std::string& text) {
        ImGui::BeginTooltip();
        ImGui::PushTextWrapPos(440);
        ui::label(text, theme::text, theme::Font::Small);
        ImGui::PopTextWrapPos();
        ImGui::EndTooltip();
    }

    // Returns where it ends. What does not fit ends in an ellipsis.
    float drawRemark(std::string text, float x, ImU32 color, ImU32 ground) {
        const int room = std::max(static_cast<int>((right_ - x) / character_) - 1, 8);
        if (characterCount(text) > room) {
            while (characterCount(text) >= room || (text.back() & 0x80) != 0) text.pop_back();
            text += "…";
        }
        const float end = x + static_cast<float>(characterCount(text)) * character_;
        list_.AddRectFilled({x - 4, y_ + 1}, {end + 4, y_ + listingRow - 1}, ground, 3);
        list_.AddText({x, textY()}, color, text.c_str());
        return end;
    }

    void drawCode(const debug::SourceLine& place, const CodeLine& code, float opacity) {
        const auto watches = std::ranges::equal_range(annotations_.watches, place, {}, &debug::Watch::place);
        for (const CodePiece& piece : code.pieces) {
            const float left = codeAt(piece.column);
            const float right = codeAt(piece.column + characterCount(piece.text));
            if (left > right_) break;
            const auto watch = std::ranges::find_if(watches, [&](const debug::Watch& each) {
                return !piece.path.empty() && (each.name == piece.path || each.name == piece.path + "[]");
            });
            if (watch != watches.end()) {
                const bool isPinned = annotations_.pinned && *annotations_.pinned == *watch;
                if (isHovered(std::max(left, window_.x + gutterWidth), right)) events_.hovered = &*watch;
                if (isPinned || events_.hovered == &*watch)
                    list_.AddRectFilled({left - 2, y_ + 1}, {right + 2, y_ + listingRow - 1},
                                        isPinned ? theme::dimAccent : theme::hovered, 3);
            }
            list_.AddText({left, textY()}, faded(piece.color, opacity), piece.text.c_str());
        }
    }

    void drawGutter(const debug::SourceLine& place, const debug::Finding* finding) {
        const float left = window_.x;
        list_.AddRectFilled({left, y_}, {left + gutterWidth - 6, y_ + listingRow}, theme::panel);
        const std::string number = std::to_string(place.line);
        list_.AddText({left + gutterWidth - 18 - static_cast<float>(number.size()) * character_, textY()},
                      faded(theme::faintText, 0.6F), number.c_str());
        if (finding) list_.AddCircleFilled({left + gutterWidth - 11, y_ + listingRow / 2}, 3.5F, colorOf(*finding));

        const debug::Profile* profile = annotations_.profile;
        const double share = profile && profile->lines.contains(place) ? profile->lines.at(place) / profile->cost : 0;
        if (share < leastShareShown) return;
        const auto warmth = static_cast<float>(std::sqrt(share / hottest_));
        list_.AddRectFilled({left, y_ + 1}, {left + costWidth, y_ + listingRow - 1},
                            faded(theme::accent, 0.6F * warmth));
        const std::string percent = fmt::format("{:.0f}%", std::max(share * 100, 1.0));
        ImGui::PushFont(theme::font(theme::Font::Small));
        list_.AddText({left + costWidth - 4 - ImGui::CalcTextSize(percent.c_str()).x, textY()}, theme::text,
                      percent.c_str());
        ImGui::PopFont();
        if (!isHovered(left, left + costWidth)) return;
        std::string tip = fmt::format("This line is {} of the cost.", debug::formatShare(share));
        if (const auto loop = profile->loops.find(place); loop != profile->loops.end()) {
            tip += fmt::format(" Its loop runs {:.3g} iterations on average, and {} at most.",
                               loop->second.iterations / loop->second.entries, loop->second.mostIterations);
        }
        showTip(tip);
    }

    void drawValues(const debug::LineValues::Line& values, float x) {
        if (!values.hasEverRun && x + 12 * character_ < right_)
            drawRemark("not reached", x, faded(theme::faintText, 0.6F), 0);
        if (values.text.empty()) return;
        const float end = drawRemark(values.text, x, values.hasNan ? theme::error : valueColor, valueGround);
        if (isHovered(x, end) && end + 2 * character_ > right_) showTip(values.text);
    }

    float drawChoice(const debug::SourceLine& place, const debug::LineValues::Choice& choice, float x) {
        if (choice.count == 0) return x;
        const auto last = static_cast<double>(choice.count - 1);
        ImGui::SetCursorScreenPos({x - 4, y_});
        ImGui::PushID(place.line);
        const std::optional<double> held = ui::slider("choice", last > 0 ? static_cast<double>(choice.index) / last : 1,
                                                      {choiceSliderWidth, listingRow});
        ImGui::PopID();
        if (held) events_.choice = {place, std::llround(*held * last)};
        const std::string count = std::to_string(choice.count);
        const std::string label =
            fmt::format("{} {:>{}} of {}", choice.isLoop ? "iteration" : "call", choice.index + 1, count.size(), count);
        return drawRemark(label, x + choiceSliderWidth + 6, theme::faintText, 0) + 2 * character_;
    }

    static ImU32 colorOf(const debug::Finding& finding) {
        return finding.spoiltShare > 0 ? theme::error : theme::warning;
    }

    void drawFinding(const debug::Finding& finding, float x) {
        const std::string text =
            fmt::format("{}, in {} of {}s", describe(finding.hazard), debug::formatShare(finding.share), finding.unit);
        if (!isHovered(x, drawRemark(text, x, colorOf(finding), faded(colorOf(finding), 0.1F)))) return;
        showTip(fmt::format("{}.\nClick to go to that {}.", diagnosticOf(finding).message, finding.unit));
        if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) events_.example = &finding;
    }

    double hottestShare() const {
        double hottest = leastShareShown;
        if (!annotations_.profile) return hottest;
        for (const auto& [place, cost] : annotations_.profile->lines)
            hottest = std::max(hottest, cost / annotations_.profile->cost);
        return hottest;
    }

    const Annotations& annotations_;
    ListingEvents& events_;
    ImDrawList& list_ = *ImGui::GetWindowDrawList();
    ImVec2 window_ = ImGui::GetWindowPos();
    ImVec2 origin_ = ImGui::GetCursorScreenPos();
    float y_ = origin_.y;
    float character_ = ImGui::CalcTextSize("mmmmmmmmmmmmmmmmmmmm").x / 20;
    float right_ = window_.x + ImGui::GetWindowWidth() - ImGui::GetStyle().ScrollbarSize - 4;
    int columns_ = static_cast<int>((right_ - window_.x - gutterWidth) / character_);
    double hottest_ = hottestShare();
};

}  // namespace

void Listing::open(std::shared_ptr<const SourceFile> file) {
    if (file == file_) return;
    file_ = std::move(file);
    lines_ = highlight(file_);
}

ListingEvents Listing::draw(const Annotations& annotations) {
    ListingEvents events;
    ImGui::PushFont(theme::font(theme::Font::Code));
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    ListingPainter painter(annotations, events);
    int widest = 0;
    for (int line = 1; line <= std::ssize(lines_); ++line) {
        if (line == wantedLine_) ImGui::SetScrollY(std::max(painter.bottom() - ImGui::GetWindowHeight() / 4, 0.0F));
        painter.drawLine({file_, line}, lines_[line - 1]);
        widest = std::max(widest, lines_[line - 1].width);
    }
    // A window learns how far it can scroll only from a frame that has been drawn.
    if (ImGui::GetScrollMaxY() > 0 || painter.bottom() < ImGui::GetWindowHeight()) wantedLine_ = 0;
    ImGui::SetCursorScreenPos(corner);
    ImGui::Dummy({gutterWidth + static_cast<float>(widest + 1) * painter.characterWidth(), painter.bottom()});
    ImGui::PopFont();
    events.isClicked = events.hovered && ImGui::IsMouseClicked(ImGuiMouseButton_Left);
    return events;
}

}  // namespace kiln
