#pragma once

#include <SDL_keycode.h>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "media/picture.h"

struct SDL_Texture;

namespace kiln {

struct WindowOptions {
    // In points.
    Size size = {1280, 720};
    // Pixels to a point. Left out, it follows the display.
    std::optional<double> scale;
};

struct KeyPress {
    SDL_Keycode key = SDLK_UNKNOWN;
    // Of KMOD_CTRL, KMOD_SHIFT and KMOD_ALT.
    int modifiers = 0;
    bool isDown = true;
    bool isRepeat = false;
};

// What has happened since the last frame, besides what Dear ImGui knows.
struct WindowEvents {
    std::optional<KeyPress> key;
    std::vector<std::filesystem::path> dropped;
    bool wantsToClose = false;
    bool lostFocus = false;
};

// The program's one window, with Dear ImGui in it, laid out in points. It draws only when there is a reason to.
class Window {
public:
    // `withoutDisplay` ends the error if there is no display, and says what to do instead.
    Window(const WindowOptions& options, std::string_view withoutDisplay);
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;
    ~Window();

    // Sleeps until there is input, a wake() or a redrawIn() is due, and starts a frame. Ctrl-C throws Interrupted.
    WindowEvents beginFrame();
    void endFrame();

    // Asks for a frame. Any thread may call it.
    static void wake();
    void redrawIn(double seconds);

    // Seconds on a steady clock.
    static double now();

    float scale() const;
    bool isMinimized() const;
    bool isFullScreen() const;
    void setFullScreen(bool isOn);
    void setTitle(const std::string& title);

private:
    friend class WindowTexture;
    struct State;
    std::unique_ptr<State> state_;
};

// A picture that ImGui can show. It must not outlive its window.
class WindowTexture {
public:
    explicit WindowTexture(Window& window) : window_(window) {}
    WindowTexture(const WindowTexture&) = delete;
    WindowTexture& operator=(const WindowTexture&) = delete;
    ~WindowTexture();

    // Of 8 bits. Call it before the frame draws the texture.
    void show(const Picture& picture);
    // An ImTextureID. Null until the first picture.
    void* id() const { return texture_; }
    Size size() const { return size_; }

private:
    Window& window_;
    SDL_Texture* texture_ = nullptr;
    Size size_;
};

}  // namespace kiln
