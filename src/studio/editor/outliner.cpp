#include "studio/editor/outliner.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>

#include "core/text.h"
#include "studio/control_places.h"
#include "studio/editor/paint.h"

namespace kiln::editor {
namespace {

constexpr float rowHeight = 22;
constexpr float indent = 14;
constexpr float eyeWidth = 26;
constexpr const char* payloadType = "nodes";

// A full disc adds, a ring cuts, two rings intersect, and a square paints.
Strokes markOf(Op op) {
    if (op == Op::Add) return {disc({0, 0}, 3.5, Ink::Solid)};
    if (op == Op::Subtract) return {disc({0, 0}, 4, Ink::Void, Stroke::Fill::None)};
    if (op == Op::Paint) return {{{{-3, -3}, {3, -3}, {3, 3}, {-3, 3}}, Ink::X, 1, Stroke::Fill::Full}};
    return {disc({-2, 0}, 3.5, Ink::Y, Stroke::Fill::None), disc({2, 0}, 3.5, Ink::Y, Stroke::Fill::None)};
}

void drawEye(const Vec2& middle, bool isOpen, ImU32 color) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (const double bulge : {7.0, isOpen ? -7.0 : 7.0}) {
        list.AddBezierQuadratic(pointOf(middle - Vec2(6.5, 0)), pointOf(middle + Vec2(0, bulge)),
                                pointOf(middle + Vec2(6.5, 0)), color, 1.2F);
    }
    if (isOpen) list.AddCircleFilled(pointOf(middle), 2, color);
}

void drawArrow(const Vec2& middle, bool isOpen) {
    const Vec2 ahead = isOpen ? Vec2(0, 1) : Vec2(1, 0);
    const Vec2 side = {-ahead.y, ahead.x};
    ImGui::GetWindowDrawList()->AddTriangleFilled(pointOf(middle - ahead * 2.5 - side * 4.0),
                                                  pointOf(middle + ahead * 3.5),
                                                  pointOf(middle - ahead * 2.5 + side * 4.0), theme::faintText);
}

Outliner::Action moveSelectionTo(Slot slot) {
    return [slot](Session& session) { session.apply(moved(session.document(), session.selection(), slot)); };
}

}  // namespace

void Outliner::rename(NodeId id) {
    renamed_ = id;
    isRenameNew_ = true;
    revealed_ = 0;
}

void Outliner::list(const Nodes& nodes, int depth, bool isHidden, const std::string& wanted) {
    for (const NodePtr& node : nodes) {
        const Row row = {node, wanted.empty() ? depth : 0, isHidden || node->hidden};
        if (wanted.empty() || lowerCase(node->name + ' ' + nameOf(node->shape)).find(wanted) != std::string::npos)
            rows_.push_back(row);
        if (!wanted.empty() || !closedGroups_.contains(node->id)) list(node->children, depth + 1, row.isHidden, wanted);
    }
}

// Opens the groups around a node. Returns whether it is among these.
bool Outliner::reveal(const Nodes& nodes, NodeId id) {
    return std::ranges::any_of(nodes, [&](const NodePtr& node) {
        if (!reveal(node->children, id)) return node->id == id;
        if (closedGroups_.erase(node->id) > 0) listed_.reset();
        return true;
    });
}

void Outliner::scrollTo(NodeId id) const {
    const auto found = std::ranges::find(rows_, id, [](const Row& row) { return row.node->id; });
    if (found == rows_.end()) return;
    const float top = static_cast<float>(found - rows_.begin()) * rowHeight;
    ImGui::SetScrollY(std::min(std::max(ImGui::GetScrollY(), top + rowHeight - ImGui::GetWindowHeight()), top));
}

