#pragma once

#include "objects.hpp"

namespace ww::shim {

/// What the program has set for the whole device.
struct DeviceSettings : Object {
    unsigned flags = 0;
    cudaFuncCache cache = cudaFuncCachePreferNone;
};

inline void require_cache_config(cudaFuncCache cache) { require(unsigned{cache} <= cudaFuncCachePreferEqual); }

/// How much of L2 can be set aside for accesses that persist.
size_t most_persisting_l2();

/// Comes before each launch. The heap and printf's buffer keep their sizes once a kernel has used them.
void apply_limits(const bridge::KernelFacts& kernel);

/// Fails unless `function` is a kernel, and tells the device what the program prefers for it.
bridge::KernelFacts kernel_of(const void* function);

/// Adds what the program has set for the kernel's clusters.
void apply_cluster_settings(bridge::LaunchCall& call);

}  // namespace ww::shim
