#include "cli/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "core/encoding.h"

namespace kiln {
namespace {

bool isTerminal() {
    static const bool answer = isatty(STDERR_FILENO) != 0;
    return answer;
}

void replaceLine(const std::string& text) {
    std::fprintf(stderr, "%s%s", isTerminal() ? "\r\033[K" : "", text.c_str());
}

int terminalColumns() {
    winsize size = {};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

void printDiagnostic(const Diagnostic& diagnostic) {
    replaceLine(format(diagnostic) + "\n");
}

void refuseVideoOnTerminal(const std::filesystem::path& output) {
    if (output == "-" && isatty(STDOUT_FILENO) != 0)
        failUsage("-o - streams Y4M video; pipe it into a player or an encoder");
}

ProgressBar::ProgressBar(std::string label) : label_(std::move(label)) {}

ProgressBar::~ProgressBar() {
    if (lastShown_ != Clock::time_point()) replaceLine("");
}

void ProgressBar::update(double share, int64_t frames) {
    const Clock::time_point now = Clock::now();
    if (!isTerminal() || share <= 0 || now - lastShown_ < std::chrono::milliseconds(100)) return;
    lastShown_ = now;

    const double seconds = std::chrono::duration<double>(now - start_).count();
    const std::string rate = frames > 0 ? fmt::format("{:.1f} frames/s, ", static_cast<double>(frames) / seconds) : "";
    const std::string figures =
        fmt::format(" {:3.0f}%  {}{} left", share * 100, rate, clockTime(seconds * (1 - share) / share));
    // A line that wraps cannot be replaced.
    const int room = std::max(terminalColumns() - 1, 1);
    const std::string start = label_.empty() ? "" : label_ + " ";
    const int width = std::clamp(room - static_cast<int>(start.size() + figures.size()) - 2, 0, 30);
    const auto filled = static_cast<size_t>(std::lround(std::min(share, 1.0) * width));
    replaceLine(
        fmt::format("{}[{:<{}}]{}", start, std::string(filled, '='), std::max(width, 1), figures).substr(0, room));
}

}  // namespace kiln
