#include "session/session.hpp"

#include "base/signals.hpp"
#include "kernel/legality.hpp"
#include "session/measurement.hpp"
#include "session/survey.hpp"

namespace ww::session {
namespace {

using Cause = Unrecorded::Cause;

/// Warp instructions, which take about a quarter of a second. A GEMM's block can have two million.
constexpr uint64_t kSurveyOfGpu = 8'000'000;

Launch trace_exactly(Backend& backend, const Call& call) {
    const std::unique_ptr<Tracer> tracer = backend.trace(call, {});
    tracer->arm();
    tracer->run();
    return tracer->take();
}

}  // namespace

bool Session::wants(const Kernel& kernel, const Likeness& launch) {
    return !has_faulted_ && ledger_.wants(kernel, launch);
}

Nanoseconds Session::launch(const Call& call) {
    const LaunchShape& shape = call.job.shape;
    try {
        backend_.synchronize();
        check(call);
        const Likeness likeness = likeness_of(call);
        const bool is_wanted = wants(call.kernel, likeness);
        const Nanoseconds time = run_checked(call, is_wanted);
        if (!is_wanted) ledger_.count(call.kernel, likeness);
        return time;
    } catch (const Refusal&) {
        throw;
    } catch (const Declined&) {
        throw;
    } catch (const LeftRunning& left) {
        ledger_.explain(call.kernel, shape, Cause::skipped, left.message());
        throw;
    } catch (const KernelFault& fault) {
        has_faulted_ = true;
        const Cause cause = fault.kind == KernelFault::Kind::bad_address ? Cause::bad_address : Cause::fault;
        ledger_.explain(call.kernel, shape, cause, fault.message(), fault.line);
        throw;
    } catch (const Error& error) {
        ledger_.explain(call.kernel, shape, stop_requested() ? Cause::skipped : Cause::fault, error.message());
        throw;
    }
}

void Session::ran_elsewhere(const Kernel& kernel, const Likeness& launch, const Message& reason) {
    if (has_faulted_) return;
    checks_.missed(kernel, launch);
    if (reason.empty()) {
        ledger_.count(kernel, launch);
    } else {
        ledger_.explain(kernel, launch.shape, Cause::skipped, reason);
    }
}

void Session::was_refused(const Kernel& kernel, const LaunchShape& shape, const Message& reason) {
    if (has_faulted_) return;
    ledger_.explain(kernel, shape, Cause::invalid, shape_problem(ledger_.terms().device, shape).value_or(reason));
}

void Session::check(const Call& call) const {
    using Limit = Refusal::Limit;
    const Device& device = backend_.device();
    const LaunchShape& shape = call.job.shape;
    const Resources resources = call.function.resources();
    if (const auto problem = shape_problem(device, shape)) throw Refusal(Limit::shape, *problem);
    if (const auto problem =
            launch_problem(device, shape, *call.kernel.code, resources, call.function.shared_limit()))
        throw Refusal(occupancy(device, shape, resources).by_registers == 0 ? Limit::registers : Limit::other,
                      *problem);
    if (call.job.cooperative) {
        if (const auto problem = cooperative_problem(device, shape, call.function.blocks_per_sm(shape)))
            throw Refusal(Limit::resident_blocks, *problem);
    }
    // Probes see every warp, and nobody wants a launch of warpwatch's own that leaves no capture.
    if (call.owner == Owner::warpwatch && !backend_.is_exact()) {
        if (const auto problem = capacity_problem(shape)) throw Refusal(Limit::other, *problem);
    }
}

Promise Session::promise(const Call& call, Sink::Entry entry, uint64_t bytes) {
    Promise promised{ledger_.ordinal(), scalars_of(call)};
    checks_.missed(call.kernel, likeness_of(call));
    ledger_.promise(call, entry, bytes);
    return promised;
}

Nanoseconds Session::run_checked(const Call& call, bool is_recorded) {
    const auto checks = std::make_unique<Checks::Turn>(checks_, call, ledger_.ordinal());
    try {
        if (is_recorded) return record(call, *checks);
        const Nanoseconds time = backend_.launch(call);
        checks->conclude();
        return time;
    } catch (const KernelFault& fault) {
        throw checks->conclude(fault);
    }
}

Nanoseconds Session::record(const Call& call, Checks::Turn& checks) {
    std::future<void> second_run = values_.before(call);
    Workload workload;
    if (!backend_.is_exact()) workload = survey(backend_, call, sim::profile_like(backend_.device()), kSurveyOfGpu);
    std::optional<Launch> launch = backend_.is_exact() ? trace_exactly(backend_, call) : measure(call);
    if (!launch) {
        checks.conclude();
        return {};
    }
    if (second_run.valid()) second_run.get();
    launch->values = values_.after(call, *launch);
    launch->guesses = call.job.guesses;
    if (!backend_.is_exact()) launch->workload = std::move(workload);
    launch->checks = checks.conclude(*launch);
    const Nanoseconds time = launch->plain_time.known() ? launch->plain_time.median() : Nanoseconds{};
    ledger_.keep(call, std::move(*launch), backend_.device());
    return time;
}

std::optional<Launch> Session::measure(const Call& call) {
    std::unique_ptr<Measurement> measurement;
    try {
        measurement = std::make_unique<Measurement>(backend_, call);
        Timing plain_time = measurement->time_plain();
        Launch launch = measurement->trace();
        launch.plain_time = std::move(plain_time);
        return launch;
    } catch (const KernelFault&) {
        throw;
    } catch (const KernelTimeout&) {
        throw;
    } catch (const LeftRunning&) {
        throw;
    } catch (const Error& error) {
        // The failure is ours and not the kernel's, so a program must go on as if we had never tried.
        if (call.owner == Owner::warpwatch) throw;
        if (!measurement || measurement->undo()) throw Declined(error.message());
        ledger_.explain(call.kernel, call.job.shape, Cause::skipped, error.message());
        return std::nullopt;
    }
}

}  // namespace ww::session
