#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

#include "core/descriptor.h"
#include "core/temporary_name.h"

namespace kiln {

// A file that appears whole or not at all. It is written under a hidden name beside its destination, which stays as
// it was until commit(). "-" is the standard output; that, a pipe and a device are written directly.
class OutputFile {
public:
    // Fails at once if the folder is missing or cannot be written.
    explicit OutputFile(const std::filesystem::path& destination);
    OutputFile(const OutputFile&) = delete;
    OutputFile& operator=(const OutputFile&) = delete;
    ~OutputFile();

    void write(std::span<const std::byte> bytes);
    void write(std::string_view text) { write(std::as_bytes(std::span(text))); }
    // Writes over or past what is there, which a pipe does not allow. The next write() is not moved.
    void writeAt(size_t offset, std::string_view bytes);
    // For a library or a child process to write to instead.
    const std::filesystem::path& workingPath() const { return working_; }
    const std::filesystem::path& destination() const { return destination_; }

    // Flushes to the disk and lets go of the descriptor, so that many files can wait for their commit.
    void close();
    void commit();

private:
    [[noreturn]] void failWithErrno() const;

    std::filesystem::path destination_;
    // With links resolved, so that a link is written through and not replaced.
    std::filesystem::path resolved_;
    std::filesystem::path working_;
    Descriptor descriptor_;
    // Until the commit, unless it is written directly.
    std::optional<TemporaryName> temporary_;
};

void writeFile(const std::filesystem::path& path, std::string_view contents);

// A temporary folder, removed with its contents at the end.
class ScratchFolder {
public:
    // In the system's temporary space.
    ScratchFolder() : ScratchFolder(TemporaryName::ofScratchFolder()) {}
    // Hidden beside a file that is being written, whose disk has room for its like. The system's space may be memory.
    explicit ScratchFolder(const OutputFile& neighbour);
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    const std::filesystem::path& path() const { return name_.path(); }

private:
    explicit ScratchFolder(TemporaryName name);

    TemporaryName name_;
};

}  // namespace kiln
