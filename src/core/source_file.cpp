#include "core/source_file.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>

#include "core/text.h"
#include "core/unsaved_text.h"

namespace kiln {

Location SourceFile::locate(int line, int column) const {
    const std::vector<std::string_view> lines = split(text, '\n');
    const bool exists = line >= 1 && line <= std::ssize(lines);
    return {name, line, column, exists ? std::string(lines[line - 1]) : ""};
}

Location SourceFile::locateOffset(size_t offset) const {
    const std::string_view before = std::string_view(text).substr(0, offset);
    const size_t lineStart = before.rfind('\n') + 1;
    return locate(static_cast<int>(std::ranges::count(before, '\n')) + 1,
                  static_cast<int>(before.size() - lineStart) + 1);
}

std::string readFile(const std::filesystem::path& path, size_t maxBytes) {
    std::error_code error;
    const std::shared_ptr<const UnsavedTexts> texts = unsavedTexts();
    const auto unsaved = texts ? texts->find(absolute(path).lexically_normal()) : UnsavedTexts::const_iterator();
    const bool isUnsaved = texts && unsaved != texts->end();
    const size_t size = isUnsaved ? unsaved->second.size() : std::filesystem::file_size(path, error);
    if (error) fail("cannot read '{}': {}", path.string(), error.message());
    if (size > maxBytes) fail("'{}' is larger than the limit of {} MiB", path.string(), maxBytes >> 20);
    if (isUnsaved) return unsaved->second;
    std::string bytes(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes))) {
        fail("cannot read '{}': {}", path.string(), std::strerror(errno));
    }
    return bytes;
}

SourceFile readSource(const std::filesystem::path& path, size_t maxBytes) {
    constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
    const std::string bytes = readFile(path, maxBytes);
    if (bytes.find('\0') != std::string::npos) {
        fail("'{}' is not UTF-8 text; if it was saved as UTF-16, save it as UTF-8", path.string());
    }
    const size_t start = bytes.starts_with(byteOrderMark) ? byteOrderMark.size() : 0;
    return {path, path.string(), withUnixLineEnds(std::string_view(bytes).substr(start))};
}

std::string withUnixLineEnds(std::string_view text) {
    std::string result = replaceAll(text, "\r\n", "\n");
    std::ranges::replace(result, '\r', '\n');
    return result;
}

std::string extensionOf(const std::filesystem::path& path) {
    return lowerCase(path.extension().string());
}

}  // namespace kiln
