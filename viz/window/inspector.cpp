#include "window/inspector.hpp"

#include <algorithm>

#include "analysis/barriers.hpp"
#include "analysis/provenance.hpp"
#include "analysis/values/provenance.hpp"
#include "base/text.hpp"
#include "capture/amounts.hpp"
#include "views/parts/names.hpp"
#include "views/parts/playhead.hpp"
#include "views/parts/thread_card.hpp"

namespace ww::viz {
namespace {

std::string threads_in_warps(const Value& threads, uint64_t warps) {
    return tr("{threads} in {warps}", threads, amount::warps(warps));
}

std::string seat_in(uint16_t sm, uint32_t slot) { return tr("{sm}, hardware slot {slot}", sm, slot); }

Inspection inspect_launch(const Subject& subject) {
    const Launch& launch = subject.launch;
    return {verbatim(launch.kernel),
            {{tr("launch"), to_string(launch.shape)},
             {tr("threads"), threads_in_warps(Count{launch.shape.threads()}, launch.shape.warps())},
             {subject.capture.origin == Origin::measured ? tr("measured") : tr("modelled"),
              to_value(launch.plain_time).text()}},
            {}};
}

Inspection inspect_sm(const Subject& subject, uint16_t id) {
    const Schedule& schedule = subject.analysis.schedule;
    const size_t row = schedule.row_of(id);
    const Message name = say("window.sm", "SM {sm}", id);
    if (row == schedule.sms.size() || schedule.sms[row].sm != id) return {name, {{tr("blocks"), tr("none")}}, {}};
    const SmSchedule& sm = schedule.sms[row];
    Nanoseconds end;
    for (const Track& track : sm.tracks) end = std::max(end, track.back().end);
    return {name,
            {{tr("blocks"), tr("{blocks}, at most {most} at once", Count{sm.blocks}, sm.tracks.size())},
             {tr("first start"), to_string(sm.tracks[0][0].start)},
             {tr("last end"), to_string(end)},
             {tr("clock"), tr("{rate} GHz", Hundredths{subject.launch.clocks.ghz[id]})}},
            {}};
}

void add_indices(Inspection& inspection, const Subject& subject) {
    for (const Sum& sum : hardware_indices(subject)) inspection.facts.emplace_back(sum[0], sum[3]);
    const values::Block* block = subject.block_values();
    if (block == nullptr) {
        inspection.remark = values::why_missing(subject.launch, subject.launch.blocks[subject.block].index).text();
        return;
    }
    const values::Indexing indexing = indexing_of(subject);
    inspection.remark = access_text(subject, indexing);
    for (const values::Link& link : indexing.chain) {
        const std::string statement = link.equation.statement();
        inspection.sums.emplace_back(printable(statement),
                                     printable(link.equation.text().substr(statement.size())));
    }
    inspection.variables = values::last_values(subject.launch.values, *block, subject.thread);
    inspection.ends_early =
        !block->stopped.empty() || subject.warp >= block->warps.size() || block->warps[subject.warp].truncated;
}

std::string numbers_of(const LineTotals& line) {
    std::vector<std::string> parts{tr_n("{count} visit by a warp, with {share} of lanes",
                                        "{count} visits by a warp, with {share} of lanes", line.visits,
                                        Share{line.lane_use()})};
    if (line.branches > 0)
        parts.push_back(tr_n("{diverged} of {count} branch diverged", "{diverged} of {count} branches diverged",
                             Count{line.divergent_branches}, line.branches));
    if (line.global.requests > 0)
        parts.push_back(tr("sectors per request: {mean}", Brief{line.global.per_request()}));
    if (line.shared.requests > 0)
        parts.push_back(tr("passes per shared request: {mean}", Brief{line.shared.per_request()}));
    if (line.barrier_arrivals > 0)
        parts.push_back(tr("mean wait: {cycles}",
                           Cycles{static_cast<int64_t>(share(line.barrier_wait, line.barrier_arrivals))}));
    return join(parts, "\n");
}

}  // namespace

Inspection inspect(const Subject& subject) {
    const ViewState& state = subject.state;
    if (!state.block && !state.warp && !state.thread)
        return state.sm ? inspect_sm(subject, *state.sm) : inspect_launch(subject);

    const Launch& launch = subject.launch;
    const Block& block = launch.blocks[subject.block];
    const Warp& warp = launch.warps[subject.warp_position()];
    Inspection result{subject.block_name(subject.block), {{tr("SM"), std::to_string(block.sm)}}, {}};
    std::pair life{launch.start_of(subject.block), launch.end_of(subject.block)};
    if (state.thread) {
        const Thread thread = thread_facts(launch, subject.block, subject.thread);
        result.heading = thread_of_block(launch, subject.block, subject.thread);
        result.facts[0].second = seat_in(block.sm, thread.slot);
        life = {thread.start, thread.end};
        add_indices(result, subject);
        if (!block.has_threads())
            result.facts.emplace_back(tr("note"), tr("not in the thread sample, so these are its warp's times"));
    } else if (state.warp) {
        result.heading = say("window.warp-of-block", "warp {warp} of {block}", subject.warp, result.heading);
        result.facts[0].second = seat_in(block.sm, warp.slot);
        result.facts.emplace_back(tr("threads"), lanes_in(launch.shape.lanes_of(subject.warp)).text());
        if (block.has_events) result.facts.emplace_back(tr("at barriers"), to_string(barrier_wait(launch, warp)));
        life = {warp.start, warp.end};
    } else {
        result.facts.emplace_back(
            tr("threads"), threads_in_warps(launch.shape.threads_per_block(), launch.shape.warps_per_block()));
    }
    const Cycles length = life.second - life.first;
    result.facts.emplace_back(tr("started"), to_string(launch.wall_time(block.sm, life.first)));
    result.facts.emplace_back(tr("ran for"), tr("{time} ({cycles})", launch.wall_time(block.sm, length), length));
    return result;
}

std::vector<ListedLine> list_source(const Analysis& analysis) {
    const std::map<SourceLine, LineTotals> totals = totals_by_line(analysis);
    const SourceLine definition = analysis.launch.definition;
    const uint32_t file = definition.known() || totals.empty() ? definition.file : totals.begin()->first.file;
    if (file >= analysis.capture.sources.size()) return {};

    const std::string_view whole = analysis.capture.sources[file].text;
    std::vector<ListedLine> lines;
    double hottest = 1;
    for (const std::string_view text : split(whole.substr(0, whole.find_last_not_of('\n') + 1), '\n')) {
        constexpr size_t kLongest = 400;
        ListedLine& line = lines.emplace_back(
            ListedLine{{file, static_cast<uint32_t>(lines.size() + 1)},
                       printable(replace_all(std::string(text.substr(0, kLongest)), "\t", "    "))});
        line.has_finding = std::ranges::any_of(analysis.findings, [&](const Finding& finding) {
            return finding.line == line.line || finding.other_line == line.line;
        });
        const auto found = totals.find(line.line);
        if (found == totals.end()) continue;
        line.heat = static_cast<double>(found->second.visits + found->second.global.excess() +
                                        found->second.shared.excess());
        line.numbers = numbers_of(found->second);
        hottest = std::max(hottest, line.heat);
    }
    for (ListedLine& line : lines) line.heat /= hottest;
    return lines;
}

SourceLine line_at_playhead(const Subject& subject, uint32_t file) {
    const Event* event = event_at_playhead(subject);
    if (event == nullptr) return {};
    const Site& site = subject.launch.site_of(*event);
    if (site.where.file == file) return site.where;
    return site.called_from.file == file ? site.called_from : SourceLine{};
}

}  // namespace ww::viz
