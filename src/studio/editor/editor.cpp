#include "studio/editor/editor.h"

#include <imgui_internal.h>

#include "studio/control_places.h"
#include "studio/editor/bars.h"
#include "studio/editor/dialogs.h"
#include "studio/editor/forms.h"
#include "studio/editor/formula_form.h"
#include "studio/editor/menus.h"
#include "studio/editor/view_panel.h"

namespace kiln {
namespace editor {
namespace {

constexpr float statusHeight = 26;
constexpr float menusWidth = 420;
// Of the side panel, until the divider is dragged.
constexpr float usualOutlinerShare = 0.32F;
constexpr ImGuiWindowFlags bar = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;

struct Layout {
    Layout(float outlinerShare, float timelineHeight, bool isInspecting) : view{{0, 0}, ImGui::GetIO().DisplaySize} {
        status = view.takeBottom(statusHeight);
        form = view.takeRight(theme::sidePanelWidth);
        outliner = form.takeTop(std::round(form.size.y * outlinerShare));
        divider = form.takeTop(6);
        tabs = form.takeTop(38);
        settings = view.takeTop(theme::barHeight);
        menus = settings.takeLeft(menusWidth);
        toolbar = view.takeLeft(toolbarWidth);
        timeline = view.takeBottom(timelineHeight);
        inspection = view.takeBottom(isInspecting ? theme::barHeight : 0);
    }

    ui::Area view, status, form, outliner, divider, tabs, settings, menus, toolbar, timeline, inspection;
};

// Lays out the window, and carries out what its panels and keys ask for.
class Editor {
public:
    Editor(const EditorOptions& options, Session& session, Prompts& prompts, Filing& filing, Reporter report)
        : report_(std::move(report)),
          controlsFile_(options.controlsFile),
          session_(session),
          prompts_(prompts),
          filing_(filing),
          window_(options.window, "`kiln render` and `kiln mesh` work on scenes without one"),
          pictures_(window_, options.device, options.logsFrames),
          exports_(session, options.device) {
        ImGui::GetIO().ConfigDragClickToInputText = true;
        ImGui::GetStyle().WindowMinSize = {1, 1};
    }

    void run() {
        while (!filing_.isClosed()) {
            const WindowEvents events = window_.beginFrame();
            const Layout layout(outlinerShare_, timeline_.height(ImGui::GetIO().DisplaySize.y),
                                session_.inspection() != InspectionAids());
            pictures_.collect();
            perform([&] { timeline_.run(Window::now()); });
            perform([&] { view_.trackPointer(layout.view); });
            perform([&] { handle(events); });
            draw(layout, events.key);
            endFormGesture(events.key);
            perform(std::exchange(afterTyping_, nullptr));
            perform([&] { filing_.update(tools_.isBusy() || session_.history().hasProposal()); });
            pictures_.request(session_, view_.isMoving() || session_.history().hasProposal() || timeline_.isMoving());
            if (timeline_.isPlaying()) window_.redrawIn(0);
            if (prompts_.notice || prompts_.isWaiting() != ImGui::IsPopupOpen("dialog")) window_.redrawIn(0);
            ui::saveControlPlaces(controlsFile_);
            window_.endFrame();
        }
    }

private:
    enum class Tab { Node, Material, Light, Scene, Variables, Export };

    void complain(const std::vector<Diagnostic>& errors) {
        for (const Diagnostic& error : errors) {
            report_(error);
            toast_.say(error.message, theme::error);
        }
    }

    void perform(const Action& action) {
        if (action) complain(attempt(action).diagnostics);
    }

    void handle(const WindowEvents& events) {
        if (events.wantsToClose || !events.dropped.empty()) tools_.confirm();
        if (events.wantsToClose && !prompts_.isWaiting()) finishTypingThen([this] { close(); });
        if (!events.dropped.empty() && !prompts_.isWaiting())
            finishTypingThen([this, file = events.dropped.front()] {
                shapeOfFile(file) ? addShapeFile(session_, file) : filing_.open(file);
            });
        if (!events.key || ImGui::IsPopupOpen(nullptr, ImGuiPopupFlags_AnyPopup) || tools_.press(*events.key)) return;
        const bool isSave = events.key->key == SDLK_s && events.key->modifiers == KMOD_CTRL;
        if (ImGui::IsAnyItemActive() && !isSave) return;
        if (events.key->key == SDLK_DELETE && timeline_.isHovered()) return timeline_.removeSelectedKey();
        const Command* command = commandFor(commands_, *events.key);
        if (command && isSave) return finishTypingThen(command->act);
        if (command) command->act();
    }

    // A text field changes the document only when it is next drawn after losing the keyboard.
    void finishTypingThen(Action action) {
        ImGui::ClearActiveID();
        afterTyping_ = std::move(action);
    }

