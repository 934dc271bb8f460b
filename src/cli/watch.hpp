#pragma once

#include <csignal>
#include <string>

#include "sim/simulator.hpp"

namespace ww::cli {

/// While it lasts, a long simulation shows its progress, and Ctrl-C ends it early instead of ending the process.
class SimulationWatch {
public:
    /// What the kernel prints goes to stdout, unless that is kept for JSON.
    explicit SimulationWatch(bool stdout_is_free);
    ~SimulationWatch();
    SimulationWatch(const SimulationWatch&) = delete;
    SimulationWatch& operator=(const SimulationWatch&) = delete;

    const sim::Settings& settings() const { return settings_; }

private:
    void show_progress(uint64_t blocks, uint64_t instructions);

    sim::Settings settings_;
    struct sigaction previous_{};
    std::chrono::steady_clock::time_point next_report_;
    bool on_terminal_;
    bool line_open_ = false;
};

}  // namespace ww::cli
