#include <gmock/gmock.h>

#include "program/glslang_worker.h"

int main(int argumentCount, char** arguments) {
    kiln::serveGlslangIfWorker(argumentCount, arguments);
    testing::InitGoogleMock(&argumentCount, arguments);
    return RUN_ALL_TESTS();
}
