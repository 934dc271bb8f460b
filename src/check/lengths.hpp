#pragma once

#include <set>

#include "check/examination.hpp"

namespace ww::check {

/// The lengths that a launch's own numbers suggest.
class Lengths {
public:
    Lengths(const Examination& examination, const Job& job);

    bool is_number(uint64_t length) const { return numbers_.contains(length); }
    bool is_length(uint64_t length) const { return products_.contains(length) || is_number(length); }

    /// How much of an array of `length` is meant, if `end` elements of it are; 0 if nothing says.
    uint64_t meant(uint64_t end, uint64_t length) const;

private:
    std::set<uint64_t> numbers_;   ///< every parameter, and the bounds
    std::set<uint64_t> given_;     ///< the parameters that are compared with
    std::set<uint64_t> products_;  ///< of one, two or three bounds
};

}  // namespace ww::check
