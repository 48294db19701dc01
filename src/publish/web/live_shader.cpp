#include "publish/web/live_shader.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "artwork/export_plan.h"
#include "core/encoding.h"
#include "core/notes.h"
#include "core/text.h"
#include "dialect/metal/sound_script.h"
#include "program/chain.h"
#include "publish/portable_program.h"
#include "publish/translate/webgl_shader.h"
#include "publish/web/embed_picture.h"
#include "publish/web/expression_script.h"
#include "publish/web/page_timeline.h"
#include "render/input_texture.h"
#include "render/stand_ins.h"

namespace kiln {

using nlohmann::json;

NLOHMANN_JSON_SERIALIZE_ENUM(
    Scalar, {{Scalar::Float, "float"}, {Scalar::Bool, "bool"}, {Scalar::Int, "int"}, {Scalar::Uint, "uint"}})
NLOHMANN_JSON_SERIALIZE_ENUM(TextureShape, {{TextureShape::Flat, "flat"},
                                            {TextureShape::Cube, "cube"},
                                            {TextureShape::Volume, "volume"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Filter, {{Filter::Linear, "LINEAR"}, {Filter::Nearest, "NEAREST"}})
NLOHMANN_JSON_SERIALIZE_ENUM(MipFilter,
                             {{MipFilter::None, ""}, {MipFilter::Linear, "LINEAR"}, {MipFilter::Nearest, "NEAREST"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Wrap, {{Wrap::Clamp, "CLAMP_TO_EDGE"},
                                    {Wrap::Repeat, "REPEAT"},
                                    {Wrap::Mirror, "MIRRORED_REPEAT"}})
NLOHMANN_JSON_SERIALIZE_ENUM(Schedule, {{Schedule::EachStep, "eachStep"},
                                        {Schedule::FirstStep, "firstStep"},
                                        {Schedule::EachFrame, "eachFrame"}})
NLOHMANN_JSON_SERIALIZE_ENUM(TextureUse::From, {{TextureUse::From::Nothing, "nothing"},
                                                {TextureUse::From::Input, "input"},
                                                {TextureUse::From::Pass, "pass"},
                                                {TextureUse::From::Keyboard, "keyboard"}})

namespace {

json typeJson(const ValueType& type) {
    return {{"scalar", type.scalar}, {"rows", type.rows}, {"columns", type.columns}, {"count", type.components()}};
}

json parameterJson(const Parameter& parameter, ExpressionScript& script) {
    json item = {{"name", parameter.name},
                 {"type", typeJson(parameter.type)},
                 {"description", parameter.description},
                 {"isColor", parameter.isColor},
                 {"label", parameter.label.empty() ? nameInStage(parameter.name, parameter.stage)
                                                   : std::string_view(parameter.label)},
                 {"stage", parameter.stage}};
    for (const auto& [value, label] : parameter.menu) item["menu"].push_back({{"value", value}, {"label", label}});
    if (parameter.isEvent) item["isEvent"] = true;
    if (parameter.range) item["range"] = {parameter.range->min, parameter.range->max};
    if (hasSlider(parameter)) item["value"] = std::get<Numbers>(parameter.value);
    if (parameter.isResizable) item["length"] = elementCountOf(parameter);
    if (formulaOf(parameter)) item["expression"] = script.add(parameter);
    return item;
}

json passJson(const Pass& pass, Math math, ExpressionScript& script) {
    if (pass.grid || !pass.buffers.empty())
        fail("'{}' needs buffers or threads, and a page has only passes that write their own pixel", pass.name);
    json item = {{"glsl", webGlShader(pass, math)}, {"target", pass.target},    {"schedule", pass.schedule},
                 {"repeats", pass.repeats},         {"stage", pass.stage},      {"keepsDiscarded", pass.keepsDiscarded},
                 {"uniforms", json::array()},       {"textures", json::array()}};
    for (const Uniform& uniform : pass.uniforms) {
        json& added = item["uniforms"].emplace_back(json{{"type", typeJson(uniform.type)},
                                                         {"offset", uniform.offset},
                                                         {"arrayStride", uniform.arrayStride},
                                                         {"columnStride", uniform.columnStride}});
        if (const auto* name = std::get_if<ParameterName>(&uniform.feed)) added["parameter"] = name->name;
        if (const auto* expression = std::get_if<Expression>(&uniform.feed))
            added["expression"] = script.add(*expression, uniform.type);
        if (uniform.name == pass.faceUniform) added["isFace"] = true;
    }
    for (const TextureUse& use : pass.textures) {
        item["textures"].push_back({{"name", use.name},
                                    {"slot", use.slot},
                                    {"shape", use.shape},
                                    {"from", use.from},
                                    {"source", use.source},
                                    {"filter", use.sampler.filter},
                                    {"mips", use.sampler.mips},
                                    {"wrapS", use.sampler.wrapS},
                                    {"wrapT", use.sampler.wrapT},
                                    {"flip", use.bottomRowFirst},
                                    {"premultiply", use.premultiply},
                                    {"srgb", use.decodeSrgb}});
    }
    return item;
}

json targetJson(const Resource& target, ExpressionScript& script) {
    return {{"name", target.name},
            {"shape", target.shape},
            {"isFloat", target.isFloat},
            {"width", script.add(target.size[0], {})},
            {"height", script.add(target.size[1], {})}};
}

json stageJson(const Stage& stage) {
    return {{"name", stage.names.empty() ? "" : stage.names.front()},
            {"rate", stage.stepsPerSecond},
            {"isFromTop", stage.coordinates != Coordinates::PixelsFromBottomLeft},
            {"isInPoints", stage.coordinates == Coordinates::PointsFromTopLeft}};
}

json inputJson(const Input& input, TextureShape shape) {
    constexpr Size standInSize = {960, 540};
    const std::string extension = extensionOf(input.path);
    EmbeddedPicture picture;
    if (input.path.empty() && !input.lettering.empty()) {
        picture = embedPicture(drawCaptions(input.lettering, 0, ExportOptions().size));
    } else if (input.path.empty() && input.standIn != StandIn::Music) {
        picture = embedPicture(
            makeStandIn(input.standIn, shape, input.standInSize.area() > 0 ? input.standInSize : standInSize));
    } else if (shape == TextureShape::Cube) {
        picture = embedPicture(readCube(input.path, colorHandlingOf(input)), input.path);
    } else if (!input.path.empty() && (namesNumberedFrames(input.path) || isPictureFile(input.path))) {
        const MediaKind kind = mediaKindOf(input.path);
        if (kind != MediaKind::Still) {
            reportOnce(warning("a page shows only the first frame of '{}'; give an MP4 or a WebM for it to play",
                               input.path.string()));
        }
        const std::filesystem::path first =
            kind == MediaKind::NumberedFrames ? listNumberedFrames(input.path).files.front() : input.path;
        picture = embedPicture(readPicture(first, colorHandlingOf(input)), first);
    } else if (input.standIn != StandIn::Music && (extension == ".mp4" || extension == ".webm")) {
        return {{"url", embedFile(input.path, "video/" + extension.substr(1))}, {"layers", 1}, {"isVideo", true}};
    } else {
        fail("on a page an input is a picture, an MP4 or a WebM, which '{}' is not", input.name);
    }
    return {{"url", picture.url}, {"layers", picture.layers}, {"isVideo", false}};
}

void addInputsOf(const Pass& pass, const Program& program, json& document) {
    for (const TextureUse& use : pass.textures) {
        const Input* input = use.from == TextureUse::From::Input ? findNamed(program.inputs, use.source) : nullptr;
        if (input && !document["inputs"].contains(input->name))
            document["inputs"][input->name] = inputJson(*input, use.shape);
    }
}

}  // namespace

bool followsProgress(const Parameter& parameter) {
    return follows(parameter, Signal::Progress);
}

LiveShader makeLiveShader(const Artwork& artwork) {
    const Program program = portableProgram(artwork);
    const Math math = artwork.options().kernel.math;
    const bool isClocked = program.episode.length || std::ranges::any_of(program.parameters, followsProgress);
    json document = {{"parameters", json::array()},
                     {"targets", json::array()},
                     {"inputs", json::object()},
                     {"isStraightAlpha", program.alpha == Alpha::Straight},
                     {"readsPixels", program.passes.size() > 1 || program.passes.back().readsPixelPosition},
                     {"isOrbited", artwork.scene().has_value()},
                     {"isStill", isStillScene(artwork) && artwork.options().scene.turntableSeconds == 0},
                     {"hasFeedback", hasFeedback(program)},
                     {"followsTime", follows(program, Signal::Time)},
                     {"taps", program.cues.taps},
                     {"titles", titlesJson(program.titles)},
                     {"length", isClocked ? program.episode.length.value_or(defaultSeconds) : 0},
                     {"still", program.episode.still.value_or(0)}};
    ExpressionScript expressions(program.parameters);
    const auto addPass = [&](const Pass& pass, json& place) {
        place = passJson(pass, math, expressions);
        addInputsOf(pass, program, document);
    };
    for (const Parameter& parameter : program.parameters)
        document["parameters"].push_back(parameterJson(parameter, expressions));
    for (const Stage& stage : program.stages) document["stages"].push_back(stageJson(stage));
    for (const Resource& target : program.resources) document["targets"].push_back(targetJson(target, expressions));
    for (const Pass& pass : program.passes) addPass(pass, document["passes"].emplace_back());

    LiveShader live;
    if (program.cues.music) document["music"] = musicJson(program);
    live.soundtrack = embedSoundtrack(artwork);
    if (!live.soundtrack.empty()) {
        document["soundtrack"] = live.soundtrackId = "soundtrack-" + digestOf(live.soundtrack).substr(0, 12);
    } else if (program.sound) {
        const auto moves = [&](const std::string& name) {
            return formulaOf(*findNamed(program.parameters, name)) != nullptr;
        };
        json& sound = document["sound"] = {{"rate", program.sound->sampleRate}, {"moving", json::array()}};
        std::ranges::copy_if(program.sound->parameters, std::back_inserter(sound["moving"]), moves);
        if (program.sound->hasScript) {
            SoundScript script = loadSoundScript(artwork.path(), artwork.options().load);
            sound["parameters"] = script.parameters;
            live.soundScript = std::move(script.code);
        } else {
            json pass;
            addPass(program.sound->pass, pass);
            sound["pass"] = std::move(pass);
        }
    }
    live.expressions = expressions.text();
    live.json = replaceAll(document.dump(-1, ' ', false, json::error_handler_t::replace), "<", "\\u003c");
    return live;
}

}  // namespace kiln
