#pragma once

#include <mutex>
#include <optional>

#include "core/descriptor.h"
#include "language/json.h"

namespace kiln::language {

using Json = nlohmann::ordered_json;

inline constexpr size_t maxMessageBytes = size_t{64} << 20;
inline constexpr int maxMessageDepth = 64;

// JSON messages on the standard input and output, each after a Content-Length header, as both LSP and DAP frame them.
// It takes the standard output for itself: whatever else is printed goes to the standard error.
class Channel {
public:
    Channel();

    // Nothing at the end of the input. A message that is not JSON, or passes a limit, comes as a discarded value.
    std::optional<Json> receive();
    // From any thread.
    void send(const Json& message);

private:
    bool readMore();
    std::optional<size_t> readHeaders();

    Descriptor output_;
    std::mutex mutex_;
    std::string unread_;
};

}  // namespace kiln::language
