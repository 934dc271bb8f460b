#include "window/window.hpp"

#if __has_include(<backends/imgui_impl_sdl2.h>)
#include <backends/imgui_impl_sdl2.h>
#else
#include <backends/imgui_impl_sdl.h>
#endif
#include <imgui_internal.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <utility>

#include "base/error.hpp"
#include "base/locations.hpp"
#include "window/controls.hpp"
#include "window/screen.hpp"

namespace ww::viz {
namespace {

using Clock = std::chrono::steady_clock;

/// ImGui takes a frame or two to settle its layout and its focus.
constexpr int kSettlingFrames = 3;

/// In ImGui's order.
constexpr std::array kButtons{SDL_BUTTON_LEFT, SDL_BUTTON_RIGHT, SDL_BUTTON_MIDDLE};

/// Keeps wake_window() from using SDL while that is starting or stopping.
std::mutex sdl_mutex;
bool sdl_is_open = false;

/// ImGui's context, and its hearing from SDL.
class Interface {
public:
    explicit Interface(SDL_Window* window) {
        ImGui::CreateContext();
        ImGui::GetIO().IniFilename = nullptr;
        ImGui::GetIO().ConfigInputTextCursorBlink = false;  // a blinking cursor would keep an idle window busy
        // Of the backend's ways to start, this one is in every version, and asks nothing of the renderer.
        ImGui_ImplSDL2_InitForVulkan(window);
        const std::scoped_lock lock(sdl_mutex);
        sdl_is_open = true;
    }

    ~Interface() {
        const std::scoped_lock lock(sdl_mutex);
        sdl_is_open = false;
        ImGui_ImplSDL2_Shutdown();
        ImGui::DestroyContext();
    }

    Interface(const Interface&) = delete;
    Interface& operator=(const Interface&) = delete;
};

std::string key_name(const SDL_Keysym& key) {
    if ((key.mod & (KMOD_ALT | KMOD_GUI)) != 0) return "";
    if ((key.mod & KMOD_CTRL) != 0)
        return std::string("Ctrl+") +
               (key.sym == SDLK_RETURN || key.sym == SDLK_KP_ENTER ? "Enter" : SDL_GetKeyName(key.sym));
    if ((key.mod & KMOD_SHIFT) != 0) {
        for (const auto& [plain, shifted] : {std::pair{SDLK_SLASH, "?"}, {SDLK_COMMA, "<"}, {SDLK_PERIOD, ">"}}) {
            if (key.sym == plain) return shifted;
        }
    }
    const std::string name = SDL_GetKeyName(key.sym);
    return name.starts_with("Keypad ") ? name.substr(7) : name;
}

/// Those that type nothing, and so are ours even while a field has the keyboard.
bool works_while_typing(const SDL_Keysym& key) {
    return (key.sym >= SDLK_F1 && key.sym <= SDLK_F12) || ((key.mod & KMOD_CTRL) != 0 && action_for(key_name(key)));
}

/// A key that was typed just ahead of its field opening reached SDL while text input was still off.
bool came_without_text(const SDL_Keysym& key) {
    const bool is_plain =
        key.sym >= ' ' && key.sym <= '~' && (key.mod & (KMOD_CTRL | KMOD_ALT | KMOD_GUI | KMOD_SHIFT)) == 0;
    SDL_Event next;
    return is_plain && (SDL_PeepEvents(&next, 1, SDL_PEEKEVENT, SDL_KEYDOWN, SDL_TEXTINPUT) <= 0 ||
                        next.type == SDL_KEYDOWN || next.type == SDL_KEYUP);
}

/// ImGui 1.86 asks SDL for the modifiers, which on a busy machine are already those of a later key.
void tell_imgui(const SDL_Event& event) {
    const SDL_Keymod latest = SDL_GetModState();
    if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP)
        SDL_SetModState(static_cast<SDL_Keymod>(event.key.keysym.mod));
    ImGui_ImplSDL2_ProcessEvent(&event);
    SDL_SetModState(latest);
}

class Window {
public:
    explicit Window(Workbench& bench) : bench_(bench), controls_(bench, look_) {}

    void run() {
        while (!bench_.display.quitting) {
            const auto began = Clock::now();
            const std::chrono::duration<double> passed = began - std::exchange(latest_frame_, began);
            bench_.poll();
            if (was_playing_) bench_.viewer().advance(std::min(passed.count(), 0.1));
            was_playing_ = bench_.viewer().is_playing();
            // A key may move the focus into or out of a field, which must have happened before the next key is
            // read.
            for (int i = std::exchange(had_key_, false) ? kSettlingFrames : 0; i >= 0; --i) think();
            // Input that is already waiting comes before a picture that it would outdate.
            if (SDL_PollEvent(nullptr) == 0 || began - latest_picture_ > std::chrono::milliseconds(50)) draw();
            wait(began);
        }
    }

private:
    /// One frame of ImGui.
    void think() {
        const Size pixels = screen_.pixels();
        const double fit = std::min(pixels.width / 1280, pixels.height / 720);
        const double scale = bench_.display.presenting ? 1.25 * fit : std::min(fit, std::pow(fit, 0.8));
        if (look_.update(std::floor(scale * 16) / 16, bench_.viewer().theme())) screen_.load_fonts();

        ImGuiIO& io = ImGui::GetIO();
        ImGui_ImplSDL2_NewFrame();
        io.DisplaySize = to_imgui(Point{pixels.width, pixels.height});
        io.DisplayFramebufferScale = {1, 1};
        io.MousePos = pointer_ ? to_imgui(Point{pointer_->x * screen_.density(), pointer_->y * screen_.density()})
                               : ImVec2{-FLT_MAX, -FLT_MAX};
        for (size_t i = 0; i < kButtons.size(); ++i) io.MouseDown[i] = (held_ & SDL_BUTTON(kButtons[i])) != 0;
        ImGui::NewFrame();
        figure_ = controls_.draw(pixels);
        ImGui::Render();

        // An input method would swallow the letter keys, so it is on only while a field is.
        if (io.WantTextInput != (SDL_IsTextInputActive() == SDL_TRUE))
            io.WantTextInput ? SDL_StartTextInput() : SDL_StopTextInput();
        if (!bench_.display.clipboard.empty())
            SDL_SetClipboardText(std::exchange(bench_.display.clipboard, {}).c_str());
        screen_.set_full_screen(bench_.display.presenting);
    }

