#include "views/compare.hpp"

#include <fmt/core.h>

#include "analysis/comparison.hpp"
#include "analysis/provenance.hpp"
#include "base/text.hpp"
#include "views/frame.hpp"
#include "views/thread_cells.hpp"

namespace ww::viz {
namespace {

using Runs = std::vector<const Analysis*>;

constexpr double kGutter = 56;

/// The time without probes as a bar, on a scale that all runs share, with a tick for each timed run.
void draw_time_bar(Scene& scene, Rect room, const Timing& time, double longest) {
    const Theme& theme = scene.theme();
    const Rect label = room.take_right(std::min(250.0, room.width * 0.55), 12);
    scene.text_in(label, timing_text(time),
                  {{label.width < 250 ? 22.0 : 28.0, Face::bold}, theme.ink, Align::right});
    if (!time.known()) return;
    scene.box(room, {.fill = theme.panel, .radius = 6});
    scene.box({room.x, room.y, room.width * time.median().count / longest, room.height},
              {.fill = theme.running, .radius = 6});
    if (time.runs.size() == 1) return;
    const auto x = [&](double fraction) { return room.x + room.width * time.quantile(fraction).count / longest; };
    scene.line({x(0.1), room.center().y}, {x(0.9), room.center().y}, theme.ink, 2);
    for (const double end : {0.1, 0.9}) scene.line({x(end), room.y + 9}, {x(end), room.bottom() - 9}, theme.ink, 2);
}

std::string what_changed(const Comparison& comparison, size_t run) {
    std::vector<std::string> parts;
    for (const ComparedRow& row : comparison.rows) {
        if (row.differs && row.name != "time" && parts.size() < 3)
            parts.push_back(row.name + " " + row.values[run]);
    }
    return join(parts, " · ");
}

/// The view that shows why the runs differ, under their warps if those are what differs.
View telling_view(const Runs& runs, const Comparison& comparison) {
    if (comparison.rows[1].name == "lane use") return View::lanes;
    if (comparison.rows[1].name == "barrier wait" && runs[0]->totals.barrier_arrivals > 0) return View::barriers;
    if (comparison.rows[1].name == "sectors a request") return View::memory;
    if (comparison.rows[1].name == "passes a request") return View::banks;
    if (comparison.rows[1].name == "occupancy") return View::occupancy;
    return View::timeline;
}

std::vector<std::string> footer_for(const Runs& runs, const Comparison& comparison) {
    std::vector<std::string> lines;
    lines.reserve(runs.size() + 1);
    for (size_t i = 0; i < runs.size(); ++i)
        lines.push_back(comparison.labels[i] + ": " + provenance(runs[i]->capture, runs[i]->launch));
    if (runs[0]->capture.origin == Origin::measured && runs[0]->launch.plain_time.known()) {
        lines.push_back(fmt::format(
            "Bars: the kernel without probes, median of {}; whiskers from the 10th to the 90th percentile",
            counted(runs[0]->launch.plain_time.runs.size(), "run")));
    }
    return lines;
}

}  // namespace

View most_telling(const Runs& runs) { return telling_view(runs, compare(runs)); }

void draw_comparison(Scene& scene, const Runs& runs, const ViewState& state) {
    const Theme& theme = scene.theme();
    const Comparison comparison = compare(runs);
    Rect room = draw_frame(scene, {.title = state.title.empty() ? comparison.verdict : state.title,
                                   .remark = std::string(trim(comparison.reason + " " + comparison.warning)),
                                   .footer = footer_for(runs, comparison)});
    const View view = state.view == View::overview ? telling_view(runs, comparison) : state.view;
    const Panel& panel = panel_for(view);
    std::vector<Subject> subjects;
    double longest = 1;
    double extent = 0;
    uint32_t most_warps = 0;
    bool partial = false;
    for (const Analysis* run : runs) {
        subjects.emplace_back(*run, state, view);
        if (run->launch.plain_time.known()) longest = std::max(longest, run->launch.plain_time.quantile(0.9).count);
        if (panel.extent != nullptr) extent = std::max(extent, panel.extent(subjects.back()));
        most_warps = std::max(most_warps, run->launch.shape.warps_per_block());
        partial |= run->launch.shape.idle_lanes_per_block() > 0;
    }
    const double width = (room.width + kGutter) / static_cast<double>(runs.size()) - kGutter;
    for (size_t i = 0; i < runs.size(); ++i) {
        Rect column = room.take_left(width, kGutter);
        Subject& subject = subjects[i];
        subject.compact = true;
        subject.shared_extent = extent;
        if (i > 0)
            scene.line({column.x - kGutter / 2, column.y}, {column.x - kGutter / 2, column.bottom()}, theme.rule,
                       1);
        Rect heading = column.take_top(38, 4);
        heading.take_left(scene.text_in(heading, comparison.labels[i], {{32, Face::bold}, theme.ink}).width, 20);
        scene.text_if_fits(heading, what_changed(comparison, i), {{20}, theme.muted, Align::right});
        scene.text_in(column.take_top(28, 10), launch_text(subject.launch), {{20, Face::code}, theme.muted});
        draw_time_bar(scene, column.take_top(40, 22), subject.launch.plain_time, longest);
        if (state.view == View::overview && view == View::timeline && partial) {
            Subject first = subject;
            first.block = 0;
            const double row = std::clamp(150.0 / most_warps, 5.0, 36.0);
            Rect warps = column.take_top(66 + row * most_warps, 10);
            ThreadCells(scene, first, ColorBy::warp).draw_warps(warps, row);
        }
        panel.draw(scene, column, subject);
    }
}

}  // namespace ww::viz
