#include "media/read/svg_document.h"

#include <librsvg/rsvg.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "core/notes.h"
#include "core/shared_library.h"
#include "core/source_file.h"
#include "media/read/stored_picture.h"

namespace kiln {
namespace {

const SharedLibrary& svgLibrary() {
    static const SharedLibrary library("librsvg-2.so.2", "reading SVG needs the package librsvg2-2");
    return library;
}

#define RSVG(name) KILN_FUNCTION_OF(svgLibrary(), rsvg_handle_##name)

Size sizeOfSvg(RsvgHandle* svg, const std::filesystem::path& path) {
    constexpr double cssPixelsPerInch = 96;
    RSVG(set_dpi)(svg, cssPixelsPerInch);
    RsvgRectangle box = {};
    if (RSVG(get_intrinsic_size_in_pixels)(svg, &box.width, &box.height) == FALSE) {
        gboolean hasViewBox = FALSE;
        RSVG(get_intrinsic_dimensions)(svg, nullptr, nullptr, nullptr, nullptr, &hasViewBox, &box);
        if (hasViewBox == FALSE) fail("'{}' states no size; give it a width and a height, or a viewBox", path.string());
    }
    const auto pixels = [](double side) { return static_cast<int>(std::lround(std::clamp(side, 1.0, 1e9))); };
    return {pixels(box.width), pixels(box.height)};
}

// A job's snapshot and a build's ledger would not know of linked files, so librsvg is given no folder to find them in.
void warnOfLinkedImages(std::string_view text, const std::filesystem::path& path) {
    for (size_t at = text.find("<image"); at != std::string_view::npos; at = text.find("<image", at)) {
        const size_t end = text.find('>', at);
        if (text.substr(at, end - at).find("data:") == std::string_view::npos) {
            return reportOnce(warning("'{}' links to another picture, which is left out; embed it", path.string()));
        }
        at = end;
    }
}

}  // namespace

SvgDocument::SvgDocument(const std::filesystem::path& path) : path_(path) {
    const std::string text = readFile(path, size_t{256} << 20);
    handle_.reset(RSVG(new_from_data)(reinterpret_cast<const guint8*>(text.data()), text.size(), nullptr),
                  [](RsvgHandle* handle) { g_clear_object(&handle); });
    if (!handle_) failAsDamaged(path, "SVG");
    warnOfLinkedImages(text, path);
    size_ = sizeOfSvg(static_cast<RsvgHandle*>(handle_.get()), path);
}

void SvgDocument::draw(cairo_t* cairo) const {
    const RsvgRectangle viewport = {0, 0, static_cast<double>(size_.width), static_cast<double>(size_.height)};
    if (RSVG(render_document)(static_cast<RsvgHandle*>(handle_.get()), cairo, &viewport, nullptr) == FALSE)
        failAsDamaged(path_, "SVG");
}

#undef RSVG

}  // namespace kiln
