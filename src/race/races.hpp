#pragma once

#include <map>

#include "race/log.hpp"

namespace ww::race {

/// One thread's access.
struct Side {
    uint64_t block = 0;
    uint32_t thread = 0;
    uint32_t instruction = 0;
    uint32_t phase = 0;
    uint8_t pass = 0;               ///< as in Log::Touch
    std::optional<uint64_t> value;  ///< that it stores, where that is known
};

/// Two threads' accesses to one byte, at least one a write, with nothing to order them.
struct Race {
    enum class Sort : uint8_t {
        next_pass,  ///< the code comes to the second by going round a loop
        plain,
        block_barrier,  ///< they are of two blocks, and only __syncthreads() stands between them
        lost_update,    ///< each thread reads, and writes back
        no_fence,       ///< a flag or a lock stands between them, but no fence
        not_awaited,    ///< the first is a copy or a wgmma that had begun, and had yet to be waited for
    };
    enum class Width : uint8_t { lanes, warps, blocks };

    Side first;  ///< as the code has them
    Side second;
    uint64_t address = 0;
    Sort sort = Sort::plain;
    Width width = Width::lanes;
    bool is_new = true;  ///< its values have yet to be looked up
    int clarity = 0;     ///< more for a better example of its sort
};

/// The best example for each line that writes: the widest, since what mends it mends the others.
class Races {
public:
    explicit Races(const Code& code) : code_(&code) {}

    /// With `is_signalled`, `a` comes before a signal that `b` may have come after.
    void add(const Side& a, const Side& b, uint64_t address, bool is_signalled);
    void add_unawaited(const Side& copy, const Side& access, uint64_t address);
    void add(const Races& others);
    /// Gives the latest examples what their threads stored, if they are of the block whose log that is.
    void take_values(const Log& log, uint64_t block);
    std::vector<Race> all() const;
    /// How many pairs it has been told of.
    uint64_t count() const { return count_; }

private:
    void keep(const Race& race);

    const Code* code_;
    uint64_t count_ = 0;
    std::map<std::pair<bool, SourceLine>, Race> by_line_;  ///< and by whether it is in shared memory
};

/// The side that a finding is placed at: a plain store, or else the atomic.
bool is_first_the_writer(const Code& code, const Race& race);

}  // namespace ww::race
