// The lanes view: one warp's 32 lanes against time.

#include <map>
#include <memory>
#include <set>

#include "analysis/shuffle_faults.hpp"
#include "scene/guides.hpp"
#include "scene/strips.hpp"
#include "views/parts/absences.hpp"
#include "views/parts/lane_styles.hpp"
#include "views/parts/lane_title.hpp"
#include "views/parts/playhead.hpp"

namespace ww::viz {
namespace {

using Stretches = std::vector<Stretch>;

constexpr double kNarrowestLabelled = 76;
constexpr double kNarrowestWithCode = 150;
/// More stretches in sight are drawn as an image.
constexpr size_t kMostStretches = 150;
/// With more, only the splits that are named get a line.
constexpr size_t kMostMarkedStretches = 12;
constexpr double kLaneNameRoom = 21;
constexpr double kLaneFill = 0.88;  ///< the rest of a lane's row parts it from the next
/// Over the plot: two lines of text and a bracket for each path.
constexpr double kPathsBand = 66;
constexpr double kPathBracketRise = 9;

const Warp& warp_of(const Subject& subject) { return subject.launch.warps[subject.warp_position()]; }

double lanes_extent(const Subject& subject) { return (warp_of(subject).end - warp_of(subject).start).real(); }

/// From the first split to the last moment at which a lane sits out.
std::optional<Span> lanes_focus(const Subject& subject) {
    constexpr double kMostFocused = 0.6;
    constexpr double kMargin = 0.2;
    if (subject.hazard != nullptr || !why_no_events(subject, ProbeLevel::branches).empty()) return std::nullopt;
    Span apart{INFINITY, 0};
    for (const Stretch& stretch : stretches_of(subject.launch, subject.warp_position())) {
        if (!stretch.is_apart) continue;
        apart = {std::min(apart.from, (stretch.start - warp_of(subject).start).real()),
                 (stretch.end - warp_of(subject).start).real()};
    }
    const Span whole{0, lanes_extent(subject)};
    if (apart.length() <= 0 || apart.length() > kMostFocused * whole.to) return std::nullopt;
    const double margin = std::max(kMargin * apart.length(), kFewestVisibleCycles / 2);
    return Span{whole.clamp(apart.from - margin), whole.clamp(apart.to + margin)};
}

/// Beside a listing, each of two paths has a colour of its own, which its line has there too.
std::map<SourceLine, Color> path_colors(const Theme& theme, const Subject& subject, const Stretches& stretches) {
    const std::array colors{theme.series[2], theme.series[4]};
    std::map<SourceLine, Color> paths;
    for (const Stretch& stretch : stretches) {
        if (!subject.state.code || !stretch.site || !stretch.is_apart) continue;
        paths.try_emplace(subject.launch.sites[*stretch.site].where, colors[paths.size() % colors.size()]);
    }
    // A line has one colour, and that of a split comes first.
    const auto splits_a_path = [&](const Stretch& one) {
        return one.split && paths.contains(subject.launch.sites[*one.split].where);
    };
    if (paths.size() != colors.size() || std::ranges::any_of(stretches, splits_a_path) ||
        stretches.size() > kMostStretches || subject.is_compared)
        paths.clear();
    return paths;
}

/// The lanes' rows. When few lanes hold a thread, theirs are taller and the others' are squeezed.
class LaneRows {
public:
    LaneRows(const Rect& plot, uint32_t present) : present_(present), plot_(plot) {
        const double middle =
            plot.y + plot.height * std::max(share(present, kWarpSize), std::min(0.6, 0.15 * present));
        filled_ = {{0, static_cast<double>(present)}, {plot.y, middle}};
        empty_ = {{static_cast<double>(present), kWarpSize}, {middle, plot.bottom()}};
    }

