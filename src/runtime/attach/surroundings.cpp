#include "runtime/attach/surroundings.hpp"

#include <filesystem>
#include <fstream>
#include <future>
#include <limits>
#include <map>
#include <thread>

#include "gpu/handles.hpp"

namespace ww::runtime::attach {
namespace {

struct Mapping {
    uint64_t start = 0;
    bool is_writable = false;
};

/// By their ends. The driver's memory is among them, as ranges that the host may not touch.
std::map<uint64_t, Mapping> read_mappings() {
    std::map<uint64_t, Mapping> mappings;
    std::ifstream lines("/proc/self/maps");
    uint64_t start = 0;
    uint64_t end = 0;
    char dash = 0;
    std::string permissions;
    while (lines >> std::hex >> start >> dash >> end >> permissions) {
        mappings[end] = {start, permissions.find('w') != std::string::npos};
        lines.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    }
    return mappings;
}

}  // namespace

bool has_other_threads() {
    size_t own = 0;
    for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
        std::string name;
        std::getline(std::ifstream(task.path() / "comm"), name);
        own += name.starts_with("cuda-") || name.starts_with("cuda0") ? 0 : 1;  // the driver's own
    }
    return own > 1;
}

std::function<bool(uint64_t)> memory_test() {
    return [mappings = read_mappings()](uint64_t address) {
        const auto around = mappings.upper_bound(address);
        if (around == mappings.end() || address < around->second.start) return false;
        return around->second.is_writable || gpu::is_allocated(address);
    };
}

bool becomes_idle(std::chrono::duration<double> patience) {
    // The driver can only wait for a whole context without a limit, so another thread does that.
    std::packaged_task<void()> wait([context = gpu::current_context()] {
        gpu::driver().use_context(context);
        gpu::driver().synchronize();
    });
    const std::future<void> done = wait.get_future();
    std::thread waiter(std::move(wait));
    const bool is_idle = done.wait_for(patience) == std::future_status::ready;
    is_idle ? waiter.join() : waiter.detach();
    return is_idle;
}

}  // namespace ww::runtime::attach
