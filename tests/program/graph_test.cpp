#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "program/chain.h"
#include "program/picture_passes.h"

namespace kiln {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// It copies its input `photo`, and has a parameter `gain` that sizes a buffer.
Program filter(const std::string& name) {
    Program program{.resources = {{.name = "work", .size = {nameExpression("gain"), 1.0, 1.0}}},
                    .stages = {{{name}}},
                    .parameters = {{.name = "gain", .value = Numbers{5}}},
                    .inputs = {{.name = "photo"}}};
    program.passes.push_back(copyingPass(name, {.from = TextureUse::From::Input, .source = "photo"}, {}));
    program.passes.back().textures.front().bottomRowFirst = true;
    return program;
}

TEST(Chain, JoinsByAnImageAndKeepsEachStagesNamesApart) {
    Program chain = filter("blur");
    appendStage(chain, filter("glow"));
    EXPECT_THAT(namesOf(chain.parameters), ElementsAre("gain", "2.gain"));
    EXPECT_THAT(namesOf(chain.inputs), ElementsAre("photo"));
    ASSERT_EQ(chain.passes.size(), 2U);
    EXPECT_EQ(chain.passes[1].textures.front().source, chain.passes[0].target);
    EXPECT_FALSE(hasFeedback(chain));

    setParameter(chain, "glow.gain", "9", {});
    ParameterValues values(chain.parameters, {});
    EXPECT_EQ(evaluate(findNamed(chain.resources, "work")->size, values)[0], 5);
    EXPECT_EQ(evaluate(findNamed(chain.resources, "2.work")->size, values)[0], 9);
}

TEST(Chain, ConvertsOnlyWhereTheNextStageReadsAnotherForm) {
    Program next = filter("glow");
    next.passes.back().textures.front().premultiply = true;
    Program chain = filter("blur");
    appendStage(chain, next);
    EXPECT_EQ(chain.passes.size(), 3U);
}

TEST(Feedback, MakesTheInputALastingImage) {
    Program program = filter("echo");
    EXPECT_THAT(lastingResources(program), IsEmpty());
    feedBack(program, "photo", std::nullopt);
    EXPECT_THAT(lastingResources(program), ElementsAre("photo"));
    EXPECT_THAT(program.inputs, IsEmpty());
}

RC_GTEST_PROP(Extent, TheLastLevelIsOneTexelAndTheOneBeforeIsNot, ()) {
    const auto side = rc::gen::inRange<int64_t>(2, 5000);
    const Extent extent = {*side, *side, *side};
    const int levels = fullLevelCount(extent, TextureShape::Volume);
    RC_ASSERT(countOf(extentOfLevel(extent, TextureShape::Volume, levels - 1)) == 1);
    RC_ASSERT(countOf(extentOfLevel(extent, TextureShape::Volume, levels - 2)) > 1);
}

}  // namespace
}  // namespace kiln
