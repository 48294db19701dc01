#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <utility>

namespace kiln {

// Owns a file descriptor.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_(number) {}
    Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    Descriptor& operator=(Descriptor other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~Descriptor();

    int number() const { return number_; }

    // False, with errno set, if not all could be written. Throws Interrupted.
    [[nodiscard]] bool write(std::span<const std::byte> bytes) const;
    // Fills `bytes` unless the end comes first, and returns how many it read. Throws Interrupted.
    size_t read(std::span<std::byte> bytes) const;
    std::string readToEnd() const;

private:
    int number_;
};

}  // namespace kiln