    void close() {
        if (!exports_.isBusy()) return filing_.close();
        prompts_.questions.push_back(
            {"An export is running", "Quitting cancels it.", {{"Quit", [this] { filing_.close(); }}, {"Wait"}}});
    }

    // All that is done to one field is one step of undo.
    void endFormGesture(const std::optional<KeyPress>& press) {
        const ImGuiID field = ImGui::GetActiveID();
        const ImGuiID before = std::exchange(activeField_, field);
        if (tools_.isBusy() || (field != 0 && (before == 0 || before == field))) return;
        if (press && press->key == SDLK_ESCAPE && session_.history().hasProposal()) session_.cancel();
        session_.commit();
    }

    void draw(const Layout& layout, const std::optional<KeyPress>& press) {
        window_.setTitle(
            fmt::format("{}{} - Kiln", filing_.isUnsaved() ? "*" : "", filing_.likelyFile().filename().string()));
        exports_.nameAfter(filing_.likelyFile());
        // The key that opens a menu is not for that menu.
        const bool isForMenu = press && press->isDown && !press->isRepeat && !wantsAddMenu_;
        Menus menus{bench_, commands_, prompts_, isForMenu ? press->key : SDLK_UNKNOWN};
        const bool isCapturing = tools_.awaitsClick();
        const bool wantsContextMenu = view_.draw(layout.view, pictures_);
        complain(std::exchange(view_.errors, {}));
        drawBars(layout, menus);
        drawSidePanel(layout);
        drawTimeline(layout);
        drawPopups(menus, wantsContextMenu || outliner_.wantsMenu());
        if (isCapturing) capturePointer();
        perform(menus.action);
        perform(dialogs_.draw(prompts_, press));

        std::vector<Diagnostic> errors = filing_.diskErrors();
        for (const auto& more : {session_.errors(), pictures_.errors()})
            errors.insert(errors.end(), more.begin(), more.end());
        ui::showDiagnostics(errors, layout.view);
        if (prompts_.notice) toast_.say(*std::exchange(prompts_.notice, std::nullopt));
        if (session_.notice) toast_.say(*std::exchange(session_.notice, std::nullopt));
        toast_.draw(window_, layout.view);
    }

    // While G, R or S follows the pointer, a click anywhere ends it and does nothing else.
    void capturePointer() {
        ImGui::SetNextWindowPos({0, 0});
        ImGui::SetNextWindowSize(ImGui::GetIO().DisplaySize);
        ImGui::Begin("capture", nullptr,
                     ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoMove);
        ImGui::End();
        if (ImGui::IsMouseClicked(ImGuiMouseButton_Left)) perform([&] { tools_.confirm(); });
    }

    void drawBars(const Layout& layout, Menus& menus) {
        ImGui::GetBackgroundDrawList()->AddRectFilled(layout.menus.corner, layout.menus.end(), theme::panel);
        const float inset = (theme::barHeight - ImGui::GetFrameHeight()) / 2;
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {14, 7});
        ui::panel(
            "menus", {{0, inset}, {menusWidth, ImGui::GetFrameHeight()}}, [&] { menus.drawBar(); },
            bar | ImGuiWindowFlags_MenuBar);
        ImGui::PopStyleVar();
        ui::panel("settings", layout.settings, [&] { drawSettingsBar(session_.settings); }, bar);
        ui::panel(
            "toolbar", layout.toolbar, [&] { drawToolbar(tools_, session_.settings); }, ImGuiWindowFlags_NoScrollbar);
        if (layout.inspection.size.y > 0)
            ui::panel("inspection", layout.inspection, [&] { drawInspectionBar(session_); }, bar);
        const size_t shapes = session_.scene().flat->shapeCount;
        const std::string status =
            fmt::format("{} shape{}      {}", shapes, shapes == 1 ? "" : "s", pictures_.status());
        ui::panel("status", layout.status, [&] { drawStatusBar(tools_, status); }, bar, theme::backdrop);
    }

