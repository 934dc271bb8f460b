#include "views/parts/time_bars.hpp"

#include <algorithm>

#include "capture/amounts.hpp"
#include "scene/guides.hpp"
#include "views/parts/lane_styles.hpp"
#include "views/parts/names.hpp"

namespace ww::viz {
namespace {

constexpr uint32_t kMostFillingRows = 8;
constexpr double kFillingNames = 140;

/// `row` has the 32 lanes of one warp.
void draw_filled_warp(Scene& scene, Rect row, const LaunchShape& shape, uint32_t warp) {
    const Theme& theme = scene.theme();
    scene.text_in(row.take_left(kFillingNames), warp_label(warp), {{scene.type().heading}, theme.ink});
    const uint32_t present = lane_count(shape.lanes_of(warp));
    const double width = row.width / kWarpSize;
    for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
        BoxStyle style = style_of(theme, lane < present ? LaneState::running : LaneState::absent);
        style.radius = 6;
        const Rect cell = Rect{row.x + lane * width, row.y, width, row.height}.inset(scene.space().hair);
        scene.box(cell, style);
        if (lane < present)
            scene.text_if_fits(cell, std::to_string(warp * kWarpSize + lane),
                               {{scene.type().label}, ink_on(style.fill), Align::center});
    }
    row.take_left(present * width);
    const std::string note =
        tr_n("{count} lane has no thread, but the warp costs as much as a full one",
             "{count} lanes have no thread, but the warp costs as much as a full one", kWarpSize - present);
    const TextStyle style{{scene.type().callout, Face::bold}, theme.emphasis, Align::center};
    scene.text_on_plate(row, row.center(), note, style, {scene.space().wide, scene.space().thin});
}

}  // namespace

void draw_time_bar(Scene& scene, Rect room, const std::vector<const Analysis*>& runs, size_t run) {
    const Theme& theme = scene.theme();
    const TextStyle style{{std::clamp(room.height * 0.7, scene.type().fine, scene.type().numeral), Face::bold},
                          theme.ink};
    const Timing& time = runs[run]->launch.plain_time;
    double longest = 1;
    for (const Analysis* other : runs) {
        if (other->launch.plain_time.known()) longest = std::max(longest, other->launch.plain_time.median().count);
    }
    if (time.known()) {
        const double full = room.width - scene.text_width("0000 ms", style.font) - scene.space().base;
        scene.box(room.take_left(std::max(full * time.median().count / longest, 2.0), scene.space().base),
                  {.fill = theme.muted, .radius = 6});
    }
    scene.text_in(room, time.known() ? to_string(time.median()) : tr("not timed"), style);
}

bool differ_in_filling(const std::vector<const Analysis*>& runs, const Comparison& comparison) {
    uint32_t rows = 0;
    for (const Analysis* run : runs) rows += run->launch.shape.warps_per_block() + 1;
    const auto differs = [&](const Analysis* run) { return run->lanes_filled() != runs[0]->lanes_filled(); };
    return comparison.likeliest == QuantityId::warps && std::ranges::any_of(runs, differs) &&
           rows <= kMostFillingRows + 2;
}

void draw_filling(Scene& scene, Rect room, const std::vector<const Analysis*>& runs, const Comparison& comparison) {
    constexpr double kTallestRow = 84;
    const Theme& theme = scene.theme();
    const auto count = static_cast<double>(runs.size());
    Rect key = room.take_bottom(kLegendHeight, scene.space().base);
    draw_legend(scene, key,
                {{style_of(theme, LaneState::running), tr("a thread")},
                 {style_of(theme, LaneState::absent), tr("an empty lane")},
                 {{}, tr("the GPU runs a block's threads in warps of 32 lanes")}});
    double rows = count;
    for (const Analysis* run : runs) rows += run->launch.shape.warps_per_block();
    const double heading = scene.type().notice + scene.space().part;
    const double spare = room.height - count * (heading + scene.space().base);
    const double row = std::min(kTallestRow, (spare - (count - 1) * scene.space().part) / rows);
    for (size_t i = 0; i < runs.size(); ++i) {
        const LaunchShape& shape = runs[i]->launch.shape;
        const Message facts =
            say("view.threads-need", "{threads} in {warps}", amount::threads(shape.threads_per_block()),
                amount::warps(shape.warps_per_block()));
        scene.text_in(room.take_top(heading), tr("{Run}: {facts}", comparison.labels[i], facts),
                      {{scene.type().notice, Face::bold}, theme.ink});
        for (uint32_t warp = 0; warp < shape.warps_per_block(); ++warp)
            draw_filled_warp(scene, room.take_top(row), shape, warp);
        room.take_top(scene.space().base);
        Rect bar = room.take_top(row, (spare - row * rows) / count).inset(scene.space().hair, row / 10);
        scene.text_in(bar.take_left(kFillingNames), tr("time"), {{scene.type().heading}, theme.ink});
        draw_time_bar(scene, bar, runs, i);
    }
}

}  // namespace ww::viz
