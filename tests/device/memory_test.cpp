#include <numeric>

#include "harness.h"

namespace kiln::test {
namespace {

TEST_P(EveryDevice, IndexesLocalArrays) {
    expectChecksPass(kernelNamed("arrays"));
}

TEST_P(EveryDevice, FollowsBlockLayouts) {
    std::array<float, 40> block = {};
    std::iota(block.begin(), block.end(), 0);
    std::vector<float> list(4 + 131 * 8);
    std::iota(list.begin(), list.end(), 0);
    expectChecksPass(kernelNamed("layouts"), {{1, uniformBytes(block)}, {2, upload(device(), list)}});
}

TEST_P(EveryDevice, MakesAtomicsAtomic) {
    constexpr uint32_t count = 1 << 16;
    const auto counters = upload(device(), Words{0, 0, 0, ~0U, 0, 0, 0, 0});
    Words allocated = run<uint32_t>(kernelNamed("atomics"), count, {{1, counters}});
    EXPECT_EQ(contentsOf<uint32_t>(*counters),
              (Words{count / 2, count - 1, count - 1, ~(count - 1), count, 9, 1, 1 - count}));

    allocated.resize(count / 2);
    std::ranges::sort(allocated);
    for (uint32_t index = 0; index < count / 2; ++index) ASSERT_EQ(allocated[index], index * 2);
}

TEST_P(EveryDevice, RunsEachInvocationOfAGridOnce) {
    using Place = std::array<uint32_t, 4>;
    const auto places = upload(device(), std::vector<Place>(3 * 64 * 17 * 5));
    const Dispatch dispatch{device().createKernel(kernelNamed("grid")), {{0, places}}, {3, 17, 5}};
    device().submit({dispatch})->wait();
    const auto found = contentsOf<Place>(*places);
    for (uint32_t index = 0; index < found.size(); ++index) {
        ASSERT_EQ(found[index], (Place{index % 192, index / 192 % 17, index / 192 / 17, 1}));
    }
}

TEST_P(EveryDevice, RunsCommandsInOrderAcrossSubmissions) {
    const auto middle = device().createBuffer(16, Memory::Device);
    const auto last = device().createBuffer(16, Memory::Download);
    const auto first =
        device().submit({FillBuffer{middle, 7}, CopyBuffer{upload(device(), Words{1, 2, 3}), middle, 8, 4, 8}});
    const auto second = device().submit({CopyBuffer{middle, last, 16}});
    EXPECT_GE(second->wait(), 0);
    EXPECT_EQ(contentsOf<uint32_t>(*last), (Words{7, 7, 2, 3}));
}

}  // namespace
}  // namespace kiln::test
