#include "analysis/sync_faults.hpp"

#include <algorithm>
#include <map>

#include "analysis/source_code.hpp"

namespace ww {
namespace {

class BarrierCheck {
public:
    BarrierCheck(SourceCode& code, const Launch& launch, size_t block, std::map<SourceLine, SplitBarrier>& found)
        : code_(code), launch_(launch), first_warp_(block * launch.shape.warps_per_block()), found_(found) {}

    void run() {
        std::vector<Counts> finals;
        finals.reserve(launch_.shape.warps_per_block());
        for (uint32_t w = 0; w < launch_.shape.warps_per_block(); ++w) {
            finals.push_back(
                replay(w, [&](const Event& event, const Counts& passed) { note_arrival(w, event, passed); }));
        }
        std::vector<LaneMask> short_of(finals.size());
        for (uint32_t w = 0; w < finals.size(); ++w) {
            for_each_lane(launch_.shape.lanes_of(w),
                          [&](uint32_t lane) { short_of[w] |= finals[w][lane] < rounds_.size() ? 1U << lane : 0; });
        }
        const auto warps = launch_.warps_of(first_warp_ / finals.size());
        if (std::ranges::any_of(short_of, std::identity{}) && std::ranges::none_of(warps, &Warp::truncated))
            find_skippers(short_of);
    }

private:
    using Counts = std::array<uint32_t, kWarpSize>;

    struct Arrival {
        uint32_t site = 0;
        size_t warp = 0;
        uint32_t lane = 0;
    };

    /// Calls `visit` with each event, and the barriers that each lane had passed before it.
    template <class Visit>
    Counts replay(uint32_t warp, Visit&& visit) const {
        Counts passed{};
        for (const Event& event : launch_.events_of(launch_.warps[first_warp_ + warp])) {
            visit(event, passed);
            if (launch_.site_of(event).kind != SiteKind::barrier) continue;
            for (uint32_t lane = 0; lane < kWarpSize; ++lane) passed[lane] += event.active >> lane & 1;
        }
        return passed;
    }

    void report(const Arrival& waiter, uint32_t warp, uint32_t lane, const Event& event, SourceLine branch = {}) {
        found_.try_emplace(launch_.sites[waiter.site].where,
                           SplitBarrier{waiter.site, waiter.warp, waiter.lane, first_warp_ + warp, lane,
                                        static_cast<size_t>(&event - launch_.events.data()), event.site, branch});
    }

    void note_arrival(uint32_t warp, const Event& event, const Counts& passed) {
        const Site& site = launch_.site_of(event);
        if (site.kind != SiteKind::barrier) return;
        const uint32_t lane = first_lane(event.active);
        if (passed[lane] >= rounds_.size())
            rounds_.resize(passed[lane] + 1, {event.site, first_warp_ + warp, lane});
        // The compiler may copy a barrier, so they are told apart by line.
        const Site& first = launch_.sites[rounds_[passed[lane]].site];
        if (first.where != site.where || first.called_from != site.called_from)
            report(rounds_[passed[lane]], warp, lane, event);
    }

    /// Looks for threads that miss a barrier, and then run code that the others reach only after it.
    void find_skippers(const std::vector<LaneMask>& short_of) {
        std::map<uint32_t, uint32_t> earliest;  // by site, the fewest barriers after which a full attender ran it
        for (uint32_t w = 0; w < short_of.size(); ++w) {
            replay(w, [&](const Event& event, const Counts& passed) {
                const SiteKind kind = launch_.site_of(event).kind;
                const LaneMask attenders = event.active & ~short_of[w];
                if (attenders == 0 || (kind != SiteKind::access && kind != SiteKind::branch)) return;
                uint32_t& fewest = earliest.try_emplace(event.site, UINT32_MAX).first->second;
                fewest = std::min(fewest, passed[first_lane(attenders)]);
            });
        }
        for (uint32_t w = 0; w < short_of.size(); ++w) {
            std::array<std::optional<uint32_t>, kWarpSize> latest_branch;
            LaneMask judged = 0;
            replay(w, [&](const Event& event, const Counts& passed) {
                const auto known = earliest.find(event.site);
                for_each_lane(event.active & short_of[w] & ~judged, [&](uint32_t lane) {
                    std::optional<uint32_t>& branch = latest_branch[lane];
                    if (known != earliest.end() && known->second > passed[lane]) {
                        judged |= 1U << lane;
                        const Arrival& missed = rounds_[passed[lane]];
                        if (!found_.contains(launch_.sites[missed.site].where) &&
                            (!branch || code_.can_skip(launch_.sites[*branch], launch_.sites[missed.site],
                                                       launch_.site_of(event))))
                            report(missed, w, lane, event, branch ? launch_.sites[*branch].where : SourceLine{});
                    }
                    if (launch_.site_of(event).is_branch()) branch = event.site;
                });
            });
        }
    }

    SourceCode& code_;
    const Launch& launch_;
    size_t first_warp_;
    std::map<SourceLine, SplitBarrier>& found_;
    std::vector<Arrival> rounds_;  ///< the first arrival at each of the block's barriers in turn
};

}  // namespace

std::vector<SplitBarrier> find_split_barriers(const Capture& capture, const Launch& launch) {
    // Only the memory level can tell that a kernel's barriers are all for the whole block.
    if (launch.level < ProbeLevel::memory || launch.has_unseen_waits()) return {};
    std::map<SourceLine, SplitBarrier> found;
    SourceCode code(capture);
    for (size_t block = 0; block < launch.blocks.size(); ++block) {
        if (launch.blocks[block].has_events) BarrierCheck(code, launch, block, found).run();
    }
    std::vector<SplitBarrier> all;
    all.reserve(found.size());
    for (const auto& [line, split] : found) all.push_back(split);
    return all;
}

}  // namespace ww
