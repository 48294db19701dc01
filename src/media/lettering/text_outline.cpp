#include <clipper.hpp>

#include "core/diagnostic.h"
#include "media/lettering/lettering.h"
#include "media/lettering/outline.h"
#include "media/lettering/text_layout.h"

namespace kiln {
namespace {

// Pango's coordinates overflow at two million pixels, which the longest text stays within at this size.
constexpr double pixelsInEm = 256;
// Cairo's own precision.
constexpr double stepsInPixel = 256;

void checkGlyphs(const TextLayout& layout) {
    const char* text = pango_layout_get_text(layout.get());
    for (const GSList* line = pango_layout_get_lines_readonly(layout.get()); line; line = line->next) {
        for (const GSList* link = static_cast<PangoLayoutLine*>(line->data)->runs; link; link = link->next) {
            const PangoGlyphItem& run = *static_cast<PangoGlyphItem*>(link->data);
            for (int index = 0; index < run.glyphs->num_glyphs; ++index) {
                const PangoGlyphInfo& glyph = run.glyphs->glyphs[index];
                if ((glyph.glyph & PANGO_GLYPH_UNKNOWN_FLAG) == 0 && glyph.attr.is_color == 0) continue;
                fail(
                    "no installed font has an outline for its character U+{:04X}; the package fonts-noto has most "
                    "scripts",
                    g_utf8_get_char(text + run.item->offset + run.glyphs->log_clusters[index]));
            }
        }
    }
}

ClipperLib::Paths polygonsOf(cairo_t* pen) {
    const std::unique_ptr<cairo_path_t, decltype(&cairo_path_destroy)> path(cairo_copy_path_flat(pen),
                                                                            cairo_path_destroy);
    ClipperLib::Paths polygons;
    size_t segments = 0;
    for (int at = 0; at < path->num_data; at += path->data[at].header.length) {
        const cairo_path_data_type_t type = path->data[at].header.type;
        if (type == CAIRO_PATH_MOVE_TO) polygons.emplace_back();
        if (type == CAIRO_PATH_CLOSE_PATH) continue;
        const auto [x, y] = path->data[at + 1].point;
        polygons.back().emplace_back(std::llround(x * stepsInPixel), std::llround(y * stepsInPixel));
        if (++segments > maxOutlineSegments)
            fail("its outline has more than the limit of {} segments", maxOutlineSegments);
    }
    return polygons;
}

}  // namespace

Outline outlineOfText(const std::string& text, const std::string& font) {
    if (text.size() > maxLetteringBytes) fail("its text is longer than the limit of {} bytes", maxLetteringBytes);
    const Canvas canvas({1, 1});
    useGreyUnhintedLetters(canvas);
    const TextLayout layout = layOutText(canvas, text, font.c_str(), pixelsInEm, 0);
    pango_layout_set_width(layout.get(), -1);
    pango_context_set_round_glyph_positions(pango_layout_get_context(layout.get()), FALSE);
    if (const char* family = missingFamilyOf(layout))
        fail("the font '{}' is not installed; `fc-list : family` lists those that are", family);
    checkGlyphs(layout);
    cairo_set_tolerance(canvas.pen.get(), pixelsInEm / 4000);
    pango_cairo_layout_path(canvas.pen.get(), layout.get());

    // The strokes of a glyph may overlap, and so do the letters of joined scripts.
    ClipperLib::Paths polygons = polygonsOf(canvas.pen.get());
    ClipperLib::SimplifyPolygons(polygons, ClipperLib::pftNonZero);
    if (polygons.empty()) fail("its text has no visible characters");
    Outline outline;
    for (const ClipperLib::Path& polygon : polygons) {
        Contour& contour = outline.emplace_back();
        for (const ClipperLib::IntPoint& point : polygon)
            contour.push_back(glm::dvec2(point.X, point.Y) / (pixelsInEm * stepsInPixel));
    }
    return outline;
}

}  // namespace kiln
