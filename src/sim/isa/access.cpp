// Loads, stores and atomics, in every space and of every width. inputs[0] is the address.
#include <algorithm>
#include <atomic>

#include "sim/instructions.hpp"
#include "sim/isa/traffic.hpp"

namespace ww::sim {
namespace {

using ptx::Space;

Addresses addresses_of(const Op& op, Context& context, uint32_t bytes, bool is_load) {
    Addresses addresses{};
    LaneMask shared = op.space == Space::shared ? context.active : 0;
    LaneMask global = op.space == Space::global ? context.active : 0;
    for_each_lane(context.active, [&](uint32_t lane) {
        addresses[lane] = context.read(op.inputs[0], lane) + static_cast<uint64_t>(op.offset);
        if (op.space != Space::generic) return;
        if (in_window(addresses[lane], kSharedWindow)) shared |= 1U << lane;
        if (addresses[lane] < kSharedWindow) global |= 1U << lane;
    });
    if (shared != 0) {
        context.patterns[op.pattern].has_offsets = false;
        if (!op.merged)
            context.demand->wavefronts += static_cast<float>(shared_wavefronts(addresses, shared, bytes, is_load));
    }
    if (global != 0) charge_global(context, addresses, global, bytes, is_load);
    return addresses;
}

void load(const Op& op, Context& context) {
    const uint32_t size = op.type.bytes();
    const Addresses addresses = addresses_of(op, context, size * op.output_count, true);
    for_each_lane(context.active, [&](uint32_t lane) {
        const std::byte* from = context.locate(op.space, addresses[lane], size * op.output_count, lane, "reads");
        for (size_t i = 0; i < op.output_count; ++i) {
            uint64_t value = 0;
            std::memcpy(&value, from + i * size, size);
            context.write(op.outputs[i], lane, op.type.is_signed() ? op.type.extend(value) : value);
        }
    });
}

void store(const Op& op, Context& context) {
    const uint32_t size = op.type.bytes();
    const uint32_t count = op.input_count - 1U;
    const Addresses addresses = addresses_of(op, context, size * count, false);
    for_each_lane(context.active, [&](uint32_t lane) {
        std::byte* to = context.locate(op.space, addresses[lane], size * count, lane, "writes");
        for (size_t i = 0; i < count; ++i) {
            const uint64_t value = context.read(op.inputs[i + 1], lane);
            std::memcpy(to + i * size, &value, size);
        }
    });
}

void load_parameter(const Op& op, Context& context) {
    const uint32_t size = op.type.bytes();
    const auto at = [&](uint32_t lane) {
        return context.read(op.inputs[0], lane) + static_cast<uint64_t>(op.offset);
    };
    for (size_t i = 0; i < op.output_count; ++i) {
        uint64_t address = UINT64_MAX;
        uint64_t value = 0;
        for_each_lane(context.active, [&](uint32_t lane) {
            if (std::exchange(address, at(lane)) != at(lane)) {
                std::memcpy(&value, context.locate(Space::global, address + i * size, size, lane, "reads"), size);
                value = op.type.is_signed() ? op.type.extend(value) : value;
            }
            context.write(op.outputs[i], lane, value);
        });
    }
}

enum class Update : uint8_t {
    add,
    min,
    max,
    bit_and,
    bit_or,
    bit_xor,
    exchange,
    compare_and_swap,
    increment,
    decrement
};

uint64_t updated(const Op& op, uint64_t old, uint64_t b, uint64_t c) {
    const Type type = op.type;
    if (type.is_float()) {
        const auto sum = [&](int shift) {
            return from_double(to_double(old >> shift, type, op.flush_subnormals) +
                                   to_double(b >> shift, type, op.flush_subnormals),
                               op);
        };
        return type.packed ? sum(0) | sum(16) << 16 : sum(0);
    }
    b = type.truncate(b);
    const bool less =
        type.is_signed() ? static_cast<int64_t>(type.extend(old)) < static_cast<int64_t>(type.extend(b)) : old < b;
    switch (static_cast<Update>(op.variant)) {
        case Update::add: return old + b;
        case Update::min: return less ? old : b;
        case Update::max: return less ? b : old;
        case Update::bit_and: return old & b;
        case Update::bit_or: return old | b;
        case Update::bit_xor: return old ^ b;
        case Update::exchange: return b;
        case Update::compare_and_swap: return old == b ? c : old;
        case Update::increment: return old >= b ? 0 : old + 1;
        default: return old == 0 || old > b ? b : old - 1;
    }
}

template <class T>
void atomic(const Op& op, Context& context) {
    const Addresses addresses = addresses_of(op, context, sizeof(T), false);
    for_each_lane(context.active, [&](uint32_t lane) {
        const std::atomic_ref<T> word(
            *reinterpret_cast<T*>(context.locate(op.space, addresses[lane], sizeof(T), lane, "updates")));
        const uint64_t b = context.read(op.inputs[1], lane);
        const uint64_t c = op.input_count > 2 ? context.read(op.inputs[2], lane) : 0;
        T old = word.load();
        while (!word.compare_exchange_weak(old, static_cast<T>(updated(op, old, b, c)))) {
        }
        context.changed_memory |= static_cast<T>(updated(op, old, b, c)) != old;
        if (op.output_count > 0) context.write(op.outputs[0], lane, old);
        // Lanes that meet at one address take turns.
        if (lane > 0 && addresses[lane] == addresses[lane - 1]) context.demand->wavefronts += 1;
    });
}

void add_address(Decoding& d, const ptx::Operand& address) {
    if (address.kind != ptx::Operand::Kind::address)
        throw Unsupported{"its address has a form that is not modelled"};
    // A call's parameters live in the frame, and the kernel's in global memory.
    const auto place = d.operands.place_of(address.name);
    if (place && (d.op.space == Space::param || d.op.space == Space::generic)) d.op.space = place->space;
    d.op.offset = address.value;
    d.add_input(address, d.op.space == Space::shared ? kU32 : kU64);
}

}  // namespace

bool decode_access(Decoding& d) {
    Op& op = d.op;
    const bool is_load = d.is("ld") || d.is("ldu");
    if (!is_load && !d.is("st") && !d.is("atom") && !d.is("red")) return false;
    if (op.type.bytes() == 0 || d.has("async") || d.has("bulk") || d.has("shared::cluster"))
        throw Unsupported{"that form is not modelled"};
    const size_t address = is_load || d.is("atom") ? 1 : 0;
    if (address == 1) d.add_output(d.operand(0));
    add_address(d, d.operand(address));
    if (is_load) {
        op.run = op.space == Space::param ? load_parameter : load;
    } else if (d.is("st")) {
        const ptx::Operand& value = d.operand(1);
        for (const ptx::Operand& item : value.kind == ptx::Operand::Kind::vector ? value.items : std::vector{value})
            d.add_input(item, op.type);
        op.run = store;
    } else {
        op.variant = d.choice({"add", "min", "max", "and", "or", "xor", "exch", "cas", "inc", "dec"});
        if (op.variant > 9 || op.type.bytes() < 2 || (op.type.is_float() && !d.has("add")))
            throw Unsupported{"that form is not modelled"};
        for (size_t i = 1; i <= (d.has("cas") ? 2 : 1); ++i) d.add_input(d.operand(address + i), op.type);
        op.flush_subnormals = op.type.bits == 32 && op.space != Space::shared;
        op.run =
            op.type.bytes() == 2 ? atomic<uint16_t> : (op.type.bytes() == 4 ? atomic<uint32_t> : atomic<uint64_t>);
    }
    if (!std::has_single_bit(is_load ? op.output_count : op.input_count - 1U))
        throw Unsupported{"it has the wrong number of operands"};
    return true;
}

}  // namespace ww::sim
