#include "studio/editor/session.h"

#include <algorithm>

#include "studio/failure.h"

namespace kiln::editor {

Session::Session(const DeviceChoice& device, LoadOptions load)
    : history_(nullptr), code_{.load = std::move(load)}, picker_(device) {
    start({}, {});
}

void Session::start(Document document, const std::filesystem::path& file) {
    auto flat = std::make_shared<const FlatScene>(flatten(document));
    const Camera overEmptyGround = {.position = {3.5, 3.5, 6}, .target = {0, 0.5, 0}, .fov = 35};
    viewpoint.set(document.camera.value_or(overEmptyGround));
    if (!document.camera) viewpoint.frame(flat->shapeBounds);
    history_ = History(std::make_shared<const Document>(std::move(document)));
    code_.origin = file;
    scene_ = {};
    show(std::move(flat));
}

void Session::reloadCode(const std::filesystem::path& file) {
    code_.origin = file;
    loadCode();
}

void Session::loadCode() {
    const std::vector<CodeReference>& references = scene_.flat->code;
    ShapeCode code;
    codeErrors_ = attempt([&] {
                      code = loadShapeCode(references, code_);
                      if (!references.empty()) compileTask(Task::Prune, code);
                  }).diagnostics;
    codeFiles_ = code.files;
    for (const CodeReference& reference : references) codeFiles_.push_back(code_.origin.parent_path() / reference.file);
    scene_.code = std::make_shared<const ShapeCode>(codeErrors_.empty() ? std::move(code) : loadShapeCode({}, {}));
}

void Session::show(std::shared_ptr<const FlatScene> flat) {
    const bool hasSameCode = scene_.flat && scene_.flat->code == flat->code;
    scene_.flat = std::move(flat);
    scene_.document = history_.now().document;
    if (!hasSameCode) loadCode();
    shownSelection_ = selection();
    selected_ = outermost(document(), selection());
    if (!isSelected(selection(), activeId_)) activeId_ = selected_.empty() ? 0 : selected_.back().node->id;
    active_ = findNode(document(), activeId_);
}

void Session::refresh() {
    const History::Version& now = history_.now();
    const bool isShown = now.document == scene_.document && now.selection == shownSelection_;
    show(isShown ? scene_.flat : std::make_shared<const FlatScene>(flatten(*now.document, now.selection)));
}

void Session::select(Selection selection, NodeId active) {
    history_.select(std::move(selection));
    if (active != 0) activeId_ = active;
    refresh();
}

void Session::toggle(NodeId id) {
    Selection ids = selection();
    if (std::erase(ids, id) == 0) ids.push_back(id);
    select(selectionOf(std::move(ids)), id);
}

void Session::propose(Draft draft) {
    if (draft.selection == selection() && isSame(draft.document, document())) return;
    auto flat = std::make_shared<const FlatScene>(flatten(draft.document, draft.selection));
    history_.propose({std::make_shared<const Document>(std::move(draft.document)), std::move(draft.selection)});
    show(std::move(flat));
}

void Session::commit() {
    if (!history_.hasProposal()) return;
    history_.commit();
    refresh();
}

void Session::cancel() {
    history_.cancel();
    refresh();
}

void Session::undo() {
    history_.undo();
    refresh();
}

void Session::redo() {
    history_.redo();
    refresh();
}

}  // namespace kiln::editor
