#pragma once

#include "media/sound_source.h"
#include "render/program_textures.h"

namespace kiln {

struct UniformContext;

// The sound of a Program that has one, computed on the device. Parameters are evaluated for each sample.
class ProgramSound : public SoundSource {
public:
    // `progressAt` gives @progress for a time.
    ProgramSound(Device& device, Program program, const KernelOptions& options, Moment moment,
                 std::function<double(double)> progressAt);

    // The program's own, with other values.
    void setParameters(std::vector<Parameter> parameters) { program_.parameters = std::move(parameters); }
    void setTaps(std::vector<double> taps) { program_.cues.taps = std::move(taps); }

    int sampleRate() const override { return program_.sound->sampleRate; }
    void read(double start, int64_t first, std::span<StereoSample> samples) override;

private:
    using MovingUniforms = std::vector<std::pair<const Uniform*, const Parameter*>>;

    MovingUniforms movingUniforms() const;
    const std::shared_ptr<const PassShader>& shaderFor(bool isMoving);
    void moveTo(double time);
    void readBlock(double start, int64_t first, std::span<StereoSample> samples);
    void shadeMoving(const UniformContext& context, const MovingUniforms& moving, int firstRow, int endRow);

    Program program_;
    KernelOptions options_;
    Moment moment_;
    std::function<double(double)> progressAt_;
    ProgramTextures textures_;
    // Each is compiled when it is first needed. The second has uniforms for each sample, `movingRows_` at a time.
    std::shared_ptr<const PassShader> steady_;
    std::shared_ptr<const PassShader> moving_;
    int movingRows_;
    std::shared_ptr<Buffer> sampleUniforms_;
    std::shared_ptr<Buffer> colors_;
    std::shared_ptr<Buffer> download_;
    WorkQueue queue_;
};

}  // namespace kiln
