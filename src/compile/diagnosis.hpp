#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "compile/sources.hpp"

// What a failed compilation means, from what the tools printed.
namespace ww::compile {

/// The functions of CUDA's runtime, driver and NVRTC that the linker did not find, in order.
std::vector<std::string> missing_cuda_functions(std::string_view output);

/// The lines of `file` that the output points at, as "a.cu(12)" or "a.cu:12:".
std::set<uint32_t> lines_blamed(std::string_view output, const std::string& file);

/// Whether an #include named a file that the compiler did not find.
bool lacks_a_header(std::string_view output);
/// Its name, from the preprocessor's output; empty if none is missing.
std::string missing_header_in(std::string_view output);

/// Whether NVRTC misses a name, such as uint or INFINITY, that nvcc has from the C library with no #include.
bool lacks_a_host_name(std::string_view output);

class MissingHeader : public InputError {
public:
    using InputError::InputError;
};

/// Throws InputError with the compiler's `output`, and the cause or the way out if one is known. It is a
/// MissingHeader if the output lacks_a_header().
[[noreturn]] void reject_sources(const Sources& sources, std::string_view output);

}  // namespace ww::compile
