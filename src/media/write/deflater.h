#pragma once

#include <memory>
#include <span>
#include <string>

namespace kiln {

// Makes zlib streams with ISA-L, which is several times as fast as zlib at the same size.
class Deflater {
public:
    Deflater();
    ~Deflater();

    // Appends to `output` what is ready. After the end of a stream, the next call begins another.
    void compress(std::span<const uint8_t> bytes, bool endsStream, std::string& output);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace kiln
