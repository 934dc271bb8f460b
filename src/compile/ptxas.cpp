#include "compile/ptxas.hpp"

#include <charconv>
#include <csignal>
#include <regex>

#include "base/error.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "compile/cache.hpp"
#include "compile/toolkit.hpp"

namespace ww::compile {
namespace {

Finished start_ptxas(const std::string& ptx, uint32_t architecture) {
    const auto ptxas = toolkit_program("ptxas");
    if (!ptxas) fail("ptxas was not found. {}", toolkit_advice());
    const ScratchDirectory scratch;
    write_file(scratch / "kernel.ptx", ptx);
    return run_command(
        {.arguments = {*ptxas, "-v", fmt::format("-arch=sm_{}", architecture), "kernel.ptx", "-o", "kernel.cubin"},
         .directory = scratch.path()});
}

std::string run_ptxas(const std::string& ptx, uint32_t architecture) {
    Finished run = start_ptxas(ptx, architecture);
    // A newer toolkit stamps its own ISA version on everything. If the code really needs it, ptxas will say so.
    if (std::smatch found;
        std::regex_search(run.output, found, std::regex(R"((\.version [\d.]+); current version is '([\d.]+)')")))
        run = start_ptxas(replace_all(ptx, found.str(1), ".version " + found.str(2)), architecture);
    // CUDA 12.0's ptxas can crash while writing line information for sm_90, after it has reported all we want.
    const bool crashed_late = run.status == 128 + SIGSEGV && run.output.find(": Used ") != std::string::npos;
    if (run.status != 0 && !crashed_late)
        reject("ptxas refuses the kernel for sm_{}:\n{}", architecture, trim(run.output));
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
