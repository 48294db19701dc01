#include "media/lettering/text_layout.h"

#include <fontconfig/fontconfig.h>

#include <algorithm>
#include <cstring>
#include <mutex>

#include "core/diagnostic.h"
#include "core/system/system.h"
#include "core/text.h"

namespace kiln {
namespace {

// The archive brings its own Inter.
void addBundledFonts() {
    const std::filesystem::path folder = os::executablePath().parent_path().parent_path() / "share/kiln/fonts";
    if (is_directory(folder)) FcConfigAppFontAddDir(nullptr, reinterpret_cast<const FcChar8*>(folder.c_str()));
}

}  // namespace

Canvas::Canvas(Size size)
    : surface(cairo_image_surface_create(CAIRO_FORMAT_ARGB32, size.width, size.height), cairo_surface_destroy),
      pen(cairo_create(surface.get()), cairo_destroy) {
    if (const cairo_status_t status = cairo_status(pen.get()); status != CAIRO_STATUS_SUCCESS)
        fail("cannot draw lettering at {}x{}: {}", size.width, size.height, cairo_status_to_string(status));
    static std::once_flag once;
    std::call_once(once, addBundledFonts);
}

TextLayout layOutText(const Canvas& canvas, const std::string& text, const char* font, double pixels, double width) {
    TextLayout layout(pango_cairo_create_layout(canvas.pen.get()), g_object_unref);
    const std::unique_ptr<PangoFontDescription, decltype(&pango_font_description_free)> description(
        pango_font_description_from_string(font), pango_font_description_free);
    pango_font_description_set_absolute_size(description.get(), std::max(pixels, 1.0) * PANGO_SCALE);
    pango_layout_set_font_description(layout.get(), description.get());
    pango_layout_set_width(layout.get(), pango_units_from_double(width));
    pango_layout_set_wrap(layout.get(), PANGO_WRAP_WORD_CHAR);
    pango_layout_set_alignment(layout.get(), PANGO_ALIGN_CENTER);
    pango_layout_set_text(layout.get(), text.c_str(), -1);
    return layout;
}

double heightOf(const TextLayout& layout) {
    int height = 0;
    pango_layout_get_pixel_size(layout.get(), nullptr, &height);
    return height;
}

const char* missingFamilyOf(const TextLayout& layout) {
    const char* family = pango_font_description_get_family(pango_layout_get_font_description(layout.get()));
    PangoFontMap* fonts = pango_context_get_font_map(pango_layout_get_context(layout.get()));
    if (!family || std::strchr(family, ',') || pango_font_map_get_family(fonts, family)) return nullptr;
    const std::string name = lowerCase(family);
    return name == "sans" || name == "serif" || name == "monospace" ? nullptr : family;
}

void useGreyUnhintedLetters(const Canvas& canvas) {
    const std::unique_ptr<cairo_font_options_t, decltype(&cairo_font_options_destroy)> options(
        cairo_font_options_create(), cairo_font_options_destroy);
    cairo_font_options_set_antialias(options.get(), CAIRO_ANTIALIAS_GRAY);
    cairo_font_options_set_hint_style(options.get(), CAIRO_HINT_STYLE_NONE);
    cairo_font_options_set_hint_metrics(options.get(), CAIRO_HINT_METRICS_OFF);
    cairo_set_font_options(canvas.pen.get(), options.get());
}

}  // namespace kiln
