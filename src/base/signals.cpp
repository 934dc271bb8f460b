#include "base/signals.hpp"

#include <array>

#include "base/process.hpp"

namespace ww {
namespace {

std::atomic<bool> stopping;
std::atomic<bool> ever_stopped;
std::atomic<int> lasting_request;  ///< SIGTERM or SIGHUP
std::atomic<int> reader_lost_by;
/// A place for each thread that waits for a child. A handler can take no lock, so they are fixed.
std::array<std::atomic<const Process*>, 8> awaited_children;

void defer_signal(int signal, siginfo_t* info, void* /*context*/) {
    if (signal == SIGHUP || signal == SIGPIPE) reader_lost_by = signal;
    if (signal == SIGPIPE) return;
    if (signal != SIGINT) lasting_request = signal;
    stopping = ever_stopped = true;
    // A terminal's Ctrl-C has reached the child already.
    const bool is_delivered = signal == SIGINT && info->si_code == SI_KERNEL;
    for (const Process* child : awaited_children) {
        if (child != nullptr && !is_delivered) child->send(signal);
    }
}

}  // namespace

DeferredSignals::DeferredSignals(std::initializer_list<int> signals, Second second) {
    struct sigaction action{};
    action.sa_sigaction = defer_signal;
    action.sa_flags = SA_SIGINFO | SA_RESTART | (second == Second::waits_too ? 0 : static_cast<int>(SA_RESETHAND));
    for (const int signal : signals) {
        struct sigaction previous{};
        sigaction(signal, nullptr, &previous);
        // Whoever ignores these, as nohup does, means it. A shell ignores SIGINT for any job in the background.
        if (previous.sa_handler == SIG_IGN && (signal == SIGHUP || signal == SIGPIPE)) continue;
        previous_.emplace_back(signal, previous);
        sigaction(signal, &action, nullptr);
    }
}

DeferredSignals::~DeferredSignals() {
    for (const auto& [signal, previous] : previous_) sigaction(signal, &previous, nullptr);
}

const std::atomic<bool>& stop_requested() { return stopping; }

void start_next_work() {
    stopping = false;
    if (lasting_request != 0) stopping = true;
}

void end_as_requested() {
    const int signal = lasting_request != 0 ? lasting_request.load() : SIGINT;
    std::signal(signal, SIG_DFL);
    std::raise(signal);
    std::_Exit(128 + signal);
}

bool was_interrupted() { return ever_stopped; }

int lost_reader_signal() { return reader_lost_by; }

void pass_requests_to(const Process* child) {
    thread_local const Process* ours = nullptr;
    for (auto& place : awaited_children) {
        if (const Process* expected = ours; place.compare_exchange_strong(expected, child)) break;
    }
    ours = child;
    if (child != nullptr && stopping) child->send(lasting_request != 0 ? lasting_request.load() : SIGINT);
}

}  // namespace ww
