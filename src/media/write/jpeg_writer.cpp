#include <array>
#include <cstdio>

// It needs <cstdio> first.
#include <jpeglib.h>

#include "core/diagnostic.h"
#include "media/write/picture_writers.h"

namespace kiln {
namespace {

class JpegWriter : public FrameSink {
public:
    explicit JpegWriter(OutputFile& file) : file_(file) {
        jpeg_.err = jpeg_std_error(&errors_);
        errors_.error_exit = [](j_common_ptr jpeg) {
            std::array<char, JMSG_LENGTH_MAX> message{};
            jpeg->err->format_message(jpeg, message.data());
            fail("cannot write a JPEG: {}", message.data());
        };
        jpeg_create_compress(&jpeg_);
        jpeg_.client_data = this;
        jpeg_.dest = &destination_;
        destination_.init_destination = [](j_compress_ptr jpeg) { self(jpeg).drain(0); };
        destination_.empty_output_buffer = [](j_compress_ptr jpeg) -> boolean {
            self(jpeg).drain(self(jpeg).buffer_.size());
            return TRUE;
        };
        destination_.term_destination = [](j_compress_ptr jpeg) {
            self(jpeg).drain(self(jpeg).buffer_.size() - jpeg->dest->free_in_buffer);
        };
    }
    JpegWriter(const JpegWriter&) = delete;
    JpegWriter& operator=(const JpegWriter&) = delete;
    ~JpegWriter() override { jpeg_destroy_compress(&jpeg_); }

    void begin(Size size, int quality) {
        jpeg_.image_width = size.width;
        jpeg_.image_height = size.height;
        jpeg_.input_components = 4;
        jpeg_.in_color_space = JCS_EXT_RGBX;
        jpeg_set_defaults(&jpeg_);
        jpeg_set_quality(&jpeg_, quality, TRUE);
        // Halved chroma would smear the saturated edges that shaders draw.
        jpeg_.comp_info[0].h_samp_factor = jpeg_.comp_info[0].v_samp_factor = 1;
        jpeg_start_compress(&jpeg_, TRUE);
    }

    PixelFormat format() const override { return PixelFormat::Rgbx8; }

    void write(std::span<const std::byte> rows) override {
        for (size_t at = 0; at < rows.size(); at += size_t{jpeg_.image_width} * 4) {
            auto* row = reinterpret_cast<JSAMPROW>(const_cast<std::byte*>(&rows[at]));
            jpeg_write_scanlines(&jpeg_, &row, 1);
        }
    }

    void finish() override { jpeg_finish_compress(&jpeg_); }

private:
    static JpegWriter& self(j_compress_ptr jpeg) { return *static_cast<JpegWriter*>(jpeg->client_data); }

    void drain(size_t count) {
        file_.write(std::as_bytes(std::span(buffer_).first(count)));
        destination_.next_output_byte = buffer_.data();
        destination_.free_in_buffer = buffer_.size();
    }

    OutputFile& file_;
    jpeg_compress_struct jpeg_ = {};
    jpeg_error_mgr errors_ = {};
    jpeg_destination_mgr destination_ = {};
    std::array<JOCTET, 1 << 16> buffer_ = {};
};

}  // namespace

std::unique_ptr<FrameSink> makeJpegWriter(OutputFile& file, Size size, int quality) {
    auto writer = std::make_unique<JpegWriter>(file);
    writer->begin(size, quality);
    return writer;
}

}  // namespace kiln
