// libFuzzer's entry points for the parsers that Kiln wrote. KILN_FUZZ names one; `.ci/deep fuzz` runs each in turn.
// A parser may throw Error. Anything else that it throws, and any crash, is a finding.

#include <cstdlib>
#include <fstream>

#include "cli/values.h"
#include "core/output_file.h"
#include "dialect/directives.h"
#include "dialect/glsl/three_chunks.h"
#include "dialect/glsl/unit.h"
#include "dialect/graph_directives.h"
#include "dialect/load.h"
#include "dialect/stage_links.h"
#include "dialect/timeline_directives.h"
#include "dialect/title_directives.h"
#include "expression/evaluate.h"
#include "job/records.h"
#include "media/lettering/subtitles.h"
#include "media/picture.h"
#include "media/read/picture_reader.h"
#include "program/glslang_log.h"
#include "program/glslang_worker.h"
#include "publish/episode/ledger.h"
#include "publish/publication.h"
#include "publish/web/highlight.h"
#include "publish/web/prose.h"
#include "scene/scene_file.h"
#include "studio/control/osc_input.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;
using Parser = void (*)(const std::string&);

fs::path saved(const std::string& name, const std::string& contents) {
    static const ScratchFolder folder;
    fs::path path = folder.path() / name;
    fs::create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << contents;
    return path;
}

void tolerating(const std::function<void()>& parse) {
    try {
        parse();
    } catch (const Error&) {
        return;
    }
}

void parseDirectives(const std::string& text) {
    const fs::path path = saved("a.metal", text);
    tolerating([&] { readDirectives(readSource(path), false); });
    readGraphDirectives(readSource(path));
    nearLinksIn(readSource(path));
    tolerating([&] { parseSubtitles(readSource(path), {}, [](const Diagnostic&) {}); });
    Program program{.parameters = {{.name = "a"}, {.name = "b", .type = {.rows = 3}}}, .inputs = {{.name = "t"}}};
    tolerating([&] { applyTimelineDirectives(readSource(path), {}, program); });
    tolerating([&] { applyTitleDirectives(readSource(path), {}, program); });
    readPublication(path);
}

void parseValues(const std::string& text) {
    if (const std::optional<Setting> setting = parseSetting(text)) formatSetting(*setting);
    tolerating([&] { settingFor({.name = "a", .type = {.rows = 3}}, text); });
    tolerating([&] { readSize(text); });
    tolerating([&] { readFrameRate(text); });
    tolerating([&] { readInteger(text, 0, 1'000'000); });
    parseGlslConstant(text);
    std::string packet = text;
    parseOscPacket(packet);
    evaluateConstant(parseExpression(text));
}

void parseTokens(const std::string& text) {
    readGlslangErrors(text);
    highlighted(text);
}

// The preprocessor, the parser and the rewrites, without glslang.
void parseGlslSyntax(const std::string& text) {
    const glsl::Unit unit(glsl::preprocess({std::make_shared<SourceFile>(SourceFile{.text = text})},
                                           {.prepare = glsl::withLoopsUnrolled}));
    definitionsReachedFrom(unit.tree(), {"main"});
    unit.glsl().withTokensApart();
}

void parseScene(const std::string& text) {
    const auto ignore = [](const Diagnostic&) {};
    const std::string written = scene::formatScene(scene::readScene(saved("a.kiln", text), ignore));
    // What Kiln writes, it must read back the same.
    std::string again;
    tolerating([&] { again = scene::formatScene(scene::parseScene({.text = written}, ignore)); });
    if (again != written) std::abort();
}

void parseRecords(const std::string& text) {
    const fs::path path = saved(".kiln/ledger.json", text);
    tolerating([&] { readJobRecord(path); });
    readReceipt(path);
    Ledger(path.parent_path().parent_path()).names();
}

void parsePictureHeaders(const std::string& bytes) {
    readPicture(saved("a.bin", "BIN" + bytes));
}

const std::map<std::string, Parser> parsers = {
    {"directives", parseDirectives},
    {"values", parseValues},
    {"tokens", parseTokens},
    {"syntax", parseGlslSyntax},
    {"scene", parseScene},
    {"records", parseRecords},
    {"pictures", parsePictureHeaders},
    {"prose", [](const std::string& text) { readProse(saved("a.md", text)); }},
    {"glsl", [](const std::string& text) { loadEntries(saved("a.glsl", text), {}); }},
    {"metal", [](const std::string& text) { loadEntries(saved("a.metal", text), {}); }},
};
Parser chosenParser = nullptr;

}  // namespace
}  // namespace kiln

extern "C" int LLVMFuzzerInitialize(int* argumentCount, char*** arguments) {
    kiln::serveGlslangIfWorker(*argumentCount, *arguments);
    const char* name = std::getenv("KILN_FUZZ");
    if (name && kiln::parsers.contains(name)) {
        kiln::chosenParser = kiln::parsers.at(name);
        return 0;
    }
    for (const auto& [known, parser] : kiln::parsers) fmt::print("{}\n", known);
    std::exit(0);
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* bytes, size_t size) {
    kiln::tolerating([&] { kiln::chosenParser({reinterpret_cast<const char*>(bytes), size}); });
    return 0;
}
