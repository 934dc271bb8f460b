#include "sim/context.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace ww::sim {

std::byte* Context::locate(ptx::Space space, uint64_t address, uint32_t size, uint32_t lane,
                           std::string_view verb) const {
    if (space == ptx::Space::generic && (in_window(address, kSharedWindow) || in_window(address, kLocalWindow))) {
        space = in_window(address, kSharedWindow) ? ptx::Space::shared : ptx::Space::local;
    }
    std::byte* found = nullptr;
    if (space == ptx::Space::shared || space == ptx::Space::local) {
        const size_t stack = local->size() / kWarpSize;
        const std::span<std::byte> area =
            space == ptx::Space::shared ? shared : std::span(*local).subspan(lane * stack, stack);
        const auto offset = static_cast<uint32_t>(address);
        if (uint64_t{offset} + size > area.size()) {
            const bool is_shared = space == ptx::Space::shared;
            throw Fault{
                lane,
                fmt::format(
                    "{} byte {} of {}, which has {}{}", verb, static_cast<int32_t>(offset),
                    is_shared ? "its block's shared memory" : "its local memory", counted(area.size(), "byte"),
                    is_shared ? ". An extern __shared__ array needs its size in the launch (--shared)" : ""),
                KernelFault::Kind::bad_address};
        }
        found = &area[offset];
    } else {
        found = global->find(address, size);
        if (found == nullptr)
            throw Fault{lane, fmt::format("{} {}", verb, global->describe(address)),
                        KernelFault::Kind::bad_address};
    }
    if (address % size != 0)
        throw Fault{lane, fmt::format("{} {} bytes at an address that is not a multiple of {}", verb, size, size),
                    KernelFault::Kind::misaligned};
    return found;
}

}  // namespace ww::sim
