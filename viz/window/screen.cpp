#include "window/screen.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/locations.hpp"

namespace ww::viz {
namespace {

[[noreturn]] void no_window() {
    fail(say("window.cannot-open",
             "cannot open a window: {reason}. “warpwatch render CAPTURE -o FILE.png” needs none.", SDL_GetError()));
}

}  // namespace

Screen::Screen() {
    // Given no display, SDL would fall back to a window that nobody can see.
    if (!environment("SDL_VIDEODRIVER")) SDL_SetHint("SDL_VIDEODRIVER", "x11,wayland");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    // SDL suits games unless told: it would turn off the desktop's compositor, and leave an input method's
    // unfinished text and candidates for us to draw.
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_IME_INTERNAL_EDITING, "1");
    SDL_SetHint("SDL_IME_SHOW_UI", "1");
    // The figure is painted on the CPU anyway, and so the window needs no OpenGL.
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    if (SDL_Init(SDL_INIT_VIDEO) != 0) no_window();
    SDL_Rect screen{0, 0, 1280, 720};
    SDL_GetDisplayUsableBounds(0, &screen);
    const int width = std::min({std::max(screen.w * 9 / 10, 1280), screen.w, screen.h * 16 / 9});
    window_.reset(SDL_CreateWindow("warpwatch", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width,
                                   width * 9 / 16, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI));
    if (window_) renderer_.reset(SDL_CreateRenderer(window_.get(), -1, SDL_RENDERER_SOFTWARE));
    if (!renderer_) no_window();
    SDL_SetWindowMinimumSize(window_.get(), 800, 450);
}

Screen::~Screen() {
    figure_.reset();
    fonts_.reset();
    renderer_.reset();
    window_.reset();
    SDL_Quit();
}

Size Screen::pixels() const {
    SDL_Point size{};
    SDL_GetRendererOutputSize(renderer_.get(), &size.x, &size.y);
    return {std::max(size.x, 320) * 1.0, std::max(size.y, 240) * 1.0};
}

double Screen::density() const {
    int width = 1;
    SDL_GetWindowSize(window_.get(), &width, nullptr);
    return pixels().width / std::max(width, 320);
}

void Screen::set_title(const std::string& title) const {
    if (title != SDL_GetWindowTitle(window_.get())) SDL_SetWindowTitle(window_.get(), title.c_str());
}

void Screen::set_full_screen(bool on) {
    if (std::exchange(is_full_screen_, on) != on)
        SDL_SetWindowFullscreen(window_.get(), on ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

void Screen::load_fonts() {
    unsigned char* texels = nullptr;
    SDL_Point size{};
    ImGui::GetIO().Fonts->GetTexDataAsRGBA32(&texels, &size.x, &size.y);
    fonts_.reset(
        SDL_CreateTexture(renderer_.get(), SDL_PIXELFORMAT_ABGR8888, SDL_TEXTUREACCESS_STATIC, size.x, size.y));
    if (!fonts_) no_window();
    SDL_UpdateTexture(fonts_.get(), nullptr, texels, 4 * size.x);
    SDL_SetTextureBlendMode(fonts_.get(), SDL_BLENDMODE_BLEND);
}

void Screen::load_figure(const Bitmap& figure) {
    if (figure.width != figure_size_.x || figure.height != figure_size_.y) {
        figure_size_ = {figure.width, figure.height};
        figure_.reset(SDL_CreateTexture(renderer_.get(), SDL_PIXELFORMAT_RGB888, SDL_TEXTUREACCESS_STREAMING,
                                        figure.width, figure.height));
    }
    SDL_UpdateTexture(figure_.get(), nullptr, figure.pixels.data(), 4 * figure.width);
}

void Screen::present(Color background, Point origin, const ImDrawData& controls) const {
    SDL_Renderer* renderer = renderer_.get();
    const uint32_t pixel = background.pixel();
    SDL_RenderSetClipRect(renderer, nullptr);
    SDL_SetRenderDrawColor(renderer, pixel >> 16 & 255, pixel >> 8 & 255, pixel & 255, 255);
    SDL_RenderClear(renderer);
    const SDL_Rect place{static_cast<int>(origin.x), static_cast<int>(origin.y), figure_size_.x, figure_size_.y};
    if (figure_) SDL_RenderCopy(renderer, figure_.get(), nullptr, &place);

    constexpr int kStride = sizeof(ImDrawVert);
    for (int number = 0; number < controls.CmdListsCount; ++number) {
        const ImDrawList& list = *controls.CmdLists[number];
        for (const ImDrawCmd& command : list.CmdBuffer) {
            const ImVec4& edges = command.ClipRect;
            const SDL_Rect clip{static_cast<int>(edges.x), static_cast<int>(edges.y),
                                static_cast<int>(edges.z - edges.x), static_cast<int>(edges.w - edges.y)};
            if (clip.w <= 0 || clip.h <= 0 || command.ElemCount == 0) continue;
            SDL_RenderSetClipRect(renderer, &clip);
            const ImDrawVert* vertices = list.VtxBuffer.Data;
            SDL_RenderGeometryRaw(renderer, fonts_.get(), &vertices->pos.x, kStride,
                                  reinterpret_cast<const SDL_Color*>(&vertices->col), kStride, &vertices->uv.x,
                                  kStride, list.VtxBuffer.Size, list.IdxBuffer.Data + command.IdxOffset,
                                  static_cast<int>(command.ElemCount), sizeof(ImDrawIdx));
        }
    }
    SDL_RenderPresent(renderer);
}

}  // namespace ww::viz
