#pragma once

#include "render/frame_source.h"
#include "render/program_textures.h"

namespace kiln {

// How many steps of a simulation come before the picture at this time.
int64_t stepsBefore(double time, double stepsPerSecond);

// All that one run of a pass is given.
struct PassRun {
    size_t pass = 0;
    Moment moment;
    std::vector<Binding> bindings;
    // Its pixels, or its threads.
    Extent extent = {};
    // Of a cube, each of whose faces is a run.
    std::optional<int> face;
};

// A Program as a source of frames.
class ProgramSource : public FrameSource {
public:
    // `upstream` draws Program::givenPicture, if there is one.
    ProgramSource(Device& device, Program program, const KernelOptions& options,
                  std::unique_ptr<FrameSource> upstream = nullptr);

    const Program& program() const { return program_; }
    ProgramTextures& textures() { return textures_; }
    const ResourceStore& resources() const { return resources_; }

    Alpha alpha() const override { return program_.alpha; }
    bool hasHistory() const override { return hasHistory_; }
    void setParameters(const std::vector<Parameter>& parameters) override;
    SimulationState saveHistory(WorkQueue& queue) const override;
    bool restoreHistory(WorkQueue& queue, const SimulationState& history, Size size) override;
    void advance(WorkQueue& queue, const Moment& moment) override;
    // Shades the frame last advanced to again, as far as that leaves the history as it is.
    void refresh(WorkQueue& queue, const Moment& moment);
    void draw(WorkQueue& queue, const Moment& moment, const PixelTile& tile,
              const std::shared_ptr<Buffer>& colors) override;
    std::unique_ptr<FrameSource> twin() const override;
    // As twin(), for the same shader with other inputs.
    std::unique_ptr<ProgramSource> twinFor(Program program) const;

    // What a pass would be given, if it ran now. For the last pass, that is what draw() gives it.
    PassRun nextRun(WorkQueue& queue, const Moment& moment, size_t passIndex, int face = 0);
    // It is told just before each run of any pass but the last.
    void observePasses(std::function<void(const PassRun&)> observer) { observer_ = std::move(observer); }

private:
    using Shaders = std::vector<std::shared_ptr<const PassShader>>;

    ProgramSource(Program program, Math math, Shaders shaders, std::unique_ptr<FrameSource> upstream);
    bool isReadInSteps(const std::string& input) const;
    void takeSteps(WorkQueue& queue, const Moment& moment, size_t stage);
    void runPasses(WorkQueue& queue, const Moment& moment, size_t stage, std::initializer_list<Schedule> schedules);
    void runPass(WorkQueue& queue, const Moment& moment, size_t passIndex);
    void drawTarget(WorkQueue& queue, const Moment& moment, size_t passIndex);
    void drawGivenPicture(WorkQueue& queue, const Moment& moment);

    Program program_;
    Math math_;
    bool hasHistory_;
    ProgramTextures textures_;
    ResourceStore resources_;
    Shaders shaders_;
    std::unique_ptr<FrameSource> upstream_;
    // For each stage, how many it has taken.
    std::vector<int64_t> steps_;
    // The resources are zero, so the next step of each stage counts as its first.
    std::vector<bool> isAtStart_;
    std::function<void(const PassRun&)> observer_;
};

}  // namespace kiln
