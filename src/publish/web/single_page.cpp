#include "publish/web/single_page.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/encoding.h"
#include "core/output_file.h"
#include "core/text.h"
#include "media/read/picture_reader.h"
#include "publish/embedded.h"
#include "publish/portable_program.h"
#include "publish/publication.h"
#include "publish/web/embed_picture.h"
#include "publish/web/pages.h"

namespace kiln {
namespace {

Fields pageWithoutShader(const Artwork& artwork) {
    return fieldsOf({{"title", titleOf(artwork.program().episode, artwork.path())},
                     {"summary", readSummary(readSource(artwork.path()))}});
}

LiveShader liveShaderOf(const Artwork& artwork) {
    try {
        return makeLiveShader(artwork);
    } catch (const Error& error) {
        fail("'{}' cannot run in WebGL 2: {}", artwork.path().string(), error.diagnostics().front().message);
    }
}

Fields pageAround(const Artwork& artwork) {
    Fields page = pageWithoutShader(artwork);
    page.set("programs", FieldList{programFields("shader", liveShaderOf(artwork))});
    return page;
}

// Nothing, and a warning, for a simulation or a scene that WebGL 2 cannot run.
std::optional<Fields> livePageAround(const Artwork& artwork, const Reporter& report) {
    try {
        return pageAround(artwork);
    } catch (const Error& error) {
        if (!hasKernels(artwork.program()) && !artwork.scene()) throw;
        report(warning("{}; the page shows {}", error.diagnostics().front().message,
                       isStillScene(artwork) ? "a still" : "its video"));
        return std::nullopt;
    }
}

std::string aspectOf(Size size) {
    return fmt::format("{} / {}", size.width, size.height);
}

// A transition reveals its `to`. Otherwise it is the first input that has no file yet.
const Input& revealedInput(const Artwork& artwork) {
    const std::vector<Input>& inputs = artwork.program().inputs;
    if (inputs.empty()) fail("'{}' reads no picture, so it cannot reveal any", artwork.path().string());
    if (const Input* to = findNamed(inputs, "to")) return *to;
    const auto open = std::ranges::find_if(inputs, [](const Input& input) { return input.path.empty(); });
    return open == inputs.end() ? inputs[0] : *open;
}

// A transition that reveals a picture starts from nothing. Empty if it is no such thing.
std::string blankInput(const Program& program, const std::string& revealed) {
    const Input* from = findNamed(program.inputs, "from");
    return from && from->name != revealed && from->path.empty() ? from->name : "";
}

}  // namespace

std::string translateToHtml(const Artwork& artwork, Device& device, Size stillSize, const Supervisor& supervisor) {
    const std::optional<Fields> live = livePageAround(artwork, supervisor.report);
    const ScratchFolder scratch;
    const auto rendered = [&](const ExportOptions& options, const char* type) {
        runExport(device, artwork, planExport(options, artwork.program(), supervisor.report), supervisor);
        return embedFile(options.output, type);
    };
    const ExportOptions still{.output = scratch.path() / "still.jpg", .size = stillSize, .encoding = {.quality = 85}};
    const Size evenSize = {stillSize.width + stillSize.width % 2, stillSize.height + stillSize.height % 2};
    const ExportOptions film{.output = scratch.path() / "film.mp4", .size = evenSize, .encoding = {.crf = 26}};
    Fields page = live ? *live : pageWithoutShader(artwork);
    page.set("player", fieldsOf({{"figure", "finished"},
                                 {"program", live ? "shader" : ""},
                                 {"film", live || isStillScene(artwork) ? "" : rendered(film, "video/mp4")},
                                 {"aspect", aspectOf(stillSize)},
                                 {"still", rendered(still, "image/jpeg")},
                                 {"alt", titleOf(artwork.program().episode, artwork.path())}}));
    return fillTemplate(embedded::single_html, std::move(page));
}

std::string translateToElement(const Artwork& artwork, const std::string& name, const Reporter& report) {
    const Program& program = artwork.program();
    const LiveShader shader = liveShaderOf(artwork);
    if (program.sound || !shader.soundtrack.empty() || !program.titles.empty())
        report({Severity::Note, "a <kiln-shader> element is silent, and shows no titles; --to html has both"});
    const auto quoted = [](const std::string& text) {
        return replaceAll(nlohmann::json(printable(text)).dump(), "<", "\\u003c");
    };
    const std::string revealed = program.inputs.empty() ? "" : revealedInput(artwork).name;
    return fmt::format(
        "// A shader for <kiln-shader> elements, made with Kiln.\n(() => {{\n{}{}\n"
        "defineShader({}, {{reveals: {}, blank: {}, expressions: {}, program: {}}});\n}})();\n",
        viewScripts(), embedded::element_js, quoted(name), quoted(revealed), quoted(blankInput(program, revealed)),
        shader.expressions, shader.json);
}

std::string translateToGallery(const Artwork& artwork, const std::vector<std::filesystem::path>& pictures,
                               const Reporter& report) {
    const Program& program = artwork.program();
    const Input& revealed = revealedInput(artwork);
    if (std::ranges::none_of(program.parameters, followsProgress)) {
        report(warning("no parameter follows the scrolling; bind one, as in --set uTime=@progress*8"));
    }
    FieldList figures;
    for (const std::filesystem::path& path : pictures) {
        const EmbeddedPicture picture = embedPicture(readPicture(path), path);
        figures.push_back(fieldsOf({{"url", picture.url},
                                    {"aspect", aspectOf(picture.size)},
                                    {"alt", path.stem().string()},
                                    {"reveals", revealed.name},
                                    {"blank", blankInput(program, revealed.name)}}));
    }
    Fields page = pageAround(artwork);
    page.set("pictures", figures);
    return fillTemplate(embedded::gallery_html, std::move(page));
}

}  // namespace kiln
