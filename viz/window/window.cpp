#include "window/window.hpp"

#include <SDL.h>

#include <cctype>
#include <cmath>
#include <memory>

#include "base/error.hpp"
#include "base/locations.hpp"

namespace ww::viz {
namespace {

class Window {
public:
    Window() {
        SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
        SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
        if (SDL_Init(SDL_INIT_VIDEO) != 0) refuse();
        SDL_Rect screen{0, 0, 1280, 720};
        SDL_GetDisplayUsableBounds(0, &screen);
        const int width = std::min(screen.w * 9 / 10, screen.h * 16 / 10);
        window_.reset(SDL_CreateWindow("warpwatch", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width,
                                       width * 9 / 16, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI));
        if (!window_) refuse();
        SDL_SetWindowMinimumSize(window_.get(), 640, 360);
        SDL_StopTextInput();  // or an input method would swallow the letter keys
    }
    ~Window() {
        window_.reset();
        SDL_Quit();
    }
    Window(const Window&) = delete;
    Window& operator=(const Window&) = delete;

    Size pixels() const { return {static_cast<double>(surface().w), static_cast<double>(surface().h)}; }

    /// From the coordinates of SDL's events, which on a HiDPI screen are coarser than pixels.
    Point to_pixels(int x, int y) const {
        int width = 1;
        SDL_GetWindowSize(window_.get(), &width, nullptr);
        return {x * pixels().width / width, y * pixels().width / width};
    }

    void present(const Bitmap& frame, const std::string& title) const {
        const SDL_Surface& to = surface();
        SDL_ConvertPixels(std::min(frame.width, to.w), std::min(frame.height, to.h), SDL_PIXELFORMAT_RGB888,
                          frame.pixels.data(), 4 * frame.width, to.format->format, to.pixels, to.pitch);
        SDL_UpdateWindowSurface(window_.get());
        if (title != SDL_GetWindowTitle(window_.get())) SDL_SetWindowTitle(window_.get(), title.c_str());
    }

private:
    [[noreturn]] static void refuse() {
        fail("cannot open a window: {}. `warpwatch render CAPTURE -o FILE.png` needs none.", SDL_GetError());
    }

    const SDL_Surface& surface() const {
        const SDL_Surface* found = SDL_GetWindowSurface(window_.get());
        if (found == nullptr) refuse();
        return *found;
    }

    std::unique_ptr<SDL_Window, decltype(&SDL_DestroyWindow)> window_{nullptr, SDL_DestroyWindow};
};

std::string key_name(const SDL_Keysym& key) {
    if (key.sym == SDLK_F1 || (key.sym == SDLK_SLASH && (key.mod & KMOD_SHIFT) != 0)) return "?";
    return SDL_GetKeyName(key.sym);
}

void handle(const SDL_Event& event, const Window& window, Viewer& viewer) {
    switch (event.type) {
        case SDL_QUIT: viewer.press("Q"); break;
        case SDL_KEYDOWN: viewer.press(key_name(event.key.keysym)); break;
        case SDL_MOUSEMOTION:
            viewer.point_at(window.to_pixels(event.motion.x, event.motion.y));
            if ((event.motion.state & (SDL_BUTTON_RMASK | SDL_BUTTON_MMASK)) != 0)
                viewer.drag(window.to_pixels(event.motion.xrel, event.motion.yrel));
            break;
        case SDL_MOUSEBUTTONDOWN:
            viewer.point_at(window.to_pixels(event.button.x, event.button.y));
            if (event.button.button == SDL_BUTTON_LEFT) viewer.click();
            break;
        case SDL_MOUSEWHEEL:
            (SDL_GetModState() & KMOD_CTRL) != 0 ? viewer.zoom(std::pow(1.25, event.wheel.y))
                                                 : viewer.scroll(event.wheel.y);
            break;
        case SDL_WINDOWEVENT:
            if (event.window.event == SDL_WINDOWEVENT_SIZE_CHANGED) viewer.resize(window.pixels());
            if (event.window.event == SDL_WINDOWEVENT_LEAVE) viewer.point_at(std::nullopt);
            break;
        default: break;
    }
}

}  // namespace

bool has_display() { return environment("DISPLAY") || environment("WAYLAND_DISPLAY"); }

void run_window(Viewer& viewer) {
    // Given no display, SDL would fall back to a window that nobody can see.
    if (has_display() && !environment("SDL_VIDEODRIVER")) SDL_SetHint("SDL_VIDEODRIVER", "x11,wayland");
    const Window window;
    viewer.resize(window.pixels());
    while (!viewer.wants_to_quit()) {
        window.present(viewer.frame(), viewer.title());
        SDL_Event event;
        if (SDL_WaitEvent(&event) == 0) fail("the window was lost: {}", SDL_GetError());
        for (bool more = true; more; more = SDL_PollEvent(&event) != 0) handle(event, window, viewer);
    }
}

}  // namespace ww::viz
