#pragma once

#include <cstdint>
#include <span>
#include <string>

namespace kiln {

// The "table based image data" of GIF89a: the code size, LZW codes in blocks, and the empty block that ends them.
// `indices` is not empty, and each has at most `indexBits` bits, which is from 2 to 8.
std::string compressGifIndices(std::span<const uint8_t> indices, int indexBits);

}  // namespace kiln
