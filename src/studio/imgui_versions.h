// What differs between Dear ImGui 1.86, in Debian 12, and 1.90, in Debian 13 and Ubuntu 24.04.
#pragma once

#include <SDL.h>
#include <imgui.h>

#if IMGUI_VERSION_NUM < 19000
#include <backends/imgui_impl_sdl.h>
#else
#include <backends/imgui_impl_sdl2.h>
#endif

namespace kiln::ui {

// The input that Kiln tracks itself, since the back end reads the present state and not that of the event in hand.
struct PointerState {
    ImVec2 position;
    // SDL's masks.
    Uint32 buttons = 0;
    int modifiers = 0;
};

#if IMGUI_VERSION_NUM < 19000

inline void startBackEnd(SDL_Window* window, SDL_Renderer*) {
    ImGui_ImplSDL2_InitForSDLRenderer(window);
}

inline void overrideInput(ImGuiIO& io, const PointerState& state) {
    io.MousePos = state.position;
    io.MouseDown[ImGuiMouseButton_Left] = (state.buttons & SDL_BUTTON_LMASK) != 0;
    io.MouseDown[ImGuiMouseButton_Right] = (state.buttons & SDL_BUTTON_RMASK) != 0;
    io.MouseDown[ImGuiMouseButton_Middle] = (state.buttons & SDL_BUTTON_MMASK) != 0;
    io.KeyCtrl = (state.modifiers & KMOD_CTRL) != 0;
    io.KeyShift = (state.modifiers & KMOD_SHIFT) != 0;
    io.KeyAlt = (state.modifiers & KMOD_ALT) != 0;
}

#else

inline void startBackEnd(SDL_Window* window, SDL_Renderer* renderer) {
    ImGui_ImplSDL2_InitForSDLRenderer(window, renderer);
    // The window already gives each press a frame of its own.
    ImGui::GetIO().ConfigInputTrickleEventQueue = false;
}

// Buttons and modifiers come from the events themselves here.
inline void overrideInput(ImGuiIO& io, const PointerState& state) {
    io.AddMousePosEvent(state.position.x, state.position.y);
}

#endif

}  // namespace kiln::ui
