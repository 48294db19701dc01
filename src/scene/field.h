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
    std::array<uint32_t, 2> unused = {};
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

    // Uploads and prunes. Kernels are compiled again only if `code` differs from the last.
    void update(WorkQueue& queue, std::shared_ptr<const FlatScene> flat, std::shared_ptr<const ShapeCode> code);
    // From the next update.
    void setPruning(const Pruning& pruning) { pruning_ = pruning; }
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
    std::vector<Binding> bindings() const;

    size_t deviceBytes() const;
    int kernelsCompiled() const { return kernelsCompiled_; }

private:
    enum class Question : uint32_t { Distance, Signs, Surface, Crossing, Ray };
    struct Compiled {
        std::shared_ptr<Kernel> kernel;
        std::vector<Location> loops;
    };

    const Compiled& compiled(Task task);
    const std::shared_ptr<Buffer>& reserve(uint32_t slot, size_t bytes, Memory memory = Memory::Device);
    uint32_t costKind(uint32_t task) const;
    void upload(WorkQueue& queue);
    void prune(WorkQueue& queue);
    void checkLoops(WorkQueue& queue, Task task);
    template <typename Answer>
    std::vector<Answer> ask(WorkQueue& queue, Question question, std::span<const Probe> probes, Lattice lattice = {});

    Device& device_;
    Pruning pruning_;
    bool isPortable_;
    std::shared_ptr<const FlatScene> flat_;
    std::shared_ptr<const ShapeCode> code_;
    GridPlan plan_;
    std::map<Task, Compiled> kernels_;
    std::shared_ptr<const PassShader> drawingShader_;
    std::map<uint32_t, std::shared_ptr<Buffer>> buffers_;
    int kernelsCompiled_ = 0;
};

}  // namespace kiln::scene