    uint32_t present() const { return present_; }
    Rect filled() const { return {plot_.x, plot_.y, plot_.width, filled_.pixels.length()}; }
    Rect operator()(uint32_t lane) const {
        const Scale& y = lane < present_ ? filled_ : empty_;
        return {plot_.x, y(lane), plot_.width, y(lane + 1) - y(lane)};
    }
    uint32_t lane_at(double y) const {
        return std::min(static_cast<uint32_t>((y <= filled_.pixels.to ? filled_ : empty_).value_at(y)),
                        kWarpSize - 1);
    }

private:
    uint32_t present_;
    Rect plot_;
    Scale filled_;
    Scale empty_;
};

class LanePlot {
public:
    LanePlot(Scene& scene, const Subject& subject, const Rect& plot, const Stretches& all)
        : scene_(scene),
          subject_(subject),
          plot_(plot),
          rows_(plot, lane_count(subject.launch.shape.lanes_of(subject.warp))),
          origin_(warp_of(subject).start),
          x_{subject.visible(lanes_extent(subject)), {plot.x, plot.right()}},
          paths_(path_colors(scene.theme(), subject, all)) {
        for (const Stretch& stretch : all) {
            if (x(stretch.end) > plot.x && x(stretch.start) < plot.right()) shown_.push_back(stretch);
        }
    }

    void draw_lanes() const {
        scene_.add(Clip{plot_});
        shown_.size() > kMostStretches ? draw_as_image() : draw_as_boxes();
        const uint32_t present = rows_.present();
        if (present < kWarpSize) {
            const Rect absent{plot_.x, row(present).y + scene_.space().hair, plot_.width,
                              plot_.bottom() - row(present).y - scene_.space().thin};
            scene_.box(absent, style_of(scene_.theme(), LaneState::absent));
            if (subject_.hazard == nullptr)
                scene_.text_if_fits(absent.inset(scene_.space().near, scene_.space().hair),
                                    tr("{lanes}: no thread", lanes_in(~lowest_lanes(present))),
                                    {{scene_.type().heading}, scene_.theme().muted, Align::center});
        }
        scene_.add(Clip{});
        double free_from = 0;
        for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
            const double y = row(lane).center().y;
            if (y < free_from || (row(lane).height < kLaneNameRoom && lane % 4 != 0)) continue;
            scene_.text({plot_.x - scene_.space().base, y}, tr("lane {lane}", lane),
                        {{scene_.type().fine}, scene_.theme().muted, Align::right});
            free_from = y + kLaneNameRoom - 0.1;  // less, so that rounding drops no name
        }
        if (subject_.state.thread) {
            const Rect chosen = row(subject_.thread % kWarpSize);
            draw_selection(scene_, {chosen.x, chosen.y, chosen.width, chosen.height * kLaneFill});
        }
    }

    /// Over each stretch that is wide enough: who runs, and what.
    void label_paths(const Rect& band) const {
        const Theme& theme = scene_.theme();
        for (const Stretch& stretch : shown_) {
            const Rect whole = bounds(stretch).clipped_to(plot_);
            if (!stretch.site || whole.width < kNarrowestLabelled) continue;
            const Site& site = subject_.launch.sites[*stretch.site];
            Rect room{whole.x + scene_.space().near / 2, band.y, whole.width - scene_.space().near,
                      band.height - scene_.space().base};
            draw_bracket(scene_, {whole.x + scene_.space().hair, whole.right() - scene_.space().hair},
                         band.bottom() - kPathBracketRise, scene_.space().tight, theme.muted);
            const Message line = subject_.capture.place_of(site);
            const std::string full =
                site.waits() ? (site.is_barrier() ? tr("{line}: barrier", line) : tr("{line}: waits", line))
                             : tr("{line}: {lanes}", line, lanes_in(stretch.running));
            const TextStyle bold{{scene_.type().mark, Face::bold}, theme.ink, Align::center};
            const Rect first =
                subject_.state.code ? room.take_bottom(room.height * 0.6) : room.take_top(room.height / 2);
            if (!scene_.text_if_fits(first, full, bold) && !scene_.text_if_fits(first, line.text(), bold)) {
                scene_.text_if_fits(room, subject_.capture.place_of(site.where).text(),
                                    {{scene_.type().fine}, theme.ink, Align::center});
            } else if (room.width > kNarrowestWithCode && !subject_.state.code) {
                scene_.text_in(room, std::string(subject_.capture.text_of(site.where)),
                               {{scene_.type().fine, Face::code}, theme.muted, Align::center});
            }
        }
    }

