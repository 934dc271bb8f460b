#pragma once

#include <unordered_map>

#include "check/stage.hpp"

namespace ww::check {

/// A read of something that nothing had written.
struct StaleRead {
    enum class Place : uint8_t { global, shared, local, variable };

    Place place = Place::global;
    checks::Witness witness;
    uint32_t instruction = Script::kNone;
    std::vector<checks::Extent> unwritten;  ///< of shared memory or the thread's stack, just then
    SourceLine early_exit;  ///< where threads had left the block with nothing stored to shared memory
    uint64_t threads = 0;
};

/// Follows, through one block's registers and memory, all that comes from a stale read. Reading padding, or a halo
/// that is thrown away, is no mistake, so a read counts only once it decides a branch, an address or an output.
class Taint {
public:
    Taint(const Stage& stage, uint64_t block, uint32_t shared_bytes, uint32_t stack_bytes);

    void reached(const sim::Group& group, const sim::Run& run);
    void accessing(const Visit& visit);
    void ran(const sim::Group& group, const sim::Run& run, LaneMask chosen);
    void called(const sim::Group& group, const sim::Routine& callee, uint32_t base);
    void pass_barrier();
    /// For bytes of shared memory that something else than a store has set up.
    void wrote_shared(int64_t offset, uint32_t bytes);

    /// The first that counted, for each op.
    std::map<uint32_t, StaleRead>& found() { return found_; }

private:
    /// 1 more than a position in `origins_`, or one of these.
    using Mark = uint16_t;
    static constexpr Mark kClean = 0;
    static constexpr Mark kUnwritten = UINT16_MAX;
    static constexpr Mark kUnset = UINT16_MAX - 1;  ///< a register, until something computes with it

    struct Marks {
        LaneMask lanes = 0;
        std::array<Mark, kWarpSize> of_lane{};
    };

    /// The registers that have any, by their slots' offsets.
    using Frame = std::unordered_map<uint32_t, Marks>;

    struct Origin {
        uint32_t op = 0;
        StaleRead::Place place = StaleRead::Place::global;
        checks::Witness witness;
        bool has_counted = false;
    };

    struct Warp {
        const std::byte* kernel_registers = nullptr;
        Frame kernel_frame;
        std::map<const std::byte*, Frame> frames;  ///< of callees, by their registers
        std::vector<std::vector<Mark>> stacks;     ///< by lane; none until one is needed
        LaneMask has_stored = 0;
    };

    void enter(Frame& frame, uint32_t first_run) const;
    const Marks* marks_of(sim::Slot slot) const;
    void assign(sim::Slot slot, LaneMask lanes, const Marks& marks);
    void count(sim::Slot slot, LaneMask lanes);
    void count(Mark mark);
    Mark origin_for(uint32_t op, StaleRead::Place place, const checks::Witness& witness);
    Mark stale_origin(const Visit& visit, uint32_t instruction, uint32_t lane, int64_t shift);

    void catch_up(const sim::Group& group, uint32_t end);
    void propagate(const sim::Group& group, const sim::Op& op);
    void mix(const sim::Op& op, LaneMask lanes);
    LaneMask lanes_that_read(const sim::Group& group, const sim::Op& op, size_t input) const;
    void exchange(const sim::Group& group, const sim::Op& op, LaneMask lanes);

    // taint_memory.cpp
    std::span<Mark> marks_at(const Visit& visit, uint32_t lane, int64_t shift, uint32_t bytes);
    Mark mark_in_memory(const Visit& visit, uint32_t lane, int64_t shift, uint32_t bytes);
    void load(const Visit& visit, uint32_t instruction, int64_t shift);
    void store(const Visit& visit);
    void update(const Visit& visit);
    void put(std::span<Mark> bytes, Mark mark, bool is_shared);

    const Stage& stage_;
    uint64_t block_;
    uint32_t stack_bytes_;
    std::vector<Warp> warps_;
    std::vector<Mark> shared_;
    uint64_t marked_shared_ = 0;  ///< bytes that are not clean
    uint32_t phase_ = 0;
    SourceLine early_exit_;
    SourceLine exit_in_phase_;

    std::vector<Origin> origins_;
    std::unordered_map<uint64_t, Mark> origin_numbers_;  ///< by op and thread
    std::map<uint32_t, StaleRead> firsts_;               ///< by op, as is the next
    std::map<uint32_t, StaleRead> found_;

    // Of the run that is being executed.
    const sim::Run* run_ = nullptr;
    uint32_t next_op_ = 0;  ///< position in Run::ops
    LaneMask run_lanes_ = 0;
    Frame* frame_ = nullptr;
    std::map<std::pair<uint32_t, size_t>, Marks> loaded_;  ///< by op and output, until that op's turn comes
    Contents::Buffer* buffer_ = nullptr;                   ///< the latest that was used
};

}  // namespace ww::check
