#pragma once

#include <atomic>
#include <functional>

#include "kernel/job.hpp"
#include "sim/program.hpp"

namespace ww::sim {

struct Settings {
    uint32_t registers = 32;    ///< per thread, as ptxas counts them
    uint32_t host_threads = 0;  ///< 0 for one a core
    /// Once the blocks so far have run this many warp instructions, the rest are left out.
    uint64_t instruction_budget = UINT64_MAX;
    uint64_t most_warps = uint64_t{1} << 22;  ///< likewise, once they have this many warps
    bool vectorize = true;
    bool allow_avx2 = true;
    const std::atomic<bool>* interrupted = nullptr;  ///< when set, what has been run is kept and the rest left out
    std::function<void(uint64_t blocks_done, uint64_t instructions)> on_progress;
    std::function<void(std::string_view)> on_print;  ///< the kernel's printf, a block at a time and in their order
};

/// A simulated GPU with one module loaded. Its memory lasts from launch to launch.
class Simulator {
public:
    /// The module must outlive the simulator.
    Simulator(Profile profile, const ptx::Module& module);

    GlobalMemory& memory() { return memory_; }
    uint64_t address_of(const std::string& variable) const { return globals_.at(variable); }
    /// Allocates and fills the job's buffers, and returns the bytes of each parameter.
    std::vector<Bytes> upload(const std::vector<Argument>& arguments);
    /// Throws InputError for an impossible launch, and Error for an unsupported instruction, a fault or a hang.
    Launch launch(const Job& job, const std::vector<Bytes>& parameters, const Settings& settings);
    Outputs download(const std::vector<Argument>& arguments, const std::vector<Bytes>& parameters) const;

private:
    Profile profile_;
    const ptx::Module& module_;
    GlobalMemory memory_;
    Globals globals_;
    uint64_t parameters_;
};

JobResult run_job(const Profile& profile, const Job& job, const Settings& settings);

}  // namespace ww::sim
