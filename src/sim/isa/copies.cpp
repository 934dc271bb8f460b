// cp.async, which is a load now and a store that lands later; st.async; and the groups of all asynchronous copies.
#include "kernel/sites.hpp"
#include "sim/isa/instructions.hpp"
#include "sim/isa/mbarrier.hpp"

namespace ww::sim {
namespace {

constexpr uint32_t kLargestCopy = 16;

/// inputs[1] says how many of the bytes to read. The others are zeros.
void load_for_copy(const Op& op, Context& context) {
    for_each_lane(context.active, [&](uint32_t lane) {
        std::array<uint32_t, kLargestCopy / 4> words{};
        const auto size = static_cast<uint32_t>(std::min<uint64_t>(context.read(op.inputs[1], lane), op.bytes));
        const uint64_t address = context.address_of(op, lane);
        context.require_aligned(address, op.bytes, lane);
        std::memcpy(words.data(), context.locate_bytes(op.space, address, size, lane, Purpose::read), size);
        for (size_t i = 0; i < op.outputs.size(); ++i) context.write(op.outputs[i], lane, words[i]);
    });
}

void store_later(const Op& op, Context& context) {
    struct Lane {
        std::byte* to = nullptr;
        std::array<uint32_t, kLargestCopy / 4> words{};
    };
    std::array<Lane, kWarpSize> lanes;
    for_each_lane(context.active, [&](uint32_t lane) {
        lanes[lane].to = context.locate(op.space, context.address_of(op, lane), op.bytes, lane, Purpose::write);
        for (size_t i = 1; i < op.inputs.size(); ++i)
            lanes[lane].words[i - 1] = static_cast<uint32_t>(context.read(op.inputs[i], lane));
    });
    context.warp->copies.add(context.active, [&op, &context, lanes, addresses = context.addresses_of(op),
                                              warp = context.warp->number](LaneMask due) {
        for_each_lane(due, [&](uint32_t lane) { std::memcpy(lanes[lane].to, lanes[lane].words.data(), op.bytes); });
        for (const auto& observer : context.member().observers)
            observer->landed({warp, due, nullptr, &context}, op, addresses);
    });
}

void decode_copy(Decoding& d) {
    Decoding::require(!is_unseen(d.instruction));
    const auto bytes = static_cast<uint8_t>(d.operand(2).value);
    std::vector<Slot> words;
    while (words.size() < bytes / 4U) words.push_back(d.operands.scratch(words.size(), kU32));

    Slot size = d.operands.constant(bytes, kU32);
    std::optional<Slot> reads;
    if (const ptx::Operand* limit = source_limit_of(d.instruction)) {
        const Slot given = d.operands.input(*limit, kU32);
        const bool ignores = given.bytes == 0;
        if (!ignores) size = given;
        reads = d.operands.scratch(0, kPredicate);
        d.add_scalar_step(
            *reads, {given},
            ignores ? +[](const Op&, const Inputs& in) -> uint64_t { return in[0] == 0; }
                    : +[](const Op&, const Inputs& in) -> uint64_t { return in[0] != 0; });
        for (const Slot word : words) d.add_scalar_step(word, {d.operands.constant(0, kU32)}, first_input);
    }
    Op load = d.access_step(ptx::Memory::load, ptx::Space::global, d.operand(1), bytes, Route::async_copy);
    load.outputs = words;
    load.inputs.push_back(size);
    load.run = load_for_copy;
    d.add_step(std::move(load), reads);

    d.op = d.access_step(ptx::Memory::store, ptx::Space::shared, d.operand(0), bytes, Route::async_copy);
    d.op.inputs.insert(d.op.inputs.end(), words.begin(), words.end());
    d.op.piece = 1;
    d.op.run = store_later;
}

/// The arrival is made once the lane's copies so far have landed.
void arrive_after_copies(const Op& op, Context& context) {
    for (LaneMask left = context.active; left != 0;) {
        const Mbarrier mbarrier(context, op, first_lane(left));
        LaneMask lanes = 0;
        for_each_lane(left, [&](uint32_t lane) {
            lanes |= Mbarrier(context, op, lane).gate() == mbarrier.gate() ? 1U << lane : 0;
        });
        left &= ~lanes;
        if (!op.has(Modifier::noinc)) mbarrier.add(0, lane_count(lanes), 0);
        for (const auto& observer : context.member().observers)
            observer->promised(context.warp->number, mbarrier.gate());
        mbarrier.await([&context, mbarrier, lanes, warp = context.warp, count = context.warp->copies.count()] {
            warp->copies.land_first(count, lanes);
            for (const auto& observer : context.member().observers)
                observer->delivered(warp->number, mbarrier.gate());
            mbarrier.add(0, -int64_t{lane_count(lanes)}, 0);
        });
    }
}

void decode_copy_arrive(Decoding& d) {
    Decoding::require(d.op.object.bytes != 0);
    d.op.run = arrive_after_copies;
}

CopyGroups& groups_for(const Op& op, const Context& context) {
    return op.has(Modifier::bulk) ? context.warp->bulk_copies : context.warp->copies;
}

void decode_commit(Decoding& d) {
    d.op.run = [](const Op& op, Context& context) { groups_for(op, context).commit(context.active); };
}

/// inputs[0] is how many groups may stay in flight.
void decode_group_wait(Decoding& d) {
    d.op.opcode == Opcode::copy_wait_all ? d.add_constant(0, kU32) : d.add_input(d.operand(0), kU32);
    d.op.run = [](const Op& op, Context& context) {
        CopyGroups& groups = groups_for(op, context);
        if (op.opcode == Opcode::copy_wait_all) groups.commit(context.active);
        groups.wait(context.active, static_cast<uint32_t>(context.read(op.inputs[0], 0)));
    };
}

}  // namespace

/// The bytes are there at once, but the race with a reader who does not wait is still seen.
void signal_after_store(const Op& op, Context& context) {
    op.careful(op, context);
    for_each_lane(context.active, [&](uint32_t lane) {
        const Mbarrier mbarrier(context, op, lane);
        for (const auto& observer : context.member().observers)
            observer->signalled(context.warp->number, mbarrier.gate());
        mbarrier.add(0, 0, -int64_t{op.bytes});
    });
}

Family copy_instructions() {
    static constexpr auto kRows = std::to_array<Definition>({
        {Opcode::copy, nullptr, decode_copy},
        {Opcode::copy_arrive, nullptr, decode_copy_arrive},
        {Opcode::copy_commit, nullptr, decode_commit},
        {Opcode::bulk_commit, nullptr, decode_commit},
        {Opcode::copy_wait, nullptr, decode_group_wait},
        {Opcode::copy_wait_all, nullptr, decode_group_wait},
        {Opcode::bulk_wait, nullptr, decode_group_wait},
    });
    return kRows;
}

}  // namespace ww::sim
