#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <tuple>

#include "kernel/job.hpp"
#include "sim/cost/device_clock.hpp"
#include "sim/cost/prices.hpp"
#include "sim/device_limits.hpp"
#include "sim/globals.hpp"
#include "sim/memory.hpp"
#include "sim/profile.hpp"

namespace ww::sim {

class Inspector;
struct Costing;
struct LaunchState;

struct Settings {
    MachineCode code;
    uint32_t carveout = 100;    ///< as in Resources
    uint32_t host_threads = 0;  ///< 0 for one a core
    uint64_t seed = 0;          ///< decides where blocks run, and in which order
    /// Once the blocks so far have run this many warp instructions, the rest are left out.
    uint64_t instruction_budget = UINT64_MAX;
    uint64_t most_warps = uint64_t{1} << 22;  ///< likewise, once they have this many warps
    /// Past the instruction budget, blocks are not left out but timed as copies of those that ran. Such a launch
    /// is good for its time, and not for a capture.
    bool repeats_first_blocks = false;
    bool finish_grid =
        false;  ///< blocks that are left out of the capture still run, because their results are needed
    bool vectorize = true;
    bool allow_avx2 = true;
    bool is_timed = true;  ///< if not, Simulator::run() observes no block that it need not, and gives no time
    const std::atomic<bool>* interrupted = nullptr;  ///< when set, what has been run is kept and the rest left out
    std::function<void(uint64_t blocks_done, uint64_t instructions)> on_progress;
    std::function<void(std::string_view)> on_print;  ///< the kernel's printf, a block at a time
    /// If given, a launch that would outrun its budget is cut short early, and this is asked what all of it takes.
    std::function<Workload()> survey;
    Inspector* inspector = nullptr;
};

/// A simulated GPU. Its memory lasts from launch to launch.
class Simulator {
public:
    explicit Simulator(Profile profile);
    ~Simulator();

    const Profile& profile() const { return profile_; }
    /// The addresses of a module's variables, which are allocated on first use. The module must outlive the
    /// simulator.
    const Globals& globals_of(const ptx::Module& module);
    /// All that a kernel of `module` can reach, with the names of its variables.
    std::vector<Allocation> allocations(const ptx::Module& module);
    /// The static shared memory of the job's kernel, in bytes.
    uint32_t static_shared(const Job& job);

    GlobalMemory& memory() { return memory_; }
    const GlobalMemory& memory() const { return memory_; }
    const DeviceLimits& limits() const { return limits_; }
    void set_limits(const DeviceLimits& limits) { limits_ = limits; }
    /// Frees every allocation and the heap, gives variables their first values again, and restores the limits.
    /// Variables keep their addresses.
    void reset();
    /// Becomes another device, with the same contents of memory, as if no kernel had run.
    void become(Profile profile);

    /// Throws InputError for an impossible launch, and Error for an unsupported instruction, a fault or a hang.
    Launch launch(const Job& job, const std::vector<Bytes>& parameters, const Settings& settings);
    /// The same with no trace, and timed from a sample of its blocks, which is quicker.
    Nanoseconds run(const Job& job, const std::vector<Bytes>& parameters, const Settings& settings);
    /// Of the latest run() that was timed.
    const Workload& latest_workload() const { return latest_workload_; }

private:
    struct Decoded;

    Decoded& decoded(const Job& job, const Settings& settings);
    Costing costing_for(const Job& job, Decoded& kernel, const std::vector<Bytes>& parameters,
                        const Settings& settings);
    Resources resources_for(const Job& job, const Decoded& kernel, const Settings& settings) const;
    LaunchState prepare(const Job& job, const Decoded& kernel, const std::vector<Bytes>& parameters,
                        const Resources& resources, uint64_t seed);

    Profile profile_;
    DeviceLimits limits_;
    std::unique_ptr<DeviceClock> clock_ = std::make_unique<DeviceClock>(profile_);
    uint64_t launches_ = 0;
    Workload latest_workload_;
    GlobalMemory memory_;
    uint64_t parameters_;
    uint64_t grid_workspace_;
    std::map<const ptx::Module*, Globals> globals_;
    std::map<std::tuple<const ptx::Function*, bool, bool>, std::unique_ptr<Decoded>> decoded_;
};

}  // namespace ww::sim
