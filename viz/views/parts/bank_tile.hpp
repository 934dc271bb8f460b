#pragma once

#include "views/parts/shown_request.hpp"

namespace ww::viz {

/// A shared array as a matrix, with the bank of each element, so that one sees why a request's lanes meet or not.
class BankTile {
public:
    /// Nothing unless the array is known to have rows, and the lanes use several of them.
    static std::optional<BankTile> of(const ShownRequest& shown);

    /// The corner in which the request starts, and the rows' last column.
    void draw(Scene& scene, Rect room) const;

private:
    BankTile(const ShownRequest& shown, uint64_t rows, uint64_t columns)
        : shown_(shown), rows_(rows), columns_(columns) {}

    uint64_t element_of(uint32_t lane) const;
    void draw_element(Scene& scene, const Rect& cell, uint64_t element) const;

    const ShownRequest& shown_;
    uint64_t rows_;
    uint64_t columns_;
};

}  // namespace ww::viz