    void draw() {
        Viewer& viewer = bench_.viewer();
        if (bench_.has_figure() && std::exchange(loaded_revision_, viewer.revision()) != viewer.revision())
            screen_.load_figure(viewer.frame());
        screen_.present(viewer.theme().background, {figure_.x, figure_.y}, *ImGui::GetDrawData());
        screen_.set_title(bench_.title());
        latest_picture_ = Clock::now();
    }

    /// Sleeps until there is something to do, and takes in events up to the next press or release. ImGui sees only
    /// the state at each frame, so two of those in one frame would cancel.
    void wait(Clock::time_point frame_began) {
        constexpr int kFrameMilliseconds = 16;

        const bool is_moving = bench_.viewer().is_playing() || look_.is_stale() || --frames_owed_ > 0;
        const auto used = std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - frame_began).count();
        SDL_Event event;
        if (!is_moving && SDL_WaitEvent(&event) == 0)
            fail(say("window.lost", "the window was lost: {reason}", SDL_GetError()));
        if (is_moving &&
            SDL_WaitEventTimeout(&event, static_cast<int>(std::max<int64_t>(kFrameMilliseconds - used, 0))) == 0)
            return;
        frames_owed_ = kSettlingFrames;
        while (handle(event) && SDL_PollEvent(&event) != 0) {
        }
    }

    /// Says whether another event may follow in the same frame.
    bool handle(const SDL_Event& event) {
        const bool is_typing = ImGui::GetIO().WantTextInput;
        had_key_ = event.type == SDL_KEYDOWN;
        const bool is_key = event.type == SDL_KEYDOWN || event.type == SDL_KEYUP;
        if (event.type == SDL_KEYDOWN && works_while_typing(event.key.keysym)) {
            bench_.press(key_name(event.key.keysym));
            return false;
        }
        // ImGui would undo all that was typed.
        if (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE && controls_.is_editing()) {
            ImGui::ClearActiveID();
            return false;
        }
        // Outside a field, Tab is ours and not ImGui's.
        if (!is_key || is_typing || event.key.keysym.sym != SDLK_TAB || event.type == SDL_KEYUP) tell_imgui(event);
        switch (event.type) {
            case SDL_QUIT: bench_.perform(Action::quit); break;
            case SDL_KEYDOWN:
                if (is_typing && came_without_text(event.key.keysym))
                    ImGui::GetIO().AddInputCharacter(static_cast<unsigned>(event.key.keysym.sym));
                if (!is_typing ||
                    (event.key.keysym.sym == SDLK_ESCAPE && (bench_.display.opening || bench_.display.naming)))
                    bench_.press(key_name(event.key.keysym));
                break;
            case SDL_MOUSEMOTION: pointer_ = Point{event.motion.x * 1.0, event.motion.y * 1.0}; return true;
            case SDL_MOUSEBUTTONDOWN: held_ |= SDL_BUTTON(event.button.button); break;
            case SDL_MOUSEBUTTONUP: held_ &= ~SDL_BUTTON(event.button.button); break;
            case SDL_DROPFILE:
                bench_.open(event.drop.file);
                SDL_free(event.drop.file);
                break;
            case SDL_DROPTEXT: SDL_free(event.drop.file); break;
            case SDL_WINDOWEVENT:
                if (event.window.event == SDL_WINDOWEVENT_LEAVE) pointer_.reset();
                return true;
            default: break;
        }
        return false;
    }

    Workbench& bench_;
    Screen screen_;
    Interface interface_{screen_.window()};
    Look look_;
    Controls controls_;
    Rect figure_;
    /// These two are as of the event last handled. SDL's own are as of the last that it has queued.
    std::optional<Point> pointer_;
    int held_ = 0;
    uint64_t loaded_revision_ = 0;
    int frames_owed_ = kSettlingFrames;
    bool had_key_ = false;
    bool was_playing_ = false;
    Clock::time_point latest_frame_;
    Clock::time_point latest_picture_;
};

}  // namespace

bool has_display() { return environment("DISPLAY") || environment("WAYLAND_DISPLAY"); }

void wake_window() {
    const std::scoped_lock lock(sdl_mutex);
    SDL_Event event{.type = SDL_USEREVENT};
    if (sdl_is_open) SDL_PushEvent(&event);
}

void run_window(Workbench& bench, const std::function<void()>& on_open) {
    Window window(bench);
    on_open();
    window.run();
}

}  // namespace ww::viz
