#include "publish/episode/title_card.h"

#include <algorithm>

#include "media/lettering/text_layout.h"

namespace kiln {

void drawTitle(const std::string& overline, const std::string& title, Size size, const std::filesystem::path& path,
               const Reporter& report) {
    constexpr long longestTitle = 300;
    const Canvas canvas(size);
    const auto& [surface, pen] = canvas;
    const double unit = std::min(size.width, size.height);
    const double width = size.width * 0.84;
    std::string shown = title;
    if (g_utf8_strlen(title.c_str(), -1) > longestTitle) {
        const char* cut = g_utf8_offset_to_pointer(title.c_str(), longestTitle);
        shown = std::string(title.c_str(), cut) + "…";
    }

    const TextLayout above = layOutText(canvas, overline, "Inter, Sans Medium", unit * 0.045, width);
    TextLayout name(nullptr, g_object_unref);
    for (double pixels = unit * 0.13; !name || (heightOf(name) > size.height * 0.5 && pixels > 1); pixels *= 0.85) {
        name = layOutText(canvas, shown, "Inter, Sans Bold", pixels, width);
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
