// Each pass is given a small shader, and judged by its module as it is printed before and after.
#include <gmock/gmock.h>

#include <spirv-tools/libspirv.hpp>

#include "core/text.h"
#include "program/compile.h"
#include "program/embedded.h"
#include "program/spirv/passes.h"

namespace kiln::spirv {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

// Fails the test if the module is not valid.
std::string printed(Module module) {
    // Lines have no file after linking, and are there only until guardLoops has read them.
    for (Function& function : module.functions)
        std::erase_if(function, [](const Instruction& each) { return each.op == spv::OpLine; });
    spvtools::SpirvTools tools(SPV_ENV_VULKAN_1_1);
    tools.SetMessageConsumer(
        [](spv_message_level_t, const char*, const spv_position_t&, const char* message) { ADD_FAILURE() << message; });
    tools.Validate(module.words());
    std::string text;
    tools.Disassemble(module.words(), &text, SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES);
    return text;
}

GlslText glslOf(const std::string& code) {
    GlslText glsl;
    glsl.append("#version 450\n" + code);
    return glsl;
}

// A fragment shader whose colour is `subject()`, linked to the pixel kernel.
class Linked {
public:
    explicit Linked(const std::string& code, bool isPortable = false)
        : pass(compilePass(
              "test", glslOf("uniform float x; uniform int n; uniform sampler2D picture; out vec4 color;\n" + code +
                             "\nvoid main() { color = vec4(subject()); }"))),
          module(link(isPortable ? embedded::portable_pixel_kernel_comp : embedded::pixel_kernel_comp,
                      Module(pass.spirv))) {}

    std::string subject() const { return functionIn(printed(module), "subject_"); }

    // Its input may hold what only a fragment shader can, and so is not checked.
    std::string subjectAsCompiled() const {
        std::string text;
        spvtools::SpirvTools(SPV_ENV_VULKAN_1_1)
            .Disassemble(pass.spirv, &text, SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES);
        return functionIn(text, "subject_");
    }

