#pragma once

#include <mutex>
#include <set>
#include <span>
#include <thread>

#include "debug/host_lines.hpp"
#include "runtime/allocations.hpp"
#include "runtime/stream_order.hpp"
#include "session/host.hpp"
#include "session/sink.hpp"

namespace ww::runtime {

/// Follows a program's host code: the calls that failed unnoticed, and the results that it took too early. Its lock
/// is never held while a kernel runs.
class HostChecks final : public bridge::HostWatcher, public session::Host {
public:
    /// Both must outlive it. Finding a call's line takes milliseconds, so where that `would_disturb`, nothing is
    /// checked.
    HostChecks(const std::vector<SourceFile>& sources, session::Sink& sink, bool would_disturb)
        : sources_(sources), sink_(sink), would_disturb_(would_disturb) {}

    void begin(const bridge::HostSight& sight) override;
    void called(const bridge::HostCall& call) override;
    bridge::Span reads(bridge::Span memory) override;
    bridge::Span writes(bridge::Span memory) override;

    void tell_changes_to(std::function<void(const check::MemoryChange&)> listener) override;
    std::vector<SourceLine> call_stack() override;
    bool follows_reads() override;
    void kernel_printed() override;
    void kernel_ran(session::LaunchEffects effects) override;
    void kernel_faulted() override;

    /// The host has faulted, at one of those addresses.
    void crashed(std::span<const void* const> suspects);
    void at_exit();

private:
    /// Queued work that the host has yet to wait for.
    struct Pending {
        StreamOrder::Ticket ticket;
        session::LaunchEffects effects;
        std::string function;  ///< of a copy
        SourceLine line;
        bool prints = false;
    };

    std::vector<SourceLine> own_lines();
    SourceLine own_line();
    /// Between a launch and the runtime lies a stub, which has the kernel's own line.
    SourceLine launching_line();
    void tell(const check::MemoryChange& change) const;
    void tell_of_memory(const bridge::HostCall& call);
    void follow_work(bridge::HostCall call);
    void note_failure(const bridge::HostCall& call);
    void report_early_read(const Pending& pending, const session::LaunchEffects::Write& write, bridge::Span read);
    void publish_spans();

    const std::vector<SourceFile>& sources_;
    session::Sink& sink_;
    bool would_disturb_;
    std::mutex mutex_;
    bridge::HostSight sight_;
    std::function<void(const check::MemoryChange&)> listener_;
    debug::HostLines lines_;
    std::map<SourceLine, bool> has_launch_;
    Allocations allocations_;
    StreamOrder order_;
    int captures_ = 0;  ///< of graphs, whose work is not queued
    bool has_faulted_ = false;
    bool has_printed_ = false;  ///< in the launch that is being made
    bool has_noted_gap_ = false;

    std::map<std::thread::id, session::LaunchEffects> launching_;
    std::deque<Pending> pending_;
    std::map<uintptr_t, size_t> unwritten_;  ///< managed allocations that the host has not stored to
    std::set<std::pair<checks::Check, SourceLine>> reported_;
    /// The failures that a thread would learn of from cudaGetLastError().
    std::multimap<std::thread::id, std::pair<session::Sink::Entry, SourceLine>> unnoticed_;
    uint32_t failures_ = 0;
};

}  // namespace ww::runtime
