#include "views/parts/frame.hpp"

#include <utility>

namespace ww::viz {

Rect draw_frame(Scene& scene, const Frame& frame) {
    constexpr double kTopMargin = 38;
    constexpr double kAboveFooter = 22;
    constexpr size_t kMostLines = 3;  // of a remark, or of one entry in the footer
    const Theme& theme = scene.theme();
    Rect room = Rect{0, 0, scene.size().width, scene.size().height}.inset(scene.space().margin, 0);
    room.take_top(kTopMargin);
    room.take_bottom(scene.space().pad);
    Font title_font{scene.type().title, Face::bold};
    while (title_font.size > (theme.is_slide ? scene.type().notice : scene.type().long_title) &&
           scene.metrics().wrap(frame.title, title_font, room.width, 2).size() > 1)
        title_font.size -= scene.type().step;
    scene.paragraph(room, frame.title, {title_font, theme.ink}, 2);
    room.take_top(scene.space().tight);
    if (!frame.launch.empty())
        scene.text_in(room.take_top(scene.type().callout + scene.space().snug), frame.launch,
                      {{scene.type().callout, Face::code}, theme.muted});
    if (!frame.remark.empty())
        scene.paragraph(room, frame.remark, {{scene.type().callout}, theme.muted}, kMostLines);
    room.take_top(scene.space().pad);

    const Font fine{scene.type().fine};
    std::vector<std::pair<std::string, Color>> lines;
    const auto add = [&](const std::vector<std::string>& texts, Color color) {
        for (const std::string& text : texts) {
            for (std::string& line : scene.metrics().wrap(text, fine, room.width, kMostLines))
                lines.emplace_back(std::move(line), color);
        }
    };
    add(frame.warnings, theme.emphasis);
    add(frame.footer, theme.muted);
    Rect footer = room.take_bottom(static_cast<double>(lines.size()) * fine.line_height(), kAboveFooter);
    for (const auto& [line, color] : lines) scene.text_in(footer.take_top(fine.line_height()), line, {fine, color});
    return room;
}

}  // namespace ww::viz
