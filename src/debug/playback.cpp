#include "debug/playback.h"

#include <algorithm>
#include <cmath>

#include "core/interrupt.h"
#include "core/text.h"
#include "render/uniform_values.h"

namespace kiln::debug {
namespace {

// Parameters that move are evaluated at the start of each block.
constexpr int64_t soundBlockRows = 16;

}  // namespace

bool hasUserCode(const Pass& pass) {
    return !pass.glsl.firstFileName().empty();
}

Playback::Playback(Device& device, const Artwork& artwork, ExportOptions options)
    : device_(device), artwork_(artwork), isMomentChosen_(options.time || options.duration || options.progress) {
    const Program& program = artwork.program();
    for (const Pass& pass : program.passes) passes_.push_back(&pass);
    const std::vector<size_t> ofUser = userPasses();
    if (ofUser.empty())
        fail("'{}' has no shader code to examine; a scene has some only in the stages of --then",
             artwork.path().string());
    picturePass_ = ofUser.back();
    if (program.sound) passes_.push_back(&program.sound->pass);
    clip_ = clipOf(std::move(options), program);
}

const Target& Playback::target(size_t pass) {
    const auto known = targets_.find(pass);
    if (known != targets_.end()) return known->second;
    return targets_.try_emplace(pass, device_, artwork_.program(), *passes_.at(pass), artwork_.options().kernel)
        .first->second;
}

size_t Playback::passNamed(const std::string& name) const {
    std::vector<std::string> names;
    for (const size_t pass : userPasses()) {
        names.push_back(passes_[pass]->name);
        if (pass == soundPass()) names.back() = "sound";
        if (lowerCase(names.back()) == lowerCase(name)) return pass;
    }
    failUsage("there is no pass '{}'{}", name, suggestion(name, names));
}

std::optional<size_t> Playback::soundPass() const {
    return artwork_.program().sound ? std::optional(passes_.size() - 1) : std::nullopt;
}

std::vector<size_t> Playback::userPasses() const {
    std::vector<size_t> ofUser;
    for (size_t pass = 0; pass < passes_.size(); ++pass) {
        if (hasUserCode(*passes_[pass])) ofUser.push_back(pass);
    }
    return ofUser;
}

void Playback::playPictures(bool withHistory, const Visitor& visit) {
    if (!source_) source_.reset(static_cast<ProgramSource*>(artwork_.frames(device_).release()));
    const std::unique_ptr<ProgramSource> source = source_->twinFor(source_->program());
    WorkQueue queue(device_, StopScope::current());
    const size_t shownPasses = artwork_.program().passes.size();
    const Visitor submitAndVisit = [&](const PassRun& run) {
        if (run.pass >= shownPasses || !hasUserCode(*passes_[run.pass])) return;
        queue.finish();
        visit(run);
    };
    for (int64_t frame = source->hasHistory() ? -clip_.framesBeforeStart() : 0; frame < clip_.frameCount; ++frame) {
        source->observePasses(frame >= 0 || withHistory ? submitAndVisit : nullptr);
        source->advance(queue, clip_.momentAt(frame));
        if (frame >= 0)
            submitAndVisit(source->nextRun(queue, clip_.momentAt(frame), source->program().passes.size() - 1));
    }
}

void Playback::playForHazards(const Visitor& visit) {
    playPictures(true, visit);
    if (isMomentChosen_ || !follows(artwork_.program(), Signal::Progress)) return;
    const double usual = clip_.first.progress;
    for (const double progress : {0.1, 0.3, 0.7, 0.9}) {
        clip_.first.progress = progress;
        playPictures(true, visit);
    }
    clip_.first.progress = usual;
}

// A pass with a rate may run many times in a frame, or not at all, so its runs are counted first.
void Playback::playUpTo(size_t pass, int face, const Visitor& visit) {
    if (face != 0 && passes_[pass]->faceUniform.empty()) failUsage("--face applies to a pass that draws a cube");
    const auto isWanted = [&](const PassRun& run) { return run.pass == pass && run.face.value_or(0) == face; };
    const Clip whole = clip_;
    clip_.frameCount = 1;
    const Program& program = artwork_.program();
    const bool runsOnce = pass + 1 == program.passes.size() ||
                          (passes_[pass]->repeats == 1 && passes_[pass]->schedule != Schedule::FirstStep &&
                           program.stages[passes_[pass]->stage].stepsPerSecond == 0);
    int64_t runsLeft = runsOnce ? 1 : 0;
    if (!runsOnce) playPictures(true, [&](const PassRun& run) { runsLeft += isWanted(run) ? 1 : 0; });
    if (runsLeft == 0) fail("the pass '{}' has not run by {:g} s", passes_[pass]->name, clip_.first.time);
    playPictures(!runsOnce, [&](const PassRun& run) {
        if (isWanted(run) && --runsLeft == 0) visit(run);
    });
    clip_ = whole;
}

void Playback::playSound(const Visitor& visit) {
    if (!soundPass()) return;
    const int rate = artwork_.program().sound->sampleRate;
    const int64_t first = std::llround(clip_.first.time * rate);
    const int64_t count = std::llround((clip_.frameCount > 1 ? clip_.seconds() : 1) * rate);
    for (int64_t done = 0; done < count; done += soundBlockRows * soundBlockWidth) {
        const int64_t rows = std::min(soundBlockRows, divideRoundingUp<int64_t>(count - done, soundBlockWidth));
        playSamples(first + done, {soundBlockWidth, rows, 1}, visit);
    }
}

void Playback::playSample(std::optional<int64_t> sample, const Visitor& visit) {
    if (!soundPass()) fail("'{}' makes no sound", artwork_.path().string());
    playSamples(sample.value_or(std::llround(clip_.first.time * artwork_.program().sound->sampleRate)),
                {soundBlockWidth, 1, 1}, visit);
}

void Playback::playSamples(int64_t first, const Extent& block, const Visitor& visit) {
    const Program& program = artwork_.program();
    const Pass& pass = program.sound->pass;
    const Math math = artwork_.options().kernel.math;
    WorkQueue queue(device_, StopScope::current());
    Moment moment = clip_.first;
    moment.time = static_cast<double>(first) / program.sound->sampleRate;
    moment.progress = clip_.progressAt(moment.time);
    moment.frame = stepsBefore(moment.time, clip_.rate.perSecond()) - 1;
    ProgramTextures textures(program, {&pass, 1}, math);
    textures.advance(queue, clip_.momentAt(0));
    queue.finish();
    const ResourceStore noResources(math);
    visit({passes_.size() - 1, moment, bindPass(pass, {program, moment, textures, noResources, block, 0, 0, first}),
           block});
}

}  // namespace kiln::debug
