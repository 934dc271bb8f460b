#include "runtime/program.hpp"

#include <algorithm>
#include <cstdlib>

#include "base/catalogue.hpp"
#include "base/locations.hpp"
#include "base/log.hpp"

namespace ww::runtime {

Program::Program()
    : spool_(environment(Spool::kVariable).value_or("")),
      briefing_(spool_.briefing()),
      sink_(spool_, briefing_.outline),
      code_(briefing_.outline.sources),
      host_(briefing_.outline.sources, sink_) {
    log::set_threshold(briefing_.log_threshold);
    use_catalogues(briefing_.catalogues);
}

Program& Program::running() {
    static Program* const program = [] {
        // Registered before the program's own static objects are made, it runs after they are destroyed.
        std::atexit([] { running().host().at_exit(); });
        return make_client<Program>();
    }();
    return *program;
}

session::Session Program::open_session(session::Backend& backend) {
    return {backend,
            sink_,
            {.device = briefing_.outline.device,
             .sources = briefing_.outline.sources,
             .lesson = briefing_.lesson,
             .as_written = request().as_written,
             .only_kernel = request().launch.kernel,
             .keep = request().keep,
             .debug_build = [this] { return spool_.debug_build(); },
             .host = &host_}};
}

session::Call Program::make_call(const session::Kernel& kernel, const session::Function& function,
                                 const bridge::LaunchCall& call) const {
    session::Call made{.kernel = kernel,
                       .function = function,
                       .job = job_for(request(), *kernel.module, *kernel.code, kernel.files),
                       .stream = call.stream};
    made.job.shape = shape_of(call);
    made.job.cooperative = call.cooperative;
    for (size_t i = 0; i < kernel.code->parameters.size(); ++i) {
        const auto* bytes = static_cast<const std::byte*>(call.arguments[i]);
        made.job.arguments.push_back({.name = kernel.signature.parameters[i].name});
        made.parameters.emplace_back(bytes, bytes + kernel.code->parameters[i].bytes());
    }
    return made;
}

LaunchShape shape_of(const bridge::LaunchCall& call) {
    return {{call.grid[0], call.grid[1], call.grid[2]},
            {call.block[0], call.block[1], call.block[2]},
            static_cast<uint32_t>(std::min<size_t>(call.shared, UINT32_MAX))};
}

void fail_in(const session::Kernel& kernel, const Error& error) {
    fail(say("program.in-kernel", "in {kernel}: {cause}", kernel.signature.name, error.message()));
}

}  // namespace ww::runtime

extern "C" [[gnu::visibility("default")]] ww::bridge::HostWatcher* ww_host_watcher() {
    return &ww::runtime::Program::running().host();
}
