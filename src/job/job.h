// A job is a folder that any number of workers share, with no locks:
//
//   job.json                 what to make; written last, and never changed
//   snapshot/                the sources and inputs, each under its absolute path
//   chunks/00012-TOKEN/      one worker's attempt at chunk 12
//   chunks/00012.json        its receipt, which names a finished attempt and the digests of its files
//   states/00012.state       a simulation's buffers at the start of chunk 12, until that is done
//   joined                   there once the output has been written
//   logs/                    what Slurm's tasks printed
//
// A chunk is done when its receipt matches its files. So a killed worker leaves nothing that counts, and two workers on
// one chunk each leave a whole one.
#pragma once

#include "job/records.h"

namespace kiln {

inline constexpr size_t maxChunks = 100'000;

// Absolute and tidy, as a job names its files. Links stay, since other machines may know only those.
std::filesystem::path fromRoot(const std::filesystem::path& path);

class Job {
public:
    // Opens one that has been started.
    explicit Job(const std::filesystem::path& folder);
    static bool existsIn(const std::filesystem::path& folder);
    // Starts one, or opens the one that is there if it is the same. `chunkSize` is in frames or rows; 0 chooses.
    static Job start(const std::filesystem::path& folder, const Reel& reel, int64_t chunkSize, const Reporter& report);

    const std::filesystem::path& folder() const { return folder_; }
    // It reads from the snapshot.
    const Reel& reel() const { return reel_; }
    const std::vector<Chunk>& chunks() const { return record_.chunks; }
    const std::filesystem::path& output() const { return record_.reel.exporting.output; }

    Artwork load(size_t shot) const;
    // Its output is within the job's folder, which a worker can reach.
    ExportPlan plan(size_t shot, const Artwork& artwork) const;

    // Nothing unless the chunk is done. This reads all of its files.
    std::optional<Receipt> receipt(size_t chunk) const;
    std::vector<size_t> missingChunks() const;
    // Quick, since it takes the receipt at its word.
    std::optional<Receipt> claimedReceipt(size_t chunk) const;
    std::filesystem::path folderOf(const Receipt& receipt) const;

    // A new folder for a chunk's files.
    std::filesystem::path beginAttempt(size_t chunk) const;
    void finishAttempt(size_t chunk, const std::filesystem::path& attempt, std::string device, double seconds) const;

    std::filesystem::path stateFolder() const { return folder_ / "states"; }

    bool isJoined() const;
    void markJoined(bool isDone) const;

private:
    std::filesystem::path receiptPath(size_t chunk) const;

    std::filesystem::path folder_;
    JobRecord record_;
    Reel reel_;
};

}  // namespace kiln
