#include "render/program_source.h"

#include <algorithm>
#include <cmath>
#include <future>

#include "core/interrupt.h"
#include "render/sampling.h"
#include "render/uniform_values.h"

namespace kiln {
namespace {

Moment momentOfStep(const Moment& frame, int64_t step, double stepsPerSecond) {
    Moment moment = movedInTime(frame, static_cast<double>(step) / stepsPerSecond);
    moment.frame = step;
    moment.frameSeconds = 1 / stepsPerSecond;
    return moment;
}

PixelTile wholeTile(const Extent& extent) {
    const auto width = static_cast<int32_t>(extent[0]);
    return {.end = {width, static_cast<int32_t>(extent[1])}, .stride = width};
}

// A later stage reads a picture whose pixels are already means, which samples within a pixel would only blur.
PixelTile tileFor(const Pass& pass, PixelTile tile) {
    if (pass.stage > 0) tile.jitter = {};
    return tile;
}

// Calls `draw` for each of the moment's samples, so that the tile ends as their mean.
void drawMeanOfSamples(const Moment& moment, PixelTile tile, Alpha alpha,
                       const std::function<void(const Moment&, const PixelTile&)>& draw) {
    const std::vector<SamplePlace> places = samplePlaces(moment.samples);
    if (places.size() == 1) return draw(moment, tile);
    tile.alpha = alpha;
    tile.weight = 1.0F / static_cast<float>(places.size());
    tile.store = PixelStore::FirstSample;
    for (const SamplePlace& place : places) {
        if (&place == &places.back()) tile.store = PixelStore::LastSample;
        tile.jitter = place.inPixel;
        draw(momentOfSample(moment, place), tile);
        tile.store = PixelStore::LaterSample;
    }
}

}  // namespace

int64_t stepsBefore(double time, double stepsPerSecond) {
    // A time such as 0.1 is a hair short of its step in binary.
    constexpr double slack = 1e-7;
    return std::max<int64_t>(static_cast<int64_t>(std::floor(time * stepsPerSecond + slack)) + 1, 0);
}

ProgramSource::ProgramSource(Program program, Math math, Shaders shaders, std::unique_ptr<FrameSource> upstream)
    : program_(std::move(program)),
      math_(math),
      hasHistory_(hasFeedback(program_)),
      textures_(program_, program_.passes, math),
      resources_(math),
      shaders_(std::move(shaders)),
      upstream_(std::move(upstream)),
      steps_(program_.stages.size()),
      isAtStart_(program_.stages.size(), true) {}

ProgramSource::ProgramSource(Device& device, Program program, const KernelOptions& options,
                             std::unique_ptr<FrameSource> upstream)
    : ProgramSource(std::move(program), options.math, {}, std::move(upstream)) {
    std::vector<std::future<std::shared_ptr<PassShader>>> compiling;
    compiling.reserve(program_.passes.size());
    for (const Pass& pass : program_.passes) {
        compiling.push_back(std::async(std::launch::async, [&, stop = StopScope::current()] {
            const StopScope scope(stop);
            return std::make_shared<PassShader>(device, pass, options);
        }));
    }
    for (auto& shader : compiling) shaders_.push_back(shader.get());
}

void ProgramSource::setParameters(const std::vector<Parameter>& parameters) {
    program_.parameters = parameters;
    if (upstream_) upstream_->setParameters(parameters);
}

SimulationState ProgramSource::saveHistory(WorkQueue& queue) const {
    SimulationState history{steps_};
    for (const std::string& name : lastingResources(program_))
        history.contents[name] = resources_.download(queue, name);
    return history;
}

bool ProgramSource::restoreHistory(WorkQueue& queue, const SimulationState& history, Size size) {
    resources_ = ResourceStore(math_);
    resources_.beginFrame(queue, program_, {.size = size});
    std::ranges::fill(steps_, 0);
    isAtStart_.assign(steps_.size(), true);
    const std::set<std::string> names = lastingResources(program_);
    const bool fits = std::ranges::all_of(names, [&](const std::string& name) {
        const auto saved = history.contents.find(name);
        return saved != history.contents.end() && saved->second.size() == resources_.find(name)->memory->size();
    });
    if (!fits || history.steps.size() != steps_.size()) return false;
    for (const std::string& name : names)
        resources_.upload(queue, *findNamed(program_.resources, name), history.contents.at(name));
    steps_ = history.steps;
    for (size_t stage = 0; stage < steps_.size(); ++stage) isAtStart_[stage] = steps_[stage] == 0;
    return true;
}

bool ProgramSource::isReadInSteps(const std::string& input) const {
    const auto readsIt = [&](const TextureUse& use) {
        return use.from == TextureUse::From::Input && use.source == input;
    };
    return std::ranges::any_of(program_.passes, [&](const Pass& pass) {
        return program_.stages[pass.stage].stepsPerSecond > 0 && pass.schedule != Schedule::EachFrame &&
               &pass != &program_.passes.back() && std::ranges::any_of(pass.textures, readsIt);
    });
}

void ProgramSource::advance(WorkQueue& queue, const Moment& moment) {
    textures_.advance(queue, moment, [&](const std::string& input) { return !isReadInSteps(input); });
    if (resources_.beginFrame(queue, program_, moment)) isAtStart_.assign(steps_.size(), true);
    if (upstream_) drawGivenPicture(queue, moment);
    for (size_t stage = 0; stage < program_.stages.size(); ++stage) {
        takeSteps(queue, moment, stage);
        runPasses(queue, moment, stage, {Schedule::EachFrame});
    }
}

void ProgramSource::refresh(WorkQueue& queue, const Moment& moment) {
    if (upstream_) drawGivenPicture(queue, moment);
    const std::set<std::string> lasting = lastingResources(program_);
    for (size_t i = 0; i + 1 < program_.passes.size(); ++i) {
        const Pass& pass = program_.passes[i];
        if (pass.schedule == Schedule::EachFrame && !lasting.contains(pass.target)) runPass(queue, moment, i);
    }
}

void ProgramSource::takeSteps(WorkQueue& queue, const Moment& moment, size_t stage) {
    const auto takeStep = [&](const Moment& at) {
        runPasses(queue, at, stage, {Schedule::EachStep, isAtStart_[stage] ? Schedule::FirstStep : Schedule::EachStep});
        isAtStart_[stage] = false;
        ++steps_[stage];
    };
    const double rate = program_.stages[stage].stepsPerSecond;
    if (rate == 0) return takeStep(moment);

    const auto isStepInput = [&](const std::string& input) {
        return findNamed(program_.inputs, input)->stage == stage && isReadInSteps(input);
    };
    const int64_t due = stepsBefore(moment.time, rate);
    // With no history, each step undoes the one before.
    if (!hasHistory_) steps_[stage] = std::max<int64_t>(due - 1, 0);
    for (Moment frame = moment; steps_[stage] < due;) {
        const Moment step = momentOfStep(frame, steps_[stage], rate);
        // Numbered pictures go by the frames of the output.
        Moment ofInputs = step;
        ofInputs.frame = stepsBefore(step.time, 1 / moment.frameSeconds) - 1;
        textures_.advance(queue, ofInputs, isStepInput);
        takeStep(step);
        if (frame.pointer) frame.pointer->wasJustPressed = false;
        frame.keys.justPressed.reset();
    }
    textures_.advance(queue, moment, isStepInput);
}

void ProgramSource::runPasses(WorkQueue& queue, const Moment& moment, size_t stage,
                              std::initializer_list<Schedule> schedules) {
    for (size_t i = 0; i + 1 < program_.passes.size(); ++i) {
        const Pass& pass = program_.passes[i];
        if (pass.stage != stage || std::ranges::count(schedules, pass.schedule) == 0) continue;
        for (int repeat = 0; repeat < pass.repeats; ++repeat) runPass(queue, moment, i);
    }
}

PassRun ProgramSource::nextRun(WorkQueue& queue, const Moment& moment, size_t passIndex, int face) {
    const Pass& pass = program_.passes[passIndex];
    resources_.prepare(queue, pass);
    Extent extent = {moment.size.width, moment.size.height, 1};
    if (pass.grid) {
        extent = extentAt(pass.grid->threads, program_, moment);
    } else if (!pass.target.empty()) {
        extent = resources_.find(pass.target)->extent;
        extent[2] = 1;
    }
    return {passIndex, moment, bindPass(pass, {program_, moment, textures_, resources_, extent, face}), extent,
            pass.faceUniform.empty() ? std::nullopt : std::optional(face)};
}

void ProgramSource::runPass(WorkQueue& queue, const Moment& moment, size_t passIndex) {
    const Pass& pass = program_.passes[passIndex];
    for (int face = 0; observer_ && face < (pass.faceUniform.empty() ? 1 : 6); ++face)
        observer_(nextRun(queue, moment, passIndex, face));
    if (pass.grid) {
        const PassRun run = nextRun(queue, moment, passIndex, 0);
        queue.compute(shaders_[passIndex], run.bindings, groupCountOf(pass, run.extent));
    } else {
        resources_.prepare(queue, pass);
        drawTarget(queue, moment, passIndex);
    }
    for (const Resource& resource : program_.resources) {
        if (writes(pass, resource.name)) resources_.noteWrite(queue, resource);
    }
}

void ProgramSource::drawTarget(WorkQueue& queue, const Moment& moment, size_t passIndex) {
    const Pass& pass = program_.passes[passIndex];
    const ResourceStore::Held& target = *resources_.find(pass.target);
    const auto [width, height, faces] = target.extent;
    for (int face = 0; face < faces; ++face) {
        PixelTile tile = wholeTile(target.extent);
        tile.firstIndex = static_cast<int32_t>(face * width * height);
        tile.store = findNamed(program_.resources, pass.target)->isFloat ? PixelStore::AsIs : PixelStore::EightBits;
        tile.keepsDiscarded = pass.keepsDiscarded ? 1 : 0;
        const auto shade = [&](const Moment& at, const PixelTile& part) {
            const Extent pixels = {target.extent[0], target.extent[1], 1};
            queue.shade(shaders_[passIndex], bindPass(pass, {program_, at, textures_, resources_, pixels, face}),
                        tileFor(pass, part), target.memory);
        };
        if (pass.averagedAs) {
            // The next stage may bring what is over 1 back into range.
            tile.ceiling = 1e15F;
            drawMeanOfSamples(moment, tile, *pass.averagedAs, shade);
        } else {
            shade(moment, tile);
        }
    }
}

void ProgramSource::drawGivenPicture(WorkQueue& queue, const Moment& moment) {
    const ResourceStore::Held& target = *resources_.find(program_.givenPicture);
    upstream_->advance(queue, moment);
    const auto draw = [&](const Moment& at, const PixelTile& tile) { upstream_->draw(queue, at, tile, target.memory); };
    if (upstream_->takesAllSamples()) {
        draw(moment, wholeTile(target.extent));
    } else {
        drawMeanOfSamples(moment, wholeTile(target.extent), upstream_->alpha(), draw);
    }
    resources_.noteWrite(queue, *findNamed(program_.resources, program_.givenPicture));
}

void ProgramSource::draw(WorkQueue& queue, const Moment& moment, const PixelTile& tile,
                         const std::shared_ptr<Buffer>& colors) {
    const Extent pixels = {moment.size.width, moment.size.height, 1};
    queue.shade(shaders_.back(), bindPass(program_.passes.back(), {program_, moment, textures_, resources_, pixels}),
                tileFor(program_.passes.back(), tile), colors);
}

std::unique_ptr<FrameSource> ProgramSource::twin() const {
    return twinFor(program_);
}

std::unique_ptr<ProgramSource> ProgramSource::twinFor(Program program) const {
    return std::make_unique<ProgramSource>(
        ProgramSource(std::move(program), math_, shaders_, upstream_ ? upstream_->twin() : nullptr));
}

}  // namespace kiln
