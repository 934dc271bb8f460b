// The overview: the headline numbers, the findings, and whichever view tells the most.
#include "views/panels/overview.hpp"

#include <algorithm>

#include "analysis/provenance.hpp"
#include "analysis/words.hpp"
#include "base/text.hpp"
#include "capture/amounts.hpp"
#include "views/parts/finding_cards.hpp"

namespace ww::viz {
namespace {

/// The launch's own, and those of the program around it.
Findings findings_around(const Analysis& analysis) {
    Findings all = find_failed_launches(analysis.capture);
    all.insert(all.end(), analysis.findings.begin(), analysis.findings.end());
    std::ranges::stable_sort(all, ranks_above);
    return all;
}

/// The finding that the figure is about. A note is never that, and a low occupancy alone is not a story.
std::optional<Finding> leading_finding(const Analysis& analysis) {
    for (Finding& finding : findings_around(analysis)) {
        if (finding.severity() == Severity::wrong ||
            (finding.severity() == Severity::slow && finding.kind->leads_overview))
            return std::move(finding);
    }
    return std::nullopt;
}

bool is_mistake(const std::optional<Finding>& finding) { return finding && finding->severity() == Severity::wrong; }

}  // namespace

Findings findings_beyond_views(const Analysis& analysis) {
    Findings all = findings_around(analysis);
    const bool has_no_view =
        !all.empty() && is_mistake(all[0]) && (all[0].view.name.empty() || all[0].view == view_id::kOverview);
    return has_no_view ? all : Findings{};
}

const View& most_telling(const Analysis& analysis) {
    if (const auto finding = leading_finding(analysis);
        finding && !finding->view.name.empty() && finding->view != view_id::kOverview)
        return view_of(finding->view);
    if (analysis.schedule.wave_starts.size() > 1) return view_of(view_id::kTimeline);
    return view_of(analysis.totals.waits > 0 ? view_id::kBarriers : view_id::kGrid);
}

Subject inner_subject(const Subject& overview) {
    Subject inner(overview.analysis, overview.state, most_telling(overview.analysis));
    inner.compact = true;
    const std::optional<Finding> finding = leading_finding(overview.analysis);
    if (finding && finding->warp && !overview.state.block && !overview.state.sm) {
        inner.block = *finding->warp / overview.launch.shape.warps_per_block();
        inner.warp = static_cast<uint32_t>(*finding->warp % overview.launch.shape.warps_per_block());
    }
    return inner;
}

namespace {

void draw_numbers(Scene& scene, Rect room, const Subject& subject) {
    const Analysis& analysis = subject.analysis;
    const LaunchShape& shape = subject.launch.shape;
    const Message blocks = amount::blocks(shape.blocks());
    const Timing& time = subject.launch.plain_time;
    std::vector<std::pair<std::string, std::string>> tiles{
        {time.known() ? to_string(time.median()) : tr("not timed"),
         subject.capture.origin == Origin::measured ? tr("without probes") : tr("modelled time")},
        {grouped(shape.warps()),
         shape.warps() == 1 ? tr("warp, in {blocks}", blocks) : tr("warps, in {blocks}", blocks)},
        {tr("{used} of {all}", analysis.schedule.sms.size(), subject.capture.device.sm_count), tr("SMs used")},
        {percent(analysis.lane_use()),
         analysis.has_branch_data() ? tr("of lanes at work") : tr("of lanes hold a thread")},
        {percent(analysis.theoretical_occupancy()), tr("occupancy possible")}};
    // Occupancy counts a nearly empty warp as a whole one, and so would praise it.
    if (analysis.idle_lanes() > 0) tiles.back() = {grouped(analysis.idle_lanes()), tr("lanes with no thread")};
    if (const auto& limits = analysis.limits; limits && limits->kind == Limits::Kind::launch_cost)
        tiles[0].second = tr("{time} is the launch", limits->launch_cost);
    if (analysis.totals.waits > 0) {
        tiles.emplace_back(percent(share(analysis.totals.barrier_wait, analysis.totals.warp_cycles)),
                           analysis.totals.waits == analysis.totals.barrier_arrivals ? tr("of time at barriers")
                                                                                     : tr("of time waiting"));
    }
    const double gap = scene.space().wide;
    const double width = (room.width + gap) / static_cast<double>(tiles.size()) - gap;
    for (const auto& [value, caption] : tiles) {
        const Rect tile = room.take_left(width, gap);
        scene.box(tile, {.fill = scene.theme().panel, .radius = 12});
        Rect inside = tile.inset(scene.space().part, scene.space().base);
        Font font{scene.type().numeral, Face::bold};
        while (font.size > scene.type().body && scene.text_width(value, font) > inside.width)
            font.size -= scene.type().step;
        scene.text_in(inside.take_top(scene.type().numeral + scene.space().snug), value, {font, scene.theme().ink});
        scene.text_in(inside, caption, {{scene.type().label}, scene.theme().muted});
    }
}

void draw_overview(Scene& scene, Rect room, const Subject& subject) {
    constexpr double kNumbersHeight = 100;
    constexpr double kBesideFindings = 44;
    if (subject.state.slide) return inner_subject(subject).draw(scene, room);
    draw_coverage(scene, room, scrutinize(subject.capture, std::array{&subject.launch}));
    const std::optional<Finding> leading = leading_finding(subject.analysis);
    // How fast a wrong result came is beside the point.
    if (!is_mistake(leading) && !subject.state.code)
        draw_numbers(scene, room.take_top(kNumbersHeight, scene.space().section), subject);
    if (const Findings findings = findings_around(subject.analysis);
        !subject.state.code && (!subject.launch.lesson.empty() || !findings.empty()))
        draw_finding_cards(scene, room.take_right(room.width * 0.23, kBesideFindings), findings, leading,
                           subject.launch.lesson);
    const Subject inner = inner_subject(subject);
    inner.draw(scene, room);
}

Message overview_title(const Subject& subject) {
    const Subject inner = inner_subject(subject);
    const std::optional<Finding> leading = leading_finding(subject.analysis);
    if (!leading || !is_mistake(leading) || inner.hazard != nullptr) return inner.title();
    return leading->headline.empty() ? leading->message : leading->headline;
}

}  // namespace

extern const Panel kOverviewPanel{.title = overview_title, .draw = draw_overview};

}  // namespace ww::viz
