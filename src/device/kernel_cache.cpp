#include "device/kernel_cache.h"

#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/BLAKE3.h>
#include <llvm/Support/CachePruning.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace kiln {
namespace {

std::string digest(llvm::StringRef first, llvm::StringRef second = "") {
    llvm::BLAKE3 hasher;
    hasher.update(first);
    hasher.update(second);
    return llvm::toHex(hasher.final<16>(), true);
}

}  // namespace

KernelCache KernelCache::standard() {
    llvm::SmallString<128> base;
    if (!llvm::sys::path::cache_directory(base) || !llvm::sys::path::is_absolute(base)) return {};
    return {std::filesystem::path(base.c_str()) / "kiln" / "kernels"};
}

// An entry is the object and then a digest of its name and the object, so that disassemblers can still read it.
std::string KernelCache::findOrMake(std::string_view description, const std::function<std::string()>& make) const {
    if (folder.empty()) return make();
    const std::string key = digest(description);
    // pruneCache touches only files with this prefix.
    const std::string path = folder / ("llvmcache-" + key);
    if (const auto entry = llvm::MemoryBuffer::getFile(path, false, false, true)) {
        const llvm::StringRef contents = (*entry)->getBuffer();
        const llvm::StringRef object = contents.drop_back(std::min(key.size(), contents.size()));
        if (contents.ends_with(digest(key, object))) return object.str();
    }

    std::string object = make();
    std::error_code ignored;
    std::filesystem::create_directories(folder, ignored);
    llvm::consumeError(llvm::writeToOutput(path, [&](llvm::raw_ostream& stream) {
        stream << object << digest(key, object);
        stream.flush();
        // A file stream that is destroyed with an error, as on a full disk, ends the process.
        auto& file = static_cast<llvm::raw_fd_ostream&>(stream);
        const std::error_code error = file.error();
        file.clear_error();
        return llvm::errorCodeToError(error);
    }));

    llvm::CachePruningPolicy policy;
    policy.Interval = policy.Expiration = std::chrono::seconds(0);
    policy.MaxSizePercentageOfAvailableSpace = 0;
    policy.MaxSizeBytes = maxBytes;
    policy.MaxSizeFiles = 4096;
    llvm::pruneCache(folder.string(), policy);
    return object;
}

}  // namespace kiln
