#pragma once

#include <map>
#include <string>
#include <vector>

#include "request/header.hpp"
#include "request/request.hpp"
#include "signature/signature.hpp"

namespace ww {

/// A launch with nothing left open.
struct Plan {
    LaunchShape shape;
    std::vector<Argument> arguments;
    std::vector<ElementType> types;  ///< of each buffer among `arguments`
    std::string scalars;             ///< "n = 1000, alpha = 2"

    // What was left to a guess.
    bool has_guessed_block = false;
    std::vector<size_t> guessed_lengths;  ///< positions among `arguments`
    uint64_t n = 0;
    uint64_t plain_length = 0;  ///< an element for each point of the problem

    /// Each of those, with the flag that changes it.
    std::vector<Message> guesses() const;
};

/// Better guesses than the usual ones. They count only where nothing was given.
struct Guesses {
    std::optional<Dim3> block;
    bool is_one_block = false;           ///< the kernel never asks which block it is in
    std::map<size_t, uint64_t> lengths;  ///< by position
};

/// Settles the shape and the arguments from the request, then the file's header, then the signature.
/// Throws InputError if the shape is impossible, or with a command to paste if an argument is unclear.
Plan make_plan(const Request& request, const Header& header, const Signature& signature, const Device& device,
               const Guesses& guesses = {});

}  // namespace ww
