#include "sim/cost/prices.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "ptx/matrix.hpp"

namespace ww::sim {
namespace {

/// In cycles.
struct Cost {
    double issue = 0;
    double latency = 0;
    double tensor = 0;
};

constexpr Cost kClockRead{2, 7};
constexpr Cost kStore{1, 1};  ///< nothing waits for it
constexpr double kExchangeIssue = 2;
constexpr double kSpecialIssue = 4;  ///< a scheduler's special-function unit takes 8 lanes a cycle
// About how many instructions ptxas makes of a division.
constexpr double kFloatDivisionSteps = 8;
constexpr double kIntegerDivisionSteps = 20;
constexpr int64_t kWidestLoad = 16;  ///< bytes

Cost access_cost(const Op& op, bool is_merged, const Speeds& speeds) {
    if (op.space == ptx::Space::param) return {};
    if (op.memory == ptx::Memory::none) return {};  // a step that a GPU has no need of
    if (op.outputs.empty() || op.route == Route::async_copy) return kStore;
    const bool far = op.space == ptx::Space::global || op.space == ptx::Space::generic;
    return {is_merged ? 0.0 : 1.0, far ? speeds.dram_latency : speeds.shared_latency};
}

/// 64-bit integers are worked on in halves.
double halves_of(Type type) { return type.bits == 64 ? 2 : 1; }

Cost division_cost(Type type, const Speeds& speeds) {
    const double steps = type.is_float() ? kFloatDivisionSteps * (type.bits == 64 ? speeds.f64_issue : 1)
                                         : kIntegerDivisionSteps * halves_of(type) * halves_of(type);
    return {steps, speeds.special_latency + steps * speeds.alu_latency};
}

Cost alu_cost(Type type, const Speeds& speeds) {
    if (!type.is_float()) return {halves_of(type), speeds.alu_latency};
    return type.bits == 64 ? Cost{speeds.f64_issue, speeds.alu_latency + 2 * speeds.f64_issue}
                           : Cost{speeds.f32_issue, speeds.alu_latency};
}

/// A tensor core takes as long for a product as it has bits to multiply.
Cost product_cost(const Op& op, const Speeds& speeds) {
    const ptx::Product product = ptx::product_of(op.statement->instruction).value_or(ptx::Product{});
    const double products = 1.0 * product.d.rows * product.d.columns * product.a.columns;
    const bool is_widened = op.opcode == Opcode::mma && product.a.type.is_float() && product.a.type.bits == 8;
    const double units = products * (is_widened ? 16 : product.a.type.bits) / (16 * 8 * 16 * 16);
    if (op.opcode == Opcode::wgmma) return {1, 1, units * speeds.wgmma_issue};
    const double tensor =
        product.a.type.bits == 64 ? products / (8 * 8 * 4) * speeds.mma_f64_issue : units * speeds.mma_issue;
    return {std::ceil(units), speeds.mma_latency + std::max(tensor - speeds.mma_issue, 0.0), tensor};
}

/// PTX is not what the GPU runs: some instructions vanish into their neighbours, and some become sequences.
Cost cost_of(const Op& op, bool is_merged, const Speeds& speeds) {
    if (op.type.is_predicate()) return {};
    const Cost special_unit{kSpecialIssue, speeds.special_latency};
    using enum ptx::CostClass;
    switch (ptx::info_of(op.opcode).cost) {
        case alu: break;
        case free: return {};
        case move:
            if (op.special.is_clock()) return kClockRead;
            return op.special.is_index() ? Cost{1, speeds.special_latency} : Cost{};
        case sign: return op.type.is_float() ? Cost{} : alu_cost(op.type, speeds);
        case access: return access_cost(op, is_merged, speeds);
        case exchange: return {kExchangeIssue, speeds.shared_latency};
        case branch: return {1, speeds.branch_latency};
        case special: return special_unit;
        case convert:
            return op.type.is_float() || op.source_type.is_float() ? special_unit : alu_cost(op.type, speeds);
        case root: return op.has(Modifier::approx) ? special_unit : division_cost(op.type, speeds);
        case divide: return division_cost(op.type, speeds);
        case tensor: return product_cost(op, speeds);
        case texture:
            return op.outputs.empty() ? kStore : Cost{kExchangeIssue, speeds.dram_latency + speeds.texture_latency};
    }
    return alu_cost(op.type, speeds);
}

/// Sets OpPrice::accesses, and returns the shared loads that ptxas would fold into the one before them.
std::set<uint32_t> count_accesses(const Run& run, std::vector<OpPrice>& prices) {
    for (const Op& op : run.ops) {
        const bool is_charged =
            op.space == ptx::Space::shared || op.space == ptx::Space::global || op.space == ptx::Space::generic;
        prices[op.number].accesses = op.memory != ptx::Memory::none && is_charged ? 1 : 0;
    }
    std::set<uint32_t> merged;
    for (const std::vector<size_t>& group : shared_word_groups(run)) {
        std::set<int64_t> loaded;
        for (const size_t member : group) {
            const Op& op = run.ops[member];
            const bool is_load = op.memory == ptx::Memory::load;
            prices[op.number].accesses = 0;
            if (is_load && op.offset % kWidestLoad != 0 && loaded.contains(op.offset - op.bytes)) {
                merged.insert(op.number);
            } else {
                ++prices[run.ops[group[0]].number].accesses;
            }
            if (is_load) loaded.insert(op.offset);
        }
    }
    return merged;
}

void price_run(const Run& run, const Speeds& speeds, Prices& prices) {
    const std::set<uint32_t> merged = count_accesses(run, prices.ops);
    std::map<uint32_t, double> ready;  // by slot
    double issue = 0;
    double tensor = 0;
    double longest = 0;
    double earliest = 0;
    const auto add = [&](const Op& op) {
        const Cost cost = cost_of(op, merged.contains(op.number), speeds);
        double start = std::max(earliest, op.guarded ? ready[op.guard.offset] : 0);
        for (const Slot input : op.inputs) start = std::max(start, ready[input.offset]);
        if (op.special.is_clock()) {  // nothing moves across it
            start = std::max(longest, issue);
            earliest = start + cost.latency;
        }
        for (const Slot output : op.outputs) ready[output.offset] = start + cost.latency;
        prices.ops[op.number].start = static_cast<float>(start);
        using enum ptx::Sync;
        if (const ptx::Sync sync = op.statement->sync();
            sync == sleep || sync == group_commit || sync == group_wait)
            prices.timed.push_back(op.number);
        if (op.opcode == Opcode::wgmma) prices.ops[op.number].tensor = static_cast<float>(cost.tensor);
        if (op.opcode != Opcode::wgmma) tensor += cost.tensor;
        issue += cost.issue;
        longest = std::max(longest, start + cost.latency);
    };
    for (const Op& op : run.ops) add(op);
    if (run.end != Run::End::next) add(run.last);
    prices.runs[run.number] = {.latency = static_cast<float>(std::ceil(std::max({longest, issue, tensor, 1.0}))),
                               .issue = static_cast<float>(issue),
                               .tensor = static_cast<float>(tensor)};
}

}  // namespace

void Prices::watch(Watchlist& watchlist) const {
    for (size_t op = 0; op < ops.size(); ++op) {
        if (ops[op].accesses > 0) watchlist[op].accessing = true;
    }
    for (const uint32_t op : timed) watchlist[op].executed = true;
}

Prices prices_of(const Program& program, const SiteTable& sites, const Speeds& speeds) {
    Prices prices{.runs = std::vector<Demand>(program.run_count),
                  .ops = std::vector<OpPrice>(program.op_count),
                  .far_latency = static_cast<float>(speeds.dram_latency)};
    for (const Routine& routine : program.routines) {
        for (const Run& run : routine.runs) {
            price_run(run, speeds, prices);
            const SiteTable::Point point = sites.at(*routine.function, routine.index_of(run.last));
            const bool is_for_grid = point.wait != SiteTable::kNone &&
                                     sites.sites()[point.wait].sync.mechanism == Mechanism::grid_barrier;
            if (is_for_grid && point.ends_wait_if_taken)
                prices.grid_exits[run.number] = *point.ends_wait_if_taken != run.stay_at_target;
            // Such a wait takes as long as what it waits for, however often it polls.
            if (!run.only_waits && !is_for_grid) continue;
            prices.runs[run.number] = {};
            for (const Op& op : run.ops) prices.ops[op.number] = {.is_free = true};
        }
    }
    return prices;
}

}  // namespace ww::sim
