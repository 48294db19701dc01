#include "studio/export_panel.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "media/numbered_path.h"
#include "studio/control_places.h"
#include "studio/decimal_comma.h"
#include "studio/widgets.h"

namespace kiln {
namespace {

constexpr float fieldIndent = 84;

void field(std::string_view name) {
    ImGui::AlignTextToFramePadding();
    ui::label(name, theme::faintText);
    ImGui::SameLine(fieldIndent);
    ImGui::SetNextItemWidth(-FLT_MIN);
}

bool isTaken(const std::filesystem::path& path) {
    std::error_code ignored;
    return exists(symlink_status(path, ignored));
}

}  // namespace

void Exporter::start(const std::filesystem::path& output, Work work) {
    output_ = output;
    isBusy_ = true;
    share_ = 0;
    outcomes_.take();
    outcome_.reset();
    thread_ = std::jthread([this, job = std::move(work)](const std::stop_token& stop) {
        const auto progress = [this](double share, int64_t) {
            if (static_cast<int>(share_.exchange(share) * 100) != static_cast<int>(share * 100)) Window::wake();
        };
        Outcome outcome;
        std::mutex reporting;
        const auto report = [&](const Diagnostic& diagnostic) {
            const std::scoped_lock lock(reporting);
            outcome.diagnostics.push_back(diagnostic);
        };
        outcome.failure = attempt([&] { job({report, progress, stop}); });
        outcomes_.put(std::move(outcome));
        isBusy_ = false;
        Window::wake();
    });
}

void Exporter::draw() {
    if (std::optional<Outcome> outcome = outcomes_.take()) outcome_ = std::move(outcome);
    const std::string name = output_.filename().string();
    if (isBusy_) {
        ImGui::ProgressBar(static_cast<float>(share_), {ImGui::GetContentRegionAvail().x - 76, 0});
        ui::tooltip(name);
        ImGui::SameLine();
        if (ImGui::Button("Cancel", {-FLT_MIN, 0})) thread_.request_stop();
    } else if (outcome_ && outcome_->failure.wasStopped) {
        ui::note(fmt::format("Cancelled {}", name));
    } else if (outcome_ && outcome_->failure) {
        ui::note(outcome_->failure.diagnostics.front().message, theme::error);
    } else if (outcome_) {
        std::string text = "Wrote " + name;
        for (const Diagnostic& diagnostic : outcome_->diagnostics) text += "; " + diagnostic.message;
        const bool warns = std::ranges::count(outcome_->diagnostics, Severity::Warning, &Diagnostic::severity) > 0;
        ui::note(text, warns ? theme::warning : theme::faintText);
    }
}

void ExportForm::nameAfter(const std::filesystem::path& source) {
    name_ = std::filesystem::path(source).replace_extension(isVideo() ? ".mp4" : ".png").string();
    moveToFreeName();
}

void ExportForm::moveToFreeName() {
    const std::filesystem::path path = name_;
    std::string stem = path.stem().string();
    if (!isTaken(path)) return;
    const size_t dash = stem.find_last_not_of("0123456789");
    if (dash + 1 < stem.size() && dash != std::string::npos && stem.compare(dash, 1, "_") == 0) stem.resize(dash);
    for (int number = 2; isTaken(name_); ++number) {
        name_ = path.parent_path() / fmt::format("{}_{}{}", stem, number, path.extension().string());
    }
}

void ExportForm::setVideo(bool isVideo) {
    if (isVideo == this->isVideo()) return;
    name_ = std::filesystem::path(name_).replace_extension(isVideo ? ".mp4" : ".png").string();
    moveToFreeName();
}

bool ExportForm::isVideo() const {
    return !name_.empty() && (!isStillPath(name_) || isVideoPath(name_) || hasNumberField(name_));
}

ExportOptions ExportForm::options(double time, double length) const {
    ExportOptions options = options_;
    options.output = name_;
    options.time = isVideo() ? std::nullopt : std::optional(time);
    options.duration = length;
    if (!isVideo()) options.loopSeconds = 0;
    return options;
}

bool ExportForm::draw(double& length, Exporter& exporter) {
    field("Kind");
    if (ui::toggleButton("Still", !isVideo())) setVideo(false);
    ImGui::SameLine();
    if (ui::toggleButton("Video", isVideo())) setVideo(true);
    if (isVideo()) {
        ImGui::SameLine();
        ImGui::SetNextItemWidth(-FLT_MIN);
        if (ui::withDecimalComma([&] { return ImGui::InputDouble("##length", &length, 0, 0, "%g s"); }))
            length = std::clamp(length, 0.1, maxSeconds);
        ui::nameControl("Seconds");
    }

    field("Pixels");
    std::array<int, 2> size = {options_.size.width, options_.size.height};
    if (ImGui::InputInt2("##size", size.data())) {
        const int width = std::clamp(size[0], 1, maxSide);
        options_.size = {width, std::clamp(size[1], 1, static_cast<int>(std::min<size_t>(maxSide, maxPixels / width)))};
    }
    ui::nameControls({"Picture width", "Picture height"});
    field("Samples");
    if (int samples = options_.samples.value_or(usualSamples); ImGui::InputInt("##samples", &samples)) {
        options_.samples = std::clamp(samples, 1, maxSamples);
    }
    field("File");
    ImGui::InputText("##file", &name_);
    ui::tooltip("Its extension chooses the format");

    const bool isPressed =
        !exporter.isBusy() && ImGui::Button(isTaken(name_) ? "Replace###export" : "Export###export", {-FLT_MIN, 0});
    if (!exporter.isBusy()) ui::nameControl("Export picture");
    exporter.draw();
    return isPressed;
}

}  // namespace kiln
