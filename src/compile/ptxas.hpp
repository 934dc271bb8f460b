#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace ww::compile {

/// Each kernel's registers per thread, by PTX name.
using RegisterCounts = std::map<std::string, uint32_t>;

/// Assembles `ptx` for sm_`architecture`. Throws InputError with ptxas's messages, and Error if there is no ptxas.
RegisterCounts assemble(const std::string& ptx, uint32_t architecture);

/// The bytes of a thread's spill stores and spill loads, over all of a kernel's code. Throws as assemble() does.
std::pair<uint32_t, uint32_t> spills_of(const std::string& ptx, uint32_t architecture, const std::string& kernel);

}  // namespace ww::compile
