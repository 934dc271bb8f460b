// The barriers view: one block's warps, working and waiting.
#include "analysis/barriers.hpp"

#include <cmath>

#include "analysis/words.hpp"
#include "base/text.hpp"
#include "scene/guides.hpp"
#include "scene/strips.hpp"
#include "views/parts/absences.hpp"
#include "views/parts/lane_styles.hpp"
#include "views/parts/names.hpp"
#include "views/parts/picks.hpp"
#include "views/parts/playhead.hpp"
#include "views/parts/warp_roles.hpp"

namespace ww::viz {
namespace {

/// More phases in a row are drawn as an image.
constexpr size_t kMostPhases = 120;
/// With more barriers in sight, only the costliest is marked.
constexpr size_t kMostMarkedRounds = 40;
constexpr double kTallestBar = 260;
constexpr double kWideEnoughForWaits = 400;
constexpr double kWaitsColumn = 140;
constexpr double kWideEnoughForRoles = 700;
constexpr double kRolesColumn = 128;
/// Over the plot, for the barriers' names.
constexpr double kRoundsBand = 48;

double barriers_extent(const Subject& subject) {
    return (subject.launch.end_of(subject.block) - subject.launch.start_of(subject.block)).real();
}

struct Phase {
    Cycles start;
    Cycles end;
    LaneState state = LaneState::running;
    const Event* wait = nullptr;
};

std::vector<Phase> phases_of(const Launch& launch, const Warp& warp) {
    std::vector<Phase> phases;
    Cycles now = warp.start;
    Cycles latest = warp.start;
    for (const Event& event : launch.events_of(warp)) {
        latest = event.time;
        if (!launch.site_of(event).waits() || event.release() <= now) continue;
        if (event.time > now) phases.push_back({now, event.time});
        phases.push_back({std::max(now, event.time), event.release(), LaneState::at_barrier, &event});
        now = event.release();
    }
    const Cycles known = warp.truncated ? std::max(now, latest) : warp.end;
    phases.push_back({now, known});
    if (warp.truncated) phases.push_back({known, warp.end, LaneState::unknown});
    return phases;
}

const HandOff* hand_off_in(const Subject& subject, const WarpRoles& roles, const Phase& phase) {
    return phase.wait == nullptr
               ? nullptr
               : roles.hand_off_at(static_cast<size_t>(phase.wait - subject.launch.events.data()));
}

/// What it waits at, on a plate, since the bar has a texture.
void name_wait(Scene& scene, const Rect& part, const std::string& name) {
    const TextStyle style{{scene.type().label, Face::code}, scene.theme().ink, Align::center};
    scene.text_on_plate(part.inset(scene.space().base, 0), part.center(), name, style,
                        {scene.space().snug, scene.space().hair});
}

void draw_warp(Scene& scene, const Subject& subject, const std::shared_ptr<const WarpRoles>& roles, uint32_t number,
               const Rect& row, const Scale& x) {
    const std::vector<Phase> phases = phases_of(subject.launch, subject.launch.warps_of(subject.block)[number]);
    const Rect bar = row.inset(0, std::max(std::min(row.height * 0.13, 14.0), (row.height - kTallestBar) / 2));
    const auto first =
        std::ranges::lower_bound(phases, x.values.from, {}, [](const Phase& phase) { return phase.end.real(); });
    const std::span shown(first, std::ranges::upper_bound(first, phases.end(), x.values.to, {},
                                                          [](const Phase& phase) { return phase.start.real(); }));
    StripImage image(bar, scene.density());
    const bool dense = shown.size() > kMostPhases;
    for (const Phase& phase : shown) {
        const Rect part =
            Rect{x(phase.start.real()), bar.y, x(phase.end.real()) - x(phase.start.real()), bar.height}.clipped_to(
                row);
        const HandOff* hand_off = hand_off_in(subject, *roles, phase);
        const BoxStyle style =
            hand_off != nullptr ? wait_style(scene.theme(), hand_off) : style_of(scene.theme(), phase.state);
        dense ? image.add(part.x, part.right(), style.fill) : scene.box(part, style);
        if (hand_off != nullptr) scene.cite(subject.launch.site_of(*phase.wait).where, style.fill);
        if (!dense && hand_off != nullptr) name_wait(scene, part, object_name(subject.launch, *phase.wait).text());
    }
    if (dense) {
        image.end_row();
        scene.add(image.finish());
    }
    scene.on_pointer(row, [subject, roles, number, x](Point point) {
        Pick pick = pick_warp(subject, subject.block, number);
        const double time = x.value_at(point.x);
        for (const Phase& phase : phases_of(subject.launch, subject.launch.warps_of(subject.block)[number])) {
            if (phase.state != LaneState::at_barrier || time < phase.start.real() || time >= phase.end.real())
                continue;
            pick.tooltip += "\n" + tr("waits {cycles} at {line}", phase.end - phase.start,
                                      subject.capture.place_of(subject.launch.site_of(*phase.wait)));
            if (const HandOff* hand_off = hand_off_in(subject, *roles, phase))
                pick.tooltip += "\n" + object_name(subject.launch, *phase.wait).text() +
                                roles->cause_of(*hand_off).insert(0, hand_off->giver ? "\n" : "");
        }
        return pick;
    });
}

/// Empty unless some other waiting is worth more than what the block's barriers lose to latecomers.
Message waiting_title(const Subject& subject, const WarpRoles& roles, const std::vector<BarrierRound>& rounds) {
    Cycles uneven;
    Cycles alive;
    for (const BarrierRound& round : rounds) uneven += round.uneven;
    for (const Warp& warp : subject.launch.warps_of(subject.block)) alive += warp.end - warp.start;
    return roles.title(share(uneven.count, alive.count));
}

/// Whether most of the waiting is for warps that have more to do. Those with equal work come one after another too.
bool has_latecomers(const std::vector<BarrierRound>& rounds) {
    Cycles lost;
    Cycles uneven;
    for (const BarrierRound& round : rounds) {
        lost += round.lost;
        uneven += round.uneven;
    }
    return uneven.count * 2 > lost.count;
}

void mark_rounds(Scene& scene, const Subject& subject, const WarpRoles& roles, std::vector<BarrierRound> rounds,
                 const Rect& plot, const Scale& x) {
    const Theme& theme = scene.theme();
    const bool is_uneven = has_latecomers(rounds);
    std::erase_if(
        rounds, [&](const BarrierRound& round) { return !plot.contains({x(round.last_arrival.real()), plot.y}); });
    std::ranges::stable_sort(rounds, std::greater{},
                             [](const BarrierRound& round) { return std::pair(round.uneven, round.lost); });
    const double height = plot.height / subject.launch.shape.warps_per_block();
    LabelRow labels({plot.x, plot.y - kRoundsBand + scene.space().hair, plot.width, kNoteRow});
    for (size_t i = 0; i < rounds.size() && i < (rounds.size() > kMostMarkedRounds ? 1 : kMostMarkedRounds); ++i) {
        const BarrierRound& round = rounds[i];
        const double at = x(round.last_arrival.real());
        const Message line = subject.capture.place_of(subject.launch.sites[round.site]);
        scene.cite(subject.launch.sites[round.site].where, theme.barrier);
        const bool is_late = is_uneven && round.uneven.count > 0;
        const bool worst =
            i == 0 && is_late && subject.hazard == nullptr && waiting_title(subject, roles, rounds).empty();
        const Color color = worst ? theme.emphasis : theme.ink;
        if (worst) {
            const TextStyle bold{{scene.type().body, Face::bold}, color};
            if (subject.state.slide || !labels.place(scene, at,
                                                     tr("warp {warp} arrives last at {line}: {cycles} lost",
                                                        round.last_warp, line, round.lost),
                                                     bold))
                labels.place(scene, at, tr("warp {warp} arrives last at {line}", round.last_warp, line), bold);
        }
        const bool labelled = worst || labels.place(scene, at, line.text(), {{scene.type().label}, theme.muted});
        scene.line({at, plot.y - (labelled ? scene.space().wide : 0)}, {at, plot.bottom()},
                   color.faded(worst ? 1 : 0.5F), worst ? 3 : 1.5);
        if (!is_late) continue;
        const double radius = std::clamp(height / 4, 4.0, worst ? 11.0 : 7.0);
        scene.box({at - radius, roles.row_of(round.last_warp, plot).center().y - radius, 2 * radius, 2 * radius},
                  {.fill = color, .stroke = theme.background, .stroke_width = 2, .radius = radius});
    }
}

/// The two accesses of a race, or where a thread went instead of the barrier.
void mark_hazard(Scene& scene, const Subject& subject, const WarpRoles& roles, const Rect& plot, const Scale& x) {
    const Launch& launch = subject.launch;
    const Theme& theme = scene.theme();
    const uint32_t warps = launch.shape.warps_per_block();
    std::vector<std::pair<Point, std::string>> marks;
    for (const AccessAt& at : subject.hazard->accesses) {
        const Site& site = launch.sites[at.site];
        const Message line = subject.capture.place_of(site.where);
        const bool is_race = subject.hazard->accesses.size() > 1;
        marks.emplace_back(Point{x(launch.events[at.event].time.real()),
                                 roles.row_of(static_cast<uint32_t>(at.warp % warps), plot).center().y},
                           is_race ? for_operation(site.access.operation, tr("reads at {line}", line),
                                                   tr("writes at {line}", line), tr("updates at {line}", line))
                                   : tr("no barrier before {line}", line));
    }
    std::erase_if(marks, [&](const auto& mark) { return !plot.inset(-1).contains(mark.first); });
    if (marks.size() == 2) scene.add(Line{{marks[0].first, marks[1].first}, theme.emphasis, 4, true});
    constexpr double kRadius = 13;
    constexpr double kNoteOffset = 36;
    constexpr double kNotePitch = 44;
    std::optional<Rect> taken;
    for (const auto& [point, text] : marks) {
        scene.box(Rect{point.x, point.y, 0, 0}.inset(-kRadius),
                  {.fill = theme.emphasis, .stroke = theme.background, .stroke_width = 3, .radius = kRadius});
        const TextStyle style{{scene.type().heading, Face::bold},
                              theme.emphasis,
                              point.x < plot.center().x ? Align::left : Align::right};
        Point anchor{point.x + (style.align == Align::left ? kNoteOffset : -kNoteOffset),
                     std::clamp(point.y, plot.y + scene.space().part,
                                std::max(plot.y + scene.space().part, plot.bottom() - scene.space().part))};
        if (taken &&
            taken->overlaps(scene.text_bounds(anchor, text, style).inset(-scene.space().base, -scene.space().snug)))
            anchor.y = taken->center().y + (anchor.y < plot.center().y ? kNotePitch : -kNotePitch);
        if (!plot.encloses(scene.text_bounds(anchor, text, style))) continue;
        taken = scene.text_bounds(anchor, text, style).inset(-scene.space().base, -scene.space().snug);
        scene.box(*taken, {.fill = theme.background, .stroke = theme.emphasis, .stroke_width = 2, .radius = 8});
        scene.text(anchor, text, style);
    }
}

void draw_barriers(Scene& scene, Rect room, const Subject& subject) {
    const Theme& theme = scene.theme();
    const Launch& launch = subject.launch;
    if (const Message why = why_no_events(subject, ProbeLevel::barriers); !why.empty()) {
        draw_notice(scene, room, tr("Barriers were not recorded here"), why.text());
        return;
    }
    const std::vector<BarrierRound> rounds = barrier_rounds(launch, subject.block);
    const bool waits_at_all = std::ranges::any_of(
        launch.warps_of(subject.block), [&](const Warp& warp) { return barrier_wait(launch, warp).count > 0; });
    const auto roles = std::make_shared<const WarpRoles>(subject);
    const bool meets = !rounds.empty() || !roles->hand_offs().empty();
    if (!meets && !subject.is_cut_short() && !subject.compact && subject.hazard == nullptr) {
        draw_notice(scene, room.take_top(std::max(room.height * 0.24, 150.0)), tr("No barrier to show"),
                    tr("The bars give only how long each warp ran."));
    }
    Rect key = room.take_bottom(kLegendHeight, scene.space().tight);
    std::vector<LegendEntry> entries{{style_of(theme, LaneState::running), tr("working")}};
    const auto is_for_threads = [](const HandOff& one) {
        return one.awaited != Awaited::copy && one.awaited != Awaited::tensor_cores;
    };
    if (std::ranges::any_of(roles->hand_offs(), is_for_threads)) {
        entries.push_back({style_of(theme, LaneState::at_barrier), tr("waiting for other threads")});
    } else if (!rounds.empty() || (waits_at_all && !meets)) {
        entries.push_back(legend_for(theme, LaneState::at_barrier));
    }
    roles->add_to_legend(theme, entries);
    if (subject.is_cut_short()) entries.push_back(legend_for(theme, LaneState::unknown));
    if (has_latecomers(rounds)) entries.push_back({{}, tr("● the last to arrive")});
    draw_legend(scene, key, entries);
    room.take_bottom(kAxisHeight);
    const Rect heading = room.take_top(kRoundsBand);
    if (roles->has_several() && room.width > kWideEnoughForRoles)
        roles->draw_names(scene, room.take_left(kRolesColumn));
    const Rect names = room.take_left(std::max(
        kWideRowNames,
        scene.text_width(warp_label(launch.shape.warps_per_block()), {scene.type().heading}) + scene.space().base));
    const bool lists_waits = meets && !subject.state.slide && room.width > kWideEnoughForWaits;
    const Rect waits = room.take_right(lists_waits ? kWaitsColumn : 0, scene.space().base);
    if (lists_waits)
        scene.text({waits.right(), heading.y + kNoteRow}, tr("cycles waited"),
                   {{scene.type().label}, theme.muted, Align::right});
    const Span time = subject.visible(barriers_extent(subject));
    const double origin = launch.start_of(subject.block).real();
    const Scale x{{origin + time.from, origin + time.to}, {room.x, room.right()}};
    draw_axis(scene, room, time,
              {tr("cycles since {block} started on SM {sm}", subject.block_name(subject.block),
                  launch.blocks[subject.block].sm),
               tr("cycles")},
              1);
    const uint32_t warps = launch.shape.warps_per_block();
    const double height = roles->row_of(0, room).height;
    const Font font{std::clamp(std::floor(height * 0.5), scene.type().fine, scene.type().heading)};
    for (uint32_t w = 0; w < warps; ++w) {
        const Rect row = roles->row_of(w, room);
        draw_warp(scene, subject, roles, w, row, x);
        if (w % naming_stride(height, scene.type().fine + 1) != 0) continue;
        scene.text({names.right() - scene.space().base, row.center().y}, warp_label(w),
                   {font, theme.ink, Align::right});
        if (!lists_waits) continue;
        const Cycles waited = barrier_wait(launch, launch.warps_of(subject.block)[w]);
        scene.text({waits.right(), row.center().y},
                   (launch.warps_of(subject.block)[w].truncated ? "≥ " : "") +
                       grouped(static_cast<uint64_t>(waited.count)),
                   {font, theme.ink, Align::right});
    }
    mark_rounds(scene, subject, *roles, rounds, room, x);
    roles->draw_arrows(scene, room, x);
    if (subject.hazard != nullptr) mark_hazard(scene, subject, *roles, room, x);
    if (subject.state.warp)
        draw_selection(scene, roles->row_of(subject.warp, room).inset(0, std::min(height * 0.1, 11.0)));
    if (const auto now = playhead_on(subject, subject.block)) draw_playhead(scene, room, x(now->real()));
    scene.add_viewport({room, std::max(1.0, barriers_extent(subject) / kFewestVisibleCycles), 1, 1, time.length(),
                        launch.clocks.ghz[launch.blocks[subject.block].sm]});
}

/// For warps of which none holds the others up.
Message meeting_title(const Subject& subject, const std::vector<BarrierRound>& rounds) {
    const Message block = subject.block_name(subject.block);
    if (std::ranges::all_of(rounds, &BarrierRound::is_equal))
        return say_n("title.equal-work", "The warps of {block} do equal work, and meet at {count} barrier",
                     "The warps of {block} do equal work, and meet at {count} barriers", block, rounds.size());
    return say_n(
        "title.meetings", "The warps of {block} meet at {count} barrier, which opens when the last arrives",
        "The warps of {block} meet at {count} barriers: each opens when the last arrives", block, rounds.size());
}

Message rounds_title(const Subject& subject, const std::vector<BarrierRound>& rounds) {
    const Message block = subject.block_name(subject.block);
    const BarrierRound worst = std::ranges::max(
        rounds, {}, [](const BarrierRound& round) { return std::tuple(round.uneven, round.lost, round.arrivals); });
    if (worst.arrivals == 1)
        return say_n("title.lone-warp", "A lone warp goes through {count} barrier with nobody to wait for",
                     "A lone warp goes through {count} barriers with nobody to wait for", rounds.size());
    if (!has_latecomers(rounds)) return meeting_title(subject, rounds);
    Cycles lost;
    Cycles alive;
    for (const BarrierRound& round : rounds) lost += round.lost;
    for (const Warp& warp : subject.launch.warps_of(subject.block)) alive += warp.end - warp.start;
    if (worst.lost.count * 2 > lost.count) {
        if (subject.state.slide)
            return say_n("title.straggler-brief", "Warp {warp} arrives last, and {count} warp waits for it",
                         "Warp {warp} arrives last, and {count} warps wait for it", worst.last_warp,
                         worst.arrivals - 1);
        return say_n("title.straggler", "Warp {warp} arrives last, and {count} warp loses {cycles} waiting for it",
                     "Warp {warp} arrives last, and {count} warps lose {cycles} in all waiting for it",
                     worst.last_warp, worst.arrivals - 1, worst.lost);
    }
    return say_n("title.latecomers",
                 "Over {count} barrier, the warps of {block} lose {share} of their time to latecomers",
                 "Over {count} barriers, the warps of {block} lose {share} of their time to latecomers",
                 rounds.size(), block, Share{share(lost.count, alive.count)});
}

Message barriers_title(const Subject& subject) {
    const Message block = subject.block_name(subject.block);
    if (!why_no_events(subject, ProbeLevel::barriers).empty())
        return say("title.no-barrier-detail", "No barrier detail for {block}", block);
    const std::vector<BarrierRound> rounds = barrier_rounds(subject.launch, subject.block);
    if (const Message waiting = waiting_title(subject, WarpRoles(subject), rounds); !waiting.empty())
        return as_far_as_known(!subject.is_cut_short(), waiting);
    if (!rounds.empty()) return as_far_as_known(!subject.is_cut_short(), rounds_title(subject, rounds));
    if (subject.is_cut_short())
        return say("title.barriers-cut-short", "Too little of {block} was recorded to say who waits for whom",
                   block);
    if (subject.launch.has_unseen_waits())
        return say("title.unseen-barriers", "The warps of {block} synchronize in ways that are not recorded",
                   block);
    return say("title.no-barrier", "No warp of {block} waits: it meets no barrier", block);
}

std::optional<Opening> most_waiting(const Analysis& analysis, const ViewState& /*state*/) {
    return Opening{analysis.most_waiting_block};
}

bool is_barrier(const Site& site, const Event& /*event*/) { return site.waits() || site.has_object(); }

}  // namespace

extern const Panel kBarriersPanel{.title = barriers_title,
                                  .draw = draw_barriers,
                                  .extent = barriers_extent,
                                  .opening = most_waiting,
                                  .shows = is_barrier};

}  // namespace ww::viz
