#pragma once

#include <bit>

#include "sim/exec/context.hpp"

namespace ww::sim {

/// The 8 bytes of an mbarrier, and of the state that an arrival returns. A GPU keeps their layout to itself, so
/// this one is our own.
struct ArrivalCounter {
    uint64_t phase : 1;
    uint64_t expected : 20;
    uint64_t pending : 20;
    uint64_t transactions : 23;  ///< expected and not yet complete; it wraps if they complete first

    int64_t bytes_awaited() const { return static_cast<int64_t>(uint64_t{transactions} << 41) >> 41; }
};

inline ArrivalCounter counter_from(uint64_t bits) { return std::bit_cast<ArrivalCounter>(bits); }

/// An mbarrier in any block of the cluster. It can be kept until a copy lands.
class Mbarrier {
public:
    /// The one at a lane's `address` in `space`. Throws KernelFault if there can be none.
    Mbarrier(Context& context, ptx::Space space, uint64_t address, uint32_t lane);
    /// The one that a lane's Op::object names.
    Mbarrier(Context& context, const Op& op, uint32_t lane);

    Gate gate() const { return gate_; }
    ArrivalCounter read() const;
    void reset(uint64_t expected) const;
    /// Ends the phase if nothing more is awaited. Any of these may be negative.
    void add(int64_t expected, int64_t pending, int64_t transactions) const;

    /// Has `land` called once a wait needs it.
    void await(std::function<void()> land) const { cluster_->in_flight[gate_].push_back(std::move(land)); }
    void land_copies() const;

private:
    ClusterState* cluster_;
    std::byte* bytes_;
    Gate gate_;
};

}  // namespace ww::sim
