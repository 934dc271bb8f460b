#include "sim/context.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace ww::sim {
namespace {

/// How far outside a block's shared memory an access may land before it counts as wild.
constexpr int64_t kSharedReach = 1024;

}  // namespace

std::byte* Context::locate(ptx::Space space, uint64_t address, uint32_t size, uint32_t lane,
                           std::string_view verb) const {
    if (space == ptx::Space::generic && (in_window(address, kSharedWindow) || in_window(address, kLocalWindow))) {
        space = in_window(address, kSharedWindow) ? ptx::Space::shared : ptx::Space::local;
    }
    const auto missed = [&](bool is_near, const auto& place) {
        if (!is_near) throw Fault{lane, fmt::format("{} {}", verb, place()), KernelFault::Kind::bad_address};
        if (!stray) stray = Fault{lane, fmt::format("{} {}", verb, place())};
        padding.fill({});
        return padding.data();
    };

    std::byte* found = nullptr;
    if (space == ptx::Space::shared || space == ptx::Space::local) {
        const bool is_shared = space == ptx::Space::shared;
        const size_t stack = local->size() / kWarpSize;
        const std::span<std::byte> area = is_shared ? shared : std::span(*local).subspan(lane * stack, stack);
        const int64_t offset = static_cast<int32_t>(address);
        const auto length = static_cast<int64_t>(area.size());
        if (offset >= 0 && offset + size <= length) {
            found = &area[offset];
        } else {
            found =
                missed(is_shared && length > 0 && offset >= -kSharedReach && offset < length + kSharedReach, [&] {
                    return fmt::format("byte {} of {}, which has {}{}", offset,
                                       is_shared ? "its block's shared memory" : "its local memory",
                                       counted(area.size(), "byte"),
                                       is_shared && length == 0
                                           ? ". An extern __shared__ array needs its size in the launch (--shared)"
                                           : "");
                });
        }
    } else {
        found = global->find(address, size);
        if (found == nullptr) found = missed(global->is_near(address), [&] { return global->describe(address); });
    }
    if (address % size != 0) {
        throw Fault{lane, fmt::format("{} {} bytes at an address that is not a multiple of {}", verb, size, size),
                    KernelFault::Kind::misaligned};
    }
    return found;
}

}  // namespace ww::sim
