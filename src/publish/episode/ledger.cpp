#include "publish/episode/ledger.h"

#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>
#include <nlohmann/json.hpp>
#include <thread>

#include "core/encoding.h"
#include "core/interrupt.h"
#include "core/notes.h"
#include "core/output_file.h"
#include "core/source_file.h"
#include "core/system/system.h"
#include "job/job.h"

namespace kiln {

namespace fs = std::filesystem;

namespace {

constexpr const char* workName = ".kiln";
constexpr const char* ledgerName = ".kiln/ledger.json";

}  // namespace

std::string sizeAndTimeOf(const fs::path& path) {
    const std::optional<os::FileStatus> status = os::statusOf(path);
    if (!status) return "";
    const auto seconds = std::chrono::floor<std::chrono::seconds>(status->modified);
    return fmt::format("{} {}.{}", status->size, seconds.time_since_epoch().count(),
                       (status->modified - seconds).count());
}

Ledger::Ledger(fs::path folder) : folder_(std::move(folder)) {
    if (fs::exists(folder_) && !fs::is_directory(folder_)) fail("'{}' is not a folder", folder_.string());
    read();
}

void Ledger::read() {
    if (!fs::exists(folder_ / ledgerName)) return;
    entries_.clear();
    facts_.clear();
    try {
        const nlohmann::json document = nlohmann::json::parse(readFile(folder_ / ledgerName, maxSourceBytes));
        for (const auto& [name, fact] : document.at("facts").items()) facts_[name] = pathOfUrl(fact.get<std::string>());
        for (const auto& [name, entry] : document.at("files").items()) {
            const fs::path file = pathOfUrl(name).lexically_normal();
            if (file.empty() || file.is_absolute() || *file.begin() == "..") continue;
            entries_[file] = {entry.at("key"), entry.at("digest"), entry.at("sizeAndTime"), entry.at("oldDigest")};
        }
    } catch (const nlohmann::json::exception&) {
        fail("'{}' is damaged, so Kiln cannot tell which files there are its own; build into another folder",
             (folder_ / ledgerName).string());
    }
}

void Ledger::lock() {
    if (lock_.number() >= 0) return;
    const fs::path work = folder_ / workName;
    std::error_code error;
    fs::create_directories(work, error);
    if (error) fail("cannot make the folder '{}': {}", folder_.string(), error.message());
    lock_ = Descriptor(open(work.c_str(), O_RDONLY | O_CLOEXEC));
    while (flock(lock_.number(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        reportOnce({Severity::Note, fmt::format("waiting for another kiln build to finish '{}'", folder_.string())});
        throwIfInterrupted();
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
    // Another build may have come and gone while this one compiled.
    read();
}

fs::path Ledger::workFolder() {
    lock();
    return fromRoot(folder_ / workName);
}

// Names and facts are kept as in a URL, since a path need not be UTF-8.
void Ledger::save() const {
    nlohmann::json document = {{"files", nlohmann::json::object()}, {"facts", nlohmann::json::object()}};
    for (const auto& [name, fact] : facts_) document["facts"][name] = urlOfPath(fact);
    for (const auto& [name, entry] : entries_) {
        document["files"][urlOfPath(name)] = {{"key", entry.key},
                                              {"digest", entry.digest},
                                              {"sizeAndTime", entry.sizeAndTime},
                                              {"oldDigest", entry.oldDigest}};
    }
    writeFile(folder_ / ledgerName, document.dump(1) + "\n");
}

bool Ledger::has(const std::string& name) const {
    const auto entry = entries_.find(name);
    const fs::path path = folder_ / name;
    if (entry == entries_.end() || !fs::is_regular_file(fs::symlink_status(path))) return false;
    return sizeAndTimeOf(path) == entry->second.sizeAndTime || digestOfFile(path) == entry->second.digest;
}

bool Ledger::isCurrent(const std::string& name, const std::string& key) const {
    return has(name) && entries_.at(name).key == key;
}

void Ledger::checkOwn(const std::string& name) {
    const fs::path path = folder_ / name;
    if (!fs::exists(fs::symlink_status(path)) || has(name)) return;
    // Another build may have made it since the ledger was read.
    if (fs::exists(folder_ / workName)) lock();
    if (has(name)) return;
    const auto entry = entries_.find(name);
    if (entry == entries_.end()) {
        fail("'{}' was not made by Kiln, and the build would replace it; move it, or build into another folder",
             path.string());
    }
    if (fs::is_regular_file(path) && digestOfFile(path) == entry->second.oldDigest) return;
    fail("'{}' has changed since Kiln made it, and the build would replace it; move or delete it", path.string());
}

std::vector<std::string> Ledger::names() const {
    std::vector<std::string> all;
    all.reserve(entries_.size());
    for (const auto& [name, entry] : entries_) all.push_back(name);
    return all;
}

void Ledger::install(const std::string& name, const fs::path& made, const std::string& key) {
    lock();
    checkOwn(name);
    Entry& entry = entries_[name];
    entry = {key, digestOfFile(made), sizeAndTimeOf(made), has(name) ? entry.digest : entry.oldDigest};
    save();
    fs::create_directories((folder_ / name).parent_path());
    fs::rename(made, folder_ / name);
}

void Ledger::write(const std::string& name, std::string_view contents) {
    const std::string key = digestOf(contents);
    if (isCurrent(name, key)) return;
    const fs::path made = workFolder() / "new";
    writeFile(made, contents);
    install(name, made, key);
}

void Ledger::discard(const std::string& name) {
    lock();
    if (has(name)) fs::remove(folder_ / name);
    if (entries_.erase(name) > 0) save();
}

std::string Ledger::fact(const std::string& name) const {
    const auto known = facts_.find(name);
    return known == facts_.end() ? "" : known->second;
}

void Ledger::setFact(const std::string& name, const std::string& value) {
    lock();
    if (fact(name) == value) return;
    facts_[name] = value;
    save();
}

}  // namespace kiln
