#include "debug/line_values.h"

#include <gmock/gmock.h>

#include <fstream>

#include "core/output_file.h"
#include "debug/examine.h"
#include "device/choose.h"

namespace kiln::debug {
namespace {

constexpr const char* nestedLoops = R"(float twice(float x) {
    return 2.0 * x;
}
void mainImage(out vec4 color, in vec2 coord) {
    for (int row = 1; row <= 3; row++) {
        for (int column = 0; column < row; column++) {
            color.x = twice(float(10 * row + column));
        }
        if (row == 2)
            color.y = 1.0;
    }
    if (coord.x < 0.0)
        color.z = 1.0;
})";

class LineValuesTest : public testing::Test {
protected:
    LineValuesTest() {
        const ScratchFolder folder;
        std::ofstream(folder.path() / "a.glsl") << nestedLoops;
        const Artwork artwork(folder.path() / "a.glsl", {}, ignoreDiagnostic);
        Playback playback(*device, artwork, {.size = {2, 2}});
        const auto trace = std::make_shared<const Trace>(traceOne(playback, {}).trace);
        file = trace->sites->front().place.file;
        values = std::make_unique<LineValues>(trace);
    }

    const LineValues::Line& line(int number) const { return values->lines().at({file, number}); }

    std::unique_ptr<Device> device = openDevice({"cpu"});
    std::shared_ptr<const SourceFile> file;
    std::unique_ptr<LineValues> values;
};

TEST_F(LineValuesTest, ShowTheLastIterationAndCall) {
    EXPECT_EQ(line(5).text, "row = 3");
    EXPECT_EQ(line(6).text, "column = 2");
    EXPECT_EQ(line(2).text, "return 64");
    EXPECT_EQ(line(1).choice.count, 6);
    EXPECT_TRUE(line(10).hasEverRun && !line(10).hasRun);
    EXPECT_FALSE(line(13).hasEverRun);
    EXPECT_FALSE(line(4).hasChoice);
}

TEST_F(LineValuesTest, FollowAChosenIterationIntoItsLoopsAndCalls) {
    values->choose({file, 5}, 1);
    EXPECT_EQ(line(5).text, "row = 2");
    EXPECT_EQ(line(6).choice.count, 2);
    EXPECT_EQ(line(1).text, "x = 21");
    EXPECT_TRUE(line(10).hasRun);
    values->choose({file, 6}, 0);
    EXPECT_EQ(line(5).text, "row = 2");
    EXPECT_EQ(line(2).text, "return 40");
    EXPECT_EQ(line(7).run, 2);
}

TEST_F(LineValuesTest, FollowAChosenCallOutToItsCaller) {
    values->choose({file, 1}, 3);
    EXPECT_EQ(line(1).text, "x = 30");
    EXPECT_EQ(line(5).text + ", " + line(6).text, "row = 3, column = 0");
}

}  // namespace
}  // namespace kiln::debug
