#pragma once

#include <fmt/core.h>

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace kiln {

// A place in a user's file. Lines and columns count from 1, columns in bytes; 0 means unknown.
struct Location {
    std::string file;
    int line = 0;
    int column = 0;
    std::string lineText;

    bool operator==(const Location&) const = default;
};

enum class Severity { Note, Warning, Error };

struct Diagnostic {
    Severity severity = Severity::Error;
    std::string message;
    Location location;
};

// "file:line:column: error: message", then the user's line and a caret. No final newline.
std::string format(const Diagnostic& diagnostic);

// Receives warnings and notes while work goes on.
using Reporter = std::function<void(const Diagnostic&)>;

template <typename... Args>
Diagnostic warning(fmt::format_string<Args...> message, Args&&... args) {
    return {Severity::Warning, fmt::format(message, std::forward<Args>(args)...), {}};
}

// Bad input or failed work. what() is the formatted text.
class Error : public std::runtime_error {
public:
    explicit Error(std::vector<Diagnostic> diagnostics);
    explicit Error(std::string message, Location location = {});

    const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

private:
    std::vector<Diagnostic> diagnostics_;
};

// The command line itself is wrong.
class UsageError : public Error {
public:
    using Error::Error;
};

template <typename... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
    throw Error(fmt::format(message, std::forward<Args>(args)...));
}

template <typename... Args>
[[noreturn]] void failAt(const Location& location, fmt::format_string<Args...> message, Args&&... args) {
    throw Error(fmt::format(message, std::forward<Args>(args)...), location);
}

template <typename... Args>
[[noreturn]] void failUsage(fmt::format_string<Args...> message, Args&&... args) {
    throw UsageError(fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace kiln
