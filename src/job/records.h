// The files that a job's folder keeps about itself.
#pragma once

#include <map>

#include "job/reel.h"

namespace kiln {

// Frames of one shot, or rows of a still, from `first` up to `end`.
struct Chunk {
    size_t shot = 0;
    int64_t first = 0;
    int64_t end = 0;
};

// All that decides what a job makes. Paths are absolute.
struct JobRecord {
    Reel reel;
    // --chunk, or 0.
    int64_t chunkSize = 0;
    std::vector<Chunk> chunks;
    // Of each source and input, by path.
    std::map<std::string, std::string> digests;
};

// Written once a chunk is whole.
struct Receipt {
    // The folder within chunks/ that holds its files.
    std::string attempt;
    // Of each file, by name.
    std::map<std::string, std::string> digests;
    std::string device;
    double seconds = 0;
};

void writeJobRecord(const std::filesystem::path& path, const JobRecord& record);
JobRecord readJobRecord(const std::filesystem::path& path);
// One phrase for each option or file that is not as it was.
std::vector<std::string> differencesBetween(const JobRecord& was, const JobRecord& now);

// Its options and its shots, as text that differs whenever they do.
std::string describeReel(const Reel& reel);

void writeReceipt(const std::filesystem::path& path, const Receipt& receipt);
// Nothing if it is missing or damaged.
std::optional<Receipt> readReceipt(const std::filesystem::path& path);

}  // namespace kiln
