#include "core/system/system.h"

#include <fcntl.h>
#include <malloc.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <set>

#include "core/diagnostic.h"

namespace kiln::os {
namespace {

std::set<int> listDescriptors() noexcept {
    std::set<int> numbers;
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored)) {
        numbers.insert(static_cast<int>(std::strtol(entry.path().filename().c_str(), nullptr, 10)));
    }
    // The listing's own is closed by now.
    std::erase_if(numbers, [](int number) { return fcntl(number, F_GETFD) < 0; });
    numbers.insert({STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO});
    return numbers;
}

const std::set<int> inheritedDescriptors = listDescriptors();

}  // namespace
namespace {

FileStatus::Time timeOf(const timespec& time) {
    return FileStatus::Time(std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec));
}

struct flock byteRange(short type, uint32_t offset) {
    return {.l_type = type, .l_whence = SEEK_SET, .l_start = offset, .l_len = 1};
}

}  // namespace

std::filesystem::path executablePath() {
    return std::filesystem::read_symlink(runningExecutable());
}

std::filesystem::path runningExecutable() {
    return "/proc/self/exe";
}

int availableCores() {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
    // The machine has more cores than the set can hold.
    return static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
}

size_t physicalMemoryBytes() {
    return static_cast<size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
}

size_t addressSpaceBytes() {
    size_t pages = 0;
    std::ifstream("/proc/self/statm") >> pages;
    return pages * sysconf(_SC_PAGESIZE);
}

void preferHugePages(std::span<std::byte> memory) {
    madvise(memory.data(), memory.size(), MADV_HUGEPAGE);
}

void releaseFreedMemory() {
    malloc_trim(0);
}

std::pair<Descriptor, Descriptor> openPipe() {
    std::array<int, 2> ends{};
    // Sockets, because both ends can copy at once. A pipe has one lock, and passes frames a fifth slower.
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        fail("cannot make a pipe: {}", std::strerror(errno));
    // Room for a frame, or as much as the system allows.
    const int bytes = 4 << 20;
    setsockopt(ends[1], SOL_SOCKET, SO_SNDBUF, &bytes, sizeof bytes);
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

void closeStrayDescriptors(posix_spawn_file_actions_t& actions) {
    const int last = *inheritedDescriptors.rbegin();
    for (int number = 0; number < last; ++number) {
        if (!inheritedDescriptors.contains(number)) posix_spawn_file_actions_addclose(&actions, number);
    }
    posix_spawn_file_actions_addclosefrom_np(&actions, last + 1);
}

Descriptor openAnonymousFile() {
    return Descriptor(memfd_create("kiln", MFD_CLOEXEC));
}

bool flushToDisk(const Descriptor& file) {
    return fdatasync(file.number()) == 0;
}

bool lockByte(const Descriptor& file, uint32_t offset) {
    struct flock range = byteRange(F_RDLCK, offset);
    return fcntl(file.number(), F_OFD_SETLK, &range) == 0;
}

bool isByteLocked(const Descriptor& file, uint32_t offset) {
    struct flock range = byteRange(F_WRLCK, offset);
    return fcntl(file.number(), F_OFD_GETLK, &range) != 0 || range.l_type != F_UNLCK;
}

std::optional<FileStatus> statusOf(const std::filesystem::path& path) {
    struct stat status = {};
    if (stat(path.c_str(), &status) != 0) return std::nullopt;
    return FileStatus{status.st_ino, static_cast<uint64_t>(status.st_size), timeOf(status.st_mtim),
                      timeOf(status.st_ctim)};
}

}  // namespace kiln::os
