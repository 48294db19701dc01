#include "job/records.h"

#include <nlohmann/json.hpp>

#include "core/output_file.h"
#include "core/source_file.h"
#include "core/text.h"

template <typename Value>
struct nlohmann::adl_serializer<std::optional<Value>> {
    static void to_json(json& to, const std::optional<Value>& from) { to = from ? json(*from) : json(); }
    static void from_json(const json& from, std::optional<Value>& to) {
        to = from.is_null() ? std::nullopt : std::optional(from.get<Value>());
    }
};

namespace kiln {

using nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Size, width, height)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(FrameRate, numerator, denominator)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(StageLink, file, entry)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Chunk, shot, first, end)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Receipt, attempt, digests, device, seconds)
NLOHMANN_JSON_SERIALIZE_ENUM(Math, {{Math::Strict, "strict"}, {Math::Fast, "fast"}, {Math::Portable, "portable"}})
NLOHMANN_JSON_SERIALIZE_ENUM(SoundPrecision, {{SoundPrecision::Double, "double"},
                                              {SoundPrecision::Single, "single"},
                                              {SoundPrecision::None, "none"}})

namespace scene {
NLOHMANN_JSON_SERIALIZE_ENUM(Method, {{Method::Quick, "quick"}, {Method::Path, "path"}})
}

namespace {

constexpr int recordVersion = 1;
constexpr size_t maxRecordBytes = size_t{256} << 20;

// Each field goes by the name of its option, so that a difference can be named.
void eachOptionOfReel(auto& record, const auto& visit) {
    auto& options = record.reel.exporting;
    visit("--output", options.output);
    visit("--size", options.size);
    visit("--scale", options.pixelsPerPoint);
    visit("--fps", options.rate);
    visit("--progress", options.progress);
    visit("--mouse", options.mouse);
    visit("--samples", options.samples);
    visit("--shutter", options.shutterDegrees);
    visit("--loop", options.loopSeconds);
    visit("--dither", options.dither);
    visit("--codec", options.encoding.codec);
    visit("--crf", options.encoding.crf);
    visit("--preset", options.encoding.preset);
    visit("--depth", options.encoding.bitDepth);
    visit("--quality", options.encoding.quality);
    visit("--alpha", options.encoding.wantsAlpha);
    visit("--layers", options.encoding.hasLayers);
    visit("--encoders", options.encoding.encoders);
    visit("--chunk", record.chunkSize);
}

void eachOptionOfShot(auto& shot, const auto& visit) {
    auto& artwork = shot.artwork;
    visit("FILE", shot.file);
    visit("--time", shot.time);
    visit("--duration", shot.duration);
    visit("--set", artwork.settings);
    visit("--input", artwork.inputs);
    visit("--read", artwork.reads);
    visit("--audio", artwork.audio);
    visit("--attack", artwork.listening.attack);
    visit("--release", artwork.listening.release);
    visit("--tempo", artwork.listening.tempo);
    visit("--first-beat", artwork.listening.firstBeat);
    visit("--taps", artwork.taps);
    visit("--titles", artwork.subtitles);
    visit("--text", artwork.texts);
    visit("--dialect", artwork.load.dialect);
    visit("--entry", artwork.load.entry);
    visit("--then", artwork.load.then);
    visit("--effect", artwork.load.effect);
    visit("--half exact", artwork.load.isHalfExact);
    visit("--max-sample-offset", artwork.load.maxSampleOffset);
    visit("--include", artwork.load.includeFolders);
    visit("--define", artwork.load.defines);
    visit("--media", artwork.load.mediaFolder);
    visit("--sound-precision", artwork.load.sound);
    visit("--math", artwork.kernel.math);
    visit("--max-steps", artwork.kernel.maxSteps);
    visit("--turntable", artwork.scene.turntableSeconds);
    visit("--prune", artwork.scene.pruning.isOn);
    visit("--renderer", artwork.scene.method);
    visit("--denoise", artwork.scene.denoises);
    visit("fade", shot.fadeSeconds);
    visit("chapter", shot.chapter);
}

auto writerTo(json& object) {
    return [&object](const char* name, const auto& field) { object[name] = field; };
}

auto readerOf(const json& object) {
    return [&object](const char* name, auto& field) {
        // An option that came after the job was started keeps its default.
        if (object.contains(name)) object[name].get_to(field);
    };
}

json jsonOf(const JobRecord& record) {
    json document = {{"kiln-job", recordVersion}, {"chunks", record.chunks}, {"digests", record.digests}};
    eachOptionOfReel(record, writerTo(document["options"]));
    for (const Shot& shot : record.reel.shots) eachOptionOfShot(shot, writerTo(document["shots"].emplace_back()));
    return document;
}

bool meansNothing(const json& value) {
    return value.empty() || value == json("") || value == json(0) || value == json(false);
}

std::string shown(const json& value) {
    if (value.contains("width")) return value["width"].dump() + "x" + value["height"].dump();
    if (value.contains("numerator")) return fmt::format("{:g}", value.get<FrameRate>().perSecond());
    if (!value.is_array() || value.empty() || !value[0].is_array())
        return value.dump(-1, ' ', false, json::error_handler_t::replace);
    std::vector<std::string> assignments;
    for (const json& pair : value) assignments.push_back(pair[0].get<std::string>() + "=" + pair[1].get<std::string>());
    return join(assignments, " ");
}

// `usual` has the value of each option that is left out.
void compareOptions(const json& was, const json& now, const json& usual, std::vector<std::string>& differences) {
    for (const auto& [name, before] : was.items()) {
        const json& after = now[name];
        if (before == after) continue;
        const json& leftOut = usual[name];
        const auto isLeftOut = [&](const json& value) { return value == leftOut && meansNothing(value); };
        differences.push_back(fmt::format("{} was {} and is {}", name, isLeftOut(before) ? "not given" : shown(before),
                                          isLeftOut(after) ? "not given" : "now " + shown(after)));
    }
}

void checkChunks(const JobRecord& record, const std::filesystem::path& path) {
    bool fit = !record.reel.shots.empty();
    for (const Chunk& chunk : record.chunks) {
        fit = fit && chunk.shot < record.reel.shots.size() && chunk.first >= 0 && chunk.first < chunk.end;
    }
    if (!fit) fail("'{}' is damaged: its chunks do not fit its shots", path.string());
}

}  // namespace

