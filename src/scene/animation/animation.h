#pragma once

#include "render/moment.h"
#include "scene/scene.h"

namespace kiln::scene {

// Whether a scene with this Program can differ from one moment to the next.
bool followsSources(const Program& program);

// A scene at any moment, with its variables as a Program's parameters have them.
//
// What a still scene works out from its shapes would jitter as they move: the ground's height, the softness of shadows,
// and a camera that shows everything. So those are fixed by the shapes at time 0 and at the keys.
class Animation {
public:
    Animation(Scene scene, Program program);

    void setParameters(std::vector<Parameter> parameters);
    bool moves() const { return moves_; }
    // Its parts stay the same objects for as long as their contents do. Fails if a value is beyond its key's limits.
    const Scene& at(const Moment& moment);

    const Scene& original() const { return original_; }
    const Program& program() const { return program_; }
    // The first that was met while the stage was measured. Empty if there was none.
    const std::string& fault() const { return fault_; }

private:
    void measureStage();

    Scene original_;
    Program program_;
    bool hasFormulas_ = false;
    bool moves_ = false;
    std::optional<Box> stage_;
    std::optional<double> softness_;
    std::string fault_;
    Scene latest_;
};

// Fails if a value is beyond its limits at all times, and warns if it is so at time 0 or at a key.
void checkAnimation(const Scene& scene, const Program& program, const Reporter& report);

}  // namespace kiln::scene
