#pragma once

#include "core/source_file.h"
#include "dialect/load.h"

namespace kiln {

// What Apple's compiler or SwiftUI would refuse in a Metal file, in the order of the source. An episode is read as its
// standalone wrapper has it. Throws, as loading does, at an error that stops Kiln too.
std::vector<Diagnostic> xcodeFindings(const SourceFile& source, const LoadOptions& options);

// The same as warnings that name Xcode, for a file that is being edited. There are none unless it is Metal.
std::vector<Diagnostic> xcodeWarnings(const SourceFile& source, const LoadOptions& options);

}  // namespace kiln
