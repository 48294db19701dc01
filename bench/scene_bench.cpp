// Times frames, edits and meshes of the seeded benchmark scene, or writes that scene to a file.

#include <CLI/CLI.hpp>
#include <chrono>

#include "core/output_file.h"
#include "device/choose.h"
#include "program/glslang_worker.h"
#include "render/renderer.h"
#include "scene/benchmark_scene.h"
#include "scene/edit/transforms.h"
#include "scene/mesh/contour.h"
#include "scene/scene_file.h"
#include "scene/scene_source.h"

namespace kiln::scene {
namespace {

struct BenchOptions {
    DeviceChoice device;
    std::vector<int> shapes = {256, 2560};
    std::vector<int> resolutions;
    std::pair<int, int> size = {1920, 1080};
    int maxUnpruned = 2000;
    int frames = 9;
    uint32_t seed = 1;
    std::vector<double> details = {1};
    std::string sceneFile;
};

// Has the pixels brought to the host, and drops them.
class DroppingSink : public FrameSink {
public:
    PixelFormat format() const override { return PixelFormat::Rgbx8; }
    void write(std::span<const std::byte>) override {}
    void finish() override {}
};

double milliseconds(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

// After one run that is not counted.
double medianMilliseconds(int runs, const std::function<void()>& work) {
    work();
    std::vector<double> times;
    times.reserve(runs);
    for (int run = 0; run < runs; ++run) times.push_back(milliseconds(work));
    std::ranges::sort(times);
    return times[times.size() / 2];
}

void timeFrames(Device& device, int shapes, double detail, const BenchOptions& options) {
    const Scene scene = prepareScene(benchmarkScene(shapes, options.seed), {});
    const Moment moment{.size = {options.size.first, options.size.second}};
    Renderer renderer(device);
    DroppingSink sink;
    const auto draw = [&](SceneSource& source) {
        source.advance(renderer.queue(), moment);
        renderer.renderFrame(source, moment, {}, sink);
    };
    SceneSource pruned(device, scene, {{.detail = detail}});
    const double frame = medianMilliseconds(options.frames, [&] { draw(pruned); });
    fmt::print("{:7} shapes: frame {:8.2f} ms, field {:5.1f} MB", shapes, frame,
               static_cast<double>(pruned.field().deviceBytes()) / 1e6);
    if (shapes <= options.maxUnpruned) {
        SceneSource unpruned(device, scene, {{.isOn = false}});
        const double scan = medianMilliseconds(std::min(options.frames, 3), [&] { draw(unpruned); });
        fmt::print(", unpruned {:9.1f} ms, {:.1f} times as long", scan, scan / frame);
    }
    fmt::print("\n");
}

// Drags ten shapes in turn as the editor does, each by its own width in thirty moves, and draws after each move.
void timeEdits(Device& device, int shapes, const BenchOptions& options) {
    const Moment moment{.size = {options.size.first, options.size.second}};
    Renderer renderer(device);
    DroppingSink sink;
    for (const bool isEditable : {true, false}) {
        Scene scene = prepareScene(benchmarkScene(shapes, options.seed), {});
        SceneSource source(device, scene, {{.isEditable = isEditable}});
        std::vector<double> onHost;
        std::vector<double> whole;
        const Vec3 offset = Vec3(0.06, 0, 0) / std::cbrt(shapes);
        for (int move = -1; move < (isEditable ? 300 : options.frames); ++move) {
            const Selection selection = {scene.document->nodes[static_cast<size_t>(shapes) * (move / 30) / 10]->id};
            whole.push_back(milliseconds([&] {
                onHost.push_back(
                    milliseconds([&] { scene = revised(scene, translated(*scene.document, selection, offset)); }));
                source.setScene(scene);
                source.advance(renderer.queue(), moment);
                renderer.renderFrame(source, moment, {}, sink);
            }));
        }
        whole.erase(whole.begin());
        std::ranges::sort(onHost);
        std::ranges::sort(whole);
        fmt::print(
            "{:7} shapes: move and frame, {}: median {:.2f} ms ({:.2f} to edit and flatten), 95% {:.2f}, worst "
            "{:.2f}\n",
            shapes, isEditable ? "pruning what it touches" : "pruning everything", whole[whole.size() / 2],
            onHost[onHost.size() / 2], whole[whole.size() * 95 / 100], whole.back());
    }
}

void timeMeshes(Device& device, const BenchOptions& options) {
    const Scene scene = prepareScene(benchmarkScene(options.shapes.at(0), options.seed), {});
    for (const int resolution : options.resolutions) {
        size_t triangles = 0;
        const double time =
            medianMilliseconds(3, [&] { triangles = contour(device, scene, resolution).triangles.size(); });
        fmt::print("resolution {:4}: {:9} triangles in {:8.1f} ms\n", resolution, triangles, time);
    }
}

void runBench(const BenchOptions& options) {
    if (!options.sceneFile.empty())
        return writeFile(options.sceneFile, formatScene(benchmarkScene(options.shapes.at(0), options.seed)));
    const std::unique_ptr<Device> device = openDevice(options.device);
    fmt::print("{}\n", device->info().name);
    if (!options.resolutions.empty()) return timeMeshes(*device, options);
    for (const int shapes : options.shapes) {
        for (const double detail : options.details) timeFrames(*device, shapes, detail, options);
        timeEdits(*device, shapes, options);
    }
}

}  // namespace
}  // namespace kiln::scene

int main(int argumentCount, char** arguments) try {
    kiln::serveGlslangIfWorker(argumentCount, arguments);
    kiln::scene::BenchOptions options;
    CLI::App app("Times distance-field scenes");
    app.add_option("--device", options.device.id);
    app.add_option("--shapes", options.shapes)->check(CLI::PositiveNumber);
    app.add_option("--size", options.size, "Width and height");
    app.add_option("--frames", options.frames)->check(CLI::PositiveNumber);
    app.add_option("--seed", options.seed);
    app.add_option("--detail", options.details, "Scales the pruning grid")->check(CLI::PositiveNumber);
    app.add_option("--max-unpruned", options.maxUnpruned, "The most shapes to time without pruning too");
    app.add_option("--mesh", options.resolutions, "Times meshing at these resolutions instead");
    app.add_option("--write", options.sceneFile, "Writes the scene instead");
    CLI11_PARSE(app, argumentCount, arguments);
    kiln::scene::runBench(options);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
