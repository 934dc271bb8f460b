#include "sim/cost/meter.hpp"

#include "base/numbers.hpp"

namespace ww::sim {
namespace {

constexpr double kSchedulersOfSm = 4;

std::vector<double> peak_gflops(const Profile& profile, const Workload& workload) {
    const double lanes = 2 * kWarpSize * kSchedulersOfSm * profile.device.sm_count * profile.device.clock_ghz;
    const Speeds& speeds = profile.speeds;
    return {lanes / speeds.f32_issue, lanes / speeds.f64_issue, 2 * lanes / speeds.f32_issue,
            share(workload.of(Total::tensor_flops), workload.of(Resource::tensor).count)};
}

}  // namespace

Workload Meter::workload(const Profile& profile, const Prices& prices, const History& history,
                         double span_cycles) const {
    const Device& device = profile.device;
    const auto time_of = [&](double count, double parts) { return Nanoseconds{count / parts / device.clock_ghz}; };
    auto totals = tally.totals;
    totals[Total::l2_read_bytes] = tolls[Toll::l2_read_bytes];
    totals[Total::l2_write_bytes] = tolls[Toll::l2_write_bytes];
    totals[Total::dram_read_bytes] = std::max(tolls[Toll::dram_read_bytes], 0.0);
    totals[Total::dram_write_bytes] = tolls[Toll::dram_write_bytes];
    Workload workload{.profile = device.name,
                      .blocks = blocks,
                      .totals = {totals.begin(), totals.end()},
                      .span = time_of(span_cycles, 1),
                      .launch_cost = {profile.speeds.launch_ns},
                      .load_latency = time_of(share(trip_cycles, trips), 1),
                      .l2_gbs = profile.speeds.l2_sectors_per_cycle * 32 * device.clock_ghz,
                      .dram_gbs = device.bandwidth_gbs * profile.speeds.dram_efficiency};
    for (size_t i = 0; i < kResources; ++i) {
        const double parts = i < kOfScheduler ? kSchedulersOfSm * device.sm_count
                                              : (i < static_cast<size_t>(Resource::l2) ? device.sm_count : 1);
        workload.busy.push_back(time_of(std::max(cycles.data()[i], 0.0), parts));
    }
    workload.peak_gflops = peak_gflops(profile, workload);
    for (size_t i = 0; i < tally.spots.size(); ++i) {
        const Tally::Spot& counted = tally.spots[i];
        if (counted.requests == 0) continue;
        Workload::Spot& spot = workload.spots.emplace_back(prices.spots[i]);
        spot.requests = counted.requests;
        spot.operations = counted.operations;
        spot.busy =
            i == history.busiest_spot ? workload.of(Resource::atomics) : time_of(counted.cycles, device.sm_count);
    }
    return workload;
}

Workload scaled(Workload workload, double work, double time, double part) {
    for (double& total : workload.totals) total *= work;
    for (Nanoseconds& busy : workload.busy) busy.count *= time;
    for (Workload::Spot& spot : workload.spots)
        spot = {spot.kind, spot.line, spot.requests * work, spot.operations * work, {spot.busy.count * time}};
    workload.span.count *= time;
    for (double& peak : workload.peak_gflops) peak /= part;
    workload.l2_gbs /= part;
    workload.dram_gbs /= part;
    return workload;
}

}  // namespace ww::sim
