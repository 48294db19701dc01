#include "dialect/glsl/shadertoy_tabs.h"

#include <algorithm>

#include "dialect/embedded.h"
#include "program/spirv/reflect.h"

namespace kiln::glsl {
namespace {

constexpr int sampleRate = 44100;
constexpr Extent cubeSize = {1024, 1024, 6};

std::string channelName(int index) {
    return fmt::format("iChannel{}", index);
}

const char* samplerType(TextureShape shape) {
    if (shape == TextureShape::Flat) return "sampler2D";
    return shape == TextureShape::Cube ? "samplerCube" : "sampler3D";
}

const char* entryOf(Tab::Kind kind) {
    if (kind == Tab::Kind::Sound) return "mainSound";
    return kind == Tab::Kind::Cube ? "mainCubemap" : "mainImage";
}

// The shortest shaders make mainImage a macro. Others have both, so the macro counts only where there is no function.
Unit readTab(ProgramBuilder& builder, const Tab& tab) {
    const std::vector<std::string> defines = {"GL_ES", "HW_PERFORMANCE=1"};
    Unit unit = builder.read(tab.files, defines);
    if (unit.find(entryOf(tab.kind))) return unit;
    SourceFiles files = tab.files;
    files.push_back(std::make_shared<SourceFile>(
        SourceFile{files.back()->path, files.back()->name, std::string(embedded::shadertoy_macro_glsl)}));
    return builder.read(files, defines);
}

Wrapper wrapperFor(const Tab& tab, const Unit& unit) {
    const char* name = entryOf(tab.kind);
    if (!unit.hasEntry(name)) failAt({tab.files.back()->name}, "there is no function `{}`", name);
    Wrapper wrapper{.after = std::string(embedded::shadertoy_image_glsl),
                    .uniforms = {{"vec3", "iResolution", Source{Signal::PixelSize}},
                                 {"float", "iTime", Source{Signal::Time}},
                                 {"float", "iGlobalTime", Source{Signal::Time}},
                                 {"float", "iTimeDelta", Source{Signal::TimeDelta}},
                                 {"int", "iFrame", Source{Signal::Frame}},
                                 {"float", "iFrameRate", Source{Signal::FrameRate}},
                                 {"float", "iSampleRate", Source{Signal::SampleRate}},
                                 {"vec4", "iMouse", Source{Signal::ClickMouse}},
                                 {"vec4", "iDate", Source{Signal::Date}},
                                 {"float[4]", "iChannelTime", Source{Signal::Time}},
                                 {"vec3[4]", "iChannelResolution",
                                  Source{Signal::TextureSize, "iChannel0,iChannel1,iChannel2,iChannel3"}}}};
    if (tab.kind == Tab::Kind::Cube) {
        wrapper.after = embedded::shadertoy_cube_glsl;
        wrapper.uniforms.insert(wrapper.uniforms.end(),
                                {{"vec2", "kiln_size", Source{Signal::PixelSize}}, {"int", "kiln_face"}});
    } else if (tab.kind == Tab::Kind::Sound) {
        // Older shaders take only the time.
        const Declaration* entry = unit.find(name);
        wrapper.after =
            fmt::format("vec2 kiln_sound(int number, float time) {{ return mainSound({}time); }}\n{}",
                        entry && entry->parameterCount > 1 ? "number, " : "", embedded::shadertoy_sound_glsl);
        wrapper.uniforms.insert(
            wrapper.uniforms.end(),
            {{"vec2", "kiln_size", Source{Signal::PixelSize}},
             {"int", "kiln_startSample", operate("+", {operate("*", {Source{Signal::SoundStart}, sampleRate}), 0.5})},
             {"int", "kiln_offset", Source{Signal::SoundOffset}},
             {"int", "kiln_rate", Source{Signal::SampleRate}}});
    }
    if (unit.needs("st_assert"))
        wrapper.before = "void st_assert(bool holds) {}\nvoid st_assert(bool holds, int code) {}\n";
    for (int i = 0; i < channelCount; ++i) {
        const std::optional<Channel>& channel = tab.channels.at(i);
        const bool isMeasured = channel && unit.mentions("iChannelResolution") && !unit.find(channelName(i));
        if (!unit.needs(channelName(i)) && !isMeasured) continue;
        wrapper.before += fmt::format("uniform {} {};\n",
                                      samplerType(channel ? channel->use.shape : TextureShape::Flat), channelName(i));
    }
    return wrapper;
}

void wireTextures(ProgramBuilder& builder, const Tab& tab, Pass& pass) {
    for (TextureUse& use : pass.textures) {
        std::optional<Channel> channel = pictureChannel(withWrittenNames(use.name));
        for (int i = 0; i < channelCount; ++i) {
            if (use.name == channelName(i)) channel = tab.channels.at(i);
        }
        if (!channel) continue;
        channel->use.name = use.name;
        channel->use.slot = use.slot;
        channel->use.shape = use.shape;
        use = channel->use;
        if (use.from == TextureUse::From::Input) builder.wire(use, channel->input);
    }
}

}  // namespace

Channel pictureChannel(std::string name) {
    const std::string notice = fmt::format("{0} shows a stand-in; give it a file with --input {0}=PATH", name);
    return {{.from = TextureUse::From::Input,
             .sampler = {Filter::Linear, MipFilter::Linear, Wrap::Repeat, Wrap::Repeat},
             .bottomRowFirst = true},
            {.name = std::move(name), .standIn = StandIn::Marble, .standInSize = {512, 512}, .standInNotice = notice}};
}

void addTab(ProgramBuilder& builder, const Tab& tab) {
    Program& program = builder.program();
    program.alpha = Alpha::Ignored;
    program.mayHaveSound = true;
    const Unit unit = readTab(builder, tab);
    Pass pass = builder.compile(tab.name, unit, wrapperFor(tab, unit));
    pass.hasShadertoyEntry = true;
    wireTextures(builder, tab, pass);
    if (tab.kind == Tab::Kind::Sound) {
        program.sound = Sound{std::move(pass), sampleRate};
        return;
    }
    if (tab.kind != Tab::Kind::Image) {
        pass.target = tab.name;
        // Shadertoy never clears a buffer.
        pass.keepsDiscarded = spirv::mayDiscard(spirv::Module(pass.spirv));
        Resource& target = program.resources.emplace_back(Resource{tab.name});
        if (tab.kind == Tab::Kind::Cube) {
            pass.faceUniform = "kiln_face";
            target.shape = TextureShape::Cube;
            target.size = fixedExtent(cubeSize);
        }
    }
    program.passes.push_back(std::move(pass));
}

}  // namespace kiln::glsl
