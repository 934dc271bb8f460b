// Barriers and shuffles that not all of the threads concerned take part in.
#include <fmt/core.h>

#include "analysis/analysis.hpp"
#include "analysis/shuffle_faults.hpp"
#include "analysis/source_code.hpp"
#include "analysis/sync_faults.hpp"
#include "analysis/words.hpp"

namespace ww {
namespace {

Message barrier_advice(const Analysis& analysis, const SplitBarrier& split) {
    const Capture& capture = analysis.capture;
    const Site& barrier = analysis.launch.sites[split.site];
    const Site& other = analysis.launch.sites[split.other_site];
    const Message rule =
        say("advice.same-barrier",
            "Every thread that goes on must reach the same __syncthreads(), or the result is undefined.");
    if (other.kind == SiteKind::barrier) {
        return sentences(
            {rule, say("advice.one-barrier",
                       "Replace those on {barrier} and {other} with one, outside the branch or the loop.",
                       capture.place_of(barrier), capture.place_of(other))});
    }
    if (SourceCode(capture).has_loop(split.branch)) {
        return sentences({rule, say("advice.same-passes",
                                    "Give all threads the same number of iterations of the loop on {loop}, and "
                                    "guard the work inside it, but not the barrier.",
                                    capture.place_of(split.branch))});
    }
    return sentences({rule, say("advice.barrier-after-branch", "Move the one on {barrier} out of the branch.",
                                capture.place_of(barrier))});
}

Finding split_barrier_finding(const Analysis& analysis, const SplitBarrier& split) {
    const Launch& launch = analysis.launch;
    const Site& other = launch.sites[split.other_site];
    const Message block = block_of_warp(launch, split.waiter_warp);
    const Message waiter = thread_name(launch, split.waiter_warp, split.waiter_lane);
    const Message barrier = analysis.capture.place_of(launch.sites[split.site]);
    const Message thread = thread_name(launch, split.other_warp, split.other_lane);
    const Message place = analysis.capture.place_of(other);
    Finding finding{.line = launch.sites[split.site].where,
                    .advice = barrier_advice(analysis, split),
                    .view = split.waiter_warp == split.other_warp ? view_id::kLanes : view_id::kBarriers,
                    .warp = split.other_warp,
                    .other_line = other.where};
    if (other.kind == SiteKind::barrier) {
        finding.message = say(
            "finding.other-barrier",
            "In {block}, {waiter} waits at the barrier on {barrier}, while {thread} waits at another, on {place}",
            block, waiter, barrier, thread, place);
        finding.headline =
            say("headline.other-barrier", "Some threads wait at the barrier on {barrier}, and {thread} at another",
                barrier, thread);
    } else {
        finding.message = say("finding.skipped-barrier",
                              "In {block}, {waiter} waits at the barrier on {barrier}, while {thread} skips it and "
                              "goes on to {place}",
                              block, waiter, barrier, thread, place);
        finding.headline =
            say("headline.skipped-barrier", "Some threads wait at the barrier on {barrier}, and {thread} skips it",
                barrier, thread);
        finding.accesses = {{split.other_warp, split.other_event, split.other_site}};
    }
    return finding;
}

std::string mask_text(LaneMask mask) { return mask == 0 ? "0" : fmt::format("{:#x}", mask); }

Message shuffle_advice(const Launch& launch, const BlindShuffle& shuffle) {
    using enum BlindShuffle::Cause;
    if (shuffle.cause == no_thread) {
        return say("advice.whole-shuffle",
                   "Make the block a multiple of 32 threads, such as {size}, and let them all take part. Or use a "
                   "value only when its lane is there.",
                   launch.shape.warps_per_block() * kWarpSize);
    }
    if (shuffle.cause == stayed_away) {
        return say(
            "advice.all-come",
            "Let every lane come: move the shuffle out of the branch, return only after it, and give its mask "
            "all 32 lanes. A lane with no data can bring a neutral value, such as 0 for a sum.");
    }
    return say("advice.shuffle-mask",
               "The first argument is a mask, with a bit for each lane that takes part. Here it should be {mask}.",
               mask_text(launch.events[shuffle.at.event].active | shuffle.mask));
}

/// Who reads whom, as a statement of its own.
Message blind_read(const LaunchShape& shape, const BlindShuffle& shuffle) {
    const auto warp = static_cast<uint32_t>(shuffle.at.warp % shape.warps_per_block());
    const Message readers = lanes_in(shuffle.readers);
    const Message sources = lanes_in(shuffle.absent);
    if (shuffle.cause == BlindShuffle::Cause::callers_left_out)
        return say("shuffle.callers-left-out", "the mask {mask} leaves out {callers} of warp {warp}",
                   mask_text(shuffle.mask), readers, warp);
    if (shuffle.cause == BlindShuffle::Cause::sources_left_out)
        return say("shuffle.sources-left-out", "warp {warp} reads {sources} with the mask {mask}", warp, sources,
                   mask_text(shuffle.mask));
    const bool one_source = lane_count(shuffle.absent) == 1;
    const bool never_existed = shuffle.cause == BlindShuffle::Cause::no_thread;
    const bool one_reader = lane_count(shuffle.readers) == 1;
    if (never_existed && one_source) {
        return one_reader
                   ? say("shuffle.one-reads-missing-lane",
                         "{readers} of warp {warp} reads {sources}, which does not exist", readers, warp, sources)
                   : say("shuffle.many-read-missing-lane",
                         "{readers} of warp {warp} read {sources}, which does not exist", readers, warp, sources);
    }
    if (never_existed) {
        return one_reader
                   ? say("shuffle.one-reads-missing-lanes",
                         "{readers} of warp {warp} reads {sources}, which do not exist", readers, warp, sources)
                   : say("shuffle.many-read-missing-lanes",
                         "{readers} of warp {warp} read {sources}, which do not exist", readers, warp, sources);
    }
    if (one_source) {
        return one_reader
                   ? say("shuffle.one-reads-absent-lane",
                         "{readers} of warp {warp} reads {sources}, which takes no part", readers, warp, sources)
                   : say("shuffle.many-read-absent-lane",
                         "{readers} of warp {warp} read {sources}, which takes no part", readers, warp, sources);
    }
    return one_reader ? say("shuffle.one-reads-absent-lanes",
                            "{readers} of warp {warp} reads {sources}, which take no part", readers, warp, sources)
                      : say("shuffle.many-read-absent-lanes",
                            "{readers} of warp {warp} read {sources}, which take no part", readers, warp, sources);
}

}  // namespace

Findings find_barrier_divergence(const Analysis& analysis) {
    Findings findings;
    for (const SplitBarrier& split : find_split_barriers(analysis.capture, analysis.launch))
        findings.push_back(split_barrier_finding(analysis, split));
    return findings;
}

Findings find_inactive_lane_shuffles(const Analysis& analysis) {
    const Launch& launch = analysis.launch;
    Findings findings;
    for (const BlindShuffle& shuffle : find_blind_shuffles(launch)) {
        const Message statement = blind_read(launch.shape, shuffle);
        const Site& site = launch.sites[shuffle.at.site];
        const Message place = analysis.capture.place_of(site);
        findings.push_back(
            {.line = site.where,
             .message = shuffle.cause == BlindShuffle::Cause::callers_left_out
                            ? say("finding.shuffle-mask",
                                  "In the shuffle at {place}, {statement}; a lane that calls it must be in the "
                                  "mask, or the result is undefined",
                                  place, statement)
                            : say("finding.blind-shuffle",
                                  "In the shuffle at {place}, {statement}; what comes from there is undefined",
                                  place, statement),
             .advice = shuffle_advice(launch, shuffle),
             .view = view_id::kLanes,
             .warp = shuffle.at.warp,
             .accesses = {shuffle.at},
             .headline = say("headline.blind-shuffle", "In a shuffle, {statement}", statement)});
    }
    return findings;
}

}  // namespace ww
