#include <algorithm>

#include "cli/examining.h"
#include "core/text.h"
#include "debug/examine.h"
#include "language/json.h"

namespace kiln {
namespace {

constexpr size_t mostRowsPrinted = 12;

// The entries of a map, the costliest first.
template <typename Map, typename Cost>
auto costliestFirst(const Map& entries, const Cost& costOf) {
    std::vector<std::pair<typename Map::key_type, typename Map::mapped_type>> sorted(entries.begin(), entries.end());
    std::ranges::sort(sorted, {},
                      [&](const auto& entry) { return std::pair(-std::invoke(costOf, entry.second), entry.first); });
    return sorted;
}

nlohmann::ordered_json jsonOf(const debug::ProfiledRun& run) {
    using debug::Profile;
    const Profile& profile = run.profile;
    const double all = std::max(profile.cost, 1.0);
    const auto placed = [](const debug::SourceLine& place, const nlohmann::ordered_json& rest) {
        nlohmann::ordered_json json = {{"file", place.fileName()}, {"line", place.line}};
        json.update(rest);
        return json;
    };
    const auto none = nlohmann::ordered_json::array();
    nlohmann::ordered_json json = {
        {"lines", none}, {"functions", none}, {"loops", none}, {"costPerPixel", profile.cost / run.pixels}};
    for (const auto& [place, cost] : costliestFirst(profile.lines, std::identity()))
        json["lines"].push_back(placed(place, {{"share", cost / all}}));
    for (const auto& [key, function] : costliestFirst(profile.functions, &Profile::Function::ownCost)) {
        json["functions"].push_back(placed(key.first, {{"name", function.name},
                                                       {"share", function.ownCost / all},
                                                       {"shareWithCallees", function.totalCost / all},
                                                       {"callsPerPixel", function.calls / run.pixels}}));
    }
    for (const auto& [place, loop] : costliestFirst(profile.loops, &Profile::Loop::iterations)) {
        json["loops"].push_back(placed(place, {{"meanIterations", loop.iterations / loop.entries},
                                               {"mostIterations", loop.mostIterations},
                                               {"iterationsPerPixel", loop.iterations / run.pixels}}));
    }
    return json;
}

void printProfile(const debug::ProfiledRun& run, const char* unit) {
    using debug::Profile;
    const Profile& profile = run.profile;
    const auto percent = [&](double cost) { return fmt::format("{:.1f}%", 100 * cost / std::max(profile.cost, 1.0)); };
    const auto where = [](const debug::SourceLine& place) {
        return fmt::format("{}:{}", std::filesystem::path(place.fileName()).filename().string(), place.line);
    };
    const auto firstRows = [](auto rows) {
        rows.resize(std::min(rows.size(), mostRowsPrinted));
        return rows;
    };
    fmt::print(
        "A {} costs {:.0f} additions on average, where a division counts as 6, a sine as 12, pow as 24 and a "
        "texture sample as 100.\n",
        unit, profile.cost / run.pixels);
    fmt::print("\n{:>7}  {:>12}  {:>14}  Function\n", "Own", "With callees", fmt::format("Calls a {}", unit));
    for (const auto& [key, function] : firstRows(costliestFirst(profile.functions, &Profile::Function::ownCost))) {
        fmt::print("{:>7}  {:>12}  {:>14.4g}  {}  {}\n", percent(function.ownCost), percent(function.totalCost),
                   function.calls / run.pixels, function.name, where(key.first));
    }
    fmt::print("\n{:>7}  Line\n", "Cost");
    for (const auto& [place, cost] : firstRows(costliestFirst(profile.lines, std::identity())))
        fmt::print("{:>7}  {}  {:.80}\n", percent(cost), where(place), trim(place.locate().lineText));
    if (profile.loops.empty()) return;
    fmt::print("\n{:>15}  {:>6}  Loop\n", "Mean iterations", "Most");
    for (const auto& [place, loop] : firstRows(costliestFirst(profile.loops, &Profile::Loop::iterations))) {
        fmt::print("{:>15.4g}  {:>6}  {}  {:.80}\n", loop.iterations / loop.entries, loop.mostIterations, where(place),
                   trim(place.locate().lineText));
    }
}

int runProfile(const ExamineRequest& request) {
    examine(request, printDiagnostic, [&](debug::Playback& playback) {
        const debug::ProfiledRun run = profileAll(playback, request.pass, !request.output.empty());
        const char* unit = request.pass.empty() ? "pixel" : playback.target(playback.passNamed(request.pass)).unit();
        if (!request.output.empty()) writeField(run.heat, "cost in additions", request.output);
        request.asJson ? fmt::print("{}\n", oneLineOf(jsonOf(run))) : printProfile(run, unit);
    });
    return 0;
}

}  // namespace

Subcommand profileCommand() {
    const auto request = std::make_shared<ExamineRequest>();
    return {
        "profile",
        "Show the cost of each line, function and loop",
        examineOptions(*request,
                       {pathOption("-o,--output", "OUT", "Also writes a heat map of each pixel's cost to this picture",
                                   request->output)}),
        {"kiln profile week.metal --time 3 -o heat.png"},
        [request] { return runProfile(*request); },
    };
}

}  // namespace kiln
