#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "dialect/graph_directives.h"
#include "dialect/stage_links.h"
#include "program/parameter_values.h"

namespace kiln {
namespace {

using testing::ElementsAre;

GraphDirectives graphOf(const std::string& text) {
    return readGraphDirectives({"a.metal", "a.metal", text});
}

TEST(GraphDirectives, ReadsEveryFormOfSize) {
    const GraphDirectives graph = graphOf(
        "// @buffer a 1e3\n// @buffer b 4x5 repeat linear\n//@buffer\tc 2x3x4\n// @buffer d picture\n// @buffer e "
        "picture/3");
    std::vector<Extent> sizes;
    sizes.reserve(graph.buffers.size());
    const std::vector<Parameter> none;
    ParameterValues picture(none, [](const Source&, int lane) { return lane == 0 ? 100 : 50; });
    for (const BufferDirective& buffer : graph.buffers) sizes.push_back(evaluate(buffer.size, picture));
    EXPECT_THAT(sizes, ElementsAre(Extent{1000, 1, 1}, Extent{4, 5, 1}, Extent{2, 3, 4}, Extent{100, 50, 1},
                                   Extent{33, 16, 1}));
    EXPECT_THAT(graph.buffers[1].options, ElementsAre("repeat", "linear"));
}

RC_GTEST_PROP(GraphDirectives, ThePartsOfAPassMayComeInAnyOrder, ()) {
    std::vector<std::string> parts = {"once", "steps 3", "threads 8x2", "group 4x2", "from=trail"};
    std::string line = "// @pass blur";
    while (!parts.empty()) {
        const auto next = parts.begin() + *rc::gen::inRange<ptrdiff_t>(0, std::ssize(parts));
        line += " " + *next;
        parts.erase(next);
    }
    const PassDirective pass = graphOf(line).passes.at(0);
    RC_ASSERT(pass.isOnce && pass.steps == 3 && pass.bindings.at(0).buffer == "trail");
    RC_ASSERT((pass.threads == fixedExtent({8, 2, 1}) && pass.group == Extent{4, 2, 1}));
}

TEST(GraphDirectives, AFaultIsKeptWithItsColumnAndTheRestIsRead) {
    const GraphDirectives graph = graphOf("// @buffer a 4y4\n// @buffer b 4");
    ASSERT_EQ(graph.faults.size(), 1U);
    EXPECT_EQ(graph.faults[0].location.column, 14);
    EXPECT_THAT(namesOf(graph.buffers), ElementsAre("b"));
}

TEST(StageLink, OnlyAColonAfterTheExtensionBeginsAnEntry) {
    const auto parts = [](std::string_view text) {
        const StageLink link = parseStageLink(text);
        return std::pair(link.file.string(), link.entry);
    };
    EXPECT_THAT(parts("a:b/c.metal"), testing::Pair("a:b/c.metal", ""));
    EXPECT_THAT(parts("\"my file.metal\":effects::ripple"), testing::Pair("my file.metal", "effects::ripple"));
    EXPECT_THAT(parts(":ripple"), testing::Pair("", "ripple"));
}

}  // namespace
}  // namespace kiln
