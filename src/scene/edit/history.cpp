#include "scene/edit/history.h"

namespace kiln::scene {

void History::commit() {
    if (!proposal_) return;
    Version version = *std::exchange(proposal_, std::nullopt);
    if (isSame(*version.document, *versions_[present_].document)) return select(std::move(version.selection));
    versions_.resize(++present_);
    versions_.push_back(std::move(version));
}

void History::select(Selection selection) {
    (proposal_ ? *proposal_ : versions_[present_]).selection = std::move(selection);
}

void History::undo() {
    commit();
    if (canUndo()) --present_;
}

void History::redo() {
    commit();
    if (canRedo()) ++present_;
}

}  // namespace kiln::scene
