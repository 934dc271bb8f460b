#include "runtime/attach/sudden_end.hpp"

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <thread>
#include <utility>

namespace ww::runtime::attach {
namespace {

// A signal's handler can take no lock.
std::atomic<pid_t> readers_process;  ///< since a forked child has none of the threads
std::atomic<int> last_readers;
std::atomic<uint32_t> reading_requests;
std::atomic<int> readers_answers;

void await_readers() {
    using namespace std::chrono_literals;
    if (readers_process != getpid()) return;
    // The thread that was interrupted may hold a lock that a reader needs.
    const auto deadline = std::chrono::steady_clock::now() + 2s;
    readers_answers = 0;
    ++reading_requests;
    while (readers_answers < last_readers && std::chrono::steady_clock::now() < deadline)
        std::this_thread::sleep_for(1ms);
}

auto handler_of(int signal) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    return action.sa_handler;
}

void on_fatal_signal(int signal) {
    // A later handler that calls the one before it may mean to live on.
    if (signal == SIGTERM && handler_of(signal) != on_fatal_signal) return;
    await_readers();
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

}  // namespace

LastReader::LastReader() : latest_request_(reading_requests) {
    readers_process = getpid();
    ++last_readers;
}

LastReader::~LastReader() { --last_readers; }

void LastReader::between_rounds() {
    // Only a round that began after the request has seen all that had ended by then.
    if (owes_answer_) ++readers_answers;
    const uint32_t request = reading_requests;
    owes_answer_ = std::exchange(latest_request_, request) != request;
}

void read_before_fatal_signals() {
    for (const int signal : {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTERM}) {
        if (handler_of(signal) == SIG_DFL) std::signal(signal, on_fatal_signal);
    }
}

}  // namespace ww::runtime::attach

/// For Python's os._exit, with which multiprocessing ends a forked worker.
extern "C" [[gnu::visibility("default")]] void ww_await_readers() { ww::runtime::attach::await_readers(); }
