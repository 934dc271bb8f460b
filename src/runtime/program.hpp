#pragma once

#include "../../shims/bridge.hpp"
#include "runtime/device_code.hpp"
#include "runtime/guard.hpp"
#include "runtime/host_checks.hpp"
#include "runtime/spool_sink.hpp"
#include "session/session.hpp"

namespace ww::runtime {

/// The program that has loaded us, as a Session's client on either backend needs it.
class Program {
public:
    /// Reads the spool that the environment names, and speaks from then on as warpwatch was told to.
    Program();
    /// The one that this process is.
    static Program& running();

    const Request& request() const { return briefing_.request; }
    DeviceCode& code() { return code_; }
    HostChecks& host() { return host_; }
    session::Session open_session(session::Backend& backend);
    session::Call make_call(const session::Kernel& kernel, const session::Function& function,
                            const bridge::LaunchCall& call) const;

    /// For --stop-after.
    bool has_recorded_enough() const { return sink_.launches() >= request().stop_after.value_or(UINT32_MAX); }
    [[noreturn]] void stop() const;

private:
    Spool spool_;
    Briefing briefing_;
    SpoolSink sink_;
    DeviceCode code_;
    HostChecks host_;
};

LaunchShape shape_of(const session::Kernel& kernel, const bridge::LaunchCall& call);

/// Throws `error`, which a launch cannot go on from, with the kernel's name.
[[noreturn]] void fail_in(const session::Kernel& kernel, const Error& error);

/// The part of a bridge interface that both backends implement alike.
template <class Interface>
class Client : public Interface {
public:
    void add_module(const void* module, const void* image) override {
        guarded(mutex, [&] { program.code().add_module(module, image); });
    }

    void add_kernel(const void* module, const void* function, const char* name) override {
        guarded(mutex, [&] { program.code().add_kernel(module, function, name); });
    }

protected:
    std::mutex mutex;
    Program& program = Program::running();
};

}  // namespace ww::runtime
