#include "capture/launch.hpp"

#include <algorithm>
#include <array>

namespace ww {

std::string_view to_string(ProbeLevel level) {
    constexpr std::array kNames{"schedule", "barriers", "branches", "memory"};
    return kNames[static_cast<size_t>(level)];
}

Nanoseconds Timing::quantile(double fraction) const {
    std::vector<Nanoseconds> sorted = runs;
    std::ranges::sort(sorted);
    const double place = fraction * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<size_t>(place);
    const Nanoseconds gap = sorted[std::min(below + 1, sorted.size() - 1)] - sorted[below];
    return {sorted[below].count + gap.count * (place - static_cast<double>(below))};
}

std::span<const Warp> Launch::warps_of(size_t block) const {
    return std::span(warps).subspan(block * shape.warps_per_block(), shape.warps_per_block());
}

std::span<const Thread> Launch::threads_of(size_t block) const {
    if (!blocks[block].has_threads()) return {};
    return std::span(threads).subspan(blocks[block].first_thread, shape.threads_per_block());
}

std::span<const Event> Launch::events_of(const Warp& warp) const {
    return std::span(events).subspan(warp.first_event, warp.event_count);
}

Cycles Launch::start_of(size_t block) const { return std::ranges::min(warps_of(block), {}, &Warp::start).start; }

Cycles Launch::end_of(size_t block) const { return std::ranges::max(warps_of(block), {}, &Warp::end).end; }

Nanoseconds Launch::span() const {
    Nanoseconds latest;
    for (size_t block = 0; block < blocks.size(); ++block)
        latest = std::max(latest, wall_time(blocks[block].sm, end_of(block)));
    return latest;
}

bool Launch::has_unseen_waits() const {
    return has_partial_barriers && std::ranges::none_of(sites, &Site::has_object);
}

bool Launch::has_other_orderings() const {
    return has_partial_barriers || std::ranges::any_of(sites, [](const Site& site) {
               return site.access.route != Route::plain && site.access.route != Route::texture;
           });
}

bool Launch::has_note(std::string_view id) const { return std::ranges::count(notes, id, &Message::id) > 0; }

std::optional<size_t> Launch::find_block(uint64_t index) const {
    const auto found = std::ranges::lower_bound(blocks, index, {}, &Block::index);
    if (found == blocks.end() || found->index != index) return std::nullopt;
    return static_cast<size_t>(found - blocks.begin());
}

}  // namespace ww
