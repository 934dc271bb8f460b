#include "analysis/comparison/reasons.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "analysis/comparison/demands.hpp"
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
    return Suspect{reason_from_waste(a, b, space), waste(b) / waste(a), true};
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
    if (a.has_barrier_data() && b.has_barrier_data()) {
        // Other warps can work through a wait that is not at a barrier.
        const bool has_others =
            a.totals.waits > a.totals.barrier_arrivals && b.totals.waits > b.totals.barrier_arrivals;
        const Share before{a.barrier_share()};
        const Share after{b.barrier_share()};
        suspects.push_back(
            {{QuantityId::barrier_wait,
              has_others ? say("reason.waits",
                               "The likeliest reason is waiting: its share of warp time goes {before} → {after}.",
                               before, after)
                         : say("reason.barriers",
                               "The likeliest reason is waiting at barriers: its share of warp time goes {before} "
                               "→ {after}.",
                               before, after)},
             share(1 - before.value, 1 - after.value),
             has_others});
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

/// Of those that are `eligible`, the one that leaves least of `ratio` unexplained.
std::optional<Reason> likeliest_suspect(const Analysis& a, const Analysis& b, double ratio,
                                        const std::function<bool(QuantityId)>& is_eligible) {
    std::optional<Reason> best;
    const Suspect starts = block_starts(a, b);
    if (bound_by_starts(a) && bound_by_starts(b) && std::abs(std::log(ratio / starts.predicted)) < kStartsFit)
        best = starts.reason;
    const double difference = std::abs(std::log(ratio));
    double least = difference * kMostUnexplained;
    for (const Suspect& suspect : suspects_for(a, b)) {
        if (!is_eligible(suspect.reason.quantity.value_or(QuantityId::time))) continue;
        const bool could_explain_all = suspect.is_upper_bound && std::log(suspect.predicted) / std::log(ratio) >= 1;
        const double unexplained =
            could_explain_all ? kLeftByUpperBound * difference : std::abs(std::log(ratio / suspect.predicted));
        if (!(unexplained < least * kLaterMargin)) continue;
        least = unexplained;
        best = suspect.reason;
    }
    return best;
}

/// Both must have limits. It is the resource that tells, and then whatever made the one run ask more of it.
std::optional<Reason> reason_from_limits(const Analysis& a, const Analysis& b, double ratio) {
    using enum QuantityId;
    const auto among = [&](std::initializer_list<QuantityId> ids) {
        return likeliest_suspect(a, b, ratio, [&](QuantityId id) { return std::ranges::count(ids, id) > 0; });
    };
    const std::optional<Resource> resource = ratio > 1 ? relieved_resource(b, a) : relieved_resource(a, b);
    if (resource == Resource::block_starts) return block_starts(a, b).reason;
    const bool is_same_code = a.launch.kernel == b.launch.kernel;
    if (resource) {
        const auto basic = is_same_code ? among({warps, lane_use}) : among({lane_use});
        return basic && *resource <= Resource::l1 ? basic : reason_from_demands(a, b, *resource);
    }
    std::optional<Reason> shapes = reason_from_shapes(a, b, ratio);
    if (const auto same = is_same_code ? among({waves, occupancy}) : std::nullopt) return same;
    if (shapes && shapes->quantity == blocks) return shapes;
    const std::optional<Reason> other = is_same_code
                                            ? among({blocks, warps, lane_use, barrier_wait, sectors, passes})
                                            : among({lane_use, barrier_wait, sectors, passes, occupancy});
    return other ? other : shapes;
}

}  // namespace

Reason reason_for_difference(const Analysis& a, const Analysis& b, double ratio) {
    // The fixed cost of a launch is the same in both, and only hides what differs.
    const double of_work = a.limits && b.limits ? share(b.limits->work.count, a.limits->work.count) : 1;
    const std::optional<Reason> reason =
        a.limits && b.limits
            ? reason_from_limits(a, b, (of_work > 1) == (ratio > 1) && of_work != 1 ? of_work : ratio)
            : likeliest_suspect(a, b, ratio, [](QuantityId /*id*/) { return true; });
    const Analysis& slower = ratio > 1 ? b : a;
    const Analysis& faster = ratio > 1 ? a : b;
    if (reason && reason->quantity == QuantityId::instructions && a.has_branch_data() && b.has_branch_data() &&
        slower.finding_of(kind_named("divergence")) != nullptr && slower.lane_use() < faster.lane_use())
        return {reason->quantity,
                sentences({reason->sentences, say("reason.with-divergence",
                                                  "Divergence adds to them: lane use goes {before} → {after}.",
                                                  Share{a.lane_use()}, Share{b.lane_use()})})};
    if (reason) return *reason;
    if (a.limits && b.limits) {
        return {.sentences = say(
                    "reason.same-demands",
                    "Both ask about as much of the GPU, so the difference is in how long warps wait for results.")};
    }
    return {.sentences = say("reason.unknown",
                             "Nothing that was recorded accounts for this; the two may differ in their "
                             "instructions, or in what they find in the caches.")};
}

Message too_small_to_tell(const Analysis& a, const Analysis& b) {
    if (!a.limits || !b.limits) return {};
    const bool is_first_quicker = a.limits->work < b.limits->work;
    const Limits& quicker = is_first_quicker ? *a.limits : *b.limits;
    if (quicker.kind != Limits::Kind::launch_cost) return {};
    return sentences({say("reason.launch-cost",
                          "These are too small to show it all: launching takes about {launch}, and the modelled "
                          "work goes {before} → {after}.",
                          quicker.launch_cost, a.launch.workload.span, b.launch.workload.span),
                      size_advice(quicker)});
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
