#pragma once

#include <set>

#include "studio/editor/session.h"

namespace kiln::editor {

// The list of nodes. It draws only the rows in sight, and lists them again only when the document changes.
class Outliner {
public:
    using Action = std::function<void(Session&)>;

    // Returns what the user has asked for, if anything.
    Action draw(const Session& session);
    void rename(NodeId id);
    void focusSearch() { wantsSearch_ = true; }
    // Whether a row was right-clicked in the last draw().
    bool wantsMenu() const { return wantsMenu_; }

private:
    struct Row {
        NodePtr node;
        int depth = 0;
        // By itself or by a group.
        bool isHidden = false;
    };

    void list(const Nodes& nodes, int depth, bool isHidden, const std::string& wanted);
    bool reveal(const Nodes& nodes, NodeId id);
    void scrollTo(NodeId id) const;
    void drawRow(const Session& session, size_t index);
    void drawName(const Row& row, float left);
    void handleClicks(const Session& session, size_t index);
    void handleDrop(const Row& row);

    std::shared_ptr<const Document> listed_;
    std::vector<Row> rows_;
    std::set<NodeId> closedGroups_;
    std::string search_;
    bool wantsSearch_ = false;
    bool wantsMenu_ = false;
    NodeId revealed_ = 0;
    NodeId renamed_ = 0;
    // After a double click, until its release.
    bool isRenameDue_ = false;
    bool isRenameNew_ = false;
    std::string name_;
    Action action_;
};

}  // namespace kiln::editor
