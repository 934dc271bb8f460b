#include "export/perfetto.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <utility>

#include "analysis/hand_offs.hpp"
#include "analysis/overlap.hpp"
#include "analysis/provenance.hpp"
#include "analysis/stretches.hpp"
#include "analysis/words.hpp"

namespace ww {
namespace {

std::string json_string(const std::string& text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

/// Whole nanoseconds, which is what Perfetto keeps. Rounding each end once keeps nested slices nested.
struct Interval {
    int64_t start = 0;
    int64_t end = 0;
};

/// Writes slices, and names each process and track when it is first used. No id is 0, which Perfetto reserves.
class TraceWriter {
public:
    explicit TraceWriter(const Sink& sink) : sink_(sink) {}

    struct Place {
        uint32_t process = 0;
        uint32_t track = 0;
    };

    void name_process(uint32_t process, const std::string& name) {
        if (rows_.try_emplace(process).second) describe("process", {process, process}, name, process);
    }

    /// A track of that row that is free at `time`. A row gets a second track only if two of its slices overlap,
    /// so they must come in the order they start.
    Place claim(uint32_t process, uint32_t row, const std::string& name, Interval time) {
        std::vector<Layer>& layers = rows_[process][row];
        auto free =
            std::ranges::find_if(layers, [&](const Layer& layer) { return layer.busy_until <= time.start; });
        if (free == layers.end()) {
            free = layers.insert(free, Layer{next_track_++});
            describe("thread", {process, free->track}, name, row);
        }
        free->busy_until = time.end;
        return {process, free->track};
    }

    void slice(Place place, Interval time, std::string_view category, const std::string& name,
               std::string_view args) {
        const auto microseconds = [](int64_t ns) { return fmt::format("{}.{:03}", ns / 1000, ns % 1000); };
        write(fmt::format(R"({{"ph":"X","pid":{},"tid":{},"ts":{},"dur":{},"cat":"{}","name":{},"args":{{{}}}}})",
                          place.process, place.track, microseconds(time.start), microseconds(time.end - time.start),
                          category, json_string(name), args));
    }

private:
    struct Layer {
        uint32_t track = 0;
        int64_t busy_until = 0;
    };

    void describe(std::string_view what, Place place, const std::string& name, uint32_t order) {
        const std::string start =
            fmt::format(R"({{"ph":"M","pid":{},"tid":{},"name":"{}_)", place.process, place.track, what);
        write(fmt::format(R"({}name","args":{{"name":{}}}}})", start, json_string(name)));
        write(fmt::format(R"({}sort_index","args":{{"sort_index":{}}}}})", start, order));
    }

    void write(const std::string& event) {
        sink_(std::exchange(is_first_, false) ? "\n" : ",\n");
        sink_(event);
    }

    const Sink& sink_;
    bool is_first_ = true;
    uint32_t next_track_ =
        100'000;  ///< above every process id, since a track with its process's id is the main one
    std::map<uint32_t, std::map<uint32_t, std::vector<Layer>>> rows_;
};

class LaunchTrace {
public:
    LaunchTrace(TraceWriter& writer, const Analysis& run, int64_t origin)
        : writer_(writer), run_(run), launch_(run.launch), origin_(origin) {}

    /// Returns when the launch ends.
    int64_t write() {
        const Interval whole{origin_, origin_ + std::llround(run_.schedule.span.count)};
        writer_.name_process(1, origin_of(run_.capture).text());
        writer_.slice(writer_.claim(1, 0, "launches", whole), whole, "launch", launch_text(launch_),
                      fmt::format(R"("launch":{},"provenance":{})", run_.index,
                                  json_string(provenance(run_.capture, launch_).text())));
        for (const SmSchedule& sm : run_.schedule.sms) write_sm(sm);
        return whole.end;
    }

private:
    Interval interval(uint16_t sm, Cycles start, Cycles end) const {
        return {origin_ + std::llround(launch_.wall_time(sm, start).count),
                origin_ + std::llround(launch_.wall_time(sm, end).count)};
    }

