#pragma once

#include "capture/device.hpp"
#include "notation/expression.hpp"
#include "plan/sizes.hpp"
#include "request/header.hpp"

namespace ww {

/// How much work there is, and the launch that covers it.
struct Problem {
    LaunchShape shape;
    uint64_t n = 0;
    int rank = 1;         ///< how many axes of n it has
    Variables variables;  ///< all that an --arg may use
    bool has_guessed_block = false;
};

/// The grid follows from n or n from the grid, whichever is not given. Throws InputError if the shape is
/// impossible.
Problem settle_problem(const LaunchOptions& options, const Header& header, const Signature& signature,
                       const SizeParameters& sizes, const Device& device, std::optional<Dim3> guessed_block = {},
                       bool is_one_block = false);

}  // namespace ww
