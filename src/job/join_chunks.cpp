#include <fcntl.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/output_file.h"
#include "core/text.h"
#include "job/chunk_format.h"
#include "job/reel_sound.h"
#include "job/work.h"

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

// When each chunk begins, and when the last ends, in microseconds. Each is rounded once, so that no error adds up.
std::vector<int64_t> chunkTimes(const Job& job, FrameRate rate) {
    std::vector<int64_t> times = {0};
    int64_t frames = 0;
    for (const Chunk& chunk : job.chunks()) {
        frames += chunk.end - chunk.first;
        times.push_back(std::llround(rate.secondsAt(frames) * 1e6));
    }
    return times;
}

std::string metadataText(std::string text) {
    for (const char* special : {"\\", "=", ";", "#", "\n"})
        text = replaceAll(text, special, std::string("\\") + special);
    // ffmpeg takes a line that ends in a backslash to go on, even if that one is escaped.
    return text.ends_with('\\') ? text + " " : text;
}

// In ffmpeg's metadata format.
std::string chapterMetadata(const Job& job, const std::vector<int64_t>& times) {
    std::string text = ";FFMETADATA1\n";
    const std::vector<Chunk>& chunks = job.chunks();
    for (size_t shot = 0; shot < job.reel().shots.size(); ++shot) {
        const std::string& name = job.reel().shots[shot].chapter;
        if (name.empty()) continue;
        const auto [first, end] = std::ranges::equal_range(chunks, shot, {}, &Chunk::shot);
        text += fmt::format("[CHAPTER]\nTIMEBASE=1/1000000\nSTART={}\nEND={}\ntitle={}\n",
                            times[first - chunks.begin()], times[end - chunks.begin()], metadataText(name));
    }
    return text;
}

void joinEncoded(const Job& job, const ExportPlan& plan, const std::vector<fs::path>& files, Device& device,
                 const Supervisor& supervisor) {
    const ScratchFolder scratch;
    const std::vector<int64_t> times = chunkTimes(job, plan.clip.rate);
    // Links give the chunks plain names, whatever the job's folder is called.
    std::string list = "ffconcat version 1.0\n";
    for (size_t i = 0; i < files.size(); ++i) {
        const std::string name = std::to_string(i) + files[i].extension().string();
        fs::create_symlink(files[i], scratch.path() / name);
        list += fmt::format("file {}\nduration {}us\n", name, times[i + 1] - times[i]);
    }
    writeFile(scratch.path() / "chunks.txt", list);
    writeFile(scratch.path() / "metadata.txt", chapterMetadata(job, times));

    const fs::path sound = writeReelSound(job, device, scratch.path(), supervisor);
    OutputFile output(job.output());
    Arguments arguments = {"-xerror", "-f", "concat", "-auto_convert", "0"};
    arguments += {"-i", ffmpegPath(scratch.path() / "chunks.txt")};
    // The sound must be the second input, and all inputs must come before the options of the output.
    Arguments rest = soundAndContainerOptions(job.output(), sound);
    const auto afterInputs = sound.empty() ? rest.begin() : std::ranges::find(rest, "-i") + 2;
    const std::string metadata = sound.empty() ? "1" : "2";
    rest.insert(afterInputs, {"-f", "ffmetadata", "-i", ffmpegPath(scratch.path() / "metadata.txt")});
    arguments += rest;
    arguments += {"-map_metadata", metadata, "-map_chapters", metadata, "-c:v", "copy"};
    startFfmpeg(arguments += {"-y", ffmpegPath(output.workingPath())})
        ->finish(fmt::format("cannot write '{}'", job.output().string()));
    output.commit();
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
