#include "studio/window.h"

#include <SDL.h>
#include <imgui.h>
#include <imgui_internal.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/diagnostic.h"
#include "core/interrupt.h"
#include "studio/imgui_versions.h"
#include "studio/theme.h"

namespace kiln {
namespace {

constexpr double shortestFrame = 1.0 / 125;
// How long Ctrl-C may go unnoticed.
constexpr double longestSleep = 0.5;
// ImGui needs a frame to measure what an event opened, and another to show it in place.
constexpr int framesAfterInput = 3;
// ImGui sizes a box from the frame before, and hides it until then, so the last frame before a rest is drawn again.
constexpr int settlingFrames = 2;
constexpr double settlingDelay = 0.05;
constexpr Size smallestWindow = {640, 400};

float scaleOfDisplay() {
    float dotsPerInch = 96;
    SDL_GetDisplayDPI(0, nullptr, &dotsPerInch, nullptr);
    return std::clamp(std::floor(dotsPerInch / 96 * 2 + 0.25F) / 2, 1.0F, 3.0F);
}

int modifiersOf(int state) {
    int modifiers = 0;
    for (const int either : {KMOD_CTRL, KMOD_SHIFT, KMOD_ALT}) modifiers |= (state & either) != 0 ? either : 0;
    return modifiers;
}

void drawWith(SDL_Renderer* renderer, const ImDrawData& data, float scale) {
    SDL_RenderSetClipRect(renderer, nullptr);
    const auto backdrop = std::bit_cast<SDL_Color>(theme::backdrop);
    SDL_SetRenderDrawColor(renderer, backdrop.r, backdrop.g, backdrop.b, backdrop.a);
    SDL_RenderClear(renderer);
    for (int index = 0; index < data.CmdListsCount; ++index) {
        ImDrawList* list = data.CmdLists[index];
        for (ImDrawVert& vertex : list->VtxBuffer) vertex.pos = {vertex.pos.x * scale, vertex.pos.y * scale};
        for (const ImDrawCmd& command : list->CmdBuffer) {
            const auto pixels = [&](float points) { return static_cast<int>(points * scale); };
            const ImVec4& clip = command.ClipRect;
            const SDL_Rect area = {pixels(clip.x), pixels(clip.y), pixels(clip.z - clip.x), pixels(clip.w - clip.y)};
            if (area.w <= 0 || area.h <= 0) continue;
            SDL_RenderSetClipRect(renderer, &area);
            const ImDrawVert* first = list->VtxBuffer.Data + command.VtxOffset;
            constexpr int stride = sizeof(ImDrawVert);
            SDL_RenderGeometryRaw(renderer, static_cast<SDL_Texture*>(command.GetTexID()), &first->pos.x, stride,
                                  reinterpret_cast<const SDL_Color*>(&first->col), stride, &first->uv.x, stride,
                                  list->VtxBuffer.Size - static_cast<int>(command.VtxOffset),
                                  list->IdxBuffer.Data + command.IdxOffset, static_cast<int>(command.ElemCount),
                                  sizeof(ImDrawIdx));
        }
    }
    SDL_RenderPresent(renderer);
}

bool isReleaseNext() {
    SDL_Event next;
    SDL_PumpEvents();
    return SDL_PeepEvents(&next, 1, SDL_PEEKEVENT, SDL_MOUSEMOTION, SDL_MOUSEBUTTONUP) == 1 &&
           next.type == SDL_MOUSEBUTTONUP;
}

// ImGui does this itself only with keyboard navigation on. A dialog, or a field that is being typed in, keeps the key.
bool closesPopup(const KeyPress& press) {
    const int open = ImGui::GetCurrentContext()->OpenPopupStack.Size;
    if (press.key != SDLK_ESCAPE || !press.isDown || open == 0 || ImGui::GetIO().WantTextInput) return false;
    ImGui::ClosePopupsExceptModals();
    return ImGui::GetCurrentContext()->OpenPopupStack.Size < open;
}

SDL_Texture* createTexture(SDL_Renderer* renderer, Size size) {
    SDL_Texture* texture =
        SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC, size.width, size.height);
    if (!texture) fail("the window cannot show a picture of {}x{}: {}", size.width, size.height, SDL_GetError());
    SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_BLEND);
    SDL_SetTextureScaleMode(texture, SDL_ScaleModeLinear);
    return texture;
}

}  // namespace

