#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compile/options.hpp"
#include "compile/sources.hpp"

namespace ww::compile {

struct KernelOptions : CompileOptions {
    std::string instantiation;  ///< a template kernel to instantiate, such as "flip<32, 33>"
};

/// PTX, with line information, for a file of kernels. Throws InputError with the compiler's messages, and Error
/// if there is no toolkit.
std::string compile_kernels(const Sources& sources, const KernelOptions& options);

/// The newest architecture that the toolkit knows and sm_`wanted` can run.
uint32_t nearest_architecture(uint32_t wanted);

/// What follows compute_ or sm_: that architecture, or "90a" for code that has Hopper's own instructions.
std::string target_for(const Sources& sources, const CompileOptions& options);

/// "13.0", or nothing if NVRTC cannot be loaded.
std::optional<std::string> nvrtc_version();

}  // namespace ww::compile
