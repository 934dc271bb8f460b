// Why two runs differ, from what each asks of the GPU.
#include "analysis/comparison/demands.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/words.hpp"

namespace ww {
namespace {

/// A resource that is freer than this holds nothing back.
constexpr double kLeastPressure = 0.45;
/// Waiting goes with work, so the time that it is spared need be only this much of the difference.
constexpr double kLeastExplained = 0.3;
/// A quantity has changed if it is this many times as large.
constexpr double kClearChange = 1.3;

/// Two runs in the order that the user gave them, of which one asks more of something.
class Demands {
public:
    Demands(const Analysis& a, const Analysis& b, bool is_first_heavier)
        : a_(a), b_(b), heavy_((is_first_heavier ? a : b).launch), light_((is_first_heavier ? b : a).launch) {}

    Reason in_l1() const {
        const double global = spared({Total::global_passes});
        const double shared = spared({Total::shared_passes});
        const double local = spared_at(Workload::Spot::Kind::local) + spared_at(Workload::Spot::Kind::spill);
        const double atomic = spared_at(Workload::Spot::Kind::shared_atomic);
        const double most = std::max({global, shared, local, atomic});
        if (most <= 0) return instructions();
        if (most == local) return local_memory();
        if (most == atomic) return atomics(Total::shared_atomics);
        if (most == global) return in_global_memory();
        if (!has_fallen({Total::shared_loads, Total::shared_stores}) &&
            spared({Total::conflict_passes}) > shared / 2)
            return reason_from_waste(a_, b_, MemorySpace::shared);
        if (has_fewer_threads()) {
            const auto [before, after] = both({Total::shared_loads});
            return {QuantityId::shared_loads,
                    sentences({work_of_threads(), say("reason.reuse-in-registers",
                                                      "A value that is in a register serves several results, so "
                                                      "loads from shared memory go {before} → {after}.",
                                                      before, after)})};
        }
        const auto [before, after] = both({Total::shared_loads, Total::shared_stores});
        return {QuantityId::shared_loads, say("reason.shared-requests",
                                              "The likeliest reason is fewer, wider accesses to shared memory: its "
                                              "requests go {before} → {after}.",
                                              before, after)};
    }

    Reason beyond_l1(Resource resource) const {
        const std::initializer_list<Total> global{Total::global_load_sectors, Total::global_store_sectors};
        if (spared({Total::local_sectors}) > std::max(spared(global), 0.0)) return local_memory();
        if (spared({Total::global_atomics}) > std::max(spared(global), 0.0)) return atomics(Total::global_atomics);
        if (has_fallen(global)) return in_global_memory();
        const bool is_dram = resource == Resource::dram;
        const auto bytes = [&](const Analysis& run) {
            return ByteSize{
                static_cast<uint64_t>(is_dram ? sum(run.launch, {Total::dram_read_bytes, Total::dram_write_bytes})
                                              : sum(run.launch, {Total::l2_read_bytes, Total::l2_write_bytes}))};
        };
        return is_dram
                   ? Reason{QuantityId::dram_bytes, say("reason.dram-bytes",
                                                        "The likeliest reason is what L2 can keep: the traffic to "
                                                        "DRAM goes {before} → {after}.",
                                                        bytes(a_), bytes(b_))}
                   : Reason{
                         QuantityId::l2_bytes,
                         say("reason.l2-bytes",
                             "The likeliest reason is what L1 can keep: the traffic to L2 goes {before} → {after}.",
                             bytes(a_), bytes(b_))};
    }

    Reason atomics(Total which) const {
        const auto [before, after] = both({which});
        return {
            QuantityId::atomics,
            has_fallen({which})
                ? say("reason.atomics",
                      "The likeliest reason is atomics that queue at one address: their number goes {before} → "
                      "{after}.",
                      before, after)
                : say("reason.atomic-turns",
                      "The likeliest reason is how long atomics queue, since more of them meet at each address.")};
    }

    Reason instructions() const {
        const auto [before, after] = both({Total::instructions});
        const Message count = say(
            "reason.instructions",
            "The likeliest reason is the number of instructions, which goes {before} → {after}.", before, after);
        return {QuantityId::instructions, has_fewer_threads() ? sentences({count, work_of_threads()}) : count};
    }

    Reason in_pipe(Resource pipe) const {
        return {QuantityId::limiter,
                say("reason.pipe", "The likeliest reason is {resource}, whose own time goes {before} → {after}.",
                    words_for(pipe).label, a_.launch.workload.of(pipe), b_.launch.workload.of(pipe))};
    }

    bool has_fallen(std::initializer_list<Total> totals) const {
        return sum(heavy_, totals) > kClearChange * sum(light_, totals);
    }
    bool has_fewer_threads() const { return share(heavy_.shape.threads(), light_.shape.threads()) > kClearChange; }

    Message work_of_threads() const {
        return say("reason.work-per-thread", "The same work is shared among {before} → {after} threads.",
                   Count{a_.launch.shape.threads()}, Count{b_.launch.shape.threads()});
    }

private:
    static double sum(const Launch& launch, std::initializer_list<Total> totals) {
        double all = 0;
        for (const Total total : totals) all += launch.workload.of(total);
        return all;
    }

    double spared(std::initializer_list<Total> totals) const { return sum(heavy_, totals) - sum(light_, totals); }

