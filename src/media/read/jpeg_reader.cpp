#include <cstdio>

// They need <cstdio> first.
#include <jpeglib.h>
// And this needs the one above.
#include <jerror.h>

#include <memory>

#include "core/source_file.h"
#include "media/read/stored_picture.h"

namespace kiln {
namespace {

class JpegReader {
public:
    explicit JpegReader(const std::filesystem::path& path) : path_(path), bytes_(readFile(path, maxPictureFileBytes)) {
        jpeg_.err = jpeg_std_error(&errors_);
        errors_.error_exit = [](j_common_ptr jpeg) {
            failAsDamaged(static_cast<JpegReader*>(jpeg->client_data)->path_, "JPEG");
        };
        // To libjpeg these are warnings, and it makes the rest of the picture grey.
        errors_.emit_message = [](j_common_ptr jpeg, int) {
            const int code = jpeg->err->msg_code;
            if (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE ||
                code == JWRN_MUST_RESYNC) {
                jpeg->err->error_exit(jpeg);
            }
        };
        jpeg_.client_data = this;
        jpeg_create_decompress(&jpeg_);
    }
    JpegReader(const JpegReader&) = delete;
    JpegReader& operator=(const JpegReader&) = delete;
    ~JpegReader() { jpeg_destroy_decompress(&jpeg_); }

    StoredPicture read() {
        jpeg_mem_src(&jpeg_, reinterpret_cast<const unsigned char*>(bytes_.data()), bytes_.size());
        for (const int marker : {exifMarker, profileMarker}) jpeg_save_markers(&jpeg_, marker, 0xFFFF);
        jpeg_read_header(&jpeg_, TRUE);
        const Size size = {static_cast<int>(jpeg_.image_width), static_cast<int>(jpeg_.image_height)};
        checkPictureSize(size, path_);
        StoredPicture stored{.picture = {size, false}, .profile = profile(), .orientation = orientationInExif(exif())};
        const bool isCmyk = jpeg_.out_color_space == JCS_CMYK;
        if (!isCmyk) jpeg_.out_color_space = JCS_EXT_RGBA;

        jpeg_start_decompress(&jpeg_);
        while (jpeg_.output_scanline < jpeg_.output_height) {
            auto* row =
                reinterpret_cast<JSAMPROW>(&stored.picture.texels[jpeg_.output_scanline * stored.picture.rowBytes()]);
            jpeg_read_scanlines(&jpeg_, &row, 1);
        }
        if (!isCmyk) return stored;
        stored.space = StoredPicture::Space::Cmyk;
        // Photoshop stores no ink as 255, and other programs have followed it.
        for (std::byte& ink : stored.picture.texels) ink = ~ink;
        return stored;
    }

private:
    static constexpr int exifMarker = JPEG_APP0 + 1;
    static constexpr int profileMarker = JPEG_APP0 + 2;

    std::string_view exif() const {
        for (jpeg_saved_marker_ptr marker = jpeg_.marker_list; marker; marker = marker->next) {
            const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
            if (marker->marker == exifMarker && data.starts_with("Exif")) return data;
        }
        return {};
    }

    std::string profile() {
        JOCTET* bytes = nullptr;
        unsigned length = 0;
        jpeg_read_icc_profile(&jpeg_, &bytes, &length);
        const std::unique_ptr<JOCTET, decltype(&std::free)> owner(bytes, std::free);
        return {bytes, bytes + length};
    }

    std::filesystem::path path_;
    std::string bytes_;
    jpeg_decompress_struct jpeg_ = {};
    jpeg_error_mgr errors_ = {};
};

}  // namespace

StoredPicture readJpeg(const std::filesystem::path& path) {
    return JpegReader(path).read();
}

}  // namespace kiln
