// Logic, shifts and bit fields.
#include <algorithm>
#include <bit>

#include "sim/instructions.hpp"

namespace ww::sim {
namespace {

using In = const Inputs&;

uint64_t ones(uint64_t count) { return count >= 64 ? UINT64_MAX : (uint64_t{1} << count) - 1; }

uint64_t shift_right(const Op& op, In in) {
    const auto amount = static_cast<uint32_t>(in[1]);
    if (op.type.is_signed())
        return static_cast<uint64_t>(static_cast<int64_t>(op.type.extend(in[0])) >> std::min(amount, 63U));
    return amount >= 64 ? 0 : op.type.truncate(in[0]) >> amount;
}

/// `variant` is 1 to shift left, and 2 more to clamp the amount.
uint64_t funnel_shift(const Op& op, In in) {
    const uint64_t amount = op.variant >= 2 ? std::min<uint64_t>(in[2], 32) : in[2] & 31;
    const uint64_t both = in[1] << 32 | in[0];
    return (op.variant & 1) != 0 ? both << amount >> 32 : both >> amount;
}

uint64_t reverse(const Op& op, In in) {
    uint64_t reversed = 0;
    for (int bit = 0; bit < op.type.bits; ++bit) reversed = reversed << 1 | (in[0] >> bit & 1);
    return reversed;
}

/// `variant` is 1 for .shiftamt.
uint64_t find_top_bit(const Op& op, In in) {
    const uint64_t value = op.type.extend(in[0]);
    const uint64_t width = std::bit_width(op.type.is_signed() && static_cast<int64_t>(value) < 0 ? ~value : value);
    if (width == 0) return UINT32_MAX;
    return op.variant == 1 ? op.type.bits - width : width - 1;
}

uint64_t extract_field(const Op& op, In in) {
    const uint64_t start = in[1] & 255;
    const uint64_t length = in[2] & 255;
    const uint64_t field = shift_right(op, {in[0], start}) & ones(length);
    const bool negative =
        op.type.is_signed() && length > 0 && (shift_right(op, {in[0], start + length - 1}) & 1) != 0;
    return negative ? field | ~ones(length) : field;
}

uint64_t insert_field(const Op& /*op*/, In in) {
    const uint64_t start = in[2] & 255;
    if (start >= 64) return in[1];
    const uint64_t mask = ones(in[3] & 255) << start;
    return (in[1] & ~mask) | (in[0] << start & mask);
}

/// `variant` is the mode, in the order of decode_bits; the last is the generic form.
uint64_t permute(const Op& op, In in) {
    constexpr std::array<std::array<uint16_t, 4>, 6> kModes{{{0x3210, 0x4321, 0x5432, 0x6543},
                                                             {0x5670, 0x6701, 0x7012, 0x0123},
                                                             {0x0000, 0x1111, 0x2222, 0x3333},
                                                             {0x3210, 0x3211, 0x3222, 0x3333},
                                                             {0x0000, 0x1110, 0x2210, 0x3210},
                                                             {0x1010, 0x3232, 0x1010, 0x3232}}};
    const uint64_t selectors = op.variant < kModes.size() ? kModes[op.variant][in[2] & 3] : in[2];
    const uint64_t bytes = in[1] << 32 | in[0];
    uint64_t result = 0;
    for (int i = 0; i < 4; ++i) {
        const uint64_t selector = selectors >> (4 * i);
        const uint64_t byte = bytes >> (8 * (selector & 7)) & 255;
        result |= ((selector & 8) != 0 ? (byte >> 7) * 255 : byte) << (8 * i);
    }
    return result;
}

uint64_t look_up_logic(const Op& /*op*/, In in) {
    uint64_t result = 0;
    for (int row = 0; row < 8; ++row) {
        const auto term = [&](size_t input, int bit) { return (row & bit) != 0 ? in[input] : ~in[input]; };
        if ((in[3] >> row & 1) != 0) result |= term(0, 4) & term(1, 2) & term(2, 1);
    }
    return result;
}

}  // namespace

bool decode_bits(Decoding& d) {
    const Type type = d.op.type;
    static const std::map<std::string_view, Scalar> table{
        {"and", [](const Op&, In in) { return in[0] & in[1]; }},
        {"or", [](const Op&, In in) { return in[0] | in[1]; }},
        {"xor", [](const Op&, In in) { return in[0] ^ in[1]; }},
        {"not", [](const Op&, In in) { return ~in[0]; }},
        {"cnot", [](const Op& o, In in) -> uint64_t { return o.type.truncate(in[0]) == 0; }},
        {"lop3", look_up_logic},
        {"shl",
         [](const Op&, In in) {
             return static_cast<uint32_t>(in[1]) >= 64 ? 0 : in[0] << static_cast<uint32_t>(in[1]);
         }},
        {"shr", shift_right},
        {"shf", funnel_shift},
        {"popc", [](const Op& o, In in) { return static_cast<uint64_t>(std::popcount(o.type.truncate(in[0]))); }},
        {"clz",
         [](const Op& o, In in) -> uint64_t { return o.type.bits - std::bit_width(o.type.truncate(in[0])); }},
        {"brev", reverse},
        {"bfind", find_top_bit},
        {"bfe", extract_field},
        {"bfi", insert_field},
        {"prmt", permute}};
    const auto found = table.find(d.instruction.opcode);
    if (found == table.end()) return false;
    if (d.is("shf")) d.op.variant = static_cast<uint8_t>((d.has("l") ? 1 : 0) + (d.has("clamp") ? 2 : 0));
    if (d.is("bfind")) d.op.variant = d.has("shiftamt") ? 1 : 0;
    if (d.is("prmt")) d.op.variant = d.choice({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
    const bool then_counts = d.is("shl") || d.is("shr") || d.is("bfe");
    return d.bind(found->second, {type, then_counts ? kU32 : type, d.is("bfe") || d.is("bfi") ? kU32 : type});
}

}  // namespace ww::sim
