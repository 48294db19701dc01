#include "studio/editor/recovery.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <random>

#include "core/output_file.h"
#include "scene/scene_file.h"

namespace kiln::editor {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds restBetweenWrites{2};

fs::path originFileOf(fs::path backup) {
    return backup.replace_extension(".origin");
}

// Null if another editor has it.
std::shared_ptr<Descriptor> lockOf(const fs::path& backup) {
    auto lock = std::make_shared<Descriptor>(open(originFileOf(backup).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
    return flock(lock->number(), LOCK_EX | LOCK_NB) == 0 ? lock : nullptr;
}

Backup newBackup() {
    const fs::path folder = stateFolder() / "unsaved";
    create_directories(folder);
    std::random_device random;
    Backup backup = {folder / fmt::format("{:08x}{:08x}.kiln", random(), random())};
    backup.lock = lockOf(backup.file);
    if (!backup.lock) fail("cannot write in '{}': {}", folder.string(), std::strerror(errno));
    return backup;
}

}  // namespace

fs::path stateFolder() {
    const char* state = std::getenv("XDG_STATE_HOME");
    const char* home = std::getenv("HOME");
    if (state && *state == '/') return fs::path(state) / "kiln";
    return fs::path(home ? home : ".") / ".local/state/kiln";
}

void Backup::remove() const {
    std::error_code ignored;
    fs::remove(file, ignored);
    fs::remove(originFileOf(file), ignored);
}

std::vector<Backup> abandonedBackups() {
    std::vector<Backup> backups;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(stateFolder() / "unsaved", ignored)) {
        const auto lock = scene::isScenePath(entry.path()) ? lockOf(entry.path()) : nullptr;
        if (lock) backups.push_back({entry.path(), lock->readToEnd(), lock});
    }
    std::ranges::sort(backups, std::greater(),
                      [&](const Backup& backup) { return last_write_time(backup.file, ignored); });
    return backups;
}

Recovery::Recovery() : thread_([this](const std::stop_token& stop) { serve(stop); }) {}

Recovery::~Recovery() {
    thread_.request_stop();
    thread_.join();
    if (const std::optional<Job> last = jobs_.take()) attempt([&] { write(*last); });
}

void Recovery::keep(std::shared_ptr<const scene::Document> document, fs::path origin) {
    jobs_.put({std::move(document), std::move(origin)});
}

void Recovery::adopt(Backup backup) {
    const std::scoped_lock lock(mutex_);
    jobs_.take();
    if (backup_) backup_->remove();
    backup_ = std::move(backup);
}

void Recovery::serve(const std::stop_token& stop) {
    std::mutex resting;
    std::unique_lock lock(resting);
    while (const std::optional<Job> job = jobs_.await(stop)) {
        if (Failure failure = attempt([&] { write(*job); }); !failure.diagnostics.empty())
            failures_.put(std::move(failure));
        if (job->document) std::condition_variable_any().wait_for(lock, stop, restBetweenWrites, [] { return false; });
    }
}

void Recovery::write(const Job& job) {
    const std::scoped_lock lock(mutex_);
    if (!job.document) {
        if (backup_) backup_->remove();
        return backup_.reset();
    }
    if (!backup_) backup_ = newBackup();
    if (std::exchange(backup_->origin, job.origin) != job.origin) {
        const std::string& text = job.origin.native();
        const int descriptor = backup_->lock->number();
        if (ftruncate(descriptor, 0) != 0 || pwrite(descriptor, text.data(), text.size(), 0) < 0)
            fail("cannot write beside '{}': {}", backup_->file.string(), std::strerror(errno));
    }
    writeFile(backup_->file, formatScene(*job.document));
}

}  // namespace kiln::editor