    void drawSidePanel(const Layout& layout) {
        Outliner::Action action;
        std::optional<Document> edited;
        FormulaEdit formulaEdit;
        ui::panel("outliner", layout.outliner, [&] { action = outliner_.draw(session_); }, bar);
        ui::panel("divider", layout.divider, [&] { drawDivider(layout); }, bar);
        ui::panel(
            "tabs", layout.tabs,
            [&] { fields::choice("", tab_, {"Node", "Material", "Light", "Scene", "Variables", "Export"}); }, bar);
        ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {6, 3});
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {6, 4});
        ui::panel("form", layout.form, [&] {
            if (std::exchange(drawnTab_, tab_) != tab_) ImGui::SetScrollY(0);
            fields::beginFrame(session_.document(), session_.time());
            if (tab_ == Tab::Export) edited = exports_.draw();
            if (tab_ == Tab::Node) edited = drawNodeForm(session_);
            if (tab_ == Tab::Node) formulaEdit = drawNodeFormulas(session_);
            if (tab_ == Tab::Material) edited = drawMaterialForm(session_);
            if (tab_ == Tab::Light) edited = drawLightingForm(session_);
            if (tab_ == Tab::Scene) edited = drawSceneForm(session_, tools_.isFocusing);
            if (tab_ == Tab::Variables) formulaEdit = drawVariables(session_);
        });
        ImGui::PopStyleVar(2);
        if (edited) perform([&] { session_.propose(std::move(*edited)); });
        if (const std::optional<fields::Typed> typed = fields::takeTyped())
            perform([&] { applyTyped(session_, *typed); });
        if (formulaEdit) perform([&] { formulaEdit(session_); });
        if (action) perform([&] { action(session_); });
    }

    void drawTimeline(const Layout& layout) {
        if (layout.timeline.size.y == 0) return;
        Action action;
        ui::panel("timeline", layout.timeline, [&] { action = timeline_.draw(); }, bar);
        perform(action);
    }

    void drawDivider(const Layout& layout) {
        const ui::Area& area = layout.divider;
        ImGui::PushClipRect(area.corner, area.end(), false);
        ImGui::SetCursorScreenPos(area.corner);
        ImGui::InvisibleButton("divider", area.size);
        const bool isLit = ImGui::IsItemHovered() || ImGui::IsItemActive();
        if (isLit) ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeNS);
        if (ImGui::IsItemActive())
            outlinerShare_ = std::clamp(ImGui::GetMousePos().y / layout.status.corner.y, 0.12F, 0.8F);
        ImGui::GetWindowDrawList()->AddRectFilled({area.corner.x, area.corner.y + 2}, {area.end().x, area.corner.y + 4},
                                                  isLit ? theme::accent : theme::backdrop);
        ImGui::PopClipRect();
    }

    void drawPopups(Menus& menus, bool wantsContextMenu) {
        if (wantsContextMenu) ImGui::OpenPopup("context");
        if (std::exchange(wantsAddMenu_, false)) ImGui::OpenPopup("add");
        if (std::exchange(wantsArrangeMenu_, false)) ImGui::OpenPopup("arrange");
        ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {14, 7});
        if (ImGui::BeginPopup("context")) {
            menus.drawContextItems();
            ImGui::EndPopup();
        }
        if (ImGui::BeginPopup("add")) {
            menus.drawAddItems();
            ImGui::EndPopup();
        }
        ImGui::SetNextWindowSize({380, 0});
        if (ImGui::BeginPopup("arrange")) {
            menus.drawArrangeItems();
            ImGui::EndPopup();
        }
        ImGui::PopStyleVar();
        if (showsKeys_) menus.drawKeyList(showsKeys_);
    }

    Reporter report_;
    std::filesystem::path controlsFile_;
    Session& session_;
    Prompts& prompts_;
    Filing& filing_;
    Window window_;
    Tools tools_{session_};
    ViewPictures pictures_;
    ViewPanel view_{session_, tools_};
    Outliner outliner_;
    TimelinePanel timeline_{session_};
    ExportTab exports_;
    Dialogs dialogs_;
    ui::Toast toast_;
    Tab tab_ = Tab::Node;
    Tab drawnTab_ = Tab::Node;
    float outlinerShare_ = usualOutlinerShare;
    bool wantsAddMenu_ = false;
    bool wantsArrangeMenu_ = false;
    bool showsKeys_ = false;
    ImGuiID activeField_ = 0;
    Action afterTyping_;
    Workbench bench_ = {session_,
                        tools_,
                        filing_,
                        outliner_,
                        timeline_,
                        [this](ExportKind kind) {
                            tab_ = Tab::Export;
                            exports_.choose(kind);
                        },
                        [this] { wantsAddMenu_ = true; },
                        [this] { wantsArrangeMenu_ = true; },
                        [this] { showsKeys_ = !showsKeys_; },
                        [this] { close(); }};
    std::vector<Command> commands_ = allCommands(bench_);
};

}  // namespace
}  // namespace editor

void runEditor(const EditorOptions& options, const Reporter& report) {
    openDevice(options.device);
    editor::Session session(options.device, options.load);
    editor::Prompts prompts;
    editor::Filing filing(session, prompts, report, Window::wake);
    if (!options.file.empty()) filing.load(options.file);
    filing.offerRecovery();
    editor::Editor(options, session, prompts, filing, report).run();
}

}  // namespace kiln
