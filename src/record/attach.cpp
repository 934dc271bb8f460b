#include "record/attach.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/locations.hpp"
#include "base/log.hpp"
#include "capture/note.hpp"
#include "record/program_process.hpp"
#include "target/executable.hpp"

namespace ww {
namespace {

void refuse_options_for_sources(const Request& request) {
    Request usual{.target = request.target, .launch = {.kernel = request.launch.kernel}};
    Request given = usual;
    given.launch = request.launch;
    given.sources = request.sources;
    given.flags = {.library_directories = request.flags.library_directories,
                   .defines = request.flags.defines,
                   .others = request.flags.others};
    given.as_written = request.as_written;
    given.alone = request.alone;
    if (!request.sources.empty())
        reject(say("attach.arguments",
                   "{file} is run as it is, so it takes no other sources. Its own arguments go after --.",
                   request.target));
    if (options_for(given) != options_for(usual) || !request.saves.empty() || !request.expectations.empty())
        reject(say(
            "attach.options",
            "{file} is run as it is, so it cannot be compiled or launched in another way. Leave out the options "
            "for that, or give its source.",
            request.target));
}

void warn_of_missing_lines(const Capture& capture) {
    std::vector<std::string> said;
    for (const Launch& launch : capture.launches) {
        for (const Message& remark : launch.notes) {
            const bool is_of_lines = remark.id() == "note.no-lines" || remark.id() == "note.no-source" ||
                                     remark.id() == "note.newer-source";
            if (!is_of_lines || std::ranges::count(said, remark.id()) > 0) continue;
            said.push_back(remark.id());
            log::warn(remark);
        }
    }
}

Briefing briefing_for(const Request& request, Capture outline) {
    refuse_options_for_sources(request);
    outline.is_attached = true;
    outline.checks.coverage = {{checks::Check::api_errors, false, note("gap.attached")},
                               {checks::Check::host_sync, false, note("gap.attached")}};
    return {.outline = std::move(outline)};
}

/// `arguments` come before the program's own.
Capture follow(const Request& request, std::vector<std::string> arguments, Capture outline) {
    arguments.insert(arguments.end(), request.program_arguments.begin(), request.program_arguments.end());
    Capture capture = run_program(request, std::move(arguments), briefing_for(request, std::move(outline)),
                                  {.problem = note("values.attached")});
    warn_of_missing_lines(capture);
    const auto has_no_ptx = [](const Unrecorded& launch) { return launch.reason.id() == "skipped.no-ptx"; };
    if (capture.launches.empty() && std::ranges::any_of(capture.unrecorded, has_no_ptx))
        log::info(say("attach.no-ptx",
                      "no kernel had PTX for this GPU. For one of your own, nvcc's -lineinfo puts it in."));
    if (!capture.launches.empty() || !capture.unrecorded.empty() || capture.exit_status != 0) return capture;
    log::warn(
        say("attach.nothing",
            "no launch was seen. A process is not followed if it replaces LD_LIBRARY_PATH, opens the driver by its "
            "full path, or runs in a container or as another user."));
    if (capture.origin == Origin::simulated)
        log::info(say("attach.torch-on-host",
                      "without a GPU, PyTorch's own operations run on the host and launch nothing"));
    return capture;
}

}  // namespace

Capture record_executable(const Request& request, Capture outline) {
    return follow(request, {Path(request.target).has_parent_path() ? request.target : "./" + request.target},
                  std::move(outline));
}

Capture record_script(const Request& request, Capture outline) {
    const Path named = request.python.empty() ? "python3" : request.python;
    const std::optional<Path> python = named.has_parent_path() ? named : find_program(named);
    if (!python || !is_executable(*python))
        reject(say("attach.no-python", "there is no interpreter '{name}'. Name one with --python.", named));
    return follow(request, {*python, "--", request.target}, std::move(outline));
}

std::vector<std::string> invite_interpreter(const Path& folder, const Request& request, Capture outline) {
    return open_spool(folder, request, briefing_for(request, std::move(outline)),
                      {.problem = note("values.attached")});
}

void refuse_without_gpu(const Request& request, const Message& cause) {
    const std::vector<Path> sources = sources_of_executable(request.target);
    Request simulated{.target = sources.empty() ? "SOURCE.cu" : sources[0].string(),
                      .program_arguments = request.program_arguments};
    if (sources.size() > 1) simulated.sources.assign(sources.begin() + 1, sources.end());
    fail(say("attach.needs-gpu",
             "{file} is already built, and so runs only on a GPU, but {cause}. The simulator can run its source:\n "
             " {command}",
             request.target, cause, command_for(simulated)));
}

}  // namespace ww