    /// Where the warp divides, and where it is whole again.
    void mark_splits(const Rect& band) const {
        const Theme& theme = scene_.theme();
        LabelRow labels({band.x, band.y, band.width, kNoteRow});
        std::set<std::string> said;
        const auto mark = [&](const Stretch& stretch, const std::string& text, Color color) {
            const double at = x(stretch.start);
            if (at < plot_.x) return;
            // Each kind of mark is named once; the rest are told by their colour, until there are too many.
            const bool named =
                !said.contains(text) && labels.place(scene_, at, text, {{scene_.type().mark, Face::bold}, color});
            if (named) said.insert(text);
            if (named) scene_.line({at, band.bottom() - 2}, {at, plot_.y}, color, 1.5);
            if (named || shown_.size() <= kMostMarkedStretches)
                scene_.line({at, plot_.y}, {at, rows_.filled().bottom()}, color, 3);
        };
        // A loop splits thousands of times at a few branches, so each one's words are kept.
        std::map<uint32_t, std::string> split_at;
        const std::string reconverged = tr("reconverged");
        for (size_t i = 0; i < shown_.size(); ++i) {
            const Stretch& stretch = shown_[i];
            if (const auto site = stretch.split) {
                std::string& text = split_at[*site];
                if (text.empty()) {
                    text = tr("split at {line}", subject_.capture.place_of(subject_.launch.sites[*site].where));
                    scene_.cite(subject_.launch.sites[*site].where, theme.emphasis);
                }
                mark(stretch, text, theme.emphasis);
            }
            const bool rejoins = i > 0 && (shown_[i - 1].other_path() & stretch.running) != 0 &&
                                 (shown_[i - 1].running & stretch.running) != 0;
            if (rejoins) mark(stretch, reconverged, theme.ink);
        }
    }

    /// An arc to each lane that reads one which is not there, or a dot on each that its own mask leaves out.
    void mark_shuffle(const BlindShuffle& shuffle, const Rect& band) const {
        const Launch& launch = subject_.launch;
        const Event& event = launch.events[shuffle.at.event];
        const bool has_no_callers = shuffle.cause == BlindShuffle::Cause::callers_left_out;
        const double left = x(event.time);
        if (left < plot_.x || left > plot_.right()) return;
        const Color color = scene_.theme().emphasis;
        const double side = left < plot_.center().x ? 1 : -1;
        double reach = 0;
        for_each_lane(shuffle.readers, [&](uint32_t lane) {
            if (has_no_callers) {
                const double radius = std::min(9.0, row(lane).height * kLaneFill / 2);
                scene_.box(
                    Rect{left, row(lane).y + row(lane).height * kLaneFill / 2, 0, 0}.inset(-radius),
                    {.fill = color, .stroke = scene_.theme().background, .stroke_width = 2, .radius = radius});
                return;
            }
            const uint32_t source = shuffle_source(launch, event, lane).value_or(lane);
            reach += plot_.width / 90;
            const double from = row(source).center().y;
            const double to = row(lane).center().y;
            const std::vector<Point> points{{left, from},
                                            {left + side * (reach + scene_.space().part), from},
                                            {left + side * (reach + scene_.space().part), to},
                                            {left, to}};
            scene_.add(Line{points, scene_.theme().background, 5});
            scene_.add(Line{points, color, 2.5, false, true});
            scene_.box({left - 5, from - 5, 10, 10}, {.fill = color, .radius = 5});
        });
        scene_.line({left, band.bottom() - 2}, {left, plot_.bottom()}, color, 2);
        const Message line = subject_.capture.place_of(launch.site_of(event).where);
        LabelRow({band.x, band.y, band.width, kNoteRow})
            .place(scene_, left,
                   has_no_callers ? tr("the shuffle at {line}: ● calls it, and is not in its mask", line)
                                  : tr("the shuffle at {line}", line),
                   {{scene_.type().mark, Face::bold}, color});
    }

