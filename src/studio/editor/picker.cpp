#include "studio/editor/picker.h"

namespace kiln::editor {
namespace {

// Up to here, scanning the scene along one ray is quicker than pruning it.
constexpr size_t mostShapesToScan = 64;
constexpr double coarseDetail = 0.25;

}  // namespace

struct Picker::Rig {
    explicit Rig(const DeviceChoice& choice) : device(openDevice(choice)) {}

    std::vector<Sample> ask(const Scene& scene, std::span<const Probe> probes, bool areRays) {
        if (scene.document != loaded.document || scene.code != loaded.code) {
            field.setPruning(
                {.isOn = scene.flat->shapeCount > mostShapesToScan, .detail = coarseDetail, .isEditable = true});
            field.update(queue, scene.flat, scene.code);
            loaded = scene;
        }
        return areRays ? field.hits(queue, probes) : field.surfaces(queue, probes);
    }

    std::unique_ptr<Device> device;
    WorkQueue queue{*device};
    Field field{*device};
    Scene loaded;
};

Picker::Picker(DeviceChoice device)
    : device_(std::move(device)), warming_(std::async(std::launch::async, [choice = device_] {
          // The kernel is compiled before the first click.
          auto rig = std::make_unique<Rig>(choice);
          rig->ask(prepareScene({}, {}), std::array{Probe{.toward = {0, 0, 1}}}, true);
          return rig;
      })) {}

Picker::~Picker() = default;

std::vector<Sample> Picker::ask(const Scene& scene, std::span<const Probe> probes, bool areRays) {
    // A rig that throws is of no more use, so it is put back only afterwards.
    std::unique_ptr<Rig> rig = warming_.valid() ? warming_.get() : std::move(rig_);
    if (!rig) rig = std::make_unique<Rig>(device_);
    std::vector<Sample> samples = rig->ask(scene, probes, areRays);
    rig_ = std::move(rig);
    return samples;
}

Sample Picker::sample(const Scene& scene, const Vec3& point, double width) {
    return ask(scene, std::array{Probe{point, static_cast<float>(width)}}, false)[0];
}

std::vector<Hit> Picker::pick(const Scene& scene, const Projection& projection, const std::vector<Vec2>& pixels,
                              const Vec4& section) {
    std::vector<Hit> hits(pixels.size());
    if (scene.flat->bounds.isEmpty()) return hits;
    std::vector<Probe> probes;
    std::vector<double> skipped;
    for (const Vec2& pixel : pixels) {
        const Ray ray = projection.rayThrough(pixel);
        const double beyond = std::max(glm::dot(ray.origin, Vec3(section)) - section.w, 0.0);
        const double t = skipped.emplace_back(beyond / std::max(-glm::dot(ray.direction, Vec3(section)), 1e-6));
        Probe& probe = probes.emplace_back(probeThrough(projection, pixel));
        probe.point = ray.at(t);
        probe.width += probe.growth * static_cast<float>(t);
    }
    const std::vector<Sample> samples = ask(scene, probes, true);
    for (size_t i = 0; i < hits.size(); ++i) {
        if (samples[i].node == 0) continue;
        hits[i] = {samples[i].node, projection.rayThrough(pixels[i]).at(skipped[i] + samples[i].value)};
        if (glm::length(samples[i].gradient) > 0) hits[i].normal = glm::normalize(Vec3(samples[i].gradient));
    }
    return hits;
}

}  // namespace kiln::editor
