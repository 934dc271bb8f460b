#include "analysis/hand_offs.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "analysis/words.hpp"

namespace ww {
namespace {

/// A waiter goes on within this time of the arrival that completes its phase, unless bytes are still to come.
constexpr Cycles kPromptRelease{400};
constexpr uint32_t kMbarrierBytes = 8;

/// An event, on the clock that all SMs share.
struct Stamped {
    EventAt at;
    Nanoseconds time;
    const Event* event = nullptr;
    const Site* site = nullptr;
};
using Stamps = std::vector<Stamped>;

void for_each_event(const Launch& launch, size_t block, const auto& visit) {
    const uint32_t per_block = launch.shape.warps_per_block();
    for (size_t warp = block * per_block; warp < (block + 1) * per_block; ++warp) {
        for (const Event& event : launch.events_of(launch.warps[warp])) {
            const Site& site = launch.site_of(event);
            if (!site.has_object()) continue;
            visit(Stamped{{warp, static_cast<size_t>(&event - launch.events.data())},
                          launch.wall_time(launch.blocks[block].sm, event.time),
                          &event,
                          &site});
        }
    }
}

/// Keeps the latest of each warp's `round`th.
void offer(Stamps& latest, size_t round, const Stamped& one) {
    if (round == latest.size()) latest.push_back(one);
    if (latest[round].time < one.time) latest[round] = one;
}

class HandOffFinder {
public:
    HandOffFinder(const Launch& launch, size_t block, std::span<const EventAt> grid_arrivals)
        : launch_(launch),
          block_(block),
          grid_arrivals_(grid_arrivals),
          rank_(launch.shape.rank_of(launch.blocks[block].index)) {
        const uint64_t cluster = launch.shape.cluster_of(launch.blocks[block].index);
        for (uint32_t rank = 0; rank < launch.shape.blocks_per_cluster(); ++rank) {
            const std::optional<size_t> member = launch.find_block(launch.shape.block_at(cluster, rank));
            knows_cluster_ &= member && is_whole(*member);
            if (member) for_each_event(launch, *member, [&](const Stamped& one) { take(one, rank); });
        }
        for (auto* objects : {&mbarriers_, &named_}) {
            for (auto& [object, all] : *objects) std::ranges::stable_sort(all, {}, &Stamped::time);
        }
        for (auto& [offset, signals] : mbarriers_) signals = decisive(signals);
    }

    std::vector<HandOff> find() {
        std::vector<HandOff> all;
        size_t warp = SIZE_MAX;
        std::map<Mechanism, Stamps> earlier;  // the warp's commits of groups, and its waits for a cluster or grid
        for_each_event(launch_, block_, [&](const Stamped& one) {
            if (std::exchange(warp, one.at.warp) != one.at.warp) earlier.clear();
            const Mechanism mechanism = one.site->sync.mechanism;
            const bool is_group = mechanism == Mechanism::copy_group || mechanism == Mechanism::bulk_group;
            if (one.site->kind == SiteKind::wait) all.push_back(hand_off_to(one, earlier[mechanism]));
            if (one.site->kind == (is_group ? SiteKind::signal : SiteKind::wait)) earlier[mechanism].push_back(one);
        });
        return all;
    }

private:
    bool is_whole(size_t block) const {
        return launch_.blocks[block].has_events && std::ranges::none_of(launch_.warps_of(block), &Warp::truncated);
    }

    void take(const Stamped& one, uint32_t rank) {
        const Synchronization& sync = one.site->sync;
        const uint32_t object = one.event->object();
        const bool signals = one.site->kind == SiteKind::signal;
        if (sync.mechanism == Mechanism::named_barrier && rank == rank_) named_[object].push_back(one);
        if (sync.mechanism == Mechanism::cluster_barrier && signals)
            offer(cluster_rounds_, arrivals_[one.at.warp]++, one);
        if (sync.mechanism == Mechanism::mbarrier && signals &&
            (sync.multicasts || rank_in(object).value_or(rank) == rank_))
            mbarriers_[object & kSharedMask].push_back(one);
    }

