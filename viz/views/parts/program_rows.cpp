#include "views/parts/program_rows.hpp"

#include <ranges>
#include <utility>

#include "analysis/view_id.hpp"
#include "analysis/words.hpp"
#include "scene/guides.hpp"
#include "scene/strips.hpp"
#include "views/parts/playhead.hpp"

namespace ww::viz {
namespace {

/// So that the shortest work can still be seen, and pointed at.
constexpr double kNarrowestBar = 2;

Rect bar_in(const Rect& row, Span pixels) {
    if (pixels.to < row.x || pixels.from > row.right()) return {};
    return Rect{std::min(pixels.from, row.right() - kNarrowestBar), row.y, std::max(pixels.length(), kNarrowestBar),
                row.height}
        .clipped_to(row);
}

Pick pick_of(const ProgramSchedule& program, const Activity& one) {
    const bool is_launch = one.kind == Activity::Kind::launch;
    Pick pick{activity_name(one) + (is_launch ? to_string(one.shape) : "") + "\n" +
              tr("{length}, from {start}", one.length(), one.start)};
    if (one.is_on_gpu())
        pick.tooltip += "\n" + tr("in {stream}, asked for {time} before", stream_name(program.timeline, one.stream),
                                  std::max(one.start - one.asked, Nanoseconds{}));
    if (one.is_pageable) pick.tooltip += "\n" + tr("the host's memory is pageable");
    if (is_launch && !one.is_recorded)
        pick.tooltip += "\n" + (one.launch == Activity::kNoLaunch ? tr("not probed")
                                                                  : tr("not recorded; a click opens one like it"));
    if (one.launch != Activity::kNoLaunch) {
        pick.launch = one.launch;
        pick.view = view_id::kOverview.name;
    }
    return pick;
}

}  // namespace

void ProgramRows::draw_activities(const Rect& row, const ProgramSchedule::Row& activities,
                                  const Activity* chosen) const {
    constexpr size_t kMostBoxes = 400;
    constexpr double kNarrowestCutName = 84;
    std::vector<std::pair<Rect, const Activity*>> bars;
    for (const uint32_t position : activities) {
        const Activity& one = program_->timeline.activities[position];
        if (const Rect bar = bar_in(row, pixels_of(one.start, one.end)); bar.width > 0)
            bars.emplace_back(bar, &one);
    }
    if (bars.size() > kMostBoxes) {
        StripImage strip(row, scene_.density());
        for (const auto& [bar, one] : bars) {
            const Span pixels = pixels_of(one->start, one->end);
            strip.add(pixels.from, pixels.to,
                      colors_.of(*one).stroke.alpha > 0 ? scene_.theme().rule : colors_.of(*one).fill);
        }
        strip.end_row();
        scene_.add(strip.finish());
    }
    for (const auto& [bar, one] : bars | std::views::take(bars.size() > kMostBoxes ? 0 : kMostBoxes)) {
        BoxStyle style = colors_.of(*one);
        style.radius = std::min(scene_.space().thin, bar.width / 4);
        // Neighbours of one colour stay apart.
        const double inset = bar.width > 4 * kNarrowestBar ? 0.5 : 0;
        scene_.box(bar.inset(inset, 0), style);
        const TextStyle text{{bar.height > 2 * scene_.type().body ? scene_.type().body : scene_.type().fine,
                              one->kind == Activity::Kind::launch ? Face::bold : Face::text},
                             style.fill.alpha > 0 ? ink_on(style.fill) : scene_.theme().muted,
                             Align::center};
        const Rect room = bar.inset(scene_.space().thin, 0);
        const std::string name = activity_name(*one);
        if (text.font.line_height() > bar.height) continue;
        if (one->kind == Activity::Kind::launch &&
            scene_.text_if_fits(room, name + "  " + to_string(one->length()), text))
            continue;
        if (scene_.text_if_fits(room, name, text)) continue;
        if (one->bytes > 0) scene_.text_if_fits(room, verbatim(ByteSize{one->bytes}).text(), text);
        if (!one->name.empty() && room.width > kNarrowestCutName) scene_.text_in(room, name, text);
    }
    for (const auto& [bar, one] : bars) {
        if (one == chosen) draw_selection(scene_, bar);
    }
    scene_.on_pointer(row, [program = program_, bars = std::move(bars)](Point at) -> std::optional<Pick> {
        const auto distance = [&](const auto& entry) {
            return std::max(entry.first.x - at.x, at.x - entry.first.right());
        };
        const auto nearest = std::ranges::min_element(bars, {}, distance);
        if (nearest == bars.end() || distance(*nearest) > kNarrowestBar) return std::nullopt;
        return pick_of(*program, *nearest->second);
    });
}

bool ProgramRows::draw_queueing(const Rect& row, const ProgramSchedule::Row& activities) const {
    constexpr double kShortestDrawn = 24;
    bool is_seen = false;
    Nanoseconds free;
    for (const uint32_t position : activities) {
        const Activity& one = program_->timeline.activities[position];
        const Rect wait = bar_in(row, pixels_of(std::max(one.asked, std::exchange(free, one.end)), one.start));
        if (wait.width < kShortestDrawn) continue;
        scene_.add(Line{{{wait.x, row.center().y}, {wait.right(), row.center().y}}, scene_.theme().muted, 2, true});
        is_seen = true;
    }
    return is_seen;
}

void ProgramRows::draw_blocks(const Rect& row, const ProgramSchedule::Sm& sm) const {
    for (const ProgramSchedule::Visit& visit : sm.visits) {
        const double height = row.height / visit.all_tracks;
        const Color color = colors_.of(program_->timeline.activities[visit.activity]).fill;
        for (size_t track = 0; track < visit.tracks.size(); ++track) {
            const Rect line{row.x, row.y + height * static_cast<double>(visit.first_track + track), row.width,
                            height};
            for (const Stay& stay : visit.tracks[track]) {
                const Rect bar = bar_in(line, pixels_of(stay.start, stay.end));
                if (bar.width > 0)
                    scene_.box(
                        bar.inset(bar.width > 4 * kNarrowestBar ? 0.5 : 0,
                                  std::min(height / 10, scene_.space().hair)),
                        {.fill = color, .radius = std::min({scene_.space().thin, bar.width / 4, height / 4})});
            }
        }
    }
}

void ProgramRows::add_layer(StripImage& strip, const ProgramSchedule::Sm& sm, Span part) const {
    for (const ProgramSchedule::Visit& visit : sm.visits) {
        const Activity& launch = program_->timeline.activities[visit.activity];
        const Color color = colors_.of(launch).fill;
        const Span covered = Span{0, static_cast<double>(visit.all_tracks)}.part(part);
        // No fold lies within a launch.
        const Scale x{{launch.start.count, launch.end.count}, pixels_of(launch.start, launch.end)};
        for (size_t track = 0; x.values.length() > 0 && track < visit.tracks.size(); ++track) {
            const auto top = static_cast<double>(visit.first_track + track);
            const double weight = (covered.clamp(top + 1) - covered.clamp(top)) / covered.length();
            if (weight > 0)
                strip.add_all(visit.tracks[track], color, static_cast<float>(weight),
                              [&](const Stay& stay) { return Span{x(stay.start.count), x(stay.end.count)}; });
        }
    }
    strip.end_row();
}

bool ProgramRows::draw_unrecorded(const Rect& plot) const {
    StripImage strip(plot, scene_.density());
    bool is_any = false;
    for (const Activity& one : program_->timeline.activities) {
        if (one.is_recorded || (one.kind != Activity::Kind::launch && one.kind != Activity::Kind::graph)) continue;
        const Span pixels = pixels_of(one.start, one.end);
        strip.add(pixels.from, pixels.to, scene_.theme().exited);
        is_any |= bar_in(plot, pixels).width > 0;
    }
    strip.end_row();
    if (is_any) scene_.add(strip.finish());
    return is_any;
}

bool ProgramRows::draw_sms(const Rect& plot, Span part) const {
    constexpr double kThinnestBox = 5;
    constexpr size_t kMostBoxes = 2000;
    const bool has_unknown = draw_unrecorded(plot);
    const Span selected = Span{0, static_cast<double>(program_->sms.size())}.part(part);
    const auto first = static_cast<size_t>(selected.from);
    const size_t count =
        std::clamp<size_t>(static_cast<size_t>(std::ceil(selected.to)), first + 1, program_->sms.size()) - first;
    std::vector<const decltype(program_->sms)::value_type*> shown;
    for (const auto& entry : program_->sms | std::views::drop(first) | std::views::take(count))
        shown.push_back(&entry);
    const double height = plot.height / static_cast<double>(count);
    size_t stays = 0;
    uint32_t most_tracks = 1;
    for (const auto* sm : shown) {
        most_tracks = std::max(most_tracks, sm->second.tracks);
        for (const ProgramSchedule::Visit& visit : sm->second.visits) {
            for (const Track& track : visit.tracks) stays += track.size();
        }
    }
    const bool has_boxes = stays <= kMostBoxes && height / most_tracks >= kThinnestBox;
    const bool has_gpus = program_->sms.begin()->first.first != program_->sms.rbegin()->first.first;
    const uint32_t stride = naming_stride(height, kLabelRow);
    // Launches that share an SM lie above each other, in as many rows of pixels as there are.
    constexpr int kMostLayers = 8;
    const bool is_shared = std::ranges::any_of(shown, [](const auto* sm) {
        return std::ranges::any_of(sm->second.visits,
                                   [](const ProgramSchedule::Visit& visit) { return visit.first_track > 0; });
    });
    const int layers = is_shared ? std::clamp(static_cast<int>(height * scene_.density()), 1, kMostLayers) : 1;
    StripImage strip(plot, scene_.density());
    for (size_t i = 0; i < count; ++i) {
        const auto& [key, sm] = *shown[i];
        const Rect row{plot.x, plot.y + height * static_cast<double>(i), plot.width, height};
        if (i % stride == 0 && row.center().y + kLabelRow / 2 <= plot.bottom() + scene_.space().snug)
            scene_.text({plot.x - scene_.space().near, row.center().y},
                        has_gpus ? tr("GPU {gpu}, SM {sm}", key.first, key.second) : tr("SM {sm}", key.second),
                        {{scene_.type().label}, scene_.theme().muted, Align::right});
        if (has_boxes) draw_blocks(row, sm);
        for (int layer = 0; !has_boxes && layer < layers; ++layer)
            add_layer(strip, sm, {share(layer, layers), share(layer + 1, layers)});
    }
    if (!has_boxes) scene_.add(strip.finish());
    scene_.on_pointer(
        plot, [program = program_, axis = axis_, x = x_, shown, plot, height](Point at) -> std::optional<Pick> {
            const double rows = (at.y - plot.y) / height;
            const auto& [key, sm] = *shown[std::min(static_cast<size_t>(rows), shown.size() - 1)];
            std::optional<Pick> pick;
            double nearest = INFINITY;
            for (const ProgramSchedule::Visit& visit : sm.visits) {
                for (size_t track = 0; track < visit.tracks.size(); ++track) {
                    const double distance = std::abs((rows - std::floor(rows)) * visit.all_tracks -
                                                     static_cast<double>(visit.first_track + track) - 0.5);
                    const auto stay = std::ranges::lower_bound(visit.tracks[track], at.x, {}, [&](const Stay& one) {
                        return x(axis.place_of(one.end)) + kNarrowestBar;
                    });
                    if (stay == visit.tracks[track].end() || x(axis.place_of(stay->start)) > at.x ||
                        distance >= nearest)
                        continue;
                    nearest = distance;
                    const Activity& own = program->timeline.activities[visit.activity];
                    const Launch& launch = program->capture.launches[own.launch];
                    pick = {
                        .tooltip = tr("{block} of {kernel}, on SM {sm} for {time}", block_name(launch, stay->block),
                                      own.name, key.second, stay->end - stay->start),
                        .block = launch.blocks[stay->block].index,
                        .view = view_id::kTimeline.name,
                        .launch = own.launch};
                }
            }
            return pick;
        });
    return has_unknown;
}

}  // namespace ww::viz
