#include "cli/watch.hpp"

#include <unistd.h>

#include <cstdio>

#include "base/log.hpp"
#include "base/text.hpp"

namespace ww::cli {
namespace {

std::atomic<bool> interrupted;

}  // namespace

SimulationWatch::SimulationWatch(bool stdout_is_free)
    : next_report_(std::chrono::steady_clock::now() + std::chrono::seconds(1)),
      on_terminal_(isatty(STDERR_FILENO) != 0) {
    interrupted = false;
    struct sigaction action{};
    action.sa_handler = [](int /*signal*/) { interrupted = true; };
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);  // a second Ctrl-C ends the process
    sigaction(SIGINT, &action, &previous_);
    settings_.interrupted = &interrupted;
    settings_.on_progress = [this](uint64_t blocks, uint64_t instructions) { show_progress(blocks, instructions); };
    settings_.on_print = [to = stdout_is_free ? stdout : stderr](std::string_view text) {
        std::fwrite(text.data(), 1, text.size(), to);
    };
}

SimulationWatch::~SimulationWatch() {
    sigaction(SIGINT, &previous_, nullptr);
    if (line_open_) std::fputs("\r\033[K", stderr);
}

void SimulationWatch::show_progress(uint64_t blocks, uint64_t instructions) {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_report_) return;
    next_report_ = now + std::chrono::milliseconds(on_terminal_ ? 200 : 5000);
    const std::string text = fmt::format("simulated {} and {} million instructions; Ctrl-C keeps those",
                                         counted(blocks, "block"), grouped(instructions / 1'000'000));
    line_open_ = on_terminal_;
    on_terminal_ ? fmt::print(stderr, "\r{}\033[K", text) : log::info("{}", text);
}

}  // namespace ww::cli
