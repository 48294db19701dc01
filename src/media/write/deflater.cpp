#include "media/write/deflater.h"

#include <isa-l/igzip_lib.h>

#include <array>

#include "core/diagnostic.h"

namespace kiln {

struct Deflater::State {
    isal_zstream stream;
    std::array<uint8_t, ISAL_DEF_LVL1_DEFAULT> matches;
    std::array<char, 1 << 16> ready;

    void begin() {
        isal_deflate_init(&stream);
        stream.gzip_flag = IGZIP_ZLIB;
        stream.level = 1;  // On filtered rows, higher levels take longer and save 2% at most.
        stream.level_buf = matches.data();
        stream.level_buf_size = matches.size();
    }
};

Deflater::Deflater() : state_(std::make_unique<State>()) {
    state_->begin();
}

Deflater::~Deflater() = default;

void Deflater::compress(std::span<const uint8_t> bytes, bool endsStream, std::string& output) {
    isal_zstream& stream = state_->stream;
    stream.next_in = const_cast<uint8_t*>(bytes.data());
    stream.avail_in = bytes.size();
    stream.end_of_stream = endsStream ? 1 : 0;
    do {
        stream.next_out = reinterpret_cast<uint8_t*>(state_->ready.data());
        stream.avail_out = state_->ready.size();
        if (const int code = isal_deflate(&stream); code != COMP_OK) fail("ISA-L cannot compress: error {}", code);
        output.append(state_->ready.data(), state_->ready.size() - stream.avail_out);
    } while (endsStream ? stream.internal_state.state != ZSTATE_END : stream.avail_in > 0);
    if (endsStream) state_->begin();
}

}  // namespace kiln
