// Kernels' attributes, and their occupancy.

#include <algorithm>

#include "device.hpp"

using namespace ww::shim;
using ww::bridge::KernelFacts;

namespace {

struct Preferences {
    int carveout = cudaSharedmemCarveoutDefault;
    cudaFuncCache cache = cudaFuncCachePreferNone;
    std::array<uint32_t, 3> cluster{};
    bool may_be_unportable = false;
};

/// They outlast cudaDeviceReset.
Preferences& preferences_of(const void* function) {
    static auto& all = *new std::map<const void*, Preferences>;
    return all[function];
}

/// A kernel's own carveout comes before its cache preference, and that before the device's.
uint32_t carveout_of(const void* function) {
    const Preferences& own = preferences_of(function);
    if (own.carveout != cudaSharedmemCarveoutDefault) return static_cast<uint32_t>(own.carveout);
    switch (own.cache != cudaFuncCachePreferNone ? own.cache : of_context<DeviceSettings>().cache) {
        case cudaFuncCachePreferL1: return cudaSharedmemCarveoutMaxL1;
        case cudaFuncCachePreferEqual: return cudaSharedmemCarveoutMaxShared / 2;
        default: return cudaSharedmemCarveoutMaxShared;
    }
}

int blocks_per_sm(const void* function, int threads, size_t shared) {
    kernel_of(function);
    require(threads > 0);
    return gpu().blocks_per_sm(function, threads, shared);
}

}  // namespace

KernelFacts ww::shim::kernel_of(const void* function) {
    require(function != nullptr, cudaErrorInvalidDeviceFunction);
    require(gpu().is_kernel(function),
            CUDART_VERSION >= 13000 ? cudaErrorInvalidResourceHandle : cudaErrorInvalidDeviceFunction);
    gpu().set_carveout(function, carveout_of(function));
    return gpu().kernel(function);
}

void ww::shim::apply_cluster_settings(bridge::LaunchCall& call) {
    const Preferences& own = preferences_of(call.function);
    call.may_be_unportable = own.may_be_unportable;
    if (call.cluster == bridge::LaunchCall().cluster && own.cluster[0] * own.cluster[1] * own.cluster[2] > 0)
        call.cluster = own.cluster;
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
    return in_context([&] {
        at(attributes) = {};
        const KernelFacts facts = kernel_of(function);
        attributes->numRegs = facts.registers;
        attributes->sharedSizeBytes = facts.static_shared;
        attributes->constSizeBytes = facts.constant_bytes;
        attributes->localSizeBytes = facts.local_bytes;
        attributes->maxDynamicSharedSizeBytes = facts.max_dynamic_shared;
        attributes->maxThreadsPerBlock = facts.max_threads_per_block;
        attributes->ptxVersion = facts.ptx_version;
        attributes->binaryVersion = gpu().device().architecture;
        attributes->preferredShmemCarveout = preferences_of(function).carveout;
        const auto& cluster = facts.cluster[0] > 0 ? facts.cluster : preferences_of(function).cluster;
        attributes->requiredClusterWidth = static_cast<int>(cluster[0]);
        attributes->requiredClusterHeight = static_cast<int>(cluster[1]);
        attributes->requiredClusterDepth = static_cast<int>(cluster[2]);
        attributes->nonPortableClusterSizeAllowed = preferences_of(function).may_be_unportable ? 1 : 0;
    });
}

