#include "publish/episode/title_card.h"

#include <fontconfig/fontconfig.h>
#include <pango/pangocairo.h>

#include <algorithm>
#include <memory>
#include <mutex>

#include "core/system/system.h"

namespace kiln {
namespace {

using Layout = std::unique_ptr<PangoLayout, decltype(&g_object_unref)>;

// The archive brings its own Inter.
void addBundledFonts() {
    const std::filesystem::path folder = os::executablePath().parent_path().parent_path() / "share/kiln/fonts";
    if (is_directory(folder)) FcConfigAppFontAddDir(nullptr, reinterpret_cast<const FcChar8*>(folder.c_str()));
}

Layout layOut(cairo_t* pen, const std::string& text, const char* font, double pixels, double width) {
    Layout layout(pango_cairo_create_layout(pen), g_object_unref);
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

double heightOf(const Layout& layout) {
    int height = 0;
    pango_layout_get_pixel_size(layout.get(), nullptr, &height);
    return height;
}

}  // namespace

void drawTitle(const std::string& overline, const std::string& title, Size size, const std::filesystem::path& path,
               const Reporter& report) {
    constexpr long longestTitle = 300;
    static std::once_flag once;
    std::call_once(once, addBundledFonts);
    const std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)> surface(
        cairo_image_surface_create(CAIRO_FORMAT_ARGB32, size.width, size.height), cairo_surface_destroy);
    const std::unique_ptr<cairo_t, decltype(&cairo_destroy)> pen(cairo_create(surface.get()), cairo_destroy);
    const double unit = std::min(size.width, size.height);
    const double width = size.width * 0.84;
    std::string shown = title;
    if (g_utf8_strlen(title.c_str(), -1) > longestTitle) {
        const char* cut = g_utf8_offset_to_pointer(title.c_str(), longestTitle);
        shown = std::string(title.c_str(), cut) + "…";
    }

    const Layout above = layOut(pen.get(), overline, "Inter, Sans Medium", unit * 0.045, width);
    Layout name(nullptr, g_object_unref);
    for (double pixels = unit * 0.13; !name || (heightOf(name) > size.height * 0.5 && pixels > 1); pixels *= 0.85) {
        name = layOut(pen.get(), shown, "Inter, Sans Bold", pixels, width);
    }
    if (pango_layout_get_unknown_glyphs_count(name.get()) > 0) {
        report(
            warning("no installed font has every letter of '{}', so the title card shows boxes; the package fonts-noto "
                    "has most scripts",
                    title));
    }
    const double lead = overline.empty() ? 0 : heightOf(above) * 1.3;
    const double top = (size.height - lead - heightOf(name)) * 0.46;
    cairo_set_source_rgb(pen.get(), 1, 0.6, 0.28);
    cairo_move_to(pen.get(), (size.width - width) / 2, top);
    pango_cairo_show_layout(pen.get(), above.get());
    cairo_set_source_rgb(pen.get(), 1, 0.96, 0.9);
    cairo_move_to(pen.get(), (size.width - width) / 2, top + lead);
    pango_cairo_show_layout(pen.get(), name.get());

    const cairo_status_t status = cairo_surface_write_to_png(surface.get(), path.c_str());
    if (status != CAIRO_STATUS_SUCCESS) fail("cannot write '{}': {}", path.string(), cairo_status_to_string(status));
}

}  // namespace kiln
