#include "studio/live/reloader.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <future>

#include "core/interrupt.h"
#include "core/source_file.h"
#include "core/system/system.h"
#include "dialect/metal/xcode_check.h"
#include "program/chain.h"
#include "publish/publication.h"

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
    options.then.clear();
    options.sound = SoundPrecision::None;
    std::vector<std::string> names;
    if (extensionOf(reload.file) == ".metal") attempt([&] { names = namesOf(loadEntries(reload.file, options)); });
    return names;
}

std::shared_ptr<Subject> compileFor(const std::shared_ptr<Device>& device, const Artwork& artwork,
                                    const Reload& reload) {
    std::unique_ptr<FrameSource> frames = artwork.frames(*device);
    Adjustments adjustments;
    adjustments.rebase({artwork.program().parameters}, false);
    for (const auto& setting : reload.options.settings) {
        attempt([&] {
            adjustments.setFromText(resolveParameterName(artwork.program(), setting.first, ignoreDiagnostic),
                                    setting.second);
        });
    }
    frames->setParameters(adjustments.parameters());
    auto subject = std::make_shared<Subject>(device, std::move(frames));
    subject->rehearse(reload.moment);
    return subject;
}

}  // namespace

Reloader::Reloader(Devices devices, std::function<void()> wake)
    : devices_(std::move(devices)),
      wake_(std::move(wake)),
      watch_([this] {
          hasChanged_ = true;
          wake_();
      }),
      thread_([this](const std::stop_token& stop) { serve(stop); }) {}

void Reloader::request(Reload reload) {
    const std::scoped_lock lock(mutex_);
    requests_.put(std::move(reload));
    superseded_.request_stop();
}

void Reloader::serve(const std::stop_token& stop) {
    while (std::optional<Reload> reload = requests_.await(stop)) {
        std::unique_lock lock(mutex_);
        if (requests_.isFull()) continue;
        std::stop_source abandon = superseded_ = {};
        lock.unlock();
        const std::stop_callback onStop(stop, [&] { abandon.request_stop(); });
        const StopScope scope(abandon.get_token());
        fulfil(*reload);
        os::releaseFreedMemory();
    }
}

void Reloader::fulfil(Reload& reload) {
    Reloaded result{.file = reload.file, .stages = stagesBeside(reload.file)};
    // Before it is read, or a save that comes meanwhile would be missed.
    watchFilesOf(reload, result);
    result.failure = attempt([&] { loadPicture(reload, result); });
    if (result.failure && reload.options.load.entry.empty()) {
        if (result.entries = entriesOf(reload); result.entries.size() > 1) {
            reload.options.load.entry = result.entries.front();
            result.failure = attempt([&] { loadPicture(reload, result); });
        }
    }
    watchFilesOf(reload, result);
    if (!result.failure) {
        results_.put(result);
        wake_();
        // With no GPU, the first picture needs the cores that the sound would be compiled on.
        constexpr std::chrono::milliseconds firstPicture{90};
        if (!result.subject->isOnGpu()) std::this_thread::sleep_for(firstPicture);
        result.failure = attempt([&] { loadSound(reload, result); });
        attempt([&] {
            std::ranges::move(xcodeWarnings(readSource(reload.file), reload.options.load),
                              std::back_inserter(result.lateWarnings));
        });
    }
    // Listing entry points compiles them all, so it waits until now, and is skipped for a file that has but one.
    if (result.entries.empty() && !reload.options.load.entry.empty()) result.entries = entriesOf(reload);
    if (interrupted()) return;
    result.isComplete = true;
    results_.put(std::move(result));
    wake_();
}

void Reloader::loadPicture(Reload& reload, Reloaded& result) {
    if (isDeviceLost_.exchange(false)) device_.reset();
    if (!device_) device_ = devices_.open();
    // The picture is wanted first, so its sound is left for a second reading.
    ArtworkOptions options = reload.options;
    options.load.sound = SoundPrecision::None;
    options.settings.clear();
    result.warnings.clear();
    const auto report = [&](const Diagnostic& diagnostic) { result.warnings.push_back(diagnostic); };
    const auto artwork = std::make_shared<const Artwork>(reload.file, options, report);

    Reloaded loaded = result;
    loaded.artwork = artwork;
    loaded.length = artwork->program().episode.length;
    if (!loaded.length && !artwork->soundtrack().empty()) {
        if (const double seconds = soundtrackIn(artwork->soundtrack()).seconds; seconds > 0) loaded.length = seconds;
    }
    loaded.subject = device_->info().isGpu ? compileForGpu(reload, loaded) : compileFor(device_, *artwork, reload);
    result = std::move(loaded);
}

