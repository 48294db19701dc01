// OpenEXR holds linear light with premultiplied alpha. The library lays out the file, and Kiln compresses its ZIP
// blocks, because the library's deflate would take most of an export's time.

#include <openexr.h>

#include <algorithm>
#include <cstring>

#include "core/diagnostic.h"
#include "media/write/deflater.h"
#include "media/write/picture_writers.h"

namespace kiln {
namespace {

// In the alphabetical order that the file has them in.
struct ExrChannel {
    const char* name;
    size_t layer;
    size_t component;
};

constexpr std::array<ExrChannel, 11> exrChannels = {{{"A", 0, 3},
                                                     {"B", 0, 2},
                                                     {"G", 0, 1},
                                                     {"R", 0, 0},
                                                     {"Z", 2, 3},
                                                     {"albedo.B", 1, 2},
                                                     {"albedo.G", 1, 1},
                                                     {"albedo.R", 1, 0},
                                                     {"normal.X", 2, 0},
                                                     {"normal.Y", 2, 1},
                                                     {"normal.Z", 2, 2}}};

class ExrWriter : public FrameSink {
public:
    ExrWriter(OutputFile& file, Size size, bool hasLayers)
        : file_(file),
          size_(size),
          format_(hasLayers ? PixelFormat::LayeredFloat : PixelFormat::LinearFloat),
          channels_(exrChannels.data(), hasLayers ? exrChannels.size() : 4) {}
    ExrWriter(const ExrWriter&) = delete;
    ExrWriter& operator=(const ExrWriter&) = delete;
    ~ExrWriter() override {
        if (context_) exr_finish(&context_);
    }

    void begin() {
        exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
        settings.error_handler_fn = [](exr_const_context_t, exr_result_t, const char*) {};
        settings.user_data = this;
        settings.write_fn = onWrite;
        check(exr_start_write(&context_, file_.workingPath().c_str(), EXR_WRITE_FILE_DIRECTLY, &settings));
        int part = 0;
        check(exr_add_part(context_, nullptr, EXR_STORAGE_SCANLINE, &part));
        check(exr_initialize_required_attr_simple(context_, part, size_.width, size_.height, EXR_COMPRESSION_ZIP));
        for (const ExrChannel& channel : channels_) {
            check(exr_add_channel(context_, part, channel.name, EXR_PIXEL_FLOAT, EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1));
        }
        check(exr_write_header(context_));
    }

    PixelFormat format() const override { return format_; }

    void write(std::span<const std::byte> rows) override {
        const size_t rowBytes = size_.width * channels_.size() * sizeof(float);
        for (size_t at = 0; at < rows.size(); at += bytesOfFrame(format_, {size_.width, 1})) {
            const int firstRow = nextRow_ / rowsInBlock * rowsInBlock;
            block_.resize(std::min(rowsInBlock, size_.height - firstRow) * rowBytes);
            separateChannels(&rows[at], &block_[(nextRow_ - firstRow) * rowBytes]);
            ++nextRow_;
            if (nextRow_ % rowsInBlock == 0 || nextRow_ == size_.height) writeBlock(firstRow);
        }
    }

    void finish() override { check(exr_finish(&context_)); }

private:
    static constexpr int rowsInBlock = 16;
    static constexpr size_t pixelBytes = 4 * sizeof(float);

    // A row of the file has its channels one after another.
    void separateChannels(const std::byte* pixels, uint8_t* row) const {
        const size_t width = size_.width;
        for (const ExrChannel& channel : channels_) {
            const std::byte* first = &pixels[channel.layer * width * pixelBytes + channel.component * sizeof(float)];
            for (size_t x = 0; x < width; ++x, row += sizeof(float))
                std::memcpy(row, &first[x * pixelBytes], sizeof(float));
        }
    }

    // What ZIP compresses: the even bytes and then the odd ones, each as its difference from the one before.
    void predict() {
        constexpr uint8_t bias = 128;
        const size_t half = block_.size() / 2;
        predicted_.resize(block_.size());
        const uint8_t* from = block_.data();
        uint8_t* to = predicted_.data();
        to[0] = from[0];
        to[half] = from[1] - from[2 * half - 2] + bias;
        for (size_t i = 1; i < half; ++i) {
            to[i] = from[2 * i] - from[2 * i - 2] + bias;
            to[half + i] = from[2 * i + 1] - from[2 * i - 1] + bias;
        }
    }

    void writeBlock(int firstRow) {
        predict();
        compressed_.clear();
        deflater_.compress(predicted_, true, compressed_);
        // A reader takes a block of the full length to be uncompressed.
        if (compressed_.size() >= block_.size()) compressed_.assign(block_.begin(), block_.end());
        check(exr_write_scanline_chunk(context_, 0, firstRow, compressed_.data(), compressed_.size()));
    }

    static int64_t onWrite(exr_const_context_t, void* writer, const void* bytes, uint64_t count, uint64_t offset,
                           exr_stream_error_func_ptr_t) {
        auto& self = *static_cast<ExrWriter*>(writer);
        try {
            self.file_.writeAt(offset, {static_cast<const char*>(bytes), count});
            return static_cast<int64_t>(count);
        } catch (const Error&) {
            self.failure_ = std::current_exception();
            return -1;
        }
    }

    void check(exr_result_t result) const {
        if (failure_) std::rethrow_exception(failure_);
        if (result == EXR_ERR_SUCCESS) return;
        fail("cannot write '{}': {}", file_.destination().string(), exr_get_default_error_message(result));
    }

    OutputFile& file_;
    Size size_;
    PixelFormat format_;
    std::span<const ExrChannel> channels_;
    exr_context_t context_ = nullptr;
    // An exception must not pass through the library, which holds a lock.
    std::exception_ptr failure_;
    int nextRow_ = 0;
    std::vector<uint8_t> block_;
    std::vector<uint8_t> predicted_;
    std::string compressed_;
    Deflater deflater_;
};

}  // namespace

std::unique_ptr<FrameSink> makeExrWriter(OutputFile& file, Size size, const Encoding& encoding) {
    auto writer = std::make_unique<ExrWriter>(file, size, encoding.hasLayers);
    writer->begin();
    return writer;
}

}  // namespace kiln
