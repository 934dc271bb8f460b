// What becomes of one launch: it is recorded with the GPU to itself, or queued with open probes, or left to the
// driver.
#include <algorithm>

#include "gpu/packed_arguments.hpp"
#include "runtime/attach/surroundings.hpp"
#include "runtime/attach/watcher.hpp"
#include "runtime/descriptions.hpp"
#include "session/measurement.hpp"

namespace ww::runtime::attach {
namespace {

using Id = gpu::LaunchAttribute::Id;

/// How many launches are timed for an entry that has no time.
constexpr uint32_t kTimesWanted = 5;
/// Compiling one takes some 30 ms.
constexpr size_t kMostCompiledAhead = 32;

std::vector<void*> unpack(void** extra, const ptx::Function& code) {
    return gpu::unpack_arguments(extra, lay_out(code.parameters, ptx::Space::param));
}

}  // namespace

bridge::LaunchCall Watcher::Turn::call() {
    const gpu::LaunchConfig& config = asked.config;
    bridge::LaunchCall made{asked.function,
                            config.grid,
                            config.block,
                            config.shared,
                            unpacked.empty() ? asked.arguments : unpacked.data(),
                            config.stream,
                            asked.is_cooperative};
    for (const auto& [id, value] : std::span(config.attributes, config.attribute_count)) {
        made.cooperative |= id == Id::cooperative && value[0] != 0;
        if (id == Id::cluster) std::copy_n(value.begin(), made.cluster.size(), made.cluster.begin());
    }
    return made;
}

Watcher::Turn Watcher::consider(const Asked& asked) {
    Turn turn{asked, has_ended_ ? nullptr : code_.find(asked.function)};
    if (turn.function == nullptr) return turn;
    turn.context = context();
    if (turn.function->kernel == nullptr) {
        pause_for([&] {
            code_.read(*turn.function,
                       (turn.context ? turn.context->gpu.device() : program_.outline().device).architecture);
            session_->ledger().add_sources(code_.sources());
        });
    }
    const session::Kernel& kernel = *(turn.kernel = turn.function->kernel);
    if (asked.extra != nullptr) turn.unpacked = unpack(asked.extra, *kernel.code);
    const bridge::LaunchCall call = turn.call();
    turn.likeness = likeness_of(kernel, shape_of(kernel, call), call.arguments);
    session::Ledger& ledger = session_->ledger();
    if (!ledger.is_skipping()) log_.begin();
    turn.is_wanted =
        (call.arguments != nullptr || kernel.code->parameters.empty()) && session_->wants(kernel, turn.likeness);
    if (!turn.context || captures_ > 0) {
        if (turn.is_wanted) turn.reason = captures_ > 0 ? note("skipped.capturing") : why_unusable_;
        turn.context = nullptr;
        turn.is_wanted = false;
    } else if (!turn.is_wanted) {
        const auto like = ledger.entry_like(kernel, turn.likeness);
        turn.is_like_another = like.has_value();
        turn.needs_time = like ? times_wanted_.contains(*like) : ledger.lists_unprobed(kernel);
    }
    return turn;
}

bool Watcher::simulate(const Asked& asked) {
    Turn turn{asked, code_.find(asked.function)};
    if (turn.function == nullptr || captures_ > 0) return true;
    backend_.select_current();
    if (turn.function->kernel == nullptr) code_.read(*turn.function, backend_.device().architecture);
    session_->ledger().add_sources(code_.sources());
    const session::Kernel& kernel = *turn.function->kernel;
    if (asked.extra != nullptr) turn.unpacked = unpack(asked.extra, *kernel.code);
    const bridge::LaunchCall made = turn.call();
    const session::Likeness likeness = likeness_of(kernel, shape_of(kernel, made), made.arguments);
    if ((made.arguments == nullptr && !kernel.code->parameters.empty()) || !session_->wants(kernel, likeness)) {
        session_->ran_elsewhere(kernel, likeness);
        return true;
    }
    session::Call call = program_.make_call(kernel, understudy_->function_for(kernel), made);
    call.memory = memory_.allocations();
    separate_arrays(call);
    return understudy_->run(*session_, call, backend_);
}

Handle Watcher::own_function(const Turn& turn) {
    Handle own = turn.asked.function;
    if (own == turn.function->library_kernel)
        gpu::check(gpu::program_driver().kernel_function(&own, turn.asked.function), "gpu.cannot-find-kernel");
    return own;
}

std::unique_ptr<session::GpuFunction> Watcher::function_of(const LoadedCode::Function& loaded, Handle own,
                                                           const session::Kernel& kernel) {
    std::map<std::string, uint64_t> managed;
    for (const ptx::Variable& variable : kernel.module->variables) {
        size_t bytes = 0;
        if (variable.is_managed && loaded.image->library != nullptr)
            gpu::program_driver().library_managed(&managed[variable.name], &bytes, loaded.image->library,
                                                  variable.name.c_str());
    }
    return std::make_unique<session::GpuFunction>(own, kernel, managed, loaded.cache);
}

session::Call Watcher::call_of(Turn& turn, const session::Function& function) {
    session::Call call = program_.make_call(*turn.kernel, function, turn.call());
    const auto attributes =
        std::as_bytes(std::span(turn.asked.config.attributes, turn.asked.config.attribute_count));
    call.attributes.assign(attributes.begin(), attributes.end());
    return call;
}

session::Surroundings Watcher::survey() {
    const bool has_threads = has_other_threads();
    return {.is_memory = memory_test(),
            .has_device_heap = code_.names_malloc(),
            .has_other_threads = has_threads,
            .has_other_gpus = contexts_.size() > 1,
            .can_signal =
                has_threads || has_streams_ || memory_.is_shared_with_host() || code_.has_managed_variables()};
}

void Watcher::require_idle_gpu() {
    is_busy_ = is_busy_ || !becomes_idle(std::chrono::duration<double>(program_.request().timeout_seconds));
    if (is_busy_) fail(note("skipped.busy"));
}

Deed* Watcher::add_deed(const Turn& turn, bool is_needed) {
    if (!turn.context || (!is_needed && !log_.has_room())) {
        log_.miss_work();
        return nullptr;
    }
    Deed deed = deed_on(turn.asked.config.stream, *turn.context, Activity::Kind::launch);
    deed.asked = turn.asked_at.value_or(deed.asked);
    deed.shape = turn.likeness.shape;
    deed.is_in_graph = turn.asked.is_in_graph;
    deed.set_name(session_->ledger().name_of(*turn.kernel));
    return log_.add_work(deed, is_needed);
}

bool Watcher::take_over(Turn& turn) {
    const Nanoseconds asked = turn.asked_at.emplace(log_.now());
    Nanoseconds idle = asked;
    Nanoseconds held_from = asked;
    Nanoseconds span;
    Nanoseconds time;
    bool has_begun = false;
    bool has_run = true;
    try {
        // Our own time begins once the program's earlier work has ended, which for most is soon.
        constexpr Nanoseconds kLongestSpin{20e6};
        bool was_idle = false;
        while (!(was_idle = turn.context->clock.is_idle()) && log_.now() - asked < kLongestSpin)
            held_from = log_.now();
        session::Surroundings surroundings = survey();  // before we have a thread of our own to count
        require_idle_gpu();
        idle = log_.now();
        if (!was_idle) held_from = idle;
        backend_.select_current();
        const auto function = function_of(*turn.function, own_function(turn), *turn.kernel);
        session::Call call = call_of(turn, *function);
        call.memory = memory_.allocations();
        separate_arrays(call);
        call.surroundings = std::move(surroundings);
        call.amend = [&](const Launch& launch) { span = std::max(launch.span(), Nanoseconds{1}); };
        has_begun = true;
        time = session_->launch(call);
    } catch (const session::LeftRunning&) {
        is_busy_ = true;
    } catch (const KernelFault&) {
        // The program learns of it from the driver, when it next waits.
        return true;
    } catch (const Error& error) {
        // After a refusal the driver has the last word, and gives the program its error.
        const bool goes_on = dynamic_cast<const session::Refusal*>(&error) != nullptr ||
                             dynamic_cast<const session::Declined*>(&error) != nullptr;
        if (has_begun && !goes_on) fail_in(*turn.kernel, error);
        turn.reason = error.message();
        has_run = false;
    }
    if (span.count > 0) {
        const session::Sink::Entry entry = session_->ledger().latest_entry();
        if (time.count == 0) times_wanted_[entry] = kTimesWanted;
        if (Deed* deed = add_deed(turn, false)) {
            deed->entry = static_cast<uint32_t>(entry);
            deed->is_recorded = deed->is_serialized = true;
            // It is put where it would have run, had it not been made to wait for its own probes.
            deed->finish(idle, idle + span);
        }
    }
    if (!is_busy_) stopwatches_.hold(log_.now() - held_from, time.count > 0 ? time : span);
    log_.add_wait(Activity::Object::warpwatch, asked);
    return has_run;
}

/// For the module's other kernels too, so that the program is held up only once.
void Watcher::compile_open_probes(Turn& turn) {
    LoadedCode::Image& image = *turn.function->image;
    const gpu::Kernel own(own_function(turn));
    const auto compile = [&](const session::Kernel& kernel, const gpu::Kernel& plain) {
        const auto [entry, is_new] = image.tracers.try_emplace({turn.context->gpu.context(), kernel.code->name});
        if (!is_new) return;
        try {
            const auto function = function_of(*turn.function, plain.handle(), kernel);
            session::Call call{kernel, *function,
                               job_for(program_.request(), *kernel.module, *kernel.code, kernel.files)};
            for (const ptx::Variable& parameter : kernel.code->parameters)
                call.parameters.emplace_back(parameter.bytes());
            entry->second = std::make_shared<session::OpenTracer>(turn.context->gpu, call);
        } catch (const Error& error) {
            entry->second = error.message();
        }
    };
    compile(*turn.kernel, own);
    for (LoadedCode::Unit* unit : image.units.value_or(std::vector<LoadedCode::Unit*>())) {
        for (const ptx::Function* code : unit->module.kernels()) {
            if (image.tracers.size() >= kMostCompiledAhead) return;
            const session::Kernel& other = code_.kernel_in(*unit, *code);
            if (other.is_librarys || !session_->ledger().admits(other)) continue;
            if (const auto plain = own.sibling(code->name)) compile(other, *plain);
        }
    }
}

Watcher::Armed Watcher::arm(Turn& turn) {
    auto& tracers = turn.function->image->tracers;
    const std::pair key(turn.context->gpu.context(), turn.function->name);
    if (!tracers.contains(key)) pause_for([&] { compile_open_probes(turn); });
    if (const Message* reason = std::get_if<Message>(&tracers.at(key))) fail(*reason);
    turn.asked_at = log_.now();
    Armed armed{std::get<0>(tracers.at(key))};
    backend_.select_current();
    armed.function = function_of(*turn.function, own_function(turn), *turn.kernel);
    armed.call = std::make_unique<session::Call>(call_of(turn, *armed.function));
    const session::Call& call = *armed.call;
    session_->check(call);
    armed.run = armed.tracer->arm(call, *turn.context->arena);
    for (Bytes& parameter : armed.run.parameters) armed.arguments.push_back(parameter.data());
    return armed;
}

std::function<void()> Watcher::promise(const Turn& turn, const Armed& armed) {
    const session::Sink::Entry entry = program_.sink().reserve();
    Deed* const deed = add_deed(turn, true);
    if (deed != nullptr) {
        deed->entry = static_cast<uint32_t>(entry);
        deed->is_recorded = true;
    }
    return [this, entry, deed, context = turn.context.get(), kernel = turn.kernel, tracer = armed.tracer,
            run = armed.run, promised = session_->promise(*armed.call, entry, armed.run.layout.bytes)] {
        auto [launch, timer] = tracer->take(run, *context->arena);
        session_->ledger().describe(*kernel, launch);
        launch.ordinal = promised.ordinal;
        launch.arguments = promised.arguments;
        const Nanoseconds start = context->clock.time_of_reading(timer);
        if (deed != nullptr) deed->finish(start, start + launch.span());
        program_.sink().fill(entry, std::move(launch), context->gpu.device());
    };
}

bool Watcher::launch_open(Turn& turn) try {
    Armed armed = arm(turn);
    gpu::Queue queue = session::queue_of(*armed.call);
    if (turn.asked.is_cooperative) queue.attributes.push_back({Id::cooperative, {1}});
    gpu::check(armed.tracer->kernel().launch(turn.likeness.shape, armed.arguments.data(), queue),
               "gpu.cannot-launch");
    turn.context->clock.after(turn.context->clock.mark(queue.stream), promise(turn, armed));
    return true;
} catch (const Error& error) {
    turn.reason = error.message();
    return false;
}

void Watcher::plan_timing(Turn& turn) {
    turn.deed = add_deed(turn, turn.needs_time);
    if (turn.deed == nullptr) return;
    if (!turn.needs_time && turn.is_like_another) return;
    try {
        // This also has the driver load the kernel, which would otherwise count as its time.
        const gpu::Kernel own(own_function(turn));
        if (!turn.kernel->why_not.empty()) turn.deed->resources = own.resources_for(turn.likeness.shape);
        turn.deed->is_plain_run = turn.needs_time && turn.kernel->why_not.empty();
        if (turn.needs_time && !program_.request().overlap) turn.context->gpu.hold_up(turn.asked.config.stream);
    } catch (const Error&) {
        turn.deed = nullptr;  // the launch itself is about to fail too
    }
}

void Watcher::account_for(const Turn& turn, Status status) {
    if (status != gpu::kSuccess)
        return session_->was_refused(
            *turn.kernel, turn.likeness.shape,
            turn.reason.empty() ? note("refused.by-runtime", gpu::describe(status)) : turn.reason);
    const bool is_new = turn.needs_time && !session_->ledger().entry_like(*turn.kernel, turn.likeness);
    session_->ran_elsewhere(*turn.kernel, turn.likeness, turn.reason);
    const session::Sink::Entry entry = session_->ledger().latest_entry();
    if (turn.deed != nullptr) turn.deed->entry = static_cast<uint32_t>(entry);
    if (is_new) times_wanted_[entry] = kTimesWanted;
    if (const auto wanted = turn.needs_time ? times_wanted_.find(entry) : times_wanted_.end();
        wanted != times_wanted_.end() && --wanted->second == 0)
        times_wanted_.erase(wanted);
}

void Watcher::stop_if_done() {
    if (!program_.has_recorded_enough()) return;
    close_all();
    program_.stop();
}

Status Watcher::launch(const Asked& asked, const Pass& pass) {
    Turn turn;
    EventClock::Event start;
    uint64_t call = 0;
    const bool has_run = guarded(mutex_, [&] {
        const LatestLaunch before = latest_launch_.call == calls_ ? latest_launch_ : LatestLaunch{};
        call = ++calls_;
        if (captures_ > 0 && is_capturing(asked.config.stream)) return false;
        if (understudy_) return !simulate(asked);
        turn = consider(asked);
        if (turn.is_wanted && (program_.request().overlap ? launch_open(turn) : take_over(turn))) {
            turn = {};
            stop_if_done();
            return true;
        }
        if (turn.kernel != nullptr) plan_timing(turn);
        if (turn.deed != nullptr && !turn.needs_time && before.stream == asked.config.stream &&
            before.context == turn.context.get())
            start = before.end;
        return false;
    });
    if (has_run) return gpu::kSuccess;
    if (turn.deed != nullptr && !start) start = turn.context->clock.mark(asked.config.stream);
    const Status status = pass();
    EventClock::Event end;
    if (start && status == gpu::kSuccess) {
        const Nanoseconds returned = log_.now();
        end = turn.context->clock.mark(asked.config.stream);
        turn.context->clock.time(*turn.deed, start, end, end, returned);
    }
    if (turn.kernel != nullptr)
        guarded(mutex_, [&] {
            latest_launch_ = {call, turn.context.get(), asked.config.stream, std::move(end)};
            account_for(turn, status);
        });
    return status;
}

}  // namespace ww::runtime::attach
