#include "program/picture_passes.h"

#include "core/text.h"
#include "program/compile.h"
#include "program/embedded.h"

namespace kiln {
namespace {

Pass compileOwnPass(std::string name, const std::string& constants, std::string_view code) {
    GlslText glsl;
    glsl.append("#version 450\n" + constants + std::string(code));
    Pass pass = compilePass(std::move(name), std::move(glsl));
    findNamed(pass.uniforms, "pixels")->feed = Source{Signal::PixelSize};
    pass.schedule = Schedule::EachFrame;
    pass.readsPixelPosition = false;
    return pass;
}

std::string declareFlag(std::string_view name, bool value) {
    return fmt::format("const bool {} = {};\n", name, value);
}

// As the arguments of a vec4. One number alone is grey.
std::string numbersShown(const std::vector<Component>& components, bool isOpaque) {
    std::vector<std::string> numbers;
    for (const Component& component : components) {
        const char* reader = component.scalar == Scalar::Float ? "realAt"
                             : component.scalar == Scalar::Int ? "signedAt"
                                                               : "unsignedAt";
        numbers.push_back(fmt::format("{}(start + {}u, {})", reader, component.offset, component.bits));
    }
    if (isOpaque || numbers.size() < 4) numbers.resize(3, numbers.size() == 1 ? numbers.front() : "0");
    numbers.resize(4, "1");
    return join(numbers, ", ");
}

}  // namespace

Pass copyingPass(std::string name, const TextureUse& source, const Conversion& conversion) {
    const bool changesForm = conversion.from != conversion.to || conversion.decodesSrgb;
    const std::string constants =
        declareFlag("flips", conversion.flips) +
        declareFlag("makesOpaque", conversion.from == Alpha::Ignored && conversion.to != Alpha::Ignored) +
        declareFlag("unpremultiplies", changesForm && conversion.from == Alpha::Premultiplied) +
        declareFlag("decodesSrgb", conversion.decodesSrgb) +
        declareFlag("premultiplies", changesForm && conversion.to == Alpha::Premultiplied);
    Pass pass = compileOwnPass(std::move(name), constants, embedded::copy_picture_glsl);
    TextureUse& use = pass.textures.front();
    use.from = source.from;
    use.source = source.source;
    use.sampler = {.filter = Filter::Nearest};
    return pass;
}

Parameter viewRangeFor(const Resource& resource) {
    const bool isReal = resource.components.empty() || resource.components.front().scalar == Scalar::Float;
    return {.name = std::string(viewRangeName),
            .type = {Scalar::Float, 2},
            .value = Numbers{0, isReal ? 1.0 : 255.0},
            .description = fmt::format("the values of '{}' that are shown as black and as white", resource.name)};
}

Pass viewingPass(const Resource& resource, bool isOpaque) {
    const std::string constants =
        fmt::format("#define SLOT {}\n#define NUMBERS {}\nconst uint elementBytes = {}u;\n", firstBufferSlot,
                    numbersShown(resource.components, isOpaque), resource.elementBytes) +
        declareFlag("isTopRowFirst", resource.isTopRowFirst);
    Pass pass = compileOwnPass("view of " + resource.name, constants, embedded::view_resource_glsl);
    findNamed(pass.uniforms, "extent")->feed = Source{.signal = Signal::ResourceSize, .subject = resource.name};
    findNamed(pass.uniforms, "range")->feed = ParameterName{std::string(viewRangeName)};
    pass.buffers = {{firstBufferSlot, resource.name}};
    return pass;
}

void redirectPicture(Program& program, const std::string& name) {
    program.resources.push_back({.name = name, .isInternal = true});
    if (program.passes.empty()) {
        program.givenPicture = name;
        return;
    }
    Pass& last = program.passes.back();
    last.target = name;
    last.schedule = Schedule::EachFrame;
    last.averagedAs = program.alpha;
}

Program withTitlePass(Program program) {
    if (program.titles.empty()) return program;
    // No shader can name these.
    const std::string under = "picture under titles";
    const std::string over = "lettering of titles";
    redirectPicture(program, under);
    program.inputs.push_back({.name = over, .stage = program.stages.size() - 1, .lettering = program.titles});
    Pass pass = compileOwnPass("titles",
                               declareFlag("isOpaque", program.alpha == Alpha::Ignored) +
                                   declareFlag("isPremultiplied", program.alpha == Alpha::Premultiplied),
                               embedded::titles_glsl);
    pass.stage = program.stages.size() - 1;
    for (TextureUse& use : pass.textures) {
        const bool isPicture = use.name == "picture";
        use.from = isPicture ? TextureUse::From::Pass : TextureUse::From::Input;
        use.source = isPicture ? under : over;
        use.sampler = {.filter = Filter::Nearest};
    }
    program.passes.push_back(std::move(pass));
    return program;
}

void addConvertedCopy(Program& program, const std::string& source, const std::string& name,
                      const Conversion& conversion) {
    program.resources.push_back({.name = name, .isTopRowFirst = conversion.flips, .isInternal = true});
    Pass& copy =
        program.passes.emplace_back(copyingPass(name, {.from = TextureUse::From::Pass, .source = source}, conversion));
    copy.target = name;
    copy.stage = program.stages.size() - 1;
}

}  // namespace kiln
