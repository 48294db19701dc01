#include "studio/live/live.h"

#include <algorithm>
#include <cmath>

#include "core/source_file.h"
#include "media/read/footage.h"
#include "studio/live/buffer_bar.h"
#include "studio/live/controls.h"
#include "studio/live/debugger/source_pane.h"
#include "studio/live/live_exports.h"
#include "studio/live/live_timeline.h"
#include "studio/live/parameter_panel.h"
#include "studio/live/shape_bar.h"

namespace kiln {
namespace {

namespace fs = std::filesystem;

constexpr float exportPanelHeight = 232;
constexpr float widestSourcePane = 1100;
constexpr float leastControlsHeight = 120;

bool readsKeyboard(const Program& program) {
    return std::ranges::any_of(program.passes, [](const Pass& pass) {
        return std::ranges::count(pass.textures, TextureUse::From::Keyboard, &TextureUse::from) > 0;
    });
}

bool isMediaFile(const fs::path& path) {
    const std::vector<std::string_view> sounds = {".wav", ".mp3", ".ogg", ".flac", ".m4a"};
    return std::ranges::count(sounds, extensionOf(path)) > 0 || hasVideoExtension(path) || isPictureFile(path);
}

// Lays out the window, and joins its panels to the LiveSession.
class LiveStudio {
public:
    LiveStudio(const LiveOptions& options, const DeviceChoice& device, Window& window, const Reporter& report)
        : window_(window),
          report_(report),
          viewport_(window),
          session_(options, {[device] { return openDevice(device); }, device.id == "auto"}, Window::wake, report),
          controllers_(options, session_, Window::wake, report),
          exports_(options, device, session_, viewport_, toast_),
          source_(options.artwork.kernel, viewport_) {
        viewport_.scrolled = options.exporting.progress;
    }

    void run() {
        while (!isClosing_) {
            const WindowEvents events = window_.beginFrame();
            // A controller's message is placed on the clock by its age, so both must be of one instant.
            const double now = Window::now();
            if (std::optional<PreviewResult> result = session_.update(now)) {
                source_.accept(std::exchange(result->runs, nullptr));
                viewport_.accept(std::move(*result));
            }
            if (controllers_.update(now)) controllersRestAt_ = now + 0.5;
            handle(events);
            draw();
            if (viewport_.takeClick()) session_.automation.tap();
            // A drag, or a turn of a knob, is one step to undo.
            if (!ImGui::IsAnyMouseDown() && now >= controllersRestAt_) session_.adjustments.commit();
            session_.show(viewport_.viewing());
            window_.endFrame();
            // While it plays, each picture that arrives starts the next frame. This is for when none comes.
            if (session_.transport.isPlaying) window_.redrawIn(window_.isMinimized() ? 0.2 : 1.0 / 25);
            window_.redrawIn(session_.nextDeadline() - Window::now());
        }
    }

private:
    std::vector<ui::Shortcut> makeShortcuts() {
        Transport& transport = session_.transport;
        const auto flip = [](bool& flag) { return [&flag] { flag = !flag; }; };
        return {
            {SDLK_SPACE, 0, "Play or pause", flip(transport.isPlaying)},
            {SDLK_LEFT, 0, "A frame back", [&] { transport.step(-1); }, true},
            {SDLK_RIGHT, 0, "A frame forward", [&] { transport.step(1); }, true},
            {SDLK_LEFT, KMOD_SHIFT, "A second back", [&] { transport.seek(std::max(transport.time - 1, 0.0)); }, true},
            {SDLK_RIGHT, KMOD_SHIFT, "A second forward", [&] { transport.seek(transport.wrapped(transport.time + 1)); },
             true},
            {SDLK_HOME, 0, "To the start", [&] { transport.seek(0); }},
            {SDLK_l, 0, "Loop", flip(transport.loops)},
            {SDLK_t, 0, "The timeline", flip(timeline_.isOpen)},
            {SDLK_UP, 0, "To the previous key", [this] { timeline_.seekToKey(-1); }, true},
            {SDLK_DOWN, 0, "To the next key", [this] { timeline_.seekToKey(1); }, true},
            {SDLK_DELETE, 0, "Remove the selected key", [this] { timeline_.removeSelectedKey(); }},
            {SDLK_r, KMOD_CTRL, "Record", [this] { session_.record(!session_.automation.isRecording()); }},
            {SDLK_z, KMOD_CTRL, "Undo",
             [this] {
                 if (!session_.adjustments.undo()) toast_.say("There is nothing to undo");
             },
             true},
            {SDLK_z, KMOD_CTRL | KMOD_SHIFT, "Redo",
             [this] {
                 if (!session_.adjustments.redo()) toast_.say("There is nothing to redo");
             },
             true},
            {SDLK_m, 0, "Mute", flip(session_.isMuted)},
            {SDLK_d, 0, "The debugger", flip(source_.isOpen)},
            {SDLK_p, 0, "Probe pixels", flip(viewport_.inspection.keepsFloats)},
            {SDLK_n, 0, "Mark NaN and infinity", flip(viewport_.inspection.marksNan)},
            {SDLK_b, 0, "The next buffer", [this] { showNextBuffer(session_, viewport_); }},
            {SDLK_f, 0, "Fit the range to the buffer's values", [this] { viewport_.fitRange(); }},
            {SDLK_r, 0, "Empty the buffers, and play from the start", [this] { session_.reset(); }},
            {SDLK_PAGEUP, 0, "The previous stage or entry point", [this] { turnPage(-1); }},
            {SDLK_PAGEDOWN, 0, "The next stage or entry point", [this] { turnPage(1); }},
            {SDLK_TAB, 0, "Hide or show the panels", flip(isBare_)},
            {SDLK_F11, 0, "Full screen", [this] { setFullScreen(!window_.isFullScreen()); }},
            {SDLK_ESCAPE, 0, "Leave full screen",
             [this] {
                 controllers_.stopLearning();
                 setFullScreen(showsHelp_ = false);
             }},
            {SDLK_s, KMOD_CTRL, "Write the values and keys to the file", [this] { exports_.saveDefaults(); }},
            {SDLK_c, KMOD_CTRL, "Copy the kiln render command", [this] { exports_.copyCommand(); }},
            {SDLK_e, KMOD_CTRL, "Export a still", [this] { exports_.exportAs(false); }},
            {SDLK_e, KMOD_CTRL | KMOD_SHIFT, "Export a video", [this] { exports_.exportAs(true); }},
            {SDLK_F1, 0, "This list", flip(showsHelp_)},
            {SDLK_q, KMOD_CTRL, "Quit", [this] { close(); }},
        };
    }

