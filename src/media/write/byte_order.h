#pragma once

#include <cstdint>
#include <string>

namespace kiln {

// The lowest `count` bytes of a number, as files hold them.
inline std::string littleEndian(uint64_t value, int count) {
    std::string bytes;
    for (int i = 0; i < count; ++i) bytes += static_cast<char>(value >> (8 * i));
    return bytes;
}

inline std::string bigEndian(uint64_t value, int count) {
    const std::string reversed = littleEndian(value, count);
    return {reversed.rbegin(), reversed.rend()};
}

}  // namespace kiln
