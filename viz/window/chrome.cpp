#include "window/chrome.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "window/actions.hpp"

namespace ww::viz {
namespace {

Rect tab_rect(size_t index) {
    constexpr double kWidth = 164;
    return {52 + kWidth * static_cast<double>(index), 0, kWidth, kTabBarHeight};
}

}  // namespace

void draw_tabs(Scene& scene, View current, const std::string& message) {
    const Theme& theme = scene.theme();
    Rect bar{0, 0, scene.size().width, kTabBarHeight};
    scene.box(bar, {.fill = theme.panel});
    for (size_t i = 0; i < kViewNames.size(); ++i) {
        const bool chosen = static_cast<View>(i) == current;
        if (chosen) scene.box(tab_rect(i).inset(6, 9), {.fill = theme.running, .radius = 9});
        scene.text_in(
            tab_rect(i), fmt::format("{}  {}", i + 1, kViewNames[i]),
            {{24, chosen ? Face::bold : Face::text}, chosen ? ink_on(theme.running) : theme.ink, Align::center});
    }
    bar.take_left(tab_rect(kViewNames.size()).x, 20);
    bar.take_right(64);
    scene.text_in(bar, message, {{22}, theme.muted, Align::right});
}

std::optional<View> tab_at(Point point) {
    for (size_t i = 0; i < kViewNames.size(); ++i) {
        if (tab_rect(i).contains(point)) return static_cast<View>(i);
    }
    return std::nullopt;
}

void draw_tooltip(Scene& scene, Point pointer, const std::string& text) {
    constexpr double kLine = 32;
    const auto lines = split(text, '\n');
    double width = 0;
    for (const std::string_view line : lines)
        width = std::max(width, text_width(std::string(line), {24, Face::bold}));
    Rect card{pointer.x + 22, pointer.y + 26, std::min(width, 900.0) + 32,
              kLine * static_cast<double>(lines.size()) + 20};
    if (card.right() > scene.size().width) card.x = std::max(0.0, pointer.x - card.width - 12);
    if (card.bottom() > scene.size().height) card.y = pointer.y - card.height - 12;
    scene.box(card, {.fill = scene.theme().ink.faded(0.94F), .radius = 10});
    card = card.inset(16, 10);
    for (size_t i = 0; i < lines.size(); ++i) {
        scene.text_in(card.take_top(kLine), std::string(lines[i]),
                      {{24, i == 0 ? Face::bold : Face::text}, scene.theme().background});
    }
}

void draw_help(Scene& scene) {
    const Theme& theme = scene.theme();
    constexpr double kLine = 40;
    const Rect whole{0, 0, scene.size().width, scene.size().height};
    scene.box(whole, {.fill = theme.background.faded(0.75F)});
    Rect card = whole.inset((whole.width - 860) / 2, (whole.height - kLine * (kBindings.size() + 1) - 64) / 2);
    scene.box(card, {.fill = theme.panel, .stroke = theme.rule, .radius = 16});
    card = card.inset(48, 32);
    const auto row = [&](std::string_view key, std::string_view help) {
        Rect line = card.take_top(kLine);
        scene.text_in(line.take_left(150), std::string(key), {{26, Face::code}, theme.emphasis});
        scene.text_in(line, std::string(help), {{26}, theme.ink});
    };
    row("click", "select a block, warp or thread in every view");
    for (const Binding& binding : kBindings) row(binding.key, binding.help);
}

}  // namespace ww::viz
