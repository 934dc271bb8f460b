#pragma once

#include <string_view>

namespace ww {

/// A view, by the name that --view takes. It lets an analysis say where something can be seen, without knowing how
/// that is drawn.
struct ViewId {
    std::string_view name;  ///< empty for no view

    bool operator==(const ViewId&) const = default;
};

/// Those that code refers to. A view that nothing points at needs no line here.
namespace view_id {
inline constexpr ViewId kOverview{"overview"};
inline constexpr ViewId kGrid{"grid"};
inline constexpr ViewId kTimeline{"timeline"};
inline constexpr ViewId kLanes{"lanes"};
inline constexpr ViewId kBarriers{"barriers"};
inline constexpr ViewId kOccupancy{"occupancy"};
inline constexpr ViewId kIndex{"index"};
inline constexpr ViewId kMemory{"memory"};
inline constexpr ViewId kBanks{"banks"};
inline constexpr ViewId kStep{"step"};
inline constexpr ViewId kData{"data"};
inline constexpr ViewId kCells{"cells"};
inline constexpr ViewId kLimits{"limits"};
inline constexpr ViewId kProgram{"program"};
}  // namespace view_id

}  // namespace ww
