#include "sim/exec/context.hpp"

#include <fmt/core.h>

#include "capture/amounts.hpp"
#include "capture/note.hpp"

namespace ww::sim {
namespace {

/// How far outside a block's shared memory an access may land before it counts as wild.
constexpr int64_t kSharedReach = 1024;
constexpr size_t kBulkPaddingBytes = 256 << 10;

Message access_fault(const Message& culprit, Purpose purpose, const Message& target) {
    switch (purpose) {
        case Purpose::read: return note("fault.reads", culprit, target);
        case Purpose::write: return note("fault.writes", culprit, target);
        case Purpose::signal:
        case Purpose::update: return note("fault.updates", culprit, target);
        default: return note("fault.prints", culprit, target);
    }
}

Message missed_area(const Message& culprit, Purpose purpose, bool is_shared, int64_t offset, size_t size) {
    const Message area = is_shared ? note("memory.shared") : note("memory.local");
    return access_fault(culprit, purpose, note("memory.byte", offset, area, amount::bytes(size)));
}

Message missed_global(const Message& culprit, Purpose purpose, const GlobalMemory& memory, uint64_t address) {
    if (const GlobalMemory::Region* region = memory.meant_by(address)) {
        const Message size = amount::bytes(region->bytes.size());
        return access_fault(culprit, purpose,
                            address < region->base
                                ? note("memory.byte-before", Count{region->base - address}, region->name, size)
                                : note("memory.byte", Count{address - region->base}, region->name, size));
    }
    return access_fault(culprit, purpose, note("memory.nowhere", fmt::format("{:#x}", address)));
}

template <class Register>
void add_offset(const Register* base, uint64_t offset, uint64_t* __restrict addresses) {
#pragma GCC unroll 32
    for (uint32_t lane = 0; lane < kWarpSize; ++lane) addresses[lane] = base[lane] + offset;
}

}  // namespace

Addresses Context::addresses_of(const Op& op) const {
    Addresses addresses;
    const Slot base = op.inputs[0];
    const auto offset = static_cast<uint64_t>(op.offset);
    if (active != kAllLanes) {
        addresses.fill(0);
        for_each_lane(active, [&](uint32_t lane) { addresses[lane] = address_of(op, lane); });
    } else if (base.bytes == 4) {
        add_offset(lanes_of<uint32_t>(frame, base), offset, addresses.data());
    } else {
        add_offset(lanes_of<uint64_t>(frame, base), offset, addresses.data());
    }
    return addresses;
}

std::pair<std::span<std::byte>, int64_t> Context::area_of(ptx::Space space, uint64_t address, uint32_t lane) const {
    const int64_t offset = static_cast<int32_t>(address);
    if (space == ptx::Space::shared) {
        if (const auto other = rank_at(static_cast<uint32_t>(address)))
            return {cluster->members[*other].shared, offset & kSharedMask};
        return {shared, offset};
    }
    if (offset >= kAllocaBase) [[unlikely]]
        return {warp->allocas[lane], offset - kAllocaBase};
    const size_t stack = warp->local.size() / kWarpSize;
    return {std::span(warp->local).subspan(lane * stack, stack), offset};
}

uint64_t Group::peek(ptx::Space space, uint64_t address, uint32_t size, uint32_t lane) const {
    const std::byte* from = nullptr;
    space = space_at(space, address);
    if (space == ptx::Space::shared || space == ptx::Space::local) {
        const auto [area, offset] = context->area_of(space, address, lane);
        if (offset >= 0 && offset + size <= static_cast<int64_t>(area.size())) from = &area[offset];
    } else {
        from = context->launch->memory.find(address, size);
    }
    uint64_t value = 0;
    if (from != nullptr) std::memcpy(&value, from, size);
    return value;
}

uint32_t Context::mapped(uint32_t offset, uint64_t other_rank, uint32_t lane) const {
    if (other_rank >= cluster->members.size())
        stop(lane, note("fault.no-rank", culprit(lane), other_rank, cluster->members.size()));
    return cluster_offset(static_cast<uint32_t>(other_rank), offset & kSharedMask);
}

void Context::note_visit(uint32_t offset, uint32_t lane) {
    ClusterState::Member& host = cluster->members[rank_at(offset).value_or(rank)];
    if (&host == &member() || !host.visit.what.empty()) return;
    const Dim3 grid = launch->shape.grid;
    host.visit = {launch->locator.line_of(*executing->statement),
                  note("fault.rank-exited", culprit(lane), index_text(grid.index_of(host.block), grid))};
    if (host.has_exited && result.stray.what.empty()) result.stray = host.visit;
}

std::byte* Context::locate_bytes(ptx::Space space, uint64_t address, uint32_t size, uint32_t lane,
                                 Purpose purpose) {
    const auto missed = [&](bool is_near, const auto& describe) {
        if (!is_near) stop(lane, describe(), KernelFault::Kind::bad_address);
        if (result.stray.what.empty()) result.stray = {launch->locator.line_of(*executing->statement), describe()};
        padding.fill({});
        if (size <= padding.size()) return padding.data();
        // Copies in flight point into it, so it never moves.
        bulk_padding.resize(kBulkPaddingBytes);
        if (size > bulk_padding.size()) stop(lane, describe(), KernelFault::Kind::bad_address);
        return bulk_padding.data();
    };

    std::byte* found = nullptr;
    space = space_at(space, address);
    if (space == ptx::Space::shared || space == ptx::Space::local) {
        const bool is_shared = space == ptx::Space::shared;
        const auto [area, offset] = area_of(space, address, lane);
        const auto length = static_cast<int64_t>(area.size());
        if (offset >= 0 && offset + size <= length) {
            found = &area[offset];
            if (is_shared && area.data() != shared.data() && purpose != Purpose::signal &&
                executing->memory != ptx::Memory::none)
                note_visit(static_cast<uint32_t>(address), lane);
        } else {
            found = missed(is_shared && length > 0 && offset >= -kSharedReach && offset < length + kSharedReach,
                           [&, at = offset] { return missed_area(culprit(lane), purpose, is_shared, at, length); });
        }
    } else {
        const GlobalMemory& global = launch->memory;
        found = global.find(address, size);
        if (found == nullptr)
            found = missed(global.is_near(address),
                           [&] { return missed_global(culprit(lane), purpose, global, address); });
    }
    return found;
}

void Context::require_aligned(uint64_t address, uint32_t size, uint32_t lane) const {
    if (address % size != 0)
        stop(lane, note("fault.alignment", culprit(lane), executing->statement->instruction.spelling, size),
             KernelFault::Kind::misaligned);
}

std::byte* Context::locate(ptx::Space space, uint64_t address, uint32_t size, uint32_t lane, Purpose purpose) {
    std::byte* const found = locate_bytes(space, address, size, lane, purpose);
    if (address % size != 0)
        stop(lane, access_fault(culprit(lane), purpose, note("memory.misaligned", size)),
             KernelFault::Kind::misaligned);
    return found;
}

Message Context::culprit(uint32_t lane) const {
    const LaunchShape& shape = launch->shape;
    return note("fault.culprit", index_text(shape.block.index_of(warp->number * kWarpSize + lane), shape.block),
                index_text(shape.grid.index_of(result.index), shape.grid),
                launch->locator.place_of(*executing->statement));
}

void Context::stop(uint32_t lane, const Message& fault, KernelFault::Kind kind) const {
    ThreadFault thrown(kind, launch->locator.line_of(*executing->statement), note("fault.stopped", fault));
    thrown.op = executing->number;
    if (executing->memory != ptx::Memory::none) {
        thrown.address = address_of(*executing, lane);
        thrown.space = space_at(executing->space, thrown.address);
    }
    throw ThreadFault(thrown);
}

}  // namespace ww::sim
