#pragma once

#include <string>
#include <vector>

#include "capture/addresses.hpp"

// Finds races from what a launch's warps did and from how they synchronized, and never from when.
namespace ww::race {

/// What is known of a load, store or atomic before it runs.
struct Instruction {
    /// A later load whose addresses differ by a constant, and which is not fed by itself.
    struct Follower {
        uint32_t instruction = 0;
        int64_t offset = 0;
    };

    SourceLine line;
    SourceLine called_from;
    Operation operation = Operation::load;
    uint8_t bytes = 0;  ///< for each lane
    std::vector<Follower> followers;
    /// For a use of an `extern __shared__` array: 1 more than its position in Code::extern_arrays.
    uint32_t extern_array = 0;

    bool is_atomic = false;  ///< or marked relaxed, acquire or release
    bool is_volatile = false;
    bool multiplies = false;  ///< a wgmma, which reads until it is waited for
    bool is_async = false;    ///< a copy, which takes effect at any time until it is waited for
    bool signals = false;     ///< a write that may be a flag, a ticket or the opening of a lock
    bool observes = false;    ///< a read that may be of such a thing
    bool reads_flag = false;  ///< a volatile load that decides where its thread goes, and is meant to race
    /// A load that only decides whether, or with what, a later write is tried.
    bool only_peeks = false;
    /// A write that such a load may come before or after: a minimum, a compare-and-swap, a mark as visited.
    bool settles = false;

    /// A load and a later store through one pointer, as in `+=`, share a number other than 0.
    uint32_t update = 0;
    bool is_indirect = false;  ///< its address comes from memory

    // Where it stands in the code.
    uint32_t position = 0;
    uint32_t function = 0;
    uint32_t barriers_before = 0;
    uint32_t loop = 0;           ///< the innermost, or 0
    uint32_t repeated_with = 0;  ///< the outermost loop, or a function that may be called again, or 0

    bool is_load() const { return operation == Operation::load; }
    /// Any number of plain loads can share a cell, as can any number of atomics.
    bool shares() const { return is_load() || is_atomic; }
};

/// One kernel, and all that it calls.
struct Code {
    std::vector<Instruction> instructions;
    std::vector<std::string> extern_arrays;  ///< none unless there are several
    bool maps_ranks = false;                 ///< it has addresses in other blocks' shared memory
};

}  // namespace ww::race
