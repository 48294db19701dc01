#include "core/output_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "core/diagnostic.h"
#include "core/system/system.h"

namespace kiln {

namespace fs = std::filesystem;

OutputFile::OutputFile(const fs::path& destination) : destination_(destination), working_(destination) {
    if (destination == "-") {
        descriptor_ = Descriptor(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
        return;
    }
    std::error_code error;
    const fs::file_status existing = fs::status(destination, error);
    if (!fs::exists(existing) || fs::is_regular_file(existing)) {
        resolved_ = fs::weakly_canonical(fs::absolute(destination), error);
        if (error) fail("cannot write '{}': {}", destination.string(), error.message());
        if (!fs::is_directory(resolved_.parent_path(), error)) {
            fail("cannot write '{}': there is no folder '{}'", destination.string(),
                 destination.parent_path().string());
        }
        if (access(resolved_.c_str(), W_OK) != 0 && errno != ENOENT) failWithErrno();
        temporary_ = TemporaryName::ofPartialFile(resolved_.parent_path());
        working_ = temporary_->path();
    }
    descriptor_ = Descriptor(open(working_.c_str(), O_WRONLY | O_CLOEXEC | (temporary_ ? O_CREAT | O_EXCL : 0), 0666));
    if (descriptor_.number() < 0) failWithErrno();
    if (fs::is_regular_file(existing)) fchmod(descriptor_.number(), static_cast<mode_t>(existing.permissions()));
}

OutputFile::~OutputFile() {
    if (temporary_) unlink(working_.c_str());
}

void OutputFile::write(std::span<const std::byte> bytes) {
    if (!descriptor_.write(bytes)) failWithErrno();
}

void OutputFile::writeAt(size_t offset, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t written = pwrite(descriptor_.number(), bytes.data(), bytes.size(), static_cast<off_t>(offset));
        if (written < 0) failWithErrno();
        bytes.remove_prefix(written);
        offset += written;
    }
}

void OutputFile::close() {
    // Network file systems report a full disk only here.
    if (temporary_ && descriptor_.number() >= 0 && !os::flushToDisk(descriptor_)) failWithErrno();
    descriptor_ = Descriptor();
}

void OutputFile::commit() {
    close();
    if (temporary_ && rename(working_.c_str(), resolved_.c_str()) != 0) failWithErrno();
    temporary_.reset();
}

void OutputFile::failWithErrno() const {
    fail("cannot write '{}': {}", destination_.string(), std::strerror(errno));
}

void writeFile(const fs::path& path, std::string_view contents) {
    OutputFile file(path);
    file.write(contents);
    file.commit();
}

ScratchFolder::ScratchFolder(const OutputFile& neighbour)
    : ScratchFolder(TemporaryName::ofPartialFile(neighbour.workingPath().parent_path())) {}

ScratchFolder::ScratchFolder(TemporaryName name) : name_(std::move(name)) {
    if (mkdir(path().c_str(), 0700) != 0)
        fail("cannot make the folder '{}': {}", path().string(), std::strerror(errno));
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path(), ignored);
}

}  // namespace kiln
