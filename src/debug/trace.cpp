#include "debug/trace.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "debug/probes/probe_writer.h"
#include "debug/probes/records.h"
#include "debug/probes/step_sites.h"

namespace kiln::debug {
namespace {

Step readStep(const Site& site, std::span<const uint32_t> words) {
    Step step{&site, site.name, {}, site.offset};
    for (const Site::Index& index : site.indices) {
        const auto number = static_cast<int32_t>(words.front());
        words = words.subspan(1);
        if (site.kind == Site::Kind::Store) {
            step.name += fmt::format(" at byte {}", number);
            continue;
        }
        step.name.insert(step.name.find("[]") + 1, std::to_string(number));
        step.offset += std::clamp<int64_t>(number, 0, static_cast<int64_t>(index.length) - 1) * index.stride;
    }
    if (site.type) step.value = readValue(*site.type, words, maxRecordedScalars);
    return step;
}

int depthChange(const Step& step) {
    return step.site->kind == Site::Kind::Enter ? 1 : step.site->kind == Site::Kind::Return ? -1 : 0;
}

// After a gap, the depth is known from how far the rest goes back up.
void setDepths(std::span<Step> steps) {
    int depth = 0;
    int lowest = 0;
    for (Step& step : steps) {
        step.depth = depth + std::max(depthChange(step), 0);
        depth += depthChange(step);
        lowest = std::min(lowest, step.site->function.empty() ? depth : step.depth - 1);
    }
    for (Step& step : steps) step.depth -= lowest;
}

}  // namespace

std::string describe(const Step& step, int digits) {
    const Site& site = *step.site;
    const std::string value = site.type ? format(*site.type, step.value, digits) : "";
    switch (site.kind) {
        case Site::Kind::Enter: return "enter " + step.name;
        case Site::Kind::Call: return "call " + step.name;
        case Site::Kind::Return: return site.type ? "return " + value : "return";
        case Site::Kind::Branch: return fmt::format("{} {}", step.name == "?" ? "condition" : step.name, value);
        case Site::Kind::Iteration: return "iteration " + value;
        case Site::Kind::Jump: return step.name;
        default: return fmt::format("{} = {}", step.name, value);
    }
}

bool hasNan(const Step& step) {
    return std::ranges::any_of(step.value, [](const Number& number) { return std::isnan(asDouble(number)); });
}

std::string describeOutput(const Target& target, const Color& color, int digits) {
    const bool isSound = target.kind() == Target::Kind::Samples;
    std::vector<std::string> numbers;
    for (const float number : std::span(color).first(isSound ? 2 : 4)) numbers.push_back(format(number, digits));
    return fmt::format("{} ({})", isSound ? "sample" : "colour", join(numbers, ", "));
}

std::string describeGap(const Trace& trace) {
    const size_t before = trace.gap.value_or(0);
    return fmt::format("the trace is too long to keep whole, so it has only its first {} and its last {} steps", before,
                       trace.steps.size() - before);
}

const char* nameOf(Site::Kind kind) {
    constexpr std::array names = {"enter",  "parameter", "assignment", "store", "call",
                                  "return", "branch",    "iteration",  "jump"};
    return names.at(static_cast<size_t>(kind));
}

Tracer::Tracer(const Target& target) : target_(target), kernel_(target, instrument(target.code())) {}

Pass Tracer::instrument(const ShaderCode& code) {
    ProbeWriter writer(code);
    spirv::Module& module = writer.module();
    std::vector<Site> sites;
    for (const StepSite& step : findStepSites(code)) {
        const auto number = static_cast<uint32_t>(sites.size());
        sites.push_back(step.site);
        Id count = 0;
        if (step.site.kind == Site::Kind::Iteration) {
            count = writer.newLocal(step.at.function, module.uintType());
            writer.before(step.loopEntry, [&, count](Rewriter& out) { out.store(count, module.uintConstant(0)); });
        }
        writer.before(step.at, [&, step, number, count](Rewriter& out) {
            Words values = step.indices;
            if (count != 0) values.push_back(writer.update(out, count, spv::OpIAdd, module.uintConstant(1)));
            if (step.value.root != 0) values.push_back(writer.load(out, step.value));
            writer.record(out, number, values);
        });
    }
    sites_ = std::make_shared<const std::vector<Site>>(std::move(sites));
    return writer.finish();
}

Trace Tracer::trace(const PassRun& run, const Position& position) const {
    const ProbeResult result =
        kernel_.run(run, {.traced = target_.invocationAt(position, run.extent), .recordWords = traceWords});
    Trace trace{.color = result.failure ? std::nullopt : result.color, .failure = result.failure, .sites = sites_};
    for (const Record& record : readRecords(result)) {
        if (record.followsGap) trace.gap = trace.steps.size();
        trace.steps.push_back(readStep(sites_->at(record.site), record.words));
    }
    const size_t gap = trace.gap.value_or(trace.steps.size());
    setDepths(std::span(trace.steps).first(gap));
    setDepths(std::span(trace.steps).subspan(gap));
    return trace;
}

}  // namespace kiln::debug
