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
    std::vector<Diagnostic> warnings;
    Failure failure;
    std::vector<std::filesystem::path> stages;

    bool isComplete = false;
    std::shared_ptr<Voice> voice;
    std::vector<std::string> entries;
};

// Compiles a file on a thread of its own, and says when the files that went into it change.
class Reloader {
public:
    using DeviceOpener = std::function<std::shared_ptr<Device>()>;

    // `wake` is called from other threads when there is something to take, or a change.
    Reloader(DeviceOpener openDevice, std::function<void()> wake);

    void request(Reload reload) { requests_.put(std::move(reload)); }
    std::optional<Reloaded> take() { return results_.take(); }
    bool takeChange() { return hasChanged_.exchange(false); }
    // The next Reload opens the device afresh.
    void forgetDevice() { isDeviceLost_ = true; }

private:
    void serve(const std::stop_token& stop);
    void loadPicture(Reload& reload, Reloaded& result);
    void loadSound(const Reload& reload, Reloaded& result);
    void watchFilesOf(const Reload& reload, const Reloaded& result);

    DeviceOpener openDevice_;
    std::function<void()> wake_;
    std::shared_ptr<Device> device_;
    std::shared_ptr<Device> soundDevice_;
    std::vector<std::filesystem::path> goodFiles_;
    std::atomic<bool> hasChanged_ = false;
    std::atomic<bool> isDeviceLost_ = false;
    Mailbox<Reload> requests_;
    Mailbox<Reloaded> results_;
    FileWatch watch_;
    std::jthread thread_;
};

}  // namespace kiln
