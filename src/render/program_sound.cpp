#include "render/program_sound.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "program/sample_uniforms.h"
#include "render/uniform_values.h"

namespace kiln {
namespace {

constexpr int blockRows = 256;
constexpr size_t blockSamples = size_t{blockRows} * soundBlockWidth;

int rowsOfUniformsFor(const Pass& pass) {
    constexpr uint32_t budget = 4 << 20;
    return std::clamp(static_cast<int>(budget / soundBlockWidth / std::max(uniformStrideOf(pass), 1U)), 1, blockRows);
}

}  // namespace

ProgramSound::ProgramSound(Device& device, Program program, const KernelOptions& options, Moment moment,
                           std::function<double(double)> progressAt)
    : program_(std::move(program)),
      options_(options),
      moment_(std::move(moment)),
      progressAt_(std::move(progressAt)),
      textures_(program_, {&program_.sound->pass, 1}, options.math),
      movingRows_(rowsOfUniformsFor(program_.sound->pass)),
      colors_(device.createBuffer(blockSamples * sizeof(Color), Memory::Device)),
      download_(device.createBuffer(colors_->size(), Memory::Download)),
      queue_(device) {
    // The picture may follow this very sound, so parameters that only the picture uses are never evaluated here.
    for (Uniform& uniform : program_.sound->pass.uniforms) {
        const auto* feed = std::get_if<ParameterName>(&uniform.feed);
        if (feed && std::ranges::count(program_.sound->parameters, feed->name) == 0) uniform.feed = {};
    }
    moment_.cues.reset();
    program_.cues.music.reset();
    shaderFor(!movingUniforms().empty());
    textures_.advance(queue_, moment_);
}

ProgramSound::MovingUniforms ProgramSound::movingUniforms() const {
    MovingUniforms moving;
    for (const Uniform& uniform : program_.sound->pass.uniforms) {
        const auto* feed = std::get_if<ParameterName>(&uniform.feed);
        const Parameter* parameter = feed ? findNamed(program_.parameters, feed->name) : nullptr;
        if (parameter && formulaOf(*parameter)) moving.emplace_back(&uniform, parameter);
    }
    return moving;
}

const std::shared_ptr<const PassShader>& ProgramSound::shaderFor(bool isMoving) {
    std::shared_ptr<const PassShader>& shader = isMoving ? moving_ : steady_;
    if (shader) return shader;
    const Pass& pass = program_.sound->pass;
    Device& device = queue_.device();
    if (isMoving)
        sampleUniforms_ =
            device.createBuffer(size_t{uniformStrideOf(pass)} * soundBlockWidth * movingRows_, Memory::Upload);
    return shader = std::make_shared<PassShader>(device, isMoving ? withUniformsPerSample(pass, movingRows_) : pass,
                                                 options_);
}

void ProgramSound::moveTo(double time) {
    moment_.time = time;
    moment_.progress = progressAt_(time);
    moment_.frame = static_cast<int64_t>(std::floor(time / moment_.frameSeconds + 1e-6));
}

void ProgramSound::read(double start, int64_t first, std::span<StereoSample> samples) {
    for (size_t done = 0; done < samples.size(); done += blockSamples) {
        readBlock(start, first + static_cast<int64_t>(done),
                  samples.subspan(done, std::min(blockSamples, samples.size() - done)));
    }
}

void ProgramSound::readBlock(double start, int64_t first, std::span<StereoSample> samples) {
    const int rows = divideRoundingUp(static_cast<int>(samples.size()), soundBlockWidth);
    const ResourceStore noResources(Math::Strict);
    const UniformContext context{program_, moment_, textures_, noResources, {soundBlockWidth, rows, 1},
                                 0,        start,   first};
    moveTo(start + static_cast<double>(first) / sampleRate());
    if (const MovingUniforms moving = movingUniforms(); !moving.empty()) {
        for (int row = 0; row < rows; row += movingRows_)
            shadeMoving(context, moving, row, std::min(row + movingRows_, rows));
    } else {
        queue_.shade(shaderFor(false), bindPass(program_.sound->pass, context),
                     {.end = {soundBlockWidth, rows}, .stride = soundBlockWidth}, colors_);
    }
    queue_.wait(queue_.submit(CopyBuffer{colors_, download_, samples.size() * sizeof(Color)}));
    const std::byte* colors = download_->bytes().data();
    for (size_t i = 0; i < samples.size(); ++i)
        std::memcpy(&samples[i], colors + i * sizeof(Color), sizeof(StereoSample));
}

void ProgramSound::shadeMoving(const UniformContext& context, const MovingUniforms& moving, int firstRow, int endRow) {
    const Pass& pass = program_.sound->pass;
    const std::shared_ptr<const PassShader>& shader = shaderFor(true);
    std::vector<Binding> bindings = bindPass(pass, context);
    const auto shared = std::get<UniformBytes>(std::exchange(bindings.back().resource, sampleUniforms_));
    // The rows before may still be reading the buffer.
    queue_.finish();
    std::span<std::byte> blocks = sampleUniforms_->bytes();
    ParameterValues values = valuesInPass(pass, context);
    for (int sample = firstRow * soundBlockWidth; sample < endRow * soundBlockWidth; ++sample) {
        moveTo(context.soundStart + static_cast<double>(context.firstSample + sample) / sampleRate());
        values.forget();
        std::ranges::copy(shared, blocks.begin());
        for (const auto& [uniform, parameter] : moving) storeUniform(*uniform, values.of(*parameter), blocks);
        blocks = blocks.subspan(uniformStrideOf(pass));
    }
    queue_.shade(shader, std::move(bindings),
                 {.begin = {0, firstRow}, .end = {soundBlockWidth, endRow}, .stride = soundBlockWidth}, colors_);
}

}  // namespace kiln
