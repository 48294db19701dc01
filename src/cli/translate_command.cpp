#include <deque>

#include "cli/common_options.h"
#include "cli/terminal.h"
#include "cli/values.h"
#include "core/output_file.h"
#include "core/text.h"
#include "job/reel.h"
#include "publish/portable_program.h"
#include "publish/swift/to_swiftui.h"
#include "publish/translate/cues_as_keys.h"
#include "publish/translate/translate.h"
#include "publish/web/single_page.h"
#include "scene/animation/formula.h"

namespace kiln {
namespace {

enum class Language { Metal, Shadertoy, Html, Spirv, Element, SwiftUi };

struct TranslateRequest {
    std::filesystem::path file;
    std::filesystem::path output;
    Language language = Language::Html;
    bool scrolls = false;
    std::vector<std::filesystem::path> pictures;
    Size size = {1280, 720};
    ArtworkOptions artwork;
    DeviceChoice device;
};

Program asFragmentShaders(const Artwork& artwork) {
    return withCuesAsKeys(translatableProgram(artwork), printDiagnostic);
}

TranslatedFiles translated(const Artwork& artwork, const TranslateRequest& request) {
    const std::filesystem::path& output = request.output;
    switch (request.language) {
        case Language::Metal: return {{output, translateToMetal(artwork, printDiagnostic)}};
        case Language::Shadertoy:
            if (artwork.program().passes.empty() && !hasFormulas(*artwork.scene()->document))
                return {{output, shaderOfScene(artwork)}};
            return translateToShadertoy(asFragmentShaders(artwork), output);
        case Language::Spirv: return translateToSpirv(asFragmentShaders(artwork), output);
        case Language::Element: return {{output, translateToElement(artwork, output.stem(), printDiagnostic)}};
        default: break;
    }
    if (request.scrolls) return {{output, translateToGallery(artwork, request.pictures, printDiagnostic)}};
    std::string page;
    runWithFallback(request.device, printDiagnostic, [&](const DeviceChoice& choice) {
        page = translateToHtml(artwork, *openDevice(choice), request.size, {printDiagnostic});
    });
    return {{output, page}};
}

// The user did not name this file, so only an earlier translation may be replaced.
void checkIsKilnsTab(const std::filesystem::path& path) {
    if (!exists(path) || split(readSource(path).text, '\n').at(0).ends_with("translated for Shadertoy by Kiln."))
        return;
    fail("'{}' is in the way of another tab of the translation; move it, or choose another name", path.string());
}

void writeTranslation(const TranslatedFiles& files) {
    std::deque<OutputFile> outputs;
    for (const TranslatedFile& file : files) outputs.emplace_back(file.path).write(file.contents);
    for (OutputFile& output : outputs) {
        output.commit();
        if (&output != &outputs.front())
            printDiagnostic({Severity::Note, fmt::format("also wrote '{}'", output.destination().string())});
    }
}

int translate(TranslateRequest request) {
    if (request.scrolls && request.language != Language::Html) failUsage("--scroll applies to --to html");
    if (request.scrolls && request.pictures.empty()) failUsage("--scroll takes one or more pictures");
    if (!request.scrolls && !request.pictures.empty()) {
        failUsage("kiln translate takes one file, and pictures such as '{}' only after --scroll",
                  request.pictures[0].string());
    }
    // WebGL has no doubles.
    if (request.language == Language::Shadertoy) request.artwork.load.sound = SoundPrecision::Single;
    // A gallery's pictures take the place of the stand-in that the artwork would tell of.
    const auto report = [&](const Diagnostic& diagnostic) {
        if (!request.scrolls || diagnostic.message.find("--input") == std::string::npos) printDiagnostic(diagnostic);
    };
    if (request.language == Language::SwiftUi) {
        writeTranslation(
            translateToSwiftUi(request.file, request.artwork, request.output, request.device, printDiagnostic));
        return 0;
    }
    const Artwork artwork(request.file, request.artwork, report);
    const TranslatedFiles files = translated(artwork, request);
    for (const TranslatedFile& file : files) {
        checkIsNoSource(file.path, artwork);
        if (&file != &files.front() && request.language == Language::Shadertoy) checkIsKilnsTab(file.path);
    }
    writeTranslation(files);
    return 0;
}

}  // namespace

Subcommand translateCommand() {
    const auto request = std::make_shared<TranslateRequest>();
    const auto takeLanguage = [request](const std::string& text) {
        request->language =
            static_cast<Language>(readChoice(text, {"metal", "shadertoy", "html", "spirv", "element", "swiftui"}));
    };
    return {
        "translate",
        "Turn a shader or a scene into SwiftUI, Metal, Shadertoy's GLSL, a web page or SPIR-V",
        {{"Options",
          {pathOption("FILE", "", "A shader or a scene", request->file, Option::Count::Required),
           {"PICTURE", "", "The pictures of a gallery, after --scroll",
            [request](const std::string& text) { request->pictures.emplace_back(text); }, Option::Count::Any},
           {"--to", "LANGUAGE",
            "swiftui, metal, shadertoy, html, spirv, or element for a script that defines <kiln-shader>", takeLanguage,
            Option::Count::Required},
           pathOption("-o,--output", "OUT", "The file to write, or - for the standard output", request->output,
                      Option::Count::Required),
           {"--scroll", "", "Makes the page a gallery, in which scrolling drives @progress and reveals each PICTURE",
            [request](const std::string&) { request->scrolls = true; }},
           {"--size", "WxH", "The size of a page's still, which sets the canvas's aspect ratio (default: 1280x720)",
            [request](const std::string& text) { request->size = readSize(text); }}}},
         shaderOptions(request->artwork),
         timelineOptions(request->artwork),
         without(sceneOptions(request->artwork.scene), {"--prune"}),
         deviceOptions(request->device, request->artwork.kernel)},
        {"kiln translate week.metal --to html -o week.html", "kiln translate week.metal --to shadertoy -o week.glsl",
         "kiln translate plasma.glsl --to swiftui -o Plasma.metal",
         "kiln translate plasma.frag --to metal -o plasma.metal",
         "kiln translate reveal.frag --to html --scroll a.jpg b.jpg --set uTime=@progress*8 -o gallery.html"},
        [request] { return translate(*request); },
    };
}

}  // namespace kiln
