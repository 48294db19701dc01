// librsvg gives no access to geometry. So it draws the file large, and the edge of what it has painted is traced to a
// fraction of a pixel. That way strokes, dashes, clips, masks, text and style sheets all count.

#include <algorithm>
#include <array>
#include <cstring>
#include <glm/common.hpp>
#include <glm/ext/vector_int2.hpp>
#include <glm/geometric.hpp>
#include <unordered_map>

#include "core/diagnostic.h"
#include "media/lettering/outline.h"
#include "media/lettering/text_layout.h"
#include "media/read/svg_document.h"

namespace kiln {
namespace {

using glm::dvec2;
using glm::ivec2;

constexpr int surveyPixels = 512;
constexpr int tracingPixels = 3072;
// In pixels. Less would keep the noise of anti-aliasing.
constexpr double tracingTolerance = 0.25;
constexpr double halfOpaque = 127.5;

// The opacity of a part of a drawing, with a clear border of one pixel.
class Coverage {
public:
    Coverage(const SvgDocument& svg, const dvec2& corner, const dvec2& extent, int pixels)
        : zoom(pixels / std::max(extent.x, extent.y)),
          size(ivec2(glm::ceil(extent * zoom)) + 2),
          canvas_({size.x, size.y}) {
        cairo_t* pen = canvas_.pen.get();
        cairo_rectangle(pen, 1, 1, size.x - 2, size.y - 2);
        cairo_clip(pen);
        cairo_translate(pen, 1, 1);
        cairo_scale(pen, zoom, zoom);
        cairo_translate(pen, -corner.x, -corner.y);
        svg.draw(pen);
        cairo_surface_flush(canvas_.surface.get());
        words_ = cairo_image_surface_get_data(canvas_.surface.get());
    }

    int at(const ivec2& pixel) const {
        uint32_t word = 0;
        std::memcpy(&word, words_ + (static_cast<size_t>(pixel.y) * size.x + pixel.x) * sizeof word, sizeof word);
        return static_cast<int>(word >> 24);
    }

    double zoom;
    ivec2 size;

private:
    Canvas canvas_;
    const unsigned char* words_ = nullptr;
};

// A piece of a contour, from one side of a square of pixels to another.
struct Link {
    dvec2 from;
    size_t next;
};

// Marching squares. Each link is filed under the side on which it begins.
std::unordered_map<size_t, Link> linksOf(const Coverage& coverage) {
    constexpr std::array<ivec2, 4> corners = {{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
    std::unordered_map<size_t, Link> links;
    for (ivec2 square(0); square.y + 1 < coverage.size.y; ++square.y) {
        for (square.x = 0; square.x + 1 < coverage.size.x; ++square.x) {
            std::array<int, 4> levels{};
            for (int corner = 0; corner < 4; ++corner) levels[corner] = coverage.at(square + corners[corner]);
            const auto isInside = [&](int corner) { return levels[corner % 4] > 127; };
            const auto keyOfSide = [&](int side) {
                const ivec2 middle = 2 * square + corners[side % 4] + corners[(side + 1) % 4];
                return static_cast<size_t>(middle.y) << 20 | static_cast<size_t>(middle.x);
            };
            for (int side = 0; side < 4; ++side) {
                if (isInside(side) || !isInside(side + 1)) continue;
                int leaving = side + 1;
                while (isInside(leaving + 1)) ++leaving;
                const double along = (halfOpaque - levels[side]) / (levels[(side + 1) % 4] - levels[side]);
                links[keyOfSide(side)] = {
                    dvec2(square) + glm::mix(dvec2(corners[side]), dvec2(corners[(side + 1) % 4]), along),
                    keyOfSide(leaving)};
            }
        }
        if (links.size() > 4 * maxOutlineSegments)
            fail("its outline has more than the limit of {} segments", maxOutlineSegments);
    }
    return links;
}

// Douglas and Peucker's algorithm. The ring ends where it begins.
Contour thinned(const Contour& ring) {
    Contour kept;
    std::vector<size_t> ends = {ring.size() - 1};
    for (size_t first = 0; !ends.empty();) {
        const dvec2 chord = ring[ends.back()] - ring[first];
        size_t farthest = first;
        double most = tracingTolerance;
        for (size_t index = first + 1; index < ends.back(); ++index) {
            const dvec2 offset = ring[index] - ring[first];
            const double along =
                std::clamp(glm::dot(offset, chord) / std::max(glm::dot(chord, chord), 1e-12), 0.0, 1.0);
            if (const double away = glm::length(offset - chord * along); away > most)
                std::tie(most, farthest) = std::pair(away, index);
        }
        if (farthest != first) {
            ends.push_back(farthest);
            continue;
        }
        kept.push_back(ring[first]);
        first = ends.back();
        ends.pop_back();
    }
    return kept;
}

Outline traced(const Coverage& coverage) {
    std::unordered_map<size_t, Link> links = linksOf(coverage);
    std::vector<size_t> starts;
    starts.reserve(links.size());
    for (const auto& [key, link] : links) starts.push_back(key);
    std::ranges::sort(starts);
    Outline outline;
    for (const size_t start : starts) {
        Contour ring;
        for (auto link = links.extract(start); link; link = links.extract(link.mapped().next))
            ring.push_back(link.mapped().from);
        if (ring.empty()) continue;
        ring.push_back(ring.front());
        if (Contour contour = thinned(ring); contour.size() >= 3) outline.push_back(std::move(contour));
    }
    return outline;
}

}  // namespace

Outline outlineOfSvg(const std::filesystem::path& path) {
    const SvgDocument svg(path);
    const dvec2 page = {svg.size().width, svg.size().height};
    const Coverage survey(svg, dvec2(0), page, surveyPixels);
    ivec2 low = survey.size;
    ivec2 high(0);
    for (ivec2 pixel(0); pixel.y < survey.size.y; ++pixel.y) {
        for (pixel.x = 0; pixel.x < survey.size.x; ++pixel.x) {
            if (survey.at(pixel) > 0) std::tie(low, high) = std::pair(glm::min(low, pixel), glm::max(high, pixel));
        }
    }
    // A sharp tip may be too faint for the survey to see.
    constexpr int margin = 8;
    const dvec2 corner = glm::max(dvec2(low - margin) / survey.zoom, 0.0);
    const dvec2 end = glm::min(dvec2(high + margin) / survey.zoom, page);
    Outline outline = low.x > high.x ? Outline() : traced(Coverage(svg, corner, end - corner, tracingPixels));
    if (outline.empty()) fail("'{}' paints nothing that is more than half opaque", path.filename().string());
    size_t segments = 0;
    for (const Contour& contour : outline) segments += contour.size();
    if (segments > maxOutlineSegments) fail("its outline has more than the limit of {} segments", maxOutlineSegments);
    return outline;
}

}  // namespace kiln
