#include "export/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "analysis/barriers.hpp"
#include "analysis/hand_offs.hpp"
#include "base/catalogue.hpp"
#include "export/value_tables.hpp"

namespace ww {
namespace {

/// Writes the rows of one block, each of which starts with the same cells.
class BlockRows {
public:
    BlockRows(const Analysis& run, size_t position, uint32_t wave, std::span<const EventAt> grid_arrivals,
              const Sink& sink)
        : run_(run),
          launch_(run.launch),
          position_(position),
          wave_(wave),
          grid_arrivals_(grid_arrivals),
          block_(launch_.blocks[position]),
          first_(run.index, launch_.kernel, to_string(run.capture.origin), block_.index),
          sink_(sink) {
        const Dim3 index = launch_.shape.grid.index_of(block_.index);
        first_.add(index.x, index.y, index.z, block_.sm);
    }

    void threads() const {
        for (const Thread& thread : launch_.threads_of(position_)) {
            write(thread.start, thread.end, thread.linear, thread.thread_idx.x, thread.thread_idx.y,
                  thread.thread_idx.z, thread.warp, thread.lane, thread.slot);
        }
    }

    void warps() const {
        uint32_t number = 0;
        for (const Warp& warp : launch_.warps_of(position_)) {
            uint64_t branches = 0;
            uint64_t divergent = 0;
            for (const Event& event : launch_.events_of(warp)) {
                if (!launch_.site_of(event).is_branch()) continue;
                ++branches;
                divergent += event.diverged() ? 1 : 0;
            }
            const auto recorded = [&](bool has_level, auto value) {
                return has_level && block_.has_events ? std::optional(value) : std::nullopt;
            };
            write(warp.start, warp.end, number, warp.slot, lane_count(launch_.shape.lanes_of(number)),
                  recorded(run_.has_branch_data(), branches), recorded(run_.has_branch_data(), divergent),
                  recorded(run_.has_barrier_data(), barrier_wait(launch_, warp).count), warp.truncated);
            ++number;
        }
    }

    void block() const {
        write(launch_.start_of(position_), launch_.end_of(position_), wave_, launch_.shape.threads_per_block(),
              launch_.shape.warps_per_block(), block_.has_threads(), block_.has_events);
    }

    void barriers() const {
        uint32_t number = 0;
        for (const Warp& warp : launch_.warps_of(position_)) {
            uint32_t visit = 0;
            for (const Event& event : launch_.events_of(warp)) {
                const Site& site = launch_.site_of(event);
                if (!site.is_barrier()) continue;
                const bool known = site.where.known();
                write(event.time, event.release(), number, visit++,
                      site.has_object() ? event.object() : site.barrier, lane_count(event.active),
                      event.wait().count, known ? run_.capture.sources[site.where.file].name : "",
                      known ? std::optional(site.where.line) : std::nullopt);
            }
            ++number;
        }
    }

    void waits() const {
        const uint32_t warps = launch_.shape.warps_per_block();
        for (const auto& [wait, awaited, giver] : hand_offs_of(launch_, position_, grid_arrivals_)) {
            constexpr std::array<std::string_view, kAwaitedKinds> kAwaited{"warps",   "copy", "tensor-cores",
                                                                           "cluster", "grid", "flag"};
            const InEnglish english;
            const Event& event = launch_.events[wait.event];
            const SourceLine line = launch_.site_of(event).where;
            write(event.time, event.release(), wait.warp % warps, mechanism_key(launch_.site_of(event)),
                  object_name(launch_, event).text(), kAwaited[static_cast<size_t>(awaited)],
                  giver ? std::optional(launch_.blocks[giver->warp / warps].index) : std::nullopt,
                  giver ? std::optional(giver->warp % warps) : std::nullopt, lane_count(event.active),
                  event.wait().count, line.known() ? run_.capture.sources[line.file].name : "",
                  line.known() ? std::optional(line.line) : std::nullopt);
        }
    }

private:
    template <class... Cells>
    void write(Cycles start, Cycles end, const Cells&... cells) const {
        sink_(CsvRow(first_)
                  .add(cells..., start.count, end.count, launch_.wall_time(block_.sm, start).count,
                       launch_.wall_time(block_.sm, end).count)
                  .line());
    }

    const Analysis& run_;
    const Launch& launch_;
    size_t position_;
    uint32_t wave_;
    std::span<const EventAt> grid_arrivals_;
    const Block& block_;
    CsvRow first_;
    const Sink& sink_;
};

struct TableLayout {
    std::string_view name;
    std::string_view columns;  ///< after those that every table starts with
    void (BlockRows::*write)() const = nullptr;
    void (*write_all)(const std::vector<const Analysis*>&, const Sink&) = nullptr;  ///< in place of those two
};

/// In the order of Table.
constexpr auto kTableLayouts = std::to_array<TableLayout>({
    {"threads", "thread,thread_x,thread_y,thread_z,warp,lane,slot,start_cycles,end_cycles,start_ns,end_ns",
     &BlockRows::threads},
    {"warps",
     "warp,slot,threads,branches,divergent_branches,barrier_wait_cycles,truncated,"
     "start_cycles,end_cycles,start_ns,end_ns",
     &BlockRows::warps},
    {"blocks", "wave,threads,warps,has_threads,has_events,start_cycles,end_cycles,start_ns,end_ns",
     &BlockRows::block},
    {"barriers",
     "warp,visit,barrier,lanes,wait_cycles,file,line,arrival_cycles,release_cycles,arrival_ns,release_ns",
     &BlockRows::barriers},
    {.name = "values", .write_all = write_variable_rows},
    {.name = "data", .write_all = write_data_rows},
    {"waits",
     "warp,mechanism,object,awaited,by_block,by_warp,lanes,wait_cycles,file,line,start_cycles,end_cycles,start_ns,"
     "end_ns",
     &BlockRows::waits},
});

std::vector<uint32_t> waves_of_blocks(const Analysis& run) {
    std::vector<uint32_t> waves(run.launch.blocks.size());
    for (const SmSchedule& sm : run.schedule.sms) {
        for (const Track& track : sm.tracks) {
            for (const Stay& stay : track) waves[stay.block] = stay.wave;
        }
    }
    return waves;
}

}  // namespace

std::string_view to_string(Table table) { return kTableLayouts[static_cast<size_t>(table)].name; }

std::vector<std::string> table_names() {
    std::vector<std::string> names(kTableLayouts.size());
    std::ranges::transform(kTableLayouts, names.begin(), &TableLayout::name);
    return names;
}

void write_table(Table table, const std::vector<const Analysis*>& launches, const Sink& sink) {
    const TableLayout& layout = kTableLayouts[static_cast<size_t>(table)];
    if (layout.write_all != nullptr) return layout.write_all(launches, sink);
    sink(fmt::format("launch,kernel,origin,block,block_x,block_y,block_z,sm,{}\n", layout.columns));
    for (const Analysis* run : launches) {
        const std::vector<uint32_t> waves = waves_of_blocks(*run);
        const std::vector<EventAt> grid_arrivals = last_arrivals_of_grid(run->launch);
        for (size_t position = 0; position < run->launch.blocks.size(); ++position)
            std::invoke(layout.write, BlockRows(*run, position, waves[position], grid_arrivals, sink));
    }
}

}  // namespace ww
