#include "sim/cost/prices.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "kernel/uniformity.hpp"
#include "sim/cost/reshaping.hpp"
#include "sim/cost/run_schedule.hpp"

namespace ww::sim {
namespace {

/// Those that addresses and counters take, and that loads therefore cannot.
constexpr uint32_t kOtherRegisters = 10;

class RoutinePricer {
public:
    RoutinePricer(const Routine& routine, const SiteTable& sites, std::vector<Site> places, const Speeds& speeds,
                  const MachineCode& code, Prices& prices)
        : routine_(routine),
          sites_(sites),
          places_(std::move(places)),
          speeds_(speeds),
          code_(code),
          prices_(prices),
          costs_(routine, speeds) {}

    void price() {
        std::vector<RunSchedule> schedules;
        std::set<uint32_t> landing;  // the slots of loads that are left to later runs
        for (const Run& run : routine_.runs) {
            count_requests(run);
            for (const RunSchedule::Step& step : schedules.emplace_back(schedule_of(run)).steps()) {
                for (const Slot output : step.op->outputs) {
                    if (step.cost.makes_trip && !step.is_used) landing.insert(output.offset);
                }
            }
        }
        for (size_t i = 0; i < schedules.size(); ++i) {
            price_run(routine_.runs[i], schedules[i], landing);
        }
        for (const Run& run : routine_.runs) {
            if (const Run* body = guarded_instead(routine_, run, costs_)) price_guarding(run, *body);
        }
        for (const Run& run : routine_.runs) price_waiting(run);
    }

private:
    SiteTable::Point point_of(const Op& op) const { return sites_.at(*routine_.function, routine_.index_of(op)); }

    bool waits_for(const Op& op, Mechanism mechanism) const {
        const uint32_t wait = point_of(op).wait;
        return wait != SiteTable::kNone && sites_.sites()[wait].sync.mechanism == mechanism;
    }

    const Dataflow& flow() { return flow_ ? *flow_ : flow_.emplace(*routine_.function, Spaces()); }

    uint8_t spot_for(const Op& op, Workload::Spot::Kind kind) {
        std::vector<Workload::Spot>& spots = prices_.spots;
        const Workload::Spot spot{kind, places_[routine_.index_of(op)].where};
        const auto number = static_cast<size_t>(std::ranges::find(spots, spot) - spots.begin());
        if (number >= OpPrice::kNoSpot) return OpPrice::kNoSpot;
        if (number == spots.size()) spots.push_back(spot);
        return static_cast<uint8_t>(number);
    }

    /// ptxas can sum integers over a warp, if it sees that they all go to one address.
    bool is_aggregated(const Op& op) {
        const auto access = op.statement->instruction.access();
        if (!access || op.type.is_float() ||
            op.modifiers.has_any({Modifier::cas, Modifier::exch, Modifier::inc, Modifier::dec}))
            return false;
        if (!varying_) varying_ = varying_registers(*routine_.function);
        return !varying_->contains(access->address->name);
    }

