// For code that has no Reporter at hand, such as a decoder or a driver's wrapper. Any thread may call these.
#pragma once

#include <string>

#include "core/diagnostic.h"

namespace kiln {

// Until this is called, notes are dropped.
void setNoteReporter(Reporter report);

void reportNote(const std::string& text);

// Says nothing if the same has been said before. A file may be opened many times in one run.
void reportOnce(const Diagnostic& diagnostic);

}  // namespace kiln
