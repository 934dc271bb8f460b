#pragma once

#include <array>
#include <cstdint>
#include <tuple>
#include <type_traits>

// What the library that stands in for libcuda.so.1 and the runtime library agree on.
namespace ww::forward {

/// Names the real driver, for our own calls.
inline constexpr const char* kDriverVariable = "WARPWATCH_DRIVER";
/// The name under which the stand-in looks for it.
inline constexpr const char* kDriverLink = "libwarpwatch_driver.so";

enum class Entry : uint16_t {
#define WW_ENTRY(name, ...) name,
#include "forward/entries.def"
#undef WW_ENTRY
};

/// Every function that is watched takes up to 11 integers or pointers, and Linux passes each of those in a word of
/// its own. So one signature serves for them all, and the words that a function does not have do no harm.
using Word = uint64_t;
using Function = int (*)(Word, Word, Word, Word, Word, Word, Word, Word, Word, Word, Word);

struct Call {
    Function real = nullptr;
    std::array<Word, 11> words{};

    template <class T>
    T at(size_t position) const {
        if constexpr (std::is_pointer_v<T>) {
            return reinterpret_cast<T>(words[position]);  // NOLINT(performance-no-int-to-ptr)
        } else {
            return static_cast<T>(words[position]);
        }
    }
    /// Makes the call as the program meant it.
    int pass() const { return std::apply(real, words); }
};

/// The runtime library's `ww_driver_call`.
using Dispatch = int (*)(Entry entry, const Call& call);

}  // namespace ww::forward