    void handle(const WindowEvents& events) {
        if (events.wantsToClose) close();
        if (events.lostFocus) viewport_.releaseKeys();
        for (const fs::path& path : events.dropped) toast_.sayIfFails([&] { openDropped(path); });
        if (const std::optional<std::string> notice = session_.takeNotice()) toast_.say(*notice, theme::warning);
        if (session_.hasSound() && session_.soundState().hasNoDevice && !std::exchange(hasSaidSilent_, true)) {
            report_({Severity::Note, "there is no audio device, so it plays without sound"});
            toast_.say("There is no audio device, so it plays without sound");
        }
        if (!events.key) return;
        const KeyPress& press = *events.key;
        const bool isForShader = session_.program() && readsKeyboard(*session_.program()) && viewport_.isHovered() &&
                                 !ImGui::GetIO().WantTextInput && (press.modifiers & KMOD_CTRL) == 0 &&
                                 press.key != SDLK_F11 && press.key != SDLK_F1;
        if (isForShader || !press.isDown) return viewport_.pressKey(press);
        toast_.sayIfFails([&] { ui::runShortcut(shortcuts_, press); });
    }

    void close() {
        isClosing_ = !exports_.isBusy() || Window::now() < closeAgainBy_;
        closeAgainBy_ = Window::now() + 5;
        toast_.say("An export is running. Close again to cancel it.", theme::warning);
    }

    void setFullScreen(bool isOn) {
        window_.setFullScreen(isOn);
        isBare_ = isOn;
    }

    void openDropped(const fs::path& path) {
        if (!isMediaFile(path)) {
            session_.open(path, false);
            return exports_.form.nameAfter(path);
        }
        const Program* program = session_.program();
        if (!program || program->inputs.empty())
            fail("this shader has no input to show '{}' in", path.filename().string());
        const Input& input = program->inputs[drops_++ % program->inputs.size()];
        toast_.say(fmt::format("{} is now {}", input.name, path.filename().string()));
        session_.setInput(input.name, path);
    }

    template <typename Item>
    static const Item& neighbour(const std::vector<Item>& items, const Item& present, int step) {
        return items[(std::ranges::find(items, present) - items.begin() + std::ssize(items) + step) %
                     std::ssize(items)];
    }

    void turnPage(int step) {
        if (session_.entries().size() > 1) {
            session_.chooseEntry(neighbour(session_.entries(), session_.artworkOptions().load.entry, step));
        } else if (!session_.stages().empty()) {
            session_.open(neighbour(session_.stages(), session_.file(), step), true);
        }
    }

    void draw() {
        window_.setTitle(
            fmt::format("{}{} - Kiln", session_.file().filename().string(), session_.isBroken() ? " (error)" : ""));
        ui::Area area = {{0, 0}, ImGui::GetIO().DisplaySize};
        constexpr ImGuiWindowFlags bar = ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
        source_.update();
        if (!isBare_) {
            ui::panel(
                "transport", area.takeBottom(theme::barHeight), [&] { drawTransport(session_, timeline_.isOpen); },
                bar);
            ui::panel("top", area.takeTop(theme::barHeight), [&] { drawTopBar(); }, bar);
            source_.isOpen ? drawDebugger(area) : drawSidePanels(area.takeRight(theme::sidePanelWidth));
            timeline_.draw(area);
        }
        const ExportOptions shape = exports_.form.options(0, 0);
        viewport_.draw(area, shape.size, shape.pixelsPerPoint, fillsView_ && !keepsExportSize(session_));
        ui::showDiagnostics(isBare_ && !session_.isBroken() ? std::vector<Diagnostic>() : session_.diagnostics(), area);
        toast_.draw(window_, area);
        if (showsHelp_) drawHelp(area);
    }

