// A survey counts the invocations in which each hazard happens. A second kernel then looks closely at only those that
// did. It records an example's operands, and shows whether a NaN reaches the output by mending all the others.

#include "debug/hazard_finder.h"

#include <algorithm>

#include "debug/probes/checks.h"
#include "debug/probes/records.h"

namespace kiln::debug {
namespace {

// As kilnTallyHazards lays them out.
struct Tally {
    uint32_t count = 0;
    uint32_t exampleKey = 0;
};

struct HazardTallies {
    Tally happened;
    Tally spoilt;
};

constexpr size_t tallyWordsEach = 6;

HazardTallies talliesOf(const ProbeResult& result, size_t number, const Hazard& hazard) {
    const auto words = std::span(result.tallies).subspan(number * tallyWordsEach);
    const size_t spoilt = hazard.makesNan() ? 2 : 4;
    return {{words[0], words[1]}, hazard.makesNonFinite() ? Tally{words[spoilt], words[spoilt + 1]} : Tally()};
}

std::vector<Check> findChecks(const ShaderCode& code, ProbeWriter& writer) {
    std::vector<Check> checks = findArithmeticChecks(code, writer);
    std::ranges::move(findAccessChecks(code, writer), std::back_inserter(checks));
    std::ranges::move(findUnsetReadChecks(code, writer), std::back_inserter(checks));
    return checks;
}

// A bit for each hazard, which is counted at the end of the invocation.
class HazardBits {
public:
    HazardBits(ProbeWriter& writer, size_t count) : writer_(writer) {
        for (uint32_t first = 0; first < count; first += 32) {
            const Id word = words_.emplace_back(writer.newGlobal(writer.module().uintType()));
            writer.atEnd([&writer, first, word](Rewriter& out) {
                writer.call(out, "kilnTallyHazards", {out.module().uintConstant(first), writer.load(out, word)});
            });
        }
    }

    void set(Rewriter& out, size_t number, Id happened) const {
        spirv::Module& module = out.module();
        const Id bit = out.value(spv::OpSelect, module.uintType(),
                                 {happened, module.uintConstant(1U << number % 32), module.uintConstant(0)});
        writer_.update(out, words_[number / 32], spv::OpBitwiseOr, bit);
    }

private:
    ProbeWriter& writer_;
    std::vector<Id> words_;
};

// What a kernel writes to buffers is its output.
void noteStores(const ShaderCode& code, ProbeWriter& writer) {
    forEachUserInstruction(code, [&](At at) {
        if (code[at].op != spv::OpFunctionCall) return;
        const ShaderFunction& callee = code.functions()[code.functionNumbered(code[at].operands[0])];
        const bool isTexel = !callee.isUsers && callee.name == "write_texel";
        if (!isTexel && !callee.storedType) return;
        writer.before(at, [&writer, isTexel, value = code.valueOfArgument(code[at].operands.back())](Rewriter& out) {
            if (isTexel) return void(writer.call(out, "kilnNoteOutput", {value}));
            const Id bits = out.module().vectorType(out.module().uintType(), 4);
            for (const Id four : writer.asFloat4s(out, value))
                writer.call(out, "kilnNoteOutput", {out.value(spv::OpBitcast, bits, {four})});
        });
    });
}

// That hazard is marked in every invocation, so that it counts all whose output is NaN.
void blameOutsideOnlyIfUnexplained(std::map<Hazard, HazardTallies>& happened) {
    const auto outside =
        std::ranges::find(happened, Hazard::Kind::NanFromOutside, [](const auto& each) { return each.first.kind; });
    if (outside == happened.end()) return;
    outside->second.happened = outside->second.spoilt;
    const auto spoils = [](const auto& each) { return each.first.makesNan() && each.second.spoilt.count > 0; };
    if (!spoils(*outside) || std::ranges::count_if(happened, spoils) > 1) happened.erase(outside);
}

size_t positionIn(const std::vector<Hazard>& sorted, const Hazard& hazard) {
    const auto found = std::ranges::lower_bound(sorted, hazard);
    return found != sorted.end() && *found == hazard ? found - sorted.begin() : sorted.size();
}

}  // namespace

class HazardFinder::Closeup {
public:
    Closeup(const Target& target, std::vector<Hazard> suspects)
        : suspects_(std::move(suspects)), kernel_(target, instrument(target.code())) {}

