#include "job/job.h"

#include <algorithm>
#include <random>

#include "core/encoding.h"
#include "core/folder.h"
#include "core/output_file.h"
#include "core/text.h"
#include "job/chunk_format.h"
#include "render/program_source.h"

namespace kiln {

namespace fs = std::filesystem;

namespace {

constexpr const char* recordName = "job.json";

fs::path inSnapshot(const fs::path& folder, const fs::path& source) {
    return folder / "snapshot" / source.relative_path();
}

Reel reelInSnapshot(const fs::path& folder, const Reel& reel) {
    return withSourcesMoved(reel, [&](const fs::path& path) { return inSnapshot(folder, path); });
}

// A chunk is about ten seconds of plain HD video's work, so that starting one costs little beside it.
int64_t usualChunkSize(const ExportPlan& plan, int64_t total) {
    constexpr int64_t samplesInChunk = int64_t{1920} * 1080 * 600;
    // Each chunk of a video begins with a key frame, which is large.
    constexpr int64_t fewestFrames = 15;
    constexpr int64_t fewestRows = 16;
    // Slurm's usual limit on an array.
    constexpr int64_t mostChunks = 1000;
    const Size size = plan.clip.first.size;
    const bool isStill = plan.kind == OutputKind::Still;
    const int64_t samples = int64_t{size.width} * (isStill ? 1 : size.height) * plan.quality.samples;
    const int64_t most = isStill ? divideRoundingUp(size.height, 8) : 600;
    return std::max({std::min(samplesInChunk / samples, most), isStill ? fewestRows : fewestFrames,
                     divideRoundingUp(total, mostChunks)});
}

void addChunks(JobRecord& record, size_t shot, const ExportPlan& plan) {
    if (plan.kind == OutputKind::Sound) return;
    const int64_t total = plan.kind == OutputKind::Still ? plan.clip.first.size.height : plan.clip.frameCount;
    const int64_t size = record.chunkSize > 0 ? record.chunkSize : usualChunkSize(plan, total);
    if (record.chunks.size() + divideRoundingUp(total, size) > maxChunks) {
        failUsage("--chunk {} makes more than the limit of {} chunks", size, maxChunks);
    }
    for (int64_t first = 0; first < total; first += size) {
        record.chunks.push_back({shot, first, std::min(first + size, total)});
    }
}

void warnOfReplay(const JobRecord& record, size_t shot, const ExportPlan& plan, const Reporter& report) {
    int64_t replayed = 0;
    for (const Chunk& chunk : record.chunks) {
        if (chunk.shot != shot) continue;
        replayed += plan.clip.framesBeforeStart() + (plan.kind == OutputKind::Still ? 0 : chunk.first);
    }
    if (replayed <= plan.clip.framesBeforeStart()) return;
    report({Severity::Note,
            fmt::format(
                "this shader has feedback, so a worker replays the buffers from the last state that another has saved: "
                "with a worker for each chunk at once, {} frames on top of the job's {}",
                replayed, plan.clip.frameCount)});
}

// Metal finds sources anywhere in the Xcode project around it, and a snapshot is not in one.
void nameSourceFolders(Shot& shot, const Program& program) {
    if (std::ranges::none_of(program.stages, [](const Stage& stage) { return extensionOf(stage.file) == ".metal"; }))
        return;
    std::vector<fs::path>& folders = shot.artwork.load.includeFolders;
    for (const fs::path& file : program.files) {
        const fs::path folder = fromRoot(file).parent_path();
        if (folder != shot.file.parent_path() && std::ranges::count(folders, folder) == 0) folders.push_back(folder);
    }
}

JobRecord recordFor(const Reel& reel, int64_t chunkSize, const Reporter& report) {
    if (reel.exporting.output == "-") failUsage("a job makes a file, so its output cannot be -");
    JobRecord record{withSourcesMoved(reel, fromRoot), chunkSize};
    record.reel.exporting.output = fromRoot(reel.exporting.output);
    for (size_t shot = 0; shot < reel.shots.size(); ++shot) {
        const Artwork artwork(reel.shots[shot].file, reel.shots[shot].artwork, report);
        const ExportPlan plan = planShot(reel, reel.shots[shot], artwork.program(), report);
        if (shot == 0) checkJoinable(plan);
        addChunks(record, shot, plan);
        if (hasFeedback(artwork.program())) warnOfReplay(record, shot, plan, report);
        for (const fs::path& file : filesOf(artwork)) {
            if (!record.digests.contains(fromRoot(file))) record.digests[fromRoot(file)] = digestOfFile(file);
        }
        nameSourceFolders(record.reel.shots[shot], artwork.program());
    }
    return record;
}

// It may hold the beginnings of a job that was stopped while it took its snapshot.
void claimFolder(const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) fail("cannot make the job folder '{}': {}", folder.string(), error.message());
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        const std::string name = entry.path().filename();
        if (name == "snapshot" || name == "chunks" || name.starts_with('.')) continue;
        fail("'{}' holds other files, such as '{}'; a job needs a folder of its own", folder.string(), name);
    }
    fs::create_directories(folder / "chunks");
}

