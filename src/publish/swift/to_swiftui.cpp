#include "publish/swift/to_swiftui.h"

#include <algorithm>
#include <cctype>

#include "core/text.h"
#include "dialect/metal/metal_dialect.h"
#include "dialect/metal/xcode_check.h"
#include "media/read/picture_reader.h"
#include "publish/port/ports.h"
#include "publish/swift/sample_offsets.h"
#include "scene/scene_file.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

// "Melting wax-2" gives meltingWax2.
std::string functionNameFor(const fs::path& file) {
    std::string name;
    bool startsWord = false;
    for (const char letter : file.stem().string()) {
        const auto code = static_cast<unsigned char>(letter);
        const bool isKept = code < 0x80 && std::isalnum(code) != 0;
        if (isKept)
            name += static_cast<char>(name.empty() ? std::tolower(code) : startsWord ? std::toupper(code) : code);
        startsWord = !isKept && code < 0x80;
    }
    return name.empty() || std::isdigit(static_cast<unsigned char>(name[0])) != 0 ? "shader" + name : name;
}

std::vector<Diagnostic> errorsInXcode(const SourceFile& metal) {
    try {
        std::vector<Diagnostic> findings = xcodeFindings(metal, {});
        std::erase_if(findings, [](const Diagnostic& finding) { return finding.severity != Severity::Error; });
        return findings;
    } catch (const Error& error) {
        return error.diagnostics();
    }
}

// An episode that Xcode would refuse as it is written goes by way of GLSL, which keeps its names but not its comments.
SourceFile stitchableFileOf(const Artwork& artwork, const fs::path& path, bool isFill, const Reporter& report) {
    if (const Program& program = artwork.program(); hasKernels(program)) {
        fail(
            "SwiftUI runs no kernels and keeps no buffers, and this shader has the kernel '{}'; run it in an MTKView, "
            "or render a video of it",
            std::ranges::find_if(program.passes, [](const Pass& pass) { return pass.grid.has_value(); })->name);
    }
    const port::LoadedShader shader = port::loadForPort(artwork, report);
    SourceFile metal{path, "the translation"};
    const std::string name = functionNameFor(path);
    if (shader.program.isSelfContainedEpisode && shader.program.passes.size() == 1) {
        metal.text = port::stitchableOfEpisode(shader.program, artwork.options().load.defines, name);
        const std::vector<Diagnostic> errors = errorsInXcode(metal);
        if (errors.empty()) return metal;
        report(warning("the episode is rewritten without its comments, since in Xcode {}", errors.front().message));
    }
    metal.text = port::stitchableOf(shader, name, isFill, report);
    if (std::vector<Diagnostic> errors = errorsInXcode(metal); !errors.empty()) {
        errors.insert(errors.begin(),
                      {Severity::Error, "Kiln cannot translate this shader: the Metal that it made has an error"});
        throw Error(std::move(errors));
    }
    return metal;
}

void checkMayReplace(const fs::path& swift) {
    if (swift == "-" || !exists(swift) || isWrittenByKiln(readSource(swift))) return;
    fail("'{}' was not written by Kiln, so it is not replaced; move it, or choose another name", swift.string());
}

TranslatedFiles swiftAloneOf(const SourceFile& source, const ArtworkOptions& options, const fs::path& swift,
                             const DeviceChoice& device, const Reporter& report) {
    for (const Diagnostic& finding : xcodeWarnings(source, options.load)) report(finding);
    return {{swift, swiftFileOf(measuredEffectsOf(source, options, device, report), source.path.filename())}};
}

}  // namespace

TranslatedFiles translateToSwiftUi(const fs::path& file, ArtworkOptions options, const fs::path& output,
                                   const DeviceChoice& device, const Reporter& report) {
    const fs::path swift =
        output == "-" || extensionOf(output) == ".swift" ? output : fs::path(output).replace_extension(".swift");
    checkMayReplace(swift);
    options.load.sound = SoundPrecision::None;
    if (!scene::isScenePath(file) && !isPictureFile(file)) {
        const SourceFile source = readSource(file);
        if (isMetal(source, options.load) && options.load.then.empty() && hasStitchables(source, options.load)) {
            if (swift != output)
                report({Severity::Note, fmt::format("'{}' is ready for SwiftUI, so only '{}' is written", source.name,
                                                    swift.string())});
            return swiftAloneOf(source, options, swift, device, report);
        }
    }
    if (output != "-" && swift == output)
        failUsage("name the .metal file with -o, and the .swift file is written beside it");
    const std::string effect = std::exchange(options.load.effect, "");
    if (!effect.empty() && effect != "fill" && effect != "layer")
        failUsage("a translation is a fill or a layer effect, and not '{}'", effect);
    // The app gives the pictures, so their stand-ins need no word.
    const Artwork artwork(file, options, [&](const Diagnostic& diagnostic) {
        if (diagnostic.message.find("--input") == std::string::npos) report(diagnostic);
    });
    checkIsNoSource(output, artwork);
    const SourceFile metal = stitchableFileOf(
        artwork, output == "-" ? fs::path(file).replace_extension(".metal") : output, effect == "fill", report);
    if (output == "-") return {{output, metal.text}};

    std::vector<SwiftEffect> effects = measuredEffectsOf(metal, {}, device, report);
    SwiftEffect& made = effects.front();
    made.isClipped = true;
    made.program.episode.title = artwork.program().episode.title;
    // Swift passes every number as a float, but its own parameters can have the shader's types.
    for (Parameter& parameter : made.program.parameters) {
        const Parameter* original = findNamed(artwork.program().parameters, parameter.name);
        if (original && hasSlider(parameter)) parameter.type.scalar = original->type.scalar;
    }
    return {{output, metal.text}, {swift, swiftFileOf(effects, output.filename())}};
}

}  // namespace kiln
