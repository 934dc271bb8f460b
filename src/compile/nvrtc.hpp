#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compile/sources.hpp"

namespace ww::compile {

struct KernelOptions {
    uint32_t architecture = 75;
    bool as_written = false;         ///< keep the source's branches, by not optimizing
    std::string instantiation;       ///< a template kernel to instantiate, such as "flip<32, 33>"
    std::vector<std::string> flags;  ///< the user's own
};

/// PTX, with line information, for a file of kernels. Throws InputError with the compiler's messages, and Error
/// if there is no toolkit.
std::string compile_kernels(const Sources& sources, const KernelOptions& options);

/// "13.0", or nothing if NVRTC cannot be loaded.
std::optional<std::string> nvrtc_version();

}  // namespace ww::compile
