#include "views/table.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace ww::viz {

// Each is defined in its file in views/panels.
extern const Panel kOverviewPanel, kGridPanel, kTimelinePanel, kLanesPanel, kBarriersPanel, kOccupancyPanel,
    kIndexPanel, kMemoryPanel, kBanksPanel, kChipPanel, kStepPanel, kDataPanel, kCellsPanel, kFragmentsPanel,
    kLimitsPanel, kProgramPanel, kSmPanel, kMapPanel, kPhasesPanel;

namespace {

/// --view, its help and completion, the window's tabs and keys, comparisons and the tests all go by this.
constexpr auto kViews = std::to_array<View>({
    {.id = view_id::kOverview, .label = phrase("overview"), .key = "1", .panel = &kOverviewPanel},
    {.id = view_id::kGrid,
     .label = phrase("grid"),
     .key = "2",
     .panel = &kGridPanel,
     .adds_values = true,
     .has_own_legend = true},
    {.id = view_id::kTimeline,
     .label = phrase("timeline"),
     .key = "3",
     .panel = &kTimelinePanel,
     .clock = Clock::nanoseconds,
     .has_sm_rows = true},
    {.id = view_id::kLanes,
     .label = phrase("lanes"),
     .key = "4",
     .panel = &kLanesPanel,
     .scope = Scope::warp,
     .clock = Clock::cycles,
     .needs_events = true},
    {.id = view_id::kBarriers,
     .label = phrase("barriers"),
     .key = "5",
     .panel = &kBarriersPanel,
     .scope = Scope::block,
     .clock = Clock::cycles,
     .needs_events = true},
    {.id = view_id::kOccupancy,
     .label = phrase("occupancy"),
     .key = "6",
     .panel = &kOccupancyPanel,
     .clock = Clock::nanoseconds,
     .has_own_legend = true},
    {.id = view_id::kIndex,
     .label = phrase("index"),
     .key = "7",
     .panel = &kIndexPanel,
     .needs_events = true,
     .adds_values = true},
    {.id = view_id::kMemory,
     .label = phrase("memory"),
     .key = "8",
     .panel = &kMemoryPanel,
     .scope = Scope::warp,
     .needs_events = true,
     .has_own_legend = true},
    {.id = view_id::kBanks,
     .label = phrase("banks"),
     .key = "9",
     .panel = &kBanksPanel,
     .scope = Scope::warp,
     .needs_events = true,
     .has_own_legend = true},
    {.id = {"chip"}, .label = phrase("chip"), .key = "0", .panel = &kChipPanel},
    {.id = view_id::kStep,
     .label = phrase("step"),
     .key = "E",
     .panel = &kStepPanel,
     .scope = Scope::warp,
     .needs_values = true,
     .has_listing = true},
    {.id = view_id::kData,
     .label = phrase("data"),
     .key = "V",
     .panel = &kDataPanel,
     .scope = Scope::block,
     .needs_values = true},
    {.id = view_id::kCells, .label = phrase("cells"), .key = "Y", .panel = &kCellsPanel, .has_own_legend = true},
    {.id = {"fragments"},
     .label = phrase("fragments"),
     .key = "H",
     .panel = &kFragmentsPanel,
     .scope = Scope::warp,
     .needs_values = true},
    {.id = view_id::kLimits, .label = phrase("limits"), .key = "/", .panel = &kLimitsPanel, .has_own_legend = true},
    {.id = view_id::kProgram,
     .label = phrase("program"),
     .key = ";",
     .panel = &kProgramPanel,
     .has_own_legend = true},
    {.id = {"sm"},
     .label = phrase("SM"),
     .key = "F2",
     .panel = &kSmPanel,
     .scope = Scope::block,
     .clock = Clock::cycles},
    {.id = {"map"}, .label = phrase("map"), .key = "F3", .panel = &kMapPanel},
    {.id = {"phases"},
     .label = phrase("phases"),
     .key = "F4",
     .panel = &kPhasesPanel,
     .scope = Scope::block,
     .needs_values = true},
});

}  // namespace

std::span<const View> all_views() { return kViews; }

std::vector<std::string> view_names() {
    std::vector<std::string> names;
    names.reserve(kViews.size());
    for (const View& view : kViews) names.emplace_back(view.id.name);
    return names;
}

const View* find_view(ViewId id) {
    const auto* found = std::ranges::find(kViews, id, &View::id);
    return found == kViews.end() ? nullptr : found;
}

const View* view_for_key(std::string_view key) {
    const auto* found = std::ranges::find(kViews, key, &View::key);
    return key.empty() || found == kViews.end() ? nullptr : found;
}

const View& view_of(ViewId id) {
    const View* view = find_view(id);
    if (view == nullptr) throw std::out_of_range("no view is called " + std::string(id.name));
    return *view;
}

const View& view_after(ViewId id) { return kViews[(&view_of(id) - kViews.data() + 1) % kViews.size()]; }

}  // namespace ww::viz
