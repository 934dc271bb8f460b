// atom and red, and fences. inputs[0] is the address, and the values follow it.
#include <atomic>

#include "sim/isa/instructions.hpp"

namespace ww::sim {
namespace {

uint64_t updated_float(const Op& op, const Inputs& in) {
    const double old = to_double(in[0], op.type, op.flush_subnormals);
    const double b = to_double(in[1], op.type, op.flush_subnormals);
    return from_double(op.mode == Modifier::add ? old + b : float_extreme(op, op.mode == Modifier::max, old, b),
                       op);
}

uint64_t updated(const Op& op, uint64_t old, uint64_t b, uint64_t c) {
    const Type type = op.type;
    if (type.is_float()) return each_half<updated_float>(op, {old, b});
    b = type.truncate(b);
    const bool less =
        type.is_signed() ? static_cast<int64_t>(type.extend(old)) < static_cast<int64_t>(type.extend(b)) : old < b;
    switch (op.mode) {
        case Modifier::add: return old + b;
        case Modifier::min: return less ? old : b;
        case Modifier::max: return less ? b : old;
        case Modifier::and_: return old & b;
        case Modifier::or_: return old | b;
        case Modifier::xor_: return old ^ b;
        case Modifier::exch: return b;
        case Modifier::cas: return old == b ? c : old;
        case Modifier::inc: return old >= b ? 0 : old + 1;
        default: return old == 0 || old > b ? b : old - 1;
    }
}

/// Each element of a vector is indivisible by itself.
template <class T>
void update_elements(const Op& op, Context& context) {
    constexpr size_t kMostElements = ptx::MemoryAccess::kMostBytes / sizeof(T);
    const size_t count = op.bytes / sizeof(T);
    for_each_lane(context.active, [&](uint32_t lane) {
        T* words = reinterpret_cast<T*>(
            context.locate(op.space, context.address_of(op, lane), op.bytes, lane, Purpose::update));
        const uint64_t c = context.read(op.inputs.back(), lane);
        std::array<T, kMostElements> olds{};  // a result may be the register of a later element's source
        for (size_t i = 0; i < count; ++i) {
            const std::atomic_ref<T> word(words[i]);
            const uint64_t b = context.read(op.inputs[1 + i], lane);
            T& old = olds[i] = word.load();
            while (!word.compare_exchange_weak(old, static_cast<T>(updated(op, old, b, c)))) {
            }
            context.changed_memory |= static_cast<T>(updated(op, old, b, c)) != old;
        }
        for (size_t i = 0; i < op.outputs.size(); ++i) context.write(op.outputs[i], lane, olds[i]);
    });
}

/// exch and cas of 128 bits.
void swap_wide(const Op& op, Context& context) {
    using Halves = std::array<uint64_t, 2>;
    const auto lock = lock_wide_access();
    for_each_lane(context.active, [&](uint32_t lane) {
        const auto value_at = [&](size_t first) {
            return Halves{context.read(op.inputs[first], lane), context.read(op.inputs[first + 1], lane)};
        };
        auto& held = *reinterpret_cast<Halves*>(
            context.locate(op.space, context.address_of(op, lane), op.bytes, lane, Purpose::update));
        const Halves old = held;
        if (op.mode != Modifier::cas || old == value_at(1)) held = value_at(op.inputs.size() - 2);
        context.changed_memory |= held != old;
        for (size_t i = 0; i < op.outputs.size(); ++i) context.write(op.outputs[i], lane, old[i]);
    });
}

void decode_atomic(Decoding& d) {
    using enum ptx::Modifier;
    Op& op = d.op;
    const size_t first = d.bind_access();
    const uint32_t size = op.type.bytes();
    d.add_values(d.operand(first));
    if (d.instruction.type().bits == 128) {
        Decoding::require(d.instruction.vector == 1);
        d.choose_mode({exch, cas});
        op.run = swap_wide;
    } else {
        Decoding::require(size >= 2);
        op.type.is_float() ? d.choose_mode({add, min, max})
                           : d.choose_mode({add, min, max, and_, or_, xor_, exch, cas, inc, dec});
        op.run = size == 2 ? update_elements<uint16_t>
                           : (size == 4 ? update_elements<uint32_t> : update_elements<uint64_t>);
    }
    if (op.mode == cas) d.add_values(d.operand(first + 1));
    op.flush_subnormals = op.type.bits == 32 && op.space != ptx::Space::shared;
}

void decode_fence(Decoding& d) {
    d.op.run = [](const Op&, Context&) { __sync_synchronize(); };
}

}  // namespace

void update_atomically(const Op& op, std::byte* to, const std::byte* from) {
    const auto update = [&]<class T>(T value) {
        std::memcpy(&value, from, sizeof value);
        const std::atomic_ref<T> word(*reinterpret_cast<T*>(to));
        for (T old = word.load(); !word.compare_exchange_weak(old, static_cast<T>(updated(op, old, value, 0)));) {
        }
    };
    switch (op.type.bytes()) {
        case 1: return update(uint8_t{});
        case 2: return update(uint16_t{});
        case 4: return update(uint32_t{});
        default: return update(uint64_t{});
    }
}

std::unique_lock<std::mutex> lock_wide_access() {
    static std::mutex mutex;
    return std::unique_lock(mutex);
}

Family atomic_instructions() {
    static constexpr auto kRows = std::to_array<Definition>({
        {Opcode::atom, nullptr, decode_atomic},
        {Opcode::red, nullptr, decode_atomic},
        {Opcode::membar, nullptr, decode_fence},
        {Opcode::fence, nullptr, decode_fence},
    });
    return kRows;
}

}  // namespace ww::sim
