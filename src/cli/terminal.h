#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <string>

#include "core/diagnostic.h"

namespace kiln {

// To the standard error, on a line of its own even while a bar is showing.
void printDiagnostic(const Diagnostic& diagnostic);

// Fails if `output` is "-" and the standard output is a terminal.
void refuseVideoOnTerminal(const std::filesystem::path& output);

// Shows on the standard error while it lives, if that is a terminal.
class ProgressBar {
public:
    explicit ProgressBar(std::string label = {});
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar();

    void update(double share, int64_t frames);

private:
    using Clock = std::chrono::steady_clock;

    std::string label_;
    Clock::time_point start_ = Clock::now();
    Clock::time_point lastShown_;
};

}  // namespace kiln
