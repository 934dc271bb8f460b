#include "runtime/activity_log.hpp"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <chrono>
#include <span>

namespace ww::runtime {
namespace {

/// Waits and ranges together, which leaves the rest of the table to work on the GPU.
constexpr uint64_t kMostOnHost = DeedTable::kMostDeeds / 2;

double system_time() {
    return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

struct Caller {
    pid_t process = getpid();
    pid_t thread = static_cast<pid_t>(syscall(SYS_gettid));
};

/// Remembered, since in a sandbox a system call can cost as much as a launch.
const Caller& caller() {
    thread_local Caller known;
    [[maybe_unused]] static const int renewal = pthread_atfork(nullptr, nullptr, [] { known = {}; });
    return known;
}

}  // namespace

ActivityLog::ActivityLog(DeedTable& table, bool is_simulated, const Request& request)
    : table_(table),
      is_simulated_(is_simulated),
      room_(is_simulated || request.overlap ? kMostWorks : kUsualWorks),
      has_begun_(request.skip == 0) {
    // The first write to each page of the table's file would fall between two launches. Other processes may be
    // using it.
    for (Deed& deed : std::span(table.deeds).first(is_simulated ? 0 : room_)) std::atomic_ref(deed.bytes) += 0;
}

Nanoseconds ActivityLog::now() const { return {offset_ + (is_simulated_ ? 0 : system_time())}; }

void ActivityLog::set_now(Nanoseconds time) { offset_ = time.count - (is_simulated_ ? 0 : system_time()); }

Deed* ActivityLog::add(Deed deed) {
    deed.thread = caller().thread;
    deed.lane.process = static_cast<uint32_t>(caller().process);
    return table_.add(deed);
}

Deed* ActivityLog::add_work(const Deed& deed, bool is_needed) {
    if (!has_begun_) return nullptr;
    const bool has_place = std::atomic_ref(table_.works)++ < room_;
    if (!has_place && filled_at_ == INFINITY) filled_at_ = now().count;
    Deed* const added = has_place || is_needed ? add(deed) : nullptr;
    if (added != nullptr) added->is_on_timeline = has_place;
    return added;
}

void ActivityLog::add_wait(Activity::Object object, Nanoseconds start) {
    if (!has_begun_ || start.count > filled_at_) return;
    // Without its pauses, the timeline would show warpwatch's time as the program's.
    if (object != Activity::Object::warpwatch && std::atomic_ref(table_.on_host)++ >= kMostOnHost) return;
    if (Deed* wait = add({.kind = Activity::Kind::wait, .object = object, .is_on_timeline = true, .asked = start}))
        wait->finish(start, now());
}

void ActivityLog::add_range(std::string_view name, Nanoseconds start) {
    if (!has_begun_ || start.count > filled_at_ || std::atomic_ref(table_.on_host)++ >= kMostOnHost) return;
    if (Deed* range = add({.kind = Activity::Kind::range, .is_on_timeline = true, .asked = start})) {
        range->set_name(name);
        range->finish(start, now());
    }
}

}  // namespace ww::runtime
