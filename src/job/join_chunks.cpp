#include <fcntl.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/output_file.h"
#include "core/text.h"
#include "job/chunk_format.h"
#include "job/reel_sound.h"
#include "job/work.h"
#include "media/write/video_pieces.h"

namespace kiln {

namespace fs = std::filesystem;

namespace {

// In order.
std::vector<fs::path> chunkFiles(const Job& job, const std::vector<Receipt>& receipts) {
    std::vector<fs::path> files;
    for (const Receipt& receipt : receipts) {
        for (const auto& [name, digest] : receipt.digests) files.push_back(job.folderOf(receipt) / name);
    }
    return files;
}

// The first frame of each chunk in the whole video, and then the frame after the last.
std::vector<int64_t> chunkStarts(const Job& job) {
    std::vector<int64_t> starts = {0};
    for (const Chunk& chunk : job.chunks()) starts.push_back(starts.back() + chunk.end - chunk.first);
    return starts;
}

std::string metadataText(std::string text) {
    for (const char* special : {"\\", "=", ";", "#", "\n"})
        text = replaceAll(text, special, std::string("\\") + special);
    // ffmpeg takes a line that ends in a backslash to go on, even if that one is escaped.
    return text.ends_with('\\') ? text + " " : text;
}

// In ffmpeg's metadata format.
std::string chapterMetadata(const Job& job, const VideoPieces& pieces) {
    const auto microsecondsAt = [&](size_t chunk) {
        return std::llround(pieces.rate.secondsAt(pieces.starts[chunk]) * 1e6);
    };
    std::string text;
    const std::vector<Chunk>& chunks = job.chunks();
    for (size_t shot = 0; shot < job.reel().shots.size(); ++shot) {
        const std::string& name = job.reel().shots[shot].chapter;
        if (name.empty()) continue;
        const auto [first, end] = std::ranges::equal_range(chunks, shot, {}, &Chunk::shot);
        text += fmt::format("[CHAPTER]\nTIMEBASE=1/1000000\nSTART={}\nEND={}\ntitle={}\n",
                            microsecondsAt(first - chunks.begin()), microsecondsAt(end - chunks.begin()),
                            metadataText(name));
    }
    return text;
}

void joinEncoded(const Job& job, const ExportPlan& plan, const std::vector<fs::path>& files, Device& device,
                 const Supervisor& supervisor) {
    const ScratchFolder scratch;
    VideoPieces pieces = {files, chunkStarts(job), plan.clip.rate,
                          writeReelSound(job, device, scratch.path(), supervisor)};
    pieces.metadata = chapterMetadata(job, pieces);
    OutputFile output(job.output());
    joinVideo(pieces, output);
}

void joinNumbered(const Job& job, const std::vector<fs::path>& files) {
    std::deque<OutputFile> frames;
    for (const fs::path& file : files) {
        OutputFile& frame = frames.emplace_back(job.output().parent_path() / file.filename());
        fs::copy_file(file, frame.workingPath(), fs::copy_options::overwrite_existing);
        frame.close();
    }
    for (OutputFile& frame : frames) frame.commit();
}

void joinRaw(const Job& job, const ExportPlan& plan, const std::vector<fs::path>& files) {
    const std::unique_ptr<FrameSink> sink = openWriter(plan, job.output());
    constexpr size_t rowsAtOnce = 64;
    std::vector<std::byte> block(unitBytes(plan, sink->format()) * (plan.kind == OutputKind::Still ? rowsAtOnce : 1));
    for (const fs::path& file : files) {
        const Descriptor pixels(open(file.c_str(), O_RDONLY | O_CLOEXEC));
        if (pixels.number() < 0) fail("cannot read '{}'", file.string());
        while (const size_t count = pixels.read(block)) sink->write(std::span(block).first(count));
    }
    sink->finish();
}

}  // namespace

void warnOfMixedDevices(const Job& job, const std::vector<Receipt>& receipts, const Reporter& report) {
    std::set<std::string> devices;
    for (const Receipt& receipt : receipts) devices.insert(receipt.device);
    if (devices.size() < 2 || job.reel().shots[0].artwork.kernel.math == Math::Portable) return;
    report(
        warning("the chunks ran on different kinds of device ({}), so noise may jump between them; with --math "
                "portable it does not",
                join({devices.begin(), devices.end()}, ", ")));
}

void finishJob(const Job& job, Device& device, const Supervisor& supervisor) {
    renderChunks(job, device, job.missingChunks(), supervisor);
    std::vector<Receipt> receipts;
    for (size_t chunk = 0; chunk < job.chunks().size(); ++chunk) {
        const std::optional<Receipt> receipt = job.claimedReceipt(chunk);
        if (!receipt) fail("chunk {} has gone from '{}'; run the job again", chunk, job.folder().string());
        receipts.push_back(*receipt);
    }
    warnOfMixedDevices(job, receipts, supervisor.report);

    const Artwork artwork = job.load(0);
    ExportPlan plan = job.plan(0, artwork);
    plan.output = job.output();
    if (plan.kind == OutputKind::Sound) {
        runExport(device, artwork, plan, supervisor);
    } else if (chunkFormatOf(plan) == ChunkFormat::Encoded) {
        joinEncoded(job, plan, chunkFiles(job, receipts), device, supervisor);
    } else if (chunkFormatOf(plan) == ChunkFormat::Numbered) {
        joinNumbered(job, chunkFiles(job, receipts));
    } else {
        joinRaw(job, plan, chunkFiles(job, receipts));
    }
    job.markJoined(true);
}

}  // namespace kiln
