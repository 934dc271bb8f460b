// Instructions that the lanes of a warp carry out together. The member mask is the last input.
#include <algorithm>

#include "sim/instructions.hpp"

namespace ww::sim {
namespace {

enum class Form : uint8_t {
    shuffle_up,
    shuffle_down,
    shuffle_butterfly,
    shuffle_index,
    vote_all,
    vote_any,
    vote_uniform,
    vote_ballot,
    match_any,
    match_all,
    reduce_add,
    reduce_min,
    reduce_max,
    reduce_and,
    reduce_or,
    reduce_xor,
    only_wait,
};

/// A result, and the predicate that some forms give with it.
using Answer = std::pair<uint64_t, bool>;

Answer shuffle(const Op& op, const Context& context, const Exchange& exchange, uint32_t lane) {
    const ShuffleOperands operands{
        ShuffleOperands::pack(context.read(op.inputs[1], lane), context.read(op.inputs[2], lane), 0)};
    const std::optional<uint32_t> source = operands.source(static_cast<ShuffleMode>(op.variant), lane);
    const uint32_t from = source.value_or(lane);
    // What a lane that takes no part supplies is undefined.
    return {has_lane(exchange.present, from) ? exchange.values[from] : 0, source.has_value()};
}

uint64_t reduce(const Op& op, const Exchange& exchange, LaneMask members) {
    int64_t result = static_cast<int64_t>(op.type.extend(exchange.values[first_lane(members)]));
    for_each_lane(members & (members - 1), [&](uint32_t lane) {
        const auto value = static_cast<int64_t>(op.type.extend(exchange.values[lane]));
        const std::array options{result + value, std::min(result, value), std::max(result, value),
                                 result & value, result | value,          result ^ value};
        result = options[op.variant - static_cast<size_t>(Form::reduce_add)];
    });
    return static_cast<uint64_t>(result);
}

Answer answer_for(const Op& op, const Context& context, const Exchange& exchange, uint32_t lane) {
    const auto form = static_cast<Form>(op.variant);
    if (form <= Form::shuffle_index) return shuffle(op, context, exchange, lane);
    const LaneMask members =
        (static_cast<LaneMask>(context.read(op.inputs[op.input_count - 1U], lane)) | 1U << lane) & exchange.present;
    if (form >= Form::reduce_add) return {reduce(op, exchange, members), false};
    const uint64_t wanted = form >= Form::match_any ? exchange.values[lane] : 1;
    LaneMask agree = 0;
    for_each_lane(members, [&](uint32_t other) { agree |= exchange.values[other] == wanted ? 1U << other : 0; });
    switch (form) {
        case Form::vote_all: return {agree == members, false};
        case Form::vote_any: return {agree != 0, false};
        case Form::vote_uniform: return {agree == members || agree == 0, false};
        case Form::match_all: return {agree == members ? members : 0, agree == members};
        default: return {agree, false};
    }
}

}  // namespace

bool decode_rendezvous(Decoding& d) {
    Op& op = d.op;
    const auto pick = [&](Form first, std::initializer_list<std::string_view> names) {
        if (!d.has("sync") || d.choice(names) == names.size() || op.type.is_float())
            throw Unsupported{"that form is not modelled"};
        op.variant = static_cast<uint8_t>(static_cast<int>(first) + d.choice(names));
    };
    if (d.is("bar") && d.has("warp")) {
        op.variant = static_cast<uint8_t>(Form::only_wait);
        d.add_input(d.operand(0), kU32);
        return true;
    }
    if (d.is("shfl")) {
        pick(Form::shuffle_up, {"up", "down", "bfly", "idx"});
    } else if (d.is("vote")) {
        pick(Form::vote_all, {"all", "any", "uni", "ballot"});
    } else if (d.is("match")) {
        pick(Form::match_any, {"any", "all"});
    } else if (d.is("redux")) {
        pick(Form::reduce_add, {"add", "min", "max", "and", "or", "xor"});
    } else {
        return false;
    }
    if (op.type.bits == 0) throw Unsupported{"its type is not modelled"};
    d.operand(d.is("shfl") ? 4 : 2);
    d.bind({d.is("vote") ? kPredicate : op.type, kU32});
    return true;
}

LaneMask arrive_at_rendezvous(const Op& op, const Context& context, Exchange& exchange) {
    LaneMask members = 0;
    for_each_lane(context.active, [&](uint32_t lane) {
        members |= static_cast<LaneMask>(context.read(op.inputs[op.input_count - 1U], lane));
        exchange.values[lane] = context.read(op.inputs[0], lane);
    });
    exchange.present |= context.active;
    return members;
}

void finish_rendezvous(const Op& op, const Context& context, const Exchange& exchange) {
    if (op.output_count == 0) return;
    for_each_lane(context.active, [&](uint32_t lane) {
        const auto [value, flag] = answer_for(op, context, exchange, lane);
        context.write(op.outputs[0], lane, value);
        if (op.output_count > 1) context.write(op.outputs[1], lane, flag ? 1 : 0);
    });
}

}  // namespace ww::sim
