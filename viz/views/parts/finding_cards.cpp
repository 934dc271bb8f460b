#include "views/parts/finding_cards.hpp"

#include "analysis/words.hpp"
#include "base/catalogue.hpp"
#include "base/text.hpp"

namespace ww::viz {

void draw_finding_cards(Scene& scene, Rect room, const Findings& findings, const std::optional<Finding>& leading,
                        const std::string& lesson) {
    const Theme& theme = scene.theme();
    constexpr size_t kMostLines = 9;
    constexpr double kHeading = 28;
    constexpr double kStripe = 5;
    constexpr double kBetweenCards = 26;
    const auto card = [&](const std::string& heading, Color color, const std::string& text,
                          const std::string& advice) {
        const TextStyle body{{scene.type().body}, theme.ink};
        const TextStyle quiet{{scene.type().label}, theme.muted};
        const auto height_of = [&](const std::string& words, const TextStyle& style) {
            return words.empty() ? 0
                                 : static_cast<double>(
                                       scene.metrics()
                                           .wrap(words, style.font, room.width - scene.space().part, kMostLines)
                                           .size()) *
                                       style.font.line_height();
        };
        const double height =
            kHeading + scene.space().thin + height_of(text, body) + scene.space().tight + height_of(advice, quiet);
        if (height > room.height) return;
        Rect inside = room.take_top(height, kBetweenCards);
        scene.box(inside.take_left(kStripe, scene.space().part - kStripe), {.fill = color, .radius = 2});
        scene.text_in(inside.take_top(kHeading, scene.space().thin), heading,
                      {{scene.type().body, Face::bold}, color});
        scene.paragraph(inside, text, body, kMostLines);
        inside.take_top(scene.space().tight);
        if (!advice.empty()) scene.paragraph(inside, advice, quiet, kMostLines);
    };
    if (!lesson.empty()) card(tr("the lesson"), theme.running, translated_if_ours(lesson), "");
    for (const Finding& finding : findings) {
        const bool is_note = finding.severity() == Severity::note;
        if (is_note && leading && leading->severity() == Severity::wrong) break;
        const bool stands_out =
            finding.severity() == Severity::wrong || (leading && finding.message == leading->message);
        card(is_note ? tr("note: {kind}", finding.kind->name) : std::string(finding.kind->name),
             stands_out ? theme.emphasis : theme.muted, with_full_stop(finding.message).text(),
             finding.advice.text());
    }
}

void draw_coverage(Scene& scene, Rect& room, const Scrutinies& scrutinies) {
    constexpr size_t kMostLines = 3;
    const std::string line = coverage_line(scrutinies).text();
    const TextStyle style{{scene.type().fine}, scene.theme().muted};
    const size_t lines = scene.metrics().wrap(line, style.font, room.width, kMostLines).size();
    Rect strip = room.take_bottom(static_cast<double>(lines) * style.font.line_height(), scene.space().base);
    scene.paragraph(strip, line, style, kMostLines);
}

}  // namespace ww::viz
