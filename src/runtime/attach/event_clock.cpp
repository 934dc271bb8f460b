#include "runtime/attach/event_clock.hpp"

#include <algorithm>
#include <csignal>

#include "base/locations.hpp"
#include "base/log.hpp"
#include "gpu/program_driver.hpp"
#include "runtime/guard.hpp"

namespace ww::runtime::attach {
namespace {

using namespace std::chrono_literals;

constexpr auto kCollectingInterval = 4ms;
/// A launch takes half as long again while we are asking after events, so a round waits for such a lull.
constexpr Nanoseconds kLull{200e3};
/// But only for this many intervals, which bounds what a program that is killed loses.
constexpr int kMostIntervals = 5;
/// The two clocks drift apart by a microsecond or two in this time.
constexpr Nanoseconds kMeetingInterval{50e6};
constexpr auto kLongestWaitAtEnd = 5s;

bool has_come(const EventClock::Event& event) { return gpu::driver().query_event(event.get()) == gpu::kSuccess; }

}  // namespace

EventClock::EventClock(const gpu::Gpu& gpu, ActivityLog& log, bool leads) : gpu_(gpu), log_(log), leads_(leads) {
    gpu::Handle stream = nullptr;
    gpu::check(gpu::program_driver().create_stream(&stream, gpu::kNonBlocking), "gpu.cannot-make-stream");
    stream_ = gpu::owned(stream, gpu::program_driver().destroy_stream);
    constexpr size_t kFirstSpares = 512;
    std::generate_n(std::back_inserter(spares_->events), kFirstSpares, gpu::make_event);
    const Event before = gpu::make_event();
    latest_ = gpu::make_event();
    timer_at_zero_ = gpu.read_timer(before.get(), latest_.get());
    latest_time_ = log.now();
    const Nanoseconds end = latest_time_;
    zero_ = {(end + time_of(before)).count / 2};
    constexpr int kTries = 16;
    for (int i = 0; i < kTries; ++i) {
        const auto meeting = meet_host();
        if (!meeting) continue;
        zero_ = zero_ + (meeting->second - time_of(meeting->first));
        latest_time_ = meeting->second;
    }

    // The program's signals are not for this thread, and has_other_threads() passes over its name.
    sigset_t all;
    sigset_t before_us;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before_us);
    watcher_ = std::thread([this] { watch(); });
    pthread_setname_np(watcher_.native_handle(), "cuda-warpwatch");
    pthread_sigmask(SIG_SETMASK, &before_us, nullptr);
}

EventClock::~EventClock() {
    guarded(mutex_, [&] { deadline_ = std::chrono::steady_clock::now() + kLongestWaitAtEnd; });
    closing_.notify_one();
    watcher_.join();
}

EventClock::Event EventClock::mark(gpu::Handle stream) {
    gpu::Owned own = guarded(spares_->mutex, [&] {
        gpu::Owned spare = spares_->events.empty() ? nullptr : spares_->events.back();
        if (spare) spares_->events.pop_back();
        return spare;
    });
    if (gpu::Handle handle = nullptr; !own && gpu::driver().create_event(&handle, 0) == gpu::kSuccess)
        own = gpu::owned(handle, gpu::driver().destroy_event);
    if (!own || gpu::driver().record_event(own.get(), stream) != gpu::kSuccess) return nullptr;
    return {own.get(), [own, spares = spares_](gpu::Handle /*event*/) {
                guarded(spares->mutex, [&] { spares->events.push_back(own); });
            }};
}

void EventClock::after(Event gate, std::function<void()> done) {
    const std::scoped_lock lock(mutex_);
    latest_work_ = log_.now();
    if (gate) pending_.push_back({std::move(gate), std::move(done)});
}

void EventClock::time(Deed& deed, Event start, Event end, Event gate, Nanoseconds returned) {
    if (!start || !end) return;
    after(std::move(gate), [this, &deed, returned, start = std::move(start), end = std::move(end)] {
        const Nanoseconds first = time_of(start);
        const Nanoseconds last = time_of(end);
        // A call that has waited for its work, as under CUDA_LAUNCH_BLOCKING, tells nothing of its start.
        static const bool launches_block = environment("CUDA_LAUNCH_BLOCKING") == "1";
        const bool was_queued = !launches_block && returned < last;
        deed.finish(was_queued ? std::max(first, returned) : first, last);
    });
}

bool EventClock::is_idle() {
    const std::scoped_lock lock(mutex_);
    return std::ranges::all_of(pending_, has_come, &Pending::gate);
}

Nanoseconds EventClock::time_of(const Event& event) {
    float milliseconds = 0;
    gpu::check(gpu::driver().elapsed_ms(&milliseconds, latest_.get(), event.get()), "gpu.cannot-read-clocks");
    latest_ = event;
    return latest_time_ = latest_time_ + Nanoseconds{static_cast<double>(milliseconds) * 1e6};
}

std::optional<std::pair<EventClock::Event, Nanoseconds>> EventClock::meet_host() {
    // A stream can be held up by another that shares its queue, so this never waits for long.
    constexpr Nanoseconds kLongestSpin{50'000};
    constexpr Nanoseconds kClosely{4'000};
    Event event = mark(stream_.get());
    const Nanoseconds first = log_.now();
    for (Nanoseconds before = first; event && before - first < kLongestSpin;) {
        const Nanoseconds asked = log_.now();
        if (has_come(event)) {
            if (log_.now() - before > kClosely) break;
            return std::pair(std::move(event), before);
        }
        before = asked;
    }
    return std::nullopt;
}

void EventClock::collect() {
    // Work mostly ends in the order in which it was asked for, and each question competes with the program's calls.
    constexpr int kMostUnfinished = 32;
    std::unique_lock lock(mutex_);
    int unfinished = 0;
    for (auto next = pending_.begin(); next != pending_.end() && unfinished < kMostUnfinished;) {
        lock.unlock();
        const gpu::Status status = gpu::driver().query_event(next->gate.get());
        try {
            if (status == gpu::kSuccess) std::exchange(next->done, {})();
        } catch (const std::exception& error) {
            log::debug("a time or a trace was lost: {}", error.what());
        }
        lock.lock();
        unfinished += status == gpu::kNotReady ? 1 : 0;
        next = status == gpu::kNotReady ? std::next(next) : pending_.erase(next);
    }
}

void EventClock::watch() {
    gpu::driver().use_context(gpu_.context());
    // Or asking after an event would spoil a graph that the program is capturing.
    int mode = gpu::kRelaxedCapture;
    gpu::program_driver().exchange_capture_mode(&mode);
    for (Nanoseconds met = log_.now();;) {
        reader_.between_rounds();
        collect();
        const auto meeting =
            leads_ && log_.has_room() && log_.now() - met > kMeetingInterval ? meet_host() : std::nullopt;
        if (meeting) {
            met = meeting->second;
            after(meeting->first, [this, event = meeting->first, met] {
                const Nanoseconds drift = time_of(event) - met;
                log_.set_now(log_.now() + drift);
            });
        }
        std::unique_lock lock(mutex_);
        if (deadline_ && (pending_.empty() || std::chrono::steady_clock::now() > *deadline_)) return;
        for (int i = 0; i < kMostIntervals; ++i) {
            closing_.wait_for(lock, kCollectingInterval);
            if (deadline_ || log_.now() - latest_work_ > kLull) break;
        }
    }
}

}  // namespace ww::runtime::attach