    void drawSidePanels(ui::Area side) {
        ui::panel("export", side.takeBottom(std::min(exportPanelHeight, side.size.y / 2)), [&] { exports_.draw(); });
        side.takeBottom(2);
        ui::panel("controls", side, [&] { drawControls(); });
    }

    // The sliders move under the picture, where a wide one leaves room for them.
    void drawDebugger(ui::Area& area) {
        source_.draw(area.takeRight(std::round(std::min(area.size.x * 0.58F, widestSourcePane))));
        source_.update();
        const Size shape = exports_.form.options(0, 0).size;
        const float spare =
            std::floor(area.size.y - area.size.x * static_cast<float>(shape.height) / static_cast<float>(shape.width));
        if (spare < leastControlsHeight || timeline_.isOpen) return;
        ui::Area below = area.takeBottom(spare);
        below.takeRight(2);
        ui::panel("controls", below, [&] { drawControls(); });
    }

    void drawTopBar() {
        drawFilePickers(session_);
        drawShapeBar(session_, exports_.form, toast_, fillsView_);

        Inspection& inspection = viewport_.inspection;
        ImGui::SameLine(0, 20);
        inspection.keepsFloats ^=
            ui::toggleButton("Probe", inspection.keepsFloats, "Show the colour values under the pointer (P)");
        ImGui::SameLine(0, 2);
        inspection.marksNan ^=
            ui::toggleButton("NaN", inspection.marksNan, "Mark NaN in magenta and infinity in cyan (N)");
        ImGui::SameLine(0, 2);
        source_.isOpen ^=
            ui::toggleButton("Debug", source_.isOpen, "Values, costs and undefined results, beside the code (D)");
        drawBufferBar(session_, viewport_);

        const std::string status = session_.isBroken() && !session_.program() ? "" : viewport_.status();
        const float keysStart = ImGui::GetContentRegionMax().x - 50;
        ImGui::SameLine();
        if (const float start = keysStart - ImGui::CalcTextSize(status.c_str()).x - 14;
            start > ImGui::GetCursorPosX()) {
            ImGui::SameLine(start);
            ui::label(status, theme::faintText);
            ImGui::SameLine(keysStart);
        }
        showsHelp_ ^= ui::toggleButton("Help", showsHelp_, "The list of shortcuts (F1)");
    }

    void drawControls() {
        drawParameters(session_, controllers_, toast_);
        drawInputs(session_);
        if (!viewport_.scrolled) return;
        ImGui::AlignTextToFramePadding();
        ui::label(fmt::format("@progress is {:.2f}, from the wheel", *viewport_.scrolled), theme::accent);
        ImGui::SameLine(ImGui::GetContentRegionMax().x - ImGui::GetFrameHeight());
        if (ui::iconButton("unscroll", ui::Icon::Reset, "Let @progress follow the clock again"))
            viewport_.scrolled.reset();
    }

    void drawHelp(ui::Area area) {
        ImGui::SetNextWindowPos({area.corner.x + area.size.x / 2, area.corner.y + area.size.y / 2}, ImGuiCond_Always,
                                {0.5F, 0.5F});
        if (ImGui::Begin("Shortcuts", &showsHelp_, ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoCollapse)) {
            ui::listShortcuts(shortcuts_, {{"Wheel", "Drives @progress"},
                                           {"Click", "Restarts @tap"},
                                           {"Drop a file", "Opens a shader, or sets an input"}});
        }
        ImGui::End();
    }

    Window& window_;
    Reporter report_;
    Viewport viewport_;
    LiveSession session_;
    Controllers controllers_;
    ui::Toast toast_;
    LiveTimeline timeline_{session_, toast_};
    LiveExports exports_;
    SourcePane source_;
    bool isBare_ = false;
    bool fillsView_ = false;
    bool showsHelp_ = false;
    bool isClosing_ = false;
    bool hasSaidSilent_ = false;
    double closeAgainBy_ = 0;
    double controllersRestAt_ = 0;
    size_t drops_ = 0;
    std::vector<ui::Shortcut> shortcuts_ = makeShortcuts();
};

}  // namespace

void runLive(const LiveOptions& options, const DeviceChoice& device, const WindowOptions& windowOptions,
             const Reporter& report) {
    // A name that is wrong from the start is a slip in the command, and not a save in progress.
    readSource(options.file, size_t{1} << 30);
    openDevice(device);
    Window window(windowOptions, "`kiln render` makes stills and videos without one");
    LiveStudio(options, device, window, report).run();
}

}  // namespace kiln
