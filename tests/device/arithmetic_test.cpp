#include <cmath>
#include <random>

#include "harness.h"

namespace kiln::test {
namespace {

using Pair = std::array<float, 2>;

void expectArithmetic(Device& device, const std::string& zero) {
    const auto kernel = device.createKernel(kernelNamed("arithmetic", {"ZERO " + zero}));
    EXPECT_EQ(run<uint32_t>(device, kernel, 64, {{1, UniformBytes(16)}}), Words(64, 1)) << "other numbers are lines";
}

TEST_P(EveryDevice, ComputesWhatVariesByLane) {
    expectArithmetic(device(), "(int(INDEX) * uniformZero)");
}

TEST_P(EveryDevice, ComputesWhatVariesByWorkgroup) {
    expectArithmetic(device(), "(int(gl_WorkGroupID.x) * uniformZero)");
}

TEST_P(EveryDevice, ComputesWhatDependsOnlyOnUniforms) {
    expectArithmetic(device(), "uniformZero");
}

TEST_P(EveryDevice, KnowsItsLanesAndQuads) {
    expectChecksPass(kernelNamed("lanes"));
}

std::vector<float> evaluate(Device& device, const std::string& function, const std::vector<Pair>& arguments) {
    const auto kernel = device.createKernel(kernelNamed("function", {"FUNCTION " + function}));
    return run<float>(device, kernel, arguments.size(), {{1, upload(device, arguments)}});
}

TEST_P(EveryDevice, DoesNotFuseStrictArithmetic) {
    // The square is 1 + 2^-11 + 2^-24, and rounding loses the last term.
    const std::vector<Pair> arguments(64, {1 + 0x1p-12F, 1 + 0x1p-11F});
    EXPECT_THAT(evaluate(device(), "x * x - y", arguments), testing::Each(0));
}

// The figures of docs/cpu-engine.md. An error may be `ulps` units in the last place, or `absolute` if that is more.
struct Bound {
    std::string function;
    double (*truth)(double, double);
    double low, high;
    double ulps;
    double absolute = 0;
    // Spread evenly over the exponents, and not over the interval.
    bool isLogarithmic = false;
};

template <double (*Function)(double)>
double unary(double x, double) {
    return Function(x);
}

const std::vector<Bound> bounds = {
    {"sin(x)", unary<std::sin>, -1.5, 1.5, 3},
    {"sin(x)", unary<std::sin>, -1e5, 1e5, 0, 2e-7},
    {"cos(x)", unary<std::cos>, -1e5, 1e5, 0, 2e-7},
    {"sin(x)", unary<std::sin>, -1e6, 1e6, 0, 5e-7},
    {"tan(x)", unary<std::tan>, -1.57, 1.57, 5},
    {"asin(x)", unary<std::asin>, -1, 1, 3},
    {"acos(x)", unary<std::acos>, -1, 1, 3},
    {"atan(x)", unary<std::atan>, -20, 20, 3},
    {"atan(x, y)", std::atan2, -5, 5, 3},
    {"exp(x)", unary<std::exp>, -87, 88, 3},
    {"exp2(x)", unary<std::exp2>, -125, 127, 3},
    {"log(x)", unary<std::log>, 1e-37, 1e38, 5, 0, true},
    {"log(x)", unary<std::log>, 0.5, 2, 5},
    {"log2(x)", unary<std::log2>, 0.5, 2, 5},
    {"pow(x, y)", std::pow, 0.1, 4, 16},
    {"sinh(x)", unary<std::sinh>, -10, 10, 4},
    {"cosh(x)", unary<std::cosh>, -10, 10, 4},
    {"tanh(x)", unary<std::tanh>, 1e-9, 1e9, 4, 0, true},
    {"asinh(x)", unary<std::asinh>, 1e-9, 1e30, 6, 0, true},
    {"acosh(x)", unary<std::acosh>, 1, 10, 6},
    {"atanh(x)", unary<std::atanh>, -0.999, 0.999, 6},
    {"sqrt(x)", unary<std::sqrt>, 1e-30, 1e30, 0.5, 0, true},
    {"x / y", [](double x, double y) { return x / y; }, 1e-9, 1e9, 0.5, 0, true},
};

TEST(CpuFunctions, KeepTheirErrorBounds) {
    std::mt19937 random(1);
    for (const Bound& bound : bounds) {
        const auto draw = [&] {
            const double share = std::uniform_real_distribution()(random);
            return bound.isLogarithmic ? bound.low * std::pow(bound.high / bound.low, share)
                                       : std::lerp(bound.low, bound.high, share);
        };
        std::vector<Pair> arguments(1 << 16);
        for (Pair& pair : arguments) pair = {static_cast<float>(draw()), static_cast<float>(draw())};
        const std::vector<float> results = evaluate(deviceNamed("cpu"), bound.function, arguments);

        double worst = 0;
        for (size_t index = 0; index < results.size(); ++index) {
            const double truth = bound.truth(arguments[index][0], arguments[index][1]);
            const double allowed = std::max(bound.absolute, bound.ulps * std::ldexp(1, std::ilogb(truth) - 23));
            const double share = std::abs(results[index] - truth) / allowed;
            worst = std::isnan(share) ? INFINITY : std::max(worst, share);
        }
        EXPECT_LE(worst, 1) << bound.function << " from " << bound.low << " to " << bound.high;
    }
}

TEST(CpuFunctions, HaveTheRightLimits) {
    const auto at = [](const std::string& function, float x, float y = 0) {
        return evaluate(deviceNamed("cpu"), function, std::vector<Pair>(64, {x, y}))[0];
    };
    EXPECT_EQ(at("exp(x)", 0), 1);
    EXPECT_EQ(at("exp(x)", -1000), 0);
    EXPECT_EQ(at("exp(x)", 1000), INFINITY);
    EXPECT_EQ(at("exp2(x)", 10), 1024);
    EXPECT_EQ(at("log2(x)", 0.125), -3);
    EXPECT_EQ(at("log(x)", 0), -INFINITY);
    EXPECT_EQ(at("pow(x, y)", 0, 0.4545), 0);
    EXPECT_EQ(at("pow(x, 2.0)", -3), 9);
    EXPECT_TRUE(std::isnan(at("pow(x, y)", -3, 0.3)));
    EXPECT_EQ(at("tanh(x)", -INFINITY), -1);
    EXPECT_EQ(at("atan(x, y)", 0, 0), 0);
    EXPECT_FLOAT_EQ(at("atan(x)", INFINITY), M_PI / 2);
    EXPECT_EQ(at("cos(x)", 0), 1);
    EXPECT_LE(std::abs(at("sin(x)", 1e30)), 1);
}

}  // namespace
}  // namespace kiln::test
