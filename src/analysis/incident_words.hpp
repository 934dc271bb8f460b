#pragma once

#include <optional>
#include <string>

#include "capture/capture.hpp"

// The names of what an incident is about, for findings and figures.
namespace ww {

/// "thread 5" or "thread (5, 2)".
Message thread_name(const checks::Incident& incident, const checks::Witness& witness);
/// "block 2" or "block (2, 1)".
Message block_name(const checks::Incident& incident, const checks::Witness& witness);
/// "thread 5 of block 2", or only "thread 5" if the grid has no other block.
Message witness_name(const checks::Incident& incident, const checks::Witness& witness);
/// "line 12", followed by the call site for inlined code.
Message place_of(const Capture& capture, const checks::Witness& witness);
/// Its position in Launch::warps, if its block was recorded.
std::optional<size_t> warp_of(const Launch& launch, const checks::Witness& witness);

/// "As[0][0]", "total[0]", "points[3].x" or "counter": what holds that byte, which may lie outside the array.
std::string element_name(const values::Array& array, uint64_t offset);
/// The same without a struct's field.
std::string whole_element_name(const values::Array& array, uint64_t offset);
/// "out[992] to out[999]", or the one element.
Message extent_name(const values::Array& array, checks::Extent extent);

/// What the witness read or wrote there, in the array's type. Nothing if it has no value or no known type, or
/// reached only a part of that scalar.
std::optional<std::string> value_text(const values::Array& array, const checks::Witness& witness);

}  // namespace ww