    void count_requests(const Run& run) {
        using Kind = Workload::Spot::Kind;
        const bool has_flags = std::ranges::any_of(sites_.sites(), [](const Site& site) {
            return site.kind == SiteKind::wait && site.sync.mechanism == Mechanism::flag;
        });
        std::map<std::tuple<uint32_t, uint8_t, ptx::Memory>, OpPrice*> payers;  // by the address's slot, first
        for (const Op& op : run.ops) {
            OpPrice& price = prices_.ops[op.number];
            const ptx::Instruction& instruction = op.statement->instruction;
            const bool is_operand =
                instruction.space == ptx::Space::param || instruction.space == ptx::Space::constant;
            if (op.memory != ptx::Memory::none && (!is_operand || indexes_constants(op))) {
                const MergedAccess merged = point_of(op).merged;
                const bool is_shared = op.space == ptx::Space::shared;
                price.bytes = merged.merge.bytes != 0 ? merged.merge.bytes : op.bytes;
                price.polls_flag = point_of(op).polls && waits_for(op, Mechanism::flag);
                price.sets_flag = has_flags && !price.polls_flag && op.memory != ptx::Memory::load &&
                                  (instruction.orders_memory() || op.has(Modifier::volatile_));
                const bool can_share = is_shared && op.route == Route::plain && !op.guarded &&
                                       op.memory != ptx::Memory::atomic && !has_flags;
                OpPrice* payer = &price;
                if (can_share)
                    payer = payers.try_emplace({op.inputs[0].offset, price.bytes, op.memory}, payer).first->second;
                payer->requests += merged.requests;
                if (op.memory == ptx::Memory::atomic) {
                    price.spot = spot_for(op, is_shared ? Kind::shared_atomic : Kind::global_atomic);
                    price.is_aggregated = is_aggregated(op);
                    const ptx::Operand& value = instruction.operands.back();
                    price.only_counts = op.has(Modifier::add) && op.type.bits == 32 &&
                                        value.kind == ptx::Operand::Kind::integer && value.value == 1 &&
                                        !flow().is_result_used(*op.statement);
                } else if (op.space == ptx::Space::local || op.space == ptx::Space::generic) {
                    price.spot = spot_for(op, Kind::local);
                }
            }
            for (const Slot output : op.outputs)
                std::erase_if(payers, [&](const auto& entry) { return std::get<0>(entry.first) == output.offset; });
        }
    }

    RunSchedule schedule_of(const Run& run) {
        std::vector<RunSchedule::Step> steps;
        const auto add = [&](const Op& op) {
            OpCost& cost = steps.emplace_back(RunSchedule::Step{&op, costs_.of(op)}).cost;
            // ptxas makes it a reduction, which nothing waits for.
            if (op.opcode == Opcode::atom && !flow().is_result_used(*op.statement)) cost = {cost.cycles, 1};
            cost.cycles[Resource::issue] *= point_of(op).merged.requests;
        };
        const Unrolling unrolling = unrolling_of(routine_, run, costs_);
        for (uint32_t round = 1; round <= unrolling.rounds; ++round) {
            for (const Op& op : run.ops) {
                if (round == unrolling.rounds || !unrolling.once.contains(op.number)) add(op);
            }
        }
        if (run.end != Run::End::next && guarded_instead(routine_, run, costs_) == nullptr) add(run.last);
        return {std::move(steps), std::max(code_.registers, 2 * kOtherRegisters) - kOtherRegisters,
                static_cast<uint32_t>(speeds_.loads_in_flight)};
    }

    void price_run(const Run& run, RunSchedule& schedule, std::set<uint32_t> landing) {
        RunPrice& price = prices_.runs[run.number];
        const double far = prices_.far_latency;
        const double longer = schedule.place(far + 1);
        const double length = schedule.place(far);
        const uint32_t rounds = unrolling_of(routine_, run, costs_).rounds;
        const float part = 1.0F / static_cast<float>(rounds);
        price.demand = {.latency = static_cast<float>(std::ceil(std::max(length * part, 1.0))),
                        .trips = static_cast<float>(std::max(longer - length, 0.0)) * part};
        std::set<uint32_t> seen;
        for (const RunSchedule::Step& step : schedule.steps()) {
            const Op& op = *step.op;
            OpPrice& own = prices_.ops[op.number];
            own.start = static_cast<float>(step.start) * part;
            if (seen.insert(op.number).second) own.trip = static_cast<uint8_t>(step.trip);
            if (step.cost.makes_trip) price.trips = std::max(price.trips, static_cast<float>(step.trip + 1) * part);
            if (step.cost.makes_trip && !step.is_used)
                price.loads_land = std::max(price.loads_land, own.start + prices_.far_latency);
            const auto is_landing = [&](Slot slot) { return landing.contains(slot.offset); };
            if (std::ranges::any_of(op.inputs, is_landing) &&
                (price.needs_loads < 0 || own.start < price.needs_loads))
                price.needs_loads = own.start;
            for (const Slot output : op.outputs) landing.erase(output.offset);

            using enum ptx::Sync;
            if (const ptx::Sync sync = op.statement->sync();
                sync == sleep || sync == group_commit || sync == group_wait)
                prices_.timed.push_back(op.number);
            auto cycles = step.cost.cycles;
            if (op.opcode == Opcode::wgmma) own.tensor = std::exchange(cycles[Resource::tensor], 0.0F);
            price.demand.cycles.add(cycles, part);
            for (size_t kind = 0; kind < kFlopKinds; ++kind) price.flops[kind] += step.cost.flops[kind] * part;
        }
    }

