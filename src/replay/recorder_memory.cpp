// Loads, stores and atomics. Those of a thread's own memory are its variables being read and assigned.
#include <utility>

#include "capture/value_text.hpp"
#include "replay/recorder.hpp"
#include "sim/exec/context.hpp"

namespace ww::replay {
namespace {

using ptx::Memory;
using ptx::Space;

/// Where values came from is followed this far up a thread's stack.
constexpr uint64_t kFollowedBytes = 16 << 10;

values::Scalar scalar_of(ptx::Type type) {
    using enum values::Scalar::Kind;
    const auto bytes = static_cast<uint8_t>(type.bytes());
    if (type.packed || !type.is_float() || bytes < 2)
        return {bytes == 1 ? unsigned_integer : signed_integer, bytes};
    return {type.kind == ptx::Type::Kind::brain_float ? brain_float : floating, bytes};
}

/// Of `lanes`, those whose address is the first one's.
LaneMask alike(const Addresses& addresses, LaneMask lanes) {
    const uint64_t first = addresses[first_lane(lanes)];
    uint64_t differences = 0;
    for (const uint64_t address : addresses) differences |= address ^ first;
    if (differences == 0) return lanes;
    LaneMask same = 0;
    for (uint32_t lane = 0; lane < kWarpSize; ++lane) same |= (addresses[lane] == first ? 1U : 0U) << lane;
    return same & lanes;
}

uint64_t bit_field_in(uint64_t bits, const Outline::Home& home, values::Scalar type) {
    const uint64_t top = bits << (64 - home.first_bit - home.bits);
    const bool is_signed = type.kind == values::Scalar::Kind::signed_integer;
    const uint64_t whole =
        is_signed ? static_cast<uint64_t>(static_cast<int64_t>(top) >> (64 - home.bits)) : top >> (64 - home.bits);
    return whole << (64 - 8 * type.bytes) >> (64 - 8 * type.bytes);
}

}  // namespace

Origins& Recorder::local_at(uint64_t offset) {
    if (offset >= kFollowedBytes) return beyond_ = {};
    if (offset >= warp_->local.size()) warp_->local.resize(offset + 1);
    return warp_->local[offset];
}

const Recorder::Activation* Recorder::owner_of(uint64_t offset) const {
    const Activation* owner = activation_;
    while (owner != nullptr && offset - owner->base >= owner->routine->local_bytes) owner = owner->caller;
    return owner;
}

uint64_t Recorder::pointer_from(uint64_t address, bool to_aggregate) const {
    if (sim::in_window(address, sim::kSharedWindow)) return shared_address(static_cast<uint32_t>(address));
    if (!sim::in_window(address, sim::kLocalWindow)) return address;
    const auto offset = static_cast<uint32_t>(address);
    const Activation* owner = owner_of(offset);
    if (owner == nullptr) return values::kPartBase + values::kNone;
    const std::vector<Outline::Home>& homes = owner->outline->homes;
    const auto home = std::ranges::find(homes, offset - owner->base, &Outline::Home::offset);
    if (home == homes.end()) return values::kPartBase + values::kNone;
    const std::vector<values::Part>& parts = stage_.trace.parts;
    const bool is_first = home->part == 0 || parts[home->part - 1].variable != parts[home->part].variable;
    const bool is_whole = to_aggregate && is_first && parts[home->part].field.path.starts_with('.');
    return values::kPartBase + home->part + (is_whole ? values::kWholeVariable : 0);
}

void Recorder::accessing(const sim::Group& group, const sim::Op& op, const Addresses& addresses) {
    addresses_ = addresses;
    address_from_.clear();
    address_from_.add(activation_->of(op.inputs[0]), group.lanes);
    if (op.space == Space::param || op.space == Space::local) return;
    const uint64_t first = addresses[first_lane(group.lanes)];
    if (sim::in_window(first, sim::kLocalWindow) && alike(addresses, group.lanes) == group.lanes) return;
    using Mark = Replica::Mark;
    const Mark mark =
        op.memory == Memory::store ? Mark::stored : (op.memory == Memory::atomic ? Mark::updated : Mark::none);
    for_each_lane(group.lanes, [&](uint32_t lane) {
        const Space space = sim::space_at(op.space, addresses[lane]);
        if (space == Space::global || space == Space::constant)
            stage_.replica.touch(addresses[lane], op.bytes, mark);
        if (op.memory == Memory::atomic)
            found_[lane] = group.peek(op.space, addresses[lane], op.type.bytes(), lane);
    });
    // A compare-and-swap is given what to compare first.
    if (op.memory == Memory::atomic)
        operands_ =
            contents_of(group, op.mode == ptx::Modifier::cas ? op.inputs.back() : op.inputs[1], op.type.bytes());
}

void Recorder::access(const sim::Group& group, const sim::Op& op) {
    LaneMask left = group.lanes;
    LaneMask sharing = 0;
    while (left != 0) {
        const uint64_t address = addresses_[first_lane(left)];
        const Space space = sim::space_at(op.space, address);
        if (space != Space::local && space != Space::param) {
            sharing |= left & -left;
            left &= left - 1;
            continue;
        }
        const LaneMask lanes = alike(addresses_, left);
        left &= ~lanes;
        if (space == Space::param) {
            load_own(op, warp_->parameters, address - stage_.program.read_only.back().address, lanes);
        } else if (op.memory == Memory::load) {
            load_own(op, warp_->local, static_cast<uint32_t>(address), lanes);
        } else {
            store_own(group, op, static_cast<uint32_t>(address), lanes);
        }
    }
    if (sharing != 0) access_shared(group, op, sharing);
}

void Recorder::load_own(const sim::Op& op, std::vector<Origins>& memory, uint64_t offset, LaneMask lanes) {
    for (const sim::Slot output : op.outputs) {
        Origins& origins = activation_->of(output);
        origins.forget(lanes);
        for (const uint64_t end = offset + op.type.bytes(); offset != end; ++offset) {
            if (offset < memory.size() && !memory[offset].empty()) origins.add(memory[offset], lanes);
        }
    }
}

void Recorder::store_own(const sim::Group& group, const sim::Op& op, uint64_t offset, LaneMask lanes) {
    const uint32_t size = op.type.bytes();
    for (size_t element = 0; element < op.bytes / size; ++element, offset += size) {
        const sim::Slot value = op.inputs[1 + element];
        const Origins& from = activation_->of(value);
        for (uint64_t at = offset + size; at-- > offset;) local_at(at).forget(lanes);
        local_at(offset).add(from, lanes);
        const Activation* owner = owner_of(offset);
        if (owner == nullptr) continue;
        const uint64_t start = offset - owner->base;
        const std::vector<Outline::Home>& homes = owner->outline->homes;
        auto home = std::ranges::lower_bound(homes, start - std::min<uint64_t>(start, sizeof(uint64_t) - 1), {},
                                             &Outline::Home::offset);
        for (; home != homes.end() && home->offset < start + size; ++home) {
            const values::Scalar type = stage_.trace.parts[home->part].field.type;
            if (home->offset + type.bytes <= start) continue;
            const uint64_t at = owner->base + home->offset;
            Lanes bits = contents_of(group, value, size);
            LaneMask assigned = lanes;
            if (home->offset != start || type.bytes != size || op.memory == Memory::atomic)
                for_each_lane(lanes,
                              [&](uint32_t lane) { bits[lane] = group.peek(Space::local, at, type.bytes, lane); });
            // Writing one bit field writes its neighbours too, and gives 0 to those that had no value.
            if (home->bits > 0) {
                for (uint64_t& one : bits) one = bit_field_in(one, *home, type);
                bool has_bits = false;
                for_each_lane(lanes, [&](uint32_t lane) { has_bits |= bits[lane] != 0; });
                assigned = changes(home->part, owner->frame, bits, lanes, has_bits);
            }
            if (assigned == 0) continue;
            const uint32_t order =
                assign(home->part, owner->frame, position_of(op, assigned), bits, from, address_from_);
            local_at(at).set(order, assigned);
        }
    }
}

void Recorder::add_atomic_columns(Entry& entry, const sim::Group& group, const sim::Op& op, size_t element) const {
    const uint32_t size = op.type.bytes();
    const bool is_known = element < op.outputs.size();
    const Lanes before = is_known ? contents_of(group, op.outputs[element], size) : found_;
    // Lanes take their turns in order, so one leaves what the next at its address finds.
    Lanes after{};
    Lanes addresses{};
    for_each_lane(entry.record.lanes, [&](uint32_t lane) {
        const LaneMask later = alike(addresses_, entry.record.lanes & ~lowest_lanes(lane)) & ~(1U << lane);
        const uint64_t address = addresses_[lane] + element * size;
        after[lane] =
            is_known && later != 0 ? before[first_lane(later)] : group.peek(op.space, address, size, lane);
        addresses[lane] =
            op.space == Space::shared ? shared_address(static_cast<uint32_t>(address)) : pointer_from(address);
    });
    entry.add_column(values::Column::value, after);
    entry.add_column(values::Column::address, addresses);
    entry.add_column(values::Column::operand,
                     element == 0 ? operands_ : contents_of(group, op.inputs[1 + element], size));
    entry.add_column(values::Column::before, before);
}

void Recorder::access_shared(const sim::Group& group, const sim::Op& op, LaneMask lanes) {
    using enum values::Record::Kind;
    const values::Scalar type = scalar_of(op.type);
    Lanes addresses{};
    uint32_t array = values::kNone;
    bool is_remote = false;
    for_each_lane(lanes, [&](uint32_t lane) {
        const uint64_t address = addresses_[lane];
        const bool is_shared_memory = sim::space_at(op.space, address) == Space::shared;
        addresses[lane] = is_shared_memory ? shared_address(static_cast<uint32_t>(address)) : address;
        is_remote |=
            is_shared_memory && group.context->captured_shared(static_cast<uint32_t>(address)) != addresses[lane];
        if (array == values::kNone || !stage_.trace.arrays[array].holds(addresses[lane])) {
            const uint32_t found = stage_.arrays.use(addresses[lane], type);
            if (found != values::kNone) array = found;
        }
    });
    // The compiler's own tables and strings are nothing that the user wrote, and a block's history has only its own
    // shared memory.
    if (is_remote || (array == values::kNone && !stage_.trace.array_at(addresses[first_lane(lanes)]))) {
        for (const sim::Slot output : op.outputs) activation_->of(output).forget(lanes);
        return;
    }
    for (size_t element = 0; element < op.bytes / type.bytes; ++element) {
        const auto kind = op.memory == Memory::load ? load : (op.memory == Memory::store ? store : atomic);
        Entry entry = entry_for(kind, type, position_of(op, lanes));
        if (kind == atomic) {
            add_atomic_columns(entry, group, op, element);
        } else {
            const sim::Slot value = kind == load ? op.outputs[element] : op.inputs[1 + element];
            entry.add_column(values::Column::value, contents_of(group, value, type.bytes));
            entry.add_column(values::Column::address, addresses);
        }
        if (kind != load) {
            entry.array = array;
            entry.add_sources(
                activation_->of(op.mode == ptx::Modifier::cas ? op.inputs.back() : op.inputs[1 + element]), lanes,
                false);
        }
        entry.add_sources(address_from_, lanes, true);
        if (element < op.outputs.size()) activation_->of(op.outputs[element]).set(entry.record.order, lanes);
        warp_->journal.add(std::move(entry));
        for (uint64_t& address : addresses) address += type.bytes;
    }
}

}  // namespace ww::replay
