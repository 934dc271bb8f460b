#include "replay/survey.hpp"

#include <set>

#include "kernel/regions.hpp"
#include "sim/recording.hpp"

namespace ww::replay {
namespace {

/// However soon the list is cut off, its blocks are spread evenly, and at no steady step.
std::vector<uint64_t> spread_over(uint64_t count) {
    constexpr uint64_t kMostBlocks = 128;
    constexpr double kGoldenShare = 0.6180339887498949;
    std::vector<uint64_t> order;
    std::set<uint64_t> taken;
    for (double place = 0.5; order.size() < std::min(count, kMostBlocks);
         place = std::fmod(place + kGoldenShare, 1)) {
        const auto block = static_cast<uint64_t>(place * static_cast<double>(count));
        if (taken.insert(block).second) order.push_back(block);
    }
    return order;
}

class BlockSampler final : public sim::Inspector {
public:
    BlockSampler(const RehearsalPlan& plan, const sim::Profile& profile, const Resources& resources,
                 const sim::MachineCode& code)
        : job_(plan.job),
          blocks_per_sm_(resources.blocks_per_sm),
          code_(code),
          clock_(profile),
          costing_{profile, prices_,
                   sim::memory_conditions(profile, job_.shape, resources,
                                          footprint_of(sites_, plan.parameters, plan.memory)),
                   clock_, hindsight_} {}

    void begin(sim::LaunchState& launch) override {
        state_ = &launch;
        launch.placement.blocks_per_sm = blocks_per_sm_;
        const sim::Speeds& speeds = costing_.profile.speeds;
        prices_ = sim::prices_of(launch.program, sites_, job_.files, code_, speeds,
                                 sim::far_latency(speeds, costing_.memory));
        prices_.watch(launch.watchlist);
        clock_.begin_launch(launch.placement);
        estimator_.emplace(costing_.estimator_for(launch));
    }

    std::shared_ptr<sim::Observer> observe(uint64_t block) override {
        return costing_.observer_for(*state_, block);
    }

    void finished(const sim::BlockResult& result, sim::Observer& observer) override {
        auto all = gathered_.add(job_.shape, result, dynamic_cast<sim::CostObserver&>(observer).take());
        if (all && estimator_)
            estimator_->observe(job_.shape.cluster_of(result.index), all->instructions, std::move(all->demand));
    }

    Workload workload() { return estimator_ ? estimator_->workload() : Workload{}; }

private:
    const Job& job_;
    SiteTable sites_{*job_.module, *job_.kernel, job_.files};
    uint32_t blocks_per_sm_;
    sim::MachineCode code_;
    sim::Prices prices_;
    sim::DeviceClock clock_;
    sim::Estimator::Hindsight hindsight_;
    sim::Costing costing_;
    const sim::LaunchState* state_ = nullptr;
    std::optional<sim::Estimator> estimator_;
    sim::Gathered gathered_;
};

}  // namespace

Workload survey(RehearsalPlan plan, const sim::Profile& profile, const Resources& resources,
                const sim::MachineCode& code) {
    // Blocks that meet at the grid's barrier must all run.
    if (!plan.job.cooperative) plan.clusters = spread_over(plan.job.shape.clusters().volume());
    plan.inspects_last_block = true;
    BlockSampler surveyor(plan, profile, resources, code);
    rehearse(plan, surveyor);
    return surveyor.workload();
}

}  // namespace ww::replay
