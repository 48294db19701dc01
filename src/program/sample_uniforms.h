// Gives each sample of a sound uniforms of its own, so that parameters move without steps.
#pragma once

#include "program/program.h"

namespace kiln {

// The bytes from one sample's uniform block to the next one's.
uint32_t uniformStrideOf(const Pass& pass);

// The pass of a sound, with a storage buffer in place of its uniform block. That holds a block for each pixel of
// `rows` rows, which serve the following rows again.
Pass withUniformsPerSample(Pass pass, int rows);

// The parameters that feed a uniform which the pass's code reads.
std::vector<std::string> parametersReadBy(const Pass& pass);

}  // namespace kiln
