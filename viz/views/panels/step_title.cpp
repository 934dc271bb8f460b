// What the step view says of a step.
#include <cmath>
#include <ranges>
#include <set>
#include <utility>

#include "capture/amounts.hpp"
#include "views/panels/step_rows.hpp"

namespace ww::viz {
namespace {

using values::Column;
using values::Record;

/// Puts a step into one clause. It speaks of the chosen thread alone, if that takes part.
class StepTeller {
public:
    explicit StepTeller(const ShownStep& shown)
        : shown_(shown), history_(shown.history), trace_(history_.trace), warp_(history_.warp) {}

    Message tell() const {
        using enum Record::Kind;
        for (const Record& record : warp_.records_of(shown_.number)) {
            if (const LaneMask outside = values::lanes_outside(history_, record)) return overrun(record, outside);
        }
        if (const Record* record = last_of(atomic)) return update(*record);
        if (const Record* record = last_of(store)) return write(*record);
        if (const Record* record = last_of(shuffle)) return exchange(*record);
        const uint32_t count = lane_count(shown_.step().lanes);
        if (shown_.step().waits)
            return say_n("step.barrier", "{count} thread comes to the barrier",
                         "{count} threads come to the barrier", count);
        const std::vector<values::Waiters> next = history_.destinations(shown_.number);
        if (next.size() > 1) return split(next);
        const auto following = values::next_step_of(history_, shown_.number, shown_.step().lanes);
        if (following && history_.depth_of(*following) > history_.depth_of(shown_.number))
            return say_n("step.calls", "{count} thread calls {function}", "{count} threads call {function}", count,
                         shown_.function_name(history_.stack(*following).back()));
        if (following && history_.depth_of(*following) < history_.depth_of(shown_.number) &&
            last_of(assign) == nullptr)
            return say_n("step.returns", "{count} thread returns from {function}",
                         "{count} threads return from {function}", count,
                         shown_.function_name(shown_.calls.back()));
        if (const Record* record = last_of(assign); record != nullptr && !is_parameter(*record))
            return assignment(*record);
        return passage(next, count);
    }

private:
    const Record* last_of(Record::Kind kind) const {
        for (const Record& record : warp_.records_of(shown_.number) | std::views::reverse) {
            if (record.kind == kind) return &record;
        }
        return nullptr;
    }

    /// As it is given its first value.
    bool is_parameter(const Record& record) const {
        const values::Variable& variable = trace_.variables[trace_.parts[record.part].variable];
        return variable.is_parameter &&
               !warp_.latest_assignment(record.part, record.frame, first_lane(record.lanes),
                                        shown_.step().first_record);
    }

    LaneMask told_of(LaneMask lanes) const {
        return shown_.lane && has_lane(lanes, *shown_.lane) ? 1U << *shown_.lane : lanes;
    }

    std::string value(const Record& record, uint32_t lane, Column column = Column::value) const {
        constexpr int kDigits = 4;
        return values::text_of(trace_, type_in(history_, record, lane), warp_.read(record, lane, column), kDigits);
    }

    std::string cell(const Record& record, uint32_t lane) const {
        return address_name(trace_, warp_.read(record, lane, Column::address));
    }

    std::set<uint64_t> addresses(const Record& record) const {
        std::set<uint64_t> all;
        for_each_lane(record.lanes, [&](uint32_t lane) { all.insert(warp_.read(record, lane, Column::address)); });
        return all;
    }

    Message overrun(const Record& record, LaneMask outside) const {
        const uint32_t lane = first_lane(told_of(outside));
        const uint64_t address = warp_.read(record, lane, Column::address);
        const values::Array& array = trace_.arrays[trace_.array_at(address).value_or(0)];
        const Message size = amount::elements(array.elements());
        return record.writes() ? say("step.writes-outside", "{thread} writes {cell}, but {array} has {elements}",
                                     shown_.thread_in(lane), cell(record, lane), values::name_of(array), size)
                               : say("step.reads-outside", "{thread} reads {cell}, but {array} has {elements}",
                                     shown_.thread_in(lane), cell(record, lane), values::name_of(array), size);
    }

    Message update(const Record& record) const {
        const LaneMask lanes = told_of(record.lanes);
        const uint32_t lane = first_lane(lanes);
        if (lane_count(lanes) == 1)
            return say("step.one-updates", "{thread} changes {cell} atomically, from {before} to {after}",
                       shown_.thread_in(lane), cell(record, lane), value(record, lane, Column::before),
                       value(record, lane));
        const size_t cells = addresses(record).size();
        const Message threads = amount::threads(lane_count(lanes));
        if (cells == 1)
            return say("step.all-update", "{threads} update {cell} atomically, one after another", threads,
                       cell(record, lane));
        return say("step.update", "{threads} update {cells} cells atomically", threads, Count{cells});
    }

    Message write(const Record& record) const {
        const LaneMask lanes = told_of(record.lanes);
        const uint32_t lane = first_lane(lanes);
        if (lane_count(lanes) == 1)
            return say("step.one-writes", "{thread} writes {value} to {cell}", shown_.thread_in(lane),
                       value(record, lane), cell(record, lane));
        const std::set<uint64_t> all = addresses(record);
        const Message threads = amount::threads(lane_count(lanes));
        const std::string first = address_name(trace_, *all.begin());
        const std::string last = address_name(trace_, *all.rbegin());
        if (all.size() == 1)
            return say("step.all-write", "{threads} all write the same cell, {cell}", threads, first);
        if (all.size() < lane_count(lanes))
            return say("step.write-fewer", "{threads} write only {cells} cells, between {first} and {last}",
                       threads, Count{all.size()}, first, last);
        return say("step.write", "{threads} each write a cell, from {first} to {last}", threads, first, last);
    }

