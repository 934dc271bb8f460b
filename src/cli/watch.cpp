#include "cli/watch.hpp"

#include <unistd.h>

#include <cstdio>

#include "base/log.hpp"
#include "base/text.hpp"

namespace ww::cli {
namespace {

std::atomic<bool> interrupted;

}  // namespace

SimulationWatch::SimulationWatch(bool stdout_is_free) {
    interrupted = false;
    struct sigaction action{};
    action.sa_handler = [](int /*signal*/) { interrupted = true; };
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);  // a second Ctrl-C ends the process
    sigaction(SIGINT, &action, &previous_);
    settings_.interrupted = &interrupted;
    settings_.on_progress = [this](uint64_t blocks, uint64_t instructions) {
        progress_.show(blocks, instructions);
    };
    settings_.on_print = [to = stdout_is_free ? stdout : stderr](std::string_view text) {
        std::fwrite(text.data(), 1, text.size(), to);
    };
}

SimulationWatch::~SimulationWatch() { sigaction(SIGINT, &previous_, nullptr); }

}  // namespace ww::cli
