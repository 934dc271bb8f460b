// The viewer's selection, which every view shares.

#include <algorithm>
#include <charconv>
#include <utility>

#include "analysis/bad_choices.hpp"
#include "analysis/lines.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "views/buffers.hpp"
#include "views/panels/step.hpp"
#include "window/viewer.hpp"

namespace ww::viz {
namespace {

enum class IndexOf { block, thread };

/// "5", "2,1" or "(2, 1)", as a linear index.
uint64_t typed_index(std::string_view text, Dim3 extent, IndexOf what) {
    std::vector<uint64_t> numbers;
    for (size_t at = 0; (at = text.find_first_not_of(" ,()x", at)) != std::string_view::npos;) {
        const auto [end, error] =
            std::from_chars(text.data() + at, text.data() + text.size(), numbers.emplace_back());
        if (error != std::errc() || numbers.size() > 3)
            reject(what == IndexOf::block
                       ? say("window.not-a-block", "'{text}' is not a block's index. Type one such as 5, or 2,1.",
                             printable(text))
                       : say("window.not-a-thread", "'{text}' is not a thread's index. Type one such as 5, or 2,1.",
                             printable(text)));
        at = static_cast<size_t>(end - text.data());
    }
    const bool is_linear = numbers.size() <= 1;
    numbers.resize(3);
    if (is_linear ? numbers[0] >= extent.volume()
                  : numbers[0] >= extent.x || numbers[1] >= extent.y || numbers[2] >= extent.z) {
        reject(what == IndexOf::block ? no_such_block(text, extent) : no_such_thread(text, extent));
    }
    return numbers[0] + extent.x * (numbers[1] + extent.y * numbers[2]);
}

}  // namespace

void Viewer::click() {
    const auto pick = hovered();
    measurement_.reset();
    if (!pick || pages_.empty()) return;
    ViewState before = state_;
    const auto opens_it = [&](const Page& other) { return other.size() == 1 && other[0]->index == pick->launch; };
    if (const auto other = std::ranges::find_if(pages_, opens_it); other != pages_.end() && !opens_it(page())) {
        clear();
        turn_to(static_cast<size_t>(other - pages_.begin()));
        before = {.view = before.view, .color = before.color, .across = before.across, .title = before.title};
    }
    // Of compared runs, it may be another's.
    if (pick->launch && page().size() > 1) return;
    select(*pick);
    if (state_ != before) before_clicks_.push_back(std::move(before));
}

void Viewer::go_back() {
    if (before_clicks_.empty()) return;
    state_ = std::move(before_clicks_.back());
    before_clicks_.pop_back();
    playing_ = false;
}

void Viewer::select(const Pick& pick) {
    const ViewState before = state_;
    if (pick.block || pick.sm) {
        state_.block = pick.block;
        state_.warp = pick.warp;
        state_.thread = pick.thread;
        state_.sm = pick.sm;
        carry_positions(*page().back(), before, state_);
    }
    if (pick.step) state_.step = pick.step;
    if (pick.phase) state_.phase = pick.phase;
    if (pick.cell) state_.cell = pick.cell;
    if (pick.step || pick.phase) playing_ = false;
    if (const View* view = find_view({pick.view}); view != nullptr && view->id != state_.view) show(view->id);
    if (state_ != before) changed();
}

/// What the next launch has too stays selected.
void Viewer::drop_stale_choices() {
    const Launch& launch = page().back()->launch;
    if (state_.block >= launch.shape.blocks() || state_.warp >= launch.shape.warps_per_block() ||
        state_.thread >= launch.shape.threads_per_block())
        state_.block = state_.warp = state_.thread = std::nullopt;
    state_.playhead.reset();
    state_.sm.reset();
    state_.cell.reset();
    before_clicks_.clear();
    if (std::exchange(kernel_, launch.kernel) != launch.kernel) state_.step = state_.phase = std::nullopt;
    clamp_positions(page(), state_);

    const auto sizes = buffer_sizes(launch);
    if (!sizes.contains(state_.buffer)) state_.buffer.clear();
    state_.shapes.clear();
    for (const auto& [name, shape] : shapes_) {
        if (sizes.contains(name) && fits(shape, sizes.at(name))) state_.shapes[name] = shape;
    }
}

void Viewer::clear() {
    state_.block = state_.warp = state_.thread = state_.line = std::nullopt;
    state_.sm.reset();
    state_.playhead.reset();
    state_.buffer.clear();
    state_.step = state_.phase = std::nullopt;
    state_.cell.reset();
    playing_ = false;
}

void Viewer::go_to(std::string_view block, std::string_view thread) {
    const Launch& launch = page().back()->launch;
    const uint64_t index = trim(block).empty() ? launch.blocks[subject().block].index
                                               : typed_index(block, launch.shape.grid, IndexOf::block);
    if (!launch.find_block(index)) reject(block_not_recorded(block));
    std::optional<uint32_t> linear;
    if (!trim(thread).empty())
        linear = static_cast<uint32_t>(typed_index(thread, launch.shape.block, IndexOf::thread));
    select({.block = index, .warp = linear ? std::optional(*linear / kWarpSize) : std::nullopt, .thread = linear});
}

void Viewer::select_warp(size_t position) {
    const Launch& launch = page().back()->launch;
    state_.block = launch.blocks[position / launch.shape.warps_per_block()].index;
    state_.warp = static_cast<uint32_t>(position % launch.shape.warps_per_block());
}

void Viewer::show_finding(const Finding& finding) {
    clear();
    show(find_view(finding.view) != nullptr ? finding.view : view_id::kOverview);
    if (finding.warp) select_warp(*finding.warp);
    if (finding.line.known()) state_.line = finding.line.line;
}

void Viewer::show_line(SourceLine line) {
    if (state_.view == view_id::kStep) {
        const Subject shown = subject();
        const auto history = history_of(shown);
        if (!history) return;
        if (const auto step = values::step_on_line(*history, line, step_on_show(shown, *history) + 1))
            seek_position(*step);
        return;
    }
    const Analysis& analysis = *page().back();
    const auto finding = std::ranges::find_if(
        analysis.findings, [&](const Finding& one) { return one.line == line || one.other_line == line; });
    if (finding != analysis.findings.end()) {
        show_finding(*finding);
        return;
    }
    const auto lines = totals_by_line(analysis);
    const auto found = lines.find(line);
    if (found == lines.end()) return;
    const LineTotals& totals = found->second;
    clear();
    if (totals.divergent_branches == 0 && totals.shared.requests + totals.global.requests > 0) {
        show(totals.shared.requests > 0 ? view_id::kBanks : view_id::kMemory);
        state_.line = line.line;
        return;
    }
    show(totals.barrier_arrivals > 0 ? view_id::kBarriers : view_id::kLanes);
    for (size_t site = 0; site < analysis.launch.sites.size(); ++site) {
        const SiteTotals& here = analysis.totals.sites[site];
        if (analysis.launch.sites[site].where == line && here.idle_lane_cycles + here.lost > 0)
            select_warp(here.worst_warp);
    }
}

void Viewer::step_block(int step) {
    const Subject shown = subject();
    const std::vector<Block>& blocks = shown.launch.blocks;
    const bool needs_events = shown.view.needs_events && shown.analysis.has_barrier_data();
    const values::Trace& trace = shown.launch.values;
    const bool needs_values = shown.view.needs_values && !trace.empty();
    size_t block = shown.block;
    for (size_t tries = 0; tries < blocks.size(); ++tries) {
        block = (block + (step > 0 ? 1 : blocks.size() - 1)) % blocks.size();
        if (needs_values ? trace.find_block(blocks[block].index) != nullptr
                         : !needs_events || blocks[block].has_events)
            break;
    }
    select({.block = blocks[block].index, .warp = state_.warp, .thread = state_.thread});
}

void Viewer::step_warp(int step) {
    const Subject shown = subject();
    const uint32_t warps = shown.launch.shape.warps_per_block();
    select({.block = shown.launch.blocks[shown.block].index,
            .warp = (shown.warp + (step > 0 ? 1 : warps - 1)) % warps});
}

}  // namespace ww::viz
