#pragma once

#include <deque>

#include "race/log.hpp"
#include "race/races.hpp"
#include "race/shadow.hpp"

namespace ww::race {

/// Holds the accesses of one log after another against all that came before.
class Judge {
public:
    /// It keeps within 1.5 times `buffer_bytes`, or the pages that it has touched, or a few MiB.
    Judge(const Code& code, const LaunchShape& shape, uint64_t buffer_bytes);

    /// Logs need not come in the order in which they ran.
    void check(const Log& log, const BlockOrder& order, Races& races);

    /// It has run out of room, and checks no more.
    bool is_full() const { return is_full_; }
    /// Whether some stores were let pass for their values.
    bool went_by_values() const { return went_by_values_; }
    uint64_t bytes() const { return shadow_.bytes() + moments_.size() * sizeof(Moment); }

private:
    using Stamp = Shadow::Stamp;

    /// What the accesses of some threads of one block have in common. A stamp is one of these and a thread.
    struct Moment {
        uint64_t block = 0;
        Knowledge known;
        Time time;
        uint32_t instruction = 0;
        uint8_t pass = 0;
        BlockOrder::Contact observed;
        BlockOrder::Contact signals;
    };

    struct Use {
        const Moment& moment;
        uint32_t thread = 0;

        Side side() const { return {moment.block, thread, moment.instruction, moment.time.phase, moment.pass}; }
    };

    Use use_of(Stamp stamp) const { return {moments_[stamp >> thread_bits_], stamp & ((1U << thread_bits_) - 1)}; }
    const Instruction& instruction_of(const Use& use) const { return code_.instructions[use.moment.instruction]; }

    void check_touch(const Log& log, const Log::Touch& touch, uint32_t instruction, uint64_t base, Stamp lane_0);
    bool take_own_line(uint64_t address, Stamp first, const uint64_t* stored);
    void check_cell(Shadow::Page& page, uint64_t address, Stamp stamp, uint16_t print);
    void add_sharer(Shadow::Page& page, uint32_t cell, Stamp stamp, const std::array<Stamp, 2>& sharers);
    bool precedes(const Use& a, const Use& b) const;
    bool are_ordered(const Use& a, const Use& b) const { return precedes(a, b) || precedes(b, a); }
    /// Whether a signal follows `a`, and `b` follows a read of one.
    static bool is_signalled(const Use& a, const Use& b);
    bool is_excused(const Use& a, const Use& b) const;
    /// For two that are not ordered.
    void accuse(const Use& a, const Use& b, uint64_t address);

    const Code& code_;
    uint64_t buffer_bytes_;
    uint32_t thread_bits_;
    Shadow shadow_;
    std::deque<Moment> moments_;
    bool is_full_ = false;
    bool went_by_values_ = false;

    // Those of the current check().
    const BlockOrder* order_ = nullptr;
    Races* races_ = nullptr;
};

}  // namespace ww::race
