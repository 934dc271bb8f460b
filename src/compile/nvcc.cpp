#include "compile/nvcc.hpp"

#include <algorithm>
#include <csignal>
#include <regex>
#include <set>

#include "base/error.hpp"
#include "base/locations.hpp"
#include "base/log.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "compile/cache.hpp"

#include "compile/toolkit.hpp"

// nvcc hands its arguments to a shell. So it works in a scratch directory, on names of our own choosing.
namespace ww::compile {
namespace {

using Words = std::vector<std::string>;

void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

Finished run_nvcc(const ScratchDirectory& scratch, Words arguments) {
    arguments.insert(arguments.begin(), toolkit_program("nvcc").value_or("nvcc"));
    log::debug("{}", join(arguments, " "));
    return run_command(
        {.arguments = arguments, .directory = scratch.path(), .environment = {"TMPDIR=.", "LC_ALL=C"}});
}

Words first_groups(const std::string& text, const std::regex& pattern) {
    std::set<std::string> found;
    for (auto match = std::sregex_iterator(text.begin(), text.end(), pattern); match != std::sregex_iterator();
         ++match)
        found.insert((*match)[1]);
    return {found.begin(), found.end()};
}

/// The code that stands between a program and warpwatch, for one backend.
class Shim {
public:
    explicit Shim(bool simulated) : backend_(simulated ? "sim" : "gpu") {
        std::set<Path> paths;
        for (const Path& folder : {root_, root_ / backend_})
            paths.insert(std::filesystem::directory_iterator(folder), {});
        for (const Path& path : paths) {
            if (is_regular_file(path)) text_ += read_file(path);
            if (path.extension() == ".cpp")
                unit_ += fmt::format("#include \"shims/{}/{}\"\n", backend_, path.filename().string());
        }
    }

    std::string identity() const { return backend_ + fingerprint(text_); }
    void link_into(const ScratchDirectory& scratch) const { create_directory_symlink(root_, scratch / "shims"); }

    std::string object() const {
        return cached("shim " + identity(), [&] {
            const ScratchDirectory scratch;
            link_into(scratch);
            write_file(scratch / "shim.cpp", unit_);
            const Finished run = run_nvcc(scratch, {"-std=c++17", "-w", "-c", "shim.cpp", "-o", "shim.o"});
            if (run.status != 0)
                fail("warpwatch's runtime does not compile with this toolkit:\n{}", trim(run.output));
            return read_file(scratch / "shim.o");
        });
    }

