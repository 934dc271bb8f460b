#include "views/compare.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "analysis/comparison/comparison.hpp"
#include "analysis/provenance.hpp"

#include "scene/guides.hpp"
#include "views/parts/change_table.hpp"
#include "views/parts/footer.hpp"
#include "views/parts/frame.hpp"
#include "views/parts/listing.hpp"
#include "views/parts/thread_cells.hpp"
#include "views/parts/time_bars.hpp"

namespace ww::viz {
namespace {

using Runs = std::vector<const Analysis*>;

constexpr double kGutter = 56;

/// A line for each thing that is said, with the runs that it is said of unless those are all.
std::vector<std::string> lines_by_run(const std::vector<Footer>& footers, Message Footer::* part,
                                      const Comparison& comparison) {
    std::vector<std::pair<std::string, List>> said;
    for (size_t i = 0; i < footers.size(); ++i) {
        const std::string text = (footers[i].*part).text();
        auto same = std::ranges::find_if(said, [&](const auto& one) { return one.first == text; });
        if (same == said.end()) same = said.insert(same, {text, {}});
        same->second.items.emplace_back(comparison.labels[i]);
    }
    std::vector<std::string> lines;
    for (const auto& [text, labels] : said) {
        if (!text.empty()) lines.push_back(said.size() == 1 ? text : tr("{run}: {provenance}", labels, text));
    }
    return lines;
}

std::vector<std::string> footer_for(const Runs& runs, const std::vector<Footer>& footers,
                                    const Comparison& comparison, bool is_slide) {
    std::vector<std::string> lines = lines_by_run(footers, &Footer::of_launch, comparison);
    std::ranges::move(lines_by_run(footers, &Footer::of_values, comparison), std::back_inserter(lines));
    if (!is_slide && runs[0]->capture.origin == Origin::measured && runs[0]->launch.plain_time.known()) {
        lines.push_back(tr_n(
            "Bars: the kernel without probes, median of {count} run; whiskers from the 10th to the 90th percentile",
            "Bars: the kernel without probes, median of {count} runs; whiskers from the 10th to the 90th "
            "percentile",
            runs[0]->launch.plain_time.runs.size()));
    }
    return lines;
}

/// A run's label, and its launch in CUDA's spelling.
class ColumnHeading {
public:
    ColumnHeading(Scene& scene, const Message& label, const Launch& launch)
        : scene_(scene), label_(label.text()), launch_(launch) {}

    bool fits_on_a_line(double width) const {
        return scene_.theme().is_slide ||
               scene_.text_width(label_, {scene_.type().large, Face::bold}) + scene_.space().part +
                       scene_.text_width(launch_text(launch_), {scene_.type().label, Face::code}) <=
                   width;
    }

