#include "studio/live/adjustments.h"

#include <algorithm>

#include "core/text.h"
#include "program/animation.h"
#include "studio/failure.h"

namespace kiln {
namespace {

constexpr size_t maxUndoSteps = 200;

}  // namespace

bool hasSameAnimation(const Parameter& one, const Parameter& other) {
    return one.animation == other.animation || (one.animation && other.animation && *one.animation == *other.animation);
}

// By way of text, since the parameter's type, and those that it reads, may have changed. What no longer fits is
// dropped.
void Adjustments::apply(Change& change, Parameter& parameter) {
    if (change.value && attempt([&] { parameter.value = settingFor(parameter, formatSetting(*change.value)); }))
        change.value.reset();
    if (change.midi) parameter.midi = *change.midi;
    if (!change.animation) return;
    const std::shared_ptr<const Expression> before = std::exchange(parameter.animation, nullptr);
    const Failure failure = attempt([&] {
        if (!*change.animation) return;
        parameter.animation =
            std::make_shared<Expression>(parseAnimation(present_.parameters, parameter, format(**change.animation)));
        checkForCycles(present_.parameters);
    });
    if (!failure) return;
    parameter.animation = before;
    change.animation.reset();
}

void Adjustments::rebase(State defaults, bool isSameFile) {
    commit();
    if (!isSameFile) forgetSteps();
    const auto isSame = [](const Parameter& a, const Parameter& b) {
        return a.name == b.name && a.value == b.value && hasSameAnimation(a, b) && a.midi == b.midi;
    };
    const auto ownSave = std::ranges::find_if(saved_, [&](const State& saved) {
        return saved.taps == defaults.taps &&
               std::ranges::is_permutation(saved.parameters, defaults.parameters, isSame);
    });
    const bool isOwnSave = isSameFile && ownSave != saved_.end();
    saved_.erase(saved_.begin(), isOwnSave ? ownSave + 1 : saved_.end());
    if (defaults.taps != defaults_.taps && !isOwnSave) present_.taps = defaults.taps;
    present_.parameters = defaults.parameters;
    for (Parameter& parameter : present_.parameters) {
        const auto change = changes_.find(parameter.name);
        if (change == changes_.end()) continue;
        if (const Parameter* before =
                isSameFile && !isOwnSave ? findNamed(defaults_.parameters, parameter.name) : nullptr) {
            if (before->value != parameter.value) change->second.value.reset();
            if (!hasSameAnimation(*before, parameter)) change->second.animation.reset();
            if (before->midi != parameter.midi) change->second.midi.reset();
        }
        apply(change->second, parameter);
    }
    defaults_ = std::move(defaults);
    committed_ = present_;
    committedRevision_ = ++revision_;
}

bool Adjustments::isAdjusted(const std::string& name) const {
    const Parameter& present = *findNamed(present_.parameters, name);
    const Parameter& original = *findNamed(defaults_.parameters, name);
    return present.value != original.value || !hasSameAnimation(present, original);
}

void Adjustments::set(const Parameter& changed) {
    Parameter& parameter = *findNamed(present_.parameters, changed.name);
    Change& change = changes_[changed.name];
    const bool isAnimatedAlike = hasSameAnimation(parameter, changed);
    if (parameter.value == changed.value && isAnimatedAlike && parameter.midi == changed.midi) return;
    if (parameter.value != changed.value) change.value = parameter.value = changed.value;
    if (!isAnimatedAlike) change.animation = parameter.animation = changed.animation;
    if (parameter.midi != changed.midi) change.midi.emplace(parameter.midi = changed.midi);
    ++revision_;
}

void Adjustments::setFromText(const std::string& name, std::string_view text) {
    std::vector<Parameter> trial = present_.parameters;
    Parameter* parameter = findNamed(trial, name);
    if (!parameter) fail("no parameter is named '{}'{}", name, suggestion(name, namesOf(trial)));
    assign(trial, *parameter, text);
    set(*parameter);
    // Even where it is this file's default, it is to carry over to another stage.
    if (!parameter->animation) changes_[name].value = parameter->value;
}

void Adjustments::setTaps(std::vector<double> taps) {
    present_.taps = std::move(taps);
    ++revision_;
}

void Adjustments::reset(const std::string& name) {
    const Parameter& original = *findNamed(defaults_.parameters, name);
    Change change{original.value, original.animation};
    apply(change, *findNamed(present_.parameters, name));
    changes_[name] = {.midi = changes_[name].midi};
    ++revision_;
}

void Adjustments::commit() {
    if (std::exchange(committedRevision_, revision_) == revision_) return;
    if (undoSteps_.size() == maxUndoSteps) undoSteps_.erase(undoSteps_.begin());
    undoSteps_.push_back({present_, std::exchange(committed_, present_)});
    redoSteps_.clear();
}

void Adjustments::forgetSteps() {
    commit();
    undoSteps_ = redoSteps_ = {};
}

bool Adjustments::undo() {
    return takeStep(undoSteps_, redoSteps_);
}

bool Adjustments::redo() {
    return takeStep(redoSteps_, undoSteps_);
}

// Only what the step changed is put back, since the file may have been edited or saved meanwhile.
bool Adjustments::takeStep(std::vector<Step>& from, std::vector<Step>& to) {
    commit();
    if (from.empty()) return false;
    Step step = std::move(from.back());
    from.pop_back();
    for (const Parameter& wanted : step.to.parameters) {
        const Parameter& left = *findNamed(step.from.parameters, wanted.name);
        Change& change = changes_[wanted.name];
        if (wanted.value != left.value) change.value = wanted.value;
        if (!hasSameAnimation(wanted, left)) change.animation = wanted.animation;
        if (wanted.midi != left.midi) change.midi.emplace(wanted.midi);
        if (Parameter* parameter = findNamed(present_.parameters, wanted.name)) apply(change, *parameter);
    }
    if (step.to.taps != step.from.taps) present_.taps = step.to.taps;
    to.push_back({std::move(step.to), std::move(step.from)});
    committed_ = present_;
    committedRevision_ = ++revision_;
    return true;
}

std::vector<std::pair<std::string, std::string>> Adjustments::settings() const {
    std::vector<std::pair<std::string, std::string>> settings;
    std::vector<std::pair<std::string, std::string>> animations;
    for (const Parameter& parameter : present_.parameters) {
        const Parameter& original = *findNamed(defaults_.parameters, parameter.name);
        const bool isSameAnimation = hasSameAnimation(parameter, original);
        // Its own name ends an animation. That comes first, so that no two form a cycle on the way.
        if (!isSameAnimation && original.animation) settings.emplace_back(parameter.name, parameter.name);
        if (parameter.value != original.value && hasSlider(parameter))
            settings.emplace_back(parameter.name, formatValue(parameter));
        if (!isSameAnimation && parameter.animation)
            animations.emplace_back(parameter.name, format(*parameter.animation));
    }
    settings.insert(settings.end(), animations.begin(), animations.end());
    return settings;
}

}  // namespace kiln
