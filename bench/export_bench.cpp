// Times 1080p frames on their way to the host, beside an OpenGL baseline, and what strict arithmetic, portable
// arithmetic and the loop guard cost. Run it from the repository's root.

#include <CLI/CLI.hpp>
#include <chrono>
#include <cmath>

#include "artwork/artwork.h"
#include "device/choose.h"
#include "media/picture.h"
#include "opengl_baseline.h"
#include "program/glslang_worker.h"
#include "render/program_source.h"
#include "render/renderer.h"

namespace kiln {
namespace {

constexpr Size frameSize = {1920, 1080};

struct BenchOptions {
    std::vector<std::string> shaders;
    std::string device = "auto";
    int frames = 2000;
    int rounds = 5;
    bool skipsBaseline = false;
};

class CountingSink : public FrameSink {
public:
    PixelFormat format() const override { return PixelFormat::Yuv420; }
    void write(std::span<const std::byte> rows) override { checksum += static_cast<size_t>(rows[rows.size() / 3]); }
    void finish() override {}

    size_t checksum = 0;
};

struct Trial {
    std::string name;
    int frames = 0;
    std::function<void(const Clip&)> run;
    double bestSeconds = INFINITY;
};

Trial delivering(std::string name, Device& device, const Program& program, KernelOptions kernel, int frames) {
    const auto source = std::make_shared<ProgramSource>(device, program, kernel);
    const auto renderer = std::make_shared<Renderer>(device);
    return {std::move(name), frames, [=](const Clip& clip) {
                CountingSink sink;
                renderer->render(*source, clip, {}, sink);
            }};
}

Trial shading(std::string name, Device& device, const Program& program, KernelOptions kernel, int frames) {
    const auto source = std::make_shared<ProgramSource>(device, program, kernel);
    const auto queue = std::make_shared<WorkQueue>(device);
    const auto colors = device.createBuffer(frameSize.area() * sizeof(Color), Memory::Device);
    return {std::move(name), frames, [=](const Clip& clip) {
                for (int64_t frame = 0; frame < clip.frameCount; ++frame) {
                    source->advance(*queue, clip.momentAt(frame));
                    source->draw(*queue, clip.momentAt(frame),
                                 {.end = {frameSize.width, frameSize.height}, .stride = frameSize.width}, colors);
                }
                queue->finish();
            }};
}

void timeShader(const std::string& shader, Device& device, const BenchOptions& options) {
    const size_t colon = shader.rfind(':');
    const Program program = loadProgram(
        shader.substr(0, colon),
        {.entry = colon == std::string::npos ? "" : shader.substr(colon + 1), .sound = SoundPrecision::None});
    const int frames = options.frames;
    std::vector<Trial> trials = {delivering("4:2:0 frames on the host", device, program, {}, frames),
                                 shading("shading alone", device, program, {}, frames),
                                 shading("shading alone, with no loop guard", device, program, {.maxSteps = 0}, frames),
                                 shading("shading alone, --math fast", device, program, {Math::Fast}, frames),
                                 shading("shading alone, --math portable", device, program, {Math::Portable}, frames)};
    if (!options.skipsBaseline) {
        const auto baseline = std::make_shared<OpenGlBaseline>(program, frameSize);
        trials.push_back({"glReadPixels, " + baseline->renderer(), std::max(frames / 20, 1), [=](const Clip& clip) {
                              for (int64_t frame = 0; frame < clip.frameCount; ++frame)
                                  baseline->draw(clip.momentAt(frame));
                          }});
    }

    // In turns, so that a change of clock speed or of load touches all alike.
    for (int round = 0; round < options.rounds; ++round) {
        for (Trial& trial : trials) {
            const auto start = std::chrono::steady_clock::now();
            trial.run({{.size = frameSize}, {}, trial.frames});
            const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
            trial.bestSeconds = std::min(trial.bestSeconds, taken.count() / trial.frames);
        }
    }
    fmt::print("{} on {}\n", shader, device.info().name);
    for (const Trial& trial : trials) {
        fmt::print("  {:56} {:9.4f} ms {:8.1f} frames/s {:6.2f}x\n", trial.name, trial.bestSeconds * 1000,
                   1 / trial.bestSeconds, trial.bestSeconds / trials[0].bestSeconds);
    }
}

}  // namespace
}  // namespace kiln

int main(int argc, char** argv) try {
    kiln::serveGlslangIfWorker(argc, argv);
    kiln::BenchOptions options;
    CLI::App app("Times frames on their way to the host. Ratios are against the first row.");
    app.add_option("shaders", options.shaders, "FILE or FILE:ENTRY")->required();
    app.add_option("--device", options.device, "As kiln render takes it");
    app.add_option("--frames", options.frames, "In each round")->check(CLI::PositiveNumber);
    app.add_option("--rounds", options.rounds, "To take the best of")->check(CLI::PositiveNumber);
    app.add_flag("--no-baseline", options.skipsBaseline, "Leave OpenGL out");
    CLI11_PARSE(app, argc, argv);
    const auto device = kiln::openDevice({options.device});
    for (const std::string& shader : options.shaders) kiln::timeShader(shader, *device, options);
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
