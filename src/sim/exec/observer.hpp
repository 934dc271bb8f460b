#pragma once

#include <bit>
#include <span>
#include <vector>

#include "capture/bulk_copy.hpp"
#include "sim/program/program.hpp"

// All that can be seen of execution from outside. The executor knows of no observer but through this.
namespace ww::sim {

struct Context;

/// Some lanes of one warp, and their registers.
struct Group {
    uint32_t warp = 0;  ///< in its block
    LaneMask lanes = 0;
    std::byte* frame = nullptr;
    const Context* context = nullptr;

    uint64_t read(Slot slot, uint32_t lane) const { return read_lane(frame, slot, lane); }
    /// Up to 8 bytes of memory as a lane sees it; 0 if they are not there.
    uint64_t peek(ptx::Space space, uint64_t address, uint32_t size, uint32_t lane) const;
};

/// Which calls are wanted for one instruction. A call takes as long as most instructions do, so none is made
/// unasked.
struct Watch {
    bool accessing = false;
    bool executed = false;

    bool any() const { return std::bit_cast<uint16_t>(*this) != 0; }
};

/// By Op::number. A launch has one for all its observers, so each may be told of more than it asked for.
using Watchlist = std::vector<Watch>;

/// An mbarrier, as cluster_offset() has it, or else the cluster's own barrier.
using Gate = uint32_t;
inline constexpr Gate kClusterGate = 0;

/// One thread's bulk or tensor copy.
struct Transfer {
    const Op* op = nullptr;
    uint32_t warp = 0;
    uint32_t lane = 0;
    BulkCopy copy;
    std::vector<Gate> gates;  ///< one in each block that it fills; none if it is in a bulk group
};

/// Follows one block, on one host thread at a time.
class Observer {
public:
    Observer() = default;
    Observer(const Observer&) = delete;
    Observer& operator=(const Observer&) = delete;
    virtual ~Observer() = default;

    /// The warp has chosen which of its lanes go on, as it does after each wait, split or meeting.
    virtual void scheduled(uint32_t /*warp*/) {}
    /// Lanes stand at the start of `run`. If their turn ends there, this is said again in their next.
    virtual void reached(const Group& /*group*/, const Run& /*run*/) {}
    /// Before a watched load, store or atomic of `op.space`. Lanes that take no part have the address 0.
    /// Only another block's shared memory has a rank.
    virtual void accessing(const Group& /*group*/, const Op& /*op*/, const Addresses& /*addresses*/) {}
    /// After a watched instruction of Run::ops, with the lanes whose guard held.
    virtual void executed(const Group& /*group*/, const Op& /*op*/) {}
    /// Only the run's end is left: the `chosen` lanes, whose guard holds, will now jump, call, wait or exit.
    virtual void ran(const Group& /*group*/, const Run& /*run*/, LaneMask /*chosen*/) {}
    /// After a shuffle, a vote or the like, once all its lanes have come.
    virtual void exchanged(const Group& /*group*/, const Op& /*op*/) {}
    /// Lanes enter `callee`, whose local memory begins at `base`, by the run that they ran last. The group has the
    /// new frame, which stays where it is until they have all returned.
    virtual void called(const Group& /*group*/, const Routine& /*callee*/, uint32_t /*base*/) {}
    /// The last of a warp's lanes has exited.
    virtual void finished(uint32_t /*warp*/) {}
    /// A warp counts towards a barrier. It does not wait after bar.arrive, or if it has counted by finishing.
    virtual void arrived(uint32_t /*warp*/, uint32_t /*barrier*/, bool /*waits*/) {}
    virtual void opened(uint32_t /*barrier*/, std::span<const uint32_t> /*waiting_warps*/) {}

    /// Before a cluster runs, with each observer of each of its blocks, this one's too.
    virtual void joined(uint32_t /*rank*/, Observer& /*peer*/) {}

    /// A warp counts towards the gate's phase, and goes on.
    virtual void signalled(uint32_t /*warp*/, Gate /*gate*/) {}
    /// It will do so once its cp.asyncs have landed; and then it has.
    virtual void promised(uint32_t /*warp*/, Gate /*gate*/) {}
    virtual void delivered(uint32_t /*warp*/, Gate /*gate*/) {}
    /// The phase has ended. The block that holds the gate is told, or for the cluster's barrier the first.
    virtual void completed(Gate /*gate*/) {}
    /// A warp has seen that it has.
    virtual void passed(uint32_t /*warp*/, Gate /*gate*/) {}

    /// The store of a cp.async, of which accessing() told earlier, has taken effect. The group has no frame.
    virtual void landed(const Group& /*group*/, const Op& /*op*/, const Addresses& /*addresses*/) {}
    /// A bulk copy begins; and it lands, once for each of its gates. Both go to the block that made it.
    virtual void copying(const Group& /*group*/, const Transfer& /*transfer*/) {}
    virtual void copied(const Transfer& /*transfer*/, std::optional<Gate> /*gate*/) {}

    /// Before a matrix product. A wgmma reads 16 bytes of shared memory at each of `chunks`.
    virtual void multiplying(const Group& /*group*/, const Op& /*op*/, std::span<const uint32_t> /*chunks*/) {}
};

/// What %clock reads. Time is modelled outside the executor, and this is its one way back in.
class CycleCounter {
public:
    virtual double cycles_at(uint32_t warp, const Op& op) const = 0;

protected:
    ~CycleCounter() = default;
};

}  // namespace ww::sim
