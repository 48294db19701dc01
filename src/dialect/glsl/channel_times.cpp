#include "dialect/glsl/channel_times.h"

#include "media/read/footage.h"
#include "media/read/media_info.h"

namespace kiln::glsl {
namespace {

Expression timeOfChannel(const Program& program, const TextureUse* use) {
    Expression time = Source{Signal::Time};
    const Input* input = use && use->from == TextureUse::From::Input ? findNamed(program.inputs, use->source) : nullptr;
    if (!input || input->path.empty() || input->standIn == StandIn::Music ||
        mediaKindOf(input->path) != MediaKind::Stream)
        return time;
    const MediaInfo info = probeMedia(input->path);
    return info.video && info.seconds > 0 ? operate("mod", {time, info.seconds}) : time;
}

}  // namespace

void followChannelVideos(Program& program) {
    for (Pass& pass : program.passes) {
        Uniform* uniform = findNamed(pass.uniforms, "iChannelTime");
        if (!uniform || !std::holds_alternative<Expression>(uniform->feed) || uniform->type.arrayLength == 0) continue;
        std::vector<Expression> times(uniform->type.arrayLength);
        for (size_t i = 0; i < times.size(); ++i)
            times[i] = timeOfChannel(program, findNamed(pass.textures, fmt::format("iChannel{}", i)));
        uniform->feed = listExpression(std::move(times));
    }
}

}  // namespace kiln::glsl
