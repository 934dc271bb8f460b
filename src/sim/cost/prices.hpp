#pragma once

#include <vector>

#include "kernel/sites.hpp"
#include "sim/cost/demand.hpp"
#include "sim/exec/observer.hpp"
#include "sim/profile.hpp"

namespace ww::sim {

/// What ptxas says of a kernel's machine code.
struct MachineCode {
    uint32_t registers = 32;    ///< of a thread
    uint32_t spill_stores = 0;  ///< bytes, over the whole of the code, as is the next
    uint32_t spill_loads = 0;

    auto operator<=>(const MachineCode&) const = default;
};

struct OpPrice {
    static constexpr uint8_t kNoSpot = UINT8_MAX;

    float start = 0;  ///< cycles into its run
    /// How many requests its addresses are charged for. Of shared accesses that differ only by a constant, and so
    /// conflict alike, the first pays for all.
    float requests = 0;
    float tensor = 0;   ///< of a wgmma, which its run does not wait for
    uint8_t bytes = 0;  ///< for each lane, once ptxas has merged it
    uint8_t trip = 0;   ///< how many trips to memory come before it in its run
    uint8_t spot = kNoSpot;
    bool is_free = false;        ///< even if it sleeps
    bool is_aggregated = false;  ///< an atomic for which ptxas first sums the warp
    bool only_counts = false;    ///< one that adds 1, for which shared memory counts the lanes at each word
    bool sets_flag = false;      ///< a write that a loop may be waiting for
    bool polls_flag = false;
};

struct RunPrice {
    /// Its latency is that of the longest chain of dependent instructions, with the others issued around it.
    Demand demand;
    std::array<float, kFlopKinds> flops{};  ///< for each lane
    float trips = 0;                        ///< that it begins, awaited or not
    /// When its loads that only later runs use will have come; negative if it has none.
    float loads_land = -1;
    /// When it first needs one of those from an earlier run; negative if it does not.
    float needs_loads = -1;
    float spill_stores = 0;  ///< its share of them, in requests
    float spill_loads = 0;
};

/// What can be said of a program's time before it runs.
struct Prices {
    std::vector<RunPrice> runs;         ///< by Run::number
    std::vector<OpPrice> ops;           ///< by Op::number
    std::vector<uint32_t> timed;        ///< the ops whose time depends on an operand, or on other work
    std::vector<Workload::Spot> spots;  ///< with nothing counted yet
    uint8_t spill_spot = OpPrice::kNoSpot;
    /// By Run::number, for an exit from the wait of a grid sync: whether it is the lanes that jump that leave.
    std::map<uint32_t, bool> grid_exits;
    float far_latency = 0;  ///< of global memory, until the caches have been asked

    /// Asks for the instructions whose price depends on what they are given.
    void watch(Watchlist& watchlist) const;
};

Prices prices_of(const Program& program, const SiteTable& sites, const FileMap& files, const MachineCode& code,
                 const Speeds& speeds, double far_latency);

}  // namespace ww::sim
