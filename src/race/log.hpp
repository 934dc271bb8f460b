#pragma once

#include "race/instruction.hpp"
#include "race/order.hpp"

namespace ww::race {

/// What each lane stores. One of more than 8 bytes has a hash.
using Stored = std::array<uint64_t, kWarpSize>;

/// Some lanes of one warp at one instruction.
struct Access {
    static constexpr uint32_t kOwnLanes = kWarpSize;

    uint32_t instruction = 0;
    uint32_t warp = 0;
    LaneMask lanes = 0;
    const Addresses& addresses;      ///< a capture's, all in one space
    const Stored* stored = nullptr;  ///< null unless it is a plain store
    uint32_t by_lane = kOwnLanes;    ///< of a bulk copy, the one lane whose addresses they all are

    uint32_t thread(uint32_t lane) const { return warp * kWarpSize + (by_lane == kOwnLanes ? lane : by_lane); }
};

/// One block's accesses to one space, in an order in which they could have run.
class Log {
public:
    static constexpr uint32_t kNone = UINT32_MAX;
    static constexpr uint8_t kManyPasses = 15;

    /// Each lane's address less the first's; 0 for lanes that take no part.
    struct Offsets {
        std::array<int32_t, kWarpSize> of_lane{};
        uint64_t hash = 0;
        int32_t step = 0;  ///< from each lane to the next, if that is the same for all; or else 0
    };

    struct Touch {
        uint64_t base = 0;
        Time time;
        uint32_t instruction = 0;
        LaneMask lanes = 0;
        uint32_t offsets = 0;
        uint32_t stored = kNone;  ///< none unless it is a plain store
        uint32_t known = 0;
        uint8_t warp = 0;
        uint8_t by_lane = Access::kOwnLanes;
        uint8_t pass = 0;  ///< how often the warp had run the instruction in this phase, up to kManyPasses
        BlockOrder::Contact observed;
    };

    Log(const Code& code, uint32_t warps) : code_(code), warps_(warps) {}

    /// Adds as many of `lanes` as lie near the first, and returns the others.
    LaneMask add(BlockOrder& order, const Access& access, LaneMask lanes);
    void clear();

    const std::vector<Touch>& touches() const { return touches_; }
    const Offsets& offsets_of(const Touch& touch) const { return offsets_[touch.offsets]; }
    const Stored* stored_of(const Touch& touch) const {
        return touch.stored == kNone ? nullptr : &stored_[touch.stored];
    }
    /// What a thread of this block first stored at `address` with that instruction, if the log has it.
    std::optional<uint64_t> value_stored(uint32_t instruction, uint32_t thread, uint64_t address) const;
    const Knowledge& known_at(const Touch& touch) const { return known_[touch.known]; }

    /// Loads alone cannot race, and nor can atomics alone.
    bool may_race() const { return has_store_ || (has_atomic_ && has_load_); }
    /// Of everything but the values and the phase.
    uint64_t digest() const;
    uint64_t bytes() const;

private:
    uint32_t intern(uint32_t& latest, Offsets& offsets);
    bool reads_own_store(const Touch& load) const;

    const Code& code_;
    uint32_t warps_;
    std::vector<Touch> touches_;
    std::vector<Offsets> offsets_;
    std::vector<Stored> stored_;
    std::vector<Knowledge> known_;
    /// By instruction: its latest offsets, and then each warp's latest touch. They may be stale.
    std::vector<uint32_t> latest_;
    bool has_store_ = false;
    bool has_atomic_ = false;
    bool has_load_ = false;
};

}  // namespace ww::race
