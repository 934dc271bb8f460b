#pragma once

#include "session/pointer_flow.hpp"

namespace ww::session {

/// What a call's code can do outside the launch. Whatever is not known to be harmless is listed.
struct Effects {
    Provenances written;            ///< the addresses that it writes to
    std::set<std::string> unknown;  ///< the instructions and external functions that may do anything
    bool prints = false;
    bool allocates = false;         ///< or frees, on the device's heap
    bool writes_by_handle = false;  ///< to a surface, or through a tensor map
    bool leaks_module_address =
        false;  ///< stores the address of a constant or a string where it outlives the launch
};

/// `classify` tells what a word of the call's parameters is.
Effects effects_of(const Call& call, const std::function<Provenance(uint64_t)>& classify);

/// Whether it, or any function that it reaches, names that function.
bool may_call(const Kernel& kernel, std::string_view name);
inline bool may_print(const Kernel& kernel) { return may_call(kernel, "vprintf"); }

/// Whether the kernel has a loop that could be waiting for someone else to write to global memory.
bool may_poll(const Kernel& kernel);

/// Whether a function may call itself, however indirectly, so that no compiler can size the stack.
bool may_recurse(const Kernel& kernel);

/// A function's address means nothing outside the module that it was taken in.
bool uses_function_pointers(const Kernel& kernel);

}  // namespace ww::session
