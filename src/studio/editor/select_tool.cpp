#include "studio/editor/select_tool.h"

namespace kiln::editor {
namespace {

constexpr int raysAlongSide = 32;

class SelectGesture : public Gesture {
public:
    SelectGesture(Session& session, const Cursor& cursor) : session_(session), from_(cursor.place), cursor_(cursor) {}

    void move(const Cursor& cursor) override {
        cursor_ = cursor;
        isMarquee_ = isMarquee_ || glm::distance(cursor.place, from_) > clickSlack;
    }

    void finish() override {
        if (!isMarquee_) return click(session_.pick({from_}).front().node);
        const Selection caught = shapesInMarquee();
        Selection ids = cursor_.hasShift || cursor_.hasCtrl ? session_.selection() : Selection();
        std::erase_if(ids, [&](NodeId id) { return isSelected(caught, id); });
        if (!cursor_.hasCtrl) ids.insert(ids.end(), caught.begin(), caught.end());
        session_.select(selectionOf(std::move(ids)));
    }

    Strokes strokes() const override {
        if (!isMarquee_) return {};
        const Vec2& to = cursor_.place;
        return {{{from_, {to.x, from_.y}, to, {from_.x, to.y}}, Ink::Plain, 1, Stroke::Fill::Faint}};
    }

private:
    void click(NodeId node) {
        if (!cursor_.hasShift) return session_.select(node == 0 ? Selection() : Selection{node});
        if (node != 0) session_.toggle(node);
    }

    Selection shapesInMarquee() {
        const Vec2 low = glm::min(from_, cursor_.place);
        const Vec2 high = glm::max(from_, cursor_.place);
        std::vector<Vec2> places;
        for (int row = 0; row < raysAlongSide; ++row) {
            for (int column = 0; column < raysAlongSide; ++column)
                places.push_back(glm::mix(low, high, Vec2(column, row) / (raysAlongSide - 1.0)));
        }
        std::vector<NodeId> ids;
        for (const Hit& hit : session_.pick(places)) {
            if (hit.node != 0) ids.push_back(hit.node);
        }
        const Projection projection = session_.projection();
        forEachNode(session_.document(), [&](const Placed& placed) {
            if (placed.node->hidden || placed.node->shape == Shape::Group) return !placed.node->hidden;
            const std::optional<Vec2> middle = projection.pixelOf(worldBounds(placed).centre());
            if (middle && glm::clamp(*middle, low, high) == *middle) ids.push_back(placed.node->id);
            return false;
        });
        return selectionOf(std::move(ids));
    }

    Session& session_;
    Vec2 from_;
    Cursor cursor_;
    bool isMarquee_ = false;
};

}  // namespace

std::unique_ptr<Gesture> beginSelection(Session& session, const Cursor& cursor) {
    return std::make_unique<SelectGesture>(session, cursor);
}

}  // namespace kiln::editor