void writeJobRecord(const std::filesystem::path& path, const JobRecord& record) {
    try {
        writeFile(path, jsonOf(record).dump(1) + "\n");
    } catch (const json::type_error&) {
        fail("the paths and options of a job must be UTF-8 text");
    }
}

JobRecord readJobRecord(const std::filesystem::path& path) {
    try {
        const json document = json::parse(readFile(path, maxRecordBytes));
        if (document.at("kiln-job") != recordVersion) fail("'{}' was made by a later Kiln", path.string());
        JobRecord record;
        document.at("chunks").get_to(record.chunks);
        document.at("digests").get_to(record.digests);
        eachOptionOfReel(record, readerOf(document.at("options")));
        for (const json& shot : document.at("shots"))
            eachOptionOfShot(record.reel.shots.emplace_back(), readerOf(shot));
        checkChunks(record, path);
        return record;
    } catch (const json::exception& error) {
        fail("'{}' is damaged: {}", path.string(), error.what());
    }
}

std::vector<std::string> differencesBetween(const JobRecord& was, const JobRecord& now) {
    std::vector<std::string> differences;
    const json before = jsonOf(was);
    const json after = jsonOf(now);
    const json usual = jsonOf({.reel = {.shots = {Shot{}}}});
    compareOptions(before["options"], after["options"], usual["options"], differences);
    if (before["shots"].size() != after["shots"].size()) return {"it has another number of shots"};
    for (size_t i = 0; i < before["shots"].size(); ++i) {
        compareOptions(before["shots"][i], after["shots"][i], usual["shots"][0], differences);
    }
    for (const auto& [path, digest] : now.digests) {
        const auto old = was.digests.find(path);
        if (old != was.digests.end() && old->second == digest) continue;
        differences.push_back(fmt::format("'{}' {}", path, old == was.digests.end() ? "is new" : "has changed"));
    }
    return differences;
}

std::string describeReel(const Reel& reel) {
    // Ledgers hold digests of this, which options that they did not know must not change.
    json document = jsonOf({reel});
    document["options"].erase("--encoders");
    const auto dropUnset = [](json& options, std::initializer_list<const char*> names) {
        for (const char* name : names) {
            if (options[name].empty() || options[name] == json("") || options[name] == json(false)) options.erase(name);
        }
    };
    dropUnset(document["options"], {"--alpha", "--layers"});
    for (json& shot : document["shots"]) {
        // For --denoise, false is a choice.
        if (shot["--denoise"].is_null()) shot.erase("--denoise");
        dropUnset(shot, {"--read", "--then", "--renderer", "--attack", "--release", "--tempo", "--first-beat", "--taps",
                         "--titles", "--text", "--max-sample-offset", "--half exact"});
    }
    return document.dump(-1, ' ', false, json::error_handler_t::replace);
}

void writeReceipt(const std::filesystem::path& path, const Receipt& receipt) {
    writeFile(path, json(receipt).dump(1) + "\n");
}

std::optional<Receipt> readReceipt(const std::filesystem::path& path) {
    if (!std::filesystem::exists(path)) return std::nullopt;
    try {
        return json::parse(readFile(path, maxRecordBytes)).get<Receipt>();
    } catch (const json::exception&) {
        return std::nullopt;
    }
}

}  // namespace kiln
