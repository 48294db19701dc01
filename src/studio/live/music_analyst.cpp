#include "studio/live/music_analyst.h"

#include "core/interrupt.h"
#include "music/track.h"

namespace kiln {

MusicAnalyst::MusicAnalyst(std::function<void()> wake)
    : wake_(std::move(wake)), thread_([this](const std::stop_token& stop) { serve(stop); }) {}

void MusicAnalyst::request(Request request) {
    const Program& program = request.artwork->program();
    const bool isOwnSound = program.sound && request.artwork->soundtrack().empty();
    std::pair sound = {request.artwork,
                       isOwnSound ? fmt::format("{} {}", request.until,
                                                describeSoundSettings(*program.sound, request.parameters, request.taps))
                                  : ""};
    if (std::exchange(requested_, sound) != sound) requests_.put(std::move(request));
}

void MusicAnalyst::serve(const std::stop_token& stop) {
    const StopScope scope(stop);
    while (std::optional<Request> request = requests_.await(stop)) {
        Artwork artwork = *request->artwork;
        artwork.program().parameters = std::move(request->parameters);
        artwork.program().cues.taps = std::move(request->taps);
        Result result;
        result.failure = attempt([&] {
            const std::shared_ptr<const Music> music = artwork.music();
            if (!music) return;
            for (const double time : {request->now, request->until}) (result.track = music->trackAt(time))->rhythm();
            result.music = music;
        });
        results_.put(std::move(result));
        wake_();
    }
}

}  // namespace kiln
