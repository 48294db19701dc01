#include "media/tiff_tags.h"

namespace kiln {

std::optional<int> readTiffTag(std::string_view bytes, TiffTag tag) {
    // Some programs keep the label that the block has in a JPEG.
    if (constexpr std::string_view label("Exif\0\0", 6); bytes.starts_with(label)) bytes.remove_prefix(label.size());
    // 0 past the end.
    const auto number = [&](size_t at, size_t length) {
        size_t value = 0;
        for (size_t i = 0; i < length && at + length <= bytes.size(); ++i) {
            value = value << 8 | static_cast<unsigned char>(bytes[at + (bytes[0] == 'M' ? i : length - 1 - i)]);
        }
        return value;
    };
    // A directory is a count, then entries of a tag, a type, a count and a value.
    constexpr size_t entryBytes = 12;
    constexpr size_t longType = 4;
    const size_t directory = number(4, 4);
    for (size_t i = 0; i < number(directory, 2); ++i) {
        const size_t entry = directory + 2 + i * entryBytes;
        if (number(entry, 2) != static_cast<size_t>(tag)) continue;
        return static_cast<int>(number(entry + 8, number(entry + 2, 2) == longType ? 4 : 2));
    }
    return std::nullopt;
}

}  // namespace kiln
