#include "record/program.hpp"

#include <optional>

#include "base/error.hpp"
#include "compile/nvcc.hpp"
#include "record/debug_builder.hpp"
#include "record/program_process.hpp"
#include "record/solve_call.hpp"

namespace ww {
namespace {

void refuse_foreign_options(const Request& request, const Target& target) {
    const LaunchOptions& launch = request.launch;
    const std::string& name = target.sources.files[0].name;
    if (!launch.grid.empty() || !launch.block.empty() || !launch.shared.empty() || !launch.cover.empty() ||
        !launch.cluster.empty()) {
        reject(say("program.own-shapes",
                   "{file} makes its own launches, so their shape cannot be set here. Change it in the source, or "
                   "with -D. --alone launches one kernel by itself.",
                   name));
    }
    if (target.kind == Target::Kind::program && (!request.expectations.empty() || !request.tolerance.empty())) {
        reject(say(
            "program.own-outputs",
            "{file} has a main(), so its buffers have no names for --expect. Give the kernel alone, or behind a "
            "solve(). Or compare in main(): a program's own exit status passes through.",
            name));
    }
    if (target.kind == Target::Kind::program &&
        (!launch.n.empty() || !launch.arguments.empty() || !request.saves.empty())) {
        reject(say("program.own-arguments",
                   "{file} has a main(), so --n, --arg and --save do not apply. Its own arguments go after --, and "
                   "--alone launches one kernel by itself.",
                   name));
    }
}

Path build_in(const ScratchDirectory& folder, const Request& request, const Target& target,
              const Capture& outline) {
    Path executable = folder / ("./" + target.sources.files[0].path.stem().string());
    write_file(executable, compile::build_program(target.sources,
                                                  {{outline.device.architecture, request.as_written, request.flags},
                                                   outline.origin == Origin::simulated,
                                                   target.kind == Target::Kind::solution}));
    permissions(executable, std::filesystem::perms::owner_all);
    return executable;
}

}  // namespace

Capture record_program(const Request& request, const Target& target, Capture outline) {
    refuse_foreign_options(request, target);
    std::optional<SolveCall> solve;
    if (target.kind == Target::Kind::solution) solve.emplace(request, target, outline);

    DebugBuilder debug(request, target, outline.device);
    const ScratchDirectory built;
    std::vector<std::string> arguments = solve ? std::vector<std::string>{} : request.program_arguments;
    arguments.insert(arguments.begin(), build_in(built, request, target, outline));
    if (solve) arguments.push_back(solve->hand_over());

    Capture capture = run_program(request, std::move(arguments),
                                  {.outline = std::move(outline), .lesson = target.header.lesson}, debug.take());
    if (solve) solve->conclude(capture);
    return capture;
}

}  // namespace ww
