#pragma once

#include <atomic>
#include <csignal>
#include <initializer_list>
#include <utility>
#include <vector>

// Signals that would end the process before it had saved what it recorded.
namespace ww {

class Process;

/// While it lasts, those signals do not end the process. SIGINT, SIGTERM and SIGHUP become a request to stop, and
/// go on to the child that is being waited for. SIGPIPE only makes the write fail.
class DeferredSignals {
public:
    enum class Second : uint8_t { waits_too, ends_the_process };

    explicit DeferredSignals(std::initializer_list<int> signals, Second second = Second::waits_too);
    ~DeferredSignals();
    DeferredSignals(const DeferredSignals&) = delete;
    DeferredSignals& operator=(const DeferredSignals&) = delete;

private:
    std::vector<std::pair<int, struct sigaction>> previous_;
};

/// For long work to poll.
const std::atomic<bool>& stop_requested();

/// Ctrl-C stops only the work at hand, so this withdraws its request. The other signals' stand.
void start_next_work();

/// Ends the process as the request to stop would have.
[[noreturn]] void end_as_requested();

/// Whether any request to stop has come, withdrawn or not.
bool was_interrupted();

/// SIGHUP or SIGPIPE if one has been deferred, so that nobody reads what we print; otherwise 0.
int lost_reader_signal();

/// Makes `child` the one that requests to stop go to, be they new or standing. Null for none.
void pass_requests_to(const Process* child);

}  // namespace ww
