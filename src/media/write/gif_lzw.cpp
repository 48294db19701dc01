// giflib does this too, but takes longer over it than choosing the colours and dithering take together.

#include "media/write/gif_lzw.h"

#include <bit>
#include <vector>

namespace kiln {
namespace {

class CodeStream {
public:
    void put(uint32_t code, int width) {
        waiting_ |= code << waitingBits_;
        for (waitingBits_ += width; waitingBits_ >= 8; waitingBits_ -= 8, waiting_ >>= 8) {
            bytes_ += static_cast<char>(waiting_);
        }
    }

    std::string finishInBlocks() {
        put(0, 7);
        constexpr size_t longest = 255;
        std::string blocks;
        for (size_t at = 0; at < bytes_.size(); at += longest) {
            const std::string_view block = std::string_view(bytes_).substr(at, longest);
            (blocks += static_cast<char>(block.size())) += block;
        }
        return blocks += '\0';
    }

private:
    std::string bytes_;
    uint32_t waiting_ = 0;
    int waitingBits_ = 0;
};

}  // namespace

std::string compressGifIndices(std::span<const uint8_t> indices, int indexBits) {
    constexpr uint32_t maxCodes = 4096;
    const uint32_t clear = 1U << indexBits;
    const uint32_t end = clear + 1;
    // For a string's code and a further index, the code of the longer string, or 0.
    std::vector<uint16_t> longer(maxCodes << indexBits);
    std::vector<uint32_t> filled;
    const auto lastCode = [&] { return end + static_cast<uint32_t>(filled.size()); };
    CodeStream codes;
    const auto put = [&](uint32_t code) { codes.put(code, static_cast<int>(std::bit_width(lastCode()))); };

    put(clear);
    uint32_t string = indices.front();
    for (const uint8_t index : indices.subspan(1)) {
        const uint32_t entry = index * maxCodes + string;
        if (longer[entry] != 0) {
            string = longer[entry];
            continue;
        }
        put(string);
        string = index;
        filled.push_back(entry);
        longer[entry] = lastCode();
        if (lastCode() < maxCodes - 1) continue;
        put(clear);
        for (const uint32_t used : filled) longer[used] = 0;
        filled.clear();
    }
    put(string);
    // A decoder makes room for one more string before it reads on.
    filled.emplace_back();
    put(end);
    return static_cast<char>(indexBits) + codes.finishInBlocks();
}

}  // namespace kiln
