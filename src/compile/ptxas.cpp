#include "compile/ptxas.hpp"

#include <fmt/core.h>

#include <charconv>
#include <csignal>

#include "base/error.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "compile/cache.hpp"
#include "compile/toolkit.hpp"

namespace ww::compile {
namespace {

constexpr std::string_view kRegistersUsed = ": Used ";

/// What follows the first `label`, up to `end`; empty if there is no such label.
std::string_view field_after(std::string_view text, std::string_view label, char end) {
    const size_t at = text.find(label);
    if (at == std::string_view::npos) return {};
    text.remove_prefix(at + label.size());
    return text.substr(0, text.find(end));
}

/// PTX for a target with a letter, such as sm_90a, assembles for no other.
std::string ptxas_target(std::string_view ptx, uint32_t architecture) {
    const std::string_view own = trim(split(field_after(ptx, "\n.target", '\n'), ',')[0]);
    return own.ends_with('a') || own.ends_with('f') ? std::string(own) : fmt::format("sm_{}", architecture);
}

Finished start_ptxas(const std::string& ptx, uint32_t architecture) {
    const auto ptxas = toolkit_program("ptxas");
    if (!ptxas) fail(say("compile.no-ptxas", "ptxas was not found. {advice}", toolkit_advice()));
    const ScratchDirectory scratch;
    write_file(scratch / "kernel.ptx", ptx);
    return run_command({.arguments = {*ptxas, "-v", "-arch=" + ptxas_target(ptx, architecture), "kernel.ptx", "-o",
                                      "kernel.cubin"},
                        .directory = scratch.path()});
}

std::string run_ptxas(const std::string& ptx, uint32_t architecture) {
    Finished run = start_ptxas(ptx, architecture);
    // A newer toolkit stamps its own ISA version on everything. If the code really needs it, ptxas will say so.
    if (const std::string known(field_after(run.output, "; current version is '", '\'')); !known.empty()) {
        const std::string stamped(field_after(run.output, ".version ", ';'));
        run = start_ptxas(replace_all(ptx, ".version " + stamped, ".version " + known), architecture);
    }
    // CUDA 12.0's ptxas can crash while writing line information for sm_90, after it has reported all we want.
    const bool crashed_late = run.status == 128 + SIGSEGV && run.output.find(kRegistersUsed) != std::string::npos;
    if (run.status != 0 && !crashed_late)
        reject(say("compile.ptxas-refuses", "ptxas refuses the kernel for sm_{architecture}:\n{output}",
                   architecture, trim(run.output)));
    return run.output;
}

std::string report_on(const std::string& ptx, uint32_t architecture) {
    return cached(fmt::format("ptxas {} {}", architecture, fingerprint(ptx)),
                  [&] { return run_ptxas(ptx, architecture); });
}

}  // namespace

std::pair<uint32_t, uint32_t> spills_of(const std::string& ptx, uint32_t architecture, const std::string& kernel) {
    const std::string report = report_on(ptx, architecture);
    const std::string_view line = field_after(report, "Function properties for " + kernel + "\n", '\n');
    const auto number_after = [&](std::string_view label) {
        uint32_t number = 0;
        const std::string_view digits = field_after(line, label, ' ');
        std::from_chars(digits.data(), digits.data() + digits.size(), number);
        return number;
    };
    return {number_after("stack frame, "), number_after("spill stores, ")};
}

RegisterCounts assemble(const std::string& ptx, uint32_t architecture) {
    const std::string report = report_on(ptx, architecture);
    RegisterCounts counts;
    std::string kernel;
    for (const std::string_view line : split(report, '\n')) {
        if (const auto name = field_after(line, "Compiling entry function '", '\''); !name.empty()) kernel = name;
        if (const auto count = field_after(line, kRegistersUsed, ' '); !count.empty())
            std::from_chars(count.data(), count.data() + count.size(), counts[kernel]);
    }
    return counts;
}

}  // namespace ww::compile
