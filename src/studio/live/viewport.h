#pragma once

#include "studio/live/live_session.h"
#include "studio/widgets.h"

namespace kiln {

// Shows the picture, and turns the pointer, the wheel and the keys over it into what the shader gets.
class Viewport {
public:
    explicit Viewport(Window& window) : window_(window), texture_(window), coverTexture_(window) {}

    void accept(PreviewResult result);
    // Fits the shape of `exportSize` into the area, or fills it. `exportScale` is the export's pixels to a point.
    void draw(ui::Area area, Size exportSize, double exportScale, bool fillsArea);
    void pressKey(const KeyPress& press);
    void releaseKeys() { viewing_.keys.held.reset(); }

    bool isHovered() const { return isHovered_; }
    bool takeClick() { return std::exchange(wasClicked_, false); }
    const Viewing& viewing() const { return viewing_; }
    // Where the pointer was last held down, in pixels from the bottom left of a picture of this size.
    std::optional<std::array<double, 2>> heldPlace(Size size) const;
    // The last frame's size and cost.
    std::string status() const;
    // To the values of the buffer that is on show.
    void fitRange();
    // Shows a picture of the debugger's in place of the shader's own, or with null, no longer.
    void cover(const Picture* picture);

    // A click then picks a pixel, and the shader gets the pointer only while Shift is held.
    bool picksPixels = false;
    // A drag there changes nothing in the picture.
    bool isPointerOnCode = false;
    // As shares of the picture, from its top left.
    std::optional<std::array<double, 2>> picked;
    Inspection inspection;
    // Where the wheel has taken @progress.
    std::optional<double> scrolled;

private:
    void trackPointer(ui::Area picture);
    void trackPick(ui::Area picture);
    void trackWheel();
    void drawProbe(ui::Area picture) const;

    Window& window_;
    WindowTexture texture_;
    WindowTexture coverTexture_;
    bool isCovered_ = false;
    PreviewResult shown_;
    double seconds_ = 0;
    Viewing viewing_;
    bool isHovered_ = false;
    bool wasClicked_ = false;
};

}  // namespace kiln