    /// Off the top of `column`.
    void draw(Rect& column, bool on_two_lines) const {
        const Theme& theme = scene_.theme();
        Font font{scene_.type().large, Face::bold};
        if (scene_.text_width(label_, font) > column.width) font.size = scene_.type().label;
        Rect line =
            column.take_top(scene_.type().large + scene_.space().tight, on_two_lines ? 0 : scene_.space().near);
        line.take_left(scene_.text_in(line, label_, {font, theme.ink}).width, scene_.space().part);
        if (theme.is_slide) return;
        if (on_two_lines) line = column.take_top(kNoteRow, scene_.space().near);
        const TextStyle code{{scene_.type().label, Face::code}, theme.muted};
        const std::string shape = to_string(launch_.shape);
        if (!scene_.text_if_fits(line, launch_text(launch_), code) &&
            !scene_.text_if_fits(line, launch_.kernel + shape, code))
            scene_.text_in(line, shape, code);
    }

private:
    Scene& scene_;
    std::string label_;
    const Launch& launch_;
};

/// The lanes of a run's first block, off the top of `column`, in as much room as `most_warps` take.
void draw_first_warps(Scene& scene, Rect& column, Subject subject, uint32_t most_warps) {
    constexpr double kAllRows = 150;
    constexpr Span kRowHeights{5, 36};

    subject.block = 0;
    const double row = kRowHeights.clamp(kAllRows / most_warps);
    Rect warps = column.take_top(kLaneNumbersHeight + kIdleNoteHeight + row * most_warps, scene.space().near);
    ThreadCells(scene, subject, ColorBy::warp).draw_warps(warps, row);
}

/// For each run, the lines that the one it is set against does not have. Unless the code was asked for, there are
/// none if they are too many to take in.
std::vector<Lines> differing_lines(const Runs& runs, bool wants_code) {
    constexpr size_t kMostUnasked = 3;
    std::vector<Lines> all;
    for (size_t i = 0; i < runs.size(); ++i) {
        const Analysis& other = *runs[i == 0 ? 1 : 0];
        all.push_back(lines_that_differ(runs[i]->capture, runs[i]->launch, other.capture, other.launch));
    }
    if (!wants_code && (runs.size() > 2 || std::ranges::max(all, {}, &Lines::size).size() > kMostUnasked))
        all.assign(runs.size(), {});
    return all;
}

/// What the tallest of their listings takes. With --code, there is also room for a line or two that a picture
/// cites.
double listings_height(const Scene& scene, const Runs& runs, const std::vector<Lines>& lines, Size column,
                       bool wants_code) {
    constexpr double kForCited = 104;
    constexpr double kMostShare = 0.32;
    double height = 0;
    for (size_t i = 0; i < runs.size(); ++i)
        height = std::max(height, listing_height(scene, runs[i]->capture, lines[i], column.width));
    return std::min(height + (wants_code ? (height > 0 ? kForCited / 2 : kForCited) : 0),
                    column.height * kMostShare);
}

void draw_compared_lines(Scene& scene, const Rect& room, const Analysis& run, const Lines& differing,
                         bool wants_code) {
    const std::vector<Citation> of_picture = scene.take_citations();
    for (const SourceLine line : differing) scene.cite(line, scene.theme().emphasis);
    std::vector<Citation> cited = scene.take_citations();
    if (wants_code) cited.insert(cited.end(), of_picture.begin(), of_picture.end());
    if (room.height > 0)
        draw_listing(scene, room, run.capture,
                     cited.empty() && wants_code ? lines_around(run.capture, run.launch.definition) : Lines(),
                     cited);
}

/// The words around a comparison. A slide has its reason only where no view was chosen to show that.
Frame comparison_frame(const Runs& runs, const ViewState& state, const View& view, const Comparison& comparison) {
    std::vector<Footer> footers;
    for (const Analysis* run : runs) {
        // The verdict and the times are of the launches, whatever the view.
        Subject subject(*run, state, view);
        subject.is_compared = true;
        footers.emplace_back(footer_of(subject)).of_launch = launch_footer(subject);
    }
    Frame frame{.title = state.title.empty() ? comparison.verdict.text() : state.title,
                .remark = sentences({comparison.reason, comparison.caveat, comparison.warning}).text(),
                .footer = footer_for(runs, footers, comparison, state.slide),
                .warnings = lines_by_run(footers, &Footer::warning, comparison)};
    if (!state.slide) return frame;
    frame.remark =
        state.view == view_id::kOverview && !differ_in_filling(runs, comparison) ? comparison.reason.text() : "";
    if (!comparison.warning.empty()) frame.warnings.push_back(comparison.warning.text());
    if (!comparison.caveat.empty())
        frame.footer.push_back(tr("These launches are so small that much of their time is the cost of launching."));
    return frame;
}

}  // namespace

const View& most_telling(const Runs& runs) { return view_of(compare(runs).view); }

void draw_comparison(Scene& scene, const Runs& runs, const ViewState& state) {
    const Theme& theme = scene.theme();
    const Comparison comparison = compare(runs);
    const bool is_overview = state.view == view_id::kOverview;
    const View& view = view_of(is_overview ? comparison.view : state.view);
    Rect room = draw_frame(scene, comparison_frame(runs, state, view, comparison));
    if (state.slide && is_overview && differ_in_filling(runs, comparison))
        return draw_filling(scene, room, runs, comparison);
    if (!state.slide) draw_change_table(scene, room, runs, comparison);

    const double width = (room.width + kGutter) / static_cast<double>(runs.size()) - kGutter;
    std::vector<Subject> subjects;
    std::vector<ColumnHeading> headings;
    double extent = 0;
    uint32_t most_warps = 0;
    bool has_idle_lanes = false;
    bool on_two_lines = false;
    for (size_t i = 0; i < runs.size(); ++i) {
        const Subject& subject = subjects.emplace_back(*runs[i], state, view);
        if (view.panel->extent != nullptr && !subject.lacks_values())
            extent = std::max(extent, view.panel->extent(subject));
        most_warps = std::max(most_warps, subject.launch.shape.warps_per_block());
        has_idle_lanes |= subject.launch.shape.idle_lanes_per_block() > 0;
        on_two_lines |= !headings.emplace_back(scene, comparison.labels[i], subject.launch).fits_on_a_line(width);
    }
    // Rows of SMs do not show partial warps, which may be the very reason.
    const bool adds_warps = is_overview && view.has_sm_rows && has_idle_lanes;

    const bool wants_code = state.code && !view.has_listing;
    const std::vector<Lines> differing =
        view.has_listing ? std::vector<Lines>(runs.size()) : differing_lines(runs, wants_code);
    const double listings = listings_height(scene, runs, differing, {width, room.height}, wants_code);

    Rect key = Rect(room).take_bottom(kLegendHeight);
    if ((runs.size() > 2 || state.slide) && !view.has_own_legend) scene.pooled_legend().emplace();
    for (size_t i = 0; i < runs.size(); ++i) {
        Rect column = room.take_left(width, kGutter);
        Subject& subject = subjects[i];
        subject.compact = subject.is_compared = true;
        subject.shared_extent = extent;
        if (i > 0)
            scene.line({column.x - kGutter / 2, column.y}, {column.x - kGutter / 2, key.y - scene.space().snug},
                       theme.rule, 1);
        headings[i].draw(column, on_two_lines);
        if (state.slide) draw_time_bar(scene, column.take_top(kHeadingHeight, scene.space().wide), runs, i);
        const Rect listing = column.take_top(listings, listings > 0 ? scene.space().loose : 0);
        if (adds_warps) draw_first_warps(scene, column, subject, most_warps);
        subject.draw(scene, column);
        draw_compared_lines(scene, listing, *runs[i], differing[i], wants_code);
    }
    if (const auto entries = std::exchange(scene.pooled_legend(), std::nullopt)) draw_legend(scene, key, *entries);
}

}  // namespace ww::viz
