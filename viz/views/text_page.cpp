#include "views/text_page.hpp"

namespace ww::viz {
namespace {

/// Broken before options, as a shell would take it.
std::vector<std::string> command_rows(const Scene& scene, const std::string& command, Font font, double width) {
    std::vector<std::string> rows{""};
    for (size_t first = 0, end = 0; first < command.size(); first = end) {
        end = std::min(command.find(" -", first + 1), command.size());
        const std::string part = command.substr(first, end - first);
        if (scene.text_width(rows.back() + part + " \\", font) > width) {
            rows.back() += " \\";
            rows.emplace_back("   ");
        }
        rows.back() += part;
    }
    return rows;
}

}  // namespace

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
        const std::vector<std::string> rows = command_rows(scene, page.commands[i], code.font, room.width);
        Rect strip = room.take_bottom(static_cast<double>(rows.size()) * code.font.line_height(), space.tight);
        for (const std::string& row : rows) scene.text_in(strip.take_top(code.font.line_height()), row, code);
    }
    const TextStyle heading{{kHeadingSize, Face::bold}, theme.ink};
    const TextStyle prose{{scene.type().notice}, theme.ink};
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
