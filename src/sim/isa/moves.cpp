// mov, selp, slct, address conversion, clocks, and instructions that change nothing here.
#include <set>

#include "sim/instructions.hpp"

namespace ww::sim {
namespace {

using In = const Inputs&;

uint64_t window_of(ptx::Space space) {
    return space == ptx::Space::shared ? kSharedWindow : (space == ptx::Space::local ? kLocalWindow : 0);
}

uint64_t pack(const Op& op, In in) {
    const Type part{Type::Kind::bits, static_cast<uint8_t>(op.type.bits / op.input_count)};
    uint64_t packed = 0;
    for (size_t i = 0; i < op.input_count; ++i) packed |= part.truncate(in[i]) << (i * part.bits);
    return packed;
}

void unpack(const Op& op, Context& context) {
    const Type part{Type::Kind::bits, static_cast<uint8_t>(op.type.bits / op.output_count)};
    for_each_lane(context.active, [&](uint32_t lane) {
        const uint64_t whole = context.read(op.inputs[0], lane);
        for (size_t i = 0; i < op.output_count; ++i)
            context.write(op.outputs[i], lane, part.truncate(whole >> (i * part.bits)));
    });
}

void broadcast(const Op& op, const Context& context, uint64_t value) {
    for_each_lane(context.active, [&](uint32_t lane) { context.write(op.outputs[0], lane, value); });
}

/// `variant` is 1 for %globaltimer, and 2 more for the upper half. `offset` is the read's place in its run.
void read_clock(const Op& op, Context& context) {
    const double cycles = context.clock + static_cast<double>(op.offset);
    const auto value = static_cast<uint64_t>((op.variant & 1) != 0 ? cycles / context.ghz : cycles);
    broadcast(op, context, op.variant >= 2 ? value >> 32 : value);
}

bool decode_mov(Decoding& d) {
    const ptx::Operand& source = d.operand(1);
    if (source.name.starts_with("%clock") || source.name.starts_with("%globaltimer")) {
        d.add_output(d.operand(0));
        d.op.variant =
            static_cast<uint8_t>((source.name[1] == 'g' ? 1 : 0) + (source.name.ends_with("_hi") ? 2 : 0));
        d.op.run = read_clock;
        return true;
    }
    if (d.has("v2") || d.has("v4") || d.op.type.kind == Type::Kind::none)
        throw Unsupported{"its type is not modelled"};
    if (d.operand(0).kind == ptx::Operand::Kind::vector && !d.operand(0).items.empty()) {
        d.bind({d.op.type});
        d.op.run = unpack;
        return true;
    }
    if (source.kind != ptx::Operand::Kind::vector)
        return d.bind([](const Op&, In in) { return in[0]; }, {d.op.type});
    if (source.items.empty() || source.items.size() > 4) throw Unsupported{"it has the wrong number of operands"};
    const ptx::Instruction flat{.operands = [&] {
        std::vector<ptx::Operand> all = source.items;
        all.insert(all.begin(), d.operand(0));
        return all;
    }()};
    return Decoding{flat, d.operands, d.op}.bind(pack, {kU32});
}

}  // namespace

bool decode_moves(Decoding& d) {
    Op& op = d.op;
    if (d.is("mov")) return decode_mov(d);
    if (d.is("selp"))
        return d.bind([](const Op&, In in) { return in[2] != 0 ? in[0] : in[1]; }, {op.type, op.type, kPredicate});
    if (d.is("slct")) {
        return d.bind(
            [](const Op& o, In in) {
                const bool first = o.source_type.is_float()
                                       ? to_double(in[2], o.source_type, o.flush_subnormals) >= 0
                                       : static_cast<int32_t>(in[2]) >= 0;
                return first ? in[0] : in[1];
            },
            {op.type, op.type, op.source_type});
    }
    if (d.is("cvta")) {
        op.offset = static_cast<int64_t>(d.has("to") ? 0 - window_of(op.space) : window_of(op.space));
        return d.bind([](const Op& o, In in) { return in[0] + static_cast<uint64_t>(o.offset); }, {op.type});
    }
    if (d.is("isspacep")) {
        op.type = kU64;
        return d.bind(
            [](const Op& o, In in) -> uint64_t {
                return o.space == ptx::Space::global
                           ? in[0] < kSharedWindow
                           : window_of(o.space) != 0 && in_window(in[0], window_of(o.space));
            },
            {kU64});
    }
    if (d.is("activemask")) {
        d.add_output(d.operand(0));
        op.run = [](const Op& o, Context& context) { broadcast(o, context, context.active); };
        return true;
    }
    if (d.is("trap") || d.is("brkpt")) {
        op.run = [](const Op&, Context& context) { throw Fault{first_lane(context.active), "executed a trap"}; };
        return true;
    }
    if (d.is("nanosleep")) {
        d.add_input(d.operand(0), kU32);
        op.run = [](const Op& o, Context& context) {
            const uint64_t nanoseconds =
                std::min<uint64_t>(context.read(o.inputs[0], first_lane(context.active)), 1'000'000);
            context.demand->latency += static_cast<float>(static_cast<double>(nanoseconds) * context.ghz);
        };
        return true;
    }
    if (d.is("membar") || d.is("fence")) {
        op.run = [](const Op&, Context&) { __sync_synchronize(); };
        return true;
    }
    static const std::set<std::string_view> hints{"prefetch", "prefetchu", "pmevent", "griddepcontrol", "barrier"};
    if (hints.contains(d.instruction.opcode)) op.run = [](const Op&, Context&) {};
    return op.run != nullptr;
}

}  // namespace ww::sim
