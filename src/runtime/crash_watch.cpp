#include "runtime/crash_watch.hpp"

#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <csignal>

namespace ww::runtime {
namespace {

HostChecks* crash_listener = nullptr;

void on_crash(int number, siginfo_t* info, void* context) {
    // Finding the line takes locks that the crash may have left held.
    constexpr unsigned kMostSeconds = 5;
    alarm(kMostSeconds);
    const std::span registers(static_cast<ucontext_t*>(context)->uc_mcontext.gregs);
    std::array<const void*, REG_RSP> suspects{info->si_addr};  // the heap may be what is broken
    // A simulated device's addresses are none that the processor knows, and for those it does not say which it was.
    if (info->si_code == SI_KERNEL)
        std::ranges::transform(registers.first(suspects.size()), suspects.begin(),
                               [](greg_t value) { return std::bit_cast<const void*>(value); });
    // A frame's line is looked up just before its address, since that is usually one to return to.
    ++registers[REG_RIP];
    if (info->si_code > 0) crash_listener->crashed(suspects);
    --registers[REG_RIP];
    raise(number);
}

}  // namespace

void watch_for_crash(HostChecks& host) {
    struct sigaction action{};
    if (sigaction(SIGSEGV, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return;
    crash_listener = &host;
    action.sa_sigaction = on_crash;
    action.sa_flags = SA_SIGINFO | static_cast<int>(SA_RESETHAND);
    sigaction(SIGSEGV, &action, nullptr);
}

}  // namespace ww::runtime
