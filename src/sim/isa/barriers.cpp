// The block's barriers. A warp does the waiting itself, from these inputs: the barrier, the count of threads or 0
// for all, and a reduction's predicate. The cluster's barrier and a warpgroup's need none.
#include "sim/isa/instructions.hpp"

namespace ww::sim {
namespace {

void decode_barrier(Decoding& d) {
    const bool reduces = d.instruction.has_result();
    const size_t first = reduces ? 1 : 0;
    if (reduces) {
        d.choose_mode({Modifier::popc, Modifier::and_, Modifier::or_});
        d.add_output(d.operand(0));
    }
    d.add_input(d.operand(first), kU32);
    const bool is_counted = d.instruction.operands.size() > (reduces ? 3U : 1U);
    is_counted ? d.add_input(d.operand(first + 1), kU32) : d.add_constant(0, kU32);
    if (reduces) d.add_input(d.instruction.operands.back(), kPredicate);
}

void decode_cluster_arrive(Decoding& d) {
    d.op.run = [](const Op& /*op*/, Context& context) {
        context.warp->at_cluster_barrier |= context.active;
        for (const auto& observer : context.member().observers)
            observer->signalled(context.warp->number, kClusterGate);
    };
}

}  // namespace

Family barrier_instructions() {
    static constexpr auto kRows = std::to_array<Definition>({
        {Opcode::barrier_sync, nullptr, decode_barrier},
        {Opcode::barrier_red, nullptr, decode_barrier},
        {Opcode::barrier_arrive, nullptr, decode_barrier},
        {Opcode::cluster_arrive, nullptr, decode_cluster_arrive},
        {Opcode::cluster_wait, nullptr, decode_hint},
        {Opcode::wgmma_commit, nullptr, decode_hint},
    });
    return kRows;
}

}  // namespace ww::sim
