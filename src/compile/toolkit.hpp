#pragma once

#include <optional>
#include <string>

#include "base/files.hpp"

namespace ww::compile {

/// The CUDA Toolkit's directory: $CUDA_HOME or $CUDA_PATH if set, else wherever nvcc is, else /usr/local/cuda.
std::optional<Path> toolkit_root();

/// Where the toolkit at `root` keeps its headers, which in a conda environment is not its include folder.
Path toolkit_headers(const Path& root);

/// One of the toolkit's programs, such as "nvcc" or "ptxas".
std::optional<Path> toolkit_program(const std::string& name);

/// Changes whenever the toolkit does. Cheap: it starts nothing.
std::string toolkit_identity();

/// How to get the toolkit, as a sentence or two.
std::string toolkit_advice();

}  // namespace ww::compile
