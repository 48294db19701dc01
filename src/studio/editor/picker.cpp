#include "studio/editor/picker.h"

namespace kiln::editor {
namespace {

// Up to here, scanning the scene along one ray is quicker than pruning it.
constexpr size_t mostShapesToScan = 64;
constexpr double coarseDetail = 0.25;

}  // namespace

struct Picker::Rig {
    explicit Rig(const DeviceChoice& choice) : device(openDevice(choice)) {}

    std::vector<Sample> hits(const Scene& scene, std::span<const Probe> probes) {
        if (scene.document != loaded.document || scene.code != loaded.code) {
            field.setPruning(
                {.isOn = scene.flat->shapeCount > mostShapesToScan, .detail = coarseDetail, .isEditable = true});
            field.update(queue, scene.flat, scene.code);
            loaded = scene;
        }
        return field.hits(queue, probes);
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
          rig->hits(prepareScene({}, {}), std::array{Probe{.toward = {0, 0, 1}}});
          return rig;
      })) {}

Picker::~Picker() = default;

std::vector<Hit> Picker::pick(const Scene& scene, const Projection& projection, const std::vector<Vec2>& pixels) {
    std::vector<Hit> hits(pixels.size());
    if (scene.flat->bounds.isEmpty()) return hits;
    std::vector<Probe> probes;
    probes.reserve(pixels.size());
    for (const Vec2& pixel : pixels) probes.push_back(probeThrough(projection, pixel));

    // A rig that throws is of no more use, so it is put back only afterwards.
    std::unique_ptr<Rig> rig = warming_.valid() ? warming_.get() : std::move(rig_);
    if (!rig) rig = std::make_unique<Rig>(device_);
    const std::vector<Sample> samples = rig->hits(scene, probes);
    rig_ = std::move(rig);

    for (size_t i = 0; i < hits.size(); ++i) {
        if (samples[i].node == 0) continue;
        hits[i] = {samples[i].node, projection.rayThrough(pixels[i]).at(samples[i].value)};
        if (glm::length(samples[i].gradient) > 0) hits[i].normal = glm::normalize(Vec3(samples[i].gradient));
    }
    return hits;
}

}  // namespace kiln::editor
