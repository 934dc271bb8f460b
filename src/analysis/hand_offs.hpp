// Who ended each wait. A capture has only when warps waited and signalled, and through what.
#pragma once

#include <optional>
#include <vector>

#include "capture/launch.hpp"

namespace ww {

struct EventAt {
    size_t warp = 0;   ///< position in Launch::warps
    size_t event = 0;  ///< position in Launch::events

    auto operator<=>(const EventAt&) const = default;
};

/// What a wait was for.
enum class Awaited : uint8_t { warps, copy, tensor_cores, cluster, grid, flag };
inline constexpr size_t kAwaitedKinds = static_cast<size_t>(Awaited::flag) + 1;

struct HandOff {
    EventAt wait;
    Awaited awaited = Awaited::warps;
    /// The last arrival, which may be the waiter's own; or where the copy was begun. Nothing if that is not known.
    std::optional<EventAt> giver;
};

/// One for each wait of `launch.blocks[block]` other than at a barrier of the whole block, in the order of events.
std::vector<HandOff> hand_offs_of(const Launch& launch, size_t block);
/// For going through many blocks: the same, given the last arrival at each grid.sync().
std::vector<HandOff> hand_offs_of(const Launch& launch, size_t block, std::span<const EventAt> grid_arrivals);
std::vector<EventAt> last_arrivals_of_grid(const Launch& launch);

/// "mbarrier", "copy-group": for JSON and CSV. A barrier of the whole block is "block-barrier".
std::string_view mechanism_key(const Site& site);

/// "full[1]", "barrier 3", "cp.async": what a wait or a signal goes through.
Message object_name(const Launch& launch, const Event& event);

}  // namespace ww