    Words link_flags() const {
        Words flags{"-ldl", "-lpthread", backend_ == "sim" ? "-cudart=none" : "-cudart=static"};
        if (backend_ == "sim") flags.emplace_back("-cudadevrt=none");
        for (const std::string& name : first_groups(text_, std::regex(R"(\nWRAP\([\w*]+, (\w+))")))
            flags.push_back("-Xlinker=--wrap=" + name);
        return flags;
    }

private:
    Path root_ = absolute(data_directory() / "shims");
    std::string backend_;
    std::string text_;
    std::string unit_;
};

bool asks_for_device_linking(const std::string& flag) {
    return flag == "-rdc=true" || flag == "--relocatable-device-code=true" || flag == "-dc";
}

/// Writes the sources, and returns those to compile.
Words stage_sources(const ScratchDirectory& scratch, const Sources& sources, const ProgramOptions& options) {
    // A device link leaves no PTX to probe. Making the CUDA files one unit has the same effect, and does.
    const bool as_one = std::ranges::any_of(options.user.others, asks_for_device_linking);
    Words units;
    std::string first = sources.files[0].staged_text;
    for (size_t i = 1; i < sources.files.size(); ++i) {
        const Source& file = sources.files[i];
        write_file(scratch / file.staged_name, file.staged_text);
        if (i >= sources.given) continue;
        if (as_one && file.staged_name.ends_with(".cu")) {
            first += fmt::format("#include \"{}\"\n", file.staged_name);
        } else {
            units.push_back(file.staged_name);
        }
    }
    if (options.calls_solve) {
        first +=
            "#line 1 \"the call of solve\"\n#include \"shims/call_solve.hpp\"\nint main(int, char** argv) { "
            "ww::shim::call_solve(solve, argv[1]); }\n";
    }
    write_file(scratch / sources.files[0].staged_name, first);
    const std::string& name = sources.files[0].staged_name;
    if (as_one && !name.ends_with(".cu")) write_file(scratch / "all.cu", first);
    units.insert(units.begin(), as_one && !name.ends_with(".cu") ? "all.cu" : name);
    return units;
}

Words user_flags(const ScratchDirectory& scratch, const UserFlags& user) {
    Words flags = usable_flags(user.others);
    std::erase_if(flags, asks_for_device_linking);
    const auto add_folders = [&](const std::vector<Path>& folders, const char* option) {
        for (const Path& folder : folders) {
            const std::string link = fmt::format("folder{}", flags.size());
            create_directory_symlink(absolute(folder), scratch / link);
            flags.push_back(option + link);
        }
    };
    add_folders(user.include_directories, "-I");
    add_folders(user.library_directories, "-L");

    std::string header;
    for (const std::string& define : user.defines) {
        const size_t equals = std::min(define.find('='), define.size());
        if (is_plain_word(define) && define.find(',') == std::string::npos) {
            flags.push_back("-D" + define);
        } else {
            header += fmt::format("#define {} {}\n", define.substr(0, equals),
                                  equals < define.size() ? define.substr(equals + 1) : "1");
        }
    }
    write_file(scratch / "defines.h", header);
    append(flags, {"-include", "defines.h"});
    return flags;
}

[[noreturn]] void explain_failure(const Sources& sources, const ProgramOptions& options, std::string output) {
    const std::string& name = sources.files[0].name;
    const Words missing =
        first_groups(output, std::regex(R"(undefined reference to .((?:cu|__cuda|nvrtc)[A-Za-z]\w*)')"));
    if (options.simulated && !missing.empty()) {
        fail("{} calls {}, which the simulator does not provide. On a GPU, --backend gpu can run it.", name,
             join(missing, ", "));
    }
    for (const Source& file : sources.files) output = replace_all(output, file.staged_name, file.name);
    const bool lacks_code = output.find("undefined reference") != std::string::npos;
    const bool lacks_device_code = output.find("Unresolved extern") != std::string::npos;
    reject(
        "{} does not compile:\n{}{}", name, trim(output),
        lacks_device_code
            ? "\nDevice code that calls across files needs --nvcc=-rdc=true."
            : (lacks_code ? "\nName the program's other source files after it, and its libraries with -l." : ""));
}

void refuse_gpu_libraries(const Sources& sources, const UserFlags& user) {
    for (const std::string& flag : usable_flags(user.others)) {
        if (!std::regex_search(flag, std::regex("^-l(cublas|cufft|curand|cusparse|cusolver|cudnn|npp|nccl|cuda$)")))
            continue;
        fail("{} links {}, whose kernels the simulator cannot run. On a GPU, --backend gpu can.",
             sources.files[0].name, flag);
    }
}

std::string run_build(const Sources& sources, const ProgramOptions& options, const Shim& shim) {
    log::info("compiling {}", sources.files[0].name);
    const ScratchDirectory scratch;
    shim.link_into(scratch);
    write_file(scratch / "shim.o", shim.object());

    // A GPU gets machine code too, in case its driver is older than this toolkit's PTX.
    const uint32_t target = nearest_architecture(options.architecture);
    Words arguments{
        fmt::format("-arch=compute_{}", target),
        fmt::format(fmt::runtime(options.simulated ? "-code=compute_{0}" : "-code=compute_{0},sm_{0}"), target),
        "-no-compress",
        "--no-device-link",
        options.as_written ? "-G" : "-lineinfo",
        "-o",
        "program"};
    const Words flags = user_flags(scratch, options.user);
    const auto sets = [&](std::string_view prefix) {
        return std::ranges::any_of(flags, [&](const std::string& flag) { return flag.starts_with(prefix); });
    };
    if (!sets("-O")) arguments.emplace_back("-O1");  // for the host's code, whose checks are often the slowest part
    append(arguments, stage_sources(scratch, sources, options));
    arguments.emplace_back("shim.o");
    append(arguments, flags);
    append(arguments, shim.link_flags());

    Finished run = run_nvcc(scratch, arguments);
    if (run.status == 128 + SIGSEGV && !options.simulated) {
        // CUDA 12.0's ptxas can crash on line information for sm_90. The driver then makes the machine code.
        arguments[1] = fmt::format("-code=compute_{}", target);
        run = run_nvcc(scratch, arguments);
    }
    if (run.status != 0) explain_failure(sources, options, run.output);
    if (!trim(run.output).empty()) log::debug("{}", trim(run.output));
    return read_file(scratch / "program");
}

}  // namespace

std::string compile_with_nvcc(const Sources& sources, const KernelOptions& options) {
    const ScratchDirectory scratch;
    const ProgramOptions as_program{options};
    stage_sources(scratch, sources, as_program);
    std::string unit = sources.files[0].staged_text;
    if (!options.instantiation.empty())
        unit += fmt::format("#line 1 \"--kernel\"\nauto* ww_instance = &{};\n", options.instantiation);
    write_file(scratch / "kernels.cu", unit);
    Words arguments{fmt::format("-arch=compute_{}", nearest_architecture(options.architecture)),
                    options.as_written ? "-G" : "-lineinfo",
                    "-ptx",
                    "kernels.cu",
                    "-o",
                    "kernels.ptx"};
    append(arguments, user_flags(scratch, options.user));
    const Finished run = run_nvcc(scratch, arguments);
    if (run.status != 0)
        explain_failure(sources, as_program, replace_all(run.output, "kernels.cu", sources.files[0].staged_name));
    return read_file(scratch / "kernels.ptx");
}

std::string build_program(const Sources& sources, const ProgramOptions& options) {
    if (!toolkit_program("nvcc"))
        fail("building {} needs the CUDA Toolkit's nvcc, which was not found. {}", sources.files[0].name,
             toolkit_advice());
    if (options.simulated) refuse_gpu_libraries(sources, options.user);
    const Shim shim(options.simulated);
    // Our cache cannot tell when a file that it was not shown has changed.
    if (sources.has_unseen_includes || !options.user.library_directories.empty())
        return run_build(sources, options, shim);
    const std::string key =
        fmt::format("nvcc {} {} {} {} {} {}\n{}", sources.identity(), sources.given, shim.identity(),
                    options.architecture, options.as_written, options.calls_solve, options.user.identity());
    return cached(key, [&] { return run_build(sources, options, shim); });
}

}  // namespace ww::compile
