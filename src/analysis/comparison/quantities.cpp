#include "analysis/comparison/quantities.hpp"

#include <array>

#include "analysis/provenance.hpp"

namespace ww {
namespace {

Value if_recorded(bool recorded, Value value) {
    return recorded ? std::move(value) : say("quantity.unknown", "not recorded");
}

using Run = const Analysis&;

template <Total... Totals>
double total_of(Run run) {
    return run.limits ? (run.launch.workload.of(Totals) + ...) : 0;
}

template <Total... Totals>
Value count_in(Run run) {
    return if_recorded(run.limits.has_value(), magnitude(total_of<Totals...>(run)));
}

template <Total... Totals>
Value bytes_in(Run run) {
    return if_recorded(run.limits.has_value(), ByteSize{static_cast<uint64_t>(total_of<Totals...>(run))});
}

constexpr auto kQuantities = std::to_array<Quantity>({
    {QuantityId::time, phrase("time"), [](Run run) -> Value { return run.launch.plain_time; }},
    {QuantityId::warps, phrase("warps"), [](Run run) -> Value { return Count{run.launch.shape.warps()}; }},
    {QuantityId::idle_lanes, phrase("idle lanes"), [](Run run) -> Value { return Count{run.idle_lanes()}; }},
    {QuantityId::blocks, phrase("blocks"), [](Run run) -> Value { return Count{run.launch.shape.blocks()}; }},
    {QuantityId::lane_use, phrase("lane use"),
     [](Run run) { return if_recorded(run.has_branch_data(), Share{run.lane_use()}); }, view_id::kLanes},
    {QuantityId::barrier_wait, phrase("barrier wait"),
     [](Run run) { return if_recorded(run.has_barrier_data(), Share{run.barrier_share()}); }, view_id::kBarriers},
    {QuantityId::sectors, phrase("sectors per request"),
     [](Run run) { return per_request(run, MemorySpace::global); }, view_id::kMemory, "sectors a request"},
    {QuantityId::passes, phrase("passes per request"),
     [](Run run) { return per_request(run, MemorySpace::shared); }, view_id::kBanks, "passes a request"},
    {QuantityId::occupancy, phrase("occupancy"),
     [](Run run) -> Value { return Share{run.theoretical_occupancy()}; }, view_id::kOccupancy},
    {QuantityId::waves, phrase("waves"),
     [](Run run) -> Value { return Count{ceil_div(run.launch.shape.blocks(), run.schedule.wave_size)}; }},
    {QuantityId::threads, phrase("threads"), [](Run run) -> Value { return Count{run.launch.shape.threads()}; }},
    {QuantityId::limiter, phrase("limited by"),
     [](Run run) { return if_recorded(run.limits.has_value(), run.limits.value_or(Limits{}).name()); },
     view_id::kLimits},
    {QuantityId::instructions, phrase("instructions"), count_in<Total::instructions>, view_id::kLimits},
    {QuantityId::global_requests, phrase("global requests"), count_in<Total::global_loads, Total::global_stores>,
     view_id::kLimits},
    {QuantityId::shared_loads, phrase("shared loads"), count_in<Total::shared_loads>, view_id::kLimits},
    {QuantityId::local_requests, phrase("local requests"), count_in<Total::local_requests>, view_id::kLimits},
    {QuantityId::atomics, phrase("atomics"), count_in<Total::global_atomics, Total::shared_atomics>,
     view_id::kLimits},
    {QuantityId::l2_bytes, phrase("L2 traffic"), bytes_in<Total::l2_read_bytes, Total::l2_write_bytes>,
     view_id::kLimits},
    {QuantityId::dram_bytes, phrase("DRAM traffic"), bytes_in<Total::dram_read_bytes, Total::dram_write_bytes>,
     view_id::kLimits},
});

}  // namespace

std::span<const Quantity> quantities() { return kQuantities; }

double units_per_request(const Analysis& run, MemorySpace space) {
    if (run.has_memory_data()) return run.memory.sum(run.launch, space).per_request();
    if (space == MemorySpace::shared)
        return share(total_of<Total::shared_passes>(run), total_of<Total::shared_loads, Total::shared_stores>(run));
    return share(total_of<Total::global_load_sectors, Total::global_store_sectors>(run),
                 total_of<Total::global_loads, Total::global_stores>(run));
}

Value per_request(const Analysis& run, MemorySpace space) {
    const double units = units_per_request(run, space);
    return if_recorded(run.has_memory_data() || run.limits,
                       units == 0 ? Value(say("quantity.none", "none")) : Brief{units});
}

}  // namespace ww
