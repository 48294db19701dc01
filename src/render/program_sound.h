#pragma once

#include "media/sound_source.h"
#include "render/program_textures.h"

namespace kiln {

// The sound of a Program that has one, computed on the device.
class ProgramSound : public SoundSource {
public:
    // `progressAt` gives @progress for a time.
    ProgramSound(Device& device, Program program, const KernelOptions& options, Moment moment,
                 std::function<double(double)> progressAt);

    // The program's own, with other values.
    void setParameters(std::vector<Parameter> parameters) { program_.parameters = std::move(parameters); }

    int sampleRate() const override { return program_.sound->sampleRate; }
    void read(double start, int64_t first, std::span<StereoSample> samples) override;

private:
    bool hasMovingParameter() const;
    void readBlock(double start, int64_t first, std::span<StereoSample> samples);

    Program program_;
    Moment moment_;
    std::function<double(double)> progressAt_;
    ProgramTextures textures_;
    std::shared_ptr<const PassShader> shader_;
    std::shared_ptr<Buffer> colors_;
    std::shared_ptr<Buffer> download_;
    WorkQueue queue_;
};

}  // namespace kiln