    /// In passes of L1.
    double spared_at(Workload::Spot::Kind kind) const {
        const auto time_of = [&](const Launch& launch) {
            double time = 0;
            for (const Workload::Spot& spot : launch.workload.spots)
                time += spot.kind == kind ? spot.busy.count : 0;
            return time;
        };
        return (time_of(heavy_) - time_of(light_)) * a_.capture.device.clock_ghz * a_.capture.device.sm_count;
    }

    std::pair<Message, Message> both(std::initializer_list<Total> totals) const {
        return {magnitude(sum(a_.launch, totals)), magnitude(sum(b_.launch, totals))};
    }

    Reason local_memory() const {
        const auto [before, after] = both({Total::local_requests});
        return {
            QuantityId::local_requests,
            say("reason.local",
                "The likeliest reason is local memory, in place of registers: its requests go {before} → {after}.",
                before, after)};
    }

    Reason in_global_memory() const {
        const std::initializer_list<Total> requests{Total::global_loads, Total::global_stores};
        if (!has_fallen(requests)) return reason_from_waste(a_, b_, MemorySpace::global);
        const auto [before, after] = both(requests);
        if (sum(light_, {Total::shared_loads}) > kClearChange * sum(heavy_, {Total::shared_loads}))
            return {QuantityId::global_requests, say("reason.shared-tiles",
                                                     "The likeliest reason is keeping data in shared memory: "
                                                     "requests to global memory go {before} → {after}.",
                                                     before, after)};
        return {
            QuantityId::global_requests,
            say("reason.global-requests",
                "The likeliest reason is the number of requests to global memory, which goes {before} → {after}.",
                before, after)};
    }

    const Analysis& a_;
    const Analysis& b_;
    const Launch& heavy_;
    const Launch& light_;
};

const Limits& limits_of(const Analysis& run) {
    static const Limits none;
    return run.limits ? *run.limits : none;
}

}  // namespace

std::optional<Resource> relieved_resource(const Analysis& slow, const Analysis& fast) {
    const Limits& limits = limits_of(slow);
    const double difference = (limits.work - limits_of(fast).work).count;
    std::optional<Resource> best;
    for (size_t i = 0; i < kResources; ++i) {
        const auto resource = static_cast<Resource>(i);
        const double spared = (slow.launch.workload.of(resource) - fast.launch.workload.of(resource)).count /
                              (resource < Resource::l2 ? limits.spread : 1);
        if (limits.pressure_on(resource) < kLeastPressure || spared <= kLeastExplained * std::max(difference, 0.0))
            continue;
        if (!best || limits.pressure_on(resource) > limits.pressure_on(*best)) best = resource;
    }
    return best;
}

Reason reason_from_demands(const Analysis& a, const Analysis& b, Resource resource) {
    const Demands demands(a, b, a.launch.workload.of(resource) > b.launch.workload.of(resource));
    switch (resource) {
        case Resource::l1: return demands.in_l1();
        case Resource::port:
        case Resource::l2:
        case Resource::dram: return demands.beyond_l1(resource);
        case Resource::atomics: return demands.atomics(Total::global_atomics);
        case Resource::issue: return demands.instructions();
        default: return demands.in_pipe(resource);
    }
}

std::optional<Reason> reason_from_shapes(const Analysis& a, const Analysis& b, double ratio) {
    const Limits& slow = limits_of(ratio > 1 ? b : a);
    const Limits& fast = limits_of(ratio > 1 ? a : b);
    if (fast.spread > kClearChange * slow.spread) {
        return Reason{QuantityId::blocks,
                      say("reason.idle-sms",
                          "The likeliest reason is idle SMs: {before} → {after} blocks give the {sms} SMs work for "
                          "{busy_before} → {busy_after} of the time.",
                          Count{a.launch.shape.blocks()}, Count{b.launch.shape.blocks()}, a.capture.device.sm_count,
                          Share{limits_of(a).spread}, Share{limits_of(b).spread})};
    }
    const Demands demands(a, b, ratio < 1);
    if (demands.has_fewer_threads()) {
        return Reason{QuantityId::threads, sentences({say("reason.more-in-flight",
                                                          "The likeliest reason is the work of each thread, since "
                                                          "one that does more has more under way while it waits."),
                                                      demands.work_of_threads()})};
    }
    if (demands.has_fallen({Total::local_requests}) ||
        demands.has_fallen({Total::global_loads, Total::global_stores}))
        return demands.beyond_l1(Resource::l2);
    if (demands.has_fallen({Total::instructions})) return demands.instructions();
    return std::nullopt;
}

Reason reason_from_waste(const Analysis& a, const Analysis& b, MemorySpace space) {
    const bool is_global = space == MemorySpace::global;
    const Value before = per_request(a, space);
    const Value after = per_request(b, space);
    const Finding* finding = (units_per_request(a, space) > units_per_request(b, space) ? a : b)
                                 .finding_of(is_global ? kind_named("uncoalesced") : kind_named("bank-conflict"));
    const Message cause =
        is_global ? say("reason.uncoalesced",
                        "The likeliest reason is uncoalesced access: sectors per request go {before} → {after}.",
                        before, after)
                  : say("reason.bank-conflicts",
                        "The likeliest reason is bank conflicts: passes per request go {before} → {after}.", before,
                        after);
    return {is_global ? QuantityId::sectors : QuantityId::passes,
            finding == nullptr ? cause : sentences({cause, with_full_stop(finding->message)})};
}

}  // namespace ww
