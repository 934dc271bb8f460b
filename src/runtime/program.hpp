#pragma once

#include "../../shims/bridge.hpp"
#include "runtime/activity_log.hpp"
#include "runtime/guard.hpp"
#include "runtime/host_checks.hpp"
#include "runtime/spool_sink.hpp"
#include "session/session.hpp"

namespace ww::runtime {

/// The program that has loaded us, as a Session's client on either backend needs it.
class Program {
public:
    /// Reads the spool, and speaks from then on as warpwatch was told to.
    explicit Program(const Path& spool);
    /// The one that this process is. At first its spool is the one that the environment names.
    static Program& running();
    /// Puts a new one at the same address.
    static void restart(const Path& spool) noexcept;

    const Request& request() const { return briefing_.request; }
    HostChecks& host() { return host_; }
    ActivityLog& activity() { return activity_; }
    SpoolSink& sink() { return sink_; }
    const Spool& spool() const { return spool_; }
    const Capture& outline() const { return briefing_.outline; }
    std::unique_ptr<session::Session> open_session(session::Backend& backend);
    session::Call make_call(const session::Kernel& kernel, const session::Function& function,
                            const bridge::LaunchCall& call) const;

    /// For --stop-after.
    bool has_recorded_enough() const { return sink_.launches() >= request().stop_after.value_or(UINT32_MAX); }
    [[noreturn]] void stop() const;

private:
    Spool spool_;
    Briefing briefing_;
    SpoolSink sink_;
    ActivityLog activity_;
    HostChecks host_;
};

LaunchShape shape_of(const session::Kernel& kernel, const bridge::LaunchCall& call);

/// Throws `error`, which a launch cannot go on from, with the kernel's name.
[[noreturn]] void fail_in(const session::Kernel& kernel, const Error& error);

/// Where each of the variables that are in `space` lies, one after another.
std::vector<bridge::Place> lay_out(const std::vector<ptx::Variable>& variables, ptx::Space space);

}  // namespace ww::runtime
