#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "sim/native/native_code.hpp"

namespace ww::sim {

/// A warp whose lanes are all waiting at, or have just signalled, one of the block's barriers.
struct BarrierArrival {
    uint32_t barrier = 0;
    uint32_t threads = 0;  ///< how many it takes to open; 0 for the whole block
    bool waits = true;
    uint32_t lanes = 0;
    uint32_t votes = 0;  ///< lanes whose predicate is true, for bar.red
};

/// One warp's registers and control flow.
///
/// Lanes that branch apart become separate paths, which run one at a time and merge at the branch's meeting point.
/// As on Volta and later, that is a preference and not a rule: lanes stop waiting there when the others cannot go
/// on without them.
class WarpRunner {
public:
    enum class Pause : uint8_t { finished, at_barrier, polled, awaiting, out_of_turn, stuck, held };

    /// Readies the runner for warp `number` of a block, keeping the storage it already has.
    void start(const LaunchState& launch, uint64_t block, uint32_t number, const Observers& observers);
    /// Runs about `budget` instructions at most. Throws KernelFault naming the thread and the line.
    Pause run(Context& context, uint64_t budget);

    /// The quick way for a warp that nothing observes. If its lanes stay together up to a plain __syncthreads() or
    /// to their end, it says which. Otherwise it has gone as far as it can, and run() does the rest of its turn.
    std::optional<Pause> march(Stint& stint);

    /// Until then, it pauses as held before an ordered run.
    void release() { is_released_ = true; }

    /// After Pause::at_barrier.
    const BarrierArrival& arrival() const { return arrival_; }
    void leave_barrier(uint32_t lanes, uint32_t votes);
    uint32_t lanes_left() const { return alive_ == kAllLanes ? kWarpSize : lane_count(alive_); }
    /// In place of leave_barrier(), after march() has come to one.
    void march_on() {
        if (onward_ == nullptr) ++paths_.back().run;
    }

    /// Whether all its lanes have come to the cluster's barrier since it last opened, or exited.
    bool has_arrived() const { return (alive_ & ~state_.at_cluster_barrier) == 0; }
    void forget_arrival() { state_.at_cluster_barrier = 0; }
    /// Lands the copies that it has left in flight.
    void finish();

    uint64_t instructions() const { return instructions_; }
    /// "warp 1 (lanes 0–15) at line 12", for each group of lanes that has not exited.
    std::vector<Message> whereabouts() const;

private:
    struct Frame {
        struct alignas(32) Vector {
            std::array<std::byte, 32> bytes;
        };

        const Routine* routine = nullptr;
        std::vector<Vector> storage;
        std::byte* registers = nullptr;  ///< in `storage`
        uint32_t base = 0;               ///< in local memory
        uint32_t depth = 0;
        uint64_t stack = 0;  ///< the least that it and its callers would take of a GPU's
    };

    struct Join;

    struct Path {
        enum class State : uint8_t { ready, at_barrier, at_rendezvous, gathering };

        LaneMask lanes = 0;
        uint32_t run = 0;
        Frame* frame = nullptr;
        std::shared_ptr<Join> join;
        State state = State::ready;
        LaneMask awaited = 0;  ///< at a rendezvous

        const Run& current() const { return frame->routine->runs[run]; }
    };

    /// Where lanes wait for each other: a meeting point, or the return from a call.
    struct Join {
        Path resumed;  ///< its `lanes` are those that have arrived
        LaneMask pending = 0;
        const Run* call = nullptr;
        std::vector<std::unique_ptr<Frame>> callees;  ///< every path in them leads here, and so keeps them
    };

    void prepare(Frame& frame, const Routine& routine, uint32_t base);
    void prepare_again(Frame& frame);
    void point_at(Context& context, const Path& path);

    template <bool IsObserved>
    std::optional<Pause> follow(Context& context, uint64_t limit);
    template <bool IsObserved>
    void execute(Context& context, const Run& run, LaneMask lanes);
    bool execute_natively(Context& context, Path& path, uint64_t limit);
    void execute_watched(Context& context, const Op& op, Watch watch);
    void end_run(Context& context, Path& path, const Run& run, LaneMask chosen);
    using Way = std::pair<LaneMask, uint32_t>;
    void split(Path path, uint32_t meeting, std::span<const Way> ways);
    void split_last(uint32_t meeting, Way later, Way first);
    void wait_with_others(Context& context, Path& path, const Run& run);
    void branch_by_index(Context& context, Path path, const Run& run, LaneMask chosen);
    void call(Context& context, Path path, const Run& run, LaneMask callers);
    void check_stack(const Context& context, const Frame& frame, const Join& join, LaneMask callers) const;
    void call_builtin(Context& context, Frame& frame, const Run& run, LaneMask callers);
    void return_from(const Path& path, LaneMask lanes);
    std::span<std::byte> bytes_of(Frame& frame, const Area& area, uint32_t lane);
    void copy_values(Frame& from, const std::vector<Area>& sources, Frame& to, const std::vector<Area>& targets,
                     LaneMask lanes);
    void exit_lanes(const Path& path, LaneMask lanes);
    void arrive(Join& join, LaneMask lanes);
    void stop_expecting(Join& join, LaneMask lanes);
    void resume(Join& join);
    bool release_a_join();
    bool finish_rendezvous_if_complete(Context& context);
    BarrierArrival barrier_at(const Path& path) const;
    bool gather_if_complete();
    Pause give_way_to_signaller(Context& context, const Run& run);
    std::optional<Pause> unblock(Context& context);

    const LaunchState* launch_ = nullptr;
    std::span<const std::shared_ptr<Observer>> observers_;
    uint64_t block_ = 0;

    WarpState state_;
    std::unique_ptr<Frame> kernel_frame_;
    std::vector<Path> paths_;  ///< the last that is ready runs next
    LaneMask alive_ = 0;
    BarrierArrival arrival_;
    bool signalled_ = false;  ///< has just executed bar.arrive
    bool is_released_ = false;
    const void* onward_ = nullptr;  ///< where march() goes on after the barrier that it has come to, if it can
    bool has_marched_ = false;      ///< through the ops of its run, so that only the end is left
    uint32_t spins_ = 0;
    uint32_t busy_rounds_ = 0;
    uint64_t instructions_ = 0;
};

inline std::optional<WarpRunner::Pause> WarpRunner::march(Stint& stint) {
    const NativeCode& native = *launch_->native;
    Path& path = paths_.back();
    const void* entry = std::exchange(onward_, nullptr);
    if (entry == nullptr) {
        if (&path != paths_.data() || path.join || path.state != Path::State::ready || path.current().polls ||
            path.current().is_ordered)
            return std::nullopt;
        entry = native.entry_of(path.current(), alive_);
    }
    Context& context = *stint.context;
    context.warp = &state_;
    context.dead = ~alive_;
    stint.frame = context.frame = kernel_frame_->registers;
    stint.lanes = alive_;
    const int64_t budget = stint.budget;
    const bool has_run = native.follow(entry, stint);
    instructions_ += static_cast<uint64_t>(budget - stint.budget);
    path.run = stint.run;
    if (stint.onward != nullptr) {
        onward_ = std::exchange(stint.onward, nullptr);
        return Pause::at_barrier;
    }
    const Run& last = path.current();
    if (has_run && last.ends_in_syncthreads) return Pause::at_barrier;
    if (has_run && last.end == Run::End::exit && !last.last.guarded) {
        alive_ = 0;
        paths_.clear();
        return Pause::finished;
    }
    has_marched_ = has_run;
    return std::nullopt;
}

}  // namespace ww::sim
