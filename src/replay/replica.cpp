#include "replay/replica.hpp"

#include <sys/mman.h>

#include <algorithm>

#include "capture/note.hpp"

namespace ww::replay {
namespace {

/// Large enough that a GPU's time for a copy is not all overhead.
constexpr uint64_t kPageBytes = 16 << 10;
/// As cudaMalloc's, so that what is aligned there is aligned here.
constexpr uint64_t kAlignment = 256;

uint64_t room_for(const Allocation& allocation) {
    return round_up(allocation.base % kAlignment + allocation.bytes, kAlignment);
}

}  // namespace

Replica::Replica(std::vector<Allocation> allocations, Download download)
    : allocations_(std::move(allocations)), download_(std::move(download)), memory_(UINT64_MAX) {
    std::ranges::sort(allocations_, {}, &Allocation::base);
    uint64_t bytes = kAlignment;
    for (const Allocation& allocation : allocations_) bytes += room_for(allocation);
    void* const start =
        mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) fail(note("values.no-room"));
    storage_.reset(start, [bytes](void* pages) { munmap(pages, bytes); });
    auto* next = static_cast<std::byte*>(start);
    for (const Allocation& allocation : allocations_) {
        memory_.adopt_at(allocation.base, {next + allocation.base % kAlignment, allocation.bytes},
                         note("room.allocation"));
        next += room_for(allocation);
    }
}

const Allocation* Replica::allocation_at(uint64_t address) const {
    const auto after = std::ranges::upper_bound(allocations_, address, {}, &Allocation::base);
    if (after == allocations_.begin()) return nullptr;
    const Allocation& allocation = *std::prev(after);
    return address - allocation.base < allocation.bytes ? &allocation : nullptr;
}

std::pair<const uint64_t, Replica::Page>* Replica::page_at(uint64_t address) {
    if (latest_ != nullptr && address - latest_->first < latest_->second.bytes.size()) return latest_;
    const Allocation* allocation = allocation_at(address);
    if (allocation == nullptr) return nullptr;
    // Pages end at multiples of their size, which no aligned access crosses.
    const uint64_t boundary = address - address % kPageBytes;
    const uint64_t start = std::max(boundary, allocation->base);
    const auto [page, is_new] = pages_.try_emplace(start);
    if (is_new) {
        const uint64_t size = std::min(boundary + kPageBytes, allocation->base + allocation->bytes) - start;
        const std::span bytes(memory_.find(start, size), size);
        download_(start, bytes);
        page->second.bytes = bytes;
    }
    return latest_ = &*page;
}

void Replica::touch_all(uint64_t address, uint64_t size, Mark mark) {
    while (size > 0) {
        const uint64_t part = std::min(size, kPageBytes - address % kPageBytes);
        touch(address, static_cast<uint32_t>(part), mark);
        address += part;
        size -= part;
    }
}

void Replica::touch(uint64_t address, uint32_t size, Mark mark) {
    auto* const found = page_at(address);
    if (found == nullptr || mark == Mark::none) return;
    auto& [start, page] = *found;
    if (address - start + size > page.bytes.size()) return;
    page.marks.resize(page.bytes.size());
    for (Mark& byte : std::span(page.marks).subspan(address - start, size)) byte = std::max(byte, mark);
}

}  // namespace ww::replay