// A driver may take many seconds over a long shader. The CPU engine compiles sooner, and plays it meanwhile.
std::shared_ptr<Subject> Reloader::compileForGpu(const Reload& reload, Reloaded& result) {
    constexpr std::chrono::seconds patience{1};
    std::future<std::shared_ptr<Subject>> onGpu = std::async(std::launch::async, [&, stop = StopScope::current()] {
        const StopScope scope(stop);
        return compileFor(device_, *result.artwork, reload);
    });
    const auto isReadyWithin = [&](std::chrono::seconds time) {
        return onGpu.wait_for(time) == std::future_status::ready;
    };
    if (!isReadyWithin(patience)) {
        Reloaded meanwhile = result;
        meanwhile.notice =
            fmt::format("{} is still compiling, so this plays on the CPU engine meanwhile", device_->info().name);
        if (!attempt([&] { meanwhile.subject = compileForCpu(reload, *result.artwork); }) && !isReadyWithin({})) {
            results_.put(std::move(meanwhile));
            wake_();
        }
    }
    try {
        return onGpu.get();
    } catch (const KernelRejected& rejection) {
        if (!devices_.mayFallBack) throw;
        result.warnings.push_back(warning("{}, so the CPU engine runs it", rejection.diagnostics().front().message));
        return compileForCpu(reload, *result.artwork);
    }
}

std::shared_ptr<Subject> Reloader::compileForCpu(const Reload& reload, const Artwork& artwork) {
    if (!standInDevice_) standInDevice_ = openDevice({.id = "cpu"});
    return compileFor(standInDevice_, artwork, reload);
}

// Sound has the CPU engine to itself: it has doubles everywhere, and no slow frame is ever ahead in its queue.
void Reloader::loadSound(const Reload& reload, Reloaded& result) {
    if (!soundDevice_) soundDevice_ = openDevice({.id = "cpu", .threads = 1});
    ArtworkOptions options = reload.options;
    options.settings.clear();
    const bool mayHaveItsOwn = result.artwork->program().mayHaveSound;
    result.audible = mayHaveItsOwn ? std::make_shared<Artwork>(reload.file, options, ignoreDiagnostic) : result.artwork;
    if (options.hasMicrophone) return;

    Clip clip{reload.moment};
    clip.first.time = 0;
    clip.frameCount = std::llround(reload.length * clip.rate.perSecond());
    std::unique_ptr<SoundSource> source = result.audible->sound(*soundDevice_, clip, ignoreDiagnostic);
    if (!source) return;
    std::array<StereoSample, 1> rehearsal;
    source->read(reload.moment.time, 0, rehearsal);
    result.voice = std::make_shared<Voice>(Voice{soundDevice_, std::move(source)});
}

void Reloader::watchFilesOf(const Reload& reload, const Reloaded& result) {
    if (result.artwork) goodFiles_ = filesOf(*result.artwork);
    std::vector<fs::path> files = goodFiles_;
    files.push_back(reload.file);
    for (const fs::path& given : {reload.options.audio, reload.options.subtitles}) {
        if (!given.empty()) files.push_back(given);
    }
    for (const StageLink& link : reload.options.load.then) {
        if (!link.file.empty()) files.push_back(link.file);
    }
    for (const auto& [name, path] : reload.options.inputs) files.emplace_back(path);
    for (const Diagnostic& diagnostic : result.failure.diagnostics) {
        if (!diagnostic.location.file.empty()) files.emplace_back(diagnostic.location.file);
    }
    // What a broken file lacks may be a file that does not exist yet.
    if (result.failure) files.push_back(folderOf(reload.file));
    watch_.watch(files);
}

}  // namespace kiln
