// Texture and surface objects. The inputs are the handle, four coordinates of which a layer is the last, and then
// any values to store.
#include "capture/note.hpp"
#include "kernel/regions.hpp"
#include "sim/isa/instructions.hpp"
#include "sim/isa/sampling.hpp"

namespace ww::sim {
namespace {

constexpr size_t kLayerInput = 4;
constexpr size_t kFirstValueInput = 5;

uint32_t axes_of(const Op& op) {
    if (op.mode == Modifier::one_d || op.mode == Modifier::layered_one_d) return 1;
    return op.mode == Modifier::three_d ? 3 : 2;
}

bool is_cube(const Op& op) { return op.mode == Modifier::cube || op.mode == Modifier::layered_cube; }

const Texture& texture_for(const Op& op, const Context& context, uint32_t lane) {
    const Textures* textures = context.launch->textures;
    if (textures == nullptr) {
        fail(note("sim.unsupported", op.statement->instruction.spelling,
                  context.launch->locator.place_of(*op.statement), note("unsupported.textures")));
    }
    const uint64_t handle = context.read(op.inputs[0], lane);
    const auto found = textures->find(handle);
    if (found == textures->end())
        context.stop(lane, note("fault.no-texture", context.culprit(lane), handle), KernelFault::Kind::bad_address);
    return found->second;
}

Texel sample(const Op& op, Context& context, uint32_t lane) {
    const Texture& texture = texture_for(op, context, lane);
    const Sampler sampler(texture, axes_of(op), [&](uint64_t address) {
        context.launch->fetch(address, texture.texel_bytes(), false);
        return context.locate_bytes(ptx::Space::global, address, texture.texel_bytes(), lane, Purpose::read);
    });
    const auto input = [&](size_t i) { return static_cast<uint32_t>(context.read(op.inputs[i], lane)); };
    const auto whole = [&](size_t i) { return int64_t{static_cast<int32_t>(input(i))}; };
    context.texels[lane] = texel_of(context.read(op.inputs[0], lane), input(1));
    if (!op.source_type.is_float()) return sampler.at_index({whole(1), whole(2), whole(3) + whole(kLayerInput)});
    std::array place{std::bit_cast<float>(input(1)), std::bit_cast<float>(input(2)),
                     std::bit_cast<float>(input(3))};
    int64_t layer = input(kLayerInput);
    if (is_cube(op)) {
        const auto [face, on_face] = on_cube(place);
        layer = 6 * layer + face;
        place = on_face;
        for (size_t axis = 0; !texture.has_normalized_coordinates && axis < 2; ++axis)
            place[axis] *= static_cast<float>(texture.size[axis]);
    }
    if (op.opcode == Opcode::tex) return sampler.at(place, layer);
    return sampler.gather(
        place, layer,
        op.has(Modifier::letter_r) ? 0 : (op.has(Modifier::letter_g) ? 1 : (op.has(Modifier::letter_b) ? 2 : 3)));
}

/// A fifth result says that the texel is resident.
void fetch_texels(const Op& op, Context& context) {
    for_each_lane(context.active, [&](uint32_t lane) {
        const Texel texel = sample(op, context, lane);
        for (size_t i = 0; i < op.outputs.size(); ++i)
            context.write(op.outputs[i], lane, i < texel.size() ? texel[i] : 1);
    });
}

/// Null where the instruction is to do nothing. A surface's x counts bytes.
std::byte* surface_bytes(const Op& op, Context& context, uint32_t lane) {
    const Texture& surface = texture_for(op, context, lane);
    const auto whole = [&](size_t i) { return int64_t{static_cast<int32_t>(context.read(op.inputs[i], lane))}; };
    std::array index{whole(1), whole(2), whole(3) + whole(kLayerInput)};
    context.require_aligned(static_cast<uint64_t>(index[0]), op.bytes, lane);
    const std::array<int64_t, 3> last{int64_t{surface.size[0]} * surface.texel_bytes() - op.bytes,
                                      surface.size[1] - 1, surface.size[2] - 1};
    for (size_t axis = 0; axis < index.size(); ++axis) {
        if (index[axis] >= 0 && index[axis] <= last[axis]) continue;
        if (op.has(Modifier::zero_outside)) return nullptr;
        if (!op.has(Modifier::clamp) || last[axis] < 0)
            context.stop(lane, note("fault.outside-surface", context.culprit(lane)),
                         KernelFault::Kind::bad_address);
        index[axis] = std::clamp<int64_t>(index[axis], 0, last[axis]);
    }
    const uint64_t address = address_of_texel(surface, {0, index[1], index[2]}) + static_cast<uint64_t>(index[0]);
    const bool loads = op.opcode == Opcode::suld;
    context.launch->fetch(address, op.bytes, !loads);
    return context.locate_bytes(ptx::Space::global, address, op.bytes, lane,
                                loads ? Purpose::read : Purpose::write);
}

void use_surface(const Op& op, Context& context) {
    const uint32_t size = op.type.bytes();
    for_each_lane(context.active, [&](uint32_t lane) {
        std::byte* const bytes = surface_bytes(op, context, lane);
        for (size_t i = 0; i < op.outputs.size(); ++i) {
            uint64_t value = 0;
            if (bytes != nullptr) std::memcpy(&value, bytes + i * size, size);
            context.write(op.outputs[i], lane, value);
        }
        for (size_t i = 0; bytes != nullptr && kFirstValueInput + i < op.inputs.size(); ++i) {
            const uint64_t value = context.read(op.inputs[kFirstValueInput + i], lane);
            if (op.opcode == Opcode::sust) {
                std::memcpy(bytes + i * size, &value, size);
            } else {
                Op reduction = op;
                reduction.mode =
                    op.modifiers.first_of({Modifier::min, Modifier::max, Modifier::and_, Modifier::or_})
                        .value_or(Modifier::add);
                update_atomically(reduction, bytes, reinterpret_cast<const std::byte*>(&value));
            }
        }
    });
}

void bind_place(Decoding& d, const ptx::Operand& place, Type coordinate) {
    using enum ptx::Modifier;
    d.choose_mode({one_d, two_d, three_d, layered_one_d, layered_two_d, cube, layered_cube});
    Decoding::require(place.kind == ptx::Operand::Kind::coordinates && place.items.size() == 1);
    d.add_input({.kind = ptx::Operand::Kind::address, .name = place.name}, kU64);
    const std::vector<ptx::Operand> given = d.operands.parts_of(place.items[0]);
    const size_t first = d.op.modifiers.has_any({layered_one_d, layered_two_d, layered_cube}) ? 1 : 0;
    const size_t axes = is_cube(d.op) ? 3 : axes_of(d.op);
    Decoding::require(given.size() >= first + axes);
    for (size_t axis = 0; axis < 3; ++axis)
        axis < axes ? d.add_input(given[first + axis], coordinate) : d.add_constant(0, kU32);
    first == 1 ? d.add_input(given[0], kU32) : d.add_constant(0, kU32);
}

/// There are no mipmaps, so a level or a gradient changes nothing.
void decode_fetch(Decoding& d) {
    const size_t extras =
        d.instruction.is_spelled_with("grad") ? 2 : (d.instruction.is_spelled_with("level") ? 1 : 0);
    Decoding::require(d.op.type.bits == 32 && d.instruction.types.size() == 2 &&
                      d.instruction.operands.size() == 2 + extras);
    const ptx::Operand& result = d.operand(0);
    for (const ptx::Operand& part : result.kind == ptx::Operand::Kind::pair ? result.items : std::vector{result})
        d.add_output(part);
    bind_place(d, d.operand(1), d.op.source_type);
    d.op.run = fetch_texels;
}

void decode_surface(Decoding& d) {
    Op& op = d.op;
    Decoding::require(op.has(Modifier::letter_b) && op.type.bits >= 8 && d.instruction.vector <= 4);
    op.bytes = static_cast<uint8_t>(d.instruction.vector * op.type.bytes());
    const bool loads = op.opcode == Opcode::suld;
    bind_place(d, d.operand(loads ? 1 : 0), kU32);
    loads ? d.add_output(d.operand(0)) : d.add_values(d.operand(1));
    Decoding::require(!loads || op.outputs.size() == d.instruction.vector);
    op.run = use_surface;
}

void decode_query(Decoding& d) {
    d.choose_mode({Modifier::its_width, Modifier::its_height, Modifier::its_depth});
    d.add_output(d.operand(0));
    d.add_input(d.operand(1), kU64);
    d.op.run = [](const Op& op, Context& context) {
        const size_t axis = op.mode == Modifier::its_width ? 0 : (op.mode == Modifier::its_height ? 1 : 2);
        for_each_lane(context.active, [&](uint32_t lane) {
            context.write(op.outputs[0], lane, texture_for(op, context, lane).size[axis]);
        });
    };
}

}  // namespace

Family texture_instructions() {
    static constexpr auto kRows = std::to_array<Definition>({
        {Opcode::tex, nullptr, decode_fetch},
        {Opcode::tld4, nullptr, decode_fetch},
        {Opcode::suld, nullptr, decode_surface},
        {Opcode::sust, nullptr, decode_surface},
        {Opcode::sured, nullptr, decode_surface},
        {Opcode::txq, nullptr, decode_query},
        {Opcode::suq, nullptr, decode_query},
    });
    return kRows;
}

}  // namespace ww::sim
