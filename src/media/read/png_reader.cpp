#include <png.h>

#include <cmath>
#include <fstream>

#include "core/notes.h"
#include "core/source_file.h"
#include "media/read/stored_picture.h"

namespace kiln {
namespace {

class PngReader {
public:
    explicit PngReader(const std::filesystem::path& path)
        : path_(path),
          file_(path, std::ios::binary),
          png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, onError, [](png_structp, png_const_charp) {})),
          info_(png_create_info_struct(png_)) {
        png_set_read_fn(png_, this, onRead);
    }
    PngReader(const PngReader&) = delete;
    PngReader& operator=(const PngReader&) = delete;
    ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

    bool isAnimated() {
        png_uint_32 frameCount = 0;
        png_set_read_user_chunk_fn(png_, &frameCount, [](png_structp png, png_unknown_chunkp chunk) {
            if (std::string_view(reinterpret_cast<const char*>(chunk->name)) == "acTL" && chunk->size >= 4) {
                *static_cast<png_uint_32*>(png_get_user_chunk_ptr(png)) = png_get_uint_32(chunk->data);
            }
            return 1;
        });
        // Debian's libpng has a patch that would take the chunk for itself.
        png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_ALWAYS, reinterpret_cast<png_const_bytep>("acTL"), 1);
        png_read_info(png_, info_);
        return frameCount > 1;
    }

    StoredPicture read() {
        png_read_info(png_, info_);
        const Size size = {static_cast<int>(png_get_image_width(png_, info_)),
                           static_cast<int>(png_get_image_height(png_, info_))};
        checkPictureSize(size, path_);
        StoredPicture stored{.picture = {size, png_get_bit_depth(png_, info_) == 16},
                             .profile = profile(),
                             .orientation = orientationInExif(exif())};
        png_set_expand(png_);
        png_set_gray_to_rgb(png_);
        png_set_add_alpha(png_, 0xFFFF, PNG_FILLER_AFTER);
        png_set_swap(png_);
        png_set_interlace_handling(png_);
        png_read_update_info(png_, info_);

        Picture& picture = stored.picture;
        const size_t rowBytes = png_get_rowbytes(png_, info_);
        std::vector<png_bytep> rows(size.height);
        for (size_t y = 0; y < rows.size(); ++y) rows[y] = reinterpret_cast<png_bytep>(&picture.texels[y * rowBytes]);
        png_read_image(png_, rows.data());
        if (picture.isFloat) widenToFloats(picture);
        return stored;
    }

private:
    std::string_view exif() const {
        png_uint_32 length = 0;
        png_bytep block = nullptr;
        png_get_eXIf_1(png_, info_, &length, &block);
        return {reinterpret_cast<const char*>(block), length};
    }

    std::string profile() const {
        png_charp name = nullptr;
        int compression = 0;
        png_bytep bytes = nullptr;
        png_uint_32 length = 0;
        if (png_get_iCCP(png_, info_, &name, &compression, &bytes, &length) != 0) return {bytes, bytes + length};
        // Programs write this chunk carelessly, so obeying it would spoil more pictures than it mends.
        if (double gamma = 0; png_get_gAMA(png_, info_, &gamma) != 0 && std::abs(1 / gamma - 2.2) > 0.1) {
            reportOnce({Severity::Note,
                        fmt::format("'{}' states a gamma of {:.1f}, which is ignored", path_.string(), 1 / gamma)});
        }
        return {};
    }

    static void onError(png_structp png, png_const_charp message) {
        fail("'{}' is a damaged PNG: {}", static_cast<PngReader*>(png_get_error_ptr(png))->path_.string(), message);
    }

    static void onRead(png_structp png, png_bytep data, size_t count) {
        std::ifstream& file = static_cast<PngReader*>(png_get_io_ptr(png))->file_;
        if (!file.read(reinterpret_cast<char*>(data), static_cast<std::streamsize>(count)))
            png_error(png, "it ends early");
    }

    std::filesystem::path path_;
    std::ifstream file_;
    png_structp png_;
    png_infop info_;
};

}  // namespace

StoredPicture readPng(const std::filesystem::path& path) {
    return PngReader(path).read();
}

bool isAnimatedPng(const std::filesystem::path& path) {
    return PngReader(path).isAnimated();
}

}  // namespace kiln
