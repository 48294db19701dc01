#include "publish/episode/videos.h"

#include <algorithm>
#include <cmath>

#include "core/encoding.h"
#include "core/output_file.h"
#include "core/text.h"
#include "job/work.h"
#include "publish/embedded.h"
#include "publish/episode/fingerprint.h"
#include "publish/episode/title_card.h"
#include "publish/episode/variations.h"
#include "publish/portable_program.h"

namespace kiln {

namespace fs = std::filesystem;

namespace {

constexpr double usualIntroSeconds = 3;
constexpr double usualShortSeconds = 30;
// What YouTube asks of chapters.
constexpr double shortestChapter = 10;
constexpr size_t fewestChapters = 3;
constexpr double variationSeconds = 12;
constexpr double endingFadeSeconds = 1.5;
constexpr double introFadeSeconds = 0.5;

// A whole turn in each chapter would show the same thing four times.
void takeQuarterOfTurn(Shot& shot, size_t quarter) {
    static const std::array<const char*, 4> views = {"From the front", "From one side", "From behind",
                                                     "From the other side"};
    const double seconds = shot.duration.value();
    shot.artwork.scene.turntableSeconds = 4 * seconds;
    shot.time = (static_cast<double>(quarter) + 3.5) * seconds;
    if (shot.chapter.starts_with("From ")) shot.chapter = views.at(quarter % views.size());
}

class VideoPlanner {
public:
    VideoPlanner(const LoadedEpisode& episode, Ledger& ledger, BuildContext& context)
        : episode_(episode), ledger_(ledger), context_(context), fingerprint_(fullFingerprint(episode.artwork)) {}

    void planMain() {
        Reel reel{context_.options.exporting, {closingShot(episode_.length())}};
        std::string ofIntro;
        if (episode_.publication.hasIntro) {
            const Artwork intro = loadIntro();
            const double seconds = intro.program().episode.length.value_or(usualIntroSeconds);
            reel.shots.insert(reel.shots.begin(),
                              {intro.path(), intro.options(), 0, seconds, fadeOf(introFadeSeconds, seconds)});
            ofIntro = fullFingerprint(intro);
        }
        add("video.mp4", reel, ofIntro);
    }

    void planShort() {
        const std::optional<double> written = episode_.artwork.program().episode.shortLength;
        const double seconds = written.value_or(std::min(usualShortSeconds, episode_.length()));
        Reel reel{context_.options.exporting, {closingShot(std::min(seconds, episode_.duration.value_or(seconds)))}};
        reel.shots.front().time = episode_.artwork.program().episode.shortStart;
        reel.exporting.size = shortSizeFor(reel.exporting.size);
        add("short.mp4", reel);
    }

    void planVariations() {
        const double seconds = std::min(variationSeconds, std::ceil(episode_.length()));
        Reel reel{context_.options.exporting};
        std::string chapters;
        const std::vector<Variation> chosen = variations(seconds);
        const bool isOneView = isStillScene(episode_.artwork) && episode_.publication.variations.empty();
        for (const Variation& variation : chosen) {
            Shot shot = closingShot(seconds);
            shot.time = variation.start;
            shot.chapter = chapterNameOf(variation);
            if (isOneView) takeQuarterOfTurn(shot, reel.shots.size());
            shot.artwork.settings.insert(shot.artwork.settings.end(), variation.settings.begin(),
                                         variation.settings.end());
            chapters +=
                fmt::format("{} {}\n", clockTime(static_cast<double>(reel.shots.size()) * seconds), shot.chapter);
            if (!reel.shots.empty()) reel.shots.back().fadeSeconds = 0;
            reel.shots.push_back(std::move(shot));
        }
        add("variations.mp4", reel);
        ledger_.write("chapters.txt", chapters);
        // A draft's chapters are short on purpose.
        if (!episode_.duration && (seconds < shortestChapter || chosen.size() < fewestChapters)) {
            context_.reporter()(
                warning("YouTube shows chapters only if there are {} or more, each of {} s or more; the variations "
                        "have {}, of {} s",
                        fewestChapters, shortestChapter, chosen.size(), seconds));
        }
    }

    std::vector<PendingVideo> pending;

private:
    double fadeOf(double usualSeconds, double shotSeconds) const {
        const bool fades = context_.options.fades.value_or(episode_.artwork.program().episode.fades);
        return fades ? std::min(usualSeconds, shotSeconds / 4) : 0;
    }

    Shot closingShot(double seconds) const {
        return {episode_.artwork.path(), episode_.artwork.options(), 0, seconds, fadeOf(endingFadeSeconds, seconds)};
    }

