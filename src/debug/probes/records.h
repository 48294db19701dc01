#pragma once

#include "debug/probes/probe_kernel.h"

namespace kiln::debug {

inline constexpr size_t traceWords = size_t{2} * keptRecords * wordsInRecord;

// What one probe wrote.
struct Record {
    uint32_t site = 0;
    std::vector<uint32_t> words;
    // Records were lost just before it.
    bool followsGap = false;
};

// In the order that they were made.
std::vector<Record> readRecords(const ProbeResult& result);

}  // namespace kiln::debug
