// The keys are a promise to other programs: add to them, but rename nothing. What was not recorded is null.
#include <fmt/core.h>

#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <ranges>

#include "analysis/comparison/comparison.hpp"
#include "analysis/hand_offs.hpp"
#include "analysis/incident_words.hpp"
#include "analysis/lines.hpp"
#include "analysis/overlap.hpp"
#include "analysis/provenance.hpp"
#include "analysis/values/actions.hpp"
#include "base/catalogue.hpp"
#include "cli/report.hpp"
#include "cli/report/verdicts.hpp"

namespace ww::cli {
namespace {

using Json = nlohmann::ordered_json;

template <class T>
Json if_known(bool known, const T& value) {
    return known ? Json(value) : Json();
}

Json median_of(const Timing& timing) { return timing.known() ? Json(std::llround(timing.median().count)) : Json(); }

Json texts_json(const auto& values) {
    Json texts = Json::array();
    for (const auto& value : values) texts.push_back(value.text());
    return texts;
}

Json device_json(const Device& device) {
    const InEnglish english;
    return device.title().text();
}

Json axes_of(Dim3 extent) { return std::array{extent.x, extent.y, extent.z}; }

Json lines_json(const Analysis& analysis) {
    Json lines = Json::array();
    for (const auto& [line, totals] : totals_by_line(analysis)) {
        lines.push_back({{"file", analysis.capture.sources[line.file].name},
                         {"line", line.line},
                         {"lane_use", totals.lane_use()},
                         {"branches", if_known(analysis.has_branch_data(), totals.branches)},
                         {"divergent_branches", if_known(analysis.has_branch_data(), totals.divergent_branches)},
                         {"barrier_wait_cycles", std::llround(totals.barrier_wait)},
                         {"global_requests", if_known(analysis.has_memory_data(), totals.global.requests)},
                         {"global_sectors", if_known(analysis.has_memory_data(), totals.global.units)},
                         {"shared_requests", if_known(analysis.has_memory_data(), totals.shared.requests)},
                         {"shared_wavefronts", if_known(analysis.has_memory_data(), totals.shared.units)}});
    }
    return lines;
}

Json text_if_any(const std::string& text) { return if_known(!text.empty(), text); }

Json values_json(const values::Trace& trace) {
    constexpr std::array kAgreements{"unchecked", "same", "within-rounding", "differs"};
    if (trace.empty()) return {};
    Json blocks = Json::array();
    Json stopped = Json::array();
    for (const values::Block& block : trace.blocks) {
        blocks.push_back(block.index);
        if (!block.stopped.empty()) stopped.push_back({{"block", block.index}, {"reason", block.stopped.text()}});
    }
    return {{"blocks", blocks},
            {"agreement", kAgreements[static_cast<size_t>(trace.agreement)]},
            {"difference", text_if_any(trace.difference.text())},
            {"notes", texts_json(trace.notes)},
            {"stopped", stopped}};
}

Json action_json(const values::Action& action) {
    Json json{{"kind", to_string(action.kind)}, {"name", text_if_any(action.name)}, {"value", action.value}};
    if (action.address) json["bytes"] = action.type.bytes;
    if (!action.operand.empty()) json["operand"] = action.operand;
    if (!action.before.empty()) json["before"] = action.before;
    if (action.from_lane) json["from_lane"] = *action.from_lane;
    return json;
}

Json step_json(const Analysis& run, const ThreadWithValues& thread, size_t number) {
    const values::Trace& trace = run.launch.values;
    const values::Warp& warp = thread.warp();
    const values::Step& step = warp.steps[number];
    const auto [where, scope] = trace.places[step.place];
    Json actions = Json::array();
    for (const values::Record& record : warp.records_of(number)) {
        if (has_lane(record.lanes, thread.lane()))
            actions.push_back(action_json(values::action_of(trace, warp, record, thread.lane())));
    }
    return {{"step", number + 1},
            {"file", where.known() ? Json(run.capture.sources[where.file].name) : Json()},
            {"line", if_known(where.known(), where.line)},
            {"function", text_if_any(std::string(values::function_around(trace, scope)))},
            {"depth", values::calls_leading_to(trace, warp, scope, step.frame)},
            {"waits", step.waits},
            {"passes_left_out", step.gap == values::kNone ? 0 : warp.gaps[step.gap].passes},
            {"actions", actions}};
}

Json history_json(const Analysis& run, const ThreadWithValues& thread) {
    const values::Warp& warp = thread.warp();
    Json steps = Json::array();
    for (size_t number = 0; number < warp.steps.size(); ++number) {
        if (has_lane(warp.steps[number].lanes, thread.lane())) steps.push_back(step_json(run, thread, number));
    }
    return {{"origin", to_string(Origin::simulated)},
            {"block", thread.block.index},
            {"thread", thread.thread},
            {"warp", thread.thread / kWarpSize},
            {"lane", thread.lane()},
            {"truncated", values::is_cut_short(thread.block, warp)},
            {"steps", steps}};
}

Json checks_json(const Capture& capture, const Runs& launches) {
    Json json;
    for (const Scrutiny& scrutiny : scrutinize(capture, launches))
        json[key_of(scrutiny.check)] = {{"extent", key_of(scrutiny.extent)},
                                        {"gaps", texts_json(scrutiny.gaps)},
                                        {"rehearsed", scrutiny.is_rehearsed}};
    return json;
}

/// By mechanism. Waits of one warp that overlap count in each.
Json waits_json(const Analysis& analysis) {
    std::map<std::string_view, std::pair<uint64_t, double>> sums;
    for (size_t s = 0; s < analysis.launch.sites.size(); ++s) {
        const SiteTotals& totals = analysis.totals.sites[s];
        if (!analysis.launch.sites[s].waits() || totals.visits == 0) continue;
        auto& [count, cycles] = sums[mechanism_key(analysis.launch.sites[s])];
        count += totals.visits;
        cycles += totals.wait;
    }
    Json json = Json::object();
    for (const auto& [key, sum] : sums) json[key] = {{"count", sum.first}, {"cycles", std::llround(sum.second)}};
    return json;
}

/// Of all routes, or without its zeros, of one.
Json traffic_json(const Analysis& analysis, std::optional<Route> route) {
    Json json = Json::object();
    for (const Operation operation : {Operation::load, Operation::store, Operation::atomic}) {
        for (const MemorySpace space : {MemorySpace::global, MemorySpace::shared}) {
            const Traffic traffic = analysis.memory.sum(analysis.launch, space, operation, route);
            if (route && traffic.requests == 0) continue;
            const bool is_global = space == MemorySpace::global;
            const bool is_known = analysis.has_memory_data() &&
                                  (traffic.requests > 0 || !may_have_missed(analysis.launch, space, operation));
            const std::string stem = fmt::format("{}_{}_", is_global ? "global" : "shared", to_string(operation));
            json[stem + "requests"] = if_known(is_known, traffic.requests);
            json[stem + (is_global ? "sectors" : "wavefronts")] = if_known(is_known, traffic.units);
        }
    }
    return json;
}

Json routes_json(const Analysis& analysis) {
    constexpr std::array kRoutes{"plain", "async-copy", "matrix", "fragment", "bulk", "texture"};
    Json json = Json::object();
    for (size_t route = 0; route < kRoutes.size(); ++route) {
        if (Json own = traffic_json(analysis, static_cast<Route>(route)); !own.empty())
            json[kRoutes[route]] = std::move(own);
    }
    return json;
}

/// All of it is modelled, on either backend.
Json workload_json(const Workload& workload, const Limits& limits) {
    Json totals;
    for (size_t i = 0; i < kTotals; ++i)
        totals[key_of(static_cast<Total>(i))] = std::llround(std::min(workload.totals[i], 9e18));
    Json shares;
    for (size_t i = 0; i < kResources; ++i) shares[words_for(static_cast<Resource>(i)).key] = limits.shares[i];
    return {{"profile", workload.profile},
            {"blocks_followed", workload.blocks},
            {"duration_ns", std::llround(std::min((workload.launch_cost + workload.span).count, 9e18))},
            {"launch_cost_ns", std::llround(std::min(workload.launch_cost.count, 9e18))},
            {"telling_threads", if_known(limits.kind == Limits::Kind::launch_cost, limits.telling_threads)},
            {"totals", totals},
            {"shares", shares}};
}

Json whole_ns(Nanoseconds time) { return std::llround(time.count); }

Json activity_json(const Activity& one) {
    Json json{{"kind", to_string(one.kind)},
              {"name", text_if_any(one.name)},
              {"object", text_if_any(std::string(to_string(one.object)))},
              {"stream", if_known(one.is_on_gpu(), one.stream)},
              {"thread", one.thread},
              {"asked_ns", whole_ns(one.asked)},
              {"start_ns", whole_ns(one.start)},
              {"end_ns", whole_ns(one.end)}};
    if (one.is_on_gpu()) json["in_graph"] = one.is_in_graph;
    if (one.bytes > 0) json.update({{"bytes", one.bytes}, {"pageable", one.is_pageable}});
    if (one.kind == Activity::Kind::launch)
        json.update({{"grid", axes_of(one.shape.grid)},
                     {"block", axes_of(one.shape.block)},
                     {"recorded", one.is_recorded},
                     {"launch", if_known(one.launch != Activity::kNoLaunch, one.launch)}});
    return json;
}

Json timeline_json(const Capture& capture) {
    const Timeline& timeline = capture.timeline;
    if (timeline.activities.empty()) return {};
    const Overlap overlap = find_overlap(capture, timeline);
    Json json{{"summary", summary_of(overlap).text()},
              {"cause", text_if_any(std::string(key_of(overlap.cause)))},
              {"span_ns", whole_ns(overlap.span)},
              {"idle_ns", whole_ns(total_of(overlap.gaps))},
              {"kernels_together_ns", whole_ns(total_of(overlap.together))},
              {"copying_ns", whole_ns(overlap.copying)},
              {"copying_hidden_ns", whole_ns(total_of(overlap.hidden))},
              {"serialized", timeline.was_serialized},
              {"cut_out_ns", whole_ns(timeline.cut_out)},
              {"left_out", timeline.left_out}};
    for (const Timeline::Stream& stream : timeline.streams)
        json["streams"].push_back({{"process", stream.process},
                                   {"gpu", stream.gpu},
                                   {"default", stream.is_default},
                                   {"blocking", stream.is_blocking}});
    for (const Activity& one : timeline.activities) json["activities"].push_back(activity_json(one));
    return json;
}

Json launch_json(const Analysis& analysis) {
    const Launch& launch = analysis.launch;
    const LaunchShape& shape = launch.shape;
    Json json;
    json["kernel"] = launch.kernel;
    json["index"] = analysis.index;
    json["ordinal"] = launch.ordinal;
    json["later_launches"] = launch.later_launches;
    json["origin"] = to_string(analysis.capture.origin);
    json["device"] = device_json(analysis.capture.device);
    json["grid"] = axes_of(shape.grid);
    json["block"] = axes_of(shape.block);
    json["cluster"] = if_known(shape.has_clusters(), axes_of(shape.cluster));
    json["blocks"] = shape.blocks();
    json["threads"] = shape.threads();
    json["warps"] = shape.warps();
    json["idle_lanes"] = analysis.idle_lanes();
    json["blocks_per_sm"] = launch.plain.blocks_per_sm;
    json["sms_used"] = analysis.schedule.sms.size();
    json["duration_ns"] = median_of(launch.plain_time);
    json["duration_spread_ns"] =
        launch.plain_time.runs.size() > 1 ? Json(std::llround(launch.plain_time.spread().count)) : Json();
    json["probed_duration_ns"] = median_of(launch.probed_time);
    const Activity* const activity = analysis.capture.timeline.find(analysis.index);
    json["stream"] = activity != nullptr ? Json(activity->stream) : Json();
    json["start_ns"] = activity != nullptr ? whole_ns(activity->start) : Json();
    json["end_ns"] = activity != nullptr ? whole_ns(activity->end) : Json();
    json["complete"] = launch.complete();
    json["probes"] = to_string(launch.level);
    json["gaps"] = texts_json(gaps_in(launch));
    json["dropped_events"] = launch.dropped_events;
    json["notes"] = texts_json(launch.notes);
    json["registers"] = launch.plain.registers;
    json["shared_bytes"] = launch.plain.static_shared + shape.dynamic_shared;
    json["occupancy"] = analysis.theoretical_occupancy();
    json["waves"] = ceil_div(shape.blocks(), analysis.schedule.wave_size);
    json["branches"] = if_known(analysis.has_branch_data(), analysis.totals.branches);
    json["divergent_branches"] = if_known(analysis.has_branch_data(), analysis.totals.divergent_branches);
    json["lane_use"] = if_known(analysis.has_branch_data(), analysis.lane_use());
    json["barrier_arrivals"] = if_known(analysis.has_barrier_data(), analysis.totals.barrier_arrivals);
    json["barrier_wait_cycles"] = if_known(analysis.has_barrier_data(), std::llround(analysis.totals.barrier_wait));
    json["waits"] = if_known(analysis.has_barrier_data(), waits_json(analysis));
    json["achieved_occupancy"] = analysis.achieved_occupancy();
    json.update(traffic_json(analysis, std::nullopt));
    json["routes"] = if_known(analysis.has_memory_data(), routes_json(analysis));
    const std::optional<Limits>& limits = analysis.limits;
    json["limiter"] = limits ? Json(limits->key()) : Json();
    json["limiter_share"] =
        limits && limits->kind == Limits::Kind::resource ? Json(limits->share_of(limits->busiest)) : Json();
    json["model"] = limits ? workload_json(launch.workload, *limits) : Json();
    json["lines"] = lines_json(analysis);
    json["values"] = values_json(launch.values);
    json["checks"] = checks_json(analysis.capture, {&analysis});
    json["guesses"] = texts_json(launch.guesses);
    return json;
}

Json witnesses_json(const Capture& capture, const checks::Incident& incident) {
    constexpr size_t kMostListed = 32;
    Json all = Json::array();
    for (const checks::Witness& witness : incident.witnesses | std::views::take(kMostListed)) {
        const bool has_memory = incident.memory.bytes > 0;
        all.push_back(
            {{"block", witness.block},
             {"thread", witness.thread},
             {"file", witness.line.known() ? Json(capture.sources[witness.line.file].name) : Json()},
             {"line", if_known(witness.line.known(), witness.line.line)},
             {"operation", if_known(witness.bytes > 0, to_string(witness.operation))},
             {"element", has_memory ? Json(element_name(incident.memory, witness.offset)) : Json()},
             {"value", text_if_any(has_memory ? value_text(incident.memory, witness).value_or("") : "")}});
    }
    return all;
}

Json finding_json(const Finding& finding, const Capture& capture, const Json& launch) {
    Json json;
    json["kind"] = finding.kind->name;
    json["severity"] = to_string(finding.severity());
    json["launch"] = launch;
    json["line"] = if_known(finding.line.known(), finding.line.line);
    json["file"] = finding.line.known() ? Json(capture.sources[finding.line.file].name) : Json();
    json["other_line"] = if_known(finding.other_line.known(), finding.other_line.line);
    json["message"] = finding.message.text();
    json["advice"] = finding.advice.text();
    json["saving"] = finding.saving ? Json(*finding.saving) : Json();
    json["view"] = if_known(!finding.view.name.empty(), finding.view.name);
    const checks::Incident none;
    const checks::Incident& incident = finding.incident != nullptr ? *finding.incident : none;
    json["memory"] = text_if_any(incident.memory.name);
    json["elements"] = if_known(incident.elements > 0, incident.elements);
    json["threads"] = if_known(incident.threads > 0, incident.threads);
    json["witnesses"] = witnesses_json(capture, incident);
    return json;
}

Json whole_report(const Runs& runs) {
    Json json;
    json["schema"] = 1;
    json["launches"] = Json::array();
    json["findings"] = Json::array();
    for (const Analysis* run : runs) json["launches"].push_back(launch_json(*run));
    return json;
}

std::string dumped(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; }

}  // namespace

std::string report_json(const Capture& capture, const Runs& launches, const ThreadWithValues* thread) {
    Json json = whole_report(launches);
    for (const auto& [finding, run] : findings_in_order(capture, launches))
        json["findings"].push_back(finding_json(finding, capture, run ? Json(*run) : Json()));
    json["checks"] = checks_json(capture, launches);
    json["checked"] = coverage_line(scrutinize(capture, launches)).text();
    json["exit_status"] = if_known(capture.is_program, capture.exit_status);
    json["unrecorded"] = Json::array();
    for (const Unrecorded& launch : capture.unrecorded) {
        json["unrecorded"].push_back(
            {{"kernel", launch.kernel},
             {"grid", axes_of(launch.shape.grid)},
             {"block", axes_of(launch.shape.block)},
             {"cause", to_string(launch.cause)},
             {"reason", launch.reason.text()},
             {"count", launch.count},
             {"duration_ns", median_of(launch.time)},
             {"registers", if_known(launch.resources.blocks_per_sm > 0, launch.resources.registers)},
             {"occupancy", if_known(launch.resources.blocks_per_sm > 0, launch.occupancy(capture.device))}});
    }
    json["timeline"] = timeline_json(capture);
    if (thread != nullptr) json["history"] = history_json(*launches.front(), *thread);
    return dumped(json);
}

std::string comparison_json(const Runs& runs) {
    const Comparison comparison = compare(runs);
    Json json = whole_report(runs);
    for (size_t i = 0; i < runs.size(); ++i) {
        for (const Finding& finding : runs[i]->findings)
            json["findings"].push_back(finding_json(finding, runs[i]->capture, i));
    }
    Json& summary = json["comparison"];
    summary["labels"] = texts_json(comparison.labels);
    summary["ratio"] = if_known(comparison.ratio.has_value(), comparison.ratio.value_or(0));
    summary["within_noise"] = comparison.within_noise;
    summary["verdict"] = comparison.verdict.text();
    summary["reason"] = comparison.reason.text();
    summary["caveat"] = text_if_any(comparison.caveat.text());
    summary["warning"] = if_known(!comparison.warning.empty(), comparison.warning.text());
    summary["likeliest"] = if_known(comparison.likeliest.has_value(), comparison.rows[1].quantity->name());
    for (const ComparedRow& row : comparison.rows)
        summary["rows"].push_back(
            {{"name", row.quantity->name()}, {"values", texts_json(row.values)}, {"differs", row.differs}});
    return dumped(json);
}

}  // namespace ww::cli
