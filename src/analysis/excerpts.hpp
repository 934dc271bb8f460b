#pragma once

#include <vector>

#include "capture/capture.hpp"

// The lines of source that are worth showing.
namespace ww {

using Lines = std::vector<SourceLine>;

/// Those of the function that has `line`, as far as its indentation tells. None if the capture lacks that line.
Lines lines_around(const Capture& capture, SourceLine line);

/// Those of a kernel whose code the other kernel does not have, in order. Their names and comments do not count.
Lines lines_that_differ(const Capture& capture, const Launch& launch, const Capture& other_capture,
                        const Launch& other);

/// Where a shared array is declared in the kernel; unknown if it is not.
SourceLine declaration_of(const Capture& capture, const Launch& launch, std::string_view shared_array);

}  // namespace ww
