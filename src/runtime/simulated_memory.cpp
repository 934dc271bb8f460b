#include "runtime/simulated_memory.hpp"

#include <algorithm>
#include <cstring>

#include "base/log.hpp"
#include "capture/note.hpp"

namespace ww::runtime {
namespace {

using bridge::MemoryKind;

constexpr size_t kMostStaleBytes = 4 << 20;
constexpr size_t kMostStaleAllocations = 16;

/// Of a row, counted through all the slices.
size_t offset_of(size_t row, bridge::Pitched place, bridge::Extent extent) {
    return row / extent.height * place.slice_pitch + row % extent.height * place.row_pitch;
}

uint64_t address_of(const void* pointer) { return reinterpret_cast<uint64_t>(pointer); }

// NOLINTNEXTLINE(performance-no-int-to-ptr): the program holds device addresses in pointers
void* pointer_to(uint64_t address) { return reinterpret_cast<void*>(address); }

}  // namespace

void* SimulatedMemory::allocate(size_t bytes, MemoryKind kind) {
    try {
        const Message name = note("room.allocation");
        const uint64_t address =
            kind == MemoryKind::device ? backend_.allocate(bytes, name) : memory_.allocate_on_host(bytes, name);
        allocations_[address] = kind;
        if (kind == MemoryKind::device) reuse_freed(memory_.contents(address));
        return pointer_to(address);
    } catch (const Error& error) {
        log::debug("{}", error.what());
        return nullptr;
    }
}

void SimulatedMemory::reuse_freed(std::span<std::byte> bytes) {
    const auto old = std::ranges::find_if(
        freed_, [&](const Bytes& one) { return one.size() >= std::min(bytes.size(), kMostStaleBytes); });
    if (old == freed_.end()) return;
    std::copy_n(old->begin(), std::min(old->size(), bytes.size()), bytes.begin());
    freed_.erase(old);
}

bool SimulatedMemory::register_memory(bridge::Span span) {
    const uint64_t start = address_of(span.start);
    const auto next = allocations_.lower_bound(start);
    if (memory_.find(start, 1) != nullptr || (next != allocations_.end() && next->first - start < span.bytes))
        return false;
    memory_.adopt({static_cast<std::byte*>(span.start), span.bytes}, note("room.pinned"));
    allocations_[start] = MemoryKind::registered;
    return true;
}

bool SimulatedMemory::release(void* start) {
    const auto allocation = allocations_.extract(address_of(start));
    if (!allocation) return false;
    if (const std::span<std::byte> bytes = memory_.contents(allocation.key());
        allocation.mapped() == MemoryKind::device) {
        freed_.emplace_back(bytes.begin(),
                            bytes.begin() + static_cast<ptrdiff_t>(std::min(bytes.size(), kMostStaleBytes)));
        if (freed_.size() > kMostStaleAllocations) freed_.pop_front();
    }
    backend_.release(address_of(start));
    return true;
}

void SimulatedMemory::reset() {
    allocations_.clear();
    freed_.clear();
    backend_.reset();
}

bridge::Region SimulatedMemory::region_of(const void* pointer) const {
    const uint64_t address = address_of(pointer);
    const bool on_host = sim::GlobalMemory::on_host(address);
    if (memory_.find(address, 1) == nullptr)
        return {{}, on_host && pointer != nullptr ? MemoryKind::pageable : MemoryKind::none};
    const sim::GlobalMemory::Region& region = memory_.region_of(address);
    const auto allocation = allocations_.find(region.base);
    const MemoryKind as_variable = on_host ? MemoryKind::managed : MemoryKind::device;
    return {{pointer_to(region.base), region.bytes.size()},
            allocation != allocations_.end() ? allocation->second : as_variable};
}

bridge::Span SimulatedMemory::variable(const ptx::Module& module, const std::string& name) {
    const sim::Globals& globals = backend_.simulator().globals_of(module);
    const auto found = globals.find(name);
    if (found == globals.end()) return {};
    return {pointer_to(found->second), memory_.contents(found->second).size()};
}

void SimulatedMemory::name_buffers(const session::Call& call) {
    for (size_t i = 0; i < call.parameters.size(); ++i) {
        const Parameter& parameter = call.kernel.signature.parameters[i];
        if (parameter.is_pointer)
            memory_.rename(pointer_in(call.parameters[i]), note("room.buffer", parameter.name));
    }
}

std::byte* SimulatedMemory::reach(void* pointer) const {
    const uint64_t address = address_of(pointer);
    return sim::GlobalMemory::on_host(address) ? static_cast<std::byte*>(pointer) : memory_.find(address, 1);
}

void SimulatedMemory::copy(bridge::Pitched to, bridge::Pitched from, bridge::Extent extent) {
    std::byte* const target = reach(to.start);
    const std::byte* const source = reach(from.start);
    for (size_t row = 0; row < extent.height * extent.depth; ++row)
        std::memmove(target + offset_of(row, to, extent), source + offset_of(row, from, extent), extent.width);
}

void SimulatedMemory::fill(bridge::Pitched to, bridge::Extent extent, std::span<const std::byte> pattern) {
    for (size_t row = 0; row < extent.height * extent.depth; ++row) {
        std::byte* const target = reach(to.start) + offset_of(row, to, extent);
        std::memcpy(target, pattern.data(), pattern.size());
        for (size_t done = pattern.size(); done < extent.width; done *= 2)
            std::memcpy(target + done, target, std::min(done, extent.width - done));
    }
}

}  // namespace ww::runtime
