// What the checks make of asynchronous copies, and of the shared memory that a wgmma reads.
#include "check/block_watch.hpp"
#include "sim/exec/context.hpp"

namespace ww::check {
namespace {

/// Calls `visit` for up to 32 addresses at a time.
class Batcher {
public:
    explicit Batcher(std::function<void(LaneMask, const Addresses&)> visit) : visit_(std::move(visit)) {}

    void add(uint64_t address) {
        addresses_[count_++] = address;
        if (count_ == kWarpSize) finish();
    }
    void add_stretch(uint64_t start, uint64_t bytes) {
        for (uint64_t at = 0; at + Script::kChunk <= bytes; at += Script::kChunk) add(start + at);
    }
    void finish() {
        if (count_ > 0) visit_(lowest_lanes(std::exchange(count_, 0)), addresses_);
    }

private:
    std::function<void(LaneMask, const Addresses&)> visit_;
    Addresses addresses_{};
    uint32_t count_ = 0;
};

/// Where a copy that signals `gate` lands.
uint64_t in_block_of(sim::Gate gate, uint64_t address) { return without_rank(address) | (gate & ~kSharedMask); }

}  // namespace

void BlockWatch::landed(const sim::Group& group, const sim::Op& op, const Addresses& addresses) {
    const uint32_t instruction = stage_.script.instruction_of[op.number];
    const uint32_t size = op.type.bytes();
    Addresses places{};
    race::Stored values{};
    for_each_lane(group.lanes, [&](uint32_t lane) {
        places[lane] = race_address(shared_address(static_cast<uint32_t>(addresses[lane])));
        for (uint32_t at = 0; at < op.bytes; at += size)
            values[lane] =
                with_part(values[lane], group.peek(op.space, addresses[lane] + at, size, lane), at, op.bytes);
    });
    races.land({instruction, group.warp, group.lanes, places, &values});
}

void BlockWatch::feed_stretch(const sim::Transfer& transfer, uint32_t instruction, uint64_t start, uint64_t bytes,
                              void (race::Detector::Feed::*feed)(const race::Access&)) {
    Batcher batcher([&](LaneMask lanes, const Addresses& addresses) {
        (races.*feed)({instruction, transfer.warp, lanes, addresses, nullptr, transfer.lane});
    });
    batcher.add_stretch(race_address(start), bytes);
    batcher.finish();
}

void BlockWatch::copying(const sim::Group& /*group*/, const sim::Transfer& transfer) {
    const uint32_t near = stage_.script.transfers.at(transfer.op->number);
    const BulkCopy& copy = transfer.copy;
    const auto begin = [&](uint32_t instruction, uint64_t start) {
        if (!stage_.script.code.instructions[instruction].is_load()) wrote_shared(start, copy.shared_bytes);
        feed_stretch(transfer, instruction, start, copy.shared_bytes, &race::Detector::Feed::access);
    };
    if (stage_.script.code.instructions[near].is_load()) {
        begin(near, copy.shared);
    } else {
        for (const sim::Gate gate : transfer.gates) begin(near, in_block_of(gate, copy.shared));
    }
    if (is_shared(copy.far.start)) return begin(near + 1, copy.far.start);
    footprints.copying(transfer, near + 1);
    for (uint64_t row = 0; !stage_.targets[near + 1].is_quiet && row < copy.far.rows(); ++row)
        feed_stretch(transfer, near + 1, copy.far.start_of(row), copy.far.row_bytes, &race::Detector::Feed::access);
}

void BlockWatch::copied(const sim::Transfer& transfer, std::optional<sim::Gate> gate) {
    const uint32_t near = stage_.script.transfers.at(transfer.op->number);
    const BulkCopy& copy = transfer.copy;
    const bool fills = !stage_.script.code.instructions[near].is_load();
    const auto land = [&](uint32_t instruction, uint64_t start) {
        feed_stretch(transfer, instruction, start, copy.shared_bytes, &race::Detector::Feed::land);
    };
    if (is_shared(copy.far.start)) {
        // Only its receiver can wait for it, and may tell the sender in ways that are not followed.
        feed_stretch(transfer, near, copy.shared, copy.shared_bytes, &race::Detector::Feed::abandon);
        land(near + 1, copy.far.start);
    } else {
        land(near, fills && gate ? in_block_of(*gate, copy.shared) : copy.shared);
    }
    if (gate) races.release(transfer.warp, *gate);
}

void BlockWatch::multiplying(const sim::Group& group, const sim::Op& op, std::span<const uint32_t> chunks) {
    if (chunks.empty()) return;
    Batcher batcher([&](LaneMask lanes, const Addresses& addresses) {
        races.multiply({stage_.script.transfers.at(op.number), group.warp, lanes, addresses});
    });
    races.order().meet(group.warp, group.lanes, true);
    for (const uint32_t chunk : chunks) batcher.add(race_address(shared_address(chunk)));
    batcher.finish();
}

}  // namespace ww::check
