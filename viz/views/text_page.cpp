#include "views/text_page.hpp"

namespace ww::viz {

Scene make_text_page(const TextPage& page, const Canvas& canvas, const TextMetrics& metrics) {
    constexpr size_t kMostLines = 12;
    constexpr double kHeadingSize = 58;
    constexpr double kProseLeading = 1.55;
    Scene scene = blank_scene(canvas, metrics);
    const Theme& theme = scene.theme();
    const SpaceScale& space = scene.space();
    Rect room = Rect{0, 0, scene.size().width, scene.size().height}.inset(2 * space.margin, space.column);

    const TextStyle code{{scene.type().fine, Face::code}, theme.muted};
    for (size_t i = page.commands.size(); i-- > 0;) {
        const auto rows =
            static_cast<double>(metrics.wrap(page.commands[i], code.font, room.width, kMostLines).size());
        Rect strip = room.take_bottom(rows * code.font.line_height(), space.tight);
        scene.paragraph(strip, page.commands[i], code, kMostLines);
    }
    const TextStyle heading{{kHeadingSize, Face::bold}, theme.ink};
    const TextStyle prose{{scene.type().large}, theme.ink};
    std::vector<std::vector<std::string>> paragraphs;
    double height = static_cast<double>(metrics.wrap(page.heading, heading.font, room.width, 2).size()) *
                        heading.font.line_height() +
                    space.margin;
    for (const std::string& text : page.paragraphs) {
        const auto& lines = paragraphs.emplace_back(metrics.wrap(text, prose.font, room.width, kMostLines));
        height += static_cast<double>(lines.size()) * prose.font.size * kProseLeading + space.part;
    }
    room.take_top(std::max(room.height - height, 0.0) / 2);
    scene.paragraph(room, page.heading, heading, 2);
    room.take_top(space.part);
    scene.box(room.take_top(space.tight, space.margin - space.part - space.tight).take_left(2 * space.margin),
              {.fill = theme.running, .radius = 3});
    for (const auto& lines : paragraphs) {
        for (const std::string& line : lines)
            scene.text_in(room.take_top(prose.font.size * kProseLeading), line, prose);
        room.take_top(space.part);
    }
    return scene;
}

}  // namespace ww::viz
