#include "sim/cost/run_schedule.hpp"

#include <deque>
#include <numeric>

namespace ww::sim {

RunSchedule::RunSchedule(std::vector<Step> steps, uint32_t words_in_flight, uint32_t loads_in_flight)
    : steps_(std::move(steps)) {
    link_registers();
    link_memory();
    limit_loads(words_in_flight, loads_in_flight);
    for (Step& step : steps_) {
        for (const auto& [earlier, needs_result] : step.after)
            step.trip = std::max(step.trip,
                                 steps_[earlier].trip + (needs_result && steps_[earlier].cost.makes_trip ? 1 : 0));
    }
}

void RunSchedule::link_registers() {
    std::map<uint32_t, size_t> makers;  // by slot
    std::optional<size_t> clock;
    for (size_t i = 0; i < steps_.size(); ++i) {
        const Op& op = *steps_[i].op;
        const auto need = [&](Slot slot) {
            const auto maker = makers.find(slot.offset);
            if (maker == makers.end()) return;
            steps_[i].after.emplace_back(maker->second, true);
            steps_[maker->second].is_used = true;
        };
        std::ranges::for_each(op.inputs, need);
        if (op.guarded) need(op.guard);
        // A branch comes last.
        for (size_t earlier = 0; op.statement->flow() != ptx::Flow::next && earlier < i; ++earlier)
            steps_[i].after.emplace_back(earlier, false);
        if (clock) steps_[i].after.emplace_back(*clock, true);
        // Nothing moves across a reading of the clock.
        if (op.special.is_clock()) {
            for (size_t earlier = clock.value_or(0); earlier < i; ++earlier)
                steps_[i].after.emplace_back(earlier, true);
            clock = i;
        }
        for (const Slot output : op.outputs) makers[output.offset] = i;
    }
}

/// A load stays behind a store that may be to the same place, and so behind whatever that store waits for.
void RunSchedule::link_memory() {
    std::map<ptx::Space, size_t> stores;
    for (size_t i = 0; i < steps_.size(); ++i) {
        const Op& op = *steps_[i].op;
        if (op.memory == ptx::Memory::none || op.has(Modifier::nc) ||
            op.statement->instruction.space == ptx::Space::constant)
            continue;
        const ptx::Space space = op.space == ptx::Space::generic ? ptx::Space::global : op.space;
        if (const auto store = stores.find(space); store != stores.end())
            steps_[i].after.emplace_back(store->second, false);
        if (op.memory != ptx::Memory::load) stores[space] = i;
    }
}

void RunSchedule::limit_loads(uint32_t words_in_flight, uint32_t loads_in_flight) {
    const auto words_of = [&](size_t step) { return ceil_div<uint32_t>(steps_[step].op->bytes, 4); };
    std::deque<size_t> flying;
    uint32_t words = 0;
    for (size_t i = 0; i < steps_.size(); ++i) {
        if (!steps_[i].cost.makes_trip) continue;
        for (words += words_of(i); !flying.empty() && (words > words_in_flight || flying.size() >= loads_in_flight);
             flying.pop_front()) {
            steps_[i].after.emplace_back(flying.front(), true);
            words -= words_of(flying.front());
        }
        flying.push_back(i);
    }
}

double RunSchedule::place(double trip_latency) {
    const auto latency_of = [&](const Step& step) {
        return step.cost.makes_trip ? trip_latency : step.cost.latency;
    };
    // A predicate takes three times as long to reach a branch as to reach anything else.
    const auto delay_of = [&](const Step& from, const Step& to) {
        return latency_of(from) * (to.op->statement->flow() != ptx::Flow::next && !from.cost.makes_trip ? 3 : 1);
    };
    const auto ready_time = [&](const Step& step) {
        double ready = 0;
        for (const auto& [earlier, needs_result] : step.after)
            ready = std::max(ready, steps_[earlier].start + (needs_result ? delay_of(steps_[earlier], step) : 0));
        return ready;
    };
    for (Step& step : steps_) step.start = ready_time(step);
    std::vector<size_t> order(steps_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](size_t i) { return steps_[i].start; });

    std::array<double, kBeforeCaches> free{};
    double end = 0;
    for (const size_t i : order) {
        Step& step = steps_[i];
        step.start = ready_time(step);
        const float* const cycles = step.cost.cycles.data();
        for (size_t part = 0; part < free.size(); ++part)
            step.start = cycles[part] > 0 ? std::max(step.start, free[part]) : step.start;
        for (size_t part = 0; part < free.size(); ++part) {
            if (cycles[part] > 0) free[part] = step.start + cycles[part];
        }
        const bool is_left_to_land = step.cost.makes_trip && !step.is_used;
        end = std::max(end, step.start + (is_left_to_land ? 1 : latency_of(step)));
    }
    return std::max(end, std::ranges::max(free));
}

}  // namespace ww::sim
