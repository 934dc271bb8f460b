#pragma once

#include <deque>
#include <map>

#include "../../shims/sim/bridge.hpp"
#include "session/simulated_backend.hpp"

namespace ww::runtime {

/// The simulated device's memory as the CUDA runtime shows it: by pointers, which a program may get wrong.
class SimulatedMemory {
public:
    explicit SimulatedMemory(session::SimulatedBackend& backend)
        : backend_(backend), memory_(backend.simulator().memory()) {}

    /// Null if there is no room.
    void* allocate(size_t bytes, bridge::MemoryKind kind);
    /// False if some of it is known already.
    bool register_memory(bridge::Span span);
    /// False unless `start` is where an allocation starts.
    bool release(void* start);
    /// Frees everything, and gives variables their first values.
    void reset();
    bridge::Region region_of(const void* pointer) const;
    /// Empty if the module has no such variable.
    bridge::Span variable(const ptx::Module& module, const std::string& name);
    /// From now on, messages call each buffer that the call passes by its parameter's name.
    void name_buffers(const session::Call& call);

    // Each extent must lie within its region.
    void copy(bridge::Pitched to, bridge::Pitched from, bridge::Extent extent);
    void fill(bridge::Pitched to, bridge::Extent extent, std::span<const std::byte> pattern);

private:
    /// The host's bytes behind either kind of pointer.
    std::byte* reach(void* pointer) const;
    /// A GPU's first allocation reads as zeros, and one that it reuses holds what it held before.
    void reuse_freed(std::span<std::byte> bytes);

    session::SimulatedBackend& backend_;
    sim::GlobalMemory& memory_;
    std::map<uint64_t, bridge::MemoryKind> allocations_;
    std::deque<Bytes> freed_;  ///< what the latest device allocations held when they were freed
};

}  // namespace ww::runtime