    bool covers(const std::vector<Hazard>& hazards) const { return std::ranges::includes(suspects_, hazards); }

    // With every other hazard that makes the same kind of value mended.
    Tally spoiltByItself(const PassRun& run, const Hazard& hazard) const {
        const size_t number = positionIn(suspects_, hazard);
        const ProbeResult result = kernel_.run(run, {.selection = static_cast<uint32_t>(number) | mendingOf(hazard),
                                                     .tallyWords = suspects_.size() * tallyWordsEach});
        return talliesOf(result, number, hazard).spoilt;
    }

    std::string operationAt(const PassRun& run, const Hazard& hazard, uint32_t invocation) const {
        const auto selection = static_cast<uint32_t>(positionIn(suspects_, hazard));
        const std::vector<Record> records =
            readRecords(kernel_.run(run, {.traced = invocation, .selection = selection, .recordWords = traceWords}));
        if (records.empty()) return "";
        auto [text, types] = explanations_.at(records.front().site);
        std::span<const uint32_t> words = records.front().words;
        for (const TypePointer& type : types)
            text.replace(text.find("{}"), 2, format(*type, readValue(*type, words, maxRecordedScalars), 6));
        return text;
    }

private:
    // The high bits of a selection say which hazards to mend, and the rest which to leave or record.
    static constexpr uint32_t numberBits = 0xFFFFFF;
    static uint32_t mendingOf(const Hazard& hazard) { return (hazard.makesNan() ? 1U : 2U) << 24; }

    static Id matches(Rewriter& out, Id selection, uint32_t mask, uint32_t wanted) {
        spirv::Module& module = out.module();
        return out.value(
            spv::OpIEqual, module.boolType(),
            {out.binary(spv::OpBitwiseAnd, selection, module.uintConstant(mask)), module.uintConstant(wanted)});
    }

    static Id mended(Rewriter& out, Id result, Id isMended) {
        spirv::Module& module = out.module();
        const Id type = out.typeOf(result);
        if (module.global(type).op == spv::OpTypeMatrix) return result;
        const uint32_t count = module.componentsOf(type);
        const Id each = out.construct(module.vectorType(module.boolType(), count), Words(count, isMended));
        return out.value(spv::OpSelect, type, {each, module.floatConstant(type, 0.5), result});
    }

    Pass instrument(const ShaderCode& code) {
        ProbeWriter writer(code);
        const HazardBits bits(writer, suspects_.size());
        noteStores(code, writer);
        const std::vector<Check> checks = findChecks(code, writer);
        for (const Check& check : checks) {
            const auto number = static_cast<uint32_t>(positionIn(suspects_, check.hazard));
            if (number == suspects_.size()) continue;
            const auto site = static_cast<uint32_t>(explanations_.size());
            std::vector<TypePointer>& types = explanations_.emplace_back(check.pattern, 0).second;
            for (const Id operand : check.operands) types.push_back(code.typeOf(code.definitionOf(operand).type));
            const auto probe = [&, number, site](Rewriter& out, Id result) {
                const Id happened = check.condition(out, result);
                const Id selection = writer.call(out, "kilnSelection", {});
                const Id isSelected = matches(out, selection, numberBits, number);
                bits.set(out, number, happened);
                writer.record(out, site, check.operands, out.binary(spv::OpLogicalAnd, happened, isSelected));
                if (!check.isAfter) return result;
                const Id isOther =
                    out.binary(spv::OpLogicalAnd, matches(out, selection, ~numberBits, mendingOf(check.hazard)),
                               out.value(spv::OpLogicalNot, out.typeOf(isSelected), {isSelected}));
                return mended(out, result, out.binary(spv::OpLogicalAnd, happened, isOther));
            };
            if (check.isAfter) {
                writer.replaceResult(check.at, probe);
            } else {
                writer.before(check.at, [probe](Rewriter& out) { probe(out, 0); });
            }
        }
        return writer.finish();
    }

