#include "core/encoding.h"

#include <fcntl.h>
#include <glib.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <memory>

#include "core/descriptor.h"
#include "core/diagnostic.h"
#include "core/text.h"

namespace kiln {
namespace {

std::string adopt(char* text) {
    const std::unique_ptr<char, decltype(&g_free)> owner(text, g_free);
    return text;
}

const guchar* bytesOf(const void* data) {
    return static_cast<const guchar*>(data);
}

}  // namespace

std::string digestOf(std::string_view bytes) {
    return adopt(g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytesOf(bytes.data()), bytes.size()));
}

std::string digestOfFile(const std::filesystem::path& path) {
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (file.number() < 0) fail("cannot read '{}': {}", path.string(), std::strerror(errno));
    const std::unique_ptr<GChecksum, decltype(&g_checksum_free)> sum(g_checksum_new(G_CHECKSUM_SHA256),
                                                                     g_checksum_free);
    std::vector<std::byte> block(size_t{1} << 18);
    while (const size_t count = file.read(block)) {
        g_checksum_update(sum.get(), bytesOf(block.data()), static_cast<gssize>(count));
    }
    return g_checksum_get_string(sum.get());
}

std::string dataUrl(std::string_view mediaType, std::string_view bytes) {
    return fmt::format("data:{};base64,{}", mediaType, adopt(g_base64_encode(bytesOf(bytes.data()), bytes.size())));
}

std::string urlOfPath(const std::filesystem::path& path) {
    return adopt(g_uri_escape_string(path.c_str(), "/", FALSE));
}

std::filesystem::path pathOfUrl(const std::string& url) {
    char* path = g_uri_unescape_string(url.c_str(), nullptr);
    return path ? adopt(path) : url;
}

std::string escapeMarkup(std::string_view text) {
    return adopt(g_markup_escape_text(printable(text).c_str(), -1));
}

std::string printable(std::string_view text) {
    std::string plain(text);
    std::ranges::replace_if(
        plain, [](char each) { return g_ascii_iscntrl(each) && each != '\n' && each != '\t'; }, ' ');
    return adopt(g_utf8_make_valid(plain.c_str(), -1));
}

std::string clockTime(double seconds) {
    const auto whole = std::llround(seconds);
    if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
    return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string shellWord(const std::string& text) {
    const auto isPlain = [](char each) { return isIdentifierCharacter(each) || std::strchr("@%+=:,./-", each); };
    return !text.empty() && std::ranges::all_of(text, isPlain) ? text : adopt(g_shell_quote(text.c_str()));
}

std::vector<std::string> shellWords(const std::string& text) {
    if (trim(text).empty()) return {};
    int count = 0;
    char** words = nullptr;
    if (g_shell_parse_argv(text.c_str(), &count, &words, nullptr) == FALSE) failUsage("takes matching quotes");
    const std::unique_ptr<char*, decltype(&g_strfreev)> owner(words, g_strfreev);
    return {words, words + count};
}

}  // namespace kiln
