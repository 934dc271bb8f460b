// The banks view of a matrix instruction, and both memory views of a bulk copy: rows of a tile, and not lanes.
#pragma once

#include "views/parts/shown_request.hpp"

namespace ww::viz {

/// For Route::matrix: where each 8×8 matrix has its rows, among the banks.
void draw_matrix_banks(Scene& scene, Rect room, const ShownRequest& shown);
Message matrix_banks_title(const ShownRequest& shown);

/// For SiteKind::copy, in the request's space.
void draw_bulk_copy(Scene& scene, Rect room, const ShownRequest& shown);
Message bulk_copy_title(const ShownRequest& shown);

}  // namespace ww::viz
