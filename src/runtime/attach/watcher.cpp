// A program's contexts and streams, and its work other than launches.
#include "runtime/attach/watcher.hpp"

#include <cstdlib>

#include "base/log.hpp"
#include "runtime/attach/sudden_end.hpp"
#include "runtime/guest.hpp"

namespace ww::runtime::attach {
namespace {

using Object = Activity::Object;

/// Nothing for the host's own memory, of which the driver has not been told.
std::optional<gpu::MemoryType> type_at(uint64_t address) {
    auto type = gpu::MemoryType::array;
    if (address != 0 &&
        gpu::driver().pointer_attribute(&type, gpu::PointerAttribute::memory_type, address) != gpu::kSuccess)
        return std::nullopt;
    return type;
}

}  // namespace

Watcher& Watcher::running() {
    static Watcher* const watcher = [] {
        // The driver and the runtime have registered theirs by now, so this comes before they shut down.
        std::atexit([] {
            Watcher& self = running();
            if (self.process_ == getpid()) guarded(self.mutex_, [&] { self.close_all(); });
        });
        return make_client<Watcher>();
    }();
    return *watcher;
}

Watcher::Watcher() {
    open_session();
    if (program_.request().overlap && !is_guest()) read_before_fatal_signals();
    rejoin_with([this](const std::function<void()>& replace) { guarded(mutex_, [&] { rejoin(replace); }); });
}

void Watcher::open_session() {
    if (program_.outline().origin == Origin::measured) {
        session_ = program_.open_session(backend_);
        return;
    }
    understudy_ = std::make_unique<Understudy>(program_.request());
    session_ = program_.open_session(understudy_->backend());
    log_.end();
}

void Watcher::rejoin(const std::function<void()>& replace) {
    latest_launch_ = {};
    contexts_.clear();
    session_.reset();
    understudy_.reset();
    replace();
    code_.forget_sources();
    times_wanted_.clear();
    is_busy_ = false;
    open_session();
}

Watcher::Context::Context(const gpu::Gpu& own, Program& program, bool leads)
    : gpu(own),
      arena(program.request().overlap ? std::make_unique<session::ProbeArena>(own) : nullptr),
      clock(own, program.activity(), leads) {}

void Watcher::close_all() {
    has_ended_ = true;
    latest_launch_ = {};
    contexts_.clear();
    gpu::abandon_resources();
}

std::shared_ptr<Watcher::Context> Watcher::context() {
    Handle current = nullptr;
    if (has_ended_ || understudy_ || gpu::driver().current_context(&current) != gpu::kSuccess || current == nullptr)
        return nullptr;
    if (const auto known = contexts_.find(current); known != contexts_.end()) return known->second;
    if (captures_ > 0) return nullptr;
    std::shared_ptr<Context> opened;
    pause_for([&] {
        try {
            backend_.select_current();
            opened = std::make_shared<Context>(backend_.gpu(), program_, contexts_.empty());
        } catch (const Error& error) {
            log::warn(why_unusable_ = error.message());
        }
    });
    return contexts_[current] = opened;
}

void Watcher::close_contexts(Handle context, std::optional<uint32_t> gpu) {
    guarded(mutex_, [&] {
        latest_launch_ = {};
        for (auto next = contexts_.begin(); next != contexts_.end();) {
            Handle handle = next->first;
            const bool ends = handle == context || (next->second && next->second->gpu.ordinal() == gpu);
            next = ends ? contexts_.erase(next) : std::next(next);
            if (!ends) continue;
            code_.close_context(handle);
            backend_.close(handle);
            session_->reset();
        }
    });
}

void Watcher::warm_up() {
    guarded(mutex_, [&] { context(); });
}

void Watcher::pause_for(const std::function<void()>& work) {
    const Nanoseconds start = log_.now();
    const bool is_idle = captures_ == 0 && std::ranges::all_of(contexts_, [](const auto& entry) {
                             return !entry.second || entry.second->clock.is_idle();
                         });
    work();
    if (is_idle) stopwatches_.hold(log_.now() - start, {});
    log_.add_wait(Object::warpwatch, start);
}

bool Watcher::is_capturing(Handle stream) {
    int status = 0;
    return gpu::program_driver().is_capturing(stream, &status) != gpu::kSuccess || status != 0;
}

void Watcher::add_stream() {
    guarded(mutex_, [&] { has_streams_ = true; });
}

void Watcher::forget_stream(Handle stream) {
    count_call();
    guarded(mutex_, [&] { streams_.erase(stream); });
}

Deed Watcher::deed_on(Handle stream, const Context& context, Activity::Kind kind) {
    Deed deed{
        .kind = kind, .lane = {.gpu = context.gpu.ordinal(), .is_default = stream == nullptr}, .asked = log_.now()};
    if (stream == nullptr) return deed;
    thread_local char own_stream = 0;
    const auto [known, is_new] =
        streams_.try_emplace(reinterpret_cast<uint64_t>(stream) == gpu::kPerThreadStream ? &own_stream : stream);
    if (unsigned flags = 0; is_new) {
        gpu::program_driver().stream_flags(stream, &flags);
        known->second = {++latest_stream_, (flags & gpu::kNonBlocking) == 0};
    }
    std::tie(deed.stream, deed.lane.is_blocking) = known->second;
    return deed;
}

Deed Watcher::deed_for(const Transfer& transfer, const Context& context) {
    Deed deed = deed_on(transfer.stream, context, transfer.kind);
    deed.bytes = transfer.bytes;
    deed.is_in_graph = transfer.is_in_graph;
    if (transfer.kind != Activity::Kind::copy) return deed;
    const auto to = type_at(transfer.to);
    const auto from = type_at(transfer.from);
    const bool is_to_host = to.value_or(gpu::MemoryType::host) == gpu::MemoryType::host;
    if (from.value_or(gpu::MemoryType::host) == gpu::MemoryType::host) {
        deed.object = is_to_host ? Object::on_host : Object::to_device;
    } else {
        deed.object = is_to_host ? Object::to_host : Object::on_device;
    }
    deed.is_pageable = !to || !from;
    return deed;
}

Status Watcher::transfer(const Transfer& transfer, const Pass& pass) {
    count_call();
    std::shared_ptr<Context> own;
    Deed* const deed = guarded(mutex_, [&]() -> Deed* {
        if (captures_ > 0 && is_capturing(transfer.stream)) return nullptr;
        if (log_.has_room() && captures_ == 0) own = context();
        if (own) return log_.add_work(deed_for(transfer, *own));
        log_.miss_work();
        return nullptr;
    });
    if (deed == nullptr) return pass();
    const EventClock::Event start = own->clock.mark(transfer.stream);
    const Status status = pass();
    if (status != gpu::kSuccess) return status;
    const bool has_waited = transfer.blocks || deed->is_pageable;
    const Nanoseconds returned = has_waited ? Nanoseconds{} : log_.now();
    const EventClock::Event end = own->clock.mark(transfer.stream);
    own->clock.time(*deed, start, end, end, transfer.kind == Activity::Kind::graph ? Nanoseconds{} : returned);
    if (has_waited) log_.add_wait(Object::copy, deed->asked);
    return status;
}

Status Watcher::wait(Object object, const Pass& pass) {
    const Nanoseconds start = log_.now();
    const Status status = pass();
    log_.add_wait(object, start);
    return status;
}

}  // namespace ww::runtime::attach
