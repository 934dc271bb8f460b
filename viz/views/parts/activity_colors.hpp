#pragma once

#include "analysis/program_schedule.hpp"
#include "scene/scene.hpp"

namespace ww::viz {

/// Each kernel has a colour, and one for each of its streams if there are enough.
class ActivityColors {
public:
    ActivityColors(const Timeline& timeline, const Theme& theme);

    BoxStyle of(const Activity& activity) const;
    /// Of the kernels, and then of the other kinds that occur.
    std::vector<LegendEntry> legend() const;
    size_t kernels() const { return ranked_.size() + (has_others_ ? 1 : 0); }

private:
    using Key = std::pair<std::string_view, uint32_t>;

    Key key_of(const Activity& launch) const { return {launch.name, is_by_stream_ ? launch.stream : 0}; }
    Color nth(size_t rank) const;

    const Timeline& timeline_;
    const Theme& theme_;
    bool is_by_stream_ = true;
    std::vector<Key> ranked_;  ///< those that take longest, as they first appear
    bool has_others_ = false;
};

}  // namespace ww::viz
