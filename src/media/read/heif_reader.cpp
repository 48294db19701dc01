#include <libheif/heif.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "core/diagnostic.h"
#include "core/shared_library.h"
#include "media/read/stored_picture.h"

namespace kiln {
namespace {

const SharedLibrary& heifLibrary() {
    static const SharedLibrary library = [] {
        const SharedLibrary loaded("libheif.so.1", "reading HEIC and AVIF needs the package libheif1");
        KILN_FUNCTION_OF(loaded, heif_init)(nullptr);
        return loaded;
    }();
    return library;
}

#define HEIF(name) KILN_FUNCTION_OF(heifLibrary(), heif_##name)

void checkHeif(const heif_error& error, const std::filesystem::path& path) {
    if (error.code == heif_error_Ok) return;
    if (error.subcode == heif_suberror_Unsupported_codec || error.code == heif_error_Plugin_loading_error) {
        fail("libheif has no decoder for '{}'; install the packages libheif-plugin-libde265 and libheif-plugin-dav1d",
             path.string());
    }
    failAsDamaged(path, "HEIC or AVIF");
}

// A file describes its colours by a profile, or by the code points that video uses.
std::string profileOfHeif(const heif_image_handle* handle, const std::filesystem::path& path) {
    std::string profile(HEIF(image_handle_get_raw_color_profile_size)(handle), '\0');
    if (!profile.empty()) checkHeif(HEIF(image_handle_get_raw_color_profile)(handle, profile.data()), path);
    heif_color_profile_nclx* codes = nullptr;
    if (HEIF(image_handle_get_nclx_color_profile)(handle, &codes).code != heif_error_Ok) return profile;
    const std::shared_ptr<void> owner(codes, HEIF(nclx_color_profile_free));
    if (codes->transfer_characteristics == heif_transfer_characteristic_ITU_R_BT_2100_0_PQ ||
        codes->transfer_characteristics == heif_transfer_characteristic_ITU_R_BT_2100_0_HLG) {
        fail("'{}' is an HDR photo in PQ or HLG, which Kiln cannot read; export it as SDR or as EXR", path.string());
    }
    if (!profile.empty() || codes->color_primaries <= heif_color_primaries_unspecified) return profile;
    return profileWithPrimaries({codes->color_primary_red_x, codes->color_primary_red_y, codes->color_primary_green_x,
                                 codes->color_primary_green_y, codes->color_primary_blue_x, codes->color_primary_blue_y,
                                 codes->color_primary_white_x, codes->color_primary_white_y});
}

// The library rotates and crops it as the file says.
Picture decodeHeif(const heif_image_handle* handle, const std::filesystem::path& path) {
    checkPictureSize({HEIF(image_handle_get_width)(handle), HEIF(image_handle_get_height)(handle)}, path);
    const bool isDeep = HEIF(image_handle_get_luma_bits_per_pixel)(handle) > 8;
    heif_image* image = nullptr;
    checkHeif(HEIF(decode_image)(handle, &image, heif_colorspace_RGB,
                                 isDeep ? heif_chroma_interleaved_RRGGBBAA_LE : heif_chroma_interleaved_RGBA, nullptr),
              path);
    const std::shared_ptr<void> owner(image, HEIF(image_release));
    constexpr heif_channel channel = heif_channel_interleaved;
    Picture picture({HEIF(image_get_width)(image, channel), HEIF(image_get_height)(image, channel)}, isDeep);
    int stride = 0;
    const uint8_t* rows = HEIF(image_get_plane_readonly)(image, channel, &stride);
    const size_t rowBytes = static_cast<size_t>(picture.size.width) * (isDeep ? 8 : 4);
    for (int y = 0; y < picture.size.height; ++y, rows += stride)
        std::memcpy(&picture.texels[y * rowBytes], rows, rowBytes);
    if (isDeep) widenToFloats(picture, (1 << HEIF(image_get_bits_per_pixel_range)(image, channel)) - 1);
    return picture;
}

}  // namespace

StoredPicture readHeif(const std::filesystem::path& path) {
    const std::shared_ptr<heif_context> context(HEIF(context_alloc)(), HEIF(context_free));
    checkHeif(HEIF(context_read_from_file)(context.get(), path.c_str(), nullptr), path);
    heif_image_handle* handle = nullptr;
    checkHeif(HEIF(context_get_primary_image_handle)(context.get(), &handle), path);
    const std::shared_ptr<void> owner(handle, HEIF(image_handle_release));
    StoredPicture stored{.isPremultiplied = HEIF(image_handle_is_premultiplied_alpha)(handle) != 0,
                         .profile = profileOfHeif(handle, path)};
    stored.picture = decodeHeif(handle, path);
    return stored;
}

#undef HEIF

}  // namespace kiln
