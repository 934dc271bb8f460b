// Loads and stores, in every space and of every width. inputs[0] is the address.
#include <cstring>
#include <utility>

#include "capture/note.hpp"
#include "sim/isa/instructions.hpp"

namespace ww::sim {
namespace {

using ptx::Space;

void load(const Op& op, Context& context) {
    const uint32_t size = op.type.bytes();
    for_each_lane(context.active, [&](uint32_t lane) {
        const std::byte* from =
            context.locate(op.space, context.address_of(op, lane), op.bytes, lane, Purpose::read);
        for (const Slot output : op.outputs) {
            uint64_t value = 0;
            std::memcpy(&value, from, size);
            context.write(output, lane, op.type.is_signed() ? op.type.extend(value) : value);
            from += size;
        }
    });
}

void store(const Op& op, Context& context) {
    const uint32_t size = op.type.bytes();
    for_each_lane(context.active, [&](uint32_t lane) {
        std::byte* to = context.locate(op.space, context.address_of(op, lane), op.bytes, lane, Purpose::write);
        for (const Slot input : std::span(op.inputs).subspan(1)) {
            const uint64_t value = context.read(input, lane);
            std::memcpy(to, &value, size);
            to += size;
        }
    });
}

/// Lane 0's copy of the variable that an instruction names on the stack, and the distance to the next
/// lane's. Null if that leaves the stack, or if the lanes do not agree on it.
template <class T>
std::pair<std::byte*, size_t> stack_variable(const Op& op, const Context& context) {
    const uint64_t* base = lanes_of<uint64_t>(context.frame, op.inputs[0]);
    const uint64_t first = base[first_lane(context.active)];
    uint64_t differences = 0;
    if (context.active == kAllLanes) {
        for (uint32_t lane = 0; lane < kWarpSize; ++lane) differences |= base[lane] ^ first;
    } else {
        for_each_lane(context.active, [&](uint32_t lane) { differences |= base[lane] ^ first; });
    }
    const uint64_t offset =
        first + static_cast<uint64_t>(op.offset) - (op.space == Space::local ? 0 : kLocalWindow);
    const size_t stack = context.warp->local.size() / kWarpSize;
    const bool is_plain = differences == 0 && offset < stack && offset % sizeof(T) == 0;
    return {is_plain ? context.warp->local.data() + offset : nullptr, stack};
}

/// Unoptimized code keeps its variables and its calls' parameters there, so these are many of its instructions.
template <class T, bool IsLoad>
void access_stack(const Op& op, Context& context) {
    const auto [variable, stride] = stack_variable<T>(op, context);
    if (variable == nullptr) return IsLoad ? load(op, context) : store(op, context);
    T* values = lanes_of<T>(context.frame, IsLoad ? op.outputs[0] : op.inputs[1]);
    for (LaneMask left = context.active; left != 0; left &= left - 1) {
        const uint32_t lane = first_lane(left);
        T& held = *reinterpret_cast<T*>(variable + lane * stride);
        (IsLoad ? values[lane] : held) = IsLoad ? held : values[lane];
    }
}

template <bool IsLoad>
void hasten_stack_access(Decoding& d, Slot value) {
    const Op& op = d.op;
    const bool is_on_stack =
        op.space == Space::local || (op.space == Space::generic && d.operand(IsLoad ? 1 : 0).name == "%SP");
    if (!is_on_stack || op.inputs[0].bytes != 8 || d.instruction.vector != 1 || value.bytes != op.bytes) return;
    d.op.run = op.bytes == 4 ? access_stack<uint32_t, IsLoad> : access_stack<uint64_t, IsLoad>;
}

void load_parameter(const Op& op, Context& context) {
    const uint32_t size = op.type.bytes();
    for (size_t i = 0; i < op.outputs.size(); ++i) {
        uint64_t address = UINT64_MAX;
        uint64_t value = 0;
        for_each_lane(context.active, [&](uint32_t lane) {
            if (const uint64_t own = context.address_of(op, lane); std::exchange(address, own) != own) {
                std::memcpy(&value, context.locate(Space::global, address + i * size, size, lane, Purpose::read),
                            size);
                value = op.type.is_signed() ? op.type.extend(value) : value;
            }
            context.write(op.outputs[i], lane, value);
        });
    }
}

template <Handler Access>
void indivisibly(const Op& op, Context& context) {
    const auto lock = lock_wide_access();
    Access(op, context);
}

bool is_wide_and_ordered(const Decoding& d) {
    return d.instruction.type().bits == 128 && d.instruction.orders_memory();
}

/// st.bulk, whose inputs[1] is a number of bytes.
void clear(const Op& op, Context& context) {
    constexpr uint32_t kUnit = 8;
    for_each_lane(context.active, [&](uint32_t lane) {
        for (uint64_t done = 0; done < context.read(op.inputs[1], lane); done += kUnit)
            std::memset(context.locate(op.space, context.address_of(op, lane) + done, kUnit, lane, Purpose::write),
                        0, kUnit);
    });
}

void check_width(const Op& op, size_t values) {
    if (values * op.type.bytes() != op.bytes) throw Unsupported{note("unsupported.operand-count")};
}

void decode_load(Decoding& d) {
    d.bind_access();
    d.op.run = d.op.space == Space::param ? load_parameter : (is_wide_and_ordered(d) ? indivisibly<load> : load);
    hasten_stack_access<true>(d, d.op.outputs[0]);
}

void decode_store(Decoding& d) {
    if (d.op.has(Modifier::bulk)) {
        d.add_address(d.operand(0), kU64);
        d.add_input(d.operand(1), kU64);
        d.op.run = clear;
        return;
    }
    d.add_values(d.operand(d.bind_access()));
    d.op.run = is_wide_and_ordered(d) ? indivisibly<store> : store;
    hasten_stack_access<false>(d, d.op.inputs[1]);
}

}  // namespace

size_t Decoding::bind_access() {
    const size_t position = instruction.info().roles[0] == ptx::Role::address ? 0 : 1;
    const ptx::Operand& address = operand(position);
    if (address.kind != ptx::Operand::Kind::address) throw Unsupported{note("unsupported.address")};
    const uint32_t bytes = instruction.vector * instruction.type().bytes();
    require(is_modelled(op.type) && !op.type.is_predicate() && bytes <= ptx::MemoryAccess::kMostBytes);
    op.memory = instruction.info().memory;
    op.bytes = static_cast<uint8_t>(bytes);
    if (position == 1) {
        add_output(operand(0));
        check_width(op, op.outputs.size());
    }
    // A call's parameters live in the frame, and the kernel's in global memory.
    const auto place = operands.place_of(address.name);
    if (place && (op.space == Space::param || op.space == Space::generic)) op.space = place->space;
    add_address(address, op.space == Space::shared ? kU32 : kU64);
    op.address = &address;
    return position + 1;
}

Op Decoding::access_step(ptx::Memory effect, Space space, const ptx::Operand& address, uint8_t bytes, Route route) {
    if (address.kind != ptx::Operand::Kind::address) throw Unsupported{note("unsupported.address")};
    Op step = op;
    const auto place = operands.place_of(address.name);
    step.space = place && space == Space::generic ? place->space : space;
    step.type = {Type::Kind::bits, static_cast<uint8_t>(8 * std::min<uint32_t>(bytes, 4))};
    step.memory = effect;
    step.bytes = bytes;
    step.route = route;
    step.address = &address;
    step.run = effect == ptx::Memory::load ? load : store;
    Decoding{instruction, operands, step}.add_address(address, step.space == Space::shared ? kU32 : kU64);
    return step;
}

void Decoding::add_values(const ptx::Operand& source) {
    const std::vector<ptx::Operand> parts = operands.parts_of(source);
    check_width(op, parts.size());
    for (const ptx::Operand& part : parts) add_input(part, op.type);
}

Family access_instructions() {
    static constexpr auto kRows = std::to_array<Definition>({
        {Opcode::ld, nullptr, decode_load},
        {Opcode::ldu, nullptr, decode_load},
        {Opcode::st, nullptr, decode_store},
        {Opcode::prefetch, nullptr, decode_hint},
        {Opcode::prefetchu, nullptr, decode_hint},
        {Opcode::applypriority, nullptr, decode_hint},
        {Opcode::discard, nullptr, decode_hint},
        // A policy is only ever a hint, so any value will do.
        {Opcode::createpolicy, nullptr,
         [](Decoding& d) {
             d.add_output(d.operand(0));
             decode_hint(d);
         }},
    });
    return kRows;
}

}  // namespace ww::sim
