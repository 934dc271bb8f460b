// What the host reads and writes between its calls, and whether it has waited for that.
#include <algorithm>
#include <atomic>

#include "capture/note.hpp"
#include "check/atlas.hpp"
#include "runtime/guard.hpp"
#include "runtime/host_checks.hpp"

namespace ww::runtime {
namespace {

using session::LaunchEffects;

/// The memory around some bytes in which nothing is watched, found by leaving out all that is.
class Clearing {
public:
    explicit Clearing(bridge::Span used)
        : from_(reinterpret_cast<uintptr_t>(used.start)), end_(from_ + used.bytes) {}

    /// False if those bytes are among the used.
    bool leave_out(uintptr_t start, size_t bytes) {
        if (start + bytes <= from_) low_ = std::max(low_, start + bytes);
        if (start >= end_) high_ = std::min(high_, start);
        return start + bytes <= from_ || start >= end_;
    }

    // NOLINTNEXTLINE(performance-no-int-to-ptr): only compared with
    bridge::Span span() const { return {reinterpret_cast<void*>(low_), high_ - low_}; }

private:
    uintptr_t from_;
    uintptr_t end_;
    uintptr_t low_ = 0;
    uintptr_t high_ = UINTPTR_MAX;
};

void publish(bridge::Watched* watched, uintptr_t from, uintptr_t end) {
    if (watched == nullptr) return;
    std::atomic_ref(watched->start) = from;
    std::atomic_ref(watched->bytes) = end > from ? end - from : 0;
    ++std::atomic_ref(watched->version);
}

}  // namespace

bool HostChecks::follows_reads() {
    return guarded(mutex_, [&] { return sight_.reads != nullptr; });
}

void HostChecks::kernel_printed() {
    guarded(mutex_, [&] { has_printed_ = true; });
}

void HostChecks::kernel_ran(LaunchEffects effects) {
    guarded(mutex_, [&] {
        std::erase_if(effects.writes, [&](const LaunchEffects::Write& write) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): only looked up
            return allocations_.memory_at(reinterpret_cast<void*>(write.extent.offset)) ==
                   Allocations::Memory::device;
        });
        launching_[std::this_thread::get_id()] = std::move(effects);
    });
}

void HostChecks::follow_work(bridge::HostCall call) {
    constexpr size_t kMostPending = 64;
    const auto target = allocations_.memory_at(call.to);
    const bool is_copy = call.kind == bridge::CallKind::copy;
    // A copy to the host's own memory waits. After a callback, the program may know how far the stream has come.
    if (call.kind == bridge::CallKind::callback || (is_copy && !target && call.to != nullptr))
        call.wait = bridge::HostCall::Wait::stream;
    Pending work{order_.follow(call)};
    const auto launched = launching_.extract(std::this_thread::get_id());
    if (call.kind == bridge::CallKind::launch && launched) {
        work.effects = std::move(launched.mapped());
        work.prints = has_printed_;
    } else if (is_copy && captures_ == 0 && target && target != Allocations::Memory::device &&
               sight_.reads != nullptr) {
        work.effects.writes = {{{reinterpret_cast<uint64_t>(call.to), call.bytes}}};
        work.function = call.name;
    }
    if (launched) has_printed_ = false;
    if ((work.prints || !work.effects.writes.empty()) && !order_.has_waited_for(work.ticket) &&
        sight_.sees_all_calls) {
        work.line = work.function.empty() ? launching_line() : own_line();
        pending_.push_back(std::move(work));
    }
    std::erase_if(pending_, [&](const Pending& one) { return order_.has_waited_for(one.ticket); });
    if (pending_.size() > kMostPending) pending_.pop_front();
}

void HostChecks::publish_spans() {
    uintptr_t from = UINTPTR_MAX;
    uintptr_t end = 0;
    for (const Pending& pending : pending_) {
        for (const LaunchEffects::Write& write : pending.effects.writes) {
            from = std::min(from, write.extent.offset);
            end = std::max(end, write.extent.offset + write.extent.bytes);
        }
    }
    publish(sight_.reads, from, end);
    if (unwritten_.empty()) return publish(sight_.writes, 0, 0);
    publish(sight_.writes, unwritten_.begin()->first, unwritten_.rbegin()->first + unwritten_.rbegin()->second);
}

void HostChecks::report_early_read(const Pending& pending, const LaunchEffects::Write& write, bridge::Span read) {
    checks::Incident incident = pending.effects.launch;
    incident.check = checks::Check::host_sync;
    incident.line = own_line();
    incident.other_line = pending.line;
    if (!reported_.emplace(incident.check, incident.line).second) return;
    incident.what = pending.function.empty() ? note("wait.read-of-kernel", incident.kernel)
                                             : note("wait.read-of-copy", pending.function);
    if (order_.has_waited_since(pending.ticket)) incident.cause = note("wait.other-stream");
    const uint64_t from = std::max(reinterpret_cast<uint64_t>(read.start), write.extent.offset);
    incident.extents = {{from, std::min(reinterpret_cast<uint64_t>(read.start) + read.bytes,
                                        write.extent.offset + write.extent.bytes) -
                                   from}};
    check::place_in(incident, pending.effects.array_at ? pending.effects.array_at(from, 1) : values::Array{});
    sink_.add(checks::Results{{std::move(incident)}});
}

bridge::Span HostChecks::reads(bridge::Span memory) {
    return guarded(mutex_, [&] {
        Clearing clearing(memory);
        for (const Pending& pending : pending_) {
            for (const LaunchEffects::Write& write : pending.effects.writes) {
                if (clearing.leave_out(write.extent.offset, write.extent.bytes)) continue;
                report_early_read(pending, write, memory);
                // One wait mends them all, and the program should not be slowed by each.
                for (Pending& each : pending_) each.effects.writes.clear();
                publish_spans();
                return bridge::Span{};
            }
        }
        return clearing.span();
    });
}

bridge::Span HostChecks::writes(bridge::Span memory) {
    return guarded(mutex_, [&] {
        Clearing clearing(memory);
        // A store to any of an allocation counts for all of it, so that the host is slowed only once.
        const size_t written = std::erase_if(unwritten_, [&](const auto& entry) {
            if (clearing.leave_out(entry.first, entry.second)) return false;
            tell({.kind = check::MemoryChange::Kind::touched, .address = entry.first});
            return true;
        });
        if (written > 0) publish_spans();
        return clearing.span();
    });
}

void HostChecks::at_exit() {
    guarded(mutex_, [&] {
        const auto printer =
            std::find_if(pending_.rbegin(), pending_.rend(), [](const Pending& one) { return one.prints; });
        if (printer == pending_.rend()) return;
        checks::Incident incident = printer->effects.launch;
        incident.check = checks::Check::host_sync;
        incident.what = note("wait.exit", incident.kernel);
        incident.line = printer->line;
        sink_.add(checks::Results{{std::move(incident)}});
    });
}

}  // namespace ww::runtime
