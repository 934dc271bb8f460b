#include "sim/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

#include "base/locations.hpp"
#include "base/log.hpp"
#include "capture/amounts.hpp"

namespace ww::sim {

Progress::Progress(uint64_t total)
    : total_(total), next_report_(std::chrono::steady_clock::now() + std::chrono::seconds(1)) {}

Progress::~Progress() {
    if (width_ > 0) fmt::print(stderr, "\r{:{}}\r", "", width_);
}

void Progress::show(uint64_t blocks, uint64_t instructions) {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_report_) return;
    const bool is_wanted = environment("WARPWATCH_PROGRESS").has_value();
    if (!is_wanted && log::threshold() > log::Level::info) return;
    const bool is_live = is_wanted || isatty(STDERR_FILENO) != 0;
    next_report_ = now + std::chrono::milliseconds(is_live ? 200 : 5000);
    const Count millions{instructions / 1'000'000};
    const Message message =
        total_ == 0
            ? say("sim.progress", "simulated {blocks} and {millions} million instructions; Ctrl-C keeps those",
                  amount::blocks(blocks), millions)
            : say("sim.progress-of", "simulated {done} of {blocks} and {millions} million instructions",
                  Count{blocks}, amount::blocks(total_), millions);
    if (!is_live) return log::info(message);
    // Spaces wipe it, since a notebook knows no control sequence for that.
    width_ = std::max(width_, message.text().size());
    fmt::print(stderr, "\r{}", message.text());
}

}  // namespace ww::sim
