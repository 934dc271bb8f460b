#include "analysis/values/flow_cells.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace ww::values {

const std::vector<Overlap>& FlowCells::overlaps(uint64_t address, uint32_t size) {
    overlaps_.clear();
    for (int from = 0; from < static_cast<int>(size);) {
        const std::optional<Cell> cell = cell_at(flow_.memory, address + from);
        if (!cell) break;
        const auto shift = static_cast<int>(address_of(flow_.memory, *cell) - address);
        const int end = std::min<int>(shift + type_of(flow_.memory, *cell).bytes, static_cast<int>(size));
        // Otherwise it is padding.
        if (end > from && shift <= from)
            overlaps_.push_back({*cell, static_cast<uint8_t>(lowest_lanes(end - from) << (from - shift)), shift});
        from = std::max(end, from + 1);
    }
    return overlaps_;
}

uint32_t FlowCells::latest_of(const Cell& cell) const {
    const auto found = flow_.latest[cell.array].find(flow_.position(cell));
    return found == flow_.latest[cell.array].end() ? kNone : found->second;
}

uint32_t FlowCells::add(Version version) {
    const auto number = static_cast<uint32_t>(flow_.versions.size());
    const auto latest = flow_.latest[version.cell.array].try_emplace(flow_.position(version.cell), kNone).first;
    version.previous = std::exchange(latest->second, number);
    flow_.versions.push_back(version);
    return number;
}

void FlowCells::blur(uint32_t batch, uint32_t next_phase) {
    for (const uint32_t array : batches_[batch].gap->arrays_written)
        blurs_[array].push_back({batch, static_cast<uint32_t>(flow_.versions.size()), next_phase});
}

uint32_t FlowCells::gap_since(const Act& reader, const Cell& cell, uint32_t version, bool has_changed) const {
    const auto blurs = blurs_.find(flow_.origins[cell.array]);
    if (blurs == blurs_.end()) return kNone;
    const bool is_first = version == kNone || flow_.versions[version].origin == Version::Origin::start;
    const Act writer = is_first ? Act() : flow_.versions[version].writer;
    for (const Blur& blur : std::views::reverse(blurs->second)) {
        const Batch& gap = batches_[blur.batch];
        if (writer.phase > blur.next_phase) break;
        // Within a phase, only one warp's own records are in an order that means anything.
        const bool is_readers = gap.warp == reader.thread / kWarpSize;
        const bool is_writers = writer.thread == kNone ? is_readers : gap.warp == writer.thread / kWarpSize;
        const bool is_after_writer = is_first || writer.phase < blur.next_phase ||
                                     (gap.phase == blur.next_phase && is_writers && version < blur.versions);
        if (has_changed || (is_after_writer && (is_readers || gap.phase < reader.phase))) return blur.batch;
    }
    return kNone;
}

uint32_t FlowCells::version_seen(const Act& reader, const Overlap& overlap, uint64_t found) {
    uint32_t number = latest_of(overlap.cell);
    if (!is_inside(flow_.memory, overlap.cell)) return number == kNone ? add({.cell = overlap.cell}) : number;
    const bool is_shared = flow_.arrays()[overlap.cell.array].space == Array::Space::shared;
    const bool is_known = number != kNone && (flow_.versions[number].known_bytes & overlap.bytes) == overlap.bytes;
    // The simulator's shared memory starts with one word throughout, so anything else was written.
    const uint64_t stale = std::rotr(uint64_t{kStaleWord} << 32 | kStaleWord,
                                     static_cast<int>(address_of(flow_.memory, overlap.cell) % 4 * 8));
    const bool has_changed = is_known ? (flow_.versions[number].bits & overlap.mask()) != found
                                      : is_shared && found != (stale & overlap.mask());
    const uint32_t gap = gap_since(reader, overlap.cell, number, has_changed);
    if (gap != kNone || has_changed) {
        number = add({.cell = overlap.cell, .origin = Version::Origin::unseen, .writer = {.phase = reader.phase}});
        if (gap != kNone) batches_[gap].versions.push_back(number);
    } else if (number == kNone) {
        number = add({.cell = overlap.cell});
    }
    Version& version = flow_.versions[number];
    if (!is_shared || version.origin == Version::Origin::unseen) {
        version.bits = (version.bits & ~overlap.mask()) | found;
        version.known_bytes |= overlap.bytes;
    }
    return number;
}

}  // namespace ww::values
