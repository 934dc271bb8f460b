// The one simulated device: what it says of itself, and its settings.

#include <map>

#include "state.hpp"

using namespace ww::shim;

namespace {

/// A profile gives only the product of its memory's clock and width. This is an H100's width.
constexpr int kBusBits = 5120;

/// Whatever is not listed is a feature that the simulator lacks, and reads as 0.
int attribute(cudaDeviceAttr which) {
    const ww::bridge::DeviceFacts facts = gpu().device();
    const std::map<cudaDeviceAttr, int> values{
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
        {cudaDevAttrGlobalMemoryBusWidth, kBusBits},
        {cudaDevAttrMemoryClockRate, static_cast<int>(facts.bandwidth_gbs * 1e6 * 8 / 2 / kBusBits)},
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
        {cudaDevAttrAsyncEngineCount, 1},
        {cudaDevAttrGpuOverlap, 1},
        {cudaDevAttrConcurrentKernels, 1},
        {cudaDevAttrCanMapHostMemory, 1},
        {cudaDevAttrHostRegisterSupported, 1},
        {cudaDevAttrUnifiedAddressing, 1},
        {cudaDevAttrManagedMemory, 1},
        {cudaDevAttrConcurrentManagedAccess, 1},
        {cudaDevAttrCooperativeLaunch, 1},
        {cudaDevAttrMemoryPoolsSupported, 1},
    };
    const auto found = values.find(which);
    return found == values.end() ? 0 : found->second;
}

cudaDeviceProp properties() {
    cudaDeviceProp known{};
    const auto set = [](auto& field, cudaDeviceAttr which) {
        field = static_cast<std::decay_t<decltype(field)>>(attribute(which));
    };
    std::snprintf(known.name, sizeof known.name, "%s (simulated)", gpu().device().name);
    known.totalGlobalMem = gpu().device().memory;
    set(known.major, cudaDevAttrComputeCapabilityMajor);
    set(known.minor, cudaDevAttrComputeCapabilityMinor);
    set(known.multiProcessorCount, cudaDevAttrMultiProcessorCount);
    set(known.maxBlocksPerMultiProcessor, cudaDevAttrMaxBlocksPerMultiprocessor);
    set(known.maxThreadsPerMultiProcessor, cudaDevAttrMaxThreadsPerMultiProcessor);
    set(known.regsPerMultiprocessor, cudaDevAttrMaxRegistersPerMultiprocessor);
    set(known.regsPerBlock, cudaDevAttrMaxRegistersPerBlock);
    set(known.sharedMemPerMultiprocessor, cudaDevAttrMaxSharedMemoryPerMultiprocessor);
    set(known.sharedMemPerBlock, cudaDevAttrMaxSharedMemoryPerBlock);
    set(known.sharedMemPerBlockOptin, cudaDevAttrMaxSharedMemoryPerBlockOptin);
    set(known.reservedSharedMemPerBlock, cudaDevAttrReservedSharedMemoryPerBlock);
    set(known.l2CacheSize, cudaDevAttrL2CacheSize);
    set(known.memoryBusWidth, cudaDevAttrGlobalMemoryBusWidth);
    set(known.warpSize, cudaDevAttrWarpSize);
    set(known.maxThreadsPerBlock, cudaDevAttrMaxThreadsPerBlock);
    for (int axis = 0; axis < 3; ++axis) {
        set(known.maxThreadsDim[axis], static_cast<cudaDeviceAttr>(cudaDevAttrMaxBlockDimX + axis));
        set(known.maxGridSize[axis], static_cast<cudaDeviceAttr>(cudaDevAttrMaxGridDimX + axis));
    }
    set(known.totalConstMem, cudaDevAttrTotalConstantMemory);
    set(known.memPitch, cudaDevAttrMaxPitch);
    set(known.textureAlignment, cudaDevAttrTextureAlignment);
    set(known.asyncEngineCount, cudaDevAttrAsyncEngineCount);
    set(known.concurrentKernels, cudaDevAttrConcurrentKernels);
    set(known.canMapHostMemory, cudaDevAttrCanMapHostMemory);
    set(known.hostRegisterSupported, cudaDevAttrHostRegisterSupported);
    set(known.unifiedAddressing, cudaDevAttrUnifiedAddressing);
    set(known.managedMemory, cudaDevAttrManagedMemory);
    set(known.concurrentManagedAccess, cudaDevAttrConcurrentManagedAccess);
    set(known.cooperativeLaunch, cudaDevAttrCooperativeLaunch);
    set(known.memoryPoolsSupported, cudaDevAttrMemoryPoolsSupported);
#if CUDART_VERSION < 13000
    set(known.clockRate, cudaDevAttrClockRate);
    set(known.memoryClockRate, cudaDevAttrMemoryClockRate);
    set(known.deviceOverlap, cudaDevAttrGpuOverlap);
#endif
    return known;
}

/// Stack, printf buffer and heap. They read back as set, and bind nothing.
std::array<size_t, 3> limits{1024, size_t{1} << 20, size_t{8} << 20};
unsigned device_flags = 0;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
cudaError_t cudaGetDeviceCount(int* count) { return give(count, 1); }
cudaError_t cudaGetDevice(int* device) { return give(device, 0); }
cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp*) { return give(device, 0); }
cudaError_t cudaSetDevice(int device) { return require(device == 0, cudaErrorInvalidDevice); }
cudaError_t cudaDriverGetVersion(int* version) { return give(version, CUDART_VERSION); }
cudaError_t cudaRuntimeGetVersion(int* version) { return give(version, CUDART_VERSION); }
cudaError_t cudaDeviceCanAccessPeer(int* can, int, int) { return give(can, 0); }
cudaError_t cudaDeviceSynchronize() { return synchronize(); }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* result, int device) {
    return device == 0 ? give(result, properties()) : report(cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr which, int device) {
    return device == 0 ? give(value, attribute(which)) : report(cudaErrorInvalidDevice);
}

cudaError_t cudaDeviceReset() {
    gpu().flush();
    gpu().reset();
    mend_device();
    return cudaSuccess;
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
    for (int* priority : {least, greatest}) {
        if (priority != nullptr) *priority = 0;
    }
    return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
    return limit < limits.size() ? give(&limits[limit], value) : cudaSuccess;
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
    return give(value, limit < limits.size() ? limits[limit] : 0);
}
cudaError_t cudaSetDeviceFlags(unsigned flags) { return give(&device_flags, flags); }
cudaError_t cudaGetDeviceFlags(unsigned* flags) { return give(flags, device_flags); }
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache) { return cudaSuccess; }
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) { return cudaSuccess; }
extern "C" cudaError_t cudaProfilerStart() { return cudaSuccess; }
extern "C" cudaError_t cudaProfilerStop() { return cudaSuccess; }
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
