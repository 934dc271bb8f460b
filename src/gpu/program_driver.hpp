#pragma once

#include "gpu/driver.hpp"

// The part of the driver's API that only following a program needs. tests/gpu checks it against cuda.h.
namespace ww::gpu {

enum class MemoryType { host = 1, device = 2, array = 3, unified = 4 };

inline constexpr uint64_t kLegacyStream = 1;
inline constexpr uint64_t kPerThreadStream = 2;
inline constexpr unsigned kNonBlocking = 1;
inline constexpr int kRelaxedCapture = 2;
inline constexpr int kPtxInput = 1;  ///< a CUjitInputType

/// A CUDA_MEMCPY2D.
struct RowCopy {
    struct Side {
        size_t x = 0;
        size_t y = 0;
        MemoryType type = MemoryType::host;
        uint64_t on_host = 0;
        DeviceAddress on_device = 0;
        Handle array = nullptr;
        size_t pitch = 0;
    };

    Side from;
    Side to;
    size_t width = 0;
    size_t height = 0;

    uint64_t bytes() const { return width * height; }
};

/// A CUDA_MEMCPY3D.
struct BoxCopy {
    struct Side {
        size_t x = 0;
        size_t y = 0;
        size_t z = 0;
        size_t level = 0;
        MemoryType type = MemoryType::host;
        uint64_t on_host = 0;
        DeviceAddress on_device = 0;
        Handle array = nullptr;
        void* reserved = nullptr;
        size_t pitch = 0;
        size_t rows = 0;
    };

    Side from;
    Side to;
    size_t width = 0;
    size_t height = 0;
    size_t depth = 0;

    uint64_t bytes() const { return width * height * depth; }
};

enum class NodeType {
    kernel = 0,
    copy = 1,
    fill = 2,
    host = 3,
    graph = 4,
    empty = 5,
    await_event = 6,
    record_event = 7
};

/// A CUDA_KERNEL_NODE_PARAMS_v2.
struct KernelNode {
    Handle function = nullptr;
    std::array<unsigned, 3> grid{};
    std::array<unsigned, 3> block{};
    unsigned shared = 0;
    void** arguments = nullptr;
    void** extra = nullptr;
    Handle library_kernel = nullptr;  ///< if there is no `function`
    Handle context = nullptr;
};

/// A CUDA_MEMSET_NODE_PARAMS.
struct FillNode {
    DeviceAddress to = 0;
    size_t pitch = 0;
    unsigned value = 0;
    unsigned value_bytes = 0;
    size_t width = 0;
    size_t height = 0;
};

struct HostNode {
    void (*function)(void*) = nullptr;
    void* data = nullptr;
};

struct ProgramDriver {
    // These are null in an older driver.
    Status (*function_name)(const char** name, Handle function);
    Status (*kernel_name)(const char** name, Handle kernel);

    Status (*kernel_function)(Handle* function, Handle kernel);
    Status (*library_managed)(DeviceAddress* address, size_t* bytes, Handle library, const char* name);
    Status (*create_stream)(Handle* stream, unsigned flags);
    Status (*destroy_stream)(Handle stream);
    Status (*stream_flags)(Handle stream, unsigned* flags);
    Status (*finish_stream)(Handle stream);
    Status (*await_event)(Handle stream, Handle event, unsigned flags);
    Status (*is_capturing)(Handle stream, int* status);
    Status (*exchange_capture_mode)(int* mode);
    Status (*download_on)(void* to, DeviceAddress from, size_t bytes, Handle stream);
    Status (*copy_box)(const BoxCopy* copy, Handle stream);
    /// For values of 1, 2 and 4 bytes.
    std::array<
        Status (*)(DeviceAddress to, size_t pitch, unsigned value, size_t width, size_t height, Handle stream), 3>
        fill_rows;
    Status (*call_host)(Handle stream, void (*function)(void*), void* data);

    Status (*clone_graph)(Handle* clone, Handle graph);
    Status (*destroy_graph)(Handle graph);
    Status (*find_in_clone)(Handle* twin, Handle node, Handle clone);
    Status (*graph_nodes)(Handle graph, Handle* nodes, size_t* count);
    Status (*dependencies)(Handle node, Handle* nodes, size_t* count);
    Status (*dependents)(Handle node, Handle* nodes, size_t* count);
    Status (*add_edges)(Handle graph, const Handle* from, const Handle* to, size_t count);
    Status (*node_type)(Handle node, NodeType* type);
    Status (*kernel_node)(Handle node, KernelNode* parameters);
    Status (*set_kernel_node)(Handle node, const KernelNode* parameters);
    Status (*node_attribute)(Handle node, LaunchAttribute::Id id, void* value);
    Status (*copy_node)(Handle node, BoxCopy* parameters);
    Status (*fill_node)(Handle node, FillNode* parameters);
    Status (*host_node)(Handle node, HostNode* parameters);
    Status (*child_graph)(Handle node, Handle* graph);
    Status (*awaited_event)(Handle node, Handle* event);
    Status (*recorded_event)(Handle node, Handle* event);
    Status (*add_event_node)(Handle* node, Handle graph, const Handle* after, size_t count, Handle event);
    Status (*instantiate)(Handle* executable, Handle graph, unsigned long long flags);
    Status (*executable_flags)(Handle executable, uint64_t* flags);
    Status (*launch_graph)(Handle executable, Handle stream);
    Status (*destroy_executable)(Handle executable);
};

/// Throws Error for a driver older than CUDA 12.
const ProgramDriver& program_driver();

}  // namespace ww::gpu
