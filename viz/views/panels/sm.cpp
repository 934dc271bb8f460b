// The sm view: one SM's four schedulers, each with its resident warps above the 32 lanes that they take turns on.

#include <algorithm>
#include <set>

#include "analysis/schedulers.hpp"
#include "capture/amounts.hpp"
#include "scene/guides.hpp"
#include "scene/strips.hpp"
#include "views/parts/lane_styles.hpp"
#include "views/parts/names.hpp"
#include "views/parts/picks.hpp"
#include "views/parts/playhead.hpp"

namespace ww::viz {
namespace {

constexpr double kSlotWidth = 16;
constexpr double kSchedulerNames = 126;
constexpr double kRowKinds = 124;
constexpr double kMuchLoading = 0.25;  ///< of the warps' time
constexpr double kLowestScheduler = 100;
constexpr double kTallestWarpRow = 36;
constexpr double kThinnestLanes = 4;  ///< so that a lone lane can be seen
constexpr size_t kMostSpells = 60;    ///< a warp with more in sight is drawn as an image

double sm_extent(const Subject& subject) {
    return (subject.launch.end_of(subject.block) - subject.launch.start_of(subject.block)).real();
}

LegendEntry spell_entry(const Theme& theme, WarpSpell::Kind kind) {
    switch (kind) {
        case WarpSpell::Kind::ready: return {{.fill = theme.series[1]}, tr("resident")};
        case WarpSpell::Kind::loading:
            return {{.fill = theme.other_path, .texture = Texture::diagonal}, tr("waiting for a load")};
        case WarpSpell::Kind::at_barrier: return legend_for(theme, LaneState::at_barrier);
        case WarpSpell::Kind::unknown: break;
    }
    return legend_for(theme, LaneState::unknown);
}

class SchedulerPlot {
public:
    /// `time` is on the SM's clock.
    SchedulerPlot(Scene& scene, const Subject& subject, const Rect& plot, Span time)
        : scene_(scene),
          subject_(subject),
          x_{time, {plot.x, plot.right()}},
          slots_(static_cast<size_t>(std::clamp(std::min(plot.width / kSlotWidth, time.length()), 1.0, 1e3))) {
        for (size_t kind = 0; kind < looks_.size(); ++kind)
            looks_[kind] = spell_entry(scene.theme(), static_cast<WarpSpell::Kind>(kind));
    }

    double slot_cycles() const { return x_.values.length() / static_cast<double>(slots_); }

    /// With at most `most_rows` warps in any scheduler that shares the figure.
    void draw(const Scheduler& scheduler, Rect band, uint32_t most_rows) {
        const Theme& theme = scene_.theme();
        if (scheduler.rows == 0) {
            scene_.box(band, {.fill = theme.panel, .radius = 6});
            scene_.text_if_fits(band, tr("no warp"), {{scene_.type().label}, theme.muted, Align::center});
            return;
        }
        const double height =
            std::min(kTallestWarpRow, (band.height * (subject_.is_compared ? 0.65 : 0.45)) / most_rows);
        const Rect warps =
            band.take_top(height * (subject_.is_compared ? most_rows : scheduler.rows), scene_.space().thin);
        const auto row_of = [&](const ResidentWarp& warp) {
            return Rect{warps.x, warps.y + warp.row * height, warps.width, height}.inset(0,
                                                                                         std::min(height / 8, 2.0));
        };
        for (const ResidentWarp& warp : scheduler.warps) draw_warp(warp, row_of(warp));
        scene_.box(band, {.fill = theme.panel});
        const std::vector<IssueSlot> slots = scheduler.slots(x_.values.from, slot_cycles(), slots_);
        const double width = band.width / static_cast<double>(slots_);
        uint32_t most_lanes = 0;
        for (size_t i = 0; i < slots_; ++i) {
            if (slots[i].warp == nullptr) continue;
            const Rect column =
                Rect{band.x + width * static_cast<double>(i), band.y, width, band.height}.inset(1, 0);
            const Rect row = row_of(*slots[i].warp);
            scene_.box({column.x, row.y, column.width, row.height}, {.fill = theme.running});
            draw_slot(slots[i], column);
            most_lanes = std::max(most_lanes, lane_count(slots[i].lanes));
        }
        const auto name = [&](const Rect& part, const std::string& text) {
            scene_.text_if_fits({part.x - kRowKinds, part.y, kRowKinds - scene_.space().snug, part.height}, text,
                                {{scene_.type().fine}, theme.muted, Align::right});
        };
        name({warps.x, warps.y, warps.width, std::max(height * scheduler.rows, scene_.type().fine)},
             amount::warps(scheduler.rows).text());
        name(band.inset(0, scene_.space().snug), amount::lanes(kWarpSize).text());
        if (most_lanes == 0 || 2 * most_lanes > kWarpSize) return;
        const std::string note = tr("every slot is taken whole, for at most {lanes}", amount::lanes(most_lanes));
        const TextStyle style{{scene_.type().body, Face::bold}, theme.emphasis, Align::center};
        const Point middle{band.center().x, band.y + band.height * 0.6};
        scene_.text_on_plate(band, middle, note, style, {scene_.space().base, scene_.space().thin});
    }

