#pragma once

#include "render/work_queue.h"
#include "scene/grid_plan.h"
#include "scene/kernels.h"

namespace kiln::scene {

// The meaning of the members depends on the question.
struct Probe {
    glm::vec3 point{0};
    // Of the taps that find the gradient, and how that grows along a ray.
    float width = 0;
    glm::vec3 toward{0};
    float growth = 0;
};

struct Sample {
    glm::vec3 gradient{0};
    float value = 0;
    // Linear colour, and roughness.
    glm::vec4 color{0};
    float metalness = 0;
    // The shape whose surface it is. In a cut, that is the void.
    NodeId node = 0;
    float emission = 0;
    float transmission = 0;
};

// Point (i, j, k) is at origin + (i, j, k) * spacing.
struct Lattice {
    glm::vec3 origin{0};
    float spacing = 1;
};

inline constexpr int signsInRow = 9;

// A scene's distance field on a device. Drawing, picking and meshing all go through it. For one thread at a time, and
// always with the same queue.
class Field {
public:
    explicit Field(Device& device, Pruning pruning = {}, bool isPortable = false)
        : device_(device), pruning_(pruning), isPortable_(isPortable) {}

    // Uploads and prunes what has changed. Kernels are compiled again only if `code` or the features differ from the
    // last.
    void update(WorkQueue& queue, std::shared_ptr<const FlatScene> flat, std::shared_ptr<const ShapeCode> code);
    // From the next update. An edit keeps a grid that has more detail than this asks for.
    void setPruning(const Pruning& pruning) { pruning_ = pruning; }
    // From the next update, the drawing kernel can cut sections and mark thin places.
    void allowInspection() { wantedFeatures_ |= InspectionFeature; }
    bool canInspect() const { return (features_ & InspectionFeature) != 0; }
    bool hasDetail(double detail) const { return flat_ && built_.detail >= detail; }
    const FlatScene& flat() const { return *flat_; }

    // Exact within the scene's reach of the surface, and elsewhere a safe step of the right sign.
    std::vector<float> distances(WorkQueue& queue, std::span<const Probe> probes);
    // Each probe is the numbers of a lattice point. Its answer has a bit for each of a row along X that is inside.
    std::vector<float> signs(WorkQueue& queue, std::span<const Probe> probes, const Lattice& lattice);
    // The value is the distance.
    std::vector<Sample> surfaces(WorkQueue& queue, std::span<const Probe> probes);
    // `point` is inside and `point + toward` outside. The value is the share of the way at which the surface is.
    std::vector<Sample> crossings(WorkQueue& queue, std::span<const Probe> probes);
    // The value is how far along each ray the surface is. A ray that misses has no node.
    std::vector<Sample> hits(WorkQueue& queue, std::span<const Probe> probes);

    const std::shared_ptr<const PassShader>& drawingShader();
    const std::shared_ptr<Kernel>& kernel(Task task) { return compiled(task).kernel; }
    std::vector<Binding> bindings() const;
    // For WorkQueue::addInSlices.
    uint32_t costKind(uint32_t task) const;
    // Fails if a loop of that kernel has overrun.
    void checkLoops(WorkQueue& queue, Task task);

    size_t deviceBytes() const;
    int kernelsCompiled() const { return kernelsCompiled_; }
    // In all updates so far.
    size_t rootsPruned() const { return rootsPruned_; }

private:
    enum class Question : uint32_t { Distance, Signs, Surface, Crossing, Ray };
    struct Compiled {
        std::shared_ptr<Kernel> kernel;
        std::vector<Location> loops;
    };

    // Bytes on their way to a place in a buffer.
    struct Parcel {
        uint32_t slot = 0;
        std::span<const std::byte> bytes;
        size_t offset = 0;
    };

    // The cells and the memory of the last edit since the grid was built.
    struct Edits {
        std::vector<uint32_t> roots;
        uint32_t firstJob = 0;
        uint32_t endJob = 0;
        uint32_t firstStep = 0;
        uint32_t nearbySteps = 0;
        size_t jobsForRoot = UINT32_MAX;
    };

    struct Level;

    const Compiled& compiled(Task task);
    const std::shared_ptr<Buffer>& reserve(uint32_t slot, size_t bytes, Memory memory = Memory::Device);
    bool applyEdit(WorkQueue& queue, const FlatScene& before);
    void rebuild(WorkQueue& queue);
    // The parcels, and the records that differ from those of `before`, or with none all of them.
    void upload(WorkQueue& queue, const FlatScene* before, std::vector<Parcel> parcels);
    void prune(WorkQueue& queue);
    // Returns false, having done nothing, if the grid is better built afresh.
    bool pruneEdit(WorkQueue& queue, const FlatScene& before, std::span<const size_t> moved, bool isHurried);
    void pruneLevels(WorkQueue& queue, Level level);
    template <typename Answer>
    std::vector<Answer> ask(WorkQueue& queue, Question question, std::span<const Probe> probes, Lattice lattice = {});

    Device& device_;
    Pruning pruning_;
    bool isPortable_;
    std::shared_ptr<const FlatScene> flat_;
    std::shared_ptr<const ShapeCode> code_;
    uint32_t wantedFeatures_ = 0;
    uint32_t features_ = 0;
    Pruning built_;
    GridPlan plan_;
    Edits edits_;
    std::map<Task, Compiled> kernels_;
    std::shared_ptr<const PassShader> drawingShader_;
    std::map<uint32_t, std::shared_ptr<Buffer>> buffers_;
    int kernelsCompiled_ = 0;
    size_t rootsPruned_ = 0;
};

}  // namespace kiln::scene
