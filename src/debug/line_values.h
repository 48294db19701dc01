#pragma once

#include <map>

#include "debug/trace.h"

namespace kiln::debug {

// A trace laid beside the source: of all the times that a line ran, it shows one. That is in the last call of its
// function and the last iteration of its loop, until others are chosen.
class LineValues {
public:
    struct Choice {
        bool isLoop = false;
        size_t index = 0;
        size_t count = 0;
    };

    struct Line {
        // Such as "d = 0.25   if false".
        std::string text;
        bool hasNan = false;
        // In the call and iteration on show, or in any.
        bool hasRun = false;
        bool hasEverRun = false;
        // It heads a loop or a function that the trace has several runs of.
        bool hasChoice = false;
        Choice choice;
        // Which time that the line ran this is, from 1, if it lies in what was chosen. Otherwise 0.
        uint32_t run = 0;
    };

    explicit LineValues(std::shared_ptr<const Trace> trace);

    // Each that takes steps.
    const std::map<SourceLine, Line>& lines() const { return lines_; }
    // Shows that iteration or call of the line's Choice, and with it the calls that were made from there.
    void choose(const SourceLine& line, size_t index);

private:
    // A call or an iteration. The first is the whole trace.
    struct Span {
        const Site* site = nullptr;
        size_t begin = 0;
        size_t end = 0;
        // Those that are in no span within it.
        std::vector<size_t> steps;
        std::vector<size_t> iterations;
    };

    void findSpans();
    size_t pick(const std::vector<size_t>& spans) const;
    void offer(const std::vector<size_t>& spans);
    void show(size_t span);
    void showAll();

    std::shared_ptr<const Trace> trace_;
    std::vector<Span> spans_;
    // By the first line of their function.
    std::map<SourceLine, std::vector<size_t>> calls_;
    std::map<SourceLine, std::vector<size_t>> spansWithLine_;
    std::map<SourceLine, std::vector<size_t>> offered_;
    std::optional<size_t> chosen_;
    std::map<SourceLine, Line> lines_;
};

}  // namespace kiln::debug
