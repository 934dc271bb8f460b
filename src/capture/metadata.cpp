#include "capture/metadata.hpp"

#include <nlohmann/json.hpp>

#include "base/json_limits.hpp"
#include "base/text.hpp"
#include "capture/limits.hpp"
#include "capture/message_json.hpp"
#include "capture/validate.hpp"

namespace ww {
namespace {

using Json = nlohmann::json;

// Each `fields` lists a type's keys once, for writing and for reading.
void fields(Device& device, auto&& field) {
    field("name", device.name);
    field("driver", device.driver);
    field("architecture", device.architecture);
    field("sm_count", device.sm_count);
    field("max_blocks_per_sm", device.max_blocks_per_sm);
    field("max_threads_per_sm", device.max_threads_per_sm);
    field("max_threads_per_block", device.max_threads_per_block);
    field("max_block", device.max_block);
    field("max_grid", device.max_grid);
    field("registers_per_sm", device.registers_per_sm);
    field("shared_per_sm", device.shared_per_sm);
    field("shared_per_block", device.shared_per_block);
    field("shared_per_block_opt_in", device.shared_per_block_opt_in);
    field("shared_reserved_per_block", device.shared_reserved_per_block);
    field("memory", device.memory);
    field("clock_ghz", device.clock_ghz);
    field("bandwidth_gbs", device.bandwidth_gbs);
    field("block_start_ns", device.block_start_ns);
    field("resized", device.resized);
}

void fields(Dim3& extent, auto&& field) {
    field("x", extent.x);
    field("y", extent.y);
    field("z", extent.z);
}

void fields(LaunchShape& shape, auto&& field) {
    field("grid", shape.grid);
    field("block", shape.block);
    field("dynamic_shared", shape.dynamic_shared);
    field("cluster", shape.cluster);
}

void fields(Resources& resources, auto&& field) {
    field("registers", resources.registers);
    field("static_shared", resources.static_shared);
    field("local_bytes", resources.local_bytes);
    field("blocks_per_sm", resources.blocks_per_sm);
    field("barriers", resources.barriers);
    field("carveout", resources.carveout);
}

void fields(SourceLine& line, auto&& field) {
    field("file", line.file);
    field("line", line.line);
}

void fields(SourceFile& file, auto&& field) {
    field("name", file.name);
    field("text", file.text);
}

void fields(Merge& merge, auto&& field) {
    field("bytes", merge.bytes);
    field("lead", merge.lead);
}

void fields(Access& access, auto&& field) {
    field("operation", access.operation);
    field("bytes", access.bytes);
    field("followers", access.followers);
    field("offset", access.offset);
    field("region", access.region);
    field("synchronizes", access.synchronizes);
    field("observes", access.observes);
    field("value_axes", access.value_axes);
    field("route", access.route);
    field("merge", access.merge);
}

void fields(Synchronization& sync, auto&& field) {
    field("mechanism", sync.mechanism);
    field("signal", sync.signal);
    field("groups_left", sync.groups_left);
    field("multicasts", sync.multicasts);
}

void fields(Region& region, auto&& field) {
    field("name", region.name);
    field("base", region.base);
    field("bytes", region.bytes);
    field("padded", region.padded);
}

void fields(Stray& stray, auto&& field) {
    field("line", stray.line);
    field("text", stray.what);
}

void fields(Site& site, auto&& field) {
    field("kind", site.kind);
    field("where", site.where);
    field("called_from", site.called_from);
    field("barrier", site.barrier);
    if (site.kind == SiteKind::shuffle) field("shuffle", site.shuffle);
    if (site.has_addresses() && site.kind != SiteKind::warp_sync) field("access", site.access);
    if (site.has_object()) field("sync", site.sync);
}

void fields(values::Scalar& type, auto&& field) {
    field("kind", type.kind);
    field("bytes", type.bytes);
}

void fields(values::Field& part, auto&& field) {
    field("path", part.path);
    field("offset", part.offset);
    field("type", part.type);
}

void fields(values::Scope& scope, auto&& field) {
    field("parent", scope.parent);
    field("function", scope.function);
    field("called_from", scope.called_from);
}

void fields(values::Variable& variable, auto&& field) {
    field("name", variable.name);
    field("type", variable.type);
    field("scope", variable.scope);
    field("declared", variable.declared);
    field("is_parameter", variable.is_parameter);
    field("has_more_parts", variable.has_more_parts);
}

void fields(values::Part& part, auto&& field) {
    field("variable", part.variable);
    field("field", part.field);
}

void fields(values::Array& array, auto&& field) {
    field("name", array.name);
    field("type", array.type);
    field("space", array.space);
    field("base", array.base);
    field("bytes", array.bytes);
    field("bytes_before", array.bytes_before);
    field("element_bytes", array.element_bytes);
    field("fields", array.fields);
    field("extents", array.extents);
    field("is_single", array.is_single);
    field("ordinal", array.ordinal);
}

void fields(values::Place& place, auto&& field) {
    field("line", place.line);
    field("scope", place.scope);
}

void fields(values::Block& block, auto&& field) {
    field("index", block.index);
    field("stopped", block.stopped);
}

void fields(values::Fragment& fragment, auto&& field) {
    field("name", fragment.name);
    field("type", fragment.type);
    field("rows", fragment.rows);
    field("columns", fragment.columns);
    field("elements", fragment.elements);
    field("per_register", fragment.per_register);
    field("steps", fragment.steps);
    field("values", fragment.values);
}

void fields(values::MatrixUse& use, auto&& field) {
    field("kind", use.kind);
    field("instruction", use.instruction);
    field("line", use.line);
    field("block", use.block);
    field("warp", use.warp);
    field("fragments", use.fragments);
}

void fields(values::Trace& trace, auto&& field) {
    field("blocks", trace.blocks);
    field("why_none", trace.why_none);
    field("notes", trace.notes);
    field("agreement", trace.agreement);
    field("difference", trace.difference);
    field("scopes", trace.scopes);
    field("variables", trace.variables);
    field("parts", trace.parts);
    field("arrays", trace.arrays);
    field("places", trace.places);
    field("matrices", trace.matrices);
}

void fields(checks::Witness& witness, auto&& field) {
    field("block", witness.block);
    field("thread", witness.thread);
    field("line", witness.line);
    field("called_from", witness.called_from);
    field("operation", witness.operation);
    field("offset", witness.offset);
    field("bytes", witness.bytes);
    field("phase", witness.phase);
    field("has_value", witness.has_value);
    field("value", witness.value);
}

void fields(checks::Extent& extent, auto&& field) {
    field("offset", extent.offset);
    field("bytes", extent.bytes);
}

void fields(checks::Incident& incident, auto&& field) {
    field("check", incident.check);
    field("what", incident.what);
    field("cause", incident.cause);
    field("line", incident.line);
    field("other_line", incident.other_line);
    field("ordinal", incident.ordinal);
    field("kernel", incident.kernel);
    field("shape", incident.shape);
    field("memory", incident.memory);
    field("witnesses", incident.witnesses);
    field("extents", incident.extents);
    field("elements", incident.elements);
    field("threads", incident.threads);
}

void fields(checks::Coverage& coverage, auto&& field) {
    field("check", coverage.check);
    field("was_made", coverage.was_made);
    field("gap", coverage.gap);
    field("is_rehearsed", coverage.is_rehearsed);
}

void fields(checks::Results& results, auto&& field) {
    field("incidents", results.incidents);
    field("coverage", results.coverage);
}

void fields(Workload::Spot& spot, auto&& field) {
    field("kind", spot.kind);
    field("line", spot.line);
    field("requests", spot.requests);
    field("operations", spot.operations);
    field("busy_ns", spot.busy);
}

void fields(Workload& workload, auto&& field) {
    field("profile", workload.profile);
    field("blocks", workload.blocks);
    field("totals", workload.totals);
    field("busy_ns", workload.busy);
    field("spots", workload.spots);
    field("span_ns", workload.span);
    field("launch_ns", workload.launch_cost);
    field("load_ns", workload.load_latency);
    field("peak_gflops", workload.peak_gflops);
    field("l2_gbs", workload.l2_gbs);
    field("dram_gbs", workload.dram_gbs);
    field("why_none", workload.why_none);
}

void fields(Launch& launch, auto&& field) {
    field("kernel", launch.kernel);
    field("lesson", launch.lesson);
    field("arguments", launch.arguments);
    field("as_written", launch.as_written);
    field("definition", launch.definition);
    field("shape", launch.shape);
    field("ordinal", launch.ordinal);
    field("later_launches", launch.later_launches);
    field("level", launch.level);
    field("plain", launch.plain);
    field("probed", launch.probed);
    field("plain_ns", launch.plain_time.runs);
    field("probed_ns", launch.probed_time.runs);
    field("sm_ghz", launch.clocks.ghz);
    field("timer_tick_ns", launch.clocks.tick);
    field("clock_error_ns", launch.clocks.error);
    field("thread_sample_shift", launch.thread_sample.shift);
    field("event_sample_shift", launch.event_sample.shift);
    field("dropped_events", launch.dropped_events);
    field("notes", launch.notes);
    field("selects", launch.selects);
    field("regions", launch.regions);
    field("has_partial_barriers", launch.has_partial_barriers);
    field("stray", launch.stray);
    field("sites", launch.sites);
    field("values", launch.values);
    field("checks", launch.checks);
    field("guesses", launch.guesses);
    field("library_call", launch.library_call);
    field("workload", launch.workload);
}

void fields(Unrecorded& launch, auto&& field) {
    field("cause", launch.cause);
    field("kernel", launch.kernel);
    field("shape", launch.shape);
    field("line", launch.line);
    field("reason", launch.reason);
    field("count", launch.count);
    field("resources", launch.resources);
    field("time_ns", launch.time.runs);
}

void fields(Activity& activity, auto&& field) {
    field("kind", activity.kind);
    field("object", activity.object);
    field("asked_ns", activity.asked);
    field("start_ns", activity.start);
    field("end_ns", activity.end);
    field("stream", activity.stream);
    field("thread", activity.thread);
    field("name", activity.name);
    if (activity.kind == Activity::Kind::launch) field("shape", activity.shape);
    field("bytes", activity.bytes);
    field("launch", activity.launch);
    field("is_recorded", activity.is_recorded);
    field("is_in_graph", activity.is_in_graph);
    field("is_pageable", activity.is_pageable);
}

void fields(Timeline::Stream& stream, auto&& field) {
    field("process", stream.process);
    field("gpu", stream.gpu);
    field("is_default", stream.is_default);
    field("is_blocking", stream.is_blocking);
}

void fields(Timeline& timeline, auto&& field) {
    field("streams", timeline.streams);
    field("activities", timeline.activities);
    field("left_out", timeline.left_out);
    field("cut_out_ns", timeline.cut_out);
    field("was_serialized", timeline.was_serialized);
}

void fields(Capture& capture, auto&& field) {
    field("origin", capture.origin);
    field("device", capture.device);
    field("command", capture.command);
    field("sources", capture.sources);
    field("launches", capture.launches);
    field("unrecorded", capture.unrecorded);
    field("checks", capture.checks);
    field("is_program", capture.is_program);
    field("exit_status", capture.exit_status);
    field("is_attached", capture.is_attached);
    field("timeline", capture.timeline);
}

constexpr auto last_value(Origin /*unused*/) { return Origin::simulated; }
constexpr auto last_value(Unrecorded::Cause /*unused*/) { return Unrecorded::Cause::fault; }
constexpr auto last_value(Activity::Kind /*unused*/) { return Activity::Kind::range; }
constexpr auto last_value(Activity::Object /*unused*/) { return Activity::Object::warpwatch; }
constexpr auto last_value(ProbeLevel /*unused*/) { return ProbeLevel::memory; }
constexpr auto last_value(Operation /*unused*/) { return Operation::atomic; }
constexpr auto last_value(ShuffleMode /*unused*/) { return ShuffleMode::index; }
constexpr auto last_value(SiteKind /*unused*/) { return SiteKind::copy; }
constexpr auto last_value(Workload::Spot::Kind /*unused*/) { return Workload::Spot::Kind::spill; }
constexpr auto last_value(Route /*unused*/) { return Route::texture; }
constexpr auto last_value(Mechanism /*unused*/) { return Mechanism::flag; }
constexpr auto last_value(Signal /*unused*/) { return Signal::copy; }
constexpr auto last_value(values::Scalar::Kind /*unused*/) { return values::Scalar::Kind::reference; }
constexpr auto last_value(values::Array::Space /*unused*/) { return values::Array::Space::local; }
constexpr auto last_value(values::MatrixUse::Kind /*unused*/) { return values::MatrixUse::Kind::product; }
constexpr auto last_value(checks::Check /*unused*/) { return checks::Check::expected_outputs; }
constexpr auto last_value(values::Agreement /*unused*/) { return values::Agreement::differs; }

template <class T>
concept Vector = std::same_as<T, std::vector<typename T::value_type>>;

template <class T>
Json to_json_value(const T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
        return printable(value);
    } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
        return value;
    } else if constexpr (std::is_same_v<T, Nanoseconds>) {
        return value.count;
    } else if constexpr (std::is_same_v<T, Message>) {
        return message_to_json(value);
    } else if constexpr (Vector<T>) {
        Json list = Json::array();
        for (const auto& item : value) list.push_back(to_json_value(item));
        return list;
    } else {
        Json object = Json::object();
        // `fields` takes a mutable reference for the reader's sake; this visitor only reads.
        fields(const_cast<T&>(value),
               [&](const char* key, const auto& field) { object[key] = to_json_value(field); });
        return object;
    }
}

