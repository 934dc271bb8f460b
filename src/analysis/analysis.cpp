#include "analysis/analysis.hpp"

#include <algorithm>
#include <map>

#include "analysis/barriers.hpp"

#include "analysis/stretches.hpp"

namespace ww {
namespace {

/// Remembers which candidate scored highest.
struct Best {
    double score = -1;

    void offer(double candidate_score, size_t candidate, size_t& winner) {
        if (candidate_score <= score) return;
        score = candidate_score;
        winner = candidate;
    }
};

class Tally {
public:
    explicit Tally(Analysis& analysis)
        : analysis_(analysis),
          launch_(analysis.launch),
          totals_(analysis.totals),
          best_at_site_(launch_.sites.size()) {
        totals_.sites.resize(launch_.sites.size());
    }

    void add_block(size_t block) {
        const uint32_t per_block = launch_.shape.warps_per_block();
        for (size_t w = block * per_block; w < (block + 1) * per_block; ++w) {
            count_events(launch_.warps[w]);
            time_lanes(w);
        }
        double lost = 0;
        for (const BarrierRound& round : barrier_rounds(launch_, block)) {
            lost += round.lost.real();
            SiteTotals& site = totals_.sites[round.site];
            site.lost += round.lost.real();
            best_at_site_[round.site].offer(round.lost.real(), block * per_block + round.last_warp,
                                            site.worst_warp);
        }
        for (const Warp& warp : launch_.warps_of(block)) {
            for (const Event& event : launch_.events_of(warp))
                lost += launch_.site_of(event).kind == SiteKind::wait ? event.wait().real() : 0;
        }
        best_block_.offer(lost, block, analysis_.most_waiting_block);
    }

private:
    void count_events(const Warp& warp) {
        for (const Event& event : launch_.events_of(warp)) {
            SiteTotals& site = totals_.sites[event.site];
            for (uint32_t s = event.site; s <= event.site + launch_.site_of(event).access.followers; ++s) {
                ++totals_.sites[s].visits;
                totals_.sites[s].lanes += lane_count(event.active);
            }
            if (launch_.site_of(event).is_branch()) {
                ++totals_.branches;
                site.divergent += event.diverged() ? 1 : 0;
                totals_.divergent_branches += event.diverged() ? 1 : 0;
            } else if (launch_.site_of(event).waits()) {
                const Site& place = launch_.site_of(event);
                ++totals_.waits;
                totals_.barrier_arrivals += place.is_barrier() ? 1 : 0;
                site.wait += event.wait().real();
            }
        }
        totals_.barrier_wait += barrier_wait(launch_, warp).real();
    }

    void time_lanes(size_t warp) {
        std::map<uint32_t, double> idle_by_branch;
        std::map<uint32_t, LaneMask> parted;  // by branch, the lanes whose latest split was there
        double interest = 0;
        for (const Stretch& stretch : stretches_of(launch_, warp)) {
            if (stretch.unknown) continue;
            const double length = stretch.length().real();
            totals_.warp_cycles += length;
            if (stretch.split) {
                const uint32_t split = *stretch.split;
                for (auto& [site, lanes] : parted) lanes &= ~stretch.divided;
                std::erase_if(parted, [](const auto& entry) { return entry.second == 0; });
                parted[split] |= stretch.divided;
            }
            if (stretch.running == 0 && stretch.at_barrier != 0) continue;
            totals_.working_cycles += length;
            totals_.running_lane_cycles += length * lane_count(stretch.running);
            for (const auto& [site, lanes] : parted)
                idle_by_branch[site] += length * lane_count(lanes & (stretch.other_path() | stretch.exited));
            // Lanes set aside tell more than lanes that exited, and those more than lanes that never were.
            constexpr double kExitedWeight = 0.1;
            constexpr double kAbsentWeight = 0.001;
            interest += length * (lane_count(stretch.other_path()) + kExitedWeight * lane_count(stretch.exited) +
                                  kAbsentWeight * lane_count(stretch.absent));
        }
        for (const auto& [site, idle] : idle_by_branch) {
            totals_.sites[site].idle_lane_cycles += idle;
            best_at_site_[site].offer(idle, warp, totals_.sites[site].worst_warp);
        }
        best_warp_.offer(interest, warp, analysis_.most_divergent_warp);
    }

    Analysis& analysis_;
    const Launch& launch_;
    Totals& totals_;
    std::vector<Best> best_at_site_;
    Best best_warp_;
    Best best_block_;
};

}  // namespace

Analysis::Analysis(const Capture& whole, size_t launch_index)
    : capture(whole),
      launch(whole.launches.at(launch_index)),
      index(launch_index),
      schedule(make_schedule(whole.device, launch)),
      memory(tally_memory(launch)),
      residency(launch, schedule),
      limits(Limits::of(whole.device, launch)) {
    Tally tally(*this);
    for (size_t block = 0; block < launch.blocks.size(); ++block) {
        if (launch.blocks[block].has_events) tally.add_block(block);
    }
    findings = find_problems(*this);
}

const Finding* Analysis::finding_of(const FindingKind* kind) const {
    const auto found = std::ranges::find(findings, kind, &Finding::kind);
    return found == findings.end() ? nullptr : &*found;
}

double Analysis::lanes_filled() const {
    return share(launch.shape.threads_per_block(), launch.shape.warps_per_block() * kWarpSize);
}

double Analysis::lane_use() const {
    if (!has_branch_data() || totals.working_cycles == 0) return lanes_filled();
    return totals.running_lane_cycles / (totals.working_cycles * kWarpSize);
}

double Analysis::theoretical_occupancy() const {
    return share(launch.plain.blocks_per_sm * launch.shape.warps_per_block(), capture.device.max_warps_per_sm());
}

}  // namespace ww
