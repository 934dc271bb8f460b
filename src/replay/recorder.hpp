#pragma once

#include <unordered_map>

#include "replay/arrays.hpp"
#include "replay/journal.hpp"
#include "sim/exec/observer.hpp"

namespace ww::replay {

/// What the recorders of all a launch's blocks share.
struct Stage {
    const sim::Program& program;
    const Outline& outline;
    const values::Trace& trace;
    Replica& replica;
    Arrays& arrays;
    const Bytes& parameters;  ///< end to end, as the program lays them out
};

/// Follows one block, and writes down its steps, its values and where each came from.
class Recorder final : public sim::Observer, public sim::CycleCounter {
public:
    Recorder(const Stage& stage, uint32_t warps);

    static void watch(const sim::Program& program, sim::Watchlist& watchlist);
    /// Warp instructions so far.
    uint64_t instructions() const { return instructions_; }
    std::vector<values::Warp> take();
    /// For an op of the run that is being executed.
    SourceLine line_of(const sim::Op& op) const { return stage_.trace.places[position_of(op, 0).place].line; }

    void reached(const sim::Group& group, const sim::Run& run) override;
    void accessing(const sim::Group& group, const sim::Op& op, const Addresses& addresses) override;
    void executed(const sim::Group& group, const sim::Op& op) override;
    void ran(const sim::Group& group, const sim::Run& run, LaneMask chosen) override;
    void exchanged(const sim::Group& group, const sim::Op& op) override;
    void called(const sim::Group& group, const sim::Routine& callee, uint32_t base) override;
    void finished(uint32_t warp) override { warps_[warp].has_ended = true; }
    void opened(uint32_t barrier, std::span<const uint32_t> /*waiting*/) override {
        phase_ += barrier < sim::kBarriers ? 1 : 0;
    }
    double cycles_at(uint32_t /*warp*/, const sim::Op& /*op*/) const override;

private:
    /// One call of any routine.
    struct Activation {
        const sim::Routine* routine = nullptr;
        const Outline::Function* outline = nullptr;
        uint32_t base = 0;   ///< in local memory
        uint32_t frame = 0;  ///< the innermost of the user's
        uint32_t place = 0;  ///< for instructions that have none
        Activation* caller = nullptr;
        const sim::Run* call = nullptr;
        std::vector<Origins> registers;

        Origins& of(sim::Slot slot) { return registers[slot.offset / kWarpSize]; }
    };

    struct Held {
        LaneMask lanes = 0;
        Lanes bits{};
    };

    struct WarpState {
        explicit WarpState(const values::Trace& trace) : journal(trace) {}

        Journal journal;
        std::unordered_map<const std::byte*, Activation> activations;  ///< by their registers
        std::vector<Origins> local;                                    ///< by the offset of a value's first byte
        std::vector<Origins> parameters;                               ///< likewise
        std::map<std::pair<uint32_t, uint32_t>, Held> held;  ///< by part and frame, where a change has to be seen
        const sim::Run* begun = nullptr;                     ///< and not yet run
        Lanes sent{};                                        ///< to the shuffle that lanes are at
        Origins sent_from;
        bool has_ended = false;
    };

    // recorder.cpp has steps, calls and registers.
    void enter(const sim::Group& group);
    void start_kernel(const sim::Group& group);
    void activate(Activation& activation, const sim::Routine& routine, uint32_t base);
    Position position_of(const sim::Op& op, LaneMask lanes) const;
    void pass(Activation& from, const std::vector<sim::Area>& sources, Activation& to,
              const std::vector<sim::Area>& targets, LaneMask lanes);
    void compute(const sim::Op& op, LaneMask lanes);
    void fire_triggers(const sim::Group& group, const sim::Op& op);
    void shuffle(const sim::Group& group, const sim::Op& op);
    Entry entry_for(values::Record::Kind kind, values::Scalar type, const Position& position);
    /// Of `lanes`, those whose value is new.
    LaneMask changes(uint32_t part, uint32_t frame, const Lanes& bits, LaneMask lanes, bool may_be_first);
    /// Returns the record's order.
    uint32_t assign(uint32_t part, uint32_t frame, const Position& position, Lanes bits, const Origins& from,
                    const Origins& where = {});

    // recorder_memory.cpp has memory.
    Origins& local_at(uint64_t offset);
    /// The activation whose frame holds that byte of local memory; null if none does.
    const Activation* owner_of(uint64_t offset) const;
    /// As a capture has it.
    uint64_t pointer_from(uint64_t address, bool to_aggregate = false) const;
    void access(const sim::Group& group, const sim::Op& op);
    void load_own(const sim::Op& op, std::vector<Origins>& memory, uint64_t offset, LaneMask lanes);
    void store_own(const sim::Group& group, const sim::Op& op, uint64_t offset, LaneMask lanes);
    void access_shared(const sim::Group& group, const sim::Op& op, LaneMask lanes);
    void add_atomic_columns(Entry& entry, const sim::Group& group, const sim::Op& op, size_t element) const;

    const Stage& stage_;
    std::vector<WarpState> warps_;
    WarpState* warp_ = nullptr;
    Activation* activation_ = nullptr;
    const sim::Run* ending_ = nullptr;  ///< the run that was run last
    uint32_t phase_ = 0;
    uint32_t order_ = 0;
    uint64_t instructions_ = 0;

    // Of the access that is under way, which may overwrite the registers that they came from.
    Addresses addresses_{};
    Origins address_from_;
    Lanes found_{};     ///< by an atomic that returns nothing
    Lanes operands_{};  ///< of an atomic

    Origins scratch_;
    Origins beyond_;  ///< stands for local memory that is too far up to be followed
};

/// A register's lanes, without the bits beyond `bytes`.
Lanes contents_of(const sim::Group& group, sim::Slot slot, uint32_t bytes);

}  // namespace ww::replay
