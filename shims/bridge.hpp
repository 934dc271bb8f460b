#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// What a user's program and libwarpwatch_runtime.so agree on. The shims in this folder are compiled with the
// program, against whichever toolkit the user has, so the library needs to know none of CUDA's types.
namespace ww::bridge {

inline constexpr const char* kLibraryVariable = "WARPWATCH_RUNTIME";

struct LaunchCall {
    const void* function = nullptr;  ///< the kernel's stub on the host
    std::array<uint32_t, 3> grid{};
    std::array<uint32_t, 3> block{};
    size_t shared = 0;
    void** arguments = nullptr;
    void* stream = nullptr;
    bool cooperative = false;
    std::array<uint32_t, 3> cluster{1, 1, 1};  ///< in blocks, as an attribute of the launch gives it
    bool may_be_unportable = false;            ///< for the simulator: its kernel is allowed clusters of more than 8
};

/// Told of the program's device code as it starts. A module is known by any pointer of the caller's choosing.
class Registry {
public:
    virtual ~Registry() = default;
    /// `image` is the module's fat binary, whose PTX must not be compressed.
    virtual void add_module(const void* module, const void* image) = 0;
    virtual void add_kernel(const void* module, const void* function, const char* name) = 0;
};

struct Span {
    void* start = nullptr;
    size_t bytes = 0;
};

}  // namespace ww::bridge