struct Window::State {
    State() = default;
    State(const State&) = delete;
    State& operator=(const State&) = delete;
    ~State() {
        if (ImGui::GetCurrentContext()) {
            ImGui_ImplSDL2_Shutdown();
            ImGui::DestroyContext();
        }
        if (renderer) SDL_DestroyRenderer(renderer);
        if (window) SDL_DestroyWindow(window);
        SDL_Quit();
    }

    // Returns whether a frame must see this event before the next is taken.
    bool take(const SDL_Event& event, WindowEvents& events) {
        if (event.type == SDL_USEREVENT) return false;
        framesOwed = framesAfterInput;
        ImGui_ImplSDL2_ProcessEvent(&event);
        switch (event.type) {
            case SDL_MOUSEMOTION:
                pointer = {static_cast<float>(event.motion.x), static_cast<float>(event.motion.y)};
                // What is being dragged must see where the drag ends.
                return buttons != 0 && isReleaseNext();
            case SDL_MOUSEBUTTONDOWN:
            case SDL_MOUSEBUTTONUP:
                buttons = (buttons & ~SDL_BUTTON(event.button.button)) |
                          (event.type == SDL_MOUSEBUTTONDOWN ? SDL_BUTTON(event.button.button) : 0);
                SDL_CaptureMouse(buttons != 0 ? SDL_TRUE : SDL_FALSE);
                return true;
            case SDL_KEYDOWN:
            case SDL_KEYUP:
                modifiers = modifiersOf(event.key.keysym.mod);
                events.key = {event.key.keysym.sym, modifiers, event.type == SDL_KEYDOWN, event.key.repeat != 0};
                return true;
            case SDL_DROPFILE:
                events.dropped.emplace_back(event.drop.file);
                SDL_free(event.drop.file);
                return false;
            case SDL_WINDOWEVENT:
                if (event.window.event == SDL_WINDOWEVENT_LEAVE && buttons == 0) pointer = {-FLT_MAX, -FLT_MAX};
                if (event.window.event == SDL_WINDOWEVENT_FOCUS_LOST) events.lostFocus = true;
                return false;
            case SDL_QUIT: events.wantsToClose = true; return false;
            default: return false;
        }
    }

    void sleepUntilNeeded() {
        SDL_Delay(static_cast<Uint32>(std::max(lastFrame + shortestFrame - now(), 0.0) * 1000));
        throwIfInterrupted();
        const double due = settlingOwed > 0 ? std::min(nextRedraw, lastFrame + settlingDelay) : nextRedraw;
        bool hasNews = framesOwed > 0;
        while (!hasNews && now() < due) {
            const double seconds = std::min(due - now(), longestSleep);
            hasNews = SDL_WaitEventTimeout(nullptr, static_cast<int>(std::max(seconds, 0.0) * 1000) + 1) != 0;
            throwIfInterrupted();
        }
        settlingOwed = hasNews || now() >= nextRedraw ? settlingFrames : settlingOwed - 1;
        framesOwed = std::max(framesOwed - 1, 0);
        nextRedraw = INFINITY;
        lastFrame = now();
    }

    SDL_Window* window = nullptr;
    SDL_Renderer* renderer = nullptr;
    float scale = 1;
    ImVec2 pointer = {-FLT_MAX, -FLT_MAX};
    Uint32 buttons = 0;
    int modifiers = 0;
    int framesOwed = framesAfterInput;
    int settlingOwed = 0;
    double lastFrame = 0;
    double nextRedraw = INFINITY;
};

