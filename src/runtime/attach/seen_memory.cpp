#include "runtime/attach/seen_memory.hpp"

#include <algorithm>

#include "gpu/handles.hpp"

namespace ww::runtime::attach {

void SeenMemory::offer(uint64_t address) {
    for (auto& [base, seen] : seen_) {
        if (address - base < seen.bytes) seen.reach = Reach::outside;
    }
}

void SeenMemory::forget_the_freed() {
    std::erase_if(seen_, [](const auto& entry) { return !gpu::is_allocated(entry.first); });
}

std::vector<Allocation> SeenMemory::allocations() const {
    std::vector<Allocation> memory;
    memory.reserve(seen_.size());
    for (const auto& [base, seen] : seen_) {
        // Putting back what others may have changed meanwhile would undo their work.
        using enum Allocation::Contents;
        memory.push_back({base, seen.bytes, "", seen.reach == Reach::outside ? read_only : anything});
    }
    return memory;
}

bool SeenMemory::is_shared_with_host() const {
    return std::ranges::any_of(seen_, [](const auto& entry) { return entry.second.reach != Reach::device; });
}

}  // namespace ww::runtime::attach
