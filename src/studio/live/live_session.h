#pragma once

#include "studio/control/osc_input.h"
#include "studio/live/automation.h"
#include "studio/live/microphone.h"
#include "studio/live/music_analyst.h"
#include "studio/live/reloader.h"

namespace kiln {

struct LiveOptions {
    std::filesystem::path file;
    ArtworkOptions artwork;
    ExportOptions exporting;
    bool startsPaused = false;
    std::optional<OscAddress> osc;
    // MIDI is also opened for a file with @midi lines, and to learn a control.
    bool usesMidi = false;
};

// What the view asks of a frame.
struct Viewing {
    bool wasPressed() const { return pointer && pointer->clickPosition != Pointer().clickPosition; }

    Size size;
    Size exportSize = {1920, 1080};
    double pixelsPerPoint = 1;
    std::optional<Pointer> pointer;
    Keys keys;
    // Set by the wheel. Otherwise progress follows the clock.
    std::optional<double> progress;
    Inspection inspection;
    bool isDragging = false;
    bool isHidden = false;
};

// A file being played: its last good version, the clock, the user's values, its pictures and its sound. It knows
// nothing of the window.
class LiveSession {
public:
    // `wake` asks, from any thread, for a call of update(). `report` hears each diagnostic once.
    LiveSession(LiveOptions options, Reloader::Devices devices, const std::function<void()>& wake, Reporter report);

    // Takes in what other threads have finished, and returns a new picture if there is one.
    std::optional<PreviewResult> update(double now);
    // Asks for the picture and sound of the present state, if that has changed.
    void show(const Viewing& viewing);

    // Within an episode the clock and the values carry over.
    void open(const std::filesystem::path& file, bool isSameEpisode);
    void chooseEntry(const std::string& entry);
    void setInput(const std::string& name, const std::string& path);

    // Empties the buffers, and plays from time 0.
    void reset();
    // With a microphone, its sound is saved beside the file, and becomes the soundtrack of exports.
    void record(bool isOn);

    const std::filesystem::path& file() const { return options_.file; }
    // Otherwise the picture and the values are still those of the file before.
    bool showsFile() const { return shown_.file == options_.file; }
    // Null until a version has loaded.
    const Program* program() const { return shown_.artwork ? &shown_.artwork->program() : nullptr; }
    const std::vector<std::string>& entries() const { return entries_; }
    const std::vector<std::filesystem::path>& stages() const { return stages_; }
    // Errors if there are any, and otherwise warnings.
    const std::vector<Diagnostic>& diagnostics() const { return errors_.empty() ? shown_.warnings : errors_; }
    bool isBroken() const { return !errors_.empty(); }
    // When update() must be called even if nothing wakes it.
    double nextDeadline() const;
    // What --set and the other options would be for the present state.
    ArtworkOptions artworkOptions() const;
    bool hasSound() const { return voice_ != nullptr; }
    SoundPlayer::State soundState() const { return player_.state(); }
    bool hasMicrophone() const { return options_.artwork.hasMicrophone; }
    bool followsMusic() const { return followsMusic_; }
    // Null until it has been analysed, which it is only if it is followed or shown.
    const std::shared_ptr<const Track>& track() const { return analysed_.track; }
    // News for the user, such as that the device was reopened.
    std::optional<std::string> takeNotice() { return std::exchange(notice_, std::nullopt); }

    Transport transport;
    Adjustments adjustments;
    Automation automation{adjustments, transport};
    bool isMuted = false;
    bool showsMusic = false;

private:
    void reload();
    void accept(Reloaded loaded);
    void showVersion(Reloaded loaded);
    void noteFailure(const Failure& failure, double delay);
    void runClock(double seconds);
    void takeUpChanges();
    void acceptMusic(MusicAnalyst::Result result);
    void requestMusic();
    void saveTakeIfOver();
    std::optional<Pointer> pointerFor(const Viewing& viewing) const;
    Moment momentFor(const Viewing& viewing) const;
    void letRefine(PreviewRequest& request, const Viewing& viewing) const;

    LiveOptions options_;
    Reporter report_;
    Reloaded shown_;
    std::shared_ptr<Voice> voice_;
    std::shared_ptr<const Artwork> audible_;
    std::vector<Parameter> voiceParameters_;
    // What is being played, as of the automation's revision.
    std::vector<Parameter> played_;
    std::shared_ptr<const Cues> cues_;
    std::optional<uint64_t> playedRevision_;
    bool followsMusic_ = false;
    MusicAnalyst::Result analysed_;
    // What the analyst was last asked for: the automation's revision, and the time.
    std::optional<std::pair<uint64_t, double>> analysisAsked_;
    std::optional<Microphone> microphone_;
    std::filesystem::path lastTake_;
    std::vector<std::string> entries_;
    std::vector<std::filesystem::path> stages_;
    std::vector<Diagnostic> errors_;
    std::vector<Diagnostic> lateErrors_;
    std::set<std::string> reportedLate_;
    std::optional<std::string> notice_;
    double now_ = 0;
    double errorsDue_ = 0;
    double restsUntil_ = 0;
    double deviceLostAt_ = -1e9;
    bool isNewEpisode_ = true;
    uint64_t revision_ = 0;
    uint64_t resets_ = 0;
    // While feedback cannot keep up, the clock waits for it here.
    std::optional<double> feedbackTime_;
    std::optional<PreviewRequest> requested_;
    MusicAnalyst analyst_;
    Reloader reloader_;
    SoundPlayer player_;
    Preview preview_;
};

}  // namespace kiln
