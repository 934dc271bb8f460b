// Bulk and tensor copies, and the tensor maps in memory. A copy's inputs are its address in shared memory, its
// other address or its map, the blocks that it is multicast to, and then its size or its corner.
#include "capture/note.hpp"
#include "kernel/sites.hpp"
#include "kernel/tensor_map.hpp"
#include "sim/isa/instructions.hpp"
#include "sim/isa/mbarrier.hpp"
#include "sim/isa/narrow_floats.hpp"

namespace ww::sim {
namespace {

constexpr uint32_t kChunk = 16;
constexpr uint32_t kTensorAlignment = 128;
constexpr uint32_t kTensorMapBytes = 128;

/// Some bytes, by where they lie at the far end, and from the start of the copy's shared memory.
struct Stretch {
    std::byte* far = nullptr;  ///< null outside a tensor
    uint32_t near = 0;
    uint32_t bytes = 0;
};

/// One thread's copy, with every address checked, so that landing it cannot fail.
struct Shipment {
    Transfer transfer;
    std::vector<Stretch> stretches;
    uint32_t counted_bytes = 0;
    bool fills_with_nan = false;
    bool rounds_to_tf32 = false;
    Type type;  ///< that a reduction works in
};

uint64_t address_in(const Op& op, const Context& context, size_t input, uint32_t lane) {
    const bool is_first = (input == 0) == op.statement->instruction.loads_in_bulk();
    return context.read(op.inputs[input], lane) +
           static_cast<uint64_t>(op.statement->instruction.operands[is_first ? 0 : 1].value);
}

TensorMap::Words map_words_at(Context& context, ptx::Space space, uint64_t address, uint32_t lane) {
    TensorMap::Words words;
    context.launch->fetch(address, sizeof words, false);
    std::memcpy(words.data(), context.locate_bytes(space, address, sizeof words, lane, Purpose::read),
                sizeof words);
    return words;
}

/// Adds some of a row, in pieces that a swizzle keeps whole.
void add_swizzled(Shipment& shipment, std::byte* far, uint32_t start, uint32_t near, uint32_t bytes) {
    const auto swizzle = static_cast<uint32_t>(shipment.transfer.copy.swizzle_bytes);
    while (bytes > 0) {
        const uint32_t part = swizzle == 0 ? bytes : std::min(bytes, kChunk - near % kChunk);
        shipment.stretches.push_back({far, swizzled(start + near, swizzle) - start, part});
        if (far != nullptr) far += part;
        near += part;
        bytes -= part;
    }
}

void plan_tensor_copy(const Op& op, Context& context, uint32_t lane, uint32_t start, Shipment& shipment) {
    TensorMap::Coordinates corner{};
    const auto rank = static_cast<uint32_t>(op.inputs.size() - 3);
    for (uint32_t axis = 0; axis < rank; ++axis)
        corner[axis] = static_cast<int32_t>(context.read(op.inputs[3 + axis], lane));
    const auto map =
        TensorMap::from(map_words_at(context, ptx::Space::generic, address_in(op, context, 1, lane), lane));
    if (!map || map->rank != rank) context.stop(lane, note("fault.tensor-map", context.culprit(lane), rank));
    const BulkCopy& copy = shipment.transfer.copy = map->copy_at(corner, context.captured_shared(start));
    const uint32_t element = map->type().bytes();
    context.require_aligned(start, kTensorAlignment, lane);
    context.require_aligned(uint64_t{element} * static_cast<uint32_t>(corner[0]), kChunk, lane);
    shipment.counted_bytes = static_cast<uint32_t>(map->box_bytes());
    shipment.fills_with_nan = map->fills_with_nan;
    shipment.rounds_to_tf32 = map->rounds_to_tf32;
    shipment.type = map->type();

    const bool loads = op.statement->instruction.loads_in_bulk();
    const auto [first, end] = map->inside(0, corner);
    uint64_t rows_inside = 0;
    for (uint32_t row = 0; row < copy.shared_bytes / map->pitch(); ++row) {
        bool is_inside = copy.far.bytes() > 0;
        for (uint32_t axis = 1, rest = row; axis < rank; rest /= map->taken(axis++)) {
            const auto [low, high] = map->inside(axis, corner);
            is_inside &= rest % map->taken(axis) - low < high - low;
        }
        const auto add = [&](std::byte* far, uint32_t from, uint32_t to) {
            if (far != nullptr || loads)
                add_swizzled(shipment, far, start, row * map->pitch() + from * element, (to - from) * element);
        };
        add(nullptr, 0, is_inside ? first : map->taken(0));
        if (!is_inside) continue;
        const uint64_t address = copy.far.start_of(rows_inside++);
        context.launch->fetch(address, copy.far.row_bytes, !loads);
        std::byte* far =
            context.locate_bytes(ptx::Space::global, address, static_cast<uint32_t>(copy.far.row_bytes), lane,
                                 loads ? Purpose::read : Purpose::write);
        const uint32_t run = map->steps[0] == 1 ? end - first : 1;
        for (uint32_t at = first; at < end; at += run)
            add(far + size_t{at - first} * map->steps[0] * element, at, at + run);
        add(nullptr, end, map->taken(0));
    }
}

void plan_linear_copy(const Op& op, Context& context, uint32_t lane, uint32_t start, Shipment& shipment) {
    const ptx::Instruction& instruction = op.statement->instruction;
    const auto bytes = static_cast<uint32_t>(context.read(op.inputs[3], lane));
    const uint64_t far = address_in(op, context, 1, lane);
    const bool loads = instruction.loads_in_bulk();
    const bool is_global = loads || instruction.space == ptx::Space::global;
    if (bytes % kChunk != 0 || bytes > TensorMap::kMostBoxBytes)
        context.stop(lane, note("fault.bulk-size", context.culprit(lane), bytes));
    context.require_aligned(start | far, kChunk, lane);
    shipment.transfer.copy = {{is_global ? far : context.captured_shared(static_cast<uint32_t>(far)), bytes},
                              context.captured_shared(start),
                              bytes};
    if (is_global) context.launch->fetch(far, bytes, !loads);
    shipment.stretches = {{context.locate_bytes(is_global ? ptx::Space::global : ptx::Space::shared, far, bytes,
                                                lane, loads ? Purpose::read : Purpose::write),
                           0, bytes}};
    shipment.counted_bytes = bytes;
    shipment.type = op.type;
}

void fill_shared(const Shipment& shipment, std::byte* shared) {
    constexpr std::array kFiller{std::byte{0xF7}, std::byte{0x7F}};
    for (const auto& [far, near, bytes] : shipment.stretches) {
        if (far != nullptr) std::memcpy(shared + near, far, bytes);
        for (uint32_t at = 0; far == nullptr && at < bytes; ++at)
            shared[near + at] = shipment.fills_with_nan ? kFiller[at % 2] : std::byte{};
        for (uint32_t at = 0; far != nullptr && shipment.rounds_to_tf32 && at < bytes; at += 4) {
            uint32_t word = 0;
            std::memcpy(&word, far + at, sizeof word);
            word = to_tensor_float(word, Op());
            std::memcpy(shared + near + at, &word, sizeof word);
        }
    }
}

void empty_shared(const Shipment& shipment, const std::byte* shared) {
    Op reduction = *shipment.transfer.op;
    reduction.type = shipment.type;
    const uint32_t size = shipment.type.bytes();
    for (const auto& [far, near, bytes] : shipment.stretches) {
        if (!reduction.has(Modifier::reducing)) {
            std::memmove(far, shared + near, bytes);
            continue;
        }
        for (uint32_t at = 0; at + size <= bytes; at += size)
            update_atomically(reduction, far + at, shared + near + at);
    }
}

void begin_copy(const Op& op, Context& context, uint32_t lane) {
    const auto start = static_cast<uint32_t>(address_in(op, context, 0, lane));
    const auto shipment = std::make_shared<Shipment>(Shipment{{&op, context.warp->number, lane}});
    (op.has(Modifier::by_tensor_map) ? plan_tensor_copy : plan_linear_copy)(op, context, lane, start, *shipment);
    const bool loads = op.statement->instruction.loads_in_bulk();
    const auto shared_at = [&](uint32_t offset) {
        return context.locate_bytes(ptx::Space::shared, offset,
                                    static_cast<uint32_t>(shipment->transfer.copy.shared_bytes), lane,
                                    loads ? Purpose::write : Purpose::read);
    };
    const auto land = [&context, shipment, loads](std::byte* shared, std::optional<Gate> gate) {
        loads ? fill_shared(*shipment, shared) : empty_shared(*shipment, shared);
        for (const auto& observer : context.member().observers) observer->copied(shipment->transfer, gate);
    };
    const auto land_on = [&](const Mbarrier& mbarrier, std::byte* shared) {
        shipment->transfer.gates.push_back(mbarrier.gate());
        mbarrier.await([=] {
            land(shared, mbarrier.gate());
            mbarrier.add(0, 0, -int64_t{shipment->counted_bytes});
        });
    };

    if (op.has(Modifier::multicast)) {
        const auto mbarrier =
            static_cast<uint32_t>(context.read(op.object, lane) + static_cast<uint64_t>(op.object_offset));
        for_each_lane(static_cast<uint16_t>(context.read(op.inputs[2], lane)), [&](uint32_t rank) {
            land_on({context, ptx::Space::shared, context.mapped(mbarrier, rank, lane), lane},
                    shared_at(context.mapped(start, rank, lane)));
        });
    } else if (op.has(Modifier::signals_mbarrier)) {
        land_on({context, op, lane}, shared_at(start));
    } else {
        context.warp->bulk_copies.add(1U << lane,
                                      [land, shared = shared_at(start)](LaneMask) { land(shared, std::nullopt); });
    }
    context.cluster->has_progressed = true;
    for (const auto& observer : context.member().observers)
        observer->copying({context.warp->number, 1U << lane, context.frame, &context}, shipment->transfer);
}

void decode_bulk_copy(Decoding& d) {
    using enum ptx::Modifier;
    Op& op = d.op;
    Decoding::require(!is_unseen(d.instruction) && d.instruction.spelling.find("cp_mask") == std::string::npos &&
                      (op.object.bytes != 0) == op.has(signals_mbarrier) &&
                      (op.has(signals_mbarrier) || !op.has(multicast)));
    if (op.has(reducing)) d.choose_mode({add, min, max, and_, or_, xor_, inc, dec});
    Decoding::require(!op.has(reducing) || op.has(by_tensor_map) || op.type.bytes() >= 2);
    const bool loads = d.instruction.loads_in_bulk();
    const ptx::Operand& far = d.operand(loads ? 1 : 0);
    d.add_input(d.operand(loads ? 0 : 1), kU64);
    d.add_input({.kind = ptx::Operand::Kind::address, .name = far.name}, kU64);
    op.has(multicast) ? d.add_input(d.operand(op.has(by_tensor_map) ? 3 : 4), kU32) : d.add_constant(0, kU32);
    for (const ptx::Operand& part :
         op.has(by_tensor_map) ? d.operands.parts_of(far.items[0]) : std::vector{d.operand(2)})
        d.add_input(part, kU32);
    Decoding::require(op.inputs.size() <= 3 + TensorMap::kMostRank);
    op.space = ptx::Space::shared;  // of its mbarrier
    op.run = [](const Op& copy, Context& context) {
        for_each_lane(context.active, [&](uint32_t lane) { begin_copy(copy, context, lane); });
    };
}

/// The inputs are the address, the new value, and the dimension if there is one.
void replace_field(const Op& op, Context& context) {
    const ptx::Instruction& instruction = op.statement->instruction;
    for_each_lane(context.active, [&](uint32_t lane) {
        const uint64_t address = context.address_of(op, lane);
        TensorMap map = TensorMap::unchecked(map_words_at(context, op.space, address, lane));
        const uint64_t value = context.read(op.inputs[1], lane);
        const auto low = static_cast<uint32_t>(value);
        const size_t axis = context.read(op.inputs.back(), lane) % TensorMap::kMostRank;
        if (instruction.is_spelled_with("global_address")) map.address = value;
        if (instruction.is_spelled_with("rank")) map.rank = low % 8 + 1;
        if (instruction.is_spelled_with("box_dim")) map.box[axis] = (low - 1) % 256 + 1;
        if (instruction.is_spelled_with("global_dim")) map.sizes[axis] = uint64_t{low - 1} + 1;
        if (instruction.is_spelled_with("global_stride")) map.strides[axis % map.strides.size()] = value;
        if (instruction.is_spelled_with("element_stride")) map.steps[axis] = (low - 1) % 8 + 1;
        if (instruction.is_spelled_with("interleave_layout")) map.interleave = low % 4;
        if (instruction.is_spelled_with("swizzle_mode")) map.swizzle = low % 4;
        if (instruction.is_spelled_with("fill_mode")) map.fills_with_nan = low != 0;
        if (instruction.is_spelled_with("elemtype")) map.set_element_type(low);
        const TensorMap::Words words = map.words();
        std::memcpy(context.locate_bytes(op.space, address, sizeof words, lane, Purpose::write), words.data(),
                    sizeof words);
    });
}

/// tensormap.cp_fenceproxy, from shared memory at inputs[1].
void publish_map(const Op& op, Context& context) {
    const uint32_t lane = first_lane(context.active);
    const uint64_t from =
        context.read(op.inputs[1], lane) + static_cast<uint64_t>(op.statement->instruction.operands[1].value);
    context.launch->fetch(context.address_of(op, lane), kTensorMapBytes, true);
    std::memcpy(context.locate_bytes(ptx::Space::global, context.address_of(op, lane), kTensorMapBytes, lane,
                                     Purpose::write),
                context.locate_bytes(ptx::Space::shared, from, kTensorMapBytes, lane, Purpose::read),
                kTensorMapBytes);
}

void decode_tensor_map(Decoding& d) {
    const bool replaces = d.instruction.is_spelled_with("replace");
    d.add_address(d.operand(0), kU64);
    d.add_input(replaces ? d.instruction.operands.back() : d.operand(1), kU64);
    if (replaces && d.instruction.operands.size() > 2) d.add_input(d.operand(1), kU32);
    d.op.run = replaces ? replace_field : publish_map;
}

}  // namespace

Family bulk_copy_instructions() {
    static constexpr auto kRows = std::to_array<Definition>({
        {Opcode::bulk_copy, nullptr, decode_bulk_copy},
        {Opcode::bulk_prefetch, nullptr, decode_hint},
        {Opcode::tensormap, nullptr, decode_tensor_map},
    });
    return kRows;
}

}  // namespace ww::sim
