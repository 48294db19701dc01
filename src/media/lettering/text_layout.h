// Pango and Cairo, with owners for what they make.
#pragma once

#include <pango/pangocairo.h>

#include <memory>
#include <string>

#include "core/geometry.h"

namespace kiln {

using TextLayout = std::unique_ptr<PangoLayout, decltype(&g_object_unref)>;

// A transparent picture to draw on.
struct Canvas {
    explicit Canvas(Size size);

    std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)> surface;
    std::unique_ptr<cairo_t, decltype(&cairo_destroy)> pen;
};

// Plain text, centred and wrapped to the width.
TextLayout layOutText(const Canvas& canvas, const std::string& text, const char* font, double pixels, double width);
double heightOf(const TextLayout& layout);
// The family that its font names, if that is not installed. Otherwise null.
const char* missingFamilyOf(const TextLayout& layout);

// Fixed options, so that the desktop's settings do not change the picture.
void useGreyUnhintedLetters(const Canvas& canvas);

}  // namespace kiln