template <class T>
T whole_number(const Json& json, uint64_t most) {
    if (!json.is_number_unsigned() || json.get<uint64_t>() > most) number_out_of_range();
    return static_cast<T>(json.get<uint64_t>());
}

template <class T>
void from_json_value(const Json& json, T& value) {
    if constexpr (std::is_same_v<T, std::string>) {
        value = printable(json.get_ref<const std::string&>());
    } else if constexpr (std::is_enum_v<T>) {
        value = whole_number<T>(json, static_cast<uint64_t>(last_value(T{})));
    } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
        value = whole_number<T>(json, std::numeric_limits<T>::max());
    } else if constexpr (std::is_arithmetic_v<T>) {
        value = json.get<T>();
    } else if constexpr (std::is_same_v<T, Nanoseconds>) {
        value.count = json.get<double>();
    } else if constexpr (std::is_same_v<T, Message>) {
        value = message_from_json(json);
    } else if constexpr (Vector<T>) {
        if (json.size() * sizeof(typename T::value_type) > limits::kMetadataBytes)
            damaged(say("damage.long-list", "a list in its description is impossibly long"));
        for (const Json& item : json.get_ref<const Json::array_t&>()) from_json_value(item, value.emplace_back());
    } else {
        // A missing key keeps its default, so that a later release can add keys and still read this one's files.
        const auto& object = json.get_ref<const Json::object_t&>();
        fields(value, [&](const char* key, auto& field) {
            if (const auto found = object.find(key); found != object.end()) from_json_value(found->second, field);
        });
    }
}

}  // namespace

std::string write_metadata(const Capture& capture) { return to_json_value(capture).dump(); }

Capture read_metadata(std::string_view text) {
    if (!is_modest_json(text))
        damaged(say("damage.large-description", "its description is impossibly deep or long"));
    Capture capture;
    try {
        from_json_value(Json::parse(text), capture);
    } catch (const Json::exception&) {
        damaged(say("damage.bad-json", "its description is not the JSON it should be"));
    }
    return capture;
}

}  // namespace ww
