#pragma once

#include <vector>

#include "race/knowledge.hpp"
#include "race/races.hpp"

namespace ww::race {

/// The shared memory of one cluster that asynchronous copies are using: they have begun, and have yet to be waited
/// for. Addresses are a capture's.
class Flights {
public:
    /// When each warp of a warpgroup waited for one group of wgmmas. Any one of them shows that it is over.
    using Waits = std::vector<std::pair<uint32_t, Time>>;

    struct Flight {
        Side side;
        Time time;
        bool writes = false;
        /// Of a wgmma. It keeps its words until others take them, since a writer may not know of its end.
        std::shared_ptr<const Waits> waits;
    };

    bool empty() const { return words_in_use_ == 0; }
    /// Later calls of take() are for this one.
    void begin(const Flight& flight);
    void take(uint64_t address, uint32_t bytes) { mark(address, bytes, static_cast<uint32_t>(flights_.size())); }
    void give_back(uint64_t address, uint32_t bytes) { mark(address, bytes, 0); }
    /// Null if none is using any of those bytes.
    const Flight* at(uint64_t address, uint32_t bytes) const;

private:
    void mark(uint64_t address, uint32_t bytes, uint32_t number);

    std::vector<Flight> flights_;
    /// By the rank in an address, and then by word: 1 more than a position in `flights_`, or 0.
    std::vector<std::vector<uint32_t>> words_;
    uint64_t words_in_use_ = 0;
};

}  // namespace ww::race
