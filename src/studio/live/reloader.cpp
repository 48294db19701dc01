#include "studio/live/reloader.h"

#include <malloc.h>

#include <algorithm>
#include <climits>
#include <cmath>

#include "core/source_file.h"
#include "publish/publication.h"
#include "render/program_source.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

fs::path folderOf(const fs::path& file) {
    return file.has_parent_path() ? file.parent_path() : ".";
}

// The stage-N files beside `file` in order, then the other shaders of their kind. Nothing if there are no stages.
std::vector<fs::path> stagesBeside(const fs::path& file) {
    std::vector<fs::path> files;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folderOf(file), ignored)) {
        const fs::path name = entry.path().filename();
        if (extensionOf(name) == extensionOf(file) && !name.string().starts_with('.')) {
            files.push_back(file.parent_path() / name);
        }
    }
    std::ranges::sort(files, {}, [](const fs::path& of) { return std::pair(stageNumberOf(of).value_or(INT_MAX), of); });
    return !files.empty() && stageNumberOf(files.front()) ? files : std::vector<fs::path>();
}

std::vector<std::string> entriesOf(const Reload& reload) {
    LoadOptions options = reload.options.load;
    options.entry.clear();
    options.sound = SoundPrecision::None;
    std::vector<std::string> names;
    if (extensionOf(reload.file) == ".metal") attempt([&] { names = namesOf(loadEntries(reload.file, options)); });
    return names;
}

}  // namespace

Reloader::Reloader(DeviceOpener openDevice, std::function<void()> wake)
    : openDevice_(std::move(openDevice)),
      wake_(std::move(wake)),
      watch_([this] {
          hasChanged_ = true;
          wake_();
      }),
      thread_([this](const std::stop_token& stop) { serve(stop); }) {}

void Reloader::serve(const std::stop_token& stop) {
    while (std::optional<Reload> reload = requests_.await(stop)) {
        Reloaded result{.file = reload->file, .stages = stagesBeside(reload->file)};
        // Before it is read, or a save that comes meanwhile would be missed.
        watchFilesOf(*reload, result);
        result.failure = attempt([&] { loadPicture(*reload, result); });
        if (result.failure && reload->options.load.entry.empty()) {
            if (result.entries = entriesOf(*reload); result.entries.size() > 1) {
                reload->options.load.entry = result.entries.front();
                result.failure = attempt([&] { loadPicture(*reload, result); });
            }
        }
        watchFilesOf(*reload, result);
        if (!result.failure) {
            results_.put(result);
            wake_();
        }
        if (requests_.isFull()) continue;

        if (!result.failure) result.failure = attempt([&] { loadSound(*reload, result); });
        // Listing entry points compiles them all, so it waits until now, and is skipped for a file that has but one.
        if (result.entries.empty() && !reload->options.load.entry.empty()) result.entries = entriesOf(*reload);
        result.isComplete = true;
        results_.put(std::move(result));
        wake_();
        malloc_trim(0);
    }
}

void Reloader::loadPicture(Reload& reload, Reloaded& result) {
    if (isDeviceLost_.exchange(false)) device_.reset();
    if (!device_) device_ = openDevice_();
    // The picture is wanted first, so its sound is left for a second reading.
    ArtworkOptions options = reload.options;
    options.load.sound = SoundPrecision::None;
    options.settings.clear();
    result.warnings.clear();
    const auto report = [&](const Diagnostic& diagnostic) { result.warnings.push_back(diagnostic); };
    const auto artwork = std::make_shared<const Artwork>(reload.file, options, report);

    std::unique_ptr<FrameSource> frames = artwork->frames(*device_);
    if (auto* source = dynamic_cast<ProgramSource*>(frames.get())) {
        Adjustments adjustments;
        adjustments.rebase(artwork->program().parameters, false);
        for (const auto& setting : reload.options.settings) {
            attempt([&] { adjustments.setFromText(setting.first, setting.second); });
        }
        source->setParameters(adjustments.parameters());
    }
    const auto subject = std::make_shared<Subject>(device_, std::move(frames));
    subject->rehearse(reload.moment);
    result.artwork = artwork;
    result.subject = subject;
}

// Sound has the CPU engine to itself: it has doubles everywhere, and no slow frame is ever ahead in its queue.
void Reloader::loadSound(const Reload& reload, Reloaded& result) {
    if (!soundDevice_) soundDevice_ = openDevice({.id = "cpu", .threads = 1});
    ArtworkOptions options = reload.options;
    options.settings.clear();
    const std::string& kind = result.artwork->program().kind;
    const bool mayHaveItsOwn = kind == "episode" || kind == "shadertoy";
    const Artwork audible = mayHaveItsOwn ? Artwork(reload.file, options, ignoreDiagnostic) : *result.artwork;

    Clip clip{reload.moment};
    clip.first.time = 0;
    clip.frameCount = std::llround(reload.length * clip.rate.perSecond());
    std::unique_ptr<SoundSource> source = audible.sound(*soundDevice_, clip, ignoreDiagnostic);
    if (!source) return;
    std::array<StereoSample, 1> rehearsal;
    source->read(reload.moment.time, 0, rehearsal);
    result.voice = std::make_shared<Voice>(Voice{soundDevice_, std::move(source)});
}

void Reloader::watchFilesOf(const Reload& reload, const Reloaded& result) {
    if (result.artwork) goodFiles_ = filesOf(*result.artwork);
    std::vector<fs::path> files = goodFiles_;
    files.push_back(reload.file);
    if (!reload.options.audio.empty()) files.push_back(reload.options.audio);
    for (const auto& [name, path] : reload.options.inputs) files.emplace_back(path);
    for (const Diagnostic& diagnostic : result.failure.diagnostics) {
        if (!diagnostic.location.file.empty()) files.emplace_back(diagnostic.location.file);
    }
    // What a broken file lacks may be a file that does not exist yet.
    if (result.failure) files.push_back(folderOf(reload.file));
    watch_.watch(files);
}

}  // namespace kiln
