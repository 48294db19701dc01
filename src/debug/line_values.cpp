#include "debug/line_values.h"

#include <algorithm>

namespace kiln::debug {
namespace {

constexpr int shownDigits = 4;
constexpr size_t longestLineOfValues = 400;

bool isInLoop(const Site& site, const Site& loop) {
    return site.position >= loop.position && site.position < loop.loopEnd;
}

}  // namespace

LineValues::LineValues(std::shared_ptr<const Trace> trace) : trace_(std::move(trace)) {
    for (const Site& site : *trace_->sites) lines_[site.place];
    findSpans();
    for (size_t span = 0; span < spans_.size(); ++span) {
        for (const size_t step : spans_[span].steps) {
            const Site& site = *trace_->steps[step].site;
            std::vector<size_t>& spans = spansWithLine_[site.place];
            if (spans.empty() || spans.back() != span) spans.push_back(span);
            Line& line = lines_[site.place];
            line.hasEverRun = true;
            line.hasChoice |=
                site.kind == Site::Kind::Iteration || (site.kind == Site::Kind::Enter && calls_[site.place].size() > 1);
        }
    }
    showAll();
}

void LineValues::findSpans() {
    const std::vector<Step>& steps = trace_->steps;
    spans_.push_back({nullptr, 0, steps.size()});
    // With the depth of each one's steps.
    std::vector<std::pair<size_t, int>> open = {{0, -1}};
    const auto close = [&](size_t end) {
        spans_[open.back().first].end = end;
        open.pop_back();
    };
    for (size_t i = 0; i < steps.size(); ++i) {
        const Site& site = *steps[i].site;
        const bool iterates = site.kind == Site::Kind::Iteration;
        const auto isOver = [&](const Site& opening, int depth) {
            if (i == trace_->gap || steps[i].depth - (site.kind == Site::Kind::Enter ? 1 : 0) < depth) return true;
            return opening.kind == Site::Kind::Iteration && steps[i].depth == depth &&
                   (&opening == &site || !isInLoop(site, opening));
        };
        const size_t latest = open.back().first;
        while (open.size() > 1 && isOver(*spans_[open.back().first].site, open.back().second)) close(i);
        if (iterates || site.kind == Site::Kind::Enter) {
            (iterates ? spans_[open.back().first].iterations : calls_[site.place]).push_back(spans_.size());
            open.emplace_back(spans_.size(), steps[i].depth);
            Span span{&site, i, steps.size()};
            // The counter's value belongs with the iteration that it begins.
            const auto leadsHere = [&](size_t step) {
                const Site& earlier = *steps[step].site;
                return earlier.kind == Site::Kind::Assignment && earlier.place == site.place &&
                       (earlier.position >= site.loopStep || earlier.position < site.position);
            };
            for (std::vector<size_t>& before = spans_[latest].steps;
                 iterates && !before.empty() && leadsHere(before.back()); before.pop_back())
                span.steps.insert(span.steps.begin(), before.back());
            spans_.push_back(std::move(span));
        }
        spans_[open.back().first].steps.push_back(i);
    }
}

// The one that holds the choice, or else the last that begins before its end, or else the first.
size_t LineValues::pick(const std::vector<size_t>& spans) const {
    const size_t end = spans_[chosen_.value_or(0)].end;
    const auto after = std::ranges::partition_point(spans, [&](size_t span) { return spans_[span].begin < end; });
    return after == spans.begin() ? 0 : after - spans.begin() - 1;
}

void LineValues::offer(const std::vector<size_t>& spans) {
    const Site& site = *spans_[spans.front()].site;
    const size_t index = pick(spans);
    show(spans[index]);
    // Of a loop and a function that share a line, the function is offered.
    lines_[site.place].choice = {site.kind == Site::Kind::Iteration, index, spans.size()};
    offered_[site.place] = spans;
}

void LineValues::show(size_t span) {
    const Span& shown = spans_[span];
    const bool isChosen = chosen_ && shown.begin >= spans_[*chosen_].begin && shown.end <= spans_[*chosen_].end;
    for (const size_t number : shown.steps) {
        const Step& step = trace_->steps[number];
        const Site& site = *step.site;
        Line& line = lines_[site.place];
        const std::vector<size_t>& spans = spansWithLine_[site.place];
        line.hasRun = true;
        line.run = isChosen ? std::ranges::lower_bound(spans, span) - spans.begin() + 1 : 0;
        const bool endsLoop = shown.site && shown.site->kind == Site::Kind::Iteration && number > shown.begin &&
                              site.position >= shown.site->loopStep;
        if (!site.type || site.kind == Site::Kind::Iteration || endsLoop || line.text.size() > longestLineOfValues)
            continue;
        line.text += (line.text.empty() ? "" : "   ") + describe(step, shownDigits);
        line.hasNan |= hasNan(step);
    }
    std::map<const Site*, std::vector<size_t>> loops;
    for (const size_t iteration : shown.iterations) loops[spans_[iteration].site].push_back(iteration);
    for (const auto& [site, iterations] : loops) offer(iterations);
}

void LineValues::showAll() {
    for (auto& [place, line] : lines_) line = {.hasEverRun = line.hasEverRun, .hasChoice = line.hasChoice};
    offered_.clear();
    show(0);
    for (const auto& [place, calls] : calls_) {
        if (!calls.empty()) offer(calls);
    }
}

void LineValues::choose(const SourceLine& line, size_t index) {
    const auto offered = offered_.find(line);
    if (offered == offered_.end()) return;
    chosen_ = offered->second[std::min(index, offered->second.size() - 1)];
    showAll();
}

}  // namespace kiln::debug
