#include "analysis/limits.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/catalogue.hpp"
#include "base/numbers.hpp"

namespace ww {
namespace {

/// Warps get in each other's way before a resource is full, so from here on it is what bounds the time.
constexpr double kLeastBindingShare = 0.55;
/// With the mean SM at less than this of the fullest, the grid wastes more than anything in the code could.
constexpr double kLeastEvenSpread = 0.7;
/// A launch tells once its work takes this many times its fixed cost.
constexpr double kTellingCosts = 5;

constexpr std::array<ResourceWords, kResources> kResourceWords{{
    {"issue", phrase("instruction issue")},
    {"fp32", phrase("FP32 arithmetic")},
    {"fp64", phrase("FP64 arithmetic")},
    {"integer", phrase("integer and logic")},
    {"integer-multiply", phrase("integer multiplication")},
    {"special", phrase("special functions")},
    {"tensor", phrase("tensor cores")},
    {"l1", phrase("L1 and shared memory")},
    {"constant", phrase("constant memory")},
    {"sm-link", phrase("the link from SM to L2")},
    {"l2", phrase("L2 bandwidth")},
    {"dram", phrase("DRAM bandwidth")},
    {"atomics", phrase("atomics in a queue")},
    {"block-starts", phrase("starting blocks")},
}};

constexpr std::array<std::string_view, kTotals> kTotalKeys{
    "instructions",         "fp32_flops",           "fp64_flops",           "fp16_flops",
    "tensor_flops",         "global_load_requests", "global_load_sectors",  "global_store_requests",
    "global_store_sectors", "global_wavefronts",    "shared_load_requests", "shared_store_requests",
    "shared_wavefronts",    "conflict_wavefronts",  "local_requests",       "local_sectors",
    "constant_requests",    "global_atomics",       "shared_atomics",       "l2_read_bytes",
    "l2_write_bytes",       "dram_read_bytes",      "dram_write_bytes"};

}  // namespace

const ResourceWords& words_for(Resource resource) { return kResourceWords[static_cast<size_t>(resource)]; }

std::string_view key_of(Total total) { return kTotalKeys[static_cast<size_t>(total)]; }

Relief Relief::of_instructions(double share) {
    Relief relief;
    std::fill_n(relief.of_load.begin(), static_cast<size_t>(Resource::l1), share);
    return relief;
}

std::optional<Limits> Limits::of(const Device& device, const Launch& launch) {
    const Workload& workload = launch.workload;
    if (!workload.known()) return std::nullopt;
    const uint64_t blocks = launch.shape.blocks();
    Limits limits{.work = workload.span,
                  .launch_cost = workload.launch_cost,
                  .spread = share(blocks, round_up<uint64_t>(blocks, device.sm_count))};
    // What is left of a time near the fixed cost is mostly noise.
    if (launch.plain_time.known() && launch.plain_time.median().count > 1.5 * workload.launch_cost.count) {
        limits.work = launch.plain_time.median() - workload.launch_cost;
        limits.is_timed = true;
    }
    const auto busiest = std::max_element(workload.busy.begin(), workload.busy.begin() + kResources);
    limits.busiest = static_cast<Resource>(busiest - workload.busy.begin());
    for (size_t i = 0; i < kResources; ++i)
        limits.shares[i] = std::min(share(workload.busy[i].count, limits.work.count), 1.0);
    if (limits.work < limits.launch_cost) {
        limits.kind = Kind::launch_cost;
    } else if (limits.share_of(limits.busiest) < kLeastBindingShare) {
        limits.kind = limits.spread < kLeastEvenSpread ? Kind::idle_sms : Kind::latency;
    }
    const double growth = share(kTellingCosts * limits.launch_cost.count, busiest->count);
    limits.telling_threads =
        std::bit_ceil(static_cast<uint64_t>(std::min(growth * static_cast<double>(launch.shape.threads()), 1e18)));
    return limits;
}

double Limits::pressure_on(Resource resource) const {
    return resource < Resource::l2 ? std::min(share_of(resource) / spread, 1.0) : share_of(resource);
}

/// Nothing is faster than the resource that is then busiest. Short of that, the freer the GPU would be, the more of
/// the work that is spared was holding something up.
double Limits::saving(const Relief& relief) const {
    double left = 0;
    double spared = 0;
    for (size_t i = 0; i < kResources; ++i) {
        const double pressure = pressure_on(static_cast<Resource>(i));
        const double part = std::clamp(relief.of_load[i], 0.0, 1.0);
        left = std::max(left, pressure * (1 - part));
        spared = std::max(spared, pressure * part);
    }
    const double of_work = std::min(1 - left, std::max(spared, relief.of_waiting) * std::sqrt(1 - left));
    return of_work * share(work.count, (work + launch_cost).count);
}

std::string_view Limits::key() const {
    constexpr std::array<std::string_view, 4> kKeys{"", "latency", "idle-sms", "launch"};
    return kind == Kind::resource ? words_for(busiest).key : kKeys[static_cast<size_t>(kind)];
}

Message Limits::name() const {
    switch (kind) {
        case Kind::latency: return say("limiter.latency", "latency");
        case Kind::idle_sms: return say("limiter.idle-sms", "idle SMs");
        case Kind::launch_cost: return say("limiter.launch", "the launch itself");
        case Kind::resource: break;
    }
    return verbatim(words_for(busiest).label);
}

Message Limits::worded_work() const {
    return is_timed ? verbatim(work) : say("limits.modelled-time", "{time}, as modelled", work);
}

Message Limits::verdict() const {
    const Phrase& resource = words_for(busiest).label;
    const Share used{share_of(busiest)};
    switch (kind) {
        case Kind::latency:
            return say("limits.latency",
                       "Limited by latency: warps mostly wait, and even {resource} is at only {share} of its peak",
                       resource, used);
        case Kind::idle_sms:
            return say("limits.idle-sms",
                       "Limited by too few blocks: the SMs have work for only {share} of the time", Share{spread});
        case Kind::launch_cost:
            return say("limits.launch", "Too small to time: launching takes {launch}, and the work only {work}",
                       launch_cost, worded_work());
        case Kind::resource: break;
    }
    return say("limits.resource", "Limited by {resource}, at {share} of the peak", resource, used);
}

double flops_of(const Workload& workload) {
    double flops = 0;
    for (size_t kind = 0; kind < kFlopKinds; ++kind) flops += workload.of(flops_total(kind));
    return flops;
}

Message magnitude(double amount) {
    if (readers_language().counts_in_myriads && amount >= 1e6 && amount < 1e12) {
        return amount >= 1e8 ? say("magnitude.hundred-millions", "{number} hundred million", Rounded{amount / 1e8})
                             : say("magnitude.ten-thousands", "{number} ten thousand", std::llround(amount / 1e4));
    }
    if (amount >= 1e12) return say("magnitude.trillions", "{number} trillion", Rounded{amount / 1e12});
    if (amount >= 1e9) return say("magnitude.billions", "{number} billion", Rounded{amount / 1e9});
    if (amount >= 1e6) return say("magnitude.millions", "{number} million", Rounded{amount / 1e6});
    return verbatim(Count{static_cast<uint64_t>(std::llround(amount))});
}

Message size_advice(const Limits& limits) {
    if (limits.kind != Limits::Kind::launch_cost) return {};
    return say("advice.telling-size", "About {threads} threads, each with this work, would tell.",
               magnitude(static_cast<double>(limits.telling_threads)));
}

}  // namespace ww
