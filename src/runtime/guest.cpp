#include "runtime/guest.hpp"

#include <atomic>
#include <mutex>
#include <utility>

#include "base/log.hpp"
#include "runtime/program.hpp"

namespace ww::runtime {
namespace {

struct Visit {
    std::atomic<bool> has_begun = false;
    Rejoin rejoin = [](const std::function<void()>& replace) { replace(); };
    std::mutex mutex;  ///< for the next
    std::string failure;
};

Visit& visit() {
    static auto& own = *new Visit;
    return own;
}

}  // namespace

bool is_guest() { return visit().has_begun; }

void rejoin_with(Rejoin rejoin) { visit().rejoin = std::move(rejoin); }

void give_up_call(const std::exception& error) {
    if (!is_guest()) give_up(error);
    log::write(log::Level::error, error.what());
    const std::scoped_lock lock(visit().mutex);
    if (visit().failure.empty()) visit().failure = error.what();
}

}  // namespace ww::runtime

/// Ends the capture so far, and goes on in another spool. Returns the first error of ours since the last call, or
/// "".
extern "C" [[gnu::visibility("default")]] const char* ww_join(const char* spool) {
    using namespace ww::runtime;
    visit().has_begun = true;
    visit().rejoin([&] { Program::restart(spool); });
    thread_local std::string failure;
    const std::scoped_lock lock(visit().mutex);
    return (failure = std::exchange(visit().failure, {})).c_str();
}

/// Whether it is worth Python's while to build a kernel's twin.
extern "C" [[gnu::visibility("default")]] bool ww_wants_values() {
    const ww::Request& request = ww::runtime::Program::running().request();
    return request.values != "off" && !request.overlap;
}

extern "C" [[gnu::visibility("default")]] void ww_explain_benchmarks() {
    ww::runtime::Program::running();  // which chooses the language
    static std::once_flag once;
    std::call_once(once, [] {
        ww::log::info(ww::say("script.modelled-benchmarks",
                              "Triton's benchmarks give modelled times, and nan for PyTorch's own operations, "
                              "which are not simulated"));
    });
}