    /// The copies, and the arrivals that complete a phase's count.
    static Stamps decisive(const Stamps& signals) {
        Stamps kept;
        int64_t expected = 0;
        int64_t pending = 0;
        for (const Stamped& one : signals) {
            const Signal signal = one.site->sync.signal;
            const int64_t count = one.event->count();
            if (signal == Signal::init) {
                pending = expected = count;
                continue;
            }
            if (signal == Signal::drop) expected -= count;
            pending -= count;
            if (signal == Signal::copy || pending <= 0) kept.push_back(one);
            if (pending <= 0) pending = expected;
        }
        return kept;
    }

    Nanoseconds wall(Cycles stamp) const { return launch_.wall_time(launch_.blocks[block_].sm, stamp); }

    HandOff at_mbarrier(const Stamped& wait) {
        const Stamps& signals = mbarriers_[wait.event->object() & kSharedMask];
        const Nanoseconds release = wall(wait.event->release());
        const auto latest =
            std::make_reverse_iterator(std::ranges::upper_bound(signals, release, {}, &Stamped::time));
        const auto is_copy = [&](const auto& one) {
            return one != signals.rend() && one->site->sync.signal == Signal::copy;
        };
        if (latest == signals.rend() || !knows_cluster_)
            return {wait.at, is_copy(latest) ? Awaited::copy : Awaited::warps};
        if (is_copy(latest)) return {wait.at, Awaited::copy, latest->at};
        if (is_copy(latest + 1) && latest->time + wall(kPromptRelease) < release)
            return {wait.at, Awaited::copy, latest[1].at};
        const bool is_remote = latest->at.warp / launch_.shape.warps_per_block() != block_;
        return {wait.at, is_remote ? Awaited::cluster : Awaited::warps, latest->at};
    }

    /// Everyone arrives before anyone is released.
    std::optional<EventAt> last_at_named_barrier(const Stamped& wait) {
        if (!is_whole(block_)) return std::nullopt;
        const Stamps& arrivals = named_[wait.event->object()];
        const auto after = std::ranges::upper_bound(arrivals, wait.time, {}, &Stamped::time);
        Cycles opens = wait.event->release();
        const auto heed = [&](const Stamped& other) {
            if (other.site->waits() && other.event->release() > wait.event->time)
                opens = std::min(opens, other.event->release());
        };
        std::for_each(after - std::min<ptrdiff_t>(after - arrivals.begin(), kWarpSize), after, heed);
        EventAt last = wait.at;
        for (auto next = after; next != arrivals.end() && next->event->time < opens; ++next) {
            heed(*next);
            last = next->at;
        }
        return last;
    }

    HandOff hand_off_to(const Stamped& wait, const Stamps& earlier) {
        const auto nth = [](const Stamps& all, size_t n) {
            return n < all.size() ? std::optional(all[n].at) : std::nullopt;
        };
        switch (wait.site->sync.mechanism) {
            case Mechanism::named_barrier: return {wait.at, Awaited::warps, last_at_named_barrier(wait)};
            case Mechanism::mbarrier: return at_mbarrier(wait);
            case Mechanism::copy_group:
            case Mechanism::bulk_group:
                return {wait.at, Awaited::copy, nth(earlier, earlier.size() - 1 - wait.site->sync.groups_left)};
            case Mechanism::wgmma_group: return {wait.at, Awaited::tensor_cores};
            case Mechanism::cluster_barrier:
                return {wait.at, Awaited::cluster,
                        nth(cluster_rounds_, knows_cluster_ ? earlier.size() : SIZE_MAX)};
            case Mechanism::grid_barrier:
                return {wait.at, Awaited::grid,
                        earlier.size() < grid_arrivals_.size() ? std::optional(grid_arrivals_[earlier.size()])
                                                               : std::nullopt};
            case Mechanism::flag: break;
        }
        return {wait.at, Awaited::flag};
    }

