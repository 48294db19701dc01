#include "studio/editor/session.h"

#include <algorithm>

#include "expression/key_edits.h"
#include "scene/animation/formula.h"
#include "scene/animation/keyframes.h"
#include "scene/animation/pose.h"
#include "scene/mesh/mesh_file.h"
#include "scene/path/presets.h"
#include "studio/failure.h"

namespace kiln::editor {

Session::Session(const DeviceChoice& device, LoadOptions load)
    : history_(nullptr), code_{.load = std::move(load)}, picker_(device) {
    start({}, {});
}

void Session::start(Document document, const std::filesystem::path& file) {
    code_.origin = file;
    importer_ = {};
    if (std::optional<Nodes> nodes = importer_.import(document.nodes, code_)) document.nodes = std::move(*nodes);
    auto flat = std::make_shared<const FlatScene>(flatten(document));
    settings.lastBlend = 0;
    settings.showsSection = false;
    time_ = 0;
    settings.showsTimeline = isAnimated(document);
    const Camera overEmptyGround = {.position = {3.5, 3.5, 6}, .target = {0, 0.5, 0}, .fov = 35};
    viewpoint.set(document.camera.value_or(overEmptyGround));
    if (!document.camera) viewpoint.frame(flat->shapeBounds);
    history_ = History(std::make_shared<const Document>(std::move(document)));
    scene_ = {};
    show(posed(history_.now().document), std::move(flat));
}

void Session::reloadCode(const std::filesystem::path& file) {
    code_.origin = file;
    importer_ = {};
    shownVersion_.reset();
    refresh();
    loadCode();
    loadEnvironment();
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

void Session::loadEnvironment() {
    environmentErrors_ = attempt([&] { scene_.environment = scene::loadEnvironment(document(), code_); }).diagnostics;
    if (!environmentErrors_.empty()) scene_.environment = presetEnvironment(Preset::Plain);
}

std::vector<Diagnostic> Session::errors() const {
    std::vector<Diagnostic> all = codeErrors_;
    all.insert(all.end(), environmentErrors_.begin(), environmentErrors_.end());
    all.insert(all.end(), importer_.errors().begin(), importer_.errors().end());
    if (!fault_.empty()) all.push_back({Severity::Error, fault_});
    return all;
}

std::vector<std::filesystem::path> Session::files() const {
    std::vector<std::filesystem::path> all = codeFiles_;
    all.insert(all.end(), importer_.files().begin(), importer_.files().end());
    if (document().environment && !document().environment->file.empty())
        all.push_back(code_.origin.parent_path() / document().environment->file);
    return all;
}

std::shared_ptr<const Document> Session::posed(std::shared_ptr<const Document> document) {
    fault_.clear();
    if (std::optional<Nodes> nodes = importer_.import(document->nodes, code_)) {
        Document complete = *document;
        complete.nodes = std::move(*nodes);
        document = std::make_shared<const Document>(std::move(complete));
    }
    if (!hasFormulas(*document)) return document;
    Pose pose = posedAt(*document, time_);
    fault_ = std::move(pose.fault);
    return std::make_shared<const Document>(std::move(pose.document));
}

std::shared_ptr<const FlatScene> Session::flattened(const Document& next, const Selection& selected) const {
    return std::make_shared<const FlatScene>(reflatten(*scene_.flat, document(), next, selected));
}

void Session::show(std::shared_ptr<const Document> next, std::shared_ptr<const FlatScene> flat) {
    const bool hasSameCode = scene_.flat && scene_.flat->code == flat->code;
    const bool hasSameMap = scene_.flat && hasSameEnvironmentMap(document(), *next);
    scene_.flat = std::move(flat);
    scene_.document = std::move(next);
    if (!hasSameCode) loadCode();
    if (!hasSameMap) loadEnvironment();
    shownVersion_ = history_.now().document;
    if (!history_.hasProposal()) committed_ = scene_.document;
    selected_ = outermost(document(), selection());
    if (!isSelected(selection(), activeId_)) activeId_ = selected_.empty() ? 0 : selected_.back().node->id;
    active_ = findNode(document(), activeId_);
}

void Session::refresh() {
    const History::Version& now = history_.now();
    const bool isPosed = now.document == shownVersion_;
    const std::shared_ptr<const Document> next = isPosed ? scene_.document : posed(now.document);
    show(next, isPosed && now.selection == scene_.flat->selected ? scene_.flat : flattened(*next, now.selection));
}

bool Session::looksThroughCamera() const {
    const std::optional<Camera>& saved = document().camera;
    const Camera& view = viewpoint.camera();
    return saved &&
           glm::distance(saved->position, view.position) + glm::distance(saved->target, view.target) < 10 * minLength;
}

InspectionAids Session::inspection() const {
    InspectionAids wanted;
    if (settings.marksThinPlaces) wanted.thinLimit = settings.thinMillimetres / millimetresIn(document().unit);
    if (!settings.showsSection) return wanted;
    const auto axis = static_cast<int>(settings.sectionAxis);
    const double side = camera().position[axis] >= settings.sectionOffset ? 1 : -1;
    wanted.section[axis] = side;
    wanted.section.w = side * settings.sectionOffset;
    return wanted;
}

void Session::setTime(double time) {
    time = roundedKeyTime(time);
    if (std::exchange(time_, time) == time) return;
    const bool follows = looksThroughCamera() && !document().camera->formulas.empty();
    if (hasFormulas(document())) shownVersion_.reset();
    refresh();
    if (follows) viewpoint.set(*document().camera);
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
    if (settings.startsKeys || hasFormulas(draft.document)) {
        KeyedEdit edit = keyed(*committed_, std::move(draft.document), time_, settings.startsKeys);
        if (!edit.heldKey.empty())
            notice = fmt::format(R"("{}" follows an expression; click its field to change that)", edit.heldKey);
        draft.document = std::move(edit.document);
    }
    proposeExactly(std::move(draft));
}

void Session::proposeExactly(Draft draft) {
    const auto next = posed(std::make_shared<const Document>(std::move(draft.document)));
    auto flat = flattened(*next, draft.selection);
    history_.propose({next, std::move(draft.selection)});
    show(next, std::move(flat));
}

void Session::commit() {
    if (!history_.hasProposal()) return;
    if (const std::optional<Placed> before = findNode(*committed_, activeId_);
        before && active_ && before->node->blend != active_->node->blend)
        settings.lastBlend = active_->node->blend * active_->outer.distanceScale;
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