    void write_sm(const SmSchedule& sm) {
        constexpr uint32_t kFirstWarpRow = 1 << 16;
        const uint32_t process = 10'000 + sm.sm;  // shown after the name, where it must not pass for another SM
        const uint32_t per_block = launch_.shape.warps_per_block();
        writer_.name_process(process, fmt::format("SM {}", sm.sm));
        std::vector<size_t> warps;
        for (uint32_t row = 0; row < sm.tracks.size(); ++row) {
            for (const Stay& stay : sm.tracks[row]) {
                const Interval time = interval(sm.sm, launch_.start_of(stay.block), launch_.end_of(stay.block));
                writer_.slice(writer_.claim(process, row, fmt::format("blocks {:02}", row), time), time, "block",
                              block_name(launch_, stay.block).text(),
                              fmt::format(R"("block":{},"wave":{})", launch_.blocks[stay.block].index, stay.wave));
                for (uint32_t w = 0; w < per_block; ++w) warps.push_back(size_t{stay.block} * per_block + w);
            }
        }
        std::ranges::stable_sort(warps, {}, [&](size_t warp) { return launch_.warps[warp].start; });
        for (const size_t position : warps) {
            const Warp& warp = launch_.warps[position];
            const Block& block = launch_.blocks[position / per_block];
            const auto number = static_cast<uint32_t>(position % per_block);
            const Interval time = interval(sm.sm, warp.start, warp.end);
            const auto place =
                writer_.claim(process, kFirstWarpRow + warp.slot, fmt::format("warp slot {:02}", warp.slot), time);
            writer_.slice(place, time, "warp",
                          fmt::format("{} warp {}", block_name(launch_, position / per_block).text(), number),
                          fmt::format(R"("block":{},"warp":{},"threads":{},"cycles":{})", block.index, number,
                                      lane_count(launch_.shape.lanes_of(number)), (warp.end - warp.start).count));
            if (block.has_events) write_stretches(place, sm.sm, position);
        }
    }

    std::string wait_name(const Stretch& stretch) const {
        const Site* site = stretch.site ? &launch_.sites[*stretch.site] : nullptr;
        return site != nullptr && site->has_object() ? std::string(mechanism_key(*site)) : "barrier";
    }

    /// The parts of a warp's life in which some of its threads were not running.
    void write_stretches(TraceWriter::Place place, uint16_t sm, size_t warp) {
        for (const Stretch& stretch : stretches_of(launch_, warp)) {
            const Interval time = interval(sm, stretch.start, stretch.end);
            if ((stretch.running | stretch.absent) == kAllLanes || time.start == time.end) continue;
            const bool waits = stretch.running == 0 && stretch.at_barrier != 0;
            const bool has_line = stretch.site && launch_.sites[*stretch.site].where.known();
            const std::string what =
                waits ? wait_name(stretch)
                      : (stretch.running == 0 ? "between paths" : lanes_in(stretch.running).text());
            const std::string where =
                has_line ? ", " + run_.capture.place_of(launch_.sites[*stretch.site]).text() : "";
            writer_.slice(
                place, time, stretch.unknown ? "gap" : (waits ? "barrier" : "path"),
                stretch.unknown ? "not recorded" : what + where,
                fmt::format(R"("running":"0x{:08x}","cycles":{})", stretch.running, stretch.length().count));
        }
    }

    TraceWriter& writer_;
    const Analysis& run_;
    const Launch& launch_;
    int64_t origin_;
};

/// The host's threads and the streams.
void write_timeline(TraceWriter& writer, const Timeline& timeline) {
    constexpr uint32_t kHost = 2;
    constexpr uint32_t kStreams = 3;
    for (const Activity& one : timeline.activities) {
        const Interval time{std::llround(one.start.count), std::llround(one.end.count)};
        const bool is_range = one.kind == Activity::Kind::range;
        writer.name_process(one.is_on_gpu() ? kStreams : kHost, one.is_on_gpu() ? "streams" : "host");
        const auto place =
            one.is_on_gpu()
                ? writer.claim(kStreams, one.stream, stream_name(timeline, one.stream), time)
                : writer.claim(kHost, 2 * one.thread + (is_range ? 0 : 1),
                               fmt::format("thread {} {}", one.thread, is_range ? "ranges" : "waits"), time);
        std::string args = fmt::format(R"("asked_ns":{})", std::llround(one.asked.count));
        if (one.kind == Activity::Kind::launch)
            args += fmt::format(R"(,"shape":"{}","recorded":{})", to_string(one.shape), one.is_recorded);
        if (one.bytes > 0) args += fmt::format(R"(,"bytes":{},"pageable":{})", one.bytes, one.is_pageable);
        writer.slice(place, time, one.kind == Activity::Kind::launch ? "kernel" : to_string(one.kind),
                     activity_name(one), args);
    }
}

}  // namespace

void write_perfetto(const Capture& capture, std::vector<const Analysis*> launches, const Sink& sink) {
    constexpr int64_t kGapNs = 1000;
    sink(R"({"displayTimeUnit":"ns","traceEvents":[)");
    TraceWriter writer(sink);
    const Timeline& timeline = capture.timeline;
    write_timeline(writer, timeline);
    int64_t end = -kGapNs;
    for (const Activity& one : timeline.activities) end = std::max<int64_t>(end, std::llround(one.end.count));
    const auto start_of = [&](const Analysis* run) {
        const Activity* own = timeline.find(run->index);
        return own != nullptr ? std::llround(own->start.count) : INT64_MAX;
    };
    std::ranges::stable_sort(launches, {}, start_of);
    for (const Analysis* run : launches)
        end = std::max(end, LaunchTrace(writer, *run, std::min<int64_t>(start_of(run), end + kGapNs)).write());
    sink("\n]}\n");
}

}  // namespace ww