cudaError_t cudaFuncSetAttribute(const void* function, cudaFuncAttribute which, int value) {
    return in_context([&] {
        const KernelFacts facts = kernel_of(function);
        if (which == cudaFuncAttributeMaxDynamicSharedMemorySize) {
            const size_t total = facts.static_shared + static_cast<size_t>(value);
            require(value >= 0 && total <= static_cast<size_t>(gpu().device().shared_per_block_opt_in));
            gpu().set_shared_limit(function, total);
        } else if (which == cudaFuncAttributePreferredSharedMemoryCarveout) {
            require(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared);
            preferences_of(function).carveout = value;
        } else if (which >= cudaFuncAttributeRequiredClusterWidth &&
                   which <= cudaFuncAttributeRequiredClusterDepth) {
            require(value >= 0);
            preferences_of(function).cluster[which - cudaFuncAttributeRequiredClusterWidth] =
                static_cast<uint32_t>(value);
        } else if (which == cudaFuncAttributeNonPortableClusterSizeAllowed) {
            preferences_of(function).may_be_unportable = value != 0;
        } else {
            require(which > cudaFuncAttributeClusterDimMustBeSet && which < cudaFuncAttributeMax);
        }
    });
}

cudaError_t cudaFuncSetCacheConfig(const void* function, cudaFuncCache cache) {
    return in_context([&] {
        kernel_of(function);
        require_cache_config(cache);
        preferences_of(function).cache = cache;
    });
}

cudaError_t cudaFuncSetSharedMemConfig(const void* function, cudaSharedMemConfig banks) {
    return in_context([&] {
        kernel_of(function);
        require(unsigned{banks} <= cudaSharedMemBankSizeEightByte);
    });
}

#if CUDART_VERSION >= 12010
// A kernel's handle is its stub's address.
cudaError_t cudaGetKernel(cudaKernel_t* handle, const void* function) {
    return answer([&] {
        require(gpu().is_kernel(function), cudaErrorInvalidDeviceFunction);
        at(handle) = static_cast<cudaKernel_t>(const_cast<void*>(function));
    });
}
#endif

#if CUDART_VERSION >= 12030
cudaError_t cudaFuncGetName(const char** name, const void* function) {
    return in_context([&] { at(name) = kernel_of(function).name; });
}
#endif

#if CUDART_VERSION >= 12040
cudaError_t cudaFuncGetParamInfo(const void* function, size_t index, size_t* offset, size_t* bytes) {
    return in_context([&] {
        const KernelFacts facts = kernel_of(function);
        require(index < facts.parameter_count);
        at(offset) = facts.parameters[index].offset;
        offer(bytes, facts.parameters[index].bytes);
    });
}
#endif

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* function, int threads,
                                                                   size_t shared, unsigned flags) {
    return in_context([&] {
        require_flags(flags, cudaOccupancyDisableCachingOverride);
        at(blocks) = blocks_per_sm(function, threads, shared);
    });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function, int threads,
                                                          size_t shared) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, threads, shared, 0);
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int* size, const void* function,
                                                 const cudaLaunchConfig_t* /*config*/) {
    return in_context([&] {
        kernel_of(function);
        at(size) = preferences_of(function).may_be_unportable ? 16 : 8;
    });
}

cudaError_t cudaOccupancyMaxActiveClusters(int* clusters, const void* function, const cudaLaunchConfig_t* config) {
    return in_context([&] {
        ww::bridge::LaunchCall call = call_of(at(config), function, nullptr);
        apply_cluster_settings(call);
        if (const auto own = kernel_of(function).cluster; own[0] > 0) call.cluster = own;
        const auto size = static_cast<int>(call.cluster[0] * call.cluster[1] * call.cluster[2]);
        require(size > 0, cudaErrorInvalidClusterSize);
        at(clusters) =
            gpu().device().sm_count / size *
            blocks_per_sm(function, static_cast<int>(call.block[0] * call.block[1] * call.block[2]), call.shared);
    });
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* bytes, const void* function, int blocks,
                                                      int threads) {
    return in_context([&] {
        require(blocks > 0 && blocks <= blocks_per_sm(function, threads, 0));
        const ww::bridge::DeviceFacts device = gpu().device();
        const KernelFacts facts = kernel_of(function);
        // The real runtime, too, forgets what the driver reserves for each block.
        const int share = device.shared_per_sm / blocks / device.shared_unit * device.shared_unit;
        at(bytes) = std::min(static_cast<size_t>(share) - facts.static_shared,
                             static_cast<size_t>(facts.max_dynamic_shared));
    });
}
