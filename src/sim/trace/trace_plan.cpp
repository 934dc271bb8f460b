#include "sim/trace/trace_plan.hpp"

namespace ww::sim {

void TracePlan::watch(Watchlist& watchlist) const {
    for (size_t op = 0; op < ops.size(); ++op) {
        if (ops[op].site != SiteTable::kNone) watchlist[op].accessing = true;
        if (ops[op].own != SiteTable::kNone || ops[op].polls ||
            (ops[op].site != SiteTable::kNone && sites[ops[op].site].access.route == Route::texture))
            watchlist[op].executed = true;
    }
}

TracePlan plan_trace(const Program& program, const SiteTable& sites, ProbeLevel level, uint64_t most_events) {
    TracePlan plan{sites.sites(), level, most_events, std::vector<TracePlan::RunSites>(program.run_count),
                   std::vector<TracePlan::OpSites>(program.op_count)};
    const auto if_recorded = [&](uint32_t site) { return sites.records(site, level) ? site : SiteTable::kNone; };
    for (const Routine& routine : program.routines) {
        const auto point_at = [&](const Op& op) { return sites.at(*routine.function, routine.index_of(op)); };
        const auto add = [&](const Op& op) {
            const SiteTable::Point point = point_at(op);
            const uint64_t shift = op.route != Route::plain
                                       ? 0
                                       : static_cast<uint64_t>(point.offset) - static_cast<uint64_t>(op.offset);
            const bool is_aside = point.memory == SiteTable::kNone ||
                                  (op.memory == ptx::Memory::none &&
                                   (op.is_step || op.statement->instruction.info().memory == ptx::Memory::matrix));
            plan.ops[op.number] = {is_aside ? SiteTable::kNone : if_recorded(point.memory + op.piece),
                                   static_cast<int64_t>(shift), point.polls && sites.records(point.wait, level)};
            if (sites.records(point.own, level) && sites.sites()[point.own].has_object())
                plan.ops[op.number].own = point.own;
        };
        for (const Run& run : routine.runs) {
            for (const Op& op : run.ops) add(op);
            add(run.last);
            const Op& first = run.ops.empty() ? run.last : run.ops.front();
            const TracePlan::OpSites& opening = plan.ops[first.number];
            const SiteTable::Point last = point_at(run.last);
            TracePlan::RunSites& own =
                plan.runs[run.number] = {if_recorded(point_at(first).path), if_recorded(last.own)};
            own.may_begin_wait = opening.polls || (!run.ops.empty() && opening.own != SiteTable::kNone &&
                                                   sites.sites()[opening.own].waits());
            own.loop = last.wait;
            if (last.ends_wait_if_taken && sites.records(last.wait, level))
                own.chosen_leave = *last.ends_wait_if_taken != run.stay_at_target;
        }
    }
    return plan;
}

}  // namespace ww::sim