Outliner::Action Outliner::draw(const Session& session) {
    wantsMenu_ = false;
    if (std::exchange(wantsSearch_, false)) ui::focusNextField();
    ImGui::SetNextItemWidth(-FLT_MIN);
    if (ImGui::InputTextWithHint("##search", "Search (Ctrl+F)", &search_, ImGuiInputTextFlags_AutoSelectAll))
        listed_.reset();
    const bool selectsFound = ImGui::IsItemDeactivated() && ImGui::IsKeyPressed(ImGui::GetKeyIndex(ImGuiKey_Enter));

    const NodeId active = session.active() ? session.active()->node->id : 0;
    const bool isActiveNew = std::exchange(revealed_, active) != active;
    if (isActiveNew) reveal(session.document().nodes, active);
    if (renamed_ != active) renamed_ = 0;
    if (std::exchange(listed_, session.scene().document) != session.scene().document) {
        rows_.clear();
        list(session.document().nodes, 0, false, lowerCase(trim(search_)));
    }
    if (selectsFound && !search_.empty()) {
        std::vector<NodeId> ids;
        ids.reserve(rows_.size());
        for (const Row& row : rows_) ids.push_back(row.node->id);
        action_ = [ids](Session& edited) { edited.select(selectionOf(ids)); };
    }

    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    ImGui::BeginChild("rows");
    if (isActiveNew) scrollTo(active);
    ImGuiListClipper clipper;
    clipper.Begin(static_cast<int>(rows_.size()), rowHeight);
    while (clipper.Step()) {
        for (int index = clipper.DisplayStart; index < clipper.DisplayEnd; ++index) drawRow(session, index);
    }
    if (rows_.empty()) ui::note(search_.empty() ? "Each node joins or cuts those above it." : "Nothing has that name.");
    const ImVec2 rest = ImGui::GetContentRegionAvail();
    if (ImGui::InvisibleButton("end", {std::max(rest.x, 1.0F), std::max(rest.y, rowHeight / 2)}))
        action_ = [](Session& edited) { edited.select({}); };
    if (ImGui::BeginDragDropTarget()) {
        if (ImGui::AcceptDragDropPayload(payloadType)) action_ = moveSelectionTo({});
        ImGui::EndDragDropTarget();
    }
    // A drag that reaches an edge scrolls the list.
    if (ImGui::GetDragDropPayload()) {
        const float within = ImGui::GetMousePos().y - ImGui::GetWindowPos().y;
        ImGui::SetScrollY(ImGui::GetScrollY() + (within - std::clamp(within, 0.0F, ImGui::GetWindowHeight())) / 4);
    }
    ImGui::EndChild();
    ImGui::PopStyleVar();
    return std::exchange(action_, nullptr);
}

void Outliner::drawRow(const Session& session, size_t index) {
    const Row& row = rows_[index];
    const Node& node = *row.node;
    const Vec2 corner = placeOf(ImGui::GetCursorScreenPos());
    const Vec2 size = {std::max(ImGui::GetContentRegionAvail().x, 1.0F), rowHeight};
    ImGui::PushID(static_cast<int>(node.id));
    const bool isReleased = ImGui::InvisibleButton("row", pointOf(size));
    ui::nameControl(fmt::format("row {}", index));
    ui::nameControl(fmt::format("{} row", labelOf(node)));
    ImGui::SetItemAllowOverlap();
    const bool isHovered = ImGui::IsItemHovered();
    const bool isChosen = isSelected(session.selection(), node.id);
    if (isChosen || isHovered) {
        const ImU32 color = !isChosen              ? theme::control
                            : node.id == revealed_ ? theme::dimAccent
                                                   : IM_COL32(74, 50, 33, 255);
        ImGui::GetWindowDrawList()->AddRectFilled(pointOf(corner), pointOf(corner + size - Vec2(0, 1)), color, 4);
    }

    const double left = std::min(indent * static_cast<double>(row.depth), size.x / 2);
    const double pressedAt = ImGui::GetIO().MouseClickedPos[ImGuiMouseButton_Left].x - corner.x;
    const bool isGroup = node.shape == Shape::Group;
    if (pressedAt > size.x - eyeWidth) {
        if (isReleased) {
            action_ = [id = node.id](Session& edited) {
                edited.apply(changed(edited.document(), {id}, [](Node& shown) { shown.hidden = !shown.hidden; }));
            };
        }
    } else if (isGroup && pressedAt >= left && pressedAt < left + indent + 2) {
        if (isReleased && closedGroups_.erase(node.id) == 0) closedGroups_.insert(node.id);
        if (isReleased) listed_.reset();
    } else {
        handleClicks(session, index);
    }
    if (ImGui::IsItemClicked(ImGuiMouseButton_Right)) {
        wantsMenu_ = true;
        if (!isChosen) action_ = [id = node.id](Session& edited) { edited.select({id}); };
    }
    handleDrop(row);

    const Vec2 middle = corner + Vec2(0, rowHeight / 2);
    if (isGroup) drawArrow(middle + Vec2(left + 9, 0), !closedGroups_.contains(node.id));
    paint(markOf(node.op), middle + Vec2(left + indent + 10, 0));
    if (isHovered || isChosen || node.hidden)
        drawEye(middle + Vec2(size.x - eyeWidth / 2, 0), !node.hidden, node.hidden ? theme::faintText : theme::text);
    drawName(row, static_cast<float>(corner.x + left + indent + 22));
    ImGui::SetCursorScreenPos(pointOf(corner + Vec2(0, rowHeight)));
    ImGui::PopID();
}

