#include "compile/nvcc.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <utility>

#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "compile/diagnosis.hpp"
#include "compile/nvcc_command.hpp"
#include "compile/shim.hpp"
#include "compile/toolkit.hpp"
#include "source/index.hpp"

namespace ww::compile {
namespace {

/// Writes the units to compile, and returns their names.
Words write_units(const Mirror& mirror, const ProgramOptions& options) {
    const Sources& sources = mirror.sources();
    // A device link leaves no PTX to probe. Making the CUDA files one unit has the same effect, and does.
    const bool as_one = links_device_code(options.user);
    Words units;
    std::string ending;
    for (size_t i = 1; i < sources.given; ++i) {
        const std::string unit = mirror.write_unit(i, unit_extension(sources.files[i]));
        if (as_one && unit.ends_with(".cu")) {
            ending += mirror.include_line(0, unit);
        } else {
            units.push_back(unit);
        }
    }
    if (options.calls_solve) {
        ending += "#line 1 \"the call of solve\"\n" + mirror.include_line(0, "shims/call_solve.hpp") +
                  "int main(int, char** argv) { ww::shim::call_solve(solve, argv[1]); }\n";
    }
    units.insert(units.begin(), mirror.write_unit(0, as_one ? ".cu" : unit_extension(sources.files[0]), ending));
    return units;
}

bool links_a_gpu_library(std::string_view flag) {
    constexpr std::array<std::string_view, 8> kFamilies{"-lcublas",   "-lcufft", "-lcurand", "-lcusparse",
                                                        "-lcusolver", "-lcudnn", "-lnpp",    "-lnccl"};
    return flag == "-lcuda" ||
           std::ranges::any_of(kFamilies, [&](std::string_view family) { return flag.starts_with(family); });
}

bool mentions_any(const Sources& sources, std::initializer_list<std::string_view> beginnings) {
    return std::ranges::any_of(sources.files, [&](const Source& file) {
        return std::ranges::any_of(source::Index(file.text).tokens(), [&](const source::Token& token) {
            return token.is_word() && std::ranges::any_of(beginnings, [&](std::string_view one) {
                       return token.text.starts_with(one);
                   });
        });
    });
}

Shim::Sight sight_of(const Sources& sources, const UserFlags& user, bool is_simulated) {
    const auto hides_calls = [&](const std::string& flag) {
        return (links_a_gpu_library(flag) && !is_simulated) || flag.ends_with(".so") ||
               flag.find("PER_THREAD") != std::string::npos;
    };
    // The flags that report accesses are g++'s, and ready-made objects were compiled without them.
    const auto hides_accesses = [](const std::string& flag) {
        return flag.find("sanitize") != std::string::npos || flag.find("clang") != std::string::npos ||
               flag.ends_with(".o") || flag.ends_with(".a");
    };
    const bool all_calls =
        std::ranges::none_of(user.other_words(), hides_calls) &&
        (is_simulated || !mentions_any(sources, {"cudaGetDriverEntryPoint"})) &&
        !mentions_any(sources, {"CUDA_API_PER_THREAD", "cudaMemcpyBatch", "cublas", "curandGenerate"});
    // That slows the host's code, so it is done only where there may be memory that both sides use.
    const bool shares_memory = mentions_any(sources, {"cudaMallocManaged", "__managed__", "cudaMallocHost",
                                                      "cudaHostAlloc", "cudaHostRegister", "universal_"});
    return {all_calls && shares_memory && std::ranges::none_of(user.other_words(), hides_accesses), all_calls};
}

/// A unit in which each of the functions ends the program, with a message that names it.
std::string stand_ins_for(const Words& functions) {
    std::string unit = "extern \"C\" void ww_lacks(const char*);\n";
    for (const std::string& name : functions)
        unit += fmt::format(
            "extern \"C\" void ww_for_{0}() asm(\"{0}\");\nvoid ww_for_{0}() {{ ww_lacks(\"{0}\"); }}\n", name);
    return unit;
}

Words program_flags(const Mirror& mirror, const UserFlags& user) {
    Words flags = user_flags(mirror, user);
    // For the host's code, whose checks are often the slowest part.
    if (std::ranges::none_of(flags, [](const std::string& flag) { return flag.starts_with("-O"); }))
        flags.insert(flags.begin(), "-O1");
    return flags;
}

std::string unit_to_ptx(const Mirror& mirror, const std::string& unit, const CompileOptions& options,
                        const Words& flags) {
    Words arguments{fmt::format("-arch=compute_{}", target_for(mirror.sources(), options)),
                    options.as_written ? "-G" : "-lineinfo",
                    "-ptx",
                    unit,
                    "-o",
                    "kernels.ptx"};
    append(arguments, flags);
    const Finished run = run_nvcc(mirror.scratch(), arguments);
    if (run.status != 0) reject_sources(mirror.sources(), mirror.with_real_names(run.output));
    return read_file(mirror.scratch() / "kernels.ptx");
}

std::string run_build(const Mirror& mirror, const ProgramOptions& options, const Shim& shim) {
    const ScratchDirectory& scratch = mirror.scratch();
    shim.install(scratch);

    // A GPU gets machine code too, in case its driver is older than this toolkit's PTX.
    const std::string target = target_for(mirror.sources(), options);
    Words arguments{
        fmt::format("-arch=compute_{}", target),
        fmt::format(fmt::runtime(options.simulated ? "-code=compute_{0}" : "-code=compute_{0},sm_{0}"), target),
        "-no-compress",
        "--no-device-link",
        options.as_written ? "-G" : "-lineinfo",
        "-o",
        "program"};
    append(arguments, write_units(mirror, options));
    append(arguments, shim.flags());
    append(arguments, program_flags(mirror, options.user));
    if (options.simulated) std::erase_if(arguments, links_a_gpu_library);

    Finished run = run_nvcc(scratch, arguments);
    if (run.status == 128 + SIGSEGV && !options.simulated) {
        // CUDA 12.0's ptxas can crash on line information for sm_90. The driver then makes the machine code.
        arguments[1] = fmt::format("-code=compute_{}", target);
        run = run_nvcc(scratch, arguments);
    }
    if (const Words missing = missing_cuda_functions(run.output); options.simulated && !missing.empty()) {
        log::debug("the simulator lacks {}", join(missing, ", "));
        write_file(scratch / "lacking.cpp", stand_ins_for(missing));
        arguments.emplace_back("lacking.cpp");
        run = run_nvcc(scratch, arguments);
    }
    if (run.status != 0) reject_sources(mirror.sources(), mirror.with_real_names(run.output));
    if (!trim(run.output).empty()) log::debug("{}", trim(run.output));
    return read_file(scratch / "program");
}

}  // namespace

std::string compile_with_nvcc(const Mirror& mirror, const KernelOptions& options) {
    const std::string ending =
        options.instantiation.empty()
            ? ""
            : fmt::format("#line 1 \"--kernel\"\nauto* ww_instance = &{};\n", options.instantiation);
    return unit_to_ptx(mirror, mirror.write_unit(0, ".cu", ending), options, user_flags(mirror, options.user));
}

std::string compile_device_code(const Sources& sources, const CompileOptions& options) {
    const std::string purpose =
        fmt::format("device code {} {}\n", target_for(sources, options), options.as_written);
    return build_in_mirror(sources, options.user, purpose, [&](const Mirror& mirror) {
        const Words flags = program_flags(mirror, options.user);
        std::string all;
        for (const std::string& unit : write_units(mirror, {options})) {
            if (!unit.ends_with(".cu")) continue;
            const std::string ptx = unit_to_ptx(mirror, unit, options, flags);
            if (ptx.find(".entry") != std::string::npos) all += ptx + kAfterUnit;
        }
        return all;
    });
}

std::string build_program(const Sources& sources, const ProgramOptions& options) {
    if (!toolkit_program("nvcc"))
        fail(say("compile.no-nvcc", "building {file} needs the CUDA Toolkit's nvcc, which was not found. {advice}",
                 sources.files[0].name, toolkit_advice()));
    const Shim shim(options.simulated, sight_of(sources, options.user, options.simulated));
    const std::string purpose = fmt::format("nvcc {} {} {} {}", shim.identity(), target_for(sources, options),
                                            options.as_written, options.calls_solve);
    bool announced = false;
    return build_in_mirror(sources, options.user, purpose, [&](const Mirror& mirror) {
        if (!std::exchange(announced, true))
            log::info(say("compile.started", "compiling {file}", sources.files[0].name));
        return run_build(mirror, options, shim);
    });
}

}  // namespace ww::compile
