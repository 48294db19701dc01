// The part of a LiveSession that listens: to the soundtrack, or to the microphone.
#include <cmath>

#include "studio/live/live_session.h"

namespace kiln {

void LiveSession::requestMusic() {
    // A shader's own sound has no end, so it is analysed some way ahead of the clock.
    constexpr double lead = 30;
    if (!audible_ || microphone_ || (!followsMusic_ && !showsMusic)) return;
    const double until = transport.loops ? transport.loop().end : (std::floor(transport.time / lead) + 2) * lead;
    const std::pair asked = {automation.revision(), until};
    if (std::exchange(analysisAsked_, asked) == asked) return;
    analyst_.request({audible_, voiceParameters_, cues_->taps, transport.time, until});
    if (followsMusic_ && !voice_)
        notice_ = "There is no soundtrack to follow; give one with --audio, @music or --microphone";
}

void LiveSession::acceptMusic(MusicAnalyst::Result result) {
    for (const Diagnostic& diagnostic : result.failure.diagnostics) {
        notice_ = diagnostic.message;
        report_(diagnostic);
    }
    analysed_ = std::move(result);
    playedRevision_.reset();
}

void LiveSession::record(bool isOn) {
    if (isOn == automation.isRecording()) return;
    if (!isOn) return automation.stopRecording();
    saveTakeIfOver();
    automation.startRecording();
    if (!microphone_) return;
    transport.speed = 1;
    microphone_->startTake(transport.time);
}

void LiveSession::saveTakeIfOver() {
    if (!microphone_ || !microphone_->isTaking() || automation.isRecording()) return;
    std::filesystem::path path;
    for (int number = 1; path.empty() || exists(path); ++number)
        path = options_.file.parent_path() / fmt::format("{}-take-{}.wav", options_.file.stem().string(), number);
    const Failure failure = attempt([&] { microphone_->saveTake(path); });
    if (!failure) lastTake_ = path;
    notice_ = failure ? failure.diagnostics.front().message
                      : fmt::format("Saved the microphone's sound; render with --audio {}", path.string());
    report_({failure ? Severity::Error : Severity::Note, *notice_});
}

}  // namespace kiln
