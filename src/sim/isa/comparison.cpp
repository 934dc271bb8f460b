// setp and set.
#include <cmath>

#include "sim/instructions.hpp"

namespace ww::sim {
namespace {

using In = const Inputs&;

template <class T>
bool ordered(size_t relation, T a, T b) {
    return std::array{a == b, a != b, (a < b), a <= b, (a > b), a >= b}[relation];
}

bool holds(const Op& op, uint64_t first, uint64_t second) {
    const auto relation = static_cast<Relation>(op.variant);
    const Type type = op.source_type;
    if (!type.is_float()) {
        if (relation >= Relation::lo) return ordered(op.variant - 4U, type.truncate(first), type.truncate(second));
        if (!type.is_signed()) return ordered(op.variant, type.truncate(first), type.truncate(second));
        return ordered(op.variant, static_cast<int64_t>(type.extend(first)),
                       static_cast<int64_t>(type.extend(second)));
    }
    const double a = to_double(first, type, op.flush_subnormals);
    const double b = to_double(second, type, op.flush_subnormals);
    if (std::isnan(a) || std::isnan(b)) return relation >= Relation::equ && relation != Relation::num;
    return relation >= Relation::num ? relation == Relation::num
                                     : ordered(op.variant % static_cast<size_t>(Relation::equ), a, b);
}

/// `offset` picks and, or, xor, or nothing.
uint64_t combined(const Op& op, bool result, uint64_t other) {
    const uint64_t bit = result ? 1 : 0;
    return std::array{bit & other, bit | other, bit ^ other, bit}[static_cast<size_t>(op.offset)];
}

uint64_t set_predicates(const Op& op, In in) {
    const bool first = holds(op, in[0], in[1]);
    const bool second = op.source_type.packed ? holds(op, in[0] >> 16, in[1] >> 16) : !first;
    return combined(op, first, in[2]) | combined(op, second, in[2]) << 1;
}

uint64_t set_value(const Op& op, In in) {
    const uint64_t both = set_predicates(op, in);
    const uint64_t truth = op.type.is_float() ? from_double(1, op) : (op.source_type.packed ? 0xFFFF : UINT64_MAX);
    return (both & 1) * truth | (op.source_type.packed ? (both >> 1) * truth << 16 : 0);
}

}  // namespace

bool decode_comparison(Decoding& d) {
    if (!d.is("setp") && !d.is("set")) return false;
    Op& op = d.op;
    op.variant = d.choice({"eq", "ne", "lt", "le", "gt", "ge", "lo", "ls", "hi", "hs", "equ", "neu", "ltu", "leu",
                           "gtu", "geu", "num", "nan"});
    op.offset = d.choice({"and", "or", "xor"});
    const auto relation = static_cast<Relation>(op.variant);
    const bool for_integers = relation >= Relation::lo && relation <= Relation::hs;
    if (relation > Relation::nan || (op.source_type.is_float() ? for_integers : relation > Relation::hs)) {
        throw Unsupported{"its comparison does not suit its type"};
    }
    return d.bind(d.is("set") ? set_value : set_predicates, {op.source_type, op.source_type, kPredicate});
}

}  // namespace ww::sim
