#include "scene/animation/animation.h"

#include "program/animation.h"
#include "scene/animation/formula.h"
#include "scene/animation/pose.h"
#include "scene/edit/tree.h"

namespace kiln::scene {
namespace {

// Time 0, and as many of the keys as can be flattened in a moment.
std::vector<double> stageTimes(const Scene& scene) {
    constexpr size_t affordableShapes = 200'000;
    const std::vector<double> keys = keyTimesOf(*scene.document);
    const size_t count =
        std::min(keys.size(), std::clamp<size_t>(affordableShapes / (scene.flat->shapeCount + 1), 1, 32));
    std::vector<double> times = {0};
    for (size_t number = 1; number <= count; ++number) times.push_back(keys[number * keys.size() / count - 1]);
    return times;
}

}  // namespace

bool followsSources(const Program& program) {
    bool isFound = !program.sceneSources.empty();
    for (const Parameter& parameter : program.parameters)
        forEachSource(parameter, [&](const Source&) { isFound = true; });
    return isFound;
}

Animation::Animation(Scene scene, Program program)
    : original_(std::move(scene)), program_(std::move(program)), latest_(original_) {
    hasFormulas_ = hasFormulas(*original_.document);
    measureStage();
}

void Animation::setParameters(std::vector<Parameter> parameters) {
    const auto isAlike = [](const Parameter& a, const Parameter& b) {
        return a.value == b.value && a.animation == b.animation;
    };
    if (std::ranges::equal(parameters, program_.parameters, isAlike)) return;
    program_.parameters = std::move(parameters);
    measureStage();
}

void Animation::measureStage() {
    if (!hasFormulas_) return;
    const Document& document = *original_.document;
    moves_ = followsSources(program_);
    stage_.reset();
    softness_.reset();
    fault_.clear();
    for (const double time : moves_ ? stageTimes(original_) : std::vector{0.0}) {
        const Pose pose = posed(document, program_, momentInClip(document, time));
        if (fault_.empty()) fault_ = pose.fault;
        if (!moves_) return;
        const FlatScene flat = reflatten(*original_.flat, document, pose.document);
        if (flat.bounds.isEmpty()) continue;
        stage_ = stage_.value_or(Box());
        stage_->include(flat.shapeBounds);
        if (!document.softness) softness_ = std::max(softness_.value_or(0), flat.reach);
    }
}

const Scene& Animation::at(const Moment& moment) {
    if (!hasFormulas_) return original_;
    Pose pose = posed(*latest_.document, program_, moment);
    if (!pose.fault.empty()) failAt({original_.options->origin}, "{}", pose.fault);
    if (!original_.document->softness) pose.document.softness = softness_;
    if (!isSame(pose.document, *latest_.document)) latest_ = revised(latest_, std::move(pose.document));
    latest_.stage = stage_;
    return latest_;
}

void checkAnimation(const Scene& scene, const Program& program, const Reporter& report) {
    const Animation animation(scene, program);
    if (animation.fault().empty()) return;
    if (!animation.moves()) failAt({scene.options->origin}, "{}", animation.fault());
    report({Severity::Warning, animation.fault(), {scene.options->origin}});
}

}  // namespace kiln::scene
