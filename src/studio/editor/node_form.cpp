#include "core/text.h"
#include "scene/shapes/warps.h"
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
        if (fields::section("Deform", isWarped(node_))) drawWarps();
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

    // A field's name is its key's.
    void bind(const char* name, int first = 0) const {
        fields::bindNext({Owner::Kind::Node}, node_.formulas, lowerCase(name), first);
    }

    void number(const char* name, double Node::* member, const fields::Dial& dial, std::string_view tip = {}) {
        bind(name);
        field<double>(member, [&](double& value) { return fields::number(name, value, dial, tip); });
    }

    void length(const char* name, double Node::* member, const Limits& limits, std::string_view tip = {}) {
        number(name, member, lengthDial(session_, limits), tip);
    }

    void vector(const char* name, Vec3 Node::* member, const fields::Dial& dial, std::string_view tip = {}) {
        bind(name);
        field<Vec3>(member, [&](Vec3& value) { return fields::vector(name, value, dial, tip); });
    }

    void text(const char* name, std::string Node::* member) {
        field<std::string>(member, [&](std::string& value) { return fields::text(name, value) && !value.empty(); });
    }

    void drawJoin() {
        field<Op>(&Node::op, [](Op& op) { return fields::choice("", op, {"Solid", "Void", "Intersect", "Paint"}); });
        length("Blend", &Node::blend, notNegative, "Smooths the join with the nodes above it in the list");
        if (node_.blend > 0 && node_.op != Op::Paint)
            field<Join>(&Node::join, [](Join& join) { return fields::choice("Join", join, {"Round", "Chamfer"}); });
        if (node_.op == Op::Add)
            field<bool>(&Node::part, [](bool& part) {
                return fields::flag("Part", part, "Exports it as a separate object, under its name");
            });
    }

    void drawShape() {
        const Shape shape = node_.shape;
        onlyFor_ = shape;
        if (shape == Shape::Text) drawText();
        if (hasFile(shape)) text("File", &Node::file);
        if (hasSize(shape)) vector("Size", &Node::size, lengthDial(session_, positive));
        if (hasOutlineSize(shape))
            length("Size", &Node::outlineSize, positive,
                   shape == Shape::Text ? "The font's em" : "The length of the drawing's longer side");
        if (hasRadius(shape)) length("Radius", &Node::radius, positive);
        if (shape == Shape::Torus) length("Tube", &Node::tube, positive, "The radius of the tube");
        if (shape == Shape::Thread) {
            length("Diameter", &Node::diameter, positive, "Across the crests");
            length("Pitch", &Node::pitch, positive, "The distance between crests, up to a quarter of the diameter");
            length("Clearance", &Node::clearance, notNegative,
                   "A solid thread shrinks by this distance, and a void thread grows by it");
        }
        if (hasHeight(shape)) length("Height", &Node::height, positive);
        if (hasPoints(shape) || shape == Shape::Curve) drawPoints();
        if (shape == Shape::Code) drawCode();
        if (hasRounding(shape)) length("Rounding", &Node::rounding, notNegative, "The radius of its edges");
        if (hasChamfer(shape))
            length("Chamfer", &Node::chamfer, notNegative, "Cuts its edges flat, this far back along each face");
        onlyFor_.reset();
        length("Shell", &Node::shell, notNegative, "Hollows it, leaving a wall this thick");
    }

    // The field has one line.
    void drawText() {
        field<std::string>(&Node::text, [](std::string& value) {
            std::string line = replaceAll(value, "\n", "\\n");
            const bool isChanged = fields::text("Text", line) && !line.empty();
            ui::tooltip("\\n starts a new line");
            value = replaceAll(line, "\\n", "\n");
            return isChanged;
        });
        text("Font", &Node::font);
    }

    // They belong to the active node alone.
    void drawPoints() {
        Node edited = node_;
        const fields::Dial dial = lengthDial(session_, anyNumber);
        if (!(node_.shape == Shape::Curve ? drawCurveEditor(edited, session_.chosenPoint, dial)
                                          : drawOutlineEditor(edited, dial)))
            return;
        change_ = [edited](Node& node) {
            if (node.id == edited.id) node = edited;
        };
    }

    void drawWarps() {
        number("Taper", &Node::taper, {0.004, taperShare, "%.2f"},
               "How much it narrows towards its top. 1 makes a point.");
        number("Twist", &Node::twist, {1, twistAngle, "%.1f°"}, "Rotates its top about Y");
        number("Bend", &Node::bend, {0.5, bendAngle, "%.1f°"}, "Curls its top towards X");
    }

    void drawCode() {
        text("Function", &Node::entry);
        field<Box>(&Node::bounds, [&](Box& box) {
            Vec3 size = box.size();
            if (!fields::vector("Bounds", size, lengthDial(session_, positive), "The function is cut off at this box"))
                return false;
            box = {box.centre() - size / 2.0, box.centre() + size / 2.0};
            return true;
        });
        bind("Lipschitz");
        field<double>(&Node::lipschitz, [](double& value) {
            return fields::number(
                "Lipschitz", value, {0.01, positive, "%.1f"},
                "An upper bound on the function's slope; a true distance has 1. Raise it to close holes.");
        });
    }

    void drawTransform() {
        vector("Position", &Node::position, lengthDial(session_, anyNumber));
        vector("Rotation", &Node::rotation, fields::angleDial, "Degrees about X, then Y, then Z");
        vector("Scale", &Node::scale, {0.005, notZero});
        bind("Pivot");
        if (Vec3 pivot = node_.pivot; fields::vector("Pivot", pivot, lengthDial(session_, anyNumber),
                                                     "The point that it rotates and scales about, in its own space")) {
            change_ = [pivot](Node& node) { node = withPivot(std::move(node), pivot); };
        }
    }

    void drawCopies() {
        const std::vector<std::string> axes = {"X", "Y", "Z"};
        field<std::array<bool, 3>>(&Node::mirror, [&](std::array<bool, 3>& mirror) {
            fields::row("Mirror", "Adds a mirrored copy across the origin of its group, or of the scene");
            const std::optional<int> axis = fields::buttons(axes, [&](int index) { return mirror[index]; }, "Mirror");
            if (axis) mirror[*axis] = !mirror[*axis];
            return axis.has_value();
        });
        bind("Repeat");
        field<std::array<int, 3>>(&Node::repeat, [](std::array<int, 3>& repeat) {
            Vec3 counts = {repeat[0], repeat[1], repeat[2]};
            const bool isChanged =
                fields::vector("Repeat", counts, {0.05, copyCount, "%.0f"}, "The number of copies along each axis");
            for (int axis = 0; axis < 3; ++axis) repeat[axis] = static_cast<int>(counts[axis]);
            return isChanged;
        });
        if (node_.repeat != Node().repeat) vector("Spacing", &Node::spacing, lengthDial(session_, anyNumber));
        bind("Radial");
        field<int>(&Node::radial, [](int& radial) {
            return fields::count("Radial", radial, 1, maxCopies,
                                 "The number of copies around the origin of its group, or of the scene");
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
