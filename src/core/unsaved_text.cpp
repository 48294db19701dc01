#include "core/unsaved_text.h"

#include <mutex>

namespace kiln {
namespace {

std::mutex unsavedTextsMutex;
std::shared_ptr<const UnsavedTexts> currentUnsavedTexts;

}  // namespace

void setUnsavedTexts(UnsavedTexts texts) {
    const std::scoped_lock lock(unsavedTextsMutex);
    currentUnsavedTexts = std::make_shared<const UnsavedTexts>(std::move(texts));
}

std::shared_ptr<const UnsavedTexts> unsavedTexts() {
    const std::scoped_lock lock(unsavedTextsMutex);
    return currentUnsavedTexts;
}

}  // namespace kiln
