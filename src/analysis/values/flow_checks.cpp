#include "analysis/values/flow_checks.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace ww::values {

FlowChecks::FlowChecks(const Launch& launch, Flow& flow, const Lineage& lineage)
    : flow_(flow), lineage_(lineage), knows_block_order_(!launch.has_other_orderings()) {}

bool FlowChecks::is_unordered(const Act& first, const Act& second) const {
    if (first.thread == kNone || first.thread == second.thread || first.phase != second.phase) return false;
    if (flow_.record_of(first).kind == Record::Kind::atomic && flow_.record_of(second).kind == Record::Kind::atomic)
        return false;
    if (first.thread / kWarpSize != second.thread / kWarpSize) return knows_block_order_;
    if (first.record == second.record) return true;
    return knows_block_order_ && lineage_.of(first).syncs_before == lineage_.of(second).syncs_after;
}

void FlowChecks::check_read(uint32_t number, uint8_t bytes) {
    Read& read = flow_.reads[number];
    const Version& seen = flow_.versions[read.version];
    if (!is_inside(flow_.memory, seen.cell)) return read.marks.add(Mark::outside);
    // A warp whose records ran out may have written it.
    if ((seen.known_bytes & bytes) != bytes && !std::ranges::any_of(flow_.block->warps, [&](const Warp& warp) {
            return warp.truncated && read.reader.phase + 1 == flow_.phases;
        }))
        read.marks.add(Mark::unwritten);
    if ((seen.written_bytes & bytes) != 0 && is_unordered(seen.writer, read.reader)) {
        read.marks.add(Mark::unordered);
        read.rival = read.version;
    }
    last_reader_.resize(flow_.versions.size(), kNone);
    readers_.push_back({number, last_reader_[read.version], bytes});
    last_reader_[read.version] = static_cast<uint32_t>(readers_.size() - 1);
}

void FlowChecks::check_write(uint32_t number) {
    Version& version = flow_.versions[number];
    if (!is_inside(flow_.memory, version.cell)) return version.marks.add(Mark::outside);
    if (version.previous == kNone) return;
    Version& previous = flow_.versions[version.previous];
    if ((previous.written_bytes & version.written_bytes) != 0 && is_unordered(previous.writer, version.writer)) {
        version.marks.add(Mark::clash);
        previous.marks.add(Mark::clash);
    }
    last_reader_.resize(flow_.versions.size(), kNone);
    for (uint32_t at = last_reader_[version.previous]; at != kNone; at = readers_[at].earlier) {
        Read& read = flow_.reads[readers_[at].read];
        if (read.reader.phase != version.writer.phase) break;
        if ((readers_[at].bytes & version.written_bytes) == 0 || !is_unordered(read.reader, version.writer))
            continue;
        read.marks.add(Mark::early);
        read.rival = number;
    }
}

void FlowChecks::find_left_overs() {
    // A refill brings an array's values from elsewhere. One that works in place, as a scan does, leaves cells alone
    // on purpose.
    const auto is_refill = [&](const Version& version) {
        return version.origin == Version::Origin::store &&
               flow_.arrays()[version.cell.array].space == Array::Space::shared &&
               std::ranges::none_of(flow_.inputs_of(version), [&](const Input& input) {
                   return flow_.seen_by(input).cell.array == version.cell.array;
               });
    };
    std::map<std::pair<uint32_t, uint32_t>, std::set<uint32_t>> refills;  ///< their phases, by array and place
    for (const Version& version : flow_.versions) {
        if (is_refill(version))
            refills[{version.cell.array, flow_.record_of(version.writer).place}].insert(version.writer.phase);
    }
    for (uint32_t number = 0; number < last_reader_.size(); ++number) {
        const Version& version = flow_.versions[number];
        if (last_reader_[number] == kNone || !is_refill(version)) continue;
        const std::set<uint32_t>& phases = refills[{version.cell.array, flow_.record_of(version.writer).place}];
        std::map<uint32_t, uint32_t> first_reads;  ///< their phases, by place
        for (uint32_t at = last_reader_[number]; at != kNone && phases.size() > 1; at = readers_[at].earlier) {
            const Act& reader = flow_.reads[readers_[at].read].reader;
            first_reads[flow_.record_of(reader).place] = reader.phase;
        }
        for (uint32_t at = last_reader_[number]; at != kNone && phases.size() > 1; at = readers_[at].earlier) {
            Read& read = flow_.reads[readers_[at].read];
            const uint32_t first = first_reads[flow_.record_of(read.reader).place];
            const auto refill = phases.lower_bound(std::max(first, version.writer.phase + 1));
            if (refill != phases.end() && *refill < read.reader.phase && !read.marks.is_luck())
                read.marks.add(Mark::left_over);
        }
    }
}

}  // namespace ww::values
