#include "dialect/glsl/host_state.h"

#include <algorithm>

#include "core/text.h"
#include "dialect/embedded.h"
#include "dialect/glsl/main_pass.h"
#include "program/compile.h"
#include "program/picture_passes.h"
#include "program/spirv/reflect.h"

namespace kiln::glsl {
namespace {

// In each of the host's two arrays.
constexpr int imagesInArray = 3;

// An image is the number of a layer in one buffer: the first three are this frame's, and the others the last frame's.
std::string declareImages(ProgramBuilder& builder, const Unit& unit) {
    const std::vector<std::string>& arrays = builder.host().images;
    std::string code;
    for (const Declaration& image : unit.declarations()) {
        if (image.storage != Storage::Uniform || !isImageType(image.type)) continue;
        const auto array = std::ranges::find(arrays, image.name) - arrays.begin();
        if (array == std::ssize(arrays) || image.type != "uimage2D") {
            failAt(image.place.locate(), "nothing supplies the image '{}': Kiln has only Bonzomatic's {}", image.name,
                   join(hostNamed("bonzomatic").images, " and "));
        }
        const auto first = array * imagesInArray;
        code += image.arrayLength.empty()
                    ? fmt::format("const int {} = {};\n", image.name, first)
                    : fmt::format("const int {}[] = int[]({}, {}, {});\n", image.name, first, first + 1, first + 2);
    }
    if (code.empty()) return code;
    return fmt::format("#define SLOT {}\n{}#undef SLOT\n{}", firstBufferSlot, embedded::compute_images_glsl, code);
}

bool usesImages(const Pass& pass) {
    return std::ranges::count(spirv::listDescriptors(spirv::Module(pass.spirv)), firstBufferSlot,
                              &spirv::Descriptor::slot) > 0;
}

void addImages(ProgramBuilder& builder, Pass& user) {
    const std::string& name = builder.host().images.front();
    const ExtentFormula picture = pictureExtent();
    builder.program().resources.push_back({.name = name,
                                           .kind = Resource::Kind::Buffer,
                                           .size = {picture[0], picture[1], 2.0 * imagesInArray},
                                           .elementBytes = 4,
                                           .components = {{0, Scalar::Uint}}});
    user.buffers = {{firstBufferSlot, name, BufferUse::Access::Write}};

    GlslText glsl;
    glsl.append(fmt::format("#version 450\n#define SLOT {}\n{}", firstBufferSlot, embedded::swap_images_glsl));
    const Grid grid{{operate("*", {picture[0], picture[1]}), 1.0, 1.0}};
    Pass swap = compileComputePass("swap of " + name, std::move(glsl), grid);
    swap.uniforms.front().feed = Source{.signal = Signal::ResourceSize, .subject = name};
    swap.buffers = user.buffers;
    builder.program().passes.push_back(std::move(swap));
}

// A directive of the user's own decides what that sampler reads.
bool isClaimed(const std::string& sampler, const SourceFile& source) {
    return std::ranges::any_of(findDirectives(source), [&](const Directive& directive) {
        std::string_view text = directive.text;
        return (directive.name == "feedback" || directive.name == "input") && takeWord(text) == sampler;
    });
}

// The rows of the samplers that hold the last frame, by the number of the output.
std::array<const HostTexture*, 2> previousFramesOf(const Host& host, const Unit& unit, const SourceFile& source) {
    const Words used = namesReachedFrom(unit.tree(), {"main"});
    std::array<const HostTexture*, 2> rows = {};
    for (const HostTexture& row : host.textures) {
        if (row.previousOutput && used.contains(row.name) && !isClaimed(row.name, source))
            rows.at(*row.previousOutput) = &row;
    }
    return rows;
}

Pass copyOf(const std::string& source, const std::string& target) {
    Pass copy =
        copyingPass(target.empty() ? "picture" : target, {.from = TextureUse::From::Pass, .source = source}, {});
    copy.target = target;
    return copy;
}

}  // namespace

void addPassWithState(ProgramBuilder& builder, const Unit& unit, const SourceFile& source) {
    Program& program = builder.program();
    const auto [first, second] = previousFramesOf(builder.host(), unit, source);
    for (const HostTexture* row : {first, second}) {
        if (!row) continue;
        program.resources.push_back({.name = row->name, .isFloat = !row->isEightBits});
        builder.explain({row->name, "sampler2D", "the frame before", "from the host"});
    }
    const auto passFor = [&](size_t output, const std::string& target) {
        Wrapper wrapper = wrapMain(builder, unit, output, first && first->isOpaque ? "    kiln_output.a = 1.0;\n" : "");
        wrapper.before += declareImages(builder, unit);
        Pass pass = builder.compile("main", unit, wrapper);
        pass.readsPixelPosition = builder.host().countsPixels || unit.mentions("gl_FragCoord");
        pass.target = target;
        wireSamplers(builder, pass);
        return pass;
    };

    Pass pass = passFor(0, first ? first->name : "");
    const bool hasImages = usesImages(pass);
    if (hasImages) addImages(builder, pass);
    // Only a pass that has a target runs once in every frame, whatever is being saved and with however many samples.
    if (!first && (second || hasImages))
        pass.target = program.resources.emplace_back(Resource{.name = "as drawn", .isInternal = true}).name;
    const std::string picture = pass.target;
    const std::string next = second ? second->name + " as drawn" : "";
    if (second) {
        program.resources.push_back({.name = next, .isInternal = true});
        program.passes.push_back(passFor(1, next));
    }
    program.passes.push_back(std::move(pass));
    if (second) program.passes.push_back(copyOf(next, second->name));
    if (!picture.empty()) program.passes.push_back(copyOf(picture, ""));
}

}  // namespace kiln::glsl
