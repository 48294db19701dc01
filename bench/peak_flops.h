#pragma once

namespace kiln {

// Floating-point operations a second, from threads that do nothing but fused multiply-adds at the host's full width.
double measurePeakFlops(int threads);

}  // namespace kiln
