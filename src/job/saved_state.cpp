#include "job/saved_state.h"

#include <nlohmann/json.hpp>

#include "core/encoding.h"
#include "core/output_file.h"
#include "core/source_file.h"

namespace kiln {
namespace {

constexpr size_t maxStateBytes = size_t{16} << 30;

std::filesystem::path statePath(const Job& job, size_t chunk) {
    return job.stateFolder() / fmt::format("{:05}.state", chunk);
}

// A line with the digest of the rest, which is CBOR.
void writeState(const std::filesystem::path& path, const SimulationState& history) {
    nlohmann::json document = {{"steps", history.steps}, {"contents", nlohmann::json::object()}};
    for (const auto& [name, bytes] : history.contents) {
        const auto* first = reinterpret_cast<const uint8_t*>(bytes.data());
        document["contents"][name] = nlohmann::json::binary({first, first + bytes.size()});
    }
    std::string packed;
    nlohmann::json::to_cbor(document, packed);
    create_directories(path.parent_path());
    writeFile(path, digestOf(packed) + "\n" + packed);
}

// Nothing if it is damaged, or another worker has just removed it.
std::optional<SimulationState> readState(const std::filesystem::path& path) {
    std::string file;
    try {
        if (exists(path)) file = readFile(path, maxStateBytes);
    } catch (const Error&) {
        return std::nullopt;
    }
    const size_t lineEnd = file.find('\n');
    if (lineEnd == std::string::npos) return std::nullopt;
    const std::string_view packed = std::string_view(file).substr(lineEnd + 1);
    if (file.compare(0, lineEnd, digestOf(packed)) != 0) return std::nullopt;
    const nlohmann::json document = nlohmann::json::from_cbor(packed);
    SimulationState history{document.at("steps").get<std::vector<int64_t>>()};
    for (const auto& [name, value] : document.at("contents").items()) {
        const std::span<const std::byte> bytes = std::as_bytes(std::span(value.get_binary()));
        history.contents[name].assign(bytes.begin(), bytes.end());
    }
    return history;
}

}  // namespace

void handOnState(const Job& job, size_t chunk, const FrameSource& frames, WorkQueue& queue) {
    const std::vector<Chunk>& chunks = job.chunks();
    for (size_t later = chunk + 1; later < chunks.size() && chunks[later].shot == chunks[chunk].shot; ++later) {
        if (job.claimedReceipt(later)) continue;
        writeState(statePath(job, chunk + 1), frames.saveHistory(queue));
        break;
    }
    std::error_code isGone;
    std::filesystem::remove(statePath(job, chunk), isGone);
}

std::optional<int64_t> resumeState(const Job& job, size_t chunk, FrameSource& frames, WorkQueue& queue, Size size) {
    const std::vector<Chunk>& chunks = job.chunks();
    for (size_t from = chunk; from > 0 && chunks[from - 1].shot == chunks[chunk].shot; --from) {
        const std::optional<SimulationState> history = readState(statePath(job, from));
        if (history && frames.restoreHistory(queue, *history, size)) return chunks[from].first;
    }
    return std::nullopt;
}

}  // namespace kiln
