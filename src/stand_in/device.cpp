// The device, and its context.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>
#include <vector>

#include "stand_in/api.hpp"

namespace ww::stand_in {
namespace {

char the_context = 0;
thread_local std::vector<Handle> context_stack;

Result on_device(int device, const std::function<void()>& body) {
    return device == 0 ? answer(body) : Result::invalid_device;
}

size_t bridge::Limits::* limit_of(unsigned which) {
    constexpr std::array kLimits{&bridge::Limits::stack, &bridge::Limits::printf_fifo, &bridge::Limits::heap};
    require(which < kLimits.size(), Result::not_supported);
    return kLimits[which];
}

/// By its CUdevice_attribute. Whatever is not listed is a feature that the simulator lacks.
int device_attribute(int which) {
    const bridge::DeviceFacts facts = gpu().device();
    const auto memory_khz = static_cast<int>(std::lround(facts.bandwidth_gbs * 1e6 * 8 / 2 / facts.bus_bits));
    const std::map<int, int> values{{1, 1024},  // threads in a block, and along its axes
                                    {2, 1024},
                                    {3, 1024},
                                    {4, 64},
                                    {5, INT32_MAX},  // blocks along the grid's axes
                                    {6, 65535},
                                    {7, 65535},
                                    {8, facts.shared_per_block},
                                    {9, 65536},  // constant memory
                                    {10, 32},    // the warp
                                    {12, facts.registers_per_sm},
                                    {13, facts.clock_khz},
                                    {16, facts.sm_count},
                                    {19, 1},  // mapped host memory
                                    {31, 1},  // concurrent kernels
                                    {36, memory_khz},
                                    {37, facts.bus_bits},
                                    {38, facts.l2_bytes},
                                    {39, facts.max_threads_per_sm},
                                    {40, 2},  // copy engines
                                    {41, 1},  // unified addresses
                                    {75, facts.architecture / 10},
                                    {76, facts.architecture % 10},
                                    {81, facts.shared_per_sm},
                                    {82, facts.registers_per_sm},
                                    {83, 1},  // managed memory
                                    {87, facts.f64_slowdown},
                                    {89, 1},  // concurrent access to it
                                    {95, 1},  // cooperative launches
                                    {97, facts.shared_per_block_opt_in},
                                    {106, facts.max_blocks_per_sm},
                                    {111, facts.shared_reserved_per_block}};
    return values.contains(which) ? values.at(which) : 0;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-named-parameter)
WW_DRIVER cuInit(unsigned) { return Result::success; }
WW_DRIVER cuDriverGetVersion(int* version) {
    return answer([&] { at(version) = 13000; });
}
WW_DRIVER cuDeviceGetCount(int* count) {
    return answer([&] { at(count) = 1; });
}
WW_DRIVER cuDeviceGet(int* device, int ordinal) {
    return on_device(ordinal, [&] { at(device) = 0; });
}
WW_DRIVER cuDeviceGetName(char* name, int size, int device) {
    return on_device(
        device, [&] { std::snprintf(name, static_cast<size_t>(size), "%s (simulated)", gpu().device().name); });
}
WW_DRIVER cuDeviceGetUuid_v2(std::array<char, 16>* id, int device) {
    return on_device(device, [&] { at(id) = {}; });
}
WW_DRIVER cuDeviceGetAttribute(int* value, int which, int device) {
    return on_device(device, [&] { at(value) = device_attribute(which); });
}
WW_DRIVER cuDeviceComputeCapability(int* major, int* minor, int device) {
    constexpr int kMajor = 75;
    return on_device(device, [&] {
        at(major) = device_attribute(kMajor);
        at(minor) = device_attribute(kMajor + 1);
    });
}
WW_DRIVER cuDeviceTotalMem_v2(size_t* bytes, int device) {
    return on_device(device, [&] { at(bytes) = gpu().device().memory; });
}

WW_DRIVER cuDevicePrimaryCtxRetain(Handle* context, int device) {
    return on_device(device, [&] { at(context) = &the_context; });
}
WW_DRIVER cuDevicePrimaryCtxRelease_v2(int device) {
    return on_device(device, [] {});
}
WW_DRIVER cuDevicePrimaryCtxReset_v2(int device) {
    return on_device(device, [] { gpu().reset(); });
}

WW_DRIVER cuCtxGetCurrent(Handle* context) {
    return answer([&] { at(context) = context_stack.empty() ? nullptr : context_stack.back(); });
}
WW_DRIVER cuCtxPushCurrent_v2(Handle context) {
    return answer([&] { context_stack.push_back(context); });
}
WW_DRIVER cuCtxPopCurrent_v2(Handle* context) {
    return answer([&] {
        require(!context_stack.empty());
        if (context != nullptr) *context = context_stack.back();
        context_stack.pop_back();
    });
}
WW_DRIVER cuCtxSetCurrent(Handle context) {
    cuCtxPopCurrent_v2(nullptr);
    return context != nullptr ? cuCtxPushCurrent_v2(context) : Result::success;
}
WW_DRIVER cuCtxCreate_v2(Handle* context, unsigned, int device) {
    return on_device(device, [&] { context_stack.push_back(at(context) = &the_context); });
}
WW_DRIVER cuCtxCreate_v3(Handle* context, const void*, int, unsigned flags, int device) {
    return cuCtxCreate_v2(context, flags, device);
}
WW_DRIVER cuCtxCreate_v4(Handle* context, const void*, unsigned flags, int device) {
    return cuCtxCreate_v2(context, flags, device);
}
WW_DRIVER cuCtxDetach(Handle) { return Result::success; }
WW_DRIVER cuCtxGetDevice(int* device) { return cuDeviceGet(device, 0); }
WW_DRIVER cuStreamGetCtx(Handle, Handle* context) { return cuDevicePrimaryCtxRetain(context, 0); }
WW_DRIVER cuCtxGetLimit(size_t* value, unsigned which) {
    return in_context([&] { at(value) = gpu().limits().*limit_of(which); });
}
WW_DRIVER cuCtxSetLimit(unsigned which, size_t value) {
    return in_context([&] {
        bridge::Limits limits = gpu().limits();
        limits.*limit_of(which) = value;
        gpu().set_limits(limits);
    });
}
WW_DRIVER cuCtxSynchronize() {
    return in_context([] { wait(bridge::Timeline::Awaited::device); });
}
// NOLINTEND(readability-identifier-naming, readability-named-parameter)

}  // namespace ww::stand_in
