#pragma once

#include "scene/edit/history.h"
#include "scene/edit/transforms.h"
#include "scene/scene_source.h"
#include "scene/shapes/imports.h"
#include "studio/editor/picker.h"
#include "studio/editor/viewpoint.h"

namespace kiln::editor {

struct Settings {
    bool usesLocalAxes = false;
    // Holding Ctrl does the opposite.
    bool snaps = false;
    double snapStep = 0.1;
    bool placesVoids = false;
    // Otherwise only selected voids show.
    bool showsGhosts = true;
    // The view is path-traced.
    bool isRendered = false;
    bool showsTimeline = false;
    // Auto-key: a number that has no keys gets its first when it is changed.
    bool startsKeys = false;
    // New shapes get the blend that was set last.
    double lastBlend = 0;
    // The side of the plane that the camera is on is cut away.
    bool showsSection = false;
    Axis sectionAxis = Axis::Z;
    double sectionOffset = 0;
    bool marksThinPlaces = false;
    // In millimetres: two lines from a common nozzle.
    double thinMillimetres = 0.8;
};

// The document being edited, with its history and selection, and how it is being looked at. It needs no window.
class Session {
public:
    Session(const DeviceChoice& device, LoadOptions load);

    // Forgets the history, and looks through the document's camera. Code is found beside `file`.
    void start(Document document, const std::filesystem::path& file);
    // Reads the files of shapes and the environment again, from beside `file`.
    void reloadCode(const std::filesystem::path& file);

    // Posed at time().
    const Document& document() const { return *scene_.document; }
    const Scene& scene() const { return scene_; }
    const CodeOptions& codeOptions() const { return code_; }
    // Why the font or the file of a shape or the environment does not load, or a value is beyond its limits at this
    // time. Such shapes show as their bounds, and such an environment is plain.
    std::vector<Diagnostic> errors() const;
    // Those that the document names.
    std::vector<std::filesystem::path> files() const;
    const History& history() const { return history_; }

    const Selection& selection() const { return history_.now().selection; }
    // The outermost of it.
    const std::vector<Placed>& selected() const { return selected_; }
    // The selected node that was chosen last. Its properties show, and its axes are the local ones.
    const std::optional<Placed>& active() const { return active_; }
    void select(Selection selection, NodeId active = 0);
    void toggle(NodeId id);

    double time() const { return time_; }
    // A view through the scene's camera follows that.
    void setTime(double time);
    bool looksThroughCamera() const;

    // Shows a version that commit() will make one step of undo. A changed number that has keys gets one at time().
    // Fails, changing nothing, if it passes a limit.
    void propose(Draft draft);
    // The same for a version whose formulas are right, whatever its numbers are.
    void proposeExactly(Draft draft);
    void propose(Document document) { propose({std::move(document), selection()}); }
    void commit();
    void cancel();
    void undo();
    void redo();
    template <typename Edit>
    void apply(Edit edit) {
        propose(std::move(edit));
        commit();
    }

    Camera camera() const { return viewpoint.cameraBefore(scene_.flat->bounds); }
    Projection projection() const { return {camera(), viewpoint.size}; }
    InspectionAids inspection() const;
    std::vector<Hit> pick(const std::vector<Vec2>& places) {
        return picker_.pick(scene_, projection(), places, inspection().section);
    }
    Sample sampleAt(const Vec3& point, double width) { return picker_.sample(scene_, point, width); }

    Viewpoint viewpoint;
    Settings settings;
    // Of the active curve.
    size_t chosenPoint = 0;
    // News for the user.
    std::optional<std::string> notice;

private:
    std::shared_ptr<const Document> posed(std::shared_ptr<const Document> document);
    std::shared_ptr<const FlatScene> flattened(const Document& next, const Selection& selected) const;
    void show(std::shared_ptr<const Document> next, std::shared_ptr<const FlatScene> flat);
    void refresh();
    void loadCode();
    void loadEnvironment();

    History history_;
    CodeOptions code_;
    Scene scene_;
    double time_ = 0;
    // The version that scene_ shows, and the last to be committed, posed.
    std::shared_ptr<const Document> shownVersion_;
    std::shared_ptr<const Document> committed_;
    std::string fault_;
    Importer importer_;
    std::vector<Diagnostic> environmentErrors_;
    std::vector<Diagnostic> codeErrors_;
    std::vector<std::filesystem::path> codeFiles_;
    std::vector<Placed> selected_;
    NodeId activeId_ = 0;
    std::optional<Placed> active_;
    Picker picker_;
};

}  // namespace kiln::editor
