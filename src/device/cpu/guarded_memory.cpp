#include "device/cpu/guarded_memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include "core/diagnostic.h"
#include "core/system/system.h"
#include "device/cpu/codegen/target.h"

namespace kiln::cpu {
namespace {

size_t roundUp(size_t size, size_t unit) {
    return (size + unit - 1) / unit * unit;
}

}  // namespace

GuardedMemory::GuardedMemory(size_t size) {
    const auto page = static_cast<size_t>(sysconf(_SC_PAGESIZE));
    const size_t padded = roundUp(size + paddingWords * 4, 64);
    const size_t usable = roundUp(padded, page);
    void* start = mmap(nullptr, usable + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start != MAP_FAILED) {
        mapping_ = {static_cast<std::byte*>(start), usable + 2 * page};
        if (mprotect(&mapping_[page], usable, PROT_READ | PROT_WRITE) == 0) {
            // Each row of a tile is on another small page.
            os::preferHugePages(mapping_.subspan(page, usable));
            bytes_ = mapping_.subspan(page + usable - padded, size);
            return;
        }
        munmap(start, mapping_.size());
    }
    fail("there is not enough memory for another {} MiB", size >> 20);
}

GuardedMemory::~GuardedMemory() {
    munmap(mapping_.data(), mapping_.size());
}

}  // namespace kiln::cpu
