#include "media/lettering/lettering.h"

#include <algorithm>
#include <cstring>
#include <map>

#include "core/encoding.h"
#include "core/notes.h"
#include "media/lettering/text_layout.h"

namespace kiln {
namespace {

// On each side, as a share of the shorter one.
constexpr double letteringMargin = 0.07;

void warnOfMissingFont(const TextLayout& layout, const Caption& caption) {
    if (pango_layout_get_unknown_glyphs_count(layout.get()) > 0) {
        reportOnce(
            warning("no installed font has every letter of '{}', so it shows boxes; the package fonts-noto has "
                    "most scripts",
                    printable(caption.text)));
    }
    if (const char* family = missingFamilyOf(layout))
        reportOnce(warning("the font '{}' is not installed, so another takes its place", family));
}

void drawShadow(cairo_t* pen, const TextLayout& layout, double em, double opacity) {
    constexpr int rings = 4;
    pango_cairo_layout_path(pen, layout.get());
    cairo_set_line_join(pen, CAIRO_LINE_JOIN_ROUND);
    cairo_set_source_rgba(pen, 0, 0, 0, 0.16 * opacity);
    for (int ring = 1; ring <= rings; ++ring) {
        cairo_set_line_width(pen, 0.04 * em * ring);
        cairo_stroke_preserve(pen);
    }
    cairo_new_path(pen);
}

// `taken` is the height of those already drawn in the same place, which this one goes beside.
void drawCaption(const Canvas& canvas, const Caption& caption, double opacity, Size size, double& taken) {
    const LetteringStyle& style = caption.style;
    const double unit = std::min(size.width, size.height);
    const double margin = letteringMargin * unit;
    const double room = size.height - 2 * margin;
    const auto layOut = [&](double pixels) {
        return layOutText(canvas, printable(caption.text), style.font.c_str(), pixels, size.width - 2 * margin);
    };
    double em = style.size * unit;
    TextLayout layout = layOut(em);
    while (heightOf(layout) > room && em > 1) layout = layOut(em *= 0.9);
    pango_layout_set_alignment(layout.get(), style.across < 0.5   ? PANGO_ALIGN_LEFT
                                             : style.across > 0.5 ? PANGO_ALIGN_RIGHT
                                                                  : PANGO_ALIGN_CENTER);
    warnOfMissingFont(layout, caption);

    const double top = margin + (room - heightOf(layout)) * style.down + (style.down > 0.5 ? -taken : taken);
    taken += heightOf(layout);
    cairo_t* pen = canvas.pen.get();
    const auto [red, green, blue, alpha] = style.color;
    cairo_move_to(pen, margin, top);
    if (style.hasShadow) drawShadow(pen, layout, em, opacity * alpha);
    cairo_move_to(pen, margin, top);
    cairo_set_source_rgba(pen, red, green, blue, opacity * alpha);
    pango_cairo_show_layout(pen, layout.get());
}

// Cairo's pixels are words of premultiplied ARGB.
Picture pictureOf(const Canvas& canvas, Size size) {
    cairo_surface_flush(canvas.surface.get());
    const unsigned char* words = cairo_image_surface_get_data(canvas.surface.get());
    Picture picture(size, false);
    for (size_t i = 0; i < picture.pixelCount(); ++i) {
        uint32_t word = 0;
        std::memcpy(&word, words + i * sizeof word, sizeof word);
        if (word == 0) continue;
        const auto alpha = static_cast<float>(word >> 24);
        const auto straight = [&](int shift) { return static_cast<float>(word >> shift & 255) / alpha; };
        picture.set(i, {straight(16), straight(8), straight(0), alpha / 255});
    }
    return picture;
}

}  // namespace

double Caption::opacityAt(double time) const {
    // A frame's time is often a hair short of the time that was written.
    constexpr double slack = 1e-7;
    if (time + slack < from || time + slack >= to) return 0;
    return style.fade > 0 ? std::clamp(std::min(time - from, to - time) / style.fade, 0.0, 1.0) : 1;
}

Picture drawCaptions(const std::vector<Caption>& captions, double time, Size size) {
    const Canvas canvas(size);
    useGreyUnhintedLetters(canvas);
    std::map<std::pair<double, double>, double> taken;
    for (const Caption& caption : captions) {
        if (const double opacity = caption.opacityAt(time); opacity > 0)
            drawCaption(canvas, caption, opacity, size, taken[{caption.style.across, caption.style.down}]);
    }
    return pictureOf(canvas, size);
}

}  // namespace kiln