    Message exchange(const Record& record) const {
        if (const LaneMask unanswered = lanes_unanswered(shown_, record)) {
            const uint32_t lane = first_lane(told_of(unanswered));
            return say("step.shuffle-missing", "lane {lane} shuffles from lane {source}, which takes no part", lane,
                       warp_.read(record, lane, Column::address));
        }
        LaneMask moved = 0;
        for_each_lane(record.lanes, [&](uint32_t lane) {
            if (warp_.read(record, lane, Column::address) != lane) moved |= 1U << lane;
        });
        if (moved == 0) return say("step.shuffle-keeps", "in this shuffle, each lane keeps its own value");
        const uint32_t lane = first_lane(told_of(moved));
        return say("step.shuffle", "in a shuffle of {lanes}, lane {lane} gets {value} from lane {source}",
                   amount::lanes(lane_count(record.lanes)), lane, value(record, lane),
                   warp_.read(record, lane, Column::address));
    }

    Message split(const std::vector<values::Waiters>& next) const {
        if (next.size() > 2) return say("step.splits-many", "the warp splits {ways} ways", next.size());
        return say("step.splits", "the warp splits, with {some} to {line} and {others} to {other_line}",
                   amount::threads(lane_count(next[0].lanes)), shown_.capture.place_of(next[0].line),
                   amount::threads(lane_count(next[1].lanes)), shown_.capture.place_of(next[1].line));
    }

    Message assignment(const Record& last) const {
        // The work of a loop on one line says more than its counter.
        const auto interest = [&](const Record& one) {
            return std::pair(!is_alike(warp_, one),
                             trace_.variables[trace_.parts[one.part].variable].declared != shown_.line());
        };
        const Record* chosen = &last;
        for (const Record& one : warp_.records_of(shown_.number) | std::views::reverse) {
            if (one.kind == Record::Kind::assign && interest(one) > interest(*chosen)) chosen = &one;
        }
        const Record& record = *chosen;
        const LaneMask lanes = told_of(record.lanes);
        const uint32_t variable = trace_.parts[record.part].variable;
        const bool has_other_parts = std::ranges::any_of(warp_.records_of(shown_.number), [&](const Record& one) {
            return one.kind == Record::Kind::assign && one.part != record.part &&
                   trace_.parts[one.part].variable == variable;
        });
        if (has_other_parts)
            return say("step.assign", "{name} gets a value in {threads}", trace_.variables[variable].name,
                       amount::threads(lane_count(record.lanes)));
        const std::string name = trace_.name_of(record.part);
        uint32_t least = first_lane(lanes);
        uint32_t most = least;
        if (lane_count(lanes) == 1)
            return say("step.one-assigns", "{name} becomes {value} in {thread}", name, value(record, least),
                       shown_.thread_in(least));
        const Message threads = amount::threads(lane_count(lanes));
        if (is_alike(warp_, record))
            return say("step.all-assign", "{name} becomes {value} in {threads}", name, value(record, least),
                       threads);
        bool has_order = record.type.kind != values::Scalar::Kind::boolean;
        const auto number = [&](uint32_t lane) { return record.type.number(warp_.read(record, lane)); };
        for_each_lane(lanes, [&](uint32_t lane) {
            has_order &= !std::isnan(number(lane));
            if (number(lane) < number(least)) least = lane;
            if (number(lane) > number(most)) most = lane;
        });
        if (!has_order || value(record, least) == value(record, most))
            return say("step.assign", "{name} gets a value in {threads}", name, threads);
        return say("step.assign-range", "{name} gets values from {least} to {most} in {threads}", name,
                   value(record, least), value(record, most), threads);
    }

    Message passage(const std::vector<values::Waiters>& next, uint32_t count) const {
        if (next.empty() && !history_.is_whole())
            return say("step.last-recorded", "what these threads did next was not recorded");
        const uint32_t leaving = count - (next.empty() ? 0 : lane_count(next[0].lanes));
        if (leaving > 0 && history_.is_whole())
            return say_n("step.exit", "{count} thread exits", "{count} threads exit", leaving);
        if (last_of(Record::Kind::assign) != nullptr)
            return say_n("step.enters", "{count} thread starts {function}", "{count} threads start {function}",
                         count, shown_.function_name(shown_.calls.back()));
        if (next[0].line == shown_.line())
            return say_n("step.stays", "{count} thread runs a part of this line",
                         "{count} threads run a part of this line", count);
        return say_n("step.goes-on", "{count} thread goes on to {line}", "{count} threads go on to {line}",
                     count - leaving, shown_.capture.place_of(next[0].line));
    }

    const ShownStep& shown_;
    const values::History& history_;
    const values::Trace& trace_;
    const values::Warp& warp_;
};

}  // namespace

Message step_statement(const ShownStep& shown) {
    const Message place = shown.capture.place_of(shown.line());
    if (shown.step().gap == values::kNone)
        return say("title.step", "{Line}: {event}", place, StepTeller(shown).tell());
    const values::Gap& gap = shown.history.warp.gaps[shown.step().gap];
    if (gap.passes == 1)
        return say("title.step-one-gap", "Iteration {iteration} of the loop on {line} ran, and is left out here",
                   Count{gap.first_pass + 1}, place);
    return say("title.step-gap", "Passes {first} to {last} of the loop on {line} ran, and are left out here",
               Count{gap.first_pass + 1}, Count{gap.first_pass + gap.passes}, place);
}

}  // namespace ww::viz
