#include "language/channel.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>

#include "core/interrupt.h"
#include "core/text.h"

namespace kiln::language {
namespace {

constexpr size_t longestHeader = 4096;

}  // namespace

Channel::Channel() : output_(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)) {
    dup2(STDERR_FILENO, STDOUT_FILENO);
}

bool Channel::readMore() {
    constexpr int millisecondsBetweenChecks = 100;
    for (pollfd input{STDIN_FILENO, POLLIN, 0}; poll(&input, 1, millisecondsBetweenChecks) <= 0;) throwIfInterrupted();
    std::array<char, 65536> bytes;
    const ssize_t count = read(STDIN_FILENO, bytes.data(), bytes.size());
    if (count > 0) unread_.append(bytes.data(), count);
    return count > 0 || (count < 0 && (errno == EINTR || errno == EAGAIN));
}

// A header is looked for anywhere in a line, so that the stream is found again after a body of the wrong length.
std::optional<size_t> Channel::readHeaders() {
    constexpr std::string_view name = "content-length:";
    std::optional<size_t> length;
    while (true) {
        const size_t end = unread_.find('\n');
        if (end == std::string::npos) {
            unread_.erase(0, unread_.size() - std::min(unread_.size(), longestHeader));
            if (!readMore()) return std::nullopt;
            continue;
        }
        const std::string line = lowerCase(trim(std::string_view(unread_).substr(0, end)));
        unread_.erase(0, end + 1);
        if (line.empty() && length) return length;
        const size_t at = line.rfind(name);
        if (at == std::string::npos) continue;
        const std::string_view digits = trim(std::string_view(line).substr(at + name.size()));
        std::from_chars(digits.data(), digits.data() + digits.size(), length.emplace(0));
    }
}

std::optional<Json> Channel::receive() {
    const std::optional<size_t> length = readHeaders();
    if (!length) return std::nullopt;
    // The body is then passed over in the search for the next header.
    if (*length > maxMessageBytes) return Json(Json::value_t::discarded);
    while (unread_.size() < *length) {
        if (!readMore()) return std::nullopt;
    }
    bool isTooDeep = false;
    const auto limitDepth = [&](int depth, Json::parse_event_t, Json&) {
        isTooDeep = isTooDeep || depth > maxMessageDepth;
        return !isTooDeep;
    };
    Json message = Json::parse(std::string_view(unread_).substr(0, *length), limitDepth, false);
    unread_.erase(0, *length);
    return isTooDeep ? Json(Json::value_t::discarded) : std::move(message);
}

void Channel::send(const Json& message) {
    const std::string body = oneLineOf(message);
    const std::string framed = fmt::format("Content-Length: {}\r\n\r\n{}", body.size(), body);
    const std::scoped_lock lock(mutex_);
    // If the editor has gone, the end of the input follows.
    std::ignore = output_.write(std::as_bytes(std::span(framed)));
}

}  // namespace kiln::language
