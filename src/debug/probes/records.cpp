#include "debug/probes/records.h"

#include "debug/probes/probe_writer.h"

namespace kiln::debug {

std::vector<Record> readRecords(const ProbeResult& result) {
    std::vector<Record> records;
    const auto pieceAt = [&](uint32_t number) {
        const size_t slot = number % keptRecords + (number < keptRecords ? 0 : keptRecords);
        return std::span(result.records).subspan(slot * wordsInRecord, wordsInRecord);
    };
    bool isInGap = false;
    for (uint32_t number = 0; number < result.recordsMade; ++number) {
        if (number == keptRecords && result.recordsMade > 2 * keptRecords) {
            // The last before the gap may have lost its end.
            records.pop_back();
            number = result.recordsMade - keptRecords;
            isInGap = true;
        }
        const std::span<const uint32_t> piece = pieceAt(number);
        if ((piece[0] & continuedRecord) == 0) records.push_back({piece[0], {}, std::exchange(isInGap, false)});
        if (!isInGap) records.back().words.insert(records.back().words.end(), piece.begin() + 1, piece.end());
    }
    return records;
}

}  // namespace kiln::debug
