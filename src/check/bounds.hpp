#pragma once

#include "check/stage.hpp"

namespace ww::check {

/// The accesses of one instruction that left the array that their address comes from.
struct Trespass {
    ptx::Space space = ptx::Space::global;
    checks::Witness witness;  ///< the first
    uint64_t count = 0;
    int64_t reach = 0;  ///< the end of the furthest, from the start of the array
    checks::Extent array;
};

/// By instruction.
using Trespasses = std::map<uint32_t, Trespass>;

/// `frame` is where the local memory of the visit's function begins.
void check_bounds(const Stage& stage, uint64_t block, const Visit& visit, uint32_t frame, Trespasses& found);

/// `later` is of a later block.
void add_trespasses(Trespasses& all, const Trespasses& later);

}  // namespace ww::check