    std::vector<LegendEntry> legend() const {
        const Theme& theme = scene_.theme();
        std::vector<LegendEntry> entries{{{.fill = theme.running}, tr("issues")}};
        if (has_idle_lanes_) entries.push_back({{.fill = theme.exited}, tr("idle lane")});
        for (const WarpSpell::Kind kind : kinds_) entries.push_back(looks_[static_cast<size_t>(kind)]);
        entries.push_back({{.fill = theme.panel, .stroke = theme.rule}, tr("nothing issued")});
        return entries;
    }

private:
    void draw_warp(const ResidentWarp& warp, const Rect& row) {
        const auto first = std::ranges::upper_bound(warp.spells, x_.values.from, {}, &WarpSpell::end);
        const std::span shown(
            first, std::ranges::lower_bound(first, warp.spells.end(), x_.values.to, {}, &WarpSpell::start));
        if (shown.empty()) return;
        const auto part = [&](double start, double end) {
            return Rect{x_(start), row.y, x_(end) - x_(start), row.height}.clipped_to(row);
        };
        std::optional<StripImage> image;
        if (shown.size() > kMostSpells) image.emplace(row, scene_.density());
        for (const WarpSpell& spell : shown) {
            kinds_.insert(spell.kind);
            const BoxStyle& style = looks_[static_cast<size_t>(spell.kind)].swatch;
            image ? image->add(x_(spell.start), x_(spell.end), style.fill)
                  : scene_.box(part(spell.start, spell.end), style);
        }
        if (image) {
            image->end_row();
            scene_.add(image->finish());
        }
        const Rect life = part(shown.front().start, shown.back().end);
        if (subject_.state.warp && warp.position == subject_.warp_position()) draw_selection(scene_, life);
        on_pointer(life, warp.position);
    }

    void draw_slot(const IssueSlot& slot, const Rect& column) {
        const double height = column.height / kWarpSize;
        has_idle_lanes_ |= slot.lanes != kAllLanes;
        if (slot.lanes != kAllLanes) scene_.box(column, {.fill = scene_.theme().exited});
        for_each_lane_run(slot.lanes, [&](uint32_t first, uint32_t count) {
            scene_.box(
                {column.x, column.y + first * height, column.width, std::max(count * height, kThinnestLanes)},
                {.fill = scene_.theme().running});
        });
        on_pointer(column, slot.warp->position);
    }

    void on_pointer(const Rect& rect, size_t warp) {
        scene_.on_pointer(rect, [subject = subject_, at = opening_at(subject_.launch, warp)](Point /*point*/) {
            return pick_warp(subject, at.block, at.warp.value_or(0));
        });
    }

