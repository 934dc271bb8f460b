#pragma once

#include <string>
#include <vector>

#include "capture/capture.hpp"

// What the source says of variables in memory, for where there are no values.
namespace ww::check {

struct DeclaredArray {
    std::string name;
    std::string type;               ///< of an element, without qualifiers
    std::vector<uint64_t> extents;  ///< outermost first; 0 for one that is not known. None for a scalar
    SourceLine line;
};

/// The __shared__, __device__ and __managed__ variables of that name. The first that follows `kernel` comes first.
std::vector<DeclaredArray> common_arrays_named(const std::vector<SourceFile>& sources, const std::string& name,
                                               SourceLine kernel);

/// The arrays that are a thread's own, in order, of the function that `line` is in.
std::vector<DeclaredArray> own_arrays_around(const std::vector<SourceFile>& sources, SourceLine line);

}  // namespace ww::check