void takeSnapshot(const fs::path& folder, const JobRecord& record) {
    for (const auto& [source, digest] : record.digests) {
        const fs::path copy = inSnapshot(folder, source);
        fs::create_directories(copy.parent_path());
        // Whole or not at all, since another worker may be starting the same job.
        OutputFile file(copy);
        fs::copy_file(source, file.workingPath(), fs::copy_options::overwrite_existing);
        file.commit();
        if (digestOfFile(copy) != digest) fail("'{}' changed while the job was starting", source);
    }
    // A folder that is named must be there, even if nothing in it is read.
    for (const Shot& shot : reelInSnapshot(folder, record.reel).shots) {
        const LoadOptions& load = shot.artwork.load;
        for (const fs::path& named : load.includeFolders) fs::create_directories(named);
        if (!load.mediaFolder.empty()) fs::create_directories(load.mediaFolder);
    }
}

// So that this is found out here, and not by every worker.
void checkSnapshot(const fs::path& folder, const Reel& reel, const Reporter& report) {
    fs::path checked;
    for (const Shot& shot : reelInSnapshot(folder, reel).shots) {
        if (std::exchange(checked, shot.file) == shot.file) continue;
        try {
            for (const fs::path& file : filesOf(Artwork(shot.file, shot.artwork, ignoreDiagnostic))) {
                if (isInsideFolder(file, folder)) continue;
                report(warning(
                    "the job has no copy of '{}', so edits to it will reach the workers; name it by a relative path",
                    file.string()));
            }
        } catch (const Error& error) {
            fail("the job's copy of '{}' does not load; it must name each file that it reads by a relative path ({})",
                 shot.file.filename().string(), error.diagnostics().front().message);
        }
    }
}

}  // namespace

fs::path fromRoot(const fs::path& path) {
    const fs::path whole = fs::absolute(path);
    if (std::find(whole.begin(), whole.end(), "..") == whole.end()) return whole.lexically_normal();
    // After a link, ".." does not undo the name before it.
    return (fs::weakly_canonical(whole.parent_path()) / whole.filename()).lexically_normal();
}

Job::Job(const fs::path& folder) : folder_(fromRoot(folder)) {
    if (!existsIn(folder_)) {
        fail("there is no job in '{}'; start one with kiln render --job, in a folder that every worker can see",
             folder.string());
    }
    record_ = readJobRecord(folder_ / recordName);
    reel_ = reelInSnapshot(folder_, record_.reel);
}

bool Job::existsIn(const fs::path& folder) {
    return fs::exists(folder / recordName);
}

Job Job::start(const fs::path& folder, const Reel& reel, int64_t chunkSize, const Reporter& report) {
    const JobRecord record = recordFor(reel, chunkSize, report);
    if (!existsIn(folder)) {
        claimFolder(folder);
        takeSnapshot(folder, record);
        checkSnapshot(fromRoot(folder), record.reel, report);
        writeJobRecord(folder / recordName, record);
    }
    Job job(folder);
    if (const std::vector<std::string> differences = differencesBetween(job.record_, record); !differences.empty()) {
        fail("the job in '{}' cannot be resumed: {}. Use another folder, or finish it as it was with: kiln job run {}",
             folder.string(), join(differences, "; "), shellWord(folder));
    }
    return job;
}

Artwork Job::load(size_t shot) const {
    return {reel_.shots.at(shot).file, reel_.shots.at(shot).artwork, ignoreDiagnostic};
}

ExportPlan Job::plan(size_t shot, const Artwork& artwork) const {
    Reel reachable = reel_;
    reachable.exporting.output = folder_ / "chunks" / output().filename();
    return planShot(reachable, reel_.shots.at(shot), artwork.program(), ignoreDiagnostic);
}

fs::path Job::receiptPath(size_t chunk) const {
    return folder_ / "chunks" / fmt::format("{:05}.json", chunk);
}

fs::path Job::folderOf(const Receipt& receipt) const {
    return folder_ / "chunks" / receipt.attempt;
}

std::optional<Receipt> Job::claimedReceipt(size_t chunk) const {
    return readReceipt(receiptPath(chunk));
}

std::optional<Receipt> Job::receipt(size_t chunk) const {
    std::optional<Receipt> receipt = claimedReceipt(chunk);
    if (!receipt) return std::nullopt;
    for (const auto& [name, digest] : receipt->digests) {
        const fs::path file = folderOf(*receipt) / name;
        if (!fs::exists(file) || digestOfFile(file) != digest) return std::nullopt;
    }
    return receipt;
}

std::vector<size_t> Job::missingChunks() const {
    std::vector<size_t> missing;
    for (size_t chunk = 0; chunk < chunks().size(); ++chunk) {
        if (!receipt(chunk)) missing.push_back(chunk);
    }
    return missing;
}

fs::path Job::beginAttempt(size_t chunk) const {
    std::random_device random;
    fs::path attempt = folder_ / "chunks" / fmt::format("{:05}-{:08x}{:08x}", chunk, random(), random());
    fs::create_directories(attempt);
    return attempt;
}

void Job::finishAttempt(size_t chunk, const fs::path& attempt, std::string device, double seconds) const {
    if (receipt(chunk)) {
        fs::remove_all(attempt);
        return;
    }
    Receipt made{attempt.filename(), {}, std::move(device), seconds};
    for (const fs::directory_entry& file : fs::directory_iterator(attempt)) {
        made.digests[file.path().filename()] = digestOfFile(file);
    }
    writeReceipt(receiptPath(chunk), made);
}

bool Job::isJoined() const {
    return fs::exists(folder_ / "joined");
}

void Job::markJoined(bool isDone) const {
    if (isDone) {
        writeFile(folder_ / "joined", "");
        fs::remove_all(stateFolder());
    } else {
        fs::remove(folder_ / "joined");
    }
}

}  // namespace kiln
