#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "base/files.hpp"
#include "base/shared_library.hpp"
#include "capture/note.hpp"

// The part of the CUDA driver API that warpwatch uses. It is declared here and loaded at run time, so that
// building needs no toolkit and starting needs no driver. tests/gpu checks the numbers against cuda.h.
namespace ww::gpu {

using Status = int;
using Handle = void*;
using DeviceAddress = uint64_t;

inline constexpr Status kSuccess = 0;
inline constexpr Status kOutOfMemory = 2;
inline constexpr Status kNoDevice = 100;
inline constexpr Status kNotReady = 600;
inline constexpr Status kIllegalAddress = 700;
inline constexpr Status kLaunchTimeout = 702;
inline constexpr Status kMisalignedAddress = 716;

enum class DeviceAttribute {
    max_threads_per_block = 1,
    max_block_x = 2,
    max_grid_x = 5,
    shared_per_block = 8,
    clock_khz = 13,
    sm_count = 16,
    has_watchdog = 17,
    memory_clock_khz = 36,
    memory_bus_bits = 37,
    max_threads_per_sm = 39,
    major = 75,
    minor = 76,
    shared_per_sm = 81,
    registers_per_sm = 82,
    shared_per_block_opt_in = 97,
    max_blocks_per_sm = 106,
    shared_reserved_per_block = 111,
};

enum class FunctionAttribute {
    static_shared = 1,
    local_bytes = 3,
    registers = 4,
    max_dynamic_shared = 8,
    carveout = 9,
    cluster_width = 11,
    cluster_height = 12,
    cluster_depth = 13,
    any_cluster_size = 14,
    cluster_policy = 15,
};

enum class Limit { stack_bytes = 0 };

enum class PointerAttribute { memory_type = 2 };

/// A CUfunc_cache.
enum class CachePreference { none = 0 };

/// The runtime's cudaLaunchAttribute is the same.
struct LaunchAttribute {
    enum class Id { ignore = 0, cooperative = 2, cluster = 4 };

    Id id{};
    alignas(8) std::array<int, 16> value{};
};

struct LaunchConfig {
    std::array<unsigned, 3> grid{};
    std::array<unsigned, 3> block{};
    unsigned shared = 0;
    Handle stream = nullptr;
    const LaunchAttribute* attributes = nullptr;
    unsigned attribute_count = 0;
};

/// A CUDA_RESOURCE_DESC, as it is for linear memory.
struct Resource {
    static constexpr int kLinear = 2;

    int type = 0;
    DeviceAddress address = 0;
    int format = 0;  ///< a CUarray_format
    unsigned channels = 0;
    size_t bytes = 0;
    std::array<int, 28> rest{};
};

enum class JitOption { error_log = 5, error_log_bytes = 6 };

struct Driver {
    Status (*init)(unsigned flags);
    Status (*version)(int* version);
    Status (*error_name)(Status status, const char** name);
    Status (*error_text)(Status status, const char** text);
    Status (*device_count)(int* count);
    Status (*device_at)(int* device, int ordinal);
    Status (*device_name)(char* name, int size, int device);
    Status (*device_memory)(size_t* bytes, int device);
    Status (*device_attribute)(int* value, DeviceAttribute attribute, int device);
    Status (*retain_context)(Handle* context, int device);
    Status (*current_context)(Handle* context);
    Status (*use_context)(Handle context);
    Status (*context_device)(int* device);
    Status (*synchronize)();
    Status (*limit)(size_t* value, Limit limit);
    Status (*set_limit)(Limit limit, size_t value);
    Status (*memory_info)(size_t* free, size_t* total);
    Status (*allocate)(DeviceAddress* address, size_t bytes);
    Status (*release)(DeviceAddress address);
    Status (*pointer_attribute)(void* value, PointerAttribute attribute, DeviceAddress address);
    Status (*set_bytes)(DeviceAddress address, unsigned char value, size_t bytes, Handle stream);
    Status (*upload)(DeviceAddress to, const void* from, size_t bytes);
    Status (*download)(void* to, DeviceAddress from, size_t bytes);
    Status (*copy)(DeviceAddress to, DeviceAddress from, size_t bytes, Handle stream);
    Status (*load_module)(Handle* module, const void* image, unsigned count, JitOption* options, void** values);
    Status (*unload_module)(Handle module);
    Status (*module_function)(Handle* function, Handle module, const char* name);
    Status (*module_global)(DeviceAddress* address, size_t* bytes, Handle module, const char* name);
    Status (*texture_resource)(Resource* resource, uint64_t texture);
    Status (*function_module)(Handle* module, Handle function);
    Status (*function_attribute)(int* value, FunctionAttribute attribute, Handle function);
    Status (*set_function_attribute)(Handle function, FunctionAttribute attribute, int value);
    Status (*set_cache_preference)(Handle function, CachePreference preference);
    Status (*blocks_per_sm)(int* blocks, Handle function, int threads, size_t dynamic_shared);
    Status (*launch)(const LaunchConfig* config, Handle function, void** parameters, void** extra);
    Status (*create_event)(Handle* event, unsigned flags);
    Status (*destroy_event)(Handle event);
    Status (*record_event)(Handle event, Handle stream);
    Status (*query_event)(Handle event);
    Status (*elapsed_ms)(float* milliseconds, Handle start, Handle end);
};

/// The real one, even in a program that has our stand-in for it. Throws Error if there is none.
SharedLibrary driver_library();
Path driver_path();

/// Loads and initializes the driver on first use. Throws Error saying why there is none.
const Driver& driver();

/// "an illegal memory access was encountered (CUDA_ERROR_ILLEGAL_ADDRESS)".
Message describe(Status status);

/// Throws Error unless `status` is success. `failure` is a note whose one argument is the cause.
void check(Status status, NoteId<1> failure);

}  // namespace ww::gpu
