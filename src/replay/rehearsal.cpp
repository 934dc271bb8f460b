#include "replay/rehearsal.hpp"

#include <list>

#include "base/signals.hpp"
#include "replay/private_launch.hpp"
#include "sim/exec/cluster.hpp"

namespace ww::replay {
namespace {

/// Fetches memory just before it is used, and stands in for the clock.
class Prompter final : public sim::Observer, public sim::CycleCounter {
public:
    Prompter(Replica& replica, sim::LaunchState& state) : replica_(replica) {
        for (const sim::Routine& routine : state.program.routines) {
            for (const sim::Run& run : routine.runs) {
                for (const sim::Op& op : run.ops) state.watchlist[op.number].accessing |= may_be_global(op);
            }
        }
    }

    void accessing(const sim::Group& group, const sim::Op& op, const Addresses& addresses) override {
        for_each_lane(may_be_global(op) ? group.lanes : 0,
                      [&](uint32_t lane) { replica_.touch(addresses[lane], op.bytes, Replica::Mark::none); });
    }

    double cycles_at(uint32_t /*warp*/, const sim::Op& /*op*/) const override {
        constexpr double kBetweenReadings = 1000;
        return cycles_ += kBetweenReadings;
    }

private:
    static bool may_be_global(const sim::Op& op) {
        using enum ptx::Space;
        return op.memory != ptx::Memory::none && op.space != shared && op.space != local && op.space != param;
    }

    Replica& replica_;
    mutable double cycles_ = 0;
};

/// Runs clusters, or blocks, one at a time. One that waits for another lets the next begin.
class Rehearser {
public:
    Rehearser(const RehearsalPlan& plan, sim::LaunchState& state, Replica& replica, sim::Inspector& inspector)
        : plan_(plan),
          state_(state),
          inspector_(inspector),
          prompter_(std::make_shared<Prompter>(replica, state)) {}

    Rehearsal run() {
        const bool is_listed = !plan_.clusters.empty();
        const uint64_t clusters = is_listed ? plan_.clusters.size() : state_.shape.clusters().volume();
        limit_ = plan_.most_instructions;
        try {
            uint64_t next = 0;
            for (; next < clusters && has_budget() && running_.size() < state_.placement.seats(); ++next)
                begin(next);
            while (!running_.empty() && has_budget()) {
                for (auto cluster = running_.begin(); cluster != running_.end();) take_turn(cluster++);
                for (; running_.empty() && next < clusters && has_budget(); ++next) begin(next);
            }
            limit_ = outcome_.instructions + plan_.most_instructions / 4;
            if (next < clusters && !is_listed) begin(clusters - 1, plan_.inspects_last_block);
        } catch (const sim::ThreadFault& fault) {
            outcome_.fault = fault;
        }
        return std::move(outcome_);
    }

private:
    bool has_budget() const {
        // A listed block is of no use unless it ends, so the first may take longer.
        constexpr uint64_t kFirstBlockBudgets = 8;
        const uint64_t limit = plan_.clusters.empty() || has_finished_one_ ? limit_ : kFirstBlockBudgets * limit_;
        return outcome_.instructions < limit && !stop_requested() &&
               std::chrono::steady_clock::now() - began_ < plan_.job.timeout;
    }

    void begin(uint64_t index, bool is_inspected = true) {
        sim::ClusterRunner& cluster = running_.emplace_back(state_);
        cluster.start(plan_.clusters.empty() ? index : plan_.clusters[index], [&](uint64_t member) {
            sim::Audience audience{.observers = {prompter_}, .clock = prompter_.get()};
            if (is_inspected) audience.observers.push_back(inspector_.observe(member));
            return audience;
        });
        cluster.release();
        take_turn(std::prev(running_.end()));
    }

    void take_turn(std::list<sim::ClusterRunner>::iterator cluster) {
        using Pause = sim::ClusterRunner::Pause;
        Pause pause = Pause::out_of_turn;
        while (pause == Pause::out_of_turn && has_budget()) {
            const uint64_t before = cluster->instructions();
            pause = cluster->run();
            outcome_.instructions += cluster->instructions() - before;
        }
        if (pause != Pause::finished) return;
        for (const auto& [result, audience] : cluster->take()) {
            if (audience.observers.back() != prompter_) inspector_.finished(result, *audience.observers.back());
        }
        has_finished_one_ = true;
        running_.erase(cluster);
    }

    const RehearsalPlan& plan_;
    const sim::LaunchState& state_;
    sim::Inspector& inspector_;
    std::shared_ptr<Prompter> prompter_;
    std::list<sim::ClusterRunner> running_;
    std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
    uint64_t limit_ = 0;
    bool has_finished_one_ = false;
    Rehearsal outcome_;
};

}  // namespace

Rehearsal rehearse(const RehearsalPlan& plan, sim::Inspector& inspector) {
    Replica replica(plan.memory, plan.download);
    PrivateLaunch launch(plan.job, plan.parameters, plan.device, plan.memory, replica);
    inspector.begin(launch.state);
    return Rehearser(plan, launch.state, replica, inspector).run();
}

}  // namespace ww::replay
