#pragma once

#include <vector>

#include "gpu/gpu.hpp"
#include "kernel/job.hpp"
#include "probe/layout.hpp"

namespace ww::gpu {

/// The kernel that a probed copy stands in for.
struct Original {
    Kernel kernel;
    CachePreference cache;
    Resources resources;
    Nanoseconds time;                   ///< 0 if it is not known
    std::vector<Allocation> variables;  ///< the copy uses these in place of its own
    std::vector<Allocation> constants;  ///< the copy's own are given the values of these
};

struct ProbedKernel {
    LoadedModule module;
    Kernel kernel;
    probe::Layout layout;
    Resources resources;
    std::vector<Message> notes;  ///< what had to give
};

/// Loads the job's kernel with probes that keep the original's occupancy, capping registers if that takes it and
/// stepping down a level if the kernel would not run otherwise. "auto" also steps down for a kernel that would take
/// too long to compile or to run, and any level does if it could run into the GPU's watchdog.
ProbedKernel load_probed(const Gpu& gpu, const Job& job, const SiteTable& sites, const Original& original,
                         BlockSample event_sample);

/// The same with open probes, which keep its occupancy at any shape. Its constants are yet to be given their
/// values.
ProbedKernel load_open(const Gpu& gpu, const Job& job, const SiteTable& sites, const Original& original);

}  // namespace ww::gpu
