#include "runtime/program.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/catalogue.hpp"
#include "base/locations.hpp"
#include "base/log.hpp"
#include "base/numbers.hpp"
#include "kernel/legality.hpp"
#include "runtime/descriptions.hpp"

namespace ww::runtime {
namespace {

/// Never destroyed, since static destructors may call CUDA.
std::optional<Program>& the_program() {
    static auto& program = *new std::optional<Program>;
    return program;
}

}  // namespace

Program::Program(const Path& spool)
    : spool_(spool),
      briefing_(spool_.briefing()),
      sink_(spool_, briefing_.outline),
      activity_(sink_.deeds(), briefing_.outline.origin == Origin::simulated, briefing_.request),
      host_(briefing_.outline.sources, sink_,
            briefing_.request.overlap && briefing_.outline.origin == Origin::measured) {
    log::set_threshold(briefing_.log_threshold);
    if (const Language* language = find_language(briefing_.language)) use_language(*language, briefing_.catalogues);
}

Program& Program::running() {
    static Program& program = []() -> Program& {
        // Registered before the program's own static objects are made, it runs after they are destroyed.
        std::atexit([] { running().host().at_exit(); });
        if (!the_program()) restart(environment(Spool::kVariable).value_or(""));
        return the_program().value();  // NOLINT(bugprone-unchecked-optional-access)
    }();
    return program;
}

void Program::restart(const Path& spool) noexcept {
    try {
        the_program().emplace(spool);
    } catch (const std::exception& error) {
        give_up(error);
    }
}

std::unique_ptr<session::Session> Program::open_session(session::Backend& backend) {
    // A loop of one kernel must reach --stop-after too, and a timeline wants every launch that it can have.
    const uint32_t usual_keep =
        request().overlap ? UINT32_MAX : std::max(request().keep, request().stop_after.value_or(0));
    return std::make_unique<session::Session>(
        backend, sink_,
        session::Terms{.device = briefing_.outline.device,
                       .sources = briefing_.outline.sources,
                       .lesson = briefing_.lesson,
                       .as_written = request().as_written,
                       .only_kernel = request().launch.kernel,
                       .keep = request().keep == Request().keep ? usual_keep : request().keep,
                       .skip = request().skip,
                       .is_attached = outline().is_attached,
                       .debug_build = [this] { return spool_.debug_build(); },
                       .host = outline().is_attached ? nullptr : &host_});
}

session::Call Program::make_call(const session::Kernel& kernel, const session::Function& function,
                                 const bridge::LaunchCall& call) const {
    session::Call made{.kernel = kernel,
                       .function = function,
                       .job = job_for(request(), *kernel.module, *kernel.code, kernel.files),
                       .stream = call.stream};
    made.job.shape = shape_of(kernel, call);
    made.job.cooperative = call.cooperative;
    for (size_t i = 0; i < kernel.code->parameters.size(); ++i) {
        const auto* bytes = static_cast<const std::byte*>(call.arguments[i]);
        made.job.arguments.push_back({.name = kernel.signature.parameters[i].name});
        made.parameters.emplace_back(bytes, bytes + kernel.code->parameters[i].bytes());
    }
    describe(made);
    return made;
}

void Program::stop() const {
    std::fflush(nullptr);
    log::info(
        say_n("program.stopped-after", "the program is ended after {count} recorded launch, as --stop-after asks",
              "the program is ended after {count} recorded launches, as --stop-after asks", sink_.launches()));
    std::_Exit(0);
}

LaunchShape shape_of(const session::Kernel& kernel, const bridge::LaunchCall& call) {
    const auto extent = [](const std::array<uint32_t, 3>& sizes) { return Dim3{sizes[0], sizes[1], sizes[2]}; };
    return with_own_cluster(
        {extent(call.grid), extent(call.block), static_cast<uint32_t>(std::min<size_t>(call.shared, UINT32_MAX)),
         extent(call.cluster)},
        *kernel.code);
}

std::vector<bridge::Place> lay_out(const std::vector<ptx::Variable>& variables, ptx::Space space) {
    std::vector<bridge::Place> places;
    size_t end = 0;
    for (const ptx::Variable& variable : variables) {
        if (variable.space != space) continue;
        places.push_back({round_up<size_t>(end, variable.alignment), variable.bytes()});
        end = places.back().offset + places.back().bytes;
    }
    return places;
}

void fail_in(const session::Kernel& kernel, const Error& error) {
    fail(say("program.in-kernel", "in {kernel}: {cause}", kernel.signature.name, error.message()));
}

}  // namespace ww::runtime

extern "C" [[gnu::visibility("default")]] ww::bridge::HostWatcher* ww_host_watcher() {
    return &ww::runtime::Program::running().host();
}
