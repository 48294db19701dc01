#include "core/temporary_name.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <map>
#include <mutex>
#include <random>

#include "core/diagnostic.h"
#include "core/encoding.h"
#include "core/system/system.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

// A name's middle is three numbers of this many hexadecimal digits: the host, the owner, and a random one.
constexpr size_t fieldDigits = 8;

// Other machines do not see a lock on a shared folder, so each removes only its own leftovers.
const std::string& hostField() {
    static const std::string field = [] {
        std::array<char, 256> name = {};
        gethostname(name.data(), name.size() - 1);
        return digestOf(name.data()).substr(0, fieldDigits);
    }();
    return field;
}

// The byte of a folder that this process locks.
uint32_t ownByte() {
    static const uint32_t offset = std::random_device()() >> 1;
    return offset;
}

std::optional<uint32_t> ownerOf(std::string_view name, std::string_view prefix, std::string_view suffix) {
    if (name.size() != prefix.size() + 3 * fieldDigits + suffix.size()) return std::nullopt;
    if (!name.starts_with(std::string(prefix) + hostField()) || !name.ends_with(suffix)) return std::nullopt;
    const char* first = &name[prefix.size() + fieldDigits];
    uint32_t owner = 0;
    const bool isNumber = std::from_chars(first, first + fieldDigits, owner, 16).ptr == first + fieldDigits;
    return isNumber ? std::optional(owner) : std::nullopt;
}

Descriptor openFolder(const fs::path& folder) {
    return Descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
}

void removeLeftovers(const fs::path& folder) {
    const Descriptor locks = openFolder(folder);
    std::error_code error;
    for (fs::directory_iterator entry(folder, error); entry != fs::directory_iterator(); entry.increment(error)) {
        const std::string name = entry->path().filename();
        std::optional<uint32_t> owner = ownerOf(name, ".kiln-", ".part");
        if (!owner) owner = ownerOf(name, "kiln-", "");
        if (!owner || os::isByteLocked(locks, *owner)) continue;
        struct stat status = {};
        std::error_code ignored;
        if (lstat(entry->path().c_str(), &status) == 0 && status.st_uid == geteuid()) fs::remove_all(*entry, ignored);
    }
}

// One descriptor serves all the names in a folder, of which there may be a million.
std::shared_ptr<Descriptor> lockFolder(const fs::path& folder) {
    static std::mutex mutex;
    static std::map<fs::path, std::weak_ptr<Descriptor>> locks;
    const std::scoped_lock guard(mutex);
    std::error_code ignored;
    for (const fs::path& used : {fs::temp_directory_path(ignored), folder}) {
        if (locks.try_emplace(used).second) removeLeftovers(used);
    }
    if (std::shared_ptr<Descriptor> held = locks[folder].lock()) return held;
    auto lock = std::make_shared<Descriptor>(openFolder(folder));
    os::lockByte(*lock, ownByte());
    locks[folder] = lock;
    return lock;
}

}  // namespace

TemporaryName::TemporaryName(const fs::path& folder, std::string_view prefix, std::string_view suffix)
    : lock_(lockFolder(folder)) {
    std::error_code ignored;
    do {
        path_ =
            folder / fmt::format("{}{}{:08x}{:08x}{}", prefix, hostField(), ownByte(), std::random_device()(), suffix);
    } while (fs::exists(fs::symlink_status(path_, ignored)));
}

TemporaryName TemporaryName::ofPartialFile(const fs::path& folder) {
    return {folder, ".kiln-", ".part"};
}

TemporaryName TemporaryName::ofScratchFolder() {
    return {fs::temp_directory_path(), "kiln-", ""};
}

}  // namespace kiln
