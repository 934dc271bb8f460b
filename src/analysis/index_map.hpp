#pragma once

#include <map>

#include "analysis/requests.hpp"

namespace ww {

/// Which thread handles which element of one buffer.
struct IndexMap {
    /// In a 1D array the row is 0. Either may lie outside the buffer.
    struct Place {
        int64_t row = 0;
        int64_t column = 0;

        auto operator<=>(const Place&) const = default;
    };

    struct Cell {
        enum class Kind : uint8_t { handled, turned_away, overrun };

        Kind kind = Kind::handled;
        size_t block = 0;  ///< position in Launch::blocks of the first thread to come to it
        uint32_t thread = 0;
        bool is_shared = false;  ///< with other threads
    };

    const Region* region = nullptr;
    Operation operation = Operation::store;
    int64_t length = 0;         ///< in elements, each as wide as the access
    int64_t width = 0;          ///< of a matrix's rows; 0 for a 1D array
    bool covers_launch = true;  ///< false if some blocks were not recorded, or not looked at
    bool swaps_axes = false;    ///< x runs down the columns
    bool is_volume = false;     ///< each row holds all of one z
    std::map<Place, Cell> cells;
    uint64_t turned_away = 0;
    uint64_t most_per_thread = 0;

    int64_t rows() const { return width == 0 ? 1 : ceil_div(length, width); }
    int64_t columns() const { return width == 0 ? length : width; }
    bool holds(Place place) const {
        return place.row >= 0 && place.column >= 0 && place.column < columns() &&
               place.row * columns() + place.column < length;
    }
};

/// The map of the buffer that `example` uses, for its operation. A large launch is looked at near `block` only.
/// A thread with no access is placed where it would have come, if the others show a linear rule.
IndexMap map_indices(const Launch& launch, const AccessAt& example, size_t block);

}  // namespace ww