    // Any intro that has an input named `title` gets the lettering there.
    Artwork loadIntro() const {
        if (episode_.intro && !findNamed(episode_.intro->program().inputs, "title")) return *episode_.intro;
        const std::optional<int> number = episode_.publication.episode.number;
        const fs::path lettering = ledger_.workFolder() / "title.png";
        drawTitle(number ? fmt::format("SHADER {:02}", *number) : "", episode_.publication.title,
                  context_.options.exporting.size, lettering, context_.reporter());
        const fs::path card = ledger_.workFolder() / "title_card.frag";
        if (!episode_.intro) writeFile(card, embedded::title_card_frag);
        ArtworkOptions options =
            episode_.intro ? episode_.intro->options() : ArtworkOptions{.kernel = episode_.artwork.options().kernel};
        options.inputs = {{"title", lettering}};
        return {episode_.intro ? episode_.intro->path() : card, options, context_.reporter()};
    }

    // A choice is remembered, so that it does not change with the device.
    std::vector<Variation> variations(double seconds) const {
        if (!episode_.publication.variations.empty()) return episode_.publication.variations;
        const Program& program = episode_.artwork.program();
        std::string basis =
            fmt::format("{} {} {}", fingerprint_, episode_.length(), program.episode.still.value_or(-1));
        for (const Parameter& parameter : program.parameters) {
            if (parameter.range)
                basis += fmt::format(" {} {} {}", parameter.name, parameter.range->min, parameter.range->max);
        }
        if (ledger_.fact("basis of variations") != digestOf(basis)) {
            ledger_.setFact("variations",
                            chooseVariations(episode_.artwork, context_.device(), episode_.length(), seconds));
            ledger_.setFact("basis of variations", digestOf(basis));
        }
        const std::string lines = ledger_.fact("variations");
        std::vector<Variation> chosen;
        for (const std::string_view line : split(trim(lines), '\n')) chosen.push_back(readVariation(line, {}));
        return chosen;
    }

    void add(const std::string& name, Reel reel, const std::string& ofIntro = "") {
        reel.exporting.output = name;
        const std::string key = reelFingerprint(reel, fingerprint_ + ofIntro);
        if (ledger_.isCurrent(name, key)) return;
        const fs::path home = ledger_.workFolder() / ("jobs-for-" + name);
        const fs::path folder = home / key.substr(0, 16);
        reel.exporting.output = home / name;
        // A job that differs only in comments goes on from its own snapshot.
        if (Job::existsIn(folder) && Job(folder).output() == reel.exporting.output) {
            pending.push_back({&ledger_, name, key, Job(folder)});
            return;
        }
        fs::remove_all(home);
        fs::create_directories(home);
        pending.push_back(
            {&ledger_, name, key, Job::start(folder, reel, context_.options.chunkSize, context_.reporter())});
        // The job has read the files again, so it may hold other code than `key` stands for.
        if (const std::optional<fs::path> edited = episode_.firstEdited(episode_.files())) {
            fs::remove_all(home);
            fail("'{}' changed while the build was starting; run it again", edited->string());
        }
    }

    const LoadedEpisode& episode_;
    Ledger& ledger_;
    BuildContext& context_;
    std::string fingerprint_;
};

bool awaitsJoin(const PendingVideo& video) {
    return !video.job.isJoined() || !fs::exists(video.job.output());
}

}  // namespace

Size shortSizeFor(Size size) {
    const int unit = 2 * std::max((std::max(size.width, size.height) + 16) / 32, 1);
    return {9 * unit, 16 * unit};
}

std::vector<PendingVideo> startVideos(const LoadedEpisode& episode, Ledger& ledger, BuildContext& context) {
    VideoPlanner planner(episode, ledger, context);
    if (context.options.wants(Part::Video)) planner.planMain();
    if (context.options.wants(Part::Short)) planner.planShort();
    if (context.options.wants(Part::Variations)) planner.planVariations();
    return std::move(planner.pending);
}

void finishVideos(const std::vector<PendingVideo>& videos, BuildContext& context) {
    std::vector<Job> jobs;
    for (const PendingVideo& video : videos) {
        if (awaitsJoin(video)) jobs.push_back(video.job);
    }
    if (context.options.slurm && !jobs.empty())
        runOnSlurm(jobs, *context.options.slurm, context.supervisorFor("Slurm"));
    for (const PendingVideo& video : videos) {
        if (awaitsJoin(video)) {
            finishJob(video.job, context.device(), context.supervisorFor(video.ledger->folder() / video.name));
        }
        video.ledger->install(video.name, video.job.output(), video.key);
        fs::remove_all(video.job.folder().parent_path());
    }
}

}  // namespace kiln
