#include "studio/live/viewport.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "studio/inspection.h"

namespace kiln {
namespace {

constexpr double progressPerNotch = 0.05;

// JavaScript's code for the key, which is what Shadertoy's keyboard texture is indexed by. 0 if it has none.
size_t browserKeyCode(SDL_Keycode key) {
    if (key >= SDLK_a && key <= SDLK_z) return key - SDLK_a + 'A';
    if (key >= SDLK_0 && key <= SDLK_9) return key;
    if (key >= SDLK_F1 && key <= SDLK_F12) return key - SDLK_F1 + 112;
    if (key >= SDLK_KP_1 && key <= SDLK_KP_9) return key - SDLK_KP_1 + 97;
    static const std::map<SDL_Keycode, size_t> others = {
        {SDLK_BACKSPACE, 8},   {SDLK_TAB, 9},           {SDLK_RETURN, 13},  {SDLK_LSHIFT, 16},
        {SDLK_RSHIFT, 16},     {SDLK_LCTRL, 17},        {SDLK_RCTRL, 17},   {SDLK_LALT, 18},
        {SDLK_ESCAPE, 27},     {SDLK_SPACE, 32},        {SDLK_PAGEUP, 33},  {SDLK_PAGEDOWN, 34},
        {SDLK_END, 35},        {SDLK_HOME, 36},         {SDLK_LEFT, 37},    {SDLK_UP, 38},
        {SDLK_RIGHT, 39},      {SDLK_DOWN, 40},         {SDLK_INSERT, 45},  {SDLK_DELETE, 46},
        {SDLK_KP_0, 96},       {SDLK_SEMICOLON, 186},   {SDLK_EQUALS, 187}, {SDLK_COMMA, 188},
        {SDLK_MINUS, 189},     {SDLK_PERIOD, 190},      {SDLK_SLASH, 191},  {SDLK_LEFTBRACKET, 219},
        {SDLK_BACKSLASH, 220}, {SDLK_RIGHTBRACKET, 221}};
    const auto known = others.find(key);
    return known == others.end() ? 0 : known->second;
}

// On whole pixels, so that a picture of full size is shown exactly.
ui::Area fitted(ui::Area area, Size shape, float scale) {
    const float zoom =
        std::min(area.size.x / static_cast<float>(shape.width), area.size.y / static_cast<float>(shape.height));
    const auto snapped = [&](float points) { return std::round(points * scale) / scale; };
    const ImVec2 size = {std::max(snapped(static_cast<float>(shape.width) * zoom), 1.0F),
                         std::max(snapped(static_cast<float>(shape.height) * zoom), 1.0F)};
    return {{snapped(area.corner.x + (area.size.x - size.x) / 2), snapped(area.corner.y + (area.size.y - size.y) / 2)},
            size};
}

}  // namespace

void Viewport::accept(PreviewResult result) {
    texture_.show(result.picture);
    const bool isAlike = result.moment.size == shown_.moment.size;
    seconds_ = isAlike ? std::lerp(seconds_, result.seconds, 0.1) : result.seconds;
    shown_ = std::move(result);
    // A press lasts until a picture has been made with it.
    if (viewing_.pointer && shown_.moment.pointer && shown_.moment.pointer->wasJustPressed) {
        viewing_.pointer->wasJustPressed = false;
    }
    viewing_.keys.justPressed &= ~shown_.moment.keys.justPressed;
}

void Viewport::draw(ui::Area area, Size exportSize, double exportScale, bool fillsArea) {
    const float scale = window_.scale();
    const ui::Area picture = fillsArea ? area : fitted(area, exportSize, scale);
    viewing_.size = {std::max(static_cast<int>(std::lround(picture.size.x * scale)), 1),
                     std::max(static_cast<int>(std::lround(picture.size.y * scale)), 1)};
    // As many points across as the export has, so that a SwiftUI effect is laid out the same.
    viewing_.pixelsPerPoint = exportScale * viewing_.size.width / exportSize.width;
    viewing_.exportSize = exportSize;
    viewing_.inspection = inspection;
    viewing_.isHidden = window_.isMinimized();

    const auto contents = [&] {
        ImGui::PushClipRect(area.corner, area.end(), false);
        ImGui::SetCursorScreenPos(picture.corner);
        ImGui::InvisibleButton("picture", picture.size);
        isHovered_ = ImGui::IsItemHovered();
        if (!picksPixels || ImGui::GetIO().KeyShift) trackPointer(picture);
        trackWheel();
        const WindowTexture& texture = isCovered_ ? coverTexture_ : texture_;
        const bool hasOwnShape = texture.id() && (isCovered_ || !inspection.buffer.empty());
        const ui::Area shown = hasOwnShape ? fitted(area, texture.size(), scale) : picture;
        if (texture.id()) ImGui::GetWindowDrawList()->AddImage(texture.id(), shown.corner, shown.end());
        if (picksPixels) trackPick(shown);
        ImGui::PopClipRect();
        if (isHovered_ && inspection.keepsFloats) drawProbe(shown);
    };
    ui::panel("viewport", area, contents,
              ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBackground);
    const bool onlyPicks = picksPixels && isHovered_ && !ImGui::GetIO().KeyShift;
    viewing_.isDragging =
        (ImGui::IsMouseDown(ImGuiMouseButton_Left) && !onlyPicks && !isPointerOnCode) || viewing_.progress != scrolled;
}

void Viewport::cover(const Picture* picture) {
    isCovered_ = picture != nullptr;
    if (picture) coverTexture_.show(*picture);
}

void Viewport::trackPick(ui::Area picture) {
    if (ImGui::IsItemActive() && !ImGui::GetIO().KeyShift) {
        const ImVec2 at = ImGui::GetMousePos();
        const float half = 0.5F / window_.scale();
        picked = {std::clamp((at.x + half - picture.corner.x) / picture.size.x, 0.0F, 1.0F),
                  std::clamp((at.y + half - picture.corner.y) / picture.size.y, 0.0F, 1.0F)};
    }
    if (!picked) return;
    const ImVec2 middle = {picture.corner.x + static_cast<float>((*picked)[0]) * picture.size.x,
                           picture.corner.y + static_cast<float>((*picked)[1]) * picture.size.y};
    ImGui::GetWindowDrawList()->AddCircle(middle, 7, theme::backdrop, 0, 4);
    ImGui::GetWindowDrawList()->AddCircle(middle, 7, theme::text, 0, 1.5F);
}

void Viewport::trackPointer(ui::Area picture) {
    const bool isDown = ImGui::IsItemActive();
    if (viewing_.pointer) viewing_.pointer->isDown = isDown;
    if (!isHovered_ && !isDown) return;
    const ImVec2 at = ImGui::GetMousePos();
    Pointer& pointer = viewing_.pointer ? *viewing_.pointer : viewing_.pointer.emplace();
    pointer.position = {(at.x - picture.corner.x) * window_.scale(), (picture.end().y - at.y) * window_.scale()};
    pointer.isDown = isDown;
    if (isDown) pointer.dragPosition = pointer.position;
    if (!ImGui::IsItemActivated()) return;
    pointer.clickPosition = pointer.position;
    pointer.wasJustPressed = wasClicked_ = true;
}

void Viewport::trackWheel() {
    const ImGuiIO& io = ImGui::GetIO();
    if (isHovered_ && io.MouseWheel != 0) {
        if (!scrolled) viewing_.progress = shown_.moment.progress;
        scrolled = std::clamp(scrolled.value_or(shown_.moment.progress) - io.MouseWheel * progressPerNotch, 0.0, 1.0);
    }
    if (!scrolled || !viewing_.progress || std::abs(*viewing_.progress - *scrolled) < 1e-4) {
        viewing_.progress = scrolled;
        return;
    }
    // It glides, as a page does.
    viewing_.progress = std::lerp(*scrolled, *viewing_.progress, std::exp(-std::min(io.DeltaTime, 0.05F) * 15.0));
    window_.redrawIn(0);
}

void Viewport::drawProbe(ui::Area picture) const {
    const Size size = shown_.floats.size;
    const ImVec2 at = ImGui::GetMousePos();
    const auto column = static_cast<int>(
        std::floor((at.x - picture.corner.x) / picture.size.x * static_cast<float>(size.width) + 1e-3F));
    const auto row = static_cast<int>(
        std::floor((at.y - picture.corner.y) / picture.size.y * static_cast<float>(size.height) + 1e-3F));
    if (column < 0 || column >= size.width || row < 0 || row >= size.height) return;
    const Color color = shown_.floats.at(static_cast<size_t>(row) * size.width + column);
    ImGui::BeginTooltip();
    ui::label(fmt::format("{}, {} from the bottom left", column, size.height - 1 - row), theme::faintText,
              theme::Font::Small);
    ui::label(fmt::format("r {: .6g}\ng {: .6g}\nb {: .6g}\na {: .6g}", color[0], color[1], color[2], color[3]),
              theme::text, theme::Font::Code);
    ImGui::EndTooltip();
}

void Viewport::pressKey(const KeyPress& press) {
    const size_t code = browserKeyCode(press.key);
    Keys& keys = viewing_.keys;
    if (code == 0 || press.isRepeat) return;
    keys.held[code] = press.isDown;
    if (!press.isDown) return;
    keys.justPressed[code] = true;
    keys.toggled.flip(code);
}

std::optional<std::array<double, 2>> Viewport::heldPlace(Size size) const {
    if (!viewing_.wasPressed()) return std::nullopt;
    const auto [x, y] = viewing_.pointer->dragPosition;
    return {{std::round(x * size.width / viewing_.size.width), std::round(y * size.height / viewing_.size.height)}};
}

void Viewport::fitRange() {
    inspection.range = rangeOfFloats(shown_.floats);
}

std::string Viewport::status() const {
    if (!texture_.id()) return "Compiling";
    if (shown_.isBehind) return fmt::format("Replaying, at {:.1f} s", shown_.moment.time);
    if (shown_.tracedSamples > 1)
        return fmt::format("{} × {}   {} samples", shown_.moment.size.width, shown_.moment.size.height,
                           shown_.tracedSamples);
    return fmt::format("{} × {}   {:.1f} ms", shown_.moment.size.width, shown_.moment.size.height, seconds_ * 1000);
}

}  // namespace kiln
