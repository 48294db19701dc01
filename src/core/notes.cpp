#include "core/notes.h"

#include <mutex>
#include <set>

namespace kiln {
namespace {

struct Notes {
    std::mutex mutex;
    Reporter report;
    std::set<std::string> said;
} notes;

}  // namespace

void setNoteReporter(Reporter report) {
    const std::scoped_lock lock(notes.mutex);
    notes.report = std::move(report);
}

void reportNote(const std::string& text) {
    const std::scoped_lock lock(notes.mutex);
    if (notes.report) notes.report({Severity::Note, text});
}

void reportOnce(const Diagnostic& diagnostic) {
    const std::scoped_lock lock(notes.mutex);
    if (notes.report && notes.said.insert(diagnostic.message).second) notes.report(diagnostic);
}

}  // namespace kiln
