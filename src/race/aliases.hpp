#pragma once

#include <optional>
#include <set>

#include "race/races.hpp"

namespace ww::race {

/// A cell was written through one array, overwritten through another, and then read through the first.
struct Alias {
    Side write;
    Side overwrite;
    Side read;
    uint64_t address = 0;
};

/// Follows one block's `extern __shared__` arrays, which all start at one address.
class Aliases {
public:
    explicit Aliases(const Code& code);

    void add(const Side& side, uint64_t address);
    /// Nothing where the second name is only another view of the same data: if it is never read, or if either reads
    /// what only the other has written.
    std::optional<Alias> found() const;

private:
    /// The latest write through each name, and the very latest last.
    using Cell = std::vector<Side>;

    uint32_t name_of(const Side& side) const { return code_.instructions[side.instruction].extern_array; }

    const Code& code_;
    uint32_t cell_bytes_ = UINT8_MAX;  ///< the narrowest access
    std::vector<Cell> cells_;
    std::map<std::pair<uint32_t, uint32_t>, Alias> suspects_;  ///< by the two names
    std::set<std::pair<uint32_t, uint32_t>> views_;
    std::set<uint32_t> read_;
};

}  // namespace ww::race