Window::Window(const WindowOptions& options, std::string_view withoutDisplay) : state_(std::make_unique<State>()) {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    // Left to itself, SDL falls back on a driver that draws nowhere.
    SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "x11,wayland", SDL_HINT_DEFAULT);
    if (SDL_Init(SDL_INIT_VIDEO) != 0) fail("there is no display to open a window on; {}", withoutDisplay);

    // X11 measures windows in pixels, and Wayland in points.
    const bool countsPixels = std::string_view(SDL_GetCurrentVideoDriver()) == "x11";
    const auto zoom = static_cast<float>(options.scale.value_or(countsPixels ? scaleOfDisplay() : 1));
    const auto zoomed = [&](int points) { return static_cast<int>(static_cast<float>(points) * zoom); };
    State& state = *state_;
    state.window = SDL_CreateWindow("Kiln", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, zoomed(options.size.width),
                                    zoomed(options.size.height), SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (state.window) state.renderer = SDL_CreateRenderer(state.window, -1, SDL_RENDERER_PRESENTVSYNC);
    if (!state.renderer) fail("cannot open a window: {}", SDL_GetError());
    SDL_SetWindowMinimumSize(state.window, zoomed(smallestWindow.width), zoomed(smallestWindow.height));
    Size units;
    Size pixels;
    SDL_GetWindowSize(state.window, &units.width, &units.height);
    SDL_GetRendererOutputSize(state.renderer, &pixels.width, &pixels.height);
    state.scale = zoom * (countsPixels ? 1 : static_cast<float>(pixels.width) / static_cast<float>(units.width));

    ImGui::CreateContext();
    ui::startBackEnd(state.window, state.renderer);
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    theme::install(state.scale);
    unsigned char* texels = nullptr;
    Size atlas;
    io.Fonts->GetTexDataAsRGBA32(&texels, &atlas.width, &atlas.height);
    SDL_Texture* letters = createTexture(state.renderer, atlas);
    SDL_UpdateTexture(letters, nullptr, texels, atlas.width * 4);
    io.Fonts->SetTexID(letters);
}

Window::~Window() = default;

WindowEvents Window::beginFrame() {
    State& state = *state_;
    state.sleepUntilNeeded();
    WindowEvents events;
    // A press waits a frame behind the move that came before it, so that ImGui knows what is under the pointer.
    SDL_PumpEvents();
    bool hasMoved = false;
    for (SDL_Event event; SDL_PeepEvents(&event, 1, SDL_PEEKEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT) > 0;) {
        if (hasMoved && event.type != SDL_MOUSEMOTION && event.type != SDL_USEREVENT) break;
        SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT);
        hasMoved = hasMoved || event.type == SDL_MOUSEMOTION;
        if (state.take(event, events)) break;
    }

    ImGui_ImplSDL2_NewFrame();
    ImGuiIO& io = ImGui::GetIO();
    const float pointsPerUnit = io.DisplayFramebufferScale.x / state.scale;
    io.DisplaySize = {io.DisplaySize.x * pointsPerUnit, io.DisplaySize.y * pointsPerUnit};
    const float factor = ImGui::IsMousePosValid(&state.pointer) ? pointsPerUnit : 1;
    ui::overrideInput(io, {{state.pointer.x * factor, state.pointer.y * factor}, state.buttons, state.modifiers});
    ImGui::NewFrame();
    if (events.key && closesPopup(*events.key)) events.key.reset();
    return events;
}

void Window::endFrame() {
    // For the caret's blink and a held key's repeats.
    if (ImGui::GetIO().WantTextInput) redrawIn(0.05);
    ImGui::Render();
    if (!isMinimized()) drawWith(state_->renderer, *ImGui::GetDrawData(), state_->scale);
}

void Window::wake() {
    SDL_Event event = {.type = SDL_USEREVENT};
    SDL_PushEvent(&event);
}

void Window::redrawIn(double seconds) {
    state_->nextRedraw = std::min(state_->nextRedraw, now() + seconds);
}

double Window::now() {
    return static_cast<double>(SDL_GetPerformanceCounter()) / static_cast<double>(SDL_GetPerformanceFrequency());
}

float Window::scale() const {
    return state_->scale;
}

bool Window::isMinimized() const {
    return (SDL_GetWindowFlags(state_->window) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN)) != 0;
}

bool Window::isFullScreen() const {
    return (SDL_GetWindowFlags(state_->window) & SDL_WINDOW_FULLSCREEN) != 0;
}

void Window::setFullScreen(bool isOn) {
    SDL_SetWindowFullscreen(state_->window, isOn ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

void Window::setTitle(const std::string& title) {
    if (title != SDL_GetWindowTitle(state_->window)) SDL_SetWindowTitle(state_->window, title.c_str());
}

WindowTexture::~WindowTexture() {
    if (texture_) SDL_DestroyTexture(texture_);
}

void WindowTexture::show(const Picture& picture) {
    if (picture.size != size_) {
        SDL_Texture* resized = createTexture(window_.state_->renderer, picture.size);
        if (texture_) SDL_DestroyTexture(texture_);
        texture_ = resized;
        size_ = picture.size;
    }
    SDL_UpdateTexture(texture_, nullptr, picture.texels.data(), static_cast<int>(picture.rowBytes()));
}

}  // namespace kiln
