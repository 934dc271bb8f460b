#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace ww::gpu {

/// The keys of cuLaunchKernel's `extra`, which has keys and their values in turn.
inline constexpr uint64_t kParameterBuffer = 1;
inline constexpr uint64_t kParameterBytes = 2;

/// Pointers to the arguments in the buffer that `extra` gives; none if it is too short for `places`, each of which
/// has an `offset` and `bytes`.
std::vector<void*> unpack_arguments(void** extra, const auto& places) {
    char* buffer = nullptr;
    const size_t* bytes = nullptr;
    for (; *extra != nullptr; extra += 2) {
        if (reinterpret_cast<uint64_t>(extra[0]) == kParameterBuffer) buffer = static_cast<char*>(extra[1]);
        if (reinterpret_cast<uint64_t>(extra[0]) == kParameterBytes) bytes = static_cast<const size_t*>(extra[1]);
    }
    std::vector<void*> arguments;
    for (const auto& place : places) {
        if (buffer == nullptr || bytes == nullptr || place.offset + place.bytes > *bytes) return {};
        arguments.push_back(buffer + place.offset);
    }
    return arguments;
}

}  // namespace ww::gpu
