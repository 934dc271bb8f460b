#include "analysis/comparison/reasons.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/provenance.hpp"
#include "analysis/words.hpp"

// Ratios are weighed as logarithms, so that twice and half are equally far from no change. The shares below are
// judgements, held in place by the pairs measured on a GPU in captures/, which the tests must explain rightly.
namespace ww {
namespace {

/// A launch is as fast as blocks can start if it is within a third of the device's rate. On an H100, vector add in
/// blocks of 32 to 65 comes within 5% of it, and in blocks of 256 takes twice as long a block.
constexpr double kNearStartLimit = 4.0 / 3;
/// The number of blocks explains two launches at that limit if it predicts their ratio within about 10%, which is
/// more than that limit varies by, however small the difference between them is.
constexpr double kStartsFit = 0.1;
/// A suspect must leave less than this share of the difference unexplained: about half, with kLaterMargin.
constexpr double kMostUnexplained = 0.6;
/// And a later suspect must beat an earlier one by this much, since the earlier are the more basic.
constexpr double kLaterMargin = 0.9;
/// What an upper bound that covers the whole difference is taken to leave: more than an exact fit does.
constexpr double kLeftByUpperBound = 0.05;

/// Something that could account for a difference in time, and the ratio it would give if it alone did.
struct Suspect {
    Reason reason;
    double predicted = 1;
    bool is_upper_bound = false;  ///< caches and overlap may hide any part of its effect
};

double ns_per_block(const Analysis& run) {
    return run.launch.plain_time.median().count / static_cast<double>(run.launch.shape.blocks());
}

/// Probes lengthen short blocks enough to hide this from the schedule, so the plain time counts too.
bool bound_by_starts(const Analysis& run) {
    return run.schedule.starved || ns_per_block(run) < kNearStartLimit * run.capture.device.block_start_ns;
}

Suspect block_starts(const Analysis& a, const Analysis& b) {
    const uint64_t before = a.launch.shape.blocks();
    const uint64_t after = b.launch.shape.blocks();
    const bool more_warps = b.launch.shape.warps() > a.launch.shape.warps() && after < before;
    return {{QuantityId::blocks,
             sentences({say("reason.block-starts",
                            "Time follows the number of blocks ({before} → {after}), not of warps: the GPU starts "
                            "a block every {ns} ns, and that is the limit here.",
                            Count{before}, Count{after}, Hundredths{ns_per_block(before > after ? a : b)}),
                        more_warps ? say("reason.free-warps", "The extra warps cost nothing.") : Message()})},
            share(after, before)};
}

Suspect warp_count(const Analysis& a, const Analysis& b) {
    const Count before{a.launch.shape.warps()};
    const Count after{b.launch.shape.warps()};
    const double ratio = share(after.value, before.value);
    const Analysis& emptier = a.lanes_filled() < b.lanes_filled() ? a : b;
    return {
        {QuantityId::warps,
         sentences({say("reason.warps", "Time follows the number of warps ({before} → {after}, {ratio}×).", before,
                        after, Hundredths{ratio}),
                    a.lanes_filled() == b.lanes_filled() ? Message()
                                                         : with_full_stop(warp_filling(emptier.launch.shape))})},
        ratio};
}

/// Only a kind of waste that one of the runs has a finding for is suspected.
std::optional<Suspect> memory_waste(const Analysis& a, const Analysis& b, MemorySpace space) {
    const auto waste = [&](const Analysis& run) {
        const Traffic traffic = run.memory.sum(run.launch, space);
        return std::max(1.0, share(traffic.units, traffic.fewest_units));
    };
    const bool is_global = space == MemorySpace::global;
    const Finding* finding = (waste(a) > waste(b) ? a : b)
                                 .finding_of(is_global ? kind_named("uncoalesced") : kind_named("bank-conflict"));
    if (finding == nullptr) return std::nullopt;
    const Value before = per_request(a, space);
    const Value after = per_request(b, space);
    const Message cause =
        is_global
            ? say("reason.uncoalesced",
                  "The likeliest reason is uncoalesced access: sectors a request go {before} → {after}.", before,
                  after)
            : say("reason.bank-conflicts",
                  "The likeliest reason is bank conflicts: passes a request go {before} → {after}.", before, after);
    return Suspect{{is_global ? QuantityId::sectors : QuantityId::passes,
                    sentences({cause, with_full_stop(finding->message)})},
                   waste(b) / waste(a),
                   true};
}

std::vector<Suspect> suspects_for(const Analysis& a, const Analysis& b) {
    std::vector<Suspect> suspects;
    if (bound_by_starts(a) || bound_by_starts(b)) suspects.push_back(block_starts(a, b));
    suspects.push_back(warp_count(a, b));
    if (a.schedule.tail_blocks + b.schedule.tail_blocks > 0 && a.schedule.wave_size == b.schedule.wave_size) {
        const Count before{a.schedule.wave_starts.size()};
        const Count after{b.schedule.wave_starts.size()};
        suspects.push_back({{QuantityId::waves, say("reason.waves",
                                                    "Time follows the number of waves ({before} → {after}): a "
                                                    "nearly empty last wave still takes its turn.",
                                                    before, after)},
                            share(after.value, before.value)});
    }
    if (a.has_branch_data() && b.has_branch_data()) {
        suspects.push_back(
            {{QuantityId::lane_use,
              say("reason.divergence", "The likeliest reason is divergence: lane use goes {before} → {after}.",
                  Share{a.lane_use()}, Share{b.lane_use()})},
             share(a.lane_use() / a.lanes_filled(), b.lane_use() / b.lanes_filled())});
    }
    if (a.totals.waits > a.totals.barrier_arrivals && b.totals.waits > b.totals.barrier_arrivals) {
        // Other warps can work through such a wait.
        suspects.push_back({{QuantityId::barrier_wait,
                             say("reason.waits",
                                 "The likeliest reason is waiting: its share of warp time goes {before} → {after}.",
                                 Share{a.barrier_share()}, Share{b.barrier_share()})},
                            share(1 - a.barrier_share(), 1 - b.barrier_share()),
                            true});
    } else if (a.has_barrier_data() && b.has_barrier_data()) {
        suspects.push_back(
            {{QuantityId::barrier_wait,
              say("reason.barriers",
                  "The likeliest reason is waiting at barriers: its share of warp time goes {before} → {after}.",
                  Share{a.barrier_share()}, Share{b.barrier_share()})},
             share(1 - a.barrier_share(), 1 - b.barrier_share())});
    }
    for (const MemorySpace space : {MemorySpace::global, MemorySpace::shared}) {
        if (!a.has_memory_data() || !b.has_memory_data()) break;
        if (auto suspect = memory_waste(a, b, space)) suspects.push_back(std::move(*suspect));
    }
    // Between different kernels in different blocks, a ratio of occupancies would fit only by chance.
    if (a.launch.kernel != b.launch.kernel && a.launch.shape.block != b.launch.shape.block) return suspects;
    suspects.push_back(
        {{QuantityId::occupancy,
          say("reason.occupancy", "The likeliest reason is occupancy, which goes {before} → {after}.",
              Share{a.theoretical_occupancy()}, Share{b.theoretical_occupancy()})},
         share(a.theoretical_occupancy(), b.theoretical_occupancy())});
    return suspects;
}

}  // namespace

Reason reason_for_difference(const Analysis& a, const Analysis& b, double ratio) {
    Reason best{.sentences = say("reason.unknown",
                                 "Nothing that was recorded accounts for this; the two may differ in their "
                                 "instructions, or in what they find in the caches.")};
    const Suspect starts = block_starts(a, b);
    if (bound_by_starts(a) && bound_by_starts(b) && std::abs(std::log(ratio / starts.predicted)) < kStartsFit)
        best = starts.reason;
    const double difference = std::abs(std::log(ratio));
    double least = difference * kMostUnexplained;
    for (const Suspect& suspect : suspects_for(a, b)) {
        const bool could_explain_all = suspect.is_upper_bound && std::log(suspect.predicted) / std::log(ratio) >= 1;
        const double unexplained =
            could_explain_all ? kLeftByUpperBound * difference : std::abs(std::log(ratio / suspect.predicted));
        if (!(unexplained < least * kLaterMargin)) continue;
        least = unexplained;
        best = suspect.reason;
    }
    return best;
}

Message reason_for_tie(const Analysis& a, const Analysis& b) {
    Message times = say("reason.tie", "{first} against {second}.", a.launch.plain_time, b.launch.plain_time);
    if (bound_by_starts(a) && bound_by_starts(b)) return sentences({times, block_starts(a, b).reason.sentences});
    const Count before{a.launch.shape.warps()};
    const Count after{b.launch.shape.warps()};
    if (before == after) return times;
    const bool small = a.schedule.wave_starts.size() == 1 && b.schedule.wave_starts.size() == 1;
    return sentences(
        {times, small
                    ? say("reason.too-small",
                          "The warps differ ({before} → {after}), but both launches are too small to fill the GPU.",
                          before, after)
                    : say("reason.not-warps",
                          "The warps differ ({before} → {after}), but they are not what limits this kernel.",
                          before, after)});
}

}  // namespace ww
