#include "views/parts/shown_request.hpp"

#include <algorithm>
#include <memory>

#include "analysis/words.hpp"
#include "views/parts/access_choice.hpp"
#include "views/parts/lane_styles.hpp"
#include "views/parts/playhead.hpp"

namespace ww::viz {
namespace {

/// The compiler places an `asm` statement at its last line, which has only operands.
std::string_view opening_of_statement(const Capture& capture, SourceLine line) {
    const auto continues = [](std::string_view text) { return text.starts_with(':') || text.starts_with('"'); };
    while (line.line > 1 && continues(capture.text_of(line))) --line.line;
    return capture.text_of(line);
}

}  // namespace

ShownRequest::ShownRequest(const Subject& shown, const AccessAt& where, MemorySpace space)
    : subject(shown),
      at(where),
      site(shown.launch.sites[where.site]),
      request(as_merged(request_of(shown.launch, shown.launch.events[where.event], where.site, space),
                        site.access.merge)),
      cost(site.kind == SiteKind::copy ? cost_at(shown.launch, where, space) : cost_of(request)),
      region(region_at(shown.launch, where, space)) {}

void ShownRequest::draw_heading(Scene& scene, Rect& room) const {
    const Theme& theme = scene.theme();
    const uint32_t warps = subject.launch.shape.warps_per_block();
    const size_t warp = at.warp % warps;
    const Message block = subject.block_name(at.warp / warps);
    const std::string buffer = region == nullptr ? tr("memory") : region->name;
    const std::string heading =
        for_operation(request.operation, tr("Warp {warp} of {block} reads {buffer}", warp, block, buffer),
                      tr("Warp {warp} of {block} writes {buffer}", warp, block, buffer),
                      tr("Warp {warp} of {block} updates {buffer}", warp, block, buffer));
    const Message where = subject.capture.place_of(site.where);
    const std::string place =
        site.access.merge.bytes == 0
            ? tr("at {line}", where)
            : tr("at {line}, which ptxas widens to {bytes} bytes per lane", where, request.bytes);
    scene.cite(site.where, theme.running);
    if (subject.is_compared && subject.state.slide) return;
    Rect line = room.take_top(scene.type().heading + scene.space().tight, scene.space().base);
    line.take_left(scene.text_in(line, heading, {{scene.type().heading, Face::bold}, theme.ink}).width,
                   scene.space().loose);
    line.take_left(scene.text_in(line, place, {{scene.type().body}, theme.muted}).width, scene.space().part);
    if (!subject.state.code)
        scene.text_if_fits(line, std::string(opening_of_statement(subject.capture, site.where)),
                           {{scene.type().body, Face::code}, theme.muted, Align::right});
}

Pick ShownRequest::pick_lane(uint32_t lane) const {
    const Launch& launch = subject.launch;
    const uint32_t warps = launch.shape.warps_per_block();
    const auto number = static_cast<uint32_t>(at.warp % warps);
    std::string deed = tr("takes no part");
    if (has_lane(request.lanes, lane)) {
        const uint64_t address = request.addresses[lane];
        const Message element = element_name(region_for(launch, site, address), address, site.access.bytes);
        deed = for_operation(request.operation, tr("reads {element}", element), tr("writes {element}", element),
                             tr("updates {element}", element));
    }
    if (request.owners[lane] != 0)
        deed += "\n" + tr("in the cluster's block of rank {rank}", request.owners[lane] - 1);
    return {tr("lane {lane}: {thread}", lane, thread_name(launch, at.warp, lane)) + "\n" + deed,
            launch.blocks[at.warp / warps].index, number, number * kWarpSize + lane};
}

std::array<Point, kWarpSize> ShownRequest::draw_lanes(Scene& scene, const Rect& row) const {
    constexpr double kRoomForEach = 26;  // in narrower cells, only every fourth lane is numbered
    const auto kept = std::make_shared<const ShownRequest>(*this);
    const Theme& theme = scene.theme();
    const Launch& launch = subject.launch;
    const auto number = static_cast<uint32_t>(at.warp % launch.shape.warps_per_block());
    const double width = row.width / kWarpSize;
    std::array<Point, kWarpSize> feet{};
    for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
        const Rect cell = Rect{row.x + lane * width, row.y, width, row.height}.inset(std::min(2.0, width / 24), 0);
        const bool exists = has_lane(launch.shape.lanes_of(number), lane);
        const bool active = has_lane(request.lanes, lane);
        const bool overruns = active && region != nullptr &&
                              region == region_for(launch, site, request.addresses[lane]) &&
                              !region->contains(request.addresses[lane], request.bytes);
        BoxStyle style =
            style_of(theme, active ? LaneState::running : (exists ? LaneState::exited : LaneState::absent));
        if (overruns) style.fill = theme.emphasis;
        style.radius = std::min(6.0, width / 6);
        scene.box(cell, style);
        if ((width > kRoomForEach || lane % 4 == 0) && scene.text_width("28", {scene.type().fine}) <= cell.width) {
            scene.text_if_fits(cell, std::to_string(lane),
                               {{width > kWideColumn ? scene.type().body : scene.type().fine},
                                active ? ink_on(style.fill) : theme.muted,
                                Align::center});
        }
        if (subject.state.thread == number * kWarpSize + lane) draw_selection(scene, cell);
        feet[lane] = {cell.center().x, cell.bottom()};
        if (exists) scene.on_pointer(cell, [kept, lane](Point /*point*/) { return kept->pick_lane(lane); });
    }
    return feet;
}

void draw_link(Scene& scene, Point from, Point to, Color color) {
    constexpr int kSteps = 20;
    Line curve{.color = color, .width = 2};
    for (int i = 0; i <= kSteps; ++i) {
        const double t = share(i, kSteps);
        curve.points.push_back({from.x + (to.x - from.x) * t * t * (3 - 2 * t), from.y + (to.y - from.y) * t});
    }
    scene.add(std::move(curve));
}

BoxStyle needed_style(const Theme& theme) { return {.fill = theme.running}; }

BoxStyle wasted_style(const Theme& theme) { return {.fill = theme.other_path, .texture = Texture::diagonal}; }

}  // namespace ww::viz
