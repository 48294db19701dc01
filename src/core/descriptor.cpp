#include "core/descriptor.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

#include "core/diagnostic.h"
#include "core/interrupt.h"

namespace kiln {
namespace {

// A signal may land on another thread, so a blocked call cannot count on being woken by it.
void waitUntilReady(int number, short event) {
    constexpr int milliseconds = 100;
    pollfd request = {number, event, 0};
    do {
        throwIfInterrupted();
    } while (poll(&request, 1, milliseconds) <= 0);
}

}  // namespace

Descriptor::~Descriptor() {
    if (number_ >= 0) close(number_);
}

bool Descriptor::write(std::span<const std::byte> bytes) const {
    while (!bytes.empty()) {
        waitUntilReady(number_, POLLOUT);
        const ssize_t written = ::write(number_, bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR && errno != EAGAIN) return false;
        if (written > 0) bytes = bytes.subspan(written);
    }
    return true;
}

size_t Descriptor::read(std::span<std::byte> bytes) const {
    size_t filled = 0;
    while (filled < bytes.size()) {
        waitUntilReady(number_, POLLIN);
        const ssize_t count = ::read(number_, bytes.data() + filled, bytes.size() - filled);
        if (count == 0) break;
        if (count < 0 && errno != EINTR) fail("cannot read: {}", std::strerror(errno));
        if (count > 0) filled += count;
    }
    return filled;
}

std::string Descriptor::readToEnd() const {
    std::string text;
    std::array<char, 65536> chunk{};
    while (const size_t count = read(std::as_writable_bytes(std::span(chunk)))) text.append(chunk.data(), count);
    return text;
}

}  // namespace kiln