    const Launch& launch_;
    size_t block_;
    std::span<const EventAt> grid_arrivals_;
    uint32_t rank_;
    bool knows_cluster_ = true;
    std::map<uint32_t, Stamps> mbarriers_;  ///< by offset, the signals to this block's
    std::map<uint32_t, Stamps> named_;      ///< by number, all arrivals
    std::map<size_t, size_t> arrivals_;     ///< by warp, at the cluster's barrier
    Stamps cluster_rounds_;                 ///< the last arrival of each
};

}  // namespace

/// One thread of each block polls, once the others have come.
std::vector<EventAt> last_arrivals_of_grid(const Launch& launch) {
    const auto is_of_grid = [](const Site& site) { return site.sync.mechanism == Mechanism::grid_barrier; };
    if (std::ranges::none_of(launch.sites, is_of_grid) || !launch.has_every_event()) return {};
    Stamps latest;
    for (size_t block = 0; block < launch.blocks.size(); ++block) {
        size_t round = 0;
        for_each_event(launch, block, [&](const Stamped& one) {
            if (is_of_grid(*one.site)) offer(latest, round++, one);
        });
    }
    std::vector<EventAt> arrivals(latest.size());
    std::ranges::transform(latest, arrivals.begin(), &Stamped::at);
    return arrivals;
}

std::vector<HandOff> hand_offs_of(const Launch& launch, size_t block) {
    return hand_offs_of(launch, block, last_arrivals_of_grid(launch));
}

std::vector<HandOff> hand_offs_of(const Launch& launch, size_t block, std::span<const EventAt> grid_arrivals) {
    if (std::ranges::count(launch.sites, SiteKind::wait, &Site::kind) == 0) return {};
    return HandOffFinder(launch, block, grid_arrivals).find();
}

std::string_view mechanism_key(const Site& site) {
    constexpr std::array<std::string_view, kMechanisms> kKeys{"named-barrier", "mbarrier",    "copy-group",
                                                              "bulk-group",    "wgmma-group", "cluster-barrier",
                                                              "grid-barrier",  "flag"};
    return site.has_object() ? kKeys[static_cast<size_t>(site.sync.mechanism)] : "block-barrier";
}

Message object_name(const Launch& launch, const Event& event) {
    const Site& site = launch.site_of(event);
    if (!site.has_object()) return say("object.block-barrier", "barrier");
    switch (site.sync.mechanism) {
        case Mechanism::named_barrier: return say("object.named-barrier", "barrier {number}", event.object());
        case Mechanism::copy_group: return verbatim("cp.async");
        case Mechanism::bulk_group: return verbatim("cp.async.bulk");
        case Mechanism::wgmma_group: return verbatim("wgmma");
        case Mechanism::cluster_barrier: return say("object.cluster-barrier", "cluster barrier");
        case Mechanism::grid_barrier: return say("object.grid-barrier", "grid barrier");
        case Mechanism::flag: return say("object.flag", "flag");
        case Mechanism::mbarrier: break;
    }
    const uint64_t address = shared_address(event.object() & kSharedMask);
    const auto region =
        std::ranges::find_if(launch.regions, [&](const Region& one) { return one.contains(address); });
    if (region == launch.regions.end()) return verbatim("mbarrier");
    if (region->bytes == kMbarrierBytes) return verbatim(region->name);
    // In anything larger than an array of them, an index would be a guess.
    constexpr uint64_t kLargestArray = 64 * uint64_t{kMbarrierBytes};
    return region->bytes <= kLargestArray
               ? element_name(&*region, address, kMbarrierBytes)
               : say("object.mbarrier", "mbarrier at byte {offset}", address - region->base);
}

}  // namespace ww
