#include "studio/editor/commands.h"

#include <algorithm>

#include "scene/shapes/read_mesh.h"
#include "studio/editor/forms.h"
#include "studio/editor/place_tool.h"

namespace kiln::editor {
namespace {

using Commands = std::vector<Command>;

constexpr int ctrl = KMOD_CTRL;
constexpr int shift = KMOD_SHIFT;
constexpr int alt = KMOD_ALT;

Selection nodesWhere(const Document& document, const std::function<bool(const Placed&)>& isWanted) {
    std::vector<NodeId> ids;
    forEachNode(document, [&](const Placed& placed) {
        if (isWanted(placed)) ids.push_back(placed.node->id);
        return true;
    });
    return selectionOf(std::move(ids));
}

// The outermost nodes that are not selected, and hold nothing that is.
void findUnselected(const Nodes& nodes, const Selection& selection, std::vector<NodeId>& found) {
    const auto holdsSelected = [&](const Node& node) {
        return !outermost({.nodes = node.children}, selection).empty();
    };
    for (const NodePtr& node : nodes) {
        if (node->hidden || isSelected(selection, node->id)) continue;
        if (!node->children.empty() && holdsSelected(*node)) {
            findUnselected(node->children, selection, found);
        } else {
            found.push_back(node->id);
        }
    }
}

Selection unselected(const Document& document, const Selection& selection) {
    std::vector<NodeId> ids;
    findUnselected(document.nodes, selection, ids);
    return selectionOf(std::move(ids));
}

Document withHidden(const Document& document, const Selection& nodes, bool isHidden) {
    return changed(document, nodes, [&](Node& node) { node.hidden = isHidden; });
}

void frameSelection(Session& session) {
    Box box;
    for (const Placed& placed : session.selected()) box.include(worldBounds(placed));
    session.viewpoint.frame(box.isEmpty() ? session.scene().flat->shapeBounds : box);
}

// It starts through the middle of the scene, and as square on to the view as it can be.
void toggleSection(Session& session) {
    Settings& settings = session.settings;
    settings.showsSection = !settings.showsSection;
    const Vec3 sight = glm::abs(session.projection().forward());
    const int axis = sight.x == largest(sight) ? 0 : sight.y == largest(sight) ? 1 : 2;
    const Box& box = session.scene().flat->shapeBounds;
    settings.sectionAxis = static_cast<Axis>(axis);
    settings.sectionOffset = box.isEmpty() ? 0 : tidied(box.centre())[axis];
}

Command toggling(const char* label, Key key, bool& flag) {
    return {{}, label, {key}, [&flag] { flag = !flag; }, nullptr, [&flag] { return flag; }};
}

Commands fileCommands(const Workbench& bench) {
    Filing& filing = bench.filing;
    const auto exporting = [&](ExportKind kind) { return [&bench, kind] { bench.showExport(kind); }; };
    return {
        {{}, "New", {{SDLK_n, ctrl}}, [&] { filing.startNew(); }},
        {{}, "Open…", {{SDLK_o, ctrl}}, [&] { filing.open(); }},
        {{}, "Save", {{SDLK_s, ctrl}}, [&] { filing.save(); }},
        {{}, "Save as…", {{SDLK_s, ctrl | shift}}, [&] { filing.saveAs(); }},
        {},
        {{}, "Export a mesh…", {{SDLK_e, ctrl}}, exporting(ExportKind::Mesh)},
        {{}, "Export a picture…", {{SDLK_F12}}, exporting(ExportKind::Picture)},
        {{}, "Export a video…", {{SDLK_F12, ctrl}}, exporting(ExportKind::Turntable)},
        {{}, "Export a shader…", {{SDLK_e, ctrl | shift}}, exporting(ExportKind::Shader)},
        {},
        {{}, "Quit", {{SDLK_q, ctrl}}, bench.close},
    };
}

Commands editCommands(const Workbench& bench) {
    Session& s = bench.session;
    const auto hasSelection = [&] { return !s.selection().empty(); };
    const auto copy = [&] { ImGui::SetClipboardText(copiedText(s.document(), s.selection()).c_str()); };
    const auto remove = [&] { s.apply(Draft{removed(s.document(), s.selection())}); };
    const auto cut = [=] {
        copy();
        remove();
    };
    const auto paste = [&] {
        const char* text = ImGui::GetClipboardText();
        s.apply(pasted(s.document(), text ? text : ""));
    };
    const auto duplicate = [&] {
        s.propose(duplicated(s.document(), s.selection()));
        bench.tools.startTransform(Transform::Move);
    };
    return {
        {{}, "Undo", {{SDLK_z, ctrl}}, [&] { s.undo(); }, [&] { return s.history().canUndo(); }},
        {{},
         "Redo",
         {{SDLK_z, ctrl | shift}, {SDLK_y, ctrl}},
         [&] { s.redo(); },
         [&] { return s.history().canRedo(); }},
        {},
        {{}, "Cut", {{SDLK_x, ctrl}}, cut, hasSelection},
        {{}, "Copy", {{SDLK_c, ctrl}}, copy, hasSelection},
        {{}, "Paste", {{SDLK_v, ctrl}}, paste},
        {{}, "Duplicate", {{SDLK_d, shift}, {SDLK_d, ctrl}}, duplicate, hasSelection},
        {{}, "Delete", {{SDLK_x}, {SDLK_DELETE}}, remove, hasSelection},
        {{}, "Rename", {{SDLK_F2}}, [&] { bench.outliner.rename(s.active()->node->id); }, hasSelection},
        {},
        {{}, "Add a shape…", {{SDLK_a, shift}}, bench.showAddMenu},
        toggling("Snap", {SDLK_TAB, shift}, s.settings.snaps),
        toggling("Local axes", {SDLK_COMMA}, s.settings.usesLocalAxes),
    };
}

Commands selectCommands(const Workbench& bench) {
    Session& s = bench.session;
    const auto isInGroup = [&] { return s.active() && s.active()->group != 0; };
    return {
        {{}, "All", {{SDLK_a}, {SDLK_a, ctrl}}, [&] { s.select(unselected(s.document(), {})); }},
        {{}, "None", {{SDLK_a, alt}}, [&] { s.select({}); }},
        {{}, "Invert", {{SDLK_i, ctrl}}, [&] { s.select(unselected(s.document(), s.selection())); }},
        {{}, "Its group", {{SDLK_LEFTBRACKET}}, [&] { s.select({s.active()->group}); }, isInGroup},
        {{}, "Search", {{SDLK_f, ctrl}}, [&] { bench.outliner.focusSearch(); }},
    };
}

Commands objectCommands(const Workbench& bench) {
    Session& s = bench.session;
    Tools& tools = bench.tools;
    const auto hasSelection = [&] { return !s.selection().empty(); };
    const auto transforming = [&](Transform transform) {
        return [&tools, transform] { tools.startTransform(transform); };
    };
    const auto resetting = [&](Vec3 Node::* member) {
        return [&s, member] {
            s.apply(changed(s.document(), s.selection(), [&](Node& node) { node.*member = Node().*member; }));
        };
    };
    const auto toggleVoid = [&] {
        if (tools.placing || !s.active()) {
            s.settings.placesVoids ^= true;
            return;
        }
        const Op op = s.active()->node->op == Op::Add ? Op::Subtract : Op::Add;
        s.apply(changed(s.document(), s.selection(), [&](Node& node) { node.op = op; }));
    };
    const auto showAll = [&] {
        const Selection hidden = nodesWhere(s.document(), [](const Placed& placed) { return placed.node->hidden; });
        s.apply(Draft{withHidden(s.document(), hidden, false), hidden});
    };
    const auto isolate = [&] { s.apply(withHidden(s.document(), unselected(s.document(), s.selection()), true)); };
    return {
        {{}, "Move", {{SDLK_g}}, transforming(Transform::Move), hasSelection},
        {{}, "Rotate", {{SDLK_r}}, transforming(Transform::Rotate), hasSelection},
        {{}, "Scale", {{SDLK_s}}, transforming(Transform::Scale), hasSelection},
        {{}, "Clear position", {{SDLK_g, alt}}, resetting(&Node::position), hasSelection},
        {{}, "Clear rotation", {{SDLK_r, alt}}, resetting(&Node::rotation), hasSelection},
        {{}, "Clear scale", {{SDLK_s, alt}}, resetting(&Node::scale), hasSelection},
        {},
        {{}, "Solid or void", {{SDLK_v}}, toggleVoid},
        {{}, "Group", {{SDLK_g, ctrl}}, [&] { s.apply(grouped(s.document(), s.selection())); }, hasSelection},
        {{},
         "Ungroup",
         {{SDLK_g, ctrl | shift}, {SDLK_g, ctrl | alt}},
         [&] { s.apply(ungrouped(s.document(), s.selection())); },
         hasSelection},
        {},
        {{}, "Align and distribute…", {{SDLK_l}}, bench.showArrangeMenu, [&] { return s.selected().size() > 1; }},
        {},
        {{}, "Hide", {{SDLK_h}}, [&] { s.apply(Draft{withHidden(s.document(), s.selection(), true)}); }, hasSelection},
        {{}, "Hide the rest", {{SDLK_h, shift}}, isolate, hasSelection},
        {{}, "Show all", {{SDLK_h, alt}}, showAll},
    };
}

Commands viewCommands(const Workbench& bench) {
    Session& s = bench.session;
    const auto from = [&](const char* label, SDL_Keycode digit, SDL_Keycode pad, int axis, int side) {
        const int modifiers = side > 0 ? 0 : ctrl;
        return Command{
            {}, label, {{digit, modifiers}, {pad, modifiers}}, [&s, axis, side] { s.viewpoint.lookFrom(axis, side); }};
    };
    const auto handles = [&](const char* label, SDL_Keycode key, Tool tool) {
        Tools& tools = bench.tools;
        return Command{{},
                       label,
                       {{key, shift}},
                       [&tools, tool] { tools.choose(tool); },
                       nullptr,
                       [&tools, tool] { return tools.tool == tool; }};
    };
    return {
        {{}, "Frame selection", {{SDLK_f}, {SDLK_KP_PERIOD}, {SDLK_PERIOD}}, [&] { frameSelection(s); }},
        {{}, "Frame all", {{SDLK_HOME}}, [&] { s.viewpoint.frame(s.scene().flat->shapeBounds); }},
        {},
        from("Front", SDLK_1, SDLK_KP_1, 2, 1),
        from("Back", SDLK_1, SDLK_KP_1, 2, -1),
        from("Right", SDLK_3, SDLK_KP_3, 0, 1),
        from("Left", SDLK_3, SDLK_KP_3, 0, -1),
        from("Top", SDLK_7, SDLK_KP_7, 1, 1),
        from("Bottom", SDLK_7, SDLK_KP_7, 1, -1),
        {{},
         "Orthographic",
         {{SDLK_5}, {SDLK_KP_5}},
         [&] { s.viewpoint.toggleOrthographic(); },
         nullptr,
         [&] { return s.viewpoint.camera().orthographic; }},
        {{},
         "Saved camera",
         {{SDLK_0}, {SDLK_KP_0}},
         [&] { s.viewpoint.set(*s.document().camera); },
         [&] { return s.document().camera.has_value(); }},
        {{}, "Save this view", {{SDLK_0, ctrl | alt}, {SDLK_KP_0, ctrl | alt}}, [&] { s.apply(withCameraOfView(s)); }},
        {},
        handles("Move handles", SDLK_g, Tool::Move),
        handles("Rotate handles", SDLK_r, Tool::Rotate),
        handles("Scale handles", SDLK_s, Tool::Scale),
        handles("Shape handles", SDLK_f, Tool::Faces),
        handles("Ruler", SDLK_m, Tool::Ruler),
        {{}, "Section", {{SDLK_c}}, [&] { toggleSection(s); }, nullptr, [&] { return s.settings.showsSection; }},
        toggling("Thin places", {SDLK_w}, s.settings.marksThinPlaces),
        toggling("Ghosts of voids", {SDLK_z, alt}, s.settings.showsGhosts),
        toggling("Rendered", {SDLK_z}, s.settings.isRendered),
        {{}, "Click to focus", {{SDLK_f, alt}}, [&] { bench.tools.isFocusing = true; }},
        {{}, "List of keys", {{SDLK_F1}}, bench.showKeys},
    };
}

Commands timeCommands(const Workbench& bench) {
    Session& s = bench.session;
    TimelinePanel& timeline = bench.timeline;
    const auto keyPlace = [&] {
        s.settings.showsTimeline = true;
        s.proposeExactly({withPlaceKeyed(s.document(), s.selection(), s.time()), s.selection()});
        s.commit();
    };
    Command autoKey = toggling("Auto-key", {SDLK_i, shift}, s.settings.startsKeys);
    autoKey.act = [&] { s.settings.showsTimeline |= s.settings.startsKeys ^= true; };
    return {
        toggling("Timeline", {SDLK_t}, s.settings.showsTimeline),
        autoKey,
        {{}, "Key the selection", {{SDLK_i}}, keyPlace, [&] { return !s.selection().empty(); }},
        {},
        {{}, "Play or pause", {{SDLK_SPACE}}, [&] { timeline.togglePlaying(); }},
        {{}, "To the start", {{SDLK_LEFT, shift}}, [&] { timeline.seek(0); }},
        {{}, "Previous frame", {{SDLK_LEFT}}, [&] { timeline.step(-1); }},
        {{}, "Next frame", {{SDLK_RIGHT}}, [&] { timeline.step(1); }},
        {{}, "Previous key", {{SDLK_DOWN}}, [&] { timeline.goToKey(-1); }},
        {{}, "Next key", {{SDLK_UP}}, [&] { timeline.goToKey(1); }},
    };
}

}  // namespace

std::string Command::shortcut() const {
    return keys.empty() ? "" : ui::Shortcut{keys[0].code, keys[0].modifiers}.keys();
}

std::vector<Command> allCommands(const Workbench& bench) {
    Commands all;
    int menu = 0;
    for (const auto make : {fileCommands, editCommands, selectCommands, objectCommands, viewCommands, timeCommands}) {
        for (Command& command : make(bench)) {
            command.menu = static_cast<Menu>(menu);
            if (!command.isEnabled) command.isEnabled = Command().isEnabled;
            all.push_back(std::move(command));
        }
        ++menu;
    }
    return all;
}

const Command* commandFor(const std::vector<Command>& commands, const KeyPress& press) {
    // Of all keys, only those of undo and redo are worth holding down.
    const bool mayRepeat = (press.modifiers & ctrl) != 0 && (press.key == SDLK_z || press.key == SDLK_y);
    if (!press.isDown || (press.isRepeat && !mayRepeat)) return nullptr;
    const auto matches = [&](const Key& key) { return key.code == press.key && key.modifiers == press.modifiers; };
    const auto found = std::ranges::find_if(
        commands, [&](const Command& command) { return std::ranges::any_of(command.keys, matches); });
    return found != commands.end() && found->isEnabled() ? &*found : nullptr;
}

std::optional<Shape> shapeOfFile(const std::filesystem::path& file) {
    const std::string extension = extensionOf(file);
    if (extension == ".metal" || extension == ".glsl" || extension == ".frag") return Shape::Code;
    return isMeshPath(file)      ? std::optional(Shape::Mesh)
           : extension == ".svg" ? std::optional(Shape::Svg)
                                 : std::nullopt;
}

void addShapeFile(Session& session, const std::filesystem::path& file) {
    Node node = newShape(shapeOfFile(file).value_or(Shape::Code), sizeToSuit(session.viewpoint));
    node.name = file.stem();
    node.file = file.lexically_relative(session.codeOptions().origin.parent_path());
    node.bounds = {Vec3(-1), Vec3(1)};
    if (node.shape == Shape::Svg) node.position.y = node.height / 2;
    session.apply(added(session.document(), {sealed(node)}));
    // It comes at its own size and place.
    if (node.shape == Shape::Mesh) frameSelection(session);
}

void askForShapeFile(Session& session, Prompts& prompts) {
    prompts.path = {"Add a shape from an SVG, a mesh or a distance function",
                    "Add",
                    session.codeOptions().origin.parent_path() / "",
                    {".svg", ".stl", ".obj", ".glb", ".3mf", ".metal", ".glsl", ".frag"},
                    [&session](const std::filesystem::path& file) { addShapeFile(session, file); }};
}

}  // namespace kiln::editor
