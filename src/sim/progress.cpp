#include "sim/progress.hpp"

#include <unistd.h>

#include "base/log.hpp"
#include "base/text.hpp"

namespace ww::sim {

Progress::Progress(uint64_t total, std::string hint)
    : total_(total),
      hint_(std::move(hint)),
      next_report_(std::chrono::steady_clock::now() + std::chrono::seconds(1)) {}

Progress::~Progress() {
    if (line_open_) std::fputs("\r\033[K", stderr);
}

void Progress::show(uint64_t blocks, uint64_t instructions) {
    const auto now = std::chrono::steady_clock::now();
    if (now < next_report_ || log::threshold() > log::Level::info) return;
    line_open_ = isatty(STDERR_FILENO) != 0;
    next_report_ = now + std::chrono::milliseconds(line_open_ ? 200 : 5000);
    const std::string text =
        fmt::format("simulated {} and {} million instructions{}",
                    total_ == 0 ? counted(blocks, "block") : grouped(blocks) + " of " + counted(total_, "block"),
                    grouped(instructions / 1'000'000), hint_);
    line_open_ ? fmt::print(stderr, "\r{}\033[K", text) : log::info("{}", text);
}

}  // namespace ww::sim
