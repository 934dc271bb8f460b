#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "capture/addresses.hpp"
#include "capture/checks.hpp"
#include "capture/occupancy.hpp"
#include "capture/sample.hpp"
#include "capture/trace.hpp"
#include "capture/values.hpp"
#include "capture/workload.hpp"

namespace ww {

/// How much is recorded. Each level includes those before it.
enum class ProbeLevel : uint8_t { schedule, barriers, branches, memory };

inline constexpr std::array kProbeLevels{ProbeLevel::schedule, ProbeLevel::barriers, ProbeLevel::branches,
                                         ProbeLevel::memory};

std::string_view to_string(ProbeLevel level);

/// Repeated timings of one kernel.
struct Timing {
    std::vector<Nanoseconds> runs;

    bool operator==(const Timing&) const = default;
    bool known() const { return !runs.empty(); }
    /// Interpolated between runs. Needs known().
    Nanoseconds quantile(double fraction) const;
    Nanoseconds median() const { return quantile(0.5); }
    /// Half the distance between the 10th and the 90th percentile.
    Nanoseconds spread() const { return {(quantile(0.9) - quantile(0.1)).count / 2}; }
};

/// How the SMs' clocks relate to wall time.
struct Clocks {
    std::vector<double> ghz;  ///< by SM id; 0 for an SM that ran nothing
    Nanoseconds tick;         ///< the step of %globaltimer
    Nanoseconds error;        ///< the worst disagreement between the fit and a %globaltimer reading

    bool operator==(const Clocks&) const = default;
};

/// The first access outside its buffer that the simulator came across. It checks every block, recorded or not.
struct Stray {
    SourceLine line;
    Message what;  ///< empty if there was none

    bool operator==(const Stray&) const = default;
};

/// One kernel launch and everything recorded about it.
struct Launch {
    std::string kernel;       ///< as the source names it
    std::string lesson;       ///< from the file's header comment
    std::string arguments;    ///< the scalars, such as "n = 1000"
    bool as_written = false;  ///< compiled without optimization
    SourceLine definition;
    SourceLine library_call;  ///< for a library's kernel, the user's line that led to it, which its sites have too
    LaunchShape shape;
    uint64_t ordinal = 0;         ///< in a program, how many launches came before it
    uint64_t later_launches = 0;  ///< of the same kernel, shape and scalars, which were only counted
    ProbeLevel level = ProbeLevel::schedule;
    Resources plain;
    Resources probed;
    Timing plain_time;
    Timing probed_time;
    Clocks clocks;
    BlockSample thread_sample;
    BlockSample event_sample;
    uint64_t dropped_events = 0;
    std::vector<Message> notes;    ///< what the reader should know about how this was recorded
    std::vector<Message> guesses;  ///< what warpwatch chose for a lone kernel, each with the flag that changes it

    std::vector<SourceLine> selects;  ///< lines whose condition chooses a value, and no path
    std::vector<Site> sites;
    std::vector<Region> regions;
    bool has_partial_barriers = false;  ///< its threads are ordered by more than barriers of the whole block
    Stray stray;
    std::vector<Pattern> patterns;
    std::vector<Block> blocks;    ///< by ascending index
    std::vector<Warp> warps;      ///< shape.warps_per_block() for each of `blocks`
    std::vector<Thread> threads;  ///< shape.threads_per_block() for each block that has them
    std::vector<Event> events;    ///< warp by warp, each in time order
    ww::values::Trace values;
    ww::checks::Results checks;
    Workload workload;

    bool operator==(const Launch&) const = default;

    // `block` is a position in `blocks`, which equals the index in the grid when every block was recorded.
    std::span<const Warp> warps_of(size_t block) const;
    std::span<const Thread> threads_of(size_t block) const;
    std::span<const Event> events_of(const Warp& warp) const;
    Cycles start_of(size_t block) const;
    Cycles end_of(size_t block) const;
    /// From the first warp's start to the last one's end.
    Nanoseconds span() const;
    /// The position in `blocks` of the block with that linear index.
    std::optional<size_t> find_block(uint64_t index) const;

    bool has_note(std::string_view id) const;
    /// Whether a larger --buffer would have kept events that were dropped.
    bool wants_larger_buffer() const { return dropped_events > 0 && !has_note("note.most-events"); }

    const Site& site_of(const Event& event) const { return sites[event.site]; }
    Nanoseconds wall_time(uint16_t sm, Cycles stamp) const { return {stamp.real() / clocks.ghz[sm]}; }
    bool has_every_block() const { return blocks.size() == shape.blocks(); }
    bool has_every_event() const {
        return has_every_block() && event_sample.is_everything() && dropped_events == 0;
    }
    /// Its warps wait in ways that have no events, as in a capture of an earlier release.
    bool has_unseen_waits() const;
    /// Barriers of the whole block, and __syncwarp(), are not all that orders its accesses.
    bool has_other_orderings() const;
    /// It reaches memory by instructions whose addresses are not recorded.
    bool has_unseen_accesses() const {
        return has_note("note.unseen-addresses") || has_note("note.unseen-texels") || has_note("note.unseen-tiles");
    }
    /// False when anything was sampled, cut short or not seen.
    bool complete() const { return has_every_event() && thread_sample.is_everything() && !has_unseen_accesses(); }
};

}  // namespace ww
