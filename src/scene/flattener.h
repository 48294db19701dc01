#pragma once

#include <map>

#include "scene/geometry.h"
#include "scene/shapes/warps.h"

namespace kiln::scene {

size_t copyCountOf(const Node& node);

// A warp round a shape.
struct PlacedWarp {
    Warp warp;
    // Into the space of the warp round this one, or the world.
    Affine outerFromWarp;
    // Context::least and Context::greatest just outside it.
    double least = 1;
    double greatest = 1;
};

// What a node takes from the groups around it.
struct Context {
    // Within warps, it leads only as far as the innermost.
    Affine worldFromLocal;
    // The products of the least and of the greatest scale factors.
    double least = 1;
    double greatest = 1;
    // Blends and nothing else can put the surface where a shape's own distance is as much as this.
    double bulge = 0;
    // The sum of the shells.
    double walls = 0;
    Finish finish;
    bool cuts = false;
    // An odd number of subtractions make it a hole.
    bool isHole = false;
    // It is not a solid, so the editor shows it as a ghost when it is selected.
    bool isGhost = false;
    double chamfer = 0;
    // The outermost first.
    std::vector<PlacedWarp> warps;

    static Context outermost(Unit unit);
    // But for its place.
    Context inside(const Node& node, const std::vector<NodeId>& selected) const;
    // Inside the node's own warps too.
    Context warpedBy(const Node& node) const;
};

// The way to a record from the top of the scene: each node, and which of its copies.
using Lineage = std::vector<std::pair<const Node*, size_t>>;

// Turns nodes into steps and records.
class Flattener {
public:
    // `flat` may be for a part of a scene, which comes after this many records and spans.
    explicit Flattener(FlatScene& flat, size_t recordsBefore = 0, size_t spansBefore = 0)
        : flat_(flat), recordsBefore_(recordsBefore), spansBefore_(spansBefore) {}

    void addList(const Nodes& nodes, Context context);
    // Its list begins at step `listStart`, and has this NodeSpan::bulge.
    void addNode(const Node& node, const Context& outer, size_t listStart, double bulge);

    std::vector<NodeSpan> spans;
    // If it is set, it gets one for each record.
    std::vector<Lineage>* lineages = nullptr;

private:
    size_t stepCount() const { return recordsBefore_ + flat_.steps.size(); }
    uint32_t recordCount() const { return recordsBefore_ + flat_.records.size(); }
    void addCopies(const Node& node, const Context& outer, size_t listStart);
    void addCopy(const Node& node, const Context& context, uint32_t how, double blend, size_t listStart);
    void addWarped(const Node& node, const Context& context, uint32_t how, double blend, size_t listStart);
    void addShape(const Node& node, const Context& context, uint32_t how, double blend);
    void close(uint32_t how, double blend, double shell);
    void add(uint32_t how, const Record& record, const Finish& finish, const Footprint& footprint, float radius);
    Geometry placedGeometry(const Node& node, const Context& context);
    size_t rowOf(const std::shared_ptr<const ShapeTable>& table);
    void addModifiers(double chamfer, const Context& context, const Affine& formFromInner, double least);
    uint32_t codeNumberOf(const Node& node);

    FlatScene& flat_;
    size_t recordsBefore_;
    size_t spansBefore_;
    // Of the nodes that have polygons or tables, for their copies.
    std::map<const Node*, Geometry> geometries_;
    std::map<const ShapeTable*, size_t> firstRows_;
    size_t tableRows_ = 0;
    Lineage lineage_;
};

}  // namespace kiln::scene
