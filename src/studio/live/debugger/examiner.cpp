#include "studio/live/debugger/examiner.h"

#include <algorithm>

#include "core/interrupt.h"
#include "debug/false_color.h"
#include "debug/hazard_finder.h"

namespace kiln {
namespace {

constexpr size_t mostWatchersKept = 16;

// What has been compiled for one pass of one version of the file.
struct Instruments {
    Instruments(const Examiner::Question& question, const KernelOptions& options)
        : device(question.frame->device),
          program(question.frame->program),
          pass(question.pass),
          target(*device, *program, program->passes.at(pass), options) {}

    std::shared_ptr<Device> device;
    std::shared_ptr<const Program> program;
    size_t pass;
    debug::Target target;
    std::shared_ptr<const std::vector<debug::Watch>> watches;
    std::optional<debug::Tracer> tracer;
    std::deque<std::pair<debug::Watch, debug::Watcher>> watchers;
    std::optional<debug::Profiler> profiler;
    std::optional<debug::HazardFinder> finder;
};

Instruments& instrumentsFor(const Examiner::Question& question, const KernelOptions& options,
                            std::optional<Instruments>& kept) {
    const bool fits = kept && kept->program == question.frame->program && kept->pass == question.pass;
    return fits ? *kept : kept.emplace(question, options);
}

Picture pictureOfField(const debug::ValueField& field, const std::string& title) {
    const debug::ColorScale scale = debug::scaleFor(field);
    Picture picture = debug::falseColorOf(field, scale);
    debug::drawLegend(picture, scale, title);
    return picture;
}

Picture pictureOfWatch(Instruments& instruments, const debug::Watch& watch, const PassRun& run, uint32_t iteration) {
    auto& watchers = instruments.watchers;
    auto known = std::ranges::find_if(watchers, [&](const auto& each) { return each.first == watch; });
    if (known == watchers.end()) {
        if (watchers.size() == mostWatchersKept) watchers.pop_front();
        known = watchers.emplace(watchers.end(), watch, debug::Watcher(instruments.target, watch));
    }
    return pictureOfField(known->second.measure(run, iteration),
                          fmt::format("{} at line {}{}", watch.name, watch.place.line,
                                      iteration > 0 ? fmt::format(", run {}", iteration) : ""));
}

void fill(Examiner::Answer& answer, Instruments& instruments) {
    const Examiner::Question& question = answer.question;
    const PassRun& run = question.frame->runs.at(question.pass);
    if (!instruments.watches)
        instruments.watches = std::make_shared<const std::vector<debug::Watch>>(findWatches(instruments.target));
    answer.watches = instruments.watches;
    if (question.spot) {
        for (size_t axis = 0; axis < 2; ++axis) {
            const auto at = static_cast<int64_t>(question.spot->at(axis) * static_cast<double>(run.extent.at(axis)));
            answer.position.at(axis) = std::clamp<int64_t>(at, 0, run.extent.at(axis) - 1);
        }
        if (!instruments.tracer) instruments.tracer.emplace(instruments.target);
        answer.trace = std::make_shared<const debug::Trace>(instruments.tracer->trace(run, answer.position));
        answer.invocation = instruments.target.describe(answer.position, run);
    }
    if (question.watch && std::ranges::count(*answer.watches, *question.watch) > 0)
        answer.picture =
            pictureOfWatch(instruments, *std::ranges::find(*answer.watches, *question.watch), run, question.iteration);
}

}  // namespace

Examiner::Examiner(const KernelOptions& options, std::function<void()> wake)
    : options_(options),
      wake_(std::move(wake)),
      answering_([this](const std::stop_token& stop) { answerQuestions(stop); }),
      surveying_([this](const std::stop_token& stop) { makeSurveys(stop); }) {}

void Examiner::answerQuestions(const std::stop_token& stop) {
    const StopScope scope(stop);
    std::optional<Instruments> kept;
    while (const std::optional<Question> question = questions_.await(stop)) {
        Answer answer{*question};
        answer.failure = attempt([&] { fill(answer, instrumentsFor(*question, options_, kept)); });
        answers_.put(std::move(answer));
        wake_();
        // The first click is then as quick as the rest.
        if (kept && !kept->tracer) attempt([&] { kept->tracer.emplace(kept->target); });
    }
}

void Examiner::makeSurveys(const std::stop_token& stop) {
    const StopScope scope(stop);
    std::optional<Instruments> kept;
    while (const std::optional<Question> question = surveysAsked_.await(stop)) {
        Survey survey{question->frame, question->pass};
        survey.failure = attempt([&] {
            Instruments& instruments = instrumentsFor(*question, options_, kept);
            const debug::Target& target = instruments.target;
            const PassRun& run = question->frame->runs.at(question->pass);
            if (!instruments.profiler) instruments.profiler.emplace(target);
            debug::ValueField heat;
            const bool isFlat = target.kind() != debug::Target::Kind::Threads || run.extent[1] > 1;
            instruments.profiler->measure(run, survey.profile, isFlat ? &heat : nullptr);
            if (isFlat) survey.heat = pictureOfField(heat, "cost in additions");
            surveys_.put(survey);
            wake_();
            if (!instruments.finder) instruments.finder.emplace(target);
            instruments.finder->forget();
            instruments.finder->examine(run);
            survey.findings = instruments.finder->findings();
        });
        surveys_.put(std::move(survey));
        wake_();
    }
}

}  // namespace kiln
