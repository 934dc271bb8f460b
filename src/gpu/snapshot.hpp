#pragma once

#include <vector>

#include "gpu/handles.hpp"
#include "kernel/job.hpp"

namespace ww::gpu {

/// A copy of memory that someone else owns, taken so that a kernel can be run again from the same state.
class Snapshot {
public:
    explicit Snapshot(std::vector<Allocation> allocations);

    void restore() const;

    static uint64_t bytes_for(const std::vector<Allocation>& allocations);

private:
    std::vector<Allocation> allocations_;
    Memory copies_;
};

}  // namespace ww::gpu
