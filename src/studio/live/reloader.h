#pragma once

#include "artwork/export.h"
#include "device/choose.h"
#include "studio/file_watch.h"
#include "studio/live/adjustments.h"
#include "studio/live/sound_player.h"
#include "studio/preview.h"

namespace kiln {

struct Reload {
    std::filesystem::path file;
    // Its settings are not applied, but tried: a fault that they cause is found before the version is shown.
    ArtworkOptions options;
    Moment moment;
    double length = 10;
};

// What a Reload brings: first the picture, then, once it is complete, the sound and the list of entry points too.
struct Reloaded {
    std::filesystem::path file;
    std::shared_ptr<const Artwork> artwork;
    std::shared_ptr<Subject> subject;
    // From @length, or the soundtrack's.
    std::optional<double> length;
    std::vector<Diagnostic> warnings;
    // Said once, when the picture plays on another device than was asked for.
    std::string notice;
    Failure failure;
    std::vector<std::filesystem::path> stages;

    bool isComplete = false;
    // The artwork, with its own sound.
    std::shared_ptr<const Artwork> audible;
    std::shared_ptr<Voice> voice;
    std::vector<std::string> entries;
    // What Xcode would refuse.
    std::vector<Diagnostic> lateWarnings;
};

// Compiles a file on a thread of its own, and says when the files that went into it change.
class Reloader {
public:
    struct Devices {
        std::function<std::shared_ptr<Device>()> open;
        // Whether the CPU engine may take over a shader that the driver rejects.
        bool mayFallBack = false;
    };

    // `wake` is called from other threads when there is something to take, or a change.
    Reloader(Devices devices, std::function<void()> wake);

    // Abandons the one before, if that is still compiling.
    void request(Reload reload);
    std::optional<Reloaded> take() { return results_.take(); }
    bool takeChange() { return hasChanged_.exchange(false); }
    // The next Reload opens the device afresh.
    void forgetDevice() { isDeviceLost_ = true; }

private:
    void serve(const std::stop_token& stop);
    void fulfil(Reload& reload);
    void loadPicture(Reload& reload, Reloaded& result);
    std::shared_ptr<Subject> compileForGpu(const Reload& reload, Reloaded& result);
    std::shared_ptr<Subject> compileForCpu(const Reload& reload, const Artwork& artwork);
    void loadSound(const Reload& reload, Reloaded& result);
    void watchFilesOf(const Reload& reload, const Reloaded& result);

    Devices devices_;
    std::function<void()> wake_;
    std::shared_ptr<Device> device_;
    std::shared_ptr<Device> standInDevice_;
    std::shared_ptr<Device> soundDevice_;
    std::vector<std::filesystem::path> goodFiles_;
    std::atomic<bool> hasChanged_ = false;
    std::atomic<bool> isDeviceLost_ = false;
    std::mutex mutex_;
    std::stop_source superseded_;
    Mailbox<Reload> requests_;
    Mailbox<Reloaded> results_;
    FileWatch watch_;
    std::jthread thread_;
};

}  // namespace kiln
