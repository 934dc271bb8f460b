// Integer arithmetic, of every width.
#include <algorithm>

#include "sim/instructions.hpp"

namespace ww::sim {
namespace {

using In = const Inputs&;
__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;

enum Part : uint8_t { kLow, kHigh, kWhole };

Wide value_of(Type type, uint64_t bits) {
    return type.is_signed() ? Wide{static_cast<int64_t>(type.extend(bits))} : Wide{type.truncate(bits)};
}

uint64_t finish(const Op& op, Wide value) {
    return static_cast<uint64_t>(op.saturate ? std::clamp<Wide>(value, INT32_MIN, INT32_MAX) : value);
}

uint64_t product(const Op& op, In in) {
    const UnsignedWide whole =
        static_cast<UnsignedWide>(value_of(op.type, in[0])) * static_cast<UnsignedWide>(value_of(op.type, in[1]));
    return static_cast<uint64_t>(op.variant == kHigh ? whole >> op.type.bits : whole);
}

uint64_t product_24(const Op& op, In in) {
    const Type narrow{op.type.kind, 24};
    return narrow.extend(in[0]) * narrow.extend(in[1]) >> (op.variant == kHigh ? 16 : 0);
}

template <Scalar Multiply>
uint64_t multiply_add(const Op& op, In in) {
    return op.saturate ? finish(op, value_of(op.type, Multiply(op, in)) + value_of(op.type, in[2]))
                       : Multiply(op, in) + in[2];
}

// PTX leaves division by zero to the machine; all bits set is what a GPU gives for 32 and 64 bits.
template <bool Remainder>
uint64_t divide(const Op& op, In in) {
    const uint64_t a = op.type.extend(in[0]);
    const uint64_t b = op.type.extend(in[1]);
    if (b == 0) return UINT64_MAX;
    if (!op.type.is_signed()) return Remainder ? a % b : a / b;
    if (b == UINT64_MAX) return Remainder ? 0 : 0 - a;
    return static_cast<uint64_t>(Remainder ? static_cast<int64_t>(a) % static_cast<int64_t>(b)
                                           : static_cast<int64_t>(a) / static_cast<int64_t>(b));
}

template <bool Greater>
uint64_t extreme(const Op& op, In in) {
    const Wide chosen = (value_of(op.type, in[0]) > value_of(op.type, in[1])) == Greater ? value_of(op.type, in[0])
                                                                                         : value_of(op.type, in[1]);
    return static_cast<uint64_t>(op.relu ? std::max<Wide>(chosen, 0) : chosen);
}

/// dp4a, and dp2a, whose `variant` picks the half of its bytes.
template <uint8_t Bits>
uint64_t dot_product(const Op& op, In in) {
    uint64_t sum = in[2];
    for (int i = 0; i < 32 / Bits; ++i) {
        sum += Type{op.type.kind, Bits}.extend(in[0] >> (Bits * i)) *
               Type{op.source_type.kind, 8}.extend(in[1] >> (8 * (i + (op.variant == kHigh ? 2 : 0))));
    }
    return sum;
}

/// add.cc, addc, sub.cc, subc, mad.cc and madc. `offset` has these flags.
constexpr int64_t kSubtracts = 1;
constexpr int64_t kTakesCarry = 2;
constexpr int64_t kGivesCarry = 4;
constexpr int64_t kMultiplies = 8;

void run_with_carry(const Op& op, Context& context) {
    for_each_lane(context.active, [&](uint32_t lane) {
        Inputs in{};
        for (size_t i = 0; i < op.input_count; ++i) in[i] = context.read(op.inputs[i], lane);
        if ((op.offset & kMultiplies) != 0) in = {product(op, in), in[2]};
        const Wide carry = (op.offset & kTakesCarry) != 0 && has_lane(*context.carry, lane) ? 1 : 0;
        const Wide second = op.type.truncate(in[1]) + carry;
        const Wide sum = op.type.truncate(in[0]) + ((op.offset & kSubtracts) != 0 ? -second : second);
        context.write(op.outputs[0], lane, static_cast<uint64_t>(sum));
        if ((op.offset & kGivesCarry) != 0)
            *context.carry = (*context.carry & ~(1U << lane)) | ((sum >> op.type.bits) != 0 ? 1U << lane : 0);
    });
}

}  // namespace

bool decode_integer(Decoding& d) {
    Op& op = d.op;
    if (op.type.is_float()) return false;
    const Type type = op.type;
    const uint8_t part = d.choice({"lo", "hi", "wide"});
    const bool takes_carry = d.is("addc") || d.is("subc") || d.is("madc");
    if (takes_carry || d.has("cc")) {
        op.variant = part;
        d.bind(product, {type});
        op.offset = (d.instruction.opcode[0] == 's' ? kSubtracts : 0) | (takes_carry ? kTakesCarry : 0) |
                    (d.has("cc") ? kGivesCarry : 0) | (d.instruction.opcode[0] == 'm' ? kMultiplies : 0);
        op.run = run_with_carry;
        return true;
    }
    static const std::map<std::string_view, Scalar> table{
        {"add", [](const Op& o, In in) { return finish(o, value_of(o.type, in[0]) + value_of(o.type, in[1])); }},
        {"sub", [](const Op& o, In in) { return finish(o, value_of(o.type, in[0]) - value_of(o.type, in[1])); }},
        {"mul", product},
        {"mad", multiply_add<product>},
        {"mul24", product_24},
        {"mad24", multiply_add<product_24>},
        {"div", divide<false>},
        {"rem", divide<true>},
        {"neg", [](const Op&, In in) { return 0 - in[0]; }},
        {"abs", [](const Op& o, In in) { return value_of(o.type, in[0]) < 0 ? 0 - in[0] : in[0]; }},
        {"min", extreme<false>},
        {"max", extreme<true>},
        {"sad", [](const Op& o, In in) { return in[2] + extreme<true>(o, in) - extreme<false>(o, in); }},
        {"dp4a", dot_product<8>},
        {"dp2a", dot_product<16>}};
    const auto found = table.find(d.instruction.opcode);
    if (found == table.end()) return false;
    op.variant = part;
    return d.bind(found->second,
                  {type, type, part == kWhole ? Type{type.kind, static_cast<uint8_t>(2 * type.bits)} : type});
}

}  // namespace ww::sim