    /// Every warp issues the body's instructions, whether or not it has lanes for them.
    void price_guarding(const Run& run, const Run& body) {
        Demand& always = prices_.runs[run.number].demand;
        Demand& own = prices_.runs[body.number].demand;
        const float instructions = own.cycles[Resource::issue];
        prices_.ops[run.last.number].start = always.latency;
        always.latency += instructions;
        for (size_t pipe = 0; pipe < kOfScheduler; ++pipe)
            always.cycles.data()[pipe] += std::exchange(own.cycles.data()[pipe], 0.0F);
        if (body.number != run.number + 1) prices_.runs[run.number + 1] = {};
    }

    /// Such a wait takes as long as what it waits for, however often it polls.
    void price_waiting(const Run& run) {
        const bool is_for_grid = waits_for(run.last, Mechanism::grid_barrier);
        if (const auto if_taken = point_of(run.last).ends_wait_if_taken; is_for_grid && if_taken)
            prices_.grid_exits[run.number] = *if_taken != run.stay_at_target;
        if (!run.only_waits && !is_for_grid) return;
        prices_.runs[run.number] = {};
        for (const Op& op : run.ops) prices_.ops[op.number] = {.is_free = true};
    }

    const Routine& routine_;
    const SiteTable& sites_;
    std::vector<Site> places_;
    const Speeds& speeds_;
    const MachineCode& code_;
    Prices& prices_;
    OpCosts costs_;
    std::optional<Dataflow> flow_;
    std::optional<std::set<std::string>> varying_;
};

/// ptxas does not say where it spills, so each run is taken to have its share by the values that it keeps for long.
void spread_spills(const Program& program, const MachineCode& code, SourceLine definition, Prices& prices) {
    if (code.spill_stores + code.spill_loads == 0 || prices.spots.size() >= OpPrice::kNoSpot) return;
    prices.spill_spot = static_cast<uint8_t>(prices.spots.size());
    prices.spots.push_back({Workload::Spot::Kind::spill, definition});
    const Routine& kernel = program.routines.front();
    const std::vector<LongLives> lives = long_lives_in(kernel);
    LongLives all;
    for (const LongLives& own : lives) all = {all.writes + own.writes, all.reads + own.reads};
    for (size_t i = 0; i < lives.size(); ++i) {
        RunPrice& run = prices.runs[kernel.runs[i].number];
        run.spill_stores =
            static_cast<float>(code.spill_stores * share(lives[i].writes, all.writes) / sizeof(uint32_t));
        run.spill_loads =
            static_cast<float>(code.spill_loads * share(lives[i].reads, all.reads) / sizeof(uint32_t));
    }
}

}  // namespace

void Prices::watch(Watchlist& watchlist) const {
    for (size_t op = 0; op < ops.size(); ++op) {
        if (ops[op].requests > 0) watchlist[op].accessing = true;
    }
    for (const uint32_t op : timed) watchlist[op].executed = true;
}

Prices prices_of(const Program& program, const SiteTable& sites, const FileMap& files, const MachineCode& code,
                 const Speeds& speeds, double far_latency) {
    Prices prices{.runs = std::vector<RunPrice>(program.run_count),
                  .ops = std::vector<OpPrice>(program.op_count),
                  .far_latency = static_cast<float>(far_latency)};
    auto calls = calls_into_libraries(sites.functions(), files);
    for (const Routine& routine : program.routines)
        RoutinePricer(routine, sites, places_in(*routine.function, files, calls[routine.function]), speeds, code,
                      prices)
            .price();
    spread_spills(program, code, first_line_of(*sites.functions().front(), files), prices);
    return prices;
}

}  // namespace ww::sim
