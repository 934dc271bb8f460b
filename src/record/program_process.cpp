#include "record/program_process.hpp"

#include <algorithm>
#include <csignal>
#include <cstring>

#include "../../shims/bridge.hpp"
#include "base/catalogue.hpp"
#include "base/locations.hpp"
#include "base/process.hpp"
#include "base/signals.hpp"
#include "base/text.hpp"
#include "forward/call.hpp"
#include "gpu/driver.hpp"

namespace ww {
namespace {

/// Makes CUDA's GPU 0 the one that the user chose.
std::string visible_devices(uint32_t chosen) {
    const std::string visible = environment("CUDA_VISIBLE_DEVICES").value_or("");
    const auto ids = split(visible, ',');
    return "CUDA_VISIBLE_DEVICES=" +
           (visible.empty() || chosen >= ids.size() ? std::to_string(chosen) : std::string(ids[chosen]));
}

/// NAME=folders, with `first` before those that it has.
std::string searching_first(const char* name, const std::vector<Path>& first) {
    std::vector<std::string> folders(first.begin(), first.end());
    if (const auto others = environment(name)) folders.push_back(*others);
    return name + ("=" + join(folders, ":"));
}

/// A folder in which a program finds that library of ours as its driver.
Path lay_out_driver(const Path& spool, const char* library) {
    Path folder = spool / "driver";
    create_directory(folder);
    for (const char* name : {"libcuda.so", "libcuda.so.1"})
        create_symlink(runtime_library().replace_filename(library), folder / name);
    return folder;
}

std::vector<std::string> environment_for(const Request& request, const Capture& outline, const Path& spool) {
    std::vector<std::string> variables{
        join({Spool::kVariable, spool.string()}, "="), join({ScratchDirectory::kVariable, spool.string()}, "="),
        join({bridge::kLibraryVariable, runtime_library().string()}, "="),
        "WARPWATCH_DATA=" + absolute(data_directory()).string(), "WARPWATCH_CACHE=" + cache_directory().string()};
    if (request.gpu) variables.push_back(visible_devices(*request.gpu));
    constexpr const char* kNvtxVariable = "NVTX_INJECTION64_PATH";
    if (!environment(kNvtxVariable)) variables.push_back(join({kNvtxVariable, runtime_library().string()}, "="));
    std::vector<Path> libraries;
    if (outline.origin == Origin::measured) {
        libraries.push_back(lay_out_driver(spool, "libwarpwatch_forward.so"));
        create_symlink(gpu::driver_path(), libraries.back() / forward::kDriverLink);
        variables.push_back(join({forward::kDriverVariable, gpu::driver_path().string()}, "="));
    } else if (outline.is_attached) {
        libraries.push_back(lay_out_driver(spool, "libwarpwatch_stand_in.so"));
        variables.push_back(join({forward::kDriverVariable, ""}, "="));
    }
    for (const Path& folder : request.flags.library_directories) libraries.push_back(absolute(folder));
    if (!libraries.empty()) variables.push_back(searching_first("LD_LIBRARY_PATH", libraries));
    if (outline.is_attached) {
        // A copy, since Python writes beside what it imports.
        std::filesystem::copy(data_directory() / "shims/python", spool / "python",
                              std::filesystem::copy_options::recursive);
        variables.push_back(searching_first("PYTHONPATH", {spool / "python"}));
    }
    return variables;
}

void warn_of_a_signal(int signal, const Capture& capture) {
    if (signal == 0) return;
    log::warn(say_n("program.signal", "the program was ended by signal {signal} ({name}); {count} launch is kept",
                    "the program was ended by signal {signal} ({name}); {count} launches are kept", signal,
                    strsignal(signal), capture.launches.size()));
}

void warn_of_an_empty_filter(const Request& request, const Capture& capture) {
    if (request.launch.kernel.empty() || !capture.launches.empty() || capture.unrecorded.empty()) return;
    std::vector<std::string> names;
    for (const Unrecorded& launch : capture.unrecorded) {
        if (std::ranges::count(names, launch.kernel) == 0) names.push_back(launch.kernel);
    }
    log::warn(say("program.kernel-not-launched",
                  "no launch of '{kernel}' was recorded. The program launched {kernels}.", request.launch.kernel,
                  list_of(names)));
}

}  // namespace

std::vector<std::string> open_spool(const Path& folder, const Request& request, Briefing briefing,
                                    const DebugBuild& debug) {
    briefing.request = request;
    briefing.outline.is_program = true;
    briefing.log_threshold = log::threshold();
    briefing.catalogues = absolute(data_directory() / "locale");
    briefing.language = readers_language().tag;
    Spool(folder).create(briefing, debug);
    return environment_for(request, briefing.outline, folder);
}

Capture run_program(const Request& request, std::vector<std::string> arguments, Briefing briefing,
                    const DebugBuild& debug) {
    const ScratchDirectory folder;
    std::vector<std::string> variables = open_spool(folder.path(), request, std::move(briefing), debug);
    const ExitStatus status = [&] {
        // A request to stop goes to the program, so that what was recorded can still be saved.
        const DeferredSignals deferred({SIGINT, SIGTERM, SIGHUP});
        return Process({.arguments = std::move(arguments),
                        .environment = std::move(variables),
                        .prints_to_stderr = request.stdout_is_taken})
            .wait();
    }();
    Capture capture = Spool(folder.path()).collect();
    capture.exit_status = static_cast<uint8_t>(status.code);
    warn_of_a_signal(status.signal, capture);
    warn_of_an_empty_filter(request, capture);
    return capture;
}

}  // namespace ww
