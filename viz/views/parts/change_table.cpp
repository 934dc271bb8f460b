#include "views/parts/change_table.hpp"

#include <algorithm>

namespace ww::viz {
namespace {

constexpr double kColumnGap = 36;
constexpr double kUnderTable = 22;
/// Shares of the table's width.
constexpr double kShortestBars = 0.2;
constexpr double kWidestLabels = 0.3;
/// The quantiles at which the whiskers end.
constexpr Span kWhiskers{0.1, 0.9};

template <class Values>
std::vector<std::string> worded(const Values& values) {
    std::vector<std::string> texts;
    texts.reserve(values.size());
    for (const auto& value : values) texts.push_back(value.text());
    return texts;
}

double widest(const Scene& scene, const std::vector<std::string>& texts, Font font) {
    double width = 0;
    for (const std::string& text : texts) width = std::max(width, scene.text_width(text, font));
    return width;
}

/// The time without probes, on a scale that all runs share, with whiskers if there were several timed runs.
void draw_whiskered_bar(Scene& scene, const Rect& room, const Timing& time, double longest) {
    const Theme& theme = scene.theme();
    if (!time.known()) return;
    const auto x = [&](double fraction) { return room.x + room.width * time.quantile(fraction).count / longest; };
    scene.box({room.x, room.y, std::max(x(0.5) - room.x, 2.0), room.height}, {.fill = theme.running, .radius = 4});
    if (time.runs.size() == 1) return;
    scene.line({x(kWhiskers.from), room.center().y}, {x(kWhiskers.to), room.center().y}, theme.ink, 2);
    for (const double end : {kWhiskers.from, kWhiskers.to})
        scene.line({x(end), room.y + 5}, {x(end), room.bottom() - 5}, theme.ink, 2);
}

}  // namespace

void draw_change_table(Scene& scene, Rect& room, const std::vector<const Analysis*>& runs,
                       const Comparison& comparison) {
    constexpr double kHead = 32;
    const Font column_font{scene.type().label};
    const Font value_font{scene.type().heading};
    const Font strong_font{scene.type().heading, Face::bold};
    const Theme& theme = scene.theme();
    const double row = runs.size() > 2 ? kHead : kHead + scene.space().tight;
    Rect table = room.take_top(kHead + row * static_cast<double>(runs.size()), kUnderTable);
    const auto cell = [&](const Rect& column, size_t run) {
        return Rect{column.x, column.y + kHead + row * static_cast<double>(run), column.width, row};
    };
    const auto fill = [&](const Rect& column, const std::string& name, const std::vector<std::string>& values,
                          const TextStyle& style) {
        const bool is_stressed = style.color == theme.emphasis;
        scene.text_in({column.x, column.y, column.width, kHead - scene.space().thin}, name,
                      {column_font, is_stressed ? theme.emphasis : theme.muted, style.align});
        for (size_t i = 0; i < values.size(); ++i) scene.text_in(cell(column, i), values[i], style);
    };
    for (const double y : {table.y + kHead - 1, table.bottom() + 2})
        scene.line({table.x, y}, {table.right(), y}, theme.rule, 1);

    const double shortest_bar = table.width * kShortestBars;
    fill(table.take_left(
             std::min(widest(scene, worded(comparison.labels), strong_font) + 1, table.width * kWidestLabels),
             kColumnGap),
         "", worded(comparison.labels), {strong_font, theme.ink});

    std::vector<std::pair<const ComparedRow*, double>> columns;
    double taken = 0;
    const auto heading_of = [&](const ComparedRow& quantity) {
        const Phrase& label = quantity.quantity->label;
        return quantity.quantity->id == comparison.likeliest ? tr("likeliest reason: {quantity}", label)
                                                             : tr(label);
    };
    for (const ComparedRow& quantity : comparison.rows) {
        const double width = std::max(widest(scene, worded(quantity.values), strong_font),
                                      scene.text_width(heading_of(quantity), column_font)) +
                             1;
        if (!columns.empty() && (!quantity.differs || taken + width + kColumnGap > table.width - shortest_bar))
            continue;
        columns.emplace_back(&quantity, width);
        taken += width + kColumnGap;
    }
    const Rect bars = table.take_left(table.width - taken);
    fill(bars, tr("time without probes"), {}, {});
    double longest = 1;
    for (const Analysis* run : runs) {
        if (run->launch.plain_time.known())
            longest = std::max(longest, run->launch.plain_time.quantile(kWhiskers.to).count);
    }
    for (size_t i = 0; i < runs.size(); ++i)
        draw_whiskered_bar(scene, cell(bars, i).inset(0, scene.space().tight), runs[i]->launch.plain_time, longest);
    for (const auto& [quantity, width] : columns) {
        const bool is_time = quantity == comparison.rows.data();
        const bool is_reason = quantity->quantity->id == comparison.likeliest;
        table.take_left(kColumnGap);
        fill(table.take_left(width), is_time ? "" : heading_of(*quantity), worded(quantity->values),
             {is_time || is_reason ? strong_font : value_font, is_reason ? theme.emphasis : theme.ink,
              Align::right});
    }
}

}  // namespace ww::viz
