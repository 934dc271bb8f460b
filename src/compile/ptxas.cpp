#include "compile/ptxas.hpp"

#include <charconv>

#include "base/error.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "compile/cache.hpp"
#include "compile/toolkit.hpp"

namespace ww::compile {
namespace {

std::string run_ptxas(const std::string& ptx, uint32_t architecture) {
    const auto ptxas = toolkit_program("ptxas");
    if (!ptxas) fail("ptxas was not found. {}", toolkit_advice());
    const ScratchDirectory scratch;
    write_file(scratch / "kernel.ptx", ptx);
    const Finished run = run_command(
        {.arguments = {*ptxas, "-v", fmt::format("-arch=sm_{}", architecture), "kernel.ptx", "-o", "kernel.cubin"},
         .directory = scratch.path()});
    if (run.status != 0) reject("ptxas refuses the kernel for sm_{}:\n{}", architecture, trim(run.output));
    return run.output;
}

}  // namespace

RegisterCounts assemble(const std::string& ptx, uint32_t architecture) {
    const std::string report = cached(fmt::format("ptxas {} {}", architecture, fingerprint(ptx)),
                                      [&] { return run_ptxas(ptx, architecture); });
    RegisterCounts counts;
    std::string kernel;
    for (const std::string_view line : split(report, '\n')) {
        constexpr std::string_view kUsed = ": Used ";
        if (line.find("Compiling entry function '") != std::string_view::npos) kernel = split(line, '\'')[1];
        if (const size_t at = line.find(kUsed); at != std::string_view::npos) {
            std::from_chars(line.data() + at + kUsed.size(), line.data() + line.size(), counts[kernel]);
        }
    }
    return counts;
}

}  // namespace ww::compile
