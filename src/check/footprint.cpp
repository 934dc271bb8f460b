#include "check/footprint.hpp"

#include <algorithm>

namespace ww::check {

void Footprint::add(const Footprint& other) {
    buffer = other.buffer;
    if (other.written.end > written.end) highest = other.highest;
    read.add(other.read);
    bytes_read += other.bytes_read;
    reads_plainly &= other.reads_plainly;
    first_thread_read_end = std::max(first_thread_read_end, other.first_thread_read_end);
    if (other.last_read) last_read = other.last_read;
    if (first_reads.size() < 2 && !other.first_reads.empty()) first_reads.push_back(other.first_reads.front());
    written.add(other.written);
    bytes_written += other.bytes_written;
    writers += other.writers;
    is_plain &= other.is_plain;
    is_spread |= other.is_spread;
    first_thread_writes |= other.first_thread_writes;
    for (size_t axis = 0; axis < 3; ++axis) last_thread_writes[axis] |= other.last_thread_writes[axis];
    if (firsts.size() < 2 && !other.firsts.empty()) firsts.push_back(other.firsts.front());
}

bool blocks_overlap(const std::vector<checks::Witness>& firsts, const LaunchShape& shape) {
    return firsts.size() == 2 && firsts[1].offset - firsts[0].offset < uint64_t{shape.block.x} * firsts[0].bytes;
}

void FootprintTaker::add_load(const Visit& visit, LaneMask lanes, Footprint& footprint) const {
    const uint64_t bytes = stage_.script.code.instructions[visit.instruction].bytes;
    footprint.bytes_read += bytes * lane_count(lanes);
    footprint.reads_plainly &=
        visit.op.route == Route::plain && !stage_.script.reaches[visit.instruction].is_steered;
    if (const uint32_t lane = first_lane(lanes); footprint.first_reads.empty())
        footprint.first_reads = {
            stage_.witness(block_, visit.thread(lane), visit.instruction, visit.addresses[lane])};
    if (block_ == 0 && visit.group.warp == 0 && has_lane(lanes, 0))
        footprint.first_thread_read_end = std::max(footprint.first_thread_read_end, visit.addresses[0] + bytes);
    const auto last = static_cast<uint32_t>(stage_.shape.threads_per_block() - 1);
    if (visit.group.warp != last / kWarpSize || !has_lane(lanes, last % kWarpSize) ||
        block_ + 1 != stage_.shape.blocks())
        return;
    const uint64_t address = visit.addresses[last % kWarpSize];
    if (!footprint.last_read || footprint.last_read->offset < address)
        footprint.last_read = stage_.witness(block_, last, visit.instruction, address);
}

void FootprintTaker::add(const Visit& visit, LaneMask lanes, Contents::Buffer& buffer, uint64_t pointer) {
    const race::Instruction& facts = stage_.script.code.instructions[visit.instruction];
    Entry& entry = entries_[pointer];
    Footprint& footprint = entry.footprint;
    footprint.buffer = &buffer;
    Footprint::Range range;
    uint32_t highest = 0;
    for_each_lane(lanes, [&](uint32_t lane) {
        if (visit.addresses[lane] + facts.bytes > range.end) highest = lane;
        range.add({visit.addresses[lane], visit.addresses[lane] + facts.bytes});
    });
    range.end = std::min(range.end, buffer.base + buffer.bytes);
    if (facts.is_load()) {
        add_load(visit, lanes, footprint);
        return footprint.read.add(range);
    }

    const bool is_store = facts.operation == Operation::store;
    Bitmap& bits = is_store || visit.op.has(ptx::Modifier::exch) ? buffer.stored : buffer.updated;
    Footprint::Range stretch;
    const auto mark = [&] {
        if (!stretch.empty()) bits.set(stretch.from - buffer.base, std::min(stretch.end, range.end) - buffer.base);
    };
    for_each_lane(lanes, [&](uint32_t lane) {
        if (visit.addresses[lane] != stretch.end) {
            mark();
            stretch.from = visit.addresses[lane];
        }
        stretch.end = visit.addresses[lane] + facts.bytes;
    });
    mark();

    const auto witness = [&](uint32_t lane) {
        checks::Witness one = stage_.witness(block_, visit.thread(lane), visit.instruction, visit.addresses[lane]);
        one.has_value = is_store && facts.bytes <= sizeof one.value;
        if (one.has_value) one.value = visit.stored(lane);
        return one;
    };
    if (footprint.firsts.empty()) footprint.firsts.push_back(witness(first_lane(lanes)));
    if (range.end > footprint.written.end) footprint.highest = witness(highest);
    footprint.written.add(range);
    footprint.bytes_written += uint64_t{facts.bytes} * lane_count(lanes);
    footprint.is_plain &= is_store && visit.op.route == Route::plain && !facts.is_indirect &&
                          !stage_.script.reaches[visit.instruction].is_steered;
    footprint.is_spread |= range.end - range.from > facts.bytes || stage_.shape.threads_per_block() == 1;
    entry.writers.resize(stage_.shape.warps_per_block());
    entry.writers[visit.group.warp] |= lanes;
}

void FootprintTaker::accessing(const Visit& visit) {
    const race::Instruction& facts = stage_.script.code.instructions[visit.instruction];
    if (facts.is_load() && facts.is_indirect) return;
    const Stage::Target& target = stage_.targets[visit.instruction];
    for (LaneMask left = visit.lanes; left != 0;) {
        const uint64_t address = visit.addresses[first_lane(left)];
        const bool is_target = target.buffer != nullptr && target.buffer->holds(address);
        Contents::Buffer* const buffer = is_target ? target.buffer : stage_.contents.find(address);
        LaneMask lanes = 1U << first_lane(left);
        for (uint32_t lane = 0; buffer != nullptr && lane < kWarpSize; ++lane)
            lanes |= buffer->holds(visit.addresses[lane]) ? left & 1U << lane : 0;
        if (buffer != nullptr) add(visit, lanes, *buffer, is_target ? target.pointer : buffer->base);
        left &= ~lanes;
    }
}

void FootprintTaker::copying(const sim::Transfer& transfer, uint32_t instruction) {
    const race::Instruction& facts = stage_.script.code.instructions[instruction];
    const Box& box = transfer.copy.far;
    Contents::Buffer* const buffer = stage_.contents.find(box.start);
    if (buffer == nullptr || box.bytes() == 0) return;
    Footprint& footprint = entries_[buffer->base].footprint;
    footprint.buffer = buffer;
    (facts.is_load() ? footprint.reads_plainly : footprint.is_plain) = false;
    for (uint64_t row = 0; row < box.rows(); ++row) {
        const uint64_t start = box.start_of(row);
        if (!buffer->holds(start)) continue;
        const uint64_t end = std::min(start + box.row_bytes, buffer->base + buffer->bytes);
        (facts.is_load() ? footprint.read : footprint.written).add({start, end});
        if (facts.is_load()) continue;
        (facts.is_atomic ? buffer->updated : buffer->stored).set(start - buffer->base, end - buffer->base);
        footprint.bytes_written += end - start;
        footprint.highest = stage_.witness(block_, transfer.warp * kWarpSize + transfer.lane, instruction, start);
    }
}

void FootprintTaker::sum_up_writers(Entry& entry) const {
    Footprint& footprint = entry.footprint;
    const LaunchShape& shape = stage_.shape;
    const auto writes = [&](uint64_t thread) {
        return has_lane(entry.writers[thread / kWarpSize], thread % kWarpSize);
    };
    for (const LaneMask lanes : entry.writers) footprint.writers += lane_count(lanes);
    // A bound turns away only the last threads along an axis. Any other condition chooses its elements on purpose.
    const uint32_t row = shape.block.x;
    for (uint32_t thread = 1; footprint.writers < shape.threads_per_block() && thread < shape.threads_per_block();
         ++thread) {
        if (!writes(thread)) continue;
        if (thread % row > 0 && !writes(thread - 1)) footprint.is_plain = false;
        if (thread / row % shape.block.y > 0 && !writes(thread - row)) footprint.is_plain = false;
    }
    footprint.first_thread_writes = block_ == 0 && writes(0);
    uint64_t block_stride = 1;
    uint64_t thread_stride = 1;
    for (int axis = 0; axis < 3; ++axis) {
        footprint.last_thread_writes[axis] =
            block_ == (shape.grid[axis] - 1) * block_stride && writes((shape.block[axis] - 1) * thread_stride);
        block_stride *= shape.grid[axis];
        thread_stride *= shape.block[axis];
    }
}

void FootprintTaker::add_to(Footprints& all) {
    for (auto& [pointer, entry] : entries_) {
        if (!entry.writers.empty()) sum_up_writers(entry);
        all[pointer].add(entry.footprint);
    }
}

}  // namespace ww::check
