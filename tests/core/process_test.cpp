#include "core/process.h"

#include <fcntl.h>
#include <gtest/gtest.h>

#include <string>

namespace kiln {
namespace {

TEST(Process, DoesNotInheritWhatALibraryLeftOpen) {
    const Descriptor stray(open("/dev/null", O_RDONLY));
    const auto childHas = [](int number) {
        return Process({"test", "-e", "/dev/fd/" + std::to_string(number)}, "no test command").succeeds();
    };
    EXPECT_TRUE(childHas(1));
    EXPECT_FALSE(childHas(stray.number()));
}

}  // namespace
}  // namespace kiln