    void add_picking() const {
        scene_.on_pointer(
            plot_,
            [subject = subject_, shown = std::make_shared<Stretches>(shown_), rows = rows_,
             x = x_](Point point) -> std::optional<Pick> {
                const Cycles time = warp_of(subject).start + Cycles{static_cast<int64_t>(x.value_at(point.x))};
                const auto stretch = std::ranges::upper_bound(*shown, time, {}, &Stretch::end);
                if (stretch == shown->end()) return std::nullopt;
                const uint32_t lane = rows.lane_at(point.y);
                Pick pick{tr("lane {lane}: {state}\n{lanes} running, for {cycles}", lane,
                             label_of(stretch->state_of(lane)), lanes_in(stretch->running), stretch->length()),
                          subject.launch.blocks[subject.block].index, subject.warp,
                          subject.warp * kWarpSize + lane};
                if (const auto site = stretch->site) {
                    const Site& where = subject.launch.sites[*site];
                    pick.tooltip += "\n" + tr("{line}: {code}", subject.capture.place_of(where),
                                              subject.capture.text_of(where.where));
                }
                return pick;
            });
    }

private:
    double x(Cycles time) const { return x_((time - origin_).real()); }
    Rect row(uint32_t lane) const { return rows_(lane); }
    Rect bounds(const Stretch& stretch) const {
        return Rect{x(stretch.start), plot_.y, x(stretch.end) - x(stretch.start), plot_.height}.clipped_to(
            plot_.inset(-scene_.space().near));
    }

    BoxStyle style_for(const Stretch& stretch, uint32_t lane) const {
        const LaneState state = stretch.state_of(lane);
        const auto path = state == LaneState::running && stretch.site && stretch.is_apart
                              ? paths_.find(subject_.launch.sites[*stretch.site].where)
                              : paths_.end();
        return path == paths_.end() ? style_of(scene_.theme(), state) : BoxStyle{.fill = path->second};
    }

    void draw_as_boxes() const {
        for (uint32_t lane = 0; lane < kWarpSize; ++lane) {
            for (size_t first = 0, end = 0; first < shown_.size(); first = end) {
                const LaneState state = shown_[first].state_of(lane);
                const BoxStyle style = style_for(shown_[first], lane);
                while (end < shown_.size() && style_for(shown_[end], lane).fill == style.fill) ++end;
                if (state == LaneState::absent) continue;
                const double left = bounds(shown_[first]).x;
                scene_.box(
                    {left, row(lane).y, bounds(shown_[end - 1]).right() - left, row(lane).height * kLaneFill},
                    style);
            }
        }
    }

    void draw_as_image() const {
        StripImage image(rows_.filled(), scene_.density());
        for (uint32_t lane = 0; lane < rows_.present(); ++lane) {
            for (const Stretch& stretch : shown_) {
                const Color color = style_of(scene_.theme(), stretch.state_of(lane)).fill;
                if (color.alpha > 0) image.add(x(stretch.start), x(stretch.end), color);
            }
            image.end_row();
        }
        scene_.add(image.finish());
    }

