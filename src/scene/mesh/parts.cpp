#include "scene/mesh/parts.h"

#include <algorithm>
#include <span>

#include "core/named.h"
#include "core/text.h"
#include "scene/shapes/warps.h"

namespace kiln::scene {
namespace {

// `warped` is the innermost group round these nodes that has a warp.
void findParts(const Nodes& nodes, const Node* warped, std::vector<const Node*>& parts, const Reporter& report) {
    for (const NodePtr& node : nodes) {
        if (node->hidden) continue;
        if (node->op != Op::Add) {
            if (node->part) report(warning(R"("{}" is not a solid, so it is not exported as a part)", labelOf(*node)));
            continue;
        }
        if (node->part && warped)
            fail(R"(the part "{}" is inside "{}", which is tapered, twisted or bent as a whole; make that the part)",
                 labelOf(*node), labelOf(*warped));
        if (node->part) parts.push_back(node.get());
        findParts(node->children, isWarped(*node) ? node.get() : warped, parts, report);
    }
}

// With the solids whose nearest part is `part`, which is null for those in none. Empty if there are no such solids.
Nodes nodesOfPart(const Nodes& nodes, const Node* part, const Node* around) {
    Nodes kept;
    bool hasSolid = false;
    for (const NodePtr& node : nodes) {
        if (node->hidden) continue;
        if (node->op != Op::Add) {
            kept.push_back(node);
            continue;
        }
        const Node* nearest = node->part ? node.get() : around;
        Node own = *node;
        own.children = nodesOfPart(node->children, part, nearest);
        if (node->shape == Shape::Group ? own.children.empty() : nearest != part) continue;
        kept.push_back(std::make_shared<const Node>(std::move(own)));
        hasSolid = true;
    }
    return hasSolid ? kept : Nodes();
}

// Of the triangles that lie in the plane at this height.
double areaAtHeight(const Mesh& mesh, double height, double slack) {
    double area = 0;
    for (const Triangle& corners : mesh.triangles) {
        if (std::ranges::all_of(corners,
                                [&](uint32_t vertex) { return std::abs(mesh.positions[vertex].y - height) < slack; }))
            area += std::abs(mesh.areaOf(corners).y);
    }
    return area;
}

}  // namespace

std::vector<Part> partsOf(const Scene& scene, const std::vector<std::string>& wanted, const Reporter& report) {
    std::vector<const Node*> nodes;
    findParts(scene.document->nodes, nullptr, nodes, report);
    if (nodes.empty() && !wanted.empty()) fail(R"(the scene has no parts; give a node "part": true)");
    if (nodes.empty()) return {{"", scene}};
    nodes.push_back(nullptr);
    std::vector<Part> parts;
    for (const Node* node : nodes) {
        Document document = *scene.document;
        document.nodes = nodesOfPart(document.nodes, node, nullptr);
        if (document.nodes.empty()) continue;
        const std::string label = node ? labelOf(*node) : "rest";
        std::string name = label;
        for (int number = 2; findNamed(parts, name); ++number) name = fmt::format("{} {}", label, number);
        parts.push_back({name, revised(scene, std::move(document))});
    }
    for (const std::string& name : wanted) {
        if (!findNamed(parts, name)) fail("no part is named '{}'{}", name, suggestion(name, namesOf(parts)));
    }
    std::erase_if(parts,
                  [&](const Part& part) { return !wanted.empty() && std::ranges::count(wanted, part.name) == 0; });
    return parts;
}

std::vector<std::string> namesOf(const std::vector<Part>& parts) {
    std::vector<std::string> names;
    names.reserve(parts.size());
    for (const Part& part : parts) names.push_back(part.name);
    return names;
}

void standOnBed(std::span<Mesh> meshes, double gap) {
    double left = 0;
    for (Mesh& mesh : meshes) {
        const Box box = boundsOf(mesh);
        const double slack = 1e-3 * box.size().y;
        const bool turnsOver = areaAtHeight(mesh, box.high.y, slack) >
                               1.5 * areaAtHeight(mesh, box.low.y, slack) + 1e-3 * box.size().x * box.size().z;
        const Vec3 factors = turnsOver ? Vec3(1, -1, -1) : Vec3(1);
        const Vec3 origin = {box.low.x - left, turnsOver ? box.high.y : box.low.y, turnsOver ? box.low.z : box.high.z};
        for (glm::vec3& position : mesh.positions) position = (Vec3(position) - origin) * factors;
        left += box.size().x + gap;
    }
}

}  // namespace kiln::scene