    Scene& scene_;
    const Subject& subject_;
    Scale x_;
    size_t slots_;
    std::array<LegendEntry, 4> looks_;
    std::set<WarpSpell::Kind> kinds_;
    bool has_idle_lanes_ = false;
};

/// It lasts until that of another block is asked for.
const SmInterior& interior_of(const Subject& subject) {
    std::shared_ptr<const SmInterior>& interior = subject.analysis.last_sm_interior;
    if (!interior || interior->around != subject.block)
        interior = std::make_shared<const SmInterior>(subject.analysis, subject.block);
    return *interior;
}

std::string what_is_modelled(const Subject& subject, const SmInterior& interior, double slot_cycles) {
    if (!subject.launch.workload.known())
        return tr("This capture does not count instructions, so no issue slots are drawn.");
    const Cycles column{std::llround(slot_cycles)};
    return interior.knows_loads
               ? tr("Schedulers, issue slots and waits for loads are modelled. A column stands for {cycles}.",
                    column)
               : tr("Schedulers and issue slots are modelled, and loads are not shown. A column stands for "
                    "{cycles}.",
                    column);
}

void draw_sm_interior(Scene& scene, Rect room, const Subject& subject) {
    const Theme& theme = scene.theme();
    const SmInterior& interior = interior_of(subject);
    Rect key = room.take_bottom(kLegendHeight, scene.space().hair);
    const Rect note = room.take_bottom(kNoteRow, scene.space().thin);
    room.take_bottom(kAxisHeight);
    // Where four would be too low to read, there is only the scheduler of the chosen warp.
    const bool has_all = room.height >= kSchedulersPerSm * kLowestScheduler && !subject.is_compared;
    const uint32_t own = scheduler_of(subject.analysis, subject.warp_position());
    if (!has_all)
        draw_heading(scene, room, tr("Scheduler {number} of SM {sm}", own, interior.sm), {tr("one of its four")});
    const Rect names = room.take_left(has_all ? kSchedulerNames : 0);
    room.take_left(kRowKinds);
    const Span time = subject.visible(sm_extent(subject));
    const double origin = subject.launch.start_of(subject.block).real();
    draw_axis(scene, {room.x, room.bottom(), room.width, 0}, time,
              {tr("cycles since {block} started on SM {sm}", subject.block_name(subject.block), interior.sm),
               tr("cycles")},
              1);

    const Rect whole = room;
    SchedulerPlot plot(scene, subject, whole, {origin + time.from, origin + time.to});
    const uint32_t most_rows = std::ranges::max(interior.schedulers, {}, &Scheduler::rows).rows;
    for (uint32_t number = 0; number < kSchedulersPerSm; ++number) {
        if (!has_all && number != own) continue;
        Rect band = room.take_top(whole.height / (has_all ? kSchedulersPerSm : 1));
        band.take_bottom(scene.space().wide);
        if (has_all) {
            scene.text_in({names.x, band.y, names.width, band.height}, tr("scheduler {number}", number),
                          {{scene.type().mark, Face::bold}, theme.ink});
            if (number > 0)
                scene.line({names.x, band.y - scene.space().snug}, {band.right(), band.y - scene.space().snug},
                           theme.rule);
        }
        plot.draw(interior.schedulers[number], band,
                  std::max(most_rows, subject.is_compared ? 2 * kSchedulersPerSm : 1));
    }
    draw_legend(scene, key, plot.legend());
    const TextStyle quiet{{scene.type().fine}, theme.muted};
    if (subject.state.slide ||
        !scene.text_if_fits(note, what_is_modelled(subject, interior, plot.slot_cycles()), quiet))
        scene.text_in(note,
                      subject.launch.workload.known()
                          ? tr("Schedulers, issue slots and waits for loads are modelled.")
                          : what_is_modelled(subject, interior, 0),
                      quiet);
    if (const auto now = playhead_on(subject, subject.block))
        draw_playhead(scene, whole, Scale{time, {whole.x, whole.right()}}(now->real() - origin));
    scene.add_viewport({whole, std::max(1.0, sm_extent(subject) / kFewestVisibleCycles), 1, 1, time.length(),
                        subject.launch.clocks.ghz[interior.sm]});
}

Message sm_title(const Subject& subject) {
    constexpr double kWellUsed = 0.5;
    const SmInterior& interior = interior_of(subject);
    const Message warps = amount::warps(interior.resident);
    const uint32_t idle = subject.launch.shape.idle_lanes_per_block();
    if (!subject.launch.workload.known())
        return say("title.sm-holds", "SM {sm} shares {warps} among its 4 schedulers", interior.sm, warps);
    if (idle >= kWarpSize / 2)
        return say_n("title.sm-partial", "A warp of {count} thread takes as many issue slots as a warp of 32",
                     "A warp of {count} threads takes as many issue slots as a warp of 32", kWarpSize - idle);
    if (interior.loading < kMuchLoading)
        return say("title.sm-busy", "With {warps} on SM {sm}, about {share} of the issue slots are used", warps,
                   interior.sm, Share{interior.busy});
    return interior.busy >= kWellUsed
               ? say("title.sm-hides",
                     "While a warp waits for a load, others issue: about {share} of the slots are used",
                     Share{interior.busy})
               : say("title.sm-exposed",
                     "Too often, no warp is ready while loads are under way: about {share} of the slots are used",
                     Share{interior.busy});
}

/// On the SM that ran most blocks, one from the middle of the launch whose events are known.
std::optional<Opening> typical_resident(const Analysis& analysis, const ViewState& /*state*/) {
    std::optional<Opening> found;
    uint32_t most = 0;
    for (const SmSchedule& sm : analysis.schedule.sms) {
        const Track& track = sm.tracks[0];
        for (size_t i = (track.size() + 1) / 2; sm.blocks > most && i-- > 0;) {
            if (analysis.has_barrier_data() && !analysis.launch.blocks[track[i].block].has_events) continue;
            found = Opening{track[i].block, 0};
            most = sm.blocks;
        }
    }
    return found;
}

/// Where a block waits for many loads in turn, a few of them show the pattern.
std::optional<Span> first_loads(const Subject& subject) {
    constexpr double kLatenciesShown = 5;
    const SmInterior& interior = interior_of(subject);
    const double length =
        kLatenciesShown * subject.launch.workload.load_latency.count * subject.launch.clocks.ghz[interior.sm];
    if (interior.loading < kMuchLoading) return std::nullopt;
    return Span{0, std::min(length, sm_extent(subject))};
}

bool changes_readiness(const Site& site, const Event& /*event*/) {
    return site.waits() || site.kind == SiteKind::access;
}

}  // namespace

extern const Panel kSmPanel{.title = sm_title,
                            .draw = draw_sm_interior,
                            .extent = sm_extent,
                            .opening = typical_resident,
                            .shows = changes_readiness,
                            .focus = first_loads};

}  // namespace ww::viz