    Scene& scene_;
    const Subject& subject_;
    Rect plot_;
    LaneRows rows_;
    Cycles origin_;
    Scale x_;
    std::map<SourceLine, Color> paths_;
    Stretches shown_;
};

std::optional<BlindShuffle> shown_shuffle(const Subject& subject) {
    if (subject.hazard == nullptr || subject.hazard->kind != kind_named("inactive-lane-shuffle"))
        return std::nullopt;
    for (const BlindShuffle& shuffle : find_blind_shuffles(subject.launch, subject.warp_position())) {
        if (shuffle.at == subject.hazard->accesses[0]) return shuffle;
    }
    return std::nullopt;
}

void draw_lanes(Scene& scene, Rect room, const Subject& subject) {
    if (const Message why = why_no_events(subject, ProbeLevel::branches); !why.empty()) {
        draw_notice(scene, room, tr("Branches were not recorded here"), why.text());
        return;
    }
    const Stretches stretches = stretches_of(subject.launch, subject.warp_position());
    std::set<LaneState> states;
    for (const Stretch& stretch : stretches) {
        for (uint32_t lane = 0; lane < kWarpSize; ++lane) states.insert(stretch.state_of(lane));
    }
    std::vector<LegendEntry> entries;
    entries.reserve(states.size());
    for (const LaneState state : states) entries.push_back(legend_for(scene.theme(), state));
    const std::map<SourceLine, Color> colors = path_colors(scene.theme(), subject, stretches);
    for (const auto& [line, color] : colors)
        entries.insert(entries.end() - std::ssize(states),
                       {{.fill = color}, subject.capture.place_of(line).text()});
    Rect key = room.take_bottom(kLegendHeight, scene.space().tight);
    draw_legend(scene, key, entries);
    room.take_left(kRowNames);
    room.take_bottom(kAxisHeight);
    const Rect splits = room.take_top(kNoteRow + scene.space().thin);
    const Span time = subject.visible(lanes_extent(subject));
    const bool labels_paths = std::ranges::any_of(stretches, [&](const Stretch& stretch) {
        return stretch.site && stretch.length().real() / time.length() * room.width >= kNarrowestLabelled;
    });
    const Rect paths = room.take_top(labels_paths || subject.shared_extent > 0 ? kPathsBand : scene.space().base);
    draw_axis(scene, room, time,
              {tr("cycles since warp {warp} of {block} started", subject.warp, subject.block_name(subject.block)),
               tr("cycles")},
              1);
    const LanePlot plot(scene, subject, room, stretches);
    plot.draw_lanes();
    plot.label_paths(paths);
    const std::optional<BlindShuffle> shuffle = shown_shuffle(subject);
    shuffle ? plot.mark_shuffle(*shuffle, splits) : plot.mark_splits(splits);
    for (const auto& [line, color] : colors) scene.cite(line, color);
    plot.add_picking();
    const double ghz = subject.launch.clocks.ghz[subject.launch.blocks[subject.block].sm];
    if (const auto now = playhead_on(subject, subject.block))
        draw_playhead(scene, room, Scale{time, {room.x, room.right()}}((*now - warp_of(subject).start).real()));
    Viewport viewport{room, std::max(1.0, lanes_extent(subject) / kFewestVisibleCycles), 1, 1, time.length(), ghz};
    const double extent = std::max(lanes_extent(subject), subject.shared_extent);
    if (const auto focus = lanes_focus(subject))
        viewport.selection = {focus->from / extent, 0, focus->length() / extent, 1};
    scene.add_viewport(viewport);
}

std::optional<Opening> most_divergent(const Analysis& analysis, const ViewState& /*state*/) {
    return opening_at(analysis.launch, analysis.most_divergent_warp);
}

bool changes_lanes(const Site& site, const Event& /*event*/) { return !site.has_addresses(); }

}  // namespace

extern const Panel kLanesPanel{.title = lanes_title,
                               .draw = draw_lanes,
                               .extent = lanes_extent,
                               .opening = most_divergent,
                               .shows = changes_lanes,
                               .focus = lanes_focus};

}  // namespace ww::viz
