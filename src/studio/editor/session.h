#pragma once

#include "scene/edit/history.h"
#include "scene/edit/transforms.h"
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
};

// The document being edited, with its history and selection, and how it is being looked at. It needs no window.
class Session {
public:
    Session(const DeviceChoice& device, LoadOptions load);

    // Forgets the history, and looks through the document's camera. Code is found beside `file`.
    void start(Document document, const std::filesystem::path& file);
    // Reads the code of shapes again, from beside `file`.
    void reloadCode(const std::filesystem::path& file);

    const Document& document() const { return *scene_.document; }
    const Scene& scene() const { return scene_; }
    const CodeOptions& codeOptions() const { return code_; }
    // Why the code of a shape does not load. Such shapes show as their bounds.
    const std::vector<Diagnostic>& codeErrors() const { return codeErrors_; }
    const std::vector<std::filesystem::path>& codeFiles() const { return codeFiles_; }
    const History& history() const { return history_; }

    const Selection& selection() const { return history_.now().selection; }
    // The outermost of it.
    const std::vector<Placed>& selected() const { return selected_; }
    // The selected node that was chosen last. Its properties show, and its axes are the local ones.
    const std::optional<Placed>& active() const { return active_; }
    void select(Selection selection, NodeId active = 0);
    void toggle(NodeId id);

    // Shows a version that commit() will make one step of undo. Fails, changing nothing, if it passes a limit.
    void propose(Draft draft);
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
    std::vector<Hit> pick(const std::vector<Vec2>& places) { return picker_.pick(scene_, projection(), places); }

    Viewpoint viewpoint;
    Settings settings;

private:
    void show(std::shared_ptr<const FlatScene> flat);
    void refresh();
    void loadCode();

    History history_;
    CodeOptions code_;
    Scene scene_;
    Selection shownSelection_;
    std::vector<Diagnostic> codeErrors_;
    std::vector<std::filesystem::path> codeFiles_;
    std::vector<Placed> selected_;
    NodeId activeId_ = 0;
    std::optional<Placed> active_;
    Picker picker_;
};

}  // namespace kiln::editor
