// What the device says of itself.

#include <cmath>
#include <utility>

#include "device.hpp"

using namespace ww::shim;

namespace {

/// Whatever is not listed is a feature that the simulator lacks, and reads as 0.
int attribute(cudaDeviceAttr which) {
    const ww::bridge::DeviceFacts facts = gpu().device();
    const auto memory_mhz = static_cast<int>(std::lround(facts.bandwidth_gbs * 1e3 * 8 / 2 / facts.bus_bits));
    const std::pair<cudaDeviceAttr, int> values[]{
        {cudaDevAttrComputeCapabilityMajor, facts.architecture / 10},
        {cudaDevAttrComputeCapabilityMinor, facts.architecture % 10},
        {cudaDevAttrMultiProcessorCount, facts.sm_count},
        {cudaDevAttrMaxBlocksPerMultiprocessor, facts.max_blocks_per_sm},
        {cudaDevAttrMaxThreadsPerMultiProcessor, facts.max_threads_per_sm},
        {cudaDevAttrMaxRegistersPerMultiprocessor, facts.registers_per_sm},
        {cudaDevAttrMaxRegistersPerBlock, facts.registers_per_sm},
        {cudaDevAttrMaxSharedMemoryPerMultiprocessor, facts.shared_per_sm},
        {cudaDevAttrMaxSharedMemoryPerBlock, facts.shared_per_block},
        {cudaDevAttrMaxSharedMemoryPerBlockOptin, facts.shared_per_block_opt_in},
        {cudaDevAttrReservedSharedMemoryPerBlock, facts.shared_reserved_per_block},
        {cudaDevAttrClockRate, facts.clock_khz},
        {cudaDevAttrL2CacheSize, facts.l2_bytes},
        {cudaDevAttrGlobalMemoryBusWidth, facts.bus_bits},
        {cudaDevAttrMemoryClockRate, memory_mhz * 1000},
        {cudaDevAttrSingleToDoublePrecisionPerfRatio, facts.f64_slowdown},
        {cudaDevAttrMaxPersistingL2CacheSize, static_cast<int>(most_persisting_l2())},
        {cudaDevAttrMaxAccessPolicyWindowSize, most_persisting_l2() > 0 ? 128 << 20 : 0},
        {cudaDevAttrWarpSize, 32},
        {cudaDevAttrMaxThreadsPerBlock, 1024},
        {cudaDevAttrMaxBlockDimX, 1024},
        {cudaDevAttrMaxBlockDimY, 1024},
        {cudaDevAttrMaxBlockDimZ, 64},
        {cudaDevAttrMaxGridDimX, INT32_MAX},
        {cudaDevAttrMaxGridDimY, 65535},
        {cudaDevAttrMaxGridDimZ, 65535},
        {cudaDevAttrTotalConstantMemory, 65536},
        {cudaDevAttrMaxPitch, INT32_MAX},
        {cudaDevAttrTextureAlignment, 512},
        {cudaDevAttrTexturePitchAlignment, 32},
        {cudaDevAttrSurfaceAlignment, 512},
        {cudaDevAttrMaxTexture1DWidth, 131072},
        {cudaDevAttrMaxTexture2DWidth, 131072},
        {cudaDevAttrMaxTexture2DHeight, 65536},
        {cudaDevAttrMaxTexture3DWidth, 16384},
        {cudaDevAttrMaxTexture3DHeight, 16384},
        {cudaDevAttrMaxTexture3DDepth, 16384},
        {cudaDevAttrClusterLaunch, facts.architecture >= 90 ? 1 : 0},
        {cudaDevAttrAsyncEngineCount, 2},
        {cudaDevAttrGpuOverlap, 1},
        {cudaDevAttrConcurrentKernels, 1},
        {cudaDevAttrCanMapHostMemory, 1},
        {cudaDevAttrHostRegisterSupported, 1},
        {cudaDevAttrUnifiedAddressing, 1},
        {cudaDevAttrManagedMemory, 1},
        {cudaDevAttrConcurrentManagedAccess, 1},
        {cudaDevAttrCooperativeLaunch, 1},
        {cudaDevAttrMemoryPoolsSupported, 1},
        {cudaDevAttrStreamPrioritiesSupported, 1},
        {cudaDevAttrGlobalL1CacheSupported, 1},
        {cudaDevAttrLocalL1CacheSupported, 1},
        {cudaDevAttrComputePreemptionSupported, 1},
        {cudaDevAttrCanUseHostPointerForRegisteredMem, 1},
        {cudaDevAttrHostRegisterReadOnlySupported, 1},
    };
    for (const auto& [listed, value] : values) {
        if (listed == which) return value;
    }
    return 0;
}

cudaDeviceProp properties() {
    cudaDeviceProp all{};
    const auto set = [](auto& field, cudaDeviceAttr which) {
        field = static_cast<std::decay_t<decltype(field)>>(attribute(which));
    };
    std::snprintf(all.name, sizeof all.name, "%s (simulated)", gpu().device().name);
    all.totalGlobalMem = gpu().device().memory;
    set(all.major, cudaDevAttrComputeCapabilityMajor);
    set(all.minor, cudaDevAttrComputeCapabilityMinor);
    set(all.multiProcessorCount, cudaDevAttrMultiProcessorCount);
    set(all.maxBlocksPerMultiProcessor, cudaDevAttrMaxBlocksPerMultiprocessor);
    set(all.maxThreadsPerMultiProcessor, cudaDevAttrMaxThreadsPerMultiProcessor);
    set(all.regsPerMultiprocessor, cudaDevAttrMaxRegistersPerMultiprocessor);
    set(all.regsPerBlock, cudaDevAttrMaxRegistersPerBlock);
    set(all.sharedMemPerMultiprocessor, cudaDevAttrMaxSharedMemoryPerMultiprocessor);
    set(all.sharedMemPerBlock, cudaDevAttrMaxSharedMemoryPerBlock);
    set(all.sharedMemPerBlockOptin, cudaDevAttrMaxSharedMemoryPerBlockOptin);
    set(all.reservedSharedMemPerBlock, cudaDevAttrReservedSharedMemoryPerBlock);
    set(all.l2CacheSize, cudaDevAttrL2CacheSize);
    set(all.memoryBusWidth, cudaDevAttrGlobalMemoryBusWidth);
    set(all.warpSize, cudaDevAttrWarpSize);
    set(all.maxThreadsPerBlock, cudaDevAttrMaxThreadsPerBlock);
    for (int axis = 0; axis < 3; ++axis) {
        set(all.maxThreadsDim[axis], static_cast<cudaDeviceAttr>(cudaDevAttrMaxBlockDimX + axis));
        set(all.maxGridSize[axis], static_cast<cudaDeviceAttr>(cudaDevAttrMaxGridDimX + axis));
    }
    set(all.totalConstMem, cudaDevAttrTotalConstantMemory);
    set(all.memPitch, cudaDevAttrMaxPitch);
    set(all.textureAlignment, cudaDevAttrTextureAlignment);
    set(all.asyncEngineCount, cudaDevAttrAsyncEngineCount);
    set(all.concurrentKernels, cudaDevAttrConcurrentKernels);
    set(all.canMapHostMemory, cudaDevAttrCanMapHostMemory);
    set(all.hostRegisterSupported, cudaDevAttrHostRegisterSupported);
    set(all.unifiedAddressing, cudaDevAttrUnifiedAddressing);
    set(all.managedMemory, cudaDevAttrManagedMemory);
    set(all.concurrentManagedAccess, cudaDevAttrConcurrentManagedAccess);
    set(all.cooperativeLaunch, cudaDevAttrCooperativeLaunch);
    set(all.memoryPoolsSupported, cudaDevAttrMemoryPoolsSupported);
    set(all.texturePitchAlignment, cudaDevAttrTexturePitchAlignment);
    set(all.surfaceAlignment, cudaDevAttrSurfaceAlignment);
    set(all.maxTexture1D, cudaDevAttrMaxTexture1DWidth);
    for (int axis = 0; axis < 2; ++axis)
        set(all.maxTexture2D[axis], static_cast<cudaDeviceAttr>(cudaDevAttrMaxTexture2DWidth + axis));
    for (int axis = 0; axis < 3; ++axis)
        set(all.maxTexture3D[axis], static_cast<cudaDeviceAttr>(cudaDevAttrMaxTexture3DWidth + axis));
    set(all.clusterLaunch, cudaDevAttrClusterLaunch);
    set(all.persistingL2CacheMaxSize, cudaDevAttrMaxPersistingL2CacheSize);
    set(all.accessPolicyMaxWindowSize, cudaDevAttrMaxAccessPolicyWindowSize);
    set(all.streamPrioritiesSupported, cudaDevAttrStreamPrioritiesSupported);
    set(all.globalL1CacheSupported, cudaDevAttrGlobalL1CacheSupported);
    set(all.localL1CacheSupported, cudaDevAttrLocalL1CacheSupported);
    set(all.computePreemptionSupported, cudaDevAttrComputePreemptionSupported);
    set(all.canUseHostPointerForRegisteredMem, cudaDevAttrCanUseHostPointerForRegisteredMem);
    set(all.hostRegisterReadOnlySupported, cudaDevAttrHostRegisterReadOnlySupported);
#if CUDART_VERSION < 13000
    set(all.singleToDoublePrecisionPerfRatio, cudaDevAttrSingleToDoublePrecisionPerfRatio);
    set(all.clockRate, cudaDevAttrClockRate);
    set(all.memoryClockRate, cudaDevAttrMemoryClockRate);
    set(all.deviceOverlap, cudaDevAttrGpuOverlap);
#endif
    return all;
}

}  // namespace

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* result, int device) {
    return answer([&] {
        require_device(device);
        at(result) = properties();
    });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr which, int device) {
    return answer([&] {
        require_device(device);
        require(which >= cudaDevAttrMaxThreadsPerBlock && which < cudaDevAttrMax);
        at(value) = attribute(which);
    });
}
