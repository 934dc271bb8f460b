// ldmatrix, stmatrix, movmatrix, and wmma's loads and stores. Each is the ordinary accesses that a GPU makes for
// it, and a step that deals bytes out among the lanes.
#include <map>

#include "capture/note.hpp"
#include "ptx/matrix.hpp"
#include "sim/isa/instructions.hpp"

namespace ww::sim {
namespace {

/// A byte of one lane of one of an op's slots.
struct Spot {
    uint8_t slot = 0;
    uint8_t lane = 0;
    uint8_t byte = 0;
};

struct Deal final : LaneMixer {
    static constexpr size_t kMostBytes = 2048;

    uint32_t unit = 1;                         ///< bytes that move together
    std::vector<std::pair<Spot, Spot>> moves;  ///< to an output, from an input

    void for_each_source(const Visitor& visit) const override {
        for (const auto& [to, from] : moves) visit(to.slot, to.lane, from.slot, 1U << from.lane);
    }
};

template <class Unit>
void deal_out(const Op& op, Context& context) {
    const auto& moves = static_cast<const Deal&>(*op.mixer).moves;
    const auto at = [&](Slot slot, Spot spot) {
        return reinterpret_cast<Unit*>(context.frame + slot.offset + size_t{spot.lane} * slot.bytes + spot.byte);
    };
    std::array<Unit, Deal::kMostBytes / sizeof(Unit)> taken;  // an output may be an input too
    for (size_t i = 0; i < moves.size(); ++i) taken[i] = *at(op.inputs[moves[i].second.slot], moves[i].second);
    for (size_t i = 0; i < moves.size(); ++i) *at(op.outputs[moves[i].first.slot], moves[i].first) = taken[i];
}

void use_deal(Op& op, Deal deal) {
    const auto has_room = [&](Slot slot, Spot spot) { return spot.byte + deal.unit <= slot.bytes; };
    Decoding::require(deal.moves.size() * deal.unit <= Deal::kMostBytes &&
                      std::ranges::all_of(deal.moves, [&](const auto& move) {
                          return has_room(op.outputs[move.first.slot], move.first) &&
                                 has_room(op.inputs[move.second.slot], move.second);
                      }));
    op.run = deal.unit == 1 ? deal_out<uint8_t> : (deal.unit == 2 ? deal_out<uint16_t> : deal_out<uint32_t>);
    op.mixer = std::make_shared<Deal>(std::move(deal));
}

/// Each lane's place in a matrix, whose start is inputs[0] and whose stride is inputs[1]. inputs[2] has the line
/// in its upper half, and the byte in its lower.
uint64_t address_in_tile(const Op& op, const Inputs& in) {
    return in[0] + (in[2] >> 16) * (uint64_t{static_cast<uint32_t>(in[1])} * op.source_type.bits / 8) +
           (in[2] & 0xFFFF);
}

/// The access of one piece, without its values.
Op access_for(Decoding& d, const ptx::Fragment& fragment, const ptx::Piece& piece) {
    const bool loads = d.instruction.has_result();
    Op access = d.access_step(loads ? ptx::Memory::load : ptx::Memory::store, d.op.space, d.operand(loads ? 1 : 0),
                              piece.bytes, piece.is_rows ? Route::matrix : Route::fragment);
    if (d.op.opcode == Opcode::ldmatrix || d.op.opcode == Opcode::stmatrix) return access;
    std::array<uint32_t, kWarpSize> places{};
    for (uint32_t lane = 0; lane < kWarpSize; ++lane)
        places[lane] = uint32_t{piece.line[lane]} << 16 | piece.byte[lane];
    const Slot address = d.operands.scratch(0, kU64);
    d.add_scalar_step(address,
                      {access.inputs[0], d.operands.input(ptx::stride_of(d.instruction, fragment), kU32),
                       d.operands.by_lane(places)},
                      address_in_tile);
    access.inputs[0] = address;
    return access;
}

/// Between the fragment's registers and the words that its pieces move, in that order.
Deal deal_between(const ptx::Instruction& instruction, const ptx::Fragment& fragment,
                  const std::vector<ptx::Piece>& pieces) {
    Deal deal;
    deal.unit = std::clamp(fragment.type.bits / 8U, 1U, 4U);
    std::map<std::pair<uint32_t, uint32_t>, Spot> in_memory;
    uint32_t first_word = 0;
    for (const ptx::Piece& piece : pieces) {
        for (uint32_t lane = 0; lane < piece.lanes; ++lane) {
            for (uint32_t byte = 0; byte < piece.bytes; byte += deal.unit)
                in_memory[{piece.line[lane], piece.byte[lane] + byte}] = {
                    static_cast<uint8_t>(first_word + byte / 4), static_cast<uint8_t>(lane),
                    static_cast<uint8_t>(byte % 4)};
        }
        first_word += ceil_div<uint32_t>(piece.bytes, 4);
    }
    const uint32_t bits = fragment.type.bits;
    const uint32_t register_bytes = std::max(bits / 8, 4U);
    for (uint8_t lane = 0; lane < kWarpSize; ++lane) {
        for (uint32_t byte = 0; byte < fragment.registers() * register_bytes; byte += deal.unit) {
            auto place = ptx::place_of(instruction, fragment, fragment.cell_of(lane, byte * 8 / bits));
            place.second += byte * 8 % bits / 8;
            Decoding::require(in_memory.contains(place));
            deal.moves.push_back(
                {{static_cast<uint8_t>(byte / register_bytes), lane, static_cast<uint8_t>(byte % register_bytes)},
                 in_memory.at(place)});
        }
    }
    return deal;
}

void decode_matrix_move(Decoding& d) {
    const std::optional<ptx::Fragment> fragment = ptx::fragment_of(d.instruction);
    if (!fragment) throw Unsupported{note("unsupported.form")};
    const bool loads = d.instruction.has_result();
    const std::vector<ptx::Piece> pieces = ptx::pieces_of(d.instruction);
    const std::vector<Slot> registers = d.fragment_at(loads ? 0 : 1, *fragment);
    const uint32_t words_each = ceil_div<uint32_t>(pieces.at(0).bytes, 4);
    std::vector<Slot> words;
    while (words.size() < pieces.size() * words_each) words.push_back(d.operands.scratch(words.size(), kU32));

    Op dealing = d.op;
    Deal deal = deal_between(d.instruction, *fragment, pieces);
    for (auto& [to, from] : loads ? std::span<std::pair<Spot, Spot>>() : deal.moves) std::swap(to, from);
    dealing.inputs = loads ? words : registers;
    dealing.outputs = loads ? registers : words;
    use_deal(dealing, std::move(deal));
    if (!loads) d.add_step(dealing);
    for (size_t i = 0; i < pieces.size(); ++i) {
        Op access = access_for(d, *fragment, pieces[i]);
        access.piece = static_cast<uint8_t>(i);
        std::ranges::copy(std::span(words).subspan(i * words_each, words_each),
                          std::back_inserter(loads ? access.outputs : access.inputs));
        d.add_step(std::move(access), pieces[i].lanes < kWarpSize
                                          ? std::optional(d.operands.lanes(lowest_lanes(pieces[i].lanes)))
                                          : std::nullopt);
    }
    if (loads) {
        d.op = std::move(dealing);
    } else {
        decode_hint(d);
    }
}

void decode_movmatrix(Decoding& d) {
    d.add_output(d.operand(0));
    d.add_input(d.operand(1), kU32);
    Deal deal;
    deal.unit = 2;
    const auto spot = [](uint32_t row, uint32_t column) {
        return Spot{0, static_cast<uint8_t>(4 * row + column / 2), static_cast<uint8_t>(column % 2 * 2)};
    };
    for (uint32_t cell = 0; cell < 64; ++cell)
        deal.moves.emplace_back(spot(cell / 8, cell % 8), spot(cell % 8, cell / 8));
    use_deal(d.op, std::move(deal));
}

}  // namespace

std::vector<Slot> Decoding::fragment_at(size_t position, const ptx::Fragment& fragment) {
    const bool is_wide = fragment.type.bits == 64;
    const Type type = fragment.type.bits >= 32 && fragment.type.kind == Type::Kind::floating ? fragment.type : kU32;
    std::vector<Slot> slots;
    for (const ptx::Operand& part : operands.parts_of(operand(position))) {
        slots.push_back(position == 0 ? operands.output(part) : operands.input(part, type));
        if (slots.back().bytes != (is_wide ? 8 : 4)) throw Unsupported{note("unsupported.operand")};
    }
    if (slots.size() != fragment.registers()) throw Unsupported{note("unsupported.operand-count")};
    return slots;
}

Family matrix_move_instructions() {
    static constexpr auto kRows = std::to_array<Definition>({
        {Opcode::ldmatrix, nullptr, decode_matrix_move},
        {Opcode::stmatrix, nullptr, decode_matrix_move},
        {Opcode::wmma_load, nullptr, decode_matrix_move},
        {Opcode::wmma_store, nullptr, decode_matrix_move},
        {Opcode::movmatrix, nullptr, decode_movmatrix},
    });
    return kRows;
}

}  // namespace ww::sim
