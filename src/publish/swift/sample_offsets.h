#pragma once

#include "artwork/artwork.h"
#include "device/choose.h"
#include "publish/swift/swift_file.h"

namespace kiln {

// As swiftEffectsOf. Each layer or distortion effect is then run in a view of a phone's size, to find how far across
// and down it samples from a position.
std::vector<SwiftEffect> measuredEffectsOf(const SourceFile& source, const ArtworkOptions& options,
                                           const DeviceChoice& device, const Reporter& report);

}  // namespace kiln
