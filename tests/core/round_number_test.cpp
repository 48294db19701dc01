#include "core/round_number.h"

#include <gtest/gtest.h>

namespace kiln {
namespace {

TEST(RoundNumber, TheLastDigitStepShrinksWithMoreDigits) {
    EXPECT_DOUBLE_EQ(lastDigitStep(345), 100);
    EXPECT_DOUBLE_EQ(lastDigitStep(345, 2), 10);
    EXPECT_DOUBLE_EQ(lastDigitStep(1000), 1000);
    EXPECT_DOUBLE_EQ(lastDigitStep(0.0999, 4), 0.00001);
}

TEST(RoundNumber, TheNearestIsOneTwoOrFiveTimesAPowerOfTen) {
    EXPECT_DOUBLE_EQ(nearestRoundNumber(0.14), 0.1);
    EXPECT_DOUBLE_EQ(nearestRoundNumber(1.6), 2);
    EXPECT_DOUBLE_EQ(nearestRoundNumber(36), 50);
    EXPECT_DOUBLE_EQ(nearestRoundNumber(760), 1000);
}

}  // namespace
}  // namespace kiln
