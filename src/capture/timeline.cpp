#include "capture/timeline.hpp"

#include <algorithm>
#include <array>

namespace ww {

std::string_view to_string(Activity::Kind kind) {
    return std::array{"launch", "copy", "memset", "graph", "wait", "range"}[static_cast<size_t>(kind)];
}

std::string_view to_string(Activity::Object object) {
    return std::array{"",       "to-device", "to-host", "on-device", "on-host",
                      "device", "stream",    "event",   "copy",      "warpwatch"}[static_cast<size_t>(object)];
}

const Activity* Timeline::find(size_t launch) const {
    const auto own = std::ranges::find_if(
        activities, [&](const Activity& one) { return one.is_recorded && one.launch == launch; });
    return own == activities.end() ? nullptr : &*own;
}

}  // namespace ww
