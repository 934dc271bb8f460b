#pragma once

#include <array>
#include <map>

#include "capture/capture.hpp"
#include "source/index.hpp"

namespace ww {

/// Questions about a capture's code as it was written. Each file is indexed when it is first asked about. The
/// capture must outlive it.
class SourceCode {
public:
    explicit SourceCode(const Capture& capture) : capture_(capture) {}

    bool has_if_statement(SourceLine line);
    bool has_loop(SourceLine line);

    /// Whether a thread can go from `branch` to `target` without passing `barrier`. One that did so in the compiled
    /// code may only have returned early, since the compiler merges the last statements before a `return` with the
    /// like ones at the kernel's end. Where the source does not hold the branch and the barrier, it can.
    bool can_skip(const Site& branch, const Site& barrier, const Site& target);

private:
    const source::Index& index_of(uint32_t file);
    bool find_way_round(const Site& branch, const Site& barrier, const Site& target);

    const Capture& capture_;
    std::map<uint32_t, source::Index> indexes_;
    /// Every thread that returns early asks the same.
    std::map<std::array<const Site*, 3>, bool> skips_;
};

}  // namespace ww
