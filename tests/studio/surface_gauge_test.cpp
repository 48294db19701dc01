#include "studio/editor/surface_gauge.h"

#include <gtest/gtest.h>

#include <semaphore>

#include "scene/scene_file.h"

namespace kiln::editor {
namespace {

TEST(SurfaceGauge, MeasuresWhatVoidsLeave) {
    const std::string text = R"({"kiln": 1, "nodes": [{"shape": "sphere", "radius": 1},
        {"shape": "box", "size": 3, "position": [0, 1.5, 0], "op": "subtract"}]})";
    const scene::Scene bowl = scene::prepareScene(scene::parseScene({"a.kiln", "a.kiln", text}, {}), {});
    std::binary_semaphore measured(0);
    SurfaceGauge gauge({"cpu"}, [&] { measured.release(); });
    gauge.sizeOf(bowl);
    ASSERT_TRUE(measured.try_acquire_for(std::chrono::minutes(1)));
    EXPECT_LT(glm::distance(gauge.sizeOf(bowl).value_or(scene::Vec3(0)), scene::Vec3(2, 1, 2)), 0.002);
}

}  // namespace
}  // namespace kiln::editor
