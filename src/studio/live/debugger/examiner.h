#pragma once

#include "debug/hazard.h"
#include "debug/line_values.h"
#include "debug/profiler.h"
#include "studio/preview.h"

namespace kiln {

// As shares of a pass's width and height, from the top left.
using Spot = std::array<double, 2>;

// Asks the debugger's questions of the frame on show. A pixel and a value are examined on one thread, and the whole
// frame on another, so that a click never waits for the slow survey. Each thread takes only the newest question.
class Examiner {
public:
    struct Question {
        std::shared_ptr<const FrameRuns> frame;
        size_t pass = 0;
        std::optional<Spot> spot;
        std::optional<debug::Watch> watch;
        uint32_t iteration = 0;

        bool operator==(const Question&) const = default;
    };

    struct Answer {
        Question question;
        Failure failure;
        std::shared_ptr<const std::vector<debug::Watch>> watches;
        std::shared_ptr<const debug::Trace> trace;
        debug::Position position = {};
        // Such as "pixel 12,40".
        std::string invocation;
        std::optional<Picture> picture;
    };

    struct Survey {
        std::shared_ptr<const FrameRuns> frame;
        size_t pass = 0;
        Failure failure;
        debug::Profile profile;
        Picture heat;
        // Nothing until they have been looked for, which comes second.
        std::optional<std::vector<debug::Finding>> findings;
    };

    // `wake` is called from other threads when there is something to take.
    Examiner(const KernelOptions& options, std::function<void()> wake);

    void ask(Question question) { questions_.put(std::move(question)); }
    void survey(std::shared_ptr<const FrameRuns> frame, size_t pass) { surveysAsked_.put({std::move(frame), pass}); }
    std::optional<Answer> takeAnswer() { return answers_.take(); }
    std::optional<Survey> takeSurvey() { return surveys_.take(); }

private:
    void answerQuestions(const std::stop_token& stop);
    void makeSurveys(const std::stop_token& stop);

    KernelOptions options_;
    std::function<void()> wake_;
    Mailbox<Question> questions_;
    Mailbox<Answer> answers_;
    Mailbox<Question> surveysAsked_;
    Mailbox<Survey> surveys_;
    std::jthread answering_;
    std::jthread surveying_;
};

}  // namespace kiln
