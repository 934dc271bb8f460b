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

/// Of one variable among several, such as a kernel's parameters.
struct Place {
    size_t offset = 0;
    size_t bytes = 0;
};

struct Span {
    void* start = nullptr;
    size_t bytes = 0;
};

}  // namespace ww::bridge
