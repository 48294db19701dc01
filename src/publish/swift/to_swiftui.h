#pragma once

#include "device/choose.h"
#include "publish/translate/translate.h"

namespace kiln {

// A [[stitchable]] function at `output`, and its Swift beside it. A file that has such functions already gets its
// Swift alone. ArtworkOptions' `effect` may ask for a fill.
TranslatedFiles translateToSwiftUi(const std::filesystem::path& file, ArtworkOptions options,
                                   const std::filesystem::path& output, const DeviceChoice& device,
                                   const Reporter& report);

}  // namespace kiln
