#include "publish/web/single_page.h"

#include <algorithm>

#include "core/output_file.h"
#include "media/read/picture_reader.h"
#include "publish/embedded.h"
#include "publish/publication.h"
#include "publish/web/embed_picture.h"
#include "publish/web/pages.h"

namespace kiln {
namespace {

Fields pageWithoutShader(const Artwork& artwork) {
    return fieldsOf({{"title", titleOf(artwork.program().episode, artwork.path())},
                     {"summary", readSummary(readSource(artwork.path()))}});
}

Fields pageAround(const Artwork& artwork) {
    Fields page = pageWithoutShader(artwork);
    try {
        page.set("programs", FieldList{programFields("shader", makeLiveShader(artwork))});
    } catch (const Error& error) {
        fail("'{}' cannot run in WebGL 2: {}", artwork.path().string(), error.diagnostics().front().message);
    }
    return page;
}

// Nothing, and a warning, for a simulation that WebGL 2 cannot run.
std::optional<Fields> livePageAround(const Artwork& artwork, const Reporter& report) {
    try {
        return pageAround(artwork);
    } catch (const Error& error) {
        if (!hasKernels(artwork.program())) throw;
        report(warning("{}; the page shows its video", error.diagnostics().front().message));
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
                                 {"film", live ? "" : rendered(film, "video/mp4")},
                                 {"aspect", aspectOf(stillSize)},
                                 {"still", rendered(still, "image/jpeg")},
                                 {"alt", titleOf(artwork.program().episode, artwork.path())}}));
    return fillTemplate(embedded::single_html, std::move(page));
}

std::string translateToGallery(const Artwork& artwork, const std::vector<std::filesystem::path>& pictures,
                               const Reporter& report) {
    const Program& program = artwork.program();
    const Input& revealed = revealedInput(artwork);
    if (std::ranges::none_of(program.parameters, followsProgress)) {
        report(warning("no parameter follows the scrolling; bind one, as in --set uTime=@progress*8"));
    }
    const Input* from = findNamed(program.inputs, "from");
    FieldList figures;
    for (const std::filesystem::path& path : pictures) {
        const EmbeddedPicture picture = embedPicture(readPicture(path), path);
        figures.push_back(fieldsOf({{"url", picture.url},
                                    {"aspect", aspectOf(picture.size)},
                                    {"alt", path.stem().string()},
                                    {"reveals", revealed.name},
                                    {"blank", from && from != &revealed && from->path.empty() ? from->name : ""}}));
    }
    Fields page = pageAround(artwork);
    page.set("pictures", figures);
    return fillTemplate(embedded::gallery_html, std::move(page));
}

}  // namespace kiln
