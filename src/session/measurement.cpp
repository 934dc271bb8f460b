#include "session/measurement.hpp"

#include <algorithm>
#include <iterator>

#include "capture/note.hpp"
#include "session/effects.hpp"
#include "session/obstacles.hpp"

namespace ww::session {
namespace {

/// Past this, a slow kernel gets no more runs than a median needs.
constexpr auto kRepeatBudget = std::chrono::seconds(2);
constexpr size_t kFewestRuns = 3;
/// A kernel that has been seen to end is not stuck until it takes this many times as long: ten times the worst cost
/// of probes in docs/measuring.md.
constexpr double kWorstSlowdown = 50;
/// A kernel that may be waiting for its program holds that up for one part in this many of the timeout.
constexpr double kPatienceParts = 10;

}  // namespace

Measurement::Measurement(Backend& backend, Call call) : backend_(backend), call_(std::move(call)) {
    std::ranges::copy(call_.function.variables(), std::back_inserter(call_.memory));
    if (const auto obstacle = obstacle_to_probing(call_)) fail(*obstacle);
    why_only_once_ = obstacle_to_repeating(call_, backend);
    if (!why_only_once_) checkpoint_ = std::make_unique<Checkpoint>(backend, call_);
}

Nanoseconds Measurement::run_first(const std::function<Nanoseconds()>& run) {
    const bool may_wait = !has_run_ && may_wait_for_program(call_);
    const auto timeout = call_.job.timeout;
    if (may_wait) call_.job.timeout /= kPatienceParts;
    try {
        const Nanoseconds time = run();
        call_.job.timeout = timeout;
        has_run_ = true;
        return time;
    } catch (const KernelTimeout&) {
        if (!may_wait) throw;
        throw LeftRunning(note("skipped.waiting", Brief{call_.job.timeout.count()}));
    }
}

Timing Measurement::repeat(const std::function<Nanoseconds()>& run) const {
    const auto deadline = std::chrono::steady_clock::now() + kRepeatBudget;
    Timing timing;
    while (timing.runs.size() < call_.job.repeats &&
           (timing.runs.size() < kFewestRuns || std::chrono::steady_clock::now() < deadline))
        timing.runs.push_back(run());
    return timing;
}

Timing Measurement::time_plain() {
    if (!checkpoint_) return {};
    const auto run = [&] {
        checkpoint_->restore();
        return backend_.launch(call_);
    };
    plain_time_ = run_first(run);
    if (may_print(call_.kernel)) {
        backend_.synchronize();  // which is when the driver writes it out
        silence_.emplace(DivertedStdout::To::nowhere);
    }
    const std::chrono::duration<double, std::nano> patience(kWorstSlowdown * plain_time_.count);
    call_.job.timeout = std::max<std::chrono::duration<double>>(call_.job.timeout, patience);
    return repeat(run);
}

Launch Measurement::trace() {
    const std::unique_ptr<Tracer> tracer = backend_.trace(call_, plain_time_);
    const auto run = [&] {
        tracer->arm();
        if (checkpoint_) checkpoint_->restore();
        return tracer->run();
    };
    Timing time{{run_first(run)}};
    if (checkpoint_) {
        // That was the warm-up, which also shows how many events there are.
        while (tracer->thin_out()) run();
        time = repeat(run);
    }
    if (silence_) backend_.synchronize();
    Launch launch = tracer->take();
    launch.probed_time = std::move(time);
    if (why_only_once_) launch.notes.push_back(note("note.run-once", *why_only_once_));
    return launch;
}

bool Measurement::undo() {
    if (!checkpoint_) return !has_run_;
    checkpoint_->restore();
    backend_.synchronize();
    return true;
}

}  // namespace ww::session
