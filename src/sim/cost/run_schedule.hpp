#pragma once

#include <set>

#include "sim/cost/op_costs.hpp"

namespace ww::sim {

/// When the instructions of one run issue, in a warp that has the SM to itself. ptxas moves each as early as what
/// it depends on allows, and the warp then issues them in that order.
class RunSchedule {
public:
    struct Step {
        const Op* op = nullptr;
        OpCost cost;
        std::vector<std::pair<size_t, bool>> after;  ///< earlier steps, and whether it needs their results
        bool is_used = false;                        ///< by a later step
        uint32_t trip = 0;
        double start = 0;
    };

    /// A warp has at most `words_in_flight` registers waiting for memory.
    RunSchedule(std::vector<Step> steps, uint32_t words_in_flight, uint32_t loads_in_flight);

    /// Sets each step's start, and returns the run's length. It does not wait for loads that it has no use for.
    double place(double trip_latency);
    const std::vector<Step>& steps() const { return steps_; }

private:
    void link_registers();
    void link_memory();
    void limit_loads(uint32_t words_in_flight, uint32_t loads_in_flight);

    std::vector<Step> steps_;
};

}  // namespace ww::sim
