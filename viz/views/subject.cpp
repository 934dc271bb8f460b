#include "views/subject.hpp"

#include <ranges>

#include "analysis/stretches.hpp"
#include "analysis/values/provenance.hpp"
#include "analysis/words.hpp"
#include "scene/guides.hpp"
#include "views/parts/thread_facts.hpp"

namespace ww::viz {
namespace {

bool is_busy_block(const Launch& launch, size_t block) {
    const uint32_t warps = launch.shape.warps_per_block();
    uint32_t away = 0;
    for (uint32_t w = 0; w < warps; ++w) away += lane_count(turned_away(launch, block * warps + w));
    const Block& record = launch.blocks[block];
    const bool known = record.has_events || launch.level < ProbeLevel::branches;
    return known && record.has_threads() && 2 * away <= launch.shape.threads_per_block();
}

/// The last block has the largest indices to work through and is where a guard bites, unless the guard leaves
/// too little of it to look at.
size_t last_busy_block(const Launch& launch) {
    for (size_t block = launch.blocks.size(); block-- > 0;) {
        if (is_busy_block(launch, block)) return block;
    }
    return 0;
}

/// The same among the blocks that have values.
std::optional<size_t> last_block_with_values(const Launch& launch, const View& view) {
    std::optional<size_t> lowest;
    for (const values::Block& recorded : launch.values.blocks | std::views::reverse) {
        const std::optional<size_t> block = launch.find_block(recorded.index);
        if (!block || (view.needs_events && !launch.blocks[*block].has_events)) continue;
        if (is_busy_block(launch, *block)) return block;
        lowest = block;
    }
    return lowest;
}

/// One with events, if that SM has any.
std::optional<size_t> first_block_on(const Analysis& analysis, uint16_t sm) {
    std::optional<size_t> found;
    const size_t row = analysis.schedule.row_of(sm);
    if (row == analysis.schedule.sms.size() || analysis.schedule.sms[row].sm != sm) return found;
    for (const Track& track : analysis.schedule.sms[row].tracks) {
        for (const Stay& stay : track) {
            if (analysis.launch.blocks[stay.block].has_events) return stay.block;
            if (!found) found = stay.block;
        }
    }
    return found;
}

const Finding* hazard_for(const Analysis& analysis, const ViewState& state, const View& view) {
    const uint32_t warps = analysis.launch.shape.warps_per_block();
    if (!state.buffer.empty()) return nullptr;
    for (const Finding& finding : analysis.findings) {
        if (finding.headline.empty() || !finding.warp || finding.view != view.id) continue;
        const bool elsewhere =
            (state.block && *state.block != analysis.launch.blocks[*finding.warp / warps].index) ||
            (view.scope != Scope::block && state.warp && *state.warp != *finding.warp % warps);
        if (!elsewhere && (!state.line || *state.line == finding.line.line)) return &finding;
    }
    return nullptr;
}

/// The last thread that does any work, which has the most to show in its index arithmetic.
uint32_t last_working_thread(const Launch& launch, size_t block) {
    for (uint32_t thread = launch.shape.threads_per_block(); thread-- > 0;) {
        if (!is_turned_away(launch, block, thread)) return thread;
    }
    return 0;
}

Opening opening_of(const Analysis& analysis, const ViewState& state, const View& view, const Finding* hazard) {
    if (hazard != nullptr) return opening_at(analysis.launch, hazard->warp.value_or(0));
    const auto own = view.panel->opening != nullptr ? view.panel->opening(analysis, state) : std::nullopt;
    const Launch& launch = analysis.launch;
    const Opening usual = own ? *own : Opening{last_busy_block(launch)};
    if (!view.needs_values && !view.adds_values) return usual;
    if (launch.values.find_block(launch.blocks[usual.block].index) != nullptr) return usual;
    return {last_block_with_values(launch, view).value_or(usual.block), usual.warp};
}

}  // namespace

Opening opening_at(const Launch& launch, size_t warp) {
    const uint32_t warps = launch.shape.warps_per_block();
    return {warp / warps, static_cast<uint32_t>(warp % warps)};
}

Subject::Subject(const Analysis& run, const ViewState& chosen, const View& shown)
    : analysis(run),
      capture(run.capture),
      launch(run.launch),
      state(chosen),
      view(shown),
      hazard(hazard_for(run, chosen, shown)),
      compact(chosen.slide) {
    const Opening opening = opening_of(run, chosen, shown, hazard);
    block = opening.block;
    if (state.sm && !state.block) block = first_block_on(run, *state.sm).value_or(block);
    if (state.block) block = launch.find_block(*state.block).value_or(block);
    const LaunchShape& shape = launch.shape;
    const bool has_thread = state.thread && *state.thread < shape.threads_per_block();
    const bool has_warp = state.warp && *state.warp < shape.warps_per_block();
    // The first warp is the last that a guard or a reduction leaves at work.
    const bool is_stepped = shown.needs_values && shown.scope == Scope::warp;
    const auto usual = static_cast<uint32_t>(is_stepped ? 0 : run.most_divergent_warp % shape.warps_per_block());
    warp = has_warp ? *state.warp : opening.warp.value_or(usual);
    thread = has_warp || is_stepped ? warp * kWarpSize : last_working_thread(launch, block);
    if (has_thread) {
        thread = *state.thread;
        warp = thread / kWarpSize;
    }
}

Message Subject::block_name(size_t position) const { return ww::block_name(launch, position); }

Message Subject::title() const {
    if (!lacks_values()) return hazard != nullptr ? hazard->headline : view.panel->title(*this);
    return launch.values.empty()
               ? say("title.no-values", "Values were not recorded")
               : say("title.no-values-here", "Values were not recorded for {block}", block_name(block));
}

void Subject::draw(Scene& scene, const Rect& room) const {
    if (hazard != nullptr) {
        for (const SourceLine line : {hazard->line, hazard->other_line}) scene.cite(line, scene.theme().emphasis);
    }
    if (!lacks_values()) return view.panel->draw(scene, room, *this);
    draw_notice(scene, room, tr("Nothing to show"), values::why_missing(launch, launch.blocks[block].index).text());
}

}  // namespace ww::viz