    std::vector<Hazard> suspects_;
    // For each site, a pattern and the types of its operands.
    std::vector<std::pair<std::string, std::vector<TypePointer>>> explanations_;
    ProbeKernel kernel_;
};

HazardFinder::HazardFinder(const Target& target) : target_(target), survey_(target, instrument()) {}

HazardFinder::~HazardFinder() = default;

Pass HazardFinder::instrument() {
    const ShaderCode& code = target_.code();
    ProbeWriter writer(code);
    noteStores(code, writer);
    const std::vector<Check> checks = findChecks(code, writer);
    std::set<Hazard> distinct;
    for (const Check& check : checks) distinct.insert(check.hazard);
    hazards_.assign(distinct.begin(), distinct.end());
    const HazardBits bits(writer, hazards_.size());
    for (const Check& check : checks) {
        writer.before(check.isAfter ? check.at.next() : check.at, [&](Rewriter& out) {
            bits.set(out, positionIn(hazards_, check.hazard), check.condition(out, code[check.at].result));
        });
    }
    return writer.finish();
}

void HazardFinder::examine(const PassRun& run) {
    const ProbeResult survey = survey_.run(run, {.tallyWords = hazards_.size() * tallyWordsEach});
    std::map<Hazard, HazardTallies> happened;
    for (size_t number = 0; number < hazards_.size(); ++number) {
        const HazardTallies tallies = talliesOf(survey, number, hazards_[number]);
        if (tallies.happened.count > 0) happened[hazards_[number]] = tallies;
    }
    blameOutsideOnlyIfUnexplained(happened);
    std::vector<Hazard> suspects;
    suspects.reserve(happened.size());
    for (const auto& [hazard, tallies] : happened) suspects.push_back(hazard);
    const auto total = static_cast<double>(countOf(run.extent));
    for (auto [hazard, tallies] : happened) {
        const auto known = findings_.find(hazard);
        const auto isNews = [&](const Tally& spoilt) {
            return known == findings_.end() || (known->second.spoiltShare == 0 && spoilt.count > 0);
        };
        if (!isNews(tallies.spoilt)) continue;
        if (!closeup_ || !closeup_->covers(suspects)) closeup_ = std::make_unique<Closeup>(target_, suspects);
        const auto rivals = std::ranges::count_if(happened, [&, makesNan = hazard.makesNan()](const auto& other) {
            return other.second.spoilt.count > 0 && other.first.makesNan() == makesNan;
        });
        if (tallies.spoilt.count > 0 && rivals > 1) tallies.spoilt = closeup_->spoiltByItself(run, hazard);
        if (!isNews(tallies.spoilt)) continue;

        const uint32_t key = (tallies.spoilt.count > 0 ? tallies.spoilt : tallies.happened).exampleKey;
        const uint32_t example = ~key % target_.invocationsIn(run.extent).area();
        findings_[hazard] = {.hazard = hazard,
                             .share = tallies.happened.count / total,
                             .spoiltShare = std::min(tallies.spoilt.count, tallies.happened.count) / total,
                             .unit = target_.unit(),
                             .output = target_.output(),
                             .example = target_.describe(target_.positionOf(example, run.extent), run),
                             .operation = closeup_->operationAt(run, hazard, example),
                             .time = run.moment.time,
                             .progress = target_.followsProgress() ? std::optional(run.moment.progress) : std::nullopt,
                             .position = target_.positionOf(example, run.extent)};
    }
}

std::vector<Finding> HazardFinder::findings() const {
    std::vector<Finding> all;
    all.reserve(findings_.size());
    for (const auto& [hazard, finding] : findings_) all.push_back(finding);
    return all;
}

}  // namespace kiln::debug
