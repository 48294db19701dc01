#pragma once

#include <condition_variable>
#include <deque>
#include <thread>

#include "dialect/load.h"
#include "language/lsp/document.h"

namespace kiln::language {

// Compiles documents on a thread of its own, and publishes their diagnostics. Of each, only the newest text is kept.
class Checker {
public:
    struct Job {
        std::string uri;
        Json version;
        // Nothing clears the diagnostics of one that was closed.
        std::optional<Document> document;
        LoadOptions options;
    };

    explicit Checker(Channel& channel);

    // With `isUrgent` it goes before those that wait.
    void check(Job job, bool isUrgent);

private:
    void serve(const std::stop_token& stop);

    Channel& channel_;
    std::mutex mutex_;
    std::condition_variable_any hasJobs_;
    std::deque<Job> jobs_;
    std::jthread thread_;
};

}  // namespace kiln::language
