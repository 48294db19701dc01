#include "media/read/stored_picture.h"
#include "media/read/svg_document.h"

namespace kiln {

StoredPicture readSvg(const std::filesystem::path& path) {
    const SvgDocument svg(path);
    const Size size = svg.size();
    checkPictureSize(size, path);

    Picture picture(size, false);
    {
        const std::shared_ptr<cairo_surface_t> surface(
            cairo_image_surface_create_for_data(reinterpret_cast<unsigned char*>(picture.texels.data()),
                                                CAIRO_FORMAT_ARGB32, size.width, size.height,
                                                static_cast<int>(picture.rowBytes())),
            cairo_surface_destroy);
        const std::shared_ptr<cairo_t> cairo(cairo_create(surface.get()), cairo_destroy);
        svg.draw(cairo.get());
    }
    // Cairo stores blue first.
    for (size_t at = 0; at < picture.texels.size(); at += 4) std::swap(picture.texels[at], picture.texels[at + 2]);
    return {.picture = std::move(picture), .isPremultiplied = true};
}

}  // namespace kiln