void Outliner::drawName(const Row& row, float left) {
    const Node& node = *row.node;
    const ImVec2 start = {left, ImGui::GetItemRectMin().y};
    const ImVec2 end = {ImGui::GetItemRectMax().x - eyeWidth, start.y + rowHeight};
    if (node.id != renamed_) {
        const ImVec4 clip = {start.x, start.y, end.x, end.y};
        const std::string& label = labelOf(node);
        return ImGui::GetWindowDrawList()->AddText(nullptr, 0, {start.x, start.y + 3},
                                                   row.isHidden ? colorOf(Ink::Plain, 0.35F) : theme::text,
                                                   label.data(), label.data() + label.size(), 0, &clip);
    }
    if (std::exchange(isRenameNew_, false)) {
        name_ = node.name;
        ui::focusNextField();
    }
    ImGui::SetCursorScreenPos({start.x - 4, start.y});
    ImGui::SetNextItemWidth(end.x - start.x);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {4, 2});
    ImGui::InputTextWithHint("##name", nameOf(node.shape).c_str(), &name_, ImGuiInputTextFlags_AutoSelectAll);
    ImGui::PopStyleVar();
    if (!ImGui::IsItemDeactivated()) return;
    action_ = [id = std::exchange(renamed_, 0), name = std::string(trim(name_))](Session& session) {
        session.apply(changed(session.document(), {id}, [&](Node& named) { named.name = name; }));
    };
}

void Outliner::handleClicks(const Session& session, size_t index) {
    const ImGuiIO& io = ImGui::GetIO();
    const NodeId id = rows_[index].node->id;
    const bool isPlain = !io.KeyShift && !io.KeyCtrl;
    // A press on a selected row may begin a drag of them all, so only its release selects it alone.
    const bool isClick = isSelected(session.selection(), id) && isPlain
                             ? ImGui::IsItemDeactivated() && ImGui::IsItemHovered() && !ImGui::GetDragDropPayload()
                             : ImGui::IsItemActivated();
    if (ImGui::IsItemActivated() && isPlain && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) isRenameDue_ = true;
    if (isClick && isPlain) {
        action_ = [id](Session& edited) { edited.select({id}); };
        if (std::exchange(isRenameDue_, false) && id == revealed_) rename(id);
    } else if (isClick && io.KeyCtrl) {
        action_ = [id](Session& edited) { edited.toggle(id); };
    } else if (isClick) {
        const auto anchor = std::ranges::find(rows_, revealed_, [](const Row& row) { return row.node->id; });
        const size_t other = anchor == rows_.end() ? index : anchor - rows_.begin();
        std::vector<NodeId> ids = session.selection();
        for (size_t i = std::min(index, other); i <= std::max(index, other); ++i) ids.push_back(rows_[i].node->id);
        action_ = [ids](Session& edited) { edited.select(selectionOf(ids)); };
    }
    if (!ImGui::BeginDragDropSource()) return;
    isRenameDue_ = false;
    ImGui::SetDragDropPayload(payloadType, nullptr, 0);
    const size_t count = session.selected().size();
    ui::label(count > 1 ? fmt::format("{} nodes", count) : labelOf(*rows_[index].node));
    ImGui::EndDragDropSource();
}

void Outliner::handleDrop(const Row& row) {
    if (!ImGui::BeginDragDropTarget()) return;
    const ImVec2 low = ImGui::GetItemRectMin();
    const ImVec2 high = ImGui::GetItemRectMax();
    const float share = (ImGui::GetMousePos().y - low.y) / rowHeight;
    Slot slot = {row.node->id, share < 0.5F ? Slot::Side::Before : Slot::Side::After};
    const bool isOpen = !closedGroups_.contains(row.node->id);
    if (row.node->shape == Shape::Group && share > 0.25F && (share < 0.75F || isOpen)) slot.side = Slot::Side::Inside;
    constexpr ImGuiDragDropFlags early =
        ImGuiDragDropFlags_AcceptBeforeDelivery | ImGuiDragDropFlags_AcceptNoDrawDefaultRect;
    if (const ImGuiPayload* payload = ImGui::AcceptDragDropPayload(payloadType, early)) {
        const float y = slot.side == Slot::Side::Before ? low.y : high.y - 1;
        ImDrawList& list = *ImGui::GetWindowDrawList();
        if (slot.side == Slot::Side::Inside) {
            list.AddRect(low, high, theme::accent, 4, 0, 1.5F);
        } else {
            list.AddLine({low.x + indent * static_cast<float>(row.depth + 1), y}, {high.x, y}, theme::accent, 2);
        }
        if (payload->IsDelivery()) action_ = moveSelectionTo(slot);
    }
    ImGui::EndDragDropTarget();
}

}  // namespace kiln::editor
