#pragma once

#include "render/frame_source.h"
#include "render/program_textures.h"

namespace kiln {

// Whether a pass reads what was drawn in an earlier frame.
bool hasFeedback(const Program& program);

// A Program as a source of frames.
class ProgramSource : public FrameSource {
public:
    ProgramSource(Device& device, Program program, const KernelOptions& options);

    const Program& program() const { return program_; }
    // The program's own, with other values. They apply from the next frame.
    void setParameters(std::vector<Parameter> parameters) { program_.parameters = std::move(parameters); }
    ProgramTextures& textures() { return textures_; }

    Alpha alpha() const override { return program_.alpha; }
    bool hasHistory() const override;
    void advance(WorkQueue& queue, const Moment& moment) override;
    void draw(WorkQueue& queue, const Moment& moment, const PixelTile& tile,
              const std::shared_ptr<Buffer>& colors) override;
    std::unique_ptr<FrameSource> twin() const override;
    // As twin(), for the same shader with other inputs.
    std::unique_ptr<ProgramSource> twinFor(Program program) const;

private:
    using Shaders = std::vector<std::shared_ptr<const PixelShader>>;

    ProgramSource(Program program, Math math, Shaders shaders);
    void drawTarget(WorkQueue& queue, const Moment& moment, size_t passIndex);

    Program program_;
    Math math_;
    ProgramTextures textures_;
    Shaders shaders_;
};

}  // namespace kiln
