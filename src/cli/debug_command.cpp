#include <algorithm>
#include <cmath>

#include "cli/examining.h"
#include "cli/terminal.h"
#include "cli/values.h"
#include "core/text.h"
#include "debug/examine.h"
#include "language/json.h"

namespace kiln {
namespace {

struct DebugRequest : ExamineRequest {
    debug::TraceChoice traced;
    std::optional<debug::LineChoice> shown;
    uint32_t iteration = 0;
};

// JSON has no NaN or infinity, so those are text.
nlohmann::ordered_json jsonOf(const debug::Number& number) {
    if (!std::isfinite(debug::asDouble(number))) return debug::format(number);
    return std::visit([](auto value) { return nlohmann::ordered_json(value); }, number);
}

nlohmann::ordered_json jsonOf(const debug::Step& step) {
    const debug::Site& site = *step.site;
    nlohmann::ordered_json json = {{"file", site.place.fileName()},
                                   {"line", site.place.line},
                                   {"name", step.name},
                                   {"value", nlohmann::ordered_json::array()},
                                   {"kind", nameOf(site.kind)},
                                   {"type", site.type ? site.type->name : ""},
                                   {"function", site.function},
                                   {"depth", step.depth}};
    for (const debug::Number& number : step.value) json["value"].push_back(jsonOf(number));
    return json;
}

bool isShown(const debug::Step& step, const DebugRequest& request) {
    if (!request.shown) return true;
    const std::string& name = request.shown->name;
    return request.shown->matches(step.site->place, request.file) && (name.empty() || name == step.name);
}

void printTraceAsJson(const debug::TracedRun& run, const DebugRequest& request) {
    const debug::Trace& trace = run.trace;
    nlohmann::ordered_json rest = {
        {"pass", run.target.pass().name}, {"time", run.time}, {"truncated", trace.gap.has_value()}};
    for (size_t i = 0; trace.color && i < trace.color->size(); ++i) rest["color"].push_back(jsonOf(trace.color->at(i)));
    fmt::print("{{\"steps\": [");
    size_t printed = 0;
    for (size_t i = 0; i < trace.steps.size(); ++i) {
        if (i == trace.gap) rest["gap"] = printed;
        if (isShown(trace.steps[i], request))
            fmt::print("{}\n  {}", printed++ > 0 ? "," : "", oneLineOf(jsonOf(trace.steps[i])));
    }
    fmt::print("\n], {}\n", oneLineOf(rest).substr(1));
}

void printTrace(const debug::TracedRun& run, const DebugRequest& request) {
    const debug::Trace& trace = run.trace;
    const auto placeOf = [](const debug::Site& site) {
        return fmt::format("{}:{}", std::filesystem::path(site.place.fileName()).filename().string(), site.place.line);
    };
    size_t width = 1;
    for (const debug::Site& site : *trace.sites) width = std::max(width, placeOf(site).size());
    fmt::print("{} of the pass '{}' at {:g} s\n", run.invocation, run.target.pass().name, run.time);
    for (size_t i = 0; i < trace.steps.size(); ++i) {
        const debug::Step& step = trace.steps[i];
        if (i == trace.gap) fmt::print("…\n");
        if (!isShown(step, request) || step.site->kind == debug::Site::Kind::Call) continue;
        const int depth = request.shown ? 0 : step.depth - (step.site->kind == debug::Site::Kind::Enter ? 1 : 0);
        fmt::print("{:<{}}  {}{}\n", placeOf(*step.site), width, std::string(size_t{2} * depth, ' '), describe(step));
    }
    if (trace.color && !request.shown) fmt::print("{}\n", describeOutput(run.target, *trace.color));
}

void warnIfNeverReached(const debug::TracedRun& run, const DebugRequest& request) {
    const debug::Trace& trace = run.trace;
    if (!request.shown ||
        std::ranges::any_of(trace.steps, [&](const debug::Step& step) { return isShown(step, request); }))
        return;
    const debug::LineChoice& shown = *request.shown;
    const auto isOnLine = [&](const debug::Site& site) { return shown.matches(site.place, request.file); };
    const auto site = std::ranges::find_if(*trace.sites, isOnLine);
    if (site == trace.sites->end())
        fail("line {} has no code that the pass '{}' runs", shown.line, run.target.pass().name);
    const bool isReached =
        std::ranges::any_of(trace.steps, [&](const debug::Step& step) { return isOnLine(*step.site); });
    if (isReached)
        failAt(site->place.locate(), "{} assigned nothing called '{}' on this line", run.invocation, shown.name);
    printDiagnostic(
        {Severity::Warning,
         fmt::format("{} never reached this line{}", run.invocation, trace.gap ? " in what the trace kept" : ""),
         site->place.locate()});
}

int runTrace(debug::Playback& playback, const DebugRequest& request) {
    const debug::TracedRun run = traceOne(playback, request.traced);
    warnIfNeverReached(run, request);
    request.asJson ? printTraceAsJson(run, request) : printTrace(run, request);
    std::fflush(stdout);
    if (run.trace.gap) printDiagnostic({Severity::Warning, debug::describeGap(run.trace)});
    if (run.trace.failure) printDiagnostic(*run.trace.failure);
    return run.trace.failure ? 1 : 0;
}

void showValue(debug::Playback& playback, const DebugRequest& request, const debug::LineChoice& line) {
    const debug::WatchedRun run = watchOne(playback, request.pass, request.traced.face, line, request.iteration);
    writeField(run.field, fmt::format("{} at line {}", run.watch.name, line.line), request.output);
    const auto reached = static_cast<double>(std::ranges::count(run.field.hasValue, true));
    const std::string often = request.iteration > 1 ? fmt::format(" {} times", request.iteration) : "";
    if (reached == 0) {
        printDiagnostic(
            {Severity::Warning, fmt::format("no {} reached this line{}", run.unit, often), run.watch.place.locate()});
    } else if (const double share = reached / static_cast<double>(run.field.size.area()); share < 1) {
        printDiagnostic({Severity::Note, fmt::format("{} of {}s never reached the line{}",
                                                     debug::formatShare(1 - share), run.unit, often)});
    }
}

int listHazards(debug::Playback& playback, const DebugRequest& request) {
    const std::vector<debug::Finding> findings = findHazards(playback, request.pass);
    nlohmann::ordered_json all = nlohmann::ordered_json::array();
    for (const debug::Finding& finding : findings) {
        const debug::Hazard& hazard = finding.hazard;
        printDiagnostic(diagnosticOf(finding));
        all.push_back({{"file", hazard.place.fileName()},
                       {"line", hazard.place.line},
                       {"kind", nameOf(hazard.kind)},
                       {"subject", hazard.subject},
                       {"share", finding.share},
                       {"spoiltShare", finding.spoiltShare},
                       {"pass", finding.pass},
                       {"time", finding.time},
                       {"example", finding.example},
                       {"operation", finding.operation}});
    }
    if (request.asJson) {
        fmt::print("{}\n", oneLineOf({{"hazards", all}}));
    } else if (findings.empty()) {
        const Clip& clip = playback.clip();
        fmt::print("No undefined results {}.\n", clip.frameCount > 1 ? fmt::format("in {} frames", clip.frameCount)
                                                                     : fmt::format("at {:g} s", clip.first.time));
    }
    return findings.empty() ? 0 : 1;
}

int runDebug(DebugRequest request) {
    debug::TraceChoice& traced = request.traced;
    traced.pass = request.pass;
    const int choices = (traced.pixel ? 1 : 0) + (traced.thread ? 1 : 0) + (traced.sample ? 1 : 0);
    const bool isPicture = choices == 0 && request.shown;
    if (choices > 1) failUsage("give only one of --pixel, --thread and --sound-sample");
    if (isPicture && request.output.empty())
        failUsage("--show needs -o OUT for a picture, or --pixel for one pixel's values");
    if (!isPicture && (!request.output.empty() || request.iteration > 0))
        failUsage("-o and --iteration apply to a picture of a value, which --show LINE makes");
    if (isPicture && request.asJson) failUsage("--json does not apply to a picture");
    int status = 0;
    examine(request, printDiagnostic, [&](debug::Playback& playback) {
        if (isPicture) return showValue(playback, request, *request.shown);
        status = choices > 0 ? runTrace(playback, request) : listHazards(playback, request);
    });
    return status;
}

}  // namespace

Subcommand debugCommand() {
    const auto request = std::make_shared<DebugRequest>();
    Options own = traceOptions(request->traced);
    own.insert(
        own.end(),
        {{"--show", "LINE[:NAME]",
          "With -o, draws a value; in a trace, lists only that line. FILE:LINE is in an include.",
          [request](const std::string& text) {
              request->shown = debug::parseLineChoice(text);
              if (!request->shown) failUsage("takes LINE, LINE:NAME or FILE:LINE:NAME");
          }},
         {"--iteration", "N", "Draws the value from the Nth time that the line runs (default: the last)",
          [request](const std::string& text) { request->iteration = readInteger(text, 1, INT32_MAX); }},
         pathOption("-o,--output", "OUT", "The picture of the value: .png, .jpg or .webp, or .exr for the raw numbers",
                    request->output)});
    return {
        "debug",
        "List undefined results, trace one pixel, or draw a picture of a value",
        examineOptions(*request, own),
        {"kiln debug week.metal --time 3", "kiln debug week.metal --pixel 960,540",
         "kiln debug week.metal --show 42:d -o d.png"},
        [request] { return runDebug(*request); },
    };
}

}  // namespace kiln
