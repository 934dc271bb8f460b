// For a kernel whose file needs headers that are not there, such as PyTorch's. Every line keeps its number.
#pragma once

#include <string>
#include <vector>

#include "source/index.hpp"

namespace ww::source {

/// The text with `stand_in`, which has its brackets, in place of each #include of `header`.
std::string with_header_replaced(const Index& index, std::string_view header, std::string_view stand_in);

/// Each file with its directives, and only those declarations that `kernel` may need. If no declaration has that
/// name, all kernels are kept.
std::vector<std::string> without_host_code(const std::vector<Index>& files, std::string_view kernel);

}  // namespace ww::source
