#pragma once

#include <thread>

#include "artwork/artwork.h"
#include "studio/failure.h"
#include "studio/mailbox.h"

namespace kiln {

// Analyses an artwork's soundtrack on a thread of its own, ahead of the clock, so that no picture waits for it.
class MusicAnalyst {
public:
    struct Request {
        std::shared_ptr<const Artwork> artwork;
        // In place of its own, since they may change its sound.
        std::vector<Parameter> parameters;
        std::vector<double> taps;
        // The soundtrack is wanted from now until this time.
        double now = 0;
        double until = 0;
    };

    struct Result {
        // Both are null if there is no soundtrack.
        std::shared_ptr<const Music> music;
        std::shared_ptr<const Track> track;
        Failure failure;
    };

    explicit MusicAnalyst(std::function<void()> wake);

    // Does nothing if the last request was for the same sound.
    void request(Request request);
    std::optional<Result> take() { return results_.take(); }

private:
    void serve(const std::stop_token& stop);

    std::function<void()> wake_;
    std::pair<std::shared_ptr<const Artwork>, std::string> requested_;
    Mailbox<Request> requests_;
    Mailbox<Result> results_;
    std::jthread thread_;
};

}  // namespace kiln
