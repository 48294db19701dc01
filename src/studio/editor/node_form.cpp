#include "core/text.h"
#include "scene/key_numbers.h"
#include "studio/editor/forms.h"

namespace kiln::editor {
namespace {

using Change = std::function<void(Node&)>;

class NodeForm {
public:
    explicit NodeForm(const Session& session) : session_(session), node_(*session.active()->node) {}

    std::optional<Document> draw() {
        const size_t count = session_.selection().size();
        if (count > 1) ui::note(fmt::format("A change goes to all {} selected nodes", count), theme::accent);
        drawJoin();
        if (fields::section("Shape")) drawShape();
        if (fields::section("Transform")) drawTransform();
        if (fields::section("Mirror and repeat")) drawCopies();
        if (!change_) return std::nullopt;
        return changed(session_.document(), session_.selection(), change_);
    }

private:
    // `edit` is given a copy of the member, and returns whether it has changed it.
    template <typename Value>
    void field(Value Node::* member, const std::function<bool(Value&)>& edit) {
        const Value before = node_.*member;
        Value value = before;
        if (!edit(value)) return;
        change_ = [=, only = onlyFor_](Node& node) {
            if (only && node.shape != *only) return;
            if constexpr (std::is_same_v<Value, Vec3>) {
                for (int axis = 0; axis < 3; ++axis) {
                    if (value[axis] != before[axis]) (node.*member)[axis] = value[axis];
                }
            } else {
                node.*member = value;
            }
        };
    }

    void length(const char* name, double Node::* member, const Limits& limits, std::string_view tip = {}) {
        const fields::Tint tint(hasFormula(node_.formulas, lowerCase(name)));
        field<double>(member,
                      [&](double& value) { return fields::number(name, value, lengthDial(session_, limits), tip); });
    }

    void vector(const char* name, Vec3 Node::* member, const fields::Dial& dial, std::string_view tip = {}) {
        const fields::Tint tint(hasFormula(node_.formulas, lowerCase(name)));
        field<Vec3>(member, [&](Vec3& value) { return fields::vector(name, value, dial, tip); });
    }

    void drawJoin() {
        field<Op>(&Node::op, [](Op& op) { return fields::choice("", op, {"Solid", "Void", "Intersect"}); });
        length("Blend", &Node::blend, notNegative, "Smooths the join with the nodes above it in the list");
    }

    void drawShape() {
        const Shape shape = node_.shape;
        onlyFor_ = shape;
        if (hasSize(shape)) vector("Size", &Node::size, lengthDial(session_, positive));
        if (hasRadius(shape)) length("Radius", &Node::radius, positive);
        if (shape == Shape::Torus) length("Tube", &Node::tube, positive, "The radius of the tube");
        if (hasHeight(shape)) length("Height", &Node::height, positive);
        if (hasPoints(shape)) {
            field<std::vector<Vec2>>(&Node::points, [&](std::vector<Vec2>& points) {
                return drawOutlineEditor(points, shape == Shape::Revolve, lengthDial(session_, anyNumber));
            });
        }
        if (shape == Shape::Code) drawCode();
        if (shape != Shape::Group) length("Rounding", &Node::rounding, notNegative, "The radius of its edges");
        onlyFor_.reset();
        length("Shell", &Node::shell, notNegative, "Hollows it, leaving a wall this thick");
    }

    void drawCode() {
        field<std::string>(&Node::file, [](std::string& file) { return fields::text("File", file) && !file.empty(); });
        field<std::string>(&Node::entry, [](std::string& entry) { return fields::text("Function", entry); });
        field<Box>(&Node::bounds, [&](Box& box) {
            Vec3 size = box.size();
            if (!fields::vector("Bounds", size, lengthDial(session_, positive), "The function is cut off at this box"))
                return false;
            box = {box.centre() - size / 2.0, box.centre() + size / 2.0};
            return true;
        });
        field<double>(&Node::lipschitz, [](double& value) {
            return fields::number("Lipschitz", value, {0.01, positive, "%.1f"},
                                  "How many times faster than a true distance it can change. Raise it to close holes.");
        });
    }

    void drawTransform() {
        vector("Position", &Node::position, lengthDial(session_, anyNumber));
        vector("Rotation", &Node::rotation, fields::angleDial, "About X, then Y, then Z");
        vector("Scale", &Node::scale, {0.005, notZero});
        const fields::Tint tint(hasFormula(node_.formulas, "pivot"));
        if (Vec3 pivot = node_.pivot; fields::vector("Pivot", pivot, lengthDial(session_, anyNumber),
                                                     "The point that it turns and scales about, in its own space")) {
            change_ = [pivot](Node& node) { node = withPivot(std::move(node), pivot); };
        }
    }

    void drawCopies() {
        const std::vector<std::string> axes = {"X", "Y", "Z"};
        field<std::array<bool, 3>>(&Node::mirror, [&](std::array<bool, 3>& mirror) {
            fields::row("Mirror", "Across the origin of its group, or of the scene");
            const std::optional<int> axis = fields::buttons(axes, [&](int index) { return mirror[index]; });
            if (axis) mirror[*axis] = !mirror[*axis];
            return axis.has_value();
        });
        field<std::array<int, 3>>(&Node::repeat, [](std::array<int, 3>& repeat) {
            Vec3 counts = {repeat[0], repeat[1], repeat[2]};
            const bool isChanged =
                fields::vector("Repeat", counts, {0.05, copyCount, "%.0f"}, "How many along each axis");
            for (int axis = 0; axis < 3; ++axis) repeat[axis] = static_cast<int>(counts[axis]);
            return isChanged;
        });
        if (node_.repeat != Node().repeat) vector("Spacing", &Node::spacing, lengthDial(session_, anyNumber));
        field<int>(&Node::radial, [](int& radial) {
            return fields::count("Radial", radial, 1, maxCopies,
                                 "How many round the origin of its group, or of the scene");
        });
        if (node_.radial > 1)
            field<Axis>(&Node::radialAxis, [&](Axis& axis) { return fields::choice("About", axis, axes); });
    }

    const Session& session_;
    const Node& node_;
    // A radius means something else to a torus than to a sphere.
    std::optional<Shape> onlyFor_;
    Change change_;
};

}  // namespace

std::optional<Document> drawNodeForm(const Session& session) {
    if (session.active()) return NodeForm(session).draw();
    ui::note("Click a shape in the view or in the list to edit it.");
    return std::nullopt;
}

}  // namespace kiln::editor
