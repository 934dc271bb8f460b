#pragma once

#include <map>
#include <vector>

#include "kernel/job.hpp"

namespace ww::runtime::attach {

/// Who can reach an allocation while a kernel runs.
enum class Reach : uint8_t {
    device,
    host,     ///< the program's own threads too
    outside,  ///< perhaps another process, a file or a device too
};

/// What a program has allocated through the driver.
class SeenMemory {
public:
    void add(uint64_t base, uint64_t bytes, Reach reach) { seen_[base] = {bytes, reach}; }
    /// The allocation that holds `address` has been offered to other processes.
    void offer(uint64_t address);
    /// Forgets those that begin in that range.
    void release(uint64_t base, uint64_t bytes = 1) {
        seen_.erase(seen_.lower_bound(base), seen_.lower_bound(base + bytes));
    }
    /// After a context has ended.
    void forget_the_freed();

    std::vector<Allocation> allocations() const;
    bool is_shared_with_host() const;

private:
    struct Seen {
        uint64_t bytes = 0;
        Reach reach = Reach::device;
    };

    std::map<uint64_t, Seen> seen_;
};

}  // namespace ww::runtime::attach
