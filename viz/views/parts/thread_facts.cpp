#include "views/parts/thread_facts.hpp"

#include <fmt/core.h>

#include "analysis/stretches.hpp"

namespace ww::viz {

bool is_turned_away(const Launch& launch, size_t block, uint32_t thread) {
    return has_lane(turned_away(launch, block * launch.shape.warps_per_block() + thread / kWarpSize),
                    thread % kWarpSize);
}

Thread thread_facts(const Launch& launch, size_t block, uint32_t thread) {
    if (launch.blocks[block].has_threads()) return launch.threads_of(block)[thread];
    const Warp& warp = launch.warps_of(block)[thread / kWarpSize];
    return {launch.shape.grid.index_of(launch.blocks[block].index),
            launch.shape.block.index_of(thread),
            static_cast<uint16_t>(thread),
            launch.blocks[block].sm,
            warp.slot,
            static_cast<uint8_t>(thread % kWarpSize),
            static_cast<uint8_t>(thread / kWarpSize),
            warp.start,
            warp.end};
}

std::vector<Sum> hardware_indices(const Subject& subject) {
    const LaunchShape& shape = subject.launch.shape;
    const Thread thread = thread_facts(subject.launch, subject.block, subject.thread);
    const Dim3 t = thread.thread_idx;
    const auto name = [](const std::string& vector, Dim3 extent) {
        return extent.rank() == 1 ? vector + ".x" : vector;
    };
    std::vector<Sum> sums{{name("blockIdx", shape.grid), "", "", index_text(thread.block_idx, shape.grid)},
                          {name("threadIdx", shape.block), "", "", index_text(t, shape.block)}};
    const std::string linear = shape.block.rank() == 1 ? "threadIdx.x" : tr("linear index");
    const std::string number = std::to_string(thread.linear);
    if (shape.block.rank() == 2) {
        sums.push_back({linear, "threadIdx.y * blockDim.x + threadIdx.x",
                        fmt::format("{} * {} + {}", t.y, shape.block.x, t.x), number});
    } else if (shape.block.rank() == 3) {
        sums.push_back({linear, "(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x",
                        fmt::format("({} * {} + {}) * {} + {}", t.z, shape.block.y, t.y, shape.block.x, t.x),
                        number});
    }
    sums.push_back({tr("warp"), linear + " / 32", number + " / 32", std::to_string(thread.warp)});
    sums.push_back({tr("lane"), linear + " % 32", number + " % 32", std::to_string(thread.lane)});
    return sums;
}

std::optional<values::Target> target_of(const Subject& subject, const IndexMap& map) {
    const std::optional<uint32_t> array = subject.launch.values.array_at(map.region->base);
    if (!array || subject.launch.values.arrays[*array].base != map.region->base) return std::nullopt;
    const bool has_line = subject.hazard != nullptr && subject.hazard->line.known();
    return values::Target{*array, map.operation != Operation::load,
                          has_line ? subject.hazard->line.line : subject.state.line};
}

values::Indexing indexing_of(const Subject& subject, std::optional<values::Target> target) {
    const values::Block* block = subject.block_values();
    if (block == nullptr) return {};
    return values::Indexer(subject.capture, subject.launch, *block, target).of(subject.thread);
}

std::vector<std::string> ThreadLabels::of(size_t block, uint32_t thread) {
    const Launch& launch = subject_.launch;
    const values::Block* values = launch.values.find_block(launch.blocks[block].index);
    if (values == nullptr) return {};
    const values::Block* chosen = subject_.block_values();
    if (!indexer_) indexer_.emplace(subject_.capture, launch, chosen != nullptr ? *chosen : *values, target_);
    return indexer_->labels(*values, thread);
}

std::optional<SourceLine> guard_line(const Subject& subject) {
    const Launch& launch = subject.launch;
    constexpr size_t kMostWarps = 4096;
    const size_t per_block = launch.shape.warps_per_block();
    const bool all = launch.warps.size() <= kMostWarps;
    for (size_t w = all ? 0 : subject.block * per_block;
         w < (all ? launch.warps.size() : (subject.block + 1) * per_block); ++w) {
        if (const Event* guard = guard_event(launch, w); guard != nullptr && guard->taken() != 0)
            return launch.site_of(*guard).where;
    }
    return std::nullopt;
}

}  // namespace ww::viz
