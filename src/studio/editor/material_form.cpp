#include "studio/editor/forms.h"
#include "studio/editor/swatches.h"

namespace kiln::editor {
namespace {

class MaterialForm {
public:
    explicit MaterialForm(const Session& session) : session_(session), node_(*session.active()->node) {}

    std::optional<Document> draw() {
        scene::Color color = inherited(&Node::color, defaultColor);
        if (const MaterialPreset* preset = drawSwatches(color)) {
            const Box box = worldBounds(*session_.active());
            const double thickness = box.isEmpty() ? 1 : std::max(smallest(box.size()), minLength);
            change_ = [preset, thickness](Node& node) { applyMaterial(node, *preset, thickness); };
        }
        drawColor(color);
        number("Roughness", "roughness", &Node::roughness, defaultRoughness);
        number("Metalness", "metalness", &Node::metalness, 0);
        number("Specular", "specular", &Node::specular, 1, "The strength of reflections. 0 is purely diffuse.");
        number("Coat", "coat", &Node::coat, 0, "A layer of clear varnish");
        number("Emission", "emission", &Node::emission, 0, "The brightness of its glow, as a multiple of its colour",
               {0.05, notNegative, "%.2f"});
        number("Glass", "transmission", &Node::transmission, 0,
               "Transmission: with 1, all the light that enters goes through");
        number("IOR", "ior", &Node::ior, defaultIor, "The index of refraction: 1.33 for water, 2.42 for diamond",
               {0.004, refraction, "%.2f"});
        const double absorption = inherited(&Node::absorption, defaultAbsorption(session_.document().unit));
        if (inherited(&Node::transmission, 0.0) > 0) {
            number("Absorption", "absorption", &Node::absorption, absorption,
                   "How strongly glass tints light, per unit of thickness", {0.001 + absorption / 200, notNegative});
        }
        if (!change_) return std::nullopt;
        return changed(session_.document(), session_.selection(), change_);
    }

private:
    // The member of the nearest node that has one: this, or a group around it.
    template <typename Value>
    Value inherited(std::optional<Value> Node::* member, Value usual) const {
        for (auto at = session_.active(); at; at = findNode(session_.document(), at->group)) {
            if (const std::optional<Value>& value = (*at->node).*member) return *value;
            if (at->group == 0) break;
        }
        return usual;
    }

    void drawColor(scene::Color color) {
        fields::bindNext({Owner::Kind::Node}, node_.formulas, "color");
        if (fields::color("Colour", color, ImGui::GetFrameHeight() + 4))
            change_ = [color](Node& node) { node.color = color; };
        ImGui::SameLine(0, 4);
        ImGui::BeginDisabled(!hasMaterial(node_));
        if (ui::iconButton("clear", ui::Icon::Reset,
                           "Use the group's material. A void then keeps the material of what it cuts."))
            change_ = clearMaterial;
        ImGui::EndDisabled();
    }

    void number(const char* name, std::string_view key, std::optional<double> Node::* member, double usual,
                std::string_view tip = {}, const fields::Dial& dial = fields::shareDial) {
        fields::bindNext({Owner::Kind::Node}, node_.formulas, std::string(key));
        double value = inherited(member, usual);
        if (fields::number(name, value, dial, tip)) change_ = [member, value](Node& node) { node.*member = value; };
    }

    const Session& session_;
    const Node& node_;
    std::function<void(Node&)> change_;
};

}  // namespace

std::optional<Document> drawMaterialForm(const Session& session) {
    if (session.active()) return MaterialForm(session).draw();
    ui::note("Click a shape in the view or in the list to give it a material.");
    return std::nullopt;
}

}  // namespace kiln::editor
