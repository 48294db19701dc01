#include "debug/watch.h"

#include <algorithm>
#include <cstring>
#include <ranges>

#include "debug/probes/checks.h"
#include "debug/probes/step_sites.h"

namespace kiln::debug {
namespace {

constexpr size_t maxMemberDepth = 3;

struct WatchSite {
    Watch watch;
    At at;
    Access value;
    // Into that value.
    Words parts;
};

int rankOf(Site::Kind kind) {
    return kind == Site::Kind::Assignment ? 3 : kind == Site::Kind::Return ? 2 : 1;
}

void addWithParts(std::vector<WatchSite>& sites, const WatchSite& whole) {
    const DataType& type = *whole.watch.type;
    const bool isStruct = type.kind == DataType::Kind::Struct;
    if ((isStruct && whole.parts.size() < maxMemberDepth) || type.kind == DataType::Kind::Vector) {
        for (uint32_t i = 0; i < type.partCount; ++i) {
            WatchSite part = whole;
            part.watch.name += type.accessor(i);
            part.watch.type = type.parts[isStruct ? i : 0].type;
            part.parts.push_back(i);
            addWithParts(sites, part);
        }
    }
    if (type.kind == DataType::Kind::Scalar || type.kind == DataType::Kind::Vector) sites.push_back(whole);
}

// Reads come first. Where a line also assigns to what it reads, only the assignment is kept.
std::vector<WatchSite> findWatchSites(const ShaderCode& code) {
    std::vector<WatchSite> assigned;
    for (const StepSite& step : findStepSites(code)) {
        const Site& site = step.site;
        if (step.value.root != 0 && site.kind != Site::Kind::Store)
            addWithParts(assigned, {{site.place, site.name, site.type, rankOf(site.kind)}, step.at, step.value});
    }
    std::set<std::pair<SourceLine, std::string>> taken;
    for (const WatchSite& site : assigned) taken.emplace(site.watch.place, site.watch.name);
    std::vector<WatchSite> sites;
    forEachUserInstruction(code, [&](At at) {
        const auto step = code[at].op == spv::OpLoad ? siteOfAccess(code, code[at].operands[0], at) : std::nullopt;
        if (step) addWithParts(sites, {{step->site.place, step->site.name, step->site.type}, at, step->value});
    });
    // A name that a line reads twice still counts as one run of the line.
    std::erase_if(sites,
                  [&](const WatchSite& site) { return !taken.emplace(site.watch.place, site.watch.name).second; });
    std::ranges::move(assigned, std::back_inserter(sites));
    return sites;
}

Pass withWatch(const ShaderCode& code, const Watch& watch) {
    ProbeWriter writer(code);
    spirv::Module& module = writer.module();
    const Id four = module.vectorType(module.floatType(), 4);
    const Id times = writer.newGlobal(module.uintType());
    const Id kept = writer.newGlobal(four);
    const std::vector<WatchSite> sites = findWatchSites(code);
    for (const WatchSite& site : sites) {
        if (site.watch != watch) continue;
        writer.before(site.at, [&](Rewriter& out) {
            Id value = writer.load(out, site.value);
            for (const uint32_t part : site.parts) {
                const Instruction& type = module.global(out.typeOf(value));
                value = out.value(spv::OpCompositeExtract, type.operands[type.op == spv::OpTypeStruct ? part : 0],
                                  {value, part});
            }
            const Id count = writer.update(out, times, spv::OpIAdd, module.uintConstant(1));
            out.store(kept, writer.call(out, "kilnKeepIfSelected",
                                        {count, writer.asFloat4s(out, value).front(), writer.load(out, kept)}));
        });
    }
    writer.atEnd(
        [&](Rewriter& out) { writer.call(out, "kilnSaveValue", {writer.load(out, times), writer.load(out, kept)}); });
    return writer.finish();
}

}  // namespace

std::vector<Watch> findWatches(const Target& target) {
    std::map<SourceLine, std::vector<Watch>> lines;
    for (const WatchSite& site : findWatchSites(target.code())) {
        std::vector<Watch>& onLine = lines[site.watch.place];
        if (std::ranges::count(onLine, site.watch) == 0) onLine.push_back(site.watch);
    }
    std::vector<Watch> watches;
    for (const auto& [place, onLine] : lines) watches.insert(watches.end(), onLine.begin(), onLine.end());
    return watches;
}

const Watch& mainWatchOf(std::span<const Watch> onLine) {
    return *std::ranges::max_element(onLine | std::views::reverse, {}, &Watch::rank);
}

Watcher::Watcher(const Target& target, const Watch& watch)
    : target_(target), type_(watch.type), kernel_(target, withWatch(target.code(), watch)) {}

ValueField Watcher::measure(const PassRun& run, uint32_t iteration) const {
    const ProbeResult result = kernel_.run(
        run, {.selection = iteration, .recordWords = target_.invocationsIn(run.extent).area() * wordsInRecord});
    ValueField field{target_.pictureSizeOf(run.extent), type_->scalarCount, type_->isReal()};
    for (const uint32_t invocation : target_.invocationsAsPicture(run.extent)) {
        const uint32_t* record = &result.records[invocation * wordsInRecord];
        field.hasValue.push_back(record[0] >= std::max(iteration, 1U));
        std::memcpy(&field.values.emplace_back(), record + 1, sizeof(Color));
    }
    return field;
}

}  // namespace kiln::debug
