// The host's calls. host_waits.cpp has what it reads and writes between them.
#include "runtime/host_checks.hpp"

#include <algorithm>
#include <utility>

#include "capture/note.hpp"
#include "runtime/crash_watch.hpp"
#include "runtime/guard.hpp"
#include "source/launches.hpp"
#include "target/target.hpp"

namespace ww::runtime {
namespace {

using bridge::HostCall;
using check::MemoryChange;
using checks::Check;
using Memory = HostCall::Memory;

uint64_t number_of(const void* pointer) { return reinterpret_cast<uint64_t>(pointer); }

}  // namespace

void HostChecks::begin(const bridge::HostSight& sight) {
    guarded(mutex_, [&] {
        sight_ = sight;
        watch_for_crash(*this);
        const Message gap =
            would_disturb_ ? note("gap.overlapped") : (sight.sees_all_calls ? Message() : note("gap.calls-unseen"));
        sink_.add(checks::Results{
            .coverage = {{Check::api_errors, !would_disturb_, gap}, {Check::host_sync, gap.empty(), gap}}});
    });
}

void HostChecks::tell_changes_to(std::function<void(const MemoryChange&)> listener) {
    guarded(mutex_, [&] { listener_ = std::move(listener); });
}

void HostChecks::tell(const MemoryChange& change) const {
    if (listener_) listener_(change);
}

std::vector<SourceLine> HostChecks::own_lines() {
    std::vector<SourceLine> own;
    for (const auto& [file, number] : lines_.call_stack()) {
        if (const auto source = source_at(file, sources_); source && number > 0) own.push_back({*source, number});
    }
    return own;
}

SourceLine HostChecks::own_line() {
    const std::vector<SourceLine> lines = own_lines();
    return lines.empty() ? SourceLine{} : lines.front();
}

SourceLine HostChecks::launching_line() {
    const std::vector<SourceLine> lines = own_lines();
    for (const SourceLine line : lines) {
        const auto [known, is_new] = has_launch_.try_emplace(line);
        if (is_new)
            known->second = source::contains(source::Index(sources_[line.file].text).tokens_on(line.line), "<<<");
        if (known->second) return line;
    }
    return lines.empty() ? SourceLine{} : lines.front();
}

std::vector<SourceLine> HostChecks::call_stack() {
    return guarded(mutex_, [&] { return own_lines(); });
}

void HostChecks::kernel_faulted() {
    guarded(mutex_, [&] {
        has_faulted_ = true;
        pending_.clear();
        publish_spans();
    });
}

void HostChecks::crashed(std::span<const void* const> suspects) {
    const auto is_devices = [&](const void* address) { return allocations_.memory_at(address) == Memory::device; };
    // If the lock is held, the fault may be our own.
    if (!std::unique_lock(mutex_, std::try_to_lock)) return;
    guarded(mutex_, [&] {
        if (std::ranges::any_of(suspects, is_devices))
            sink_.add(checks::Results{
                {{.check = Check::api_errors, .what = note("host.device-memory"), .line = own_line()}}});
    });
}

void HostChecks::tell_of_memory(const HostCall& call) {
    using Change = MemoryChange::Kind;
    const uint64_t to = number_of(call.to);
    if (call.kind == bridge::CallKind::allocate) {
        const bool is_managed = call.memory == Memory::managed && sight_.writes != nullptr;
        tell({.kind = Change::allocated, .address = to, .bytes = call.bytes, .is_managed = is_managed});
        if (is_managed) unwritten_[to] = call.bytes;
        if (call.memory != Memory::device && !is_managed)
            tell({.kind = Change::written, .address = to, .bytes = call.bytes});
        if (call.memory != Memory::device && sight_.reads == nullptr && !std::exchange(has_noted_gap_, true))
            sink_.add(checks::Results{.coverage = {{Check::host_sync, true, note("gap.reads-unseen")}}});
    }
    if (call.kind == bridge::CallKind::release) {
        tell({.kind = Change::released, .address = to});
        unwritten_.erase(to);
    }
    if (call.kind == bridge::CallKind::reset) {
        tell({.kind = Change::reset});
        unwritten_.clear();
    }
    if (call.writes_unseen || !sight_.sees_all_calls) tell({.kind = Change::anything});
    if ((call.kind != bridge::CallKind::copy && call.kind != bridge::CallKind::fill) || call.bytes == 0) return;
    const auto change = [&](Change kind, uint64_t address) {
        const bool is_partial = !allocations_.is_whole(kind == Change::written ? call.to : call.from, call.bytes);
        return MemoryChange{kind,       address,
                            call.bytes, call.rows,
                            call.pitch, number_of(call.from),
                            call.name,  is_partial ? own_line() : SourceLine{}};
    };
    if (allocations_.memory_at(call.from) && allocations_.memory_at(call.to) != Memory::device)
        tell(change(Change::read, number_of(call.from)));
    if (allocations_.memory_at(call.to)) tell(change(Change::written, to));
}

void HostChecks::note_failure(const HostCall& call) {
    constexpr uint32_t kMostFailures = 256;
    if (call.kind == bridge::CallKind::launch || call.kind == bridge::CallKind::look || failures_ == kMostFailures)
        return;
    const SourceLine line = own_line();
    if (!line.known() || reported_.contains({Check::api_errors, line})) return;
    ++failures_;
    if (!source::discards_result(source::Index(sources_[line.file].text), line.line, call.name)) {
        reported_.emplace(Check::api_errors, line);
        return;
    }
    // What is not given back changes no result either.
    const bool is_harmless = call.kind == bridge::CallKind::hint || call.kind == bridge::CallKind::release;
    const session::Sink::Entry entry =
        sink_.add_for_now({.check = Check::api_errors,
                           .what = is_harmless ? note("call.hint-failed", call.name, call.error)
                                               : note("call.failed", call.name, call.error),
                           .cause = allocations_.why_failed(call),
                           .line = line});
    reported_.emplace(Check::api_errors, line);
    unnoticed_.emplace(std::this_thread::get_id(), std::pair(entry, line));
}

void HostChecks::called(const HostCall& call) {
    using Result = HostCall::Result;
    if (would_disturb_) return;
    guarded(mutex_, [&] {
        if (call.kind == bridge::CallKind::look && call.result != Result::success) {
            const auto [first, end] = unnoticed_.equal_range(std::this_thread::get_id());
            for (auto failure = first; failure != end; ++failure) {
                sink_.withdraw(failure->second.first);
                reported_.erase({Check::api_errors, failure->second.second});
            }
            unnoticed_.erase(first, end);
        }
        if (call.result == Result::kernel_fault && !std::exchange(has_faulted_, true)) {
            pending_.clear();
            sink_.add(checks::Results{{{.check = Check::faults,
                                        .what = note("stop.unrecorded", call.name, call.error),
                                        .line = own_line()}}});
        }
        if (call.result == Result::failure && !has_faulted_) note_failure(call);
        if (call.kind == bridge::CallKind::end_capture) captures_ = std::max(captures_ - 1, 0);
        if (call.result == Result::success) {
            if (call.kind == bridge::CallKind::begin_capture) ++captures_;
            if (call.kind == bridge::CallKind::reset) has_faulted_ = false;
            if (captures_ == 0) tell_of_memory(call);
            allocations_.follow(call);
            follow_work(call);
        }
        publish_spans();
    });
}

}  // namespace ww::runtime
