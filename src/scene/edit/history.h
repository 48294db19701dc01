#pragma once

#include "scene/edit/tree.h"

namespace kiln::scene {

// Undo and redo, without limit. A gesture proposes any number of versions, and commits the last as one step.
class History {
public:
    struct Version {
        std::shared_ptr<const Document> document;
        Selection selection;
    };

    explicit History(std::shared_ptr<const Document> document) : versions_{{std::move(document)}} {}

    const Version& now() const { return proposal_ ? *proposal_ : versions_[present_]; }
    bool hasProposal() const { return proposal_.has_value(); }

    void propose(Version version) { proposal_ = std::move(version); }
    // A proposal that changes nothing makes no step.
    void commit();
    void cancel() { proposal_.reset(); }
    // It is no step of its own.
    void select(Selection selection);

    bool canUndo() const { return present_ > 0; }
    bool canRedo() const { return present_ + 1 < versions_.size(); }
    void undo();
    void redo();

private:
    std::vector<Version> versions_;
    size_t present_ = 0;
    std::optional<Version> proposal_;
};

}  // namespace kiln::scene
