#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "analysis/view_id.hpp"
#include "capture/units.hpp"
#include "scene/geometry.hpp"

namespace ww::viz {

enum class ColorBy { automatic, warp, sm, start };

inline constexpr std::array<std::string_view, 4> kColorNames{"auto", "warp", "sm", "start"};

/// A matrix's rows and columns.
struct MatrixShape {
    uint64_t rows = 1;
    uint64_t columns = 1;

    bool operator==(const MatrixShape&) const = default;
};

/// What the user has chosen to look at. Whatever is left open goes to the most interesting candidate.
struct ViewState {
    ViewId view = view_id::kOverview;
    ColorBy color = ColorBy::automatic;
    std::optional<uint64_t> block;  ///< linear index in the grid
    std::optional<uint32_t> warp;
    std::optional<uint32_t> thread;  ///< linear index in the block
    std::optional<uint32_t> line;    ///< in the source, for the views of one access
    std::string buffer;
    std::map<std::string, MatrixShape> shapes;  ///< of buffers, by name, as the user gave them
    std::optional<uint32_t> step;               ///< of the warp's values, from 0
    std::optional<uint32_t> phase;              ///< of the block, between its barriers
    std::optional<uint64_t> cell;               ///< its address, as values have it
    std::optional<uint16_t> sm;
    std::optional<Nanoseconds> playhead;  ///< since the first warp started
    Span across;                          ///< the visible part of the view's width
    Span down;                            ///< and of its height
    std::string title;                    ///< in place of the computed one
    bool slide = false;                   ///< one idea, large
    bool code = false;                    ///< with the listing beside it

    bool operator==(const ViewState&) const = default;
};

}  // namespace ww::viz