    Pass pass;
    Module module;

private:
    static std::string functionIn(const std::string& text, const std::string& name) {
        const size_t start = text.find("%" + name + " = OpFunction ");
        return text.substr(start, text.find("OpFunctionEnd", start) - start);
    }
};

auto calls(const std::string& function) {
    return ContainsRegex("OpFunctionCall %[a-z0-9]+ %" + function);
}

TEST(SpirvPass, LinkMakesAComputeShaderThatCallsTheFragmentShader) {
    const Linked linked("float subject() { return gl_FragCoord.x; }");
    EXPECT_THAT(printed(linked.module),
                AllOf(HasSubstr("OpEntryPoint GLCompute"), calls("subject_"), Not(HasSubstr("BuiltIn FragCoord"))));
}

TEST(SpirvPass, LinkComputeSetsTheWorkgroupAndSharesTheThreadsPlace) {
    const Pass pass = compileComputePass("test",
                                         glslOf("uint kilnGroup; uint kilnThread; bool kilnIsStopped;\n"
                                                "layout(std430, binding = 20) buffer B { uint words[]; };\n"
                                                "void main() { if (!kilnIsStopped) words[kilnThread] = kilnGroup; }"),
                                         {});
    const std::string text = printed(linkCompute(embedded::compute_kernel_comp, Module(pass.spirv), 192));
    EXPECT_THAT(text, AllOf(HasSubstr("LocalSize 192 1 1"), HasSubstr("OpLoad %uint %kilnThread\n"),
                            Not(HasSubstr("%kilnThread_0 = "))));
}

TEST(SpirvPass, ZeroVariablesStoresZeroInALocal) {
    Linked linked("float subject() { float unset; return unset; }");
    EXPECT_THAT(linked.subject(), Not(ContainsRegex("OpStore %unset|%unset = OpVariable [^ ]+ Function %")));
    zeroVariables(linked.module);
    EXPECT_THAT(linked.subject(), ContainsRegex("OpStore %unset|%unset = OpVariable [^ ]+ Function %"));
}

TEST(SpirvPass, ClampIndicesBoundsAnIndexByTheLastElement) {
    Linked linked("float subject() { float list[7]; return list[n]; }");
    EXPECT_THAT(linked.subject(), Not(HasSubstr("int_6")));
    clampIndices(linked.module);
    EXPECT_THAT(linked.subject(), ContainsRegex("(Clamp|Min) .*int_6"));
}

TEST(SpirvPass, LowerFragmentOperationsLeavesWhatAComputeShaderMayDo) {
    Linked linked("float subject() { if (x < 0.0) discard; return dFdx(x) + texture(picture, vec2(x)).r; }");
    EXPECT_THAT(linked.subjectAsCompiled(), AllOf(HasSubstr("OpKill"), HasSubstr("OpDPdx"), HasSubstr("ImplicitLod")));
    lowerFragmentOperations(linked.module, false);
    EXPECT_THAT(linked.subject(), AllOf(calls("kilnDiscard"), calls("kilnDx"), HasSubstr("ExplicitLod")));
}

TEST(SpirvPass, GuardLoopsCountsTurnsAndNamesTheLine) {
    Linked linked("float subject() {\nfloat sum = 0.0;\nwhile (sum < x) sum += x;\nreturn sum; }");
    EXPECT_THAT(linked.subject(), Not(HasSubstr("kilnSteps")));
    EXPECT_THAT(guardLoops(linked.module), testing::ElementsAre(5));
    EXPECT_THAT(linked.subject(), AllOf(HasSubstr("%kilnSteps"), HasSubstr("%kilnMaxSteps"), calls("kilnOverrun")));
}

TEST(SpirvPass, DefineEdgeCasesSpellsOutSmoothstep) {
    Linked linked("float subject() { return smoothstep(1.0, 0.0, x); }");
    EXPECT_THAT(linked.subject(), HasSubstr("SmoothStep"));
    defineEdgeCases(linked.module);
    EXPECT_THAT(linked.subject(), AllOf(Not(HasSubstr("SmoothStep")), HasSubstr("OpFDiv")));
}

TEST(SpirvPass, DefineUndefinedResultsGuardsADivisor) {
    Linked linked("float subject() { return float(7 / n); }", true);
    EXPECT_THAT(linked.subject(), Not(HasSubstr("OpSelect")));
    defineUndefinedResults(linked.module, 2);
    EXPECT_THAT(linked.subject(), AllOf(HasSubstr("OpSelect"), HasSubstr("OpSDiv")));
}

TEST(SpirvPass, RequestFloatControlAddsTheModeAndItsCapability) {
    Linked linked("float subject() { return x; }");
    EXPECT_THAT(printed(linked.module), Not(HasSubstr("DenormFlushToZero")));
    requestFloatControl(linked.module, spv::ExecutionModeDenormFlushToZero);
    EXPECT_THAT(printed(linked.module),
                AllOf(HasSubstr("OpCapability DenormFlushToZero"), HasSubstr("DenormFlushToZero 32")));
}

TEST(SpirvPass, SampleInSoftwareCallsTheLibrary) {
    Linked linked("float subject() { return textureLod(picture, vec2(x), 0.0).r; }", true);
    EXPECT_THAT(linked.subject(), HasSubstr("OpImageSample"));
    sampleInSoftware(linked.module, linked.pass.textures);
    EXPECT_THAT(linked.subject(), AllOf(Not(HasSubstr("OpImageSample")), HasSubstr("OpFunctionCall")));
}

TEST(SpirvPass, ReplaceGradientsByLevels) {
    Linked linked("float subject() { return textureGrad(picture, vec2(x), vec2(x), vec2(x)).r; }");
    EXPECT_THAT(linked.subject(), HasSubstr(" Grad "));
    replaceGradientsByLevels(linked.module, linked.pass.textures);
    EXPECT_THAT(linked.subject(), AllOf(Not(HasSubstr(" Grad ")), HasSubstr(" Lod ")));
}

TEST(SpirvPass, ExpandCompoundArithmeticSpellsOutADotProduct) {
    Linked linked("float subject() { return dot(vec2(x), vec2(x, 2)); }");
    EXPECT_THAT(linked.subject(), HasSubstr("OpDot"));
    expandCompoundArithmetic(linked.module);
    EXPECT_THAT(linked.subject(), AllOf(Not(HasSubstr("OpDot")), HasSubstr("OpFMul"), HasSubstr("OpFAdd")));
}

TEST(SpirvPass, UsePortableMathReplacesDivisionAndRoots) {
    Linked linked("float subject() { return 3.0 / sqrt(x); }", true);
    EXPECT_THAT(linked.subject(), AllOf(HasSubstr("OpFDiv"), HasSubstr(" Sqrt ")));
    usePortableMath(linked.module);
    EXPECT_THAT(linked.subject(),
                AllOf(Not(HasSubstr("OpFDiv")), Not(HasSubstr(" Sqrt ")), calls("quotient"), calls("squareRoot")));
}

TEST(SpirvPass, ForbidContractionMarksEveryProductAndSum) {
    Linked linked("float subject() { return x * x + x; }");
    const auto count = [](std::string_view text, std::string_view word) {
        return (text.size() - replaceAll(text, word, "").size()) / word.size();
    };
    EXPECT_EQ(count(printed(linked.module), "NoContraction"), 0U);
    forbidContraction(linked.module);
    const std::string text = printed(linked.module);
    EXPECT_GE(count(text, "NoContraction"), count(text, "OpFMul") + count(text, "OpFAdd"));
}

TEST(SpirvPass, RemoveUnusedFunctionsDropsTheRestOfTheLibrary) {
    Linked linked("float subject() { return x; }", true);
    EXPECT_THAT(printed(linked.module), HasSubstr("%squareRoot"));
    removeUnusedFunctions(linked.module);
    EXPECT_THAT(printed(linked.module), AllOf(Not(HasSubstr("%squareRoot")), calls("subject_")));
}

}  // namespace
}  // namespace kiln::spirv
