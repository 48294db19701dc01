// The sizes and alignments are those of the tables in section 2 of the Metal Shading Language Specification.
#include <gmock/gmock.h>

#include "metal/library.h"

namespace kiln::metal {
namespace {

Slot firstArgumentOf(const std::string& code) {
    const Library library({"a.metal", "a.metal", "#include <metal_stdlib>\nusing namespace metal;\n" + code}, {});
    return library.functions().back().parameters.at(0);
}

TEST(MetalLayout, EachTypeHasItsSizeAndAlignment) {
    const std::vector<std::tuple<std::string, uint32_t, uint32_t>> table = {
        {"bool", 1, 1},      {"uchar3", 4, 4},         {"half3", 8, 8},      {"float3", 16, 16},
        {"short2", 4, 4},    {"packed_float3", 12, 4}, {"float3x3", 48, 16}, {"half2x3", 16, 8},
        {"float3x2", 24, 8}, {"ulong", 8, 8},          {"atomic_uint", 4, 4}};
    for (const auto& [type, size, alignment] : table) {
        const Slot slot = firstArgumentOf(fmt::format("kernel void f(device {}* items) {{}}", type));
        ASSERT_TRUE(slot.pointee) << type;
        EXPECT_EQ(std::pair(slot.pointee->size, slot.pointee->alignment), std::pair(size, alignment)) << type;
    }
}

TEST(MetalLayout, AStructureIsPaddedToItsWidestMember) {
    const Slot slot =
        firstArgumentOf("struct S { bool a; float3 b; half c[3]; float d; }; kernel void f(device S& s) {}");
    EXPECT_THAT(slot.pointee->offsets, testing::ElementsAre(0, 16, 32, 40));
    EXPECT_EQ(slot.pointee->size, 48U);
}

TEST(MetalSlot, SaysWhetherItsBufferCanBeWritten) {
    EXPECT_TRUE(firstArgumentOf("kernel void f(device float* a) {}").isWritable);
    EXPECT_FALSE(firstArgumentOf("kernel void f(device const float* a) {}").isWritable);
    EXPECT_FALSE(firstArgumentOf("kernel void f(constant float& a) {}").isWritable);
    EXPECT_FALSE(firstArgumentOf("kernel void f(texture3d<float> a) {}").isWritable);
    EXPECT_TRUE(firstArgumentOf("kernel void f(texture3d<uint, access::read_write> a) {}").isWritable);
}

}  // namespace
}  // namespace kiln::metal
