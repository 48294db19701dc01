#include "studio/live/debugger/source_pane.h"

#include <algorithm>

#include "core/text.h"
#include "debug/playback.h"

namespace kiln {
namespace {

constexpr float paneStatusHeight = 36;

std::string shortName(const std::string& name) {
    return std::filesystem::path(name).filename().string();
}

}  // namespace

void SourcePane::accept(std::shared_ptr<const FrameRuns> frame) {
    const bool isNewVersion = frame && (!frame_ || frame->program != frame_->program);
    hasPicture_ = isOpen;
    frame_ = std::move(frame);
    if (frame_ && std::ranges::none_of(frame_->program->passes, debug::hasUserCode)) frame_.reset();
    if (frame_ && isNewVersion) choosePass();
}

void SourcePane::choosePass() {
    const std::vector<Pass>& passes = frame_->program->passes;
    for (size_t pass = 0; pass < passes.size(); ++pass) {
        if (!debug::hasUserCode(passes[pass])) continue;
        pass_ = pass;
        if (passes[pass].name == passName_) break;
    }
    const GlslText& glsl = passes[pass_].glsl;
    files_.clear();
    SourcePlace last;
    for (int line = 1; line <= glsl.lineCount(); ++line) {
        const SourcePlace place = glsl.placeAt(line, 1);
        if (place.file) files_[(last = place).file->name] = place.file;
    }
    const bool isKnown = listing_.file() && files_.contains(listing_.file()->name);
    listing_.open(files_.at(isKnown ? listing_.file()->name : last.file->name));
    // The entry point comes last.
    if (!isKnown) listing_.scrollTo(std::max(last.line - 16, 1));
}

bool SourcePane::isCurrent(const std::shared_ptr<const FrameRuns>& frame, size_t pass) const {
    return frame && frame_ && frame->program == frame_->program && pass == pass_;
}

std::span<const debug::Finding> SourcePane::findings() const {
    if (!isCurrent(survey_.frame, survey_.pass) || !survey_.findings) return {};
    return *survey_.findings;
}

void SourcePane::acceptAnswer(Examiner::Answer answer) {
    answer_ = std::move(answer);
    isCoverNew_ = true;
    values_.reset();
    if (!answer_.trace) return;
    values_.emplace(answer_.trace);
    for (const auto& [line, index] : choices_) values_->choose(line, index);
}

void SourcePane::update() {
    viewport_.inspection.keepsRuns = viewport_.picksPixels = isOpen;
    viewport_.isPointerOnCode &= isOpen;
    if (std::optional<Examiner::Answer> answer = examiner_.takeAnswer()) acceptAnswer(std::move(*answer));
    if (std::optional<Examiner::Survey> survey = examiner_.takeSurvey()) {
        // The last findings stand until there are new ones, so that the lines do not jump.
        if (!survey->findings && !survey->failure && isCurrent(survey_.frame, survey_.pass))
            survey->findings = survey_.findings;
        survey_ = std::move(*survey);
        isCoverNew_ = true;
    }
    const std::optional<debug::Watch>& watch = hovered_ ? hovered_ : pinned_;
    const Picture* cover = nullptr;
    if (isOpen && frame_) {
        Examiner::Question question{frame_, pass_, viewport_.picked, watch};
        if (watch && values_ && values_->lines().contains(watch->place))
            question.iteration = values_->lines().at(watch->place).run;
        if (question != asked_) examiner_.ask(asked_ = question);
        // While it plays, each version is surveyed once.
        if (!isCurrent(surveyAsked_.frame, surveyAsked_.pass) || (!frame_->isPassing && frame_ != surveyAsked_.frame)) {
            surveyAsked_ = question;
            examiner_.survey(frame_, pass_);
        }
        if (showsHeat_ && !survey_.heat.texels.empty()) cover = &survey_.heat;
        if (watch && answer_.picture) cover = &*answer_.picture;
    }
    if (std::exchange(cover_, cover) != cover || std::exchange(isCoverNew_, false)) viewport_.cover(cover);
}

void SourcePane::draw(ui::Area area) {
    constexpr ImGuiWindowFlags still = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
    hovered_.reset();
    if (!frame_) {
        const char* why = hasPicture_ ? "A scene has no shader code to examine." : "Waiting for a picture.";
        return ui::panel("source", area, [&] { ui::note(why); });
    }
    ui::panel("source bar", area.takeTop(theme::barHeight), [&] { drawBar(); }, still);
    ui::panel("source status", area.takeBottom(paneStatusHeight), [&] { drawStatus(); }, still);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    ui::panel(
        "source", area,
        [&] {
            ImGui::PopStyleVar();
            drawListing();
            ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
        },
        ImGuiWindowFlags_HorizontalScrollbar);
    ImGui::PopStyleVar();
}

void SourcePane::goTo(const debug::Position& position) {
    const Extent& extent = frame_->runs[pass_].extent;
    const auto share = [&](size_t axis) {
        return (static_cast<double>(position.at(axis)) + 0.5) / static_cast<double>(extent.at(axis));
    };
    viewport_.picked = {std::min(share(0), 1.0), std::min(share(1), 1.0)};
}

void SourcePane::goToNextFinding() {
    const debug::SourceLine& place = findings()[findingsVisited_++ % findings().size()].hazard.place;
    listing_.open(files_.at(place.file->name));
    listing_.scrollTo(place.line);
}

void SourcePane::drawBar() {
    std::vector<std::string> passes;
    for (const Pass& pass : frame_->program->passes) {
        if (debug::hasUserCode(pass)) passes.push_back(pass.name);
    }
    if (std::string name = frame_->program->passes[pass_].name; passes.size() > 1) {
        if (ui::picker("##pass", passes, name, 130)) {
            passName_ = name;
            listing_ = {};
            choosePass();
        }
        ui::tooltip("The pass to examine");
        ImGui::SameLine();
    }
    if (std::string name = shortName(listing_.file()->name); files_.size() > 1) {
        std::vector<std::string> names;
        names.reserve(files_.size());
        for (const auto& [whole, file] : files_) names.push_back(shortName(whole));
        if (ui::picker("##file", names, name, 150))
            listing_.open(std::next(files_.begin(), std::ranges::find(names, name) - names.begin())->second);
        ImGui::SameLine();
    }
    const bool isTraced = answer_.trace && isCurrent(answer_.question.frame, answer_.question.pass);
    const bool isKernel = frame_->program->passes[pass_].grid.has_value();
    ImGui::SetNextItemWidth(104);
    if (const auto typed = ui::textField("##position", isKernel ? "Thread" : "Pixel",
                                         isTraced ? answer_.invocation.substr(answer_.invocation.find(' ') + 1) : "")) {
        const std::vector<std::string_view> parts = split(*typed, ',');
        const auto part = [&](size_t i) {
            return i < parts.size() ? std::llround(std::clamp(parseNumber(trim(parts[i])).value_or(0), 0.0, 2e9)) : 0;
        };
        goTo({part(0), part(1), 0});
    }
    ui::tooltip(fmt::format("Of {}, from the top left", format(frame_->runs[pass_].extent)));
    ImGui::SameLine(0, 14);
    showsHeat_ ^= ui::toggleButton("Heat", showsHeat_, "What each pixel costs");
    ImGui::SameLine();
    if (const size_t count = findings().size(); count > 0) {
        const std::string label = fmt::format("{} undefined result{}###findings", count, count == 1 ? "" : "s");
        ImGui::PushStyleColor(ImGuiCol_Text, theme::warning);
        if (ui::toggleButton(label.c_str(), false, "Go to the next")) goToNextFinding();
        ImGui::PopStyleColor();
    } else {
        const bool isSurveyed = isCurrent(survey_.frame, survey_.pass) && (survey_.findings || survey_.failure);
        ImGui::AlignTextToFramePadding();
        ui::label(!isSurveyed       ? "Looking for undefined results"
                  : survey_.failure ? ""
                                    : "No undefined results",
                  theme::faintText);
    }
}

void SourcePane::drawStatus() {
    const debug::Trace* trace = answer_.trace.get();
    for (const Failure* failure : {&answer_.failure, &survey_.failure}) {
        if (!failure->diagnostics.empty()) return ui::note(failure->diagnostics.front().message, theme::error);
    }
    if (trace && trace->failure) return ui::note(trace->failure->message, theme::error);
    if (trace && trace->gap) return ui::note(describeGap(*trace), theme::warning);
    if (!trace) {
        return ui::note(
            viewport_.picked
                ? "Compiling the trace"
                : "Click a pixel to see its values. Point at a name to see its picture, and click to keep it.");
    }
    std::string text = fmt::format("{} takes {} steps", answer_.invocation, trace->steps.size());
    if (trace->color) {
        const auto [r, g, b, a] = *trace->color;
        text += fmt::format(", and is ({:.4g}, {:.4g}, {:.4g}, {:.4g})", r, g, b, a);
    }
    ui::note(text);
}

void SourcePane::drawListing() {
    const bool isAnswered = isCurrent(answer_.question.frame, answer_.question.pass);
    Annotations annotations{.values = isAnswered && values_ ? &*values_ : nullptr,
                            .profile = isCurrent(survey_.frame, survey_.pass) ? &survey_.profile : nullptr,
                            .findings = findings(),
                            .pinned = pinned_ ? &*pinned_ : nullptr};
    if (isAnswered && answer_.watches) annotations.watches = *answer_.watches;
    const ListingEvents events = listing_.draw(annotations);
    viewport_.isPointerOnCode = ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem);
    if (events.hovered) hovered_ = *events.hovered;
    if (events.isClicked) pinned_ = pinned_ == hovered_ ? std::nullopt : hovered_;
    if (events.example) goTo(events.example->position);
    if (events.choice && values_ && (choices_.empty() || choices_.back() != *events.choice)) {
        choices_.erase(std::ranges::find(choices_, events.choice->first, &std::pair<debug::SourceLine, size_t>::first),
                       choices_.end());
        choices_.push_back(*events.choice);
        values_->choose(events.choice->first, events.choice->second);
    }
}

}  // namespace kiln
