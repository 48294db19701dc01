#include "core/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <random>

#include "core/diagnostic.h"

namespace kiln {

namespace fs = std::filesystem;

OutputFile::OutputFile(const fs::path& destination) : destination_(destination), working_(destination) {
    if (destination == "-") {
        descriptor_ = Descriptor(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
        return;
    }
    std::error_code error;
    const fs::file_status existing = fs::status(destination, error);
    isTemporary_ = !fs::exists(existing) || fs::is_regular_file(existing);
    if (isTemporary_) {
        resolved_ = fs::weakly_canonical(fs::absolute(destination), error);
        if (error) fail("cannot write '{}': {}", destination.string(), error.message());
        if (!fs::is_directory(resolved_.parent_path(), error)) {
            fail("cannot write '{}': there is no folder '{}'", destination.string(),
                 destination.parent_path().string());
        }
        if (access(resolved_.c_str(), W_OK) != 0 && errno != ENOENT) failWithErrno();
        std::random_device random;
        working_ = resolved_.parent_path() / fmt::format(".kiln-{:08x}{:08x}.part", random(), random());
    }
    descriptor_ =
        Descriptor(open(working_.c_str(), O_WRONLY | O_CLOEXEC | (isTemporary_ ? O_CREAT | O_EXCL : 0), 0666));
    if (descriptor_.number() < 0) failWithErrno();
    if (fs::is_regular_file(existing)) fchmod(descriptor_.number(), static_cast<mode_t>(existing.permissions()));
}

OutputFile::~OutputFile() {
    if (isTemporary_) unlink(working_.c_str());
}

void OutputFile::write(std::span<const std::byte> bytes) {
    if (!descriptor_.write(bytes)) failWithErrno();
}

void OutputFile::close() {
    // Network file systems report a full disk only here.
    if (isTemporary_ && descriptor_.number() >= 0 && fdatasync(descriptor_.number()) != 0) failWithErrno();
    descriptor_ = Descriptor();
}

void OutputFile::commit() {
    close();
    if (isTemporary_ && rename(working_.c_str(), resolved_.c_str()) != 0) failWithErrno();
    isTemporary_ = false;
}

void OutputFile::failWithErrno() const {
    fail("cannot write '{}': {}", destination_.string(), std::strerror(errno));
}

void writeFile(const fs::path& path, std::string_view contents) {
    OutputFile file(path);
    file.write(contents);
    file.commit();
}

ScratchFolder::ScratchFolder() {
    std::string pattern = fs::temp_directory_path() / "kiln-XXXXXX";
    if (!mkdtemp(pattern.data())) fail("cannot make the folder '{}': {}", pattern, std::strerror(errno));
    path_ = pattern;
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

}  // namespace kiln
