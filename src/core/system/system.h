// What POSIX does not provide. Each operating system implements this header and folder_events.h in a folder of its own.
#pragma once

#include <spawn.h>

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>

#include "core/descriptor.h"

namespace kiln::os {

// Where this program is installed.
std::filesystem::path executablePath();
// A path that reaches the running program even after an upgrade has replaced its file.
std::filesystem::path runningExecutable();

// Those that this process may run on, which under taskset or Slurm are fewer than the machine has.
int availableCores();
size_t physicalMemoryBytes();
// What RLIMIT_AS counts for this process.
size_t addressSpaceBytes();
void preferHugePages(std::span<std::byte> memory);
// Returns to the system what the allocator holds in reserve.
void releaseFreedMemory();

// The read end, then the write end. Neither is inherited by other programs, and the buffer is as large as allowed.
std::pair<Descriptor, Descriptor> openPipe();
// A child keeps only the descriptors that this process was started with. Libraries open some without close-on-exec,
// and libdbus would wait for ever on a pipe that a child held.
void closeStrayDescriptors(posix_spawn_file_actions_t& actions);
// A file with no name, which other programs do not inherit.
Descriptor openAnonymousFile();
// False, with errno set, if the contents could not be written to the disk.
bool flushToDisk(const Descriptor& file);

// Takes a shared lock on one byte, which lasts until the descriptor is closed or the process ends. It works on a
// folder, and does not conflict with flock().
bool lockByte(const Descriptor& file, uint32_t offset);
// Also true where that cannot be told.
bool isByteLocked(const Descriptor& file, uint32_t offset);

struct FileStatus {
    using Time = std::chrono::sys_time<std::chrono::nanoseconds>;

    uint64_t inode = 0;
    uint64_t size = 0;
    Time modified;
    // Of the contents or the attributes. Unlike `modified`, no program can set it.
    Time changed;

    bool operator==(const FileStatus&) const = default;
};

// Follows links. Nothing if there is no such file.
std::optional<FileStatus> statusOf(const std::filesystem::path& path);

}  // namespace kiln::os
