// Barriers in shared memory, as cuda::barrier uses them. Waiting is a loop in the kernel that polls one.
#include "sim/isa/mbarrier.hpp"

#include <cstring>

#include "sim/isa/instructions.hpp"

namespace ww::sim {
namespace {

constexpr uint64_t kCountMask = (1 << 20) - 1;
constexpr uint64_t kTransactionMask = (1 << 23) - 1;

/// inputs[1] is the state or the parity. The lowest bit of a state is its phase.
void test_mbarrier(const Op& op, Context& context) {
    std::optional<Gate> passed;
    for_each_lane(context.active, [&](uint32_t lane) {
        const Mbarrier mbarrier(context, op, lane);
        const auto has_ended = [&] {
            return ((mbarrier.read().phase ^ context.read(op.inputs[1], lane)) & 1) != 0;
        };
        if (!has_ended()) mbarrier.land_copies();
        const bool passes = has_ended();
        context.write(op.outputs[0], lane, passes ? 1 : 0);
        if (!passes) {
            context.has_failed_poll = true;
            context.cluster->failed_poll = &op;
            context.cluster->failed_state = std::bit_cast<uint64_t>(mbarrier.read());
        } else if (std::exchange(passed, mbarrier.gate()) != mbarrier.gate()) {
            context.cluster->has_progressed = true;
            context.member().visit = {};
            for (const auto& observer : context.member().observers)
                observer->passed(context.warp->number, mbarrier.gate());
        }
    });
}

/// inputs[1] counts transactions in the forms that have them, and otherwise arrivals.
void step_mbarrier(const Op& op, Context& context) {
    const bool arrives = op.mode == Modifier::arrive || op.mode == Modifier::arrive_drop;
    std::optional<Gate> signalled;
    for_each_lane(context.active, [&](uint32_t lane) {
        const Mbarrier mbarrier(context, op, lane);
        const auto count = static_cast<int64_t>(context.read(op.inputs[1], lane) & kTransactionMask);
        if (op.mode == Modifier::init) return mbarrier.reset(static_cast<uint64_t>(count));
        if (op.mode == Modifier::inval) return;
        if (op.mode != Modifier::expect_tx && std::exchange(signalled, mbarrier.gate()) != mbarrier.gate()) {
            for (const auto& observer : context.member().observers)
                observer->signalled(context.warp->number, mbarrier.gate());
        }
        if (!op.outputs.empty()) context.write(op.outputs[0], lane, std::bit_cast<uint64_t>(mbarrier.read()));
        const int64_t arrivals = !arrives ? 0 : (op.has(Modifier::expect_tx) ? 1 : count);
        mbarrier.add(op.mode == Modifier::arrive_drop ? -arrivals : 0, -arrivals,
                     op.has(Modifier::expect_tx) ? count : (op.has(Modifier::complete_tx) ? -count : 0));
        context.changed_memory = true;
    });
}

uint64_t pending_in_state(const Op& /*op*/, const Inputs& in) { return counter_from(in[0]).pending; }

void decode_mbarrier(Decoding& d) {
    using enum ptx::Modifier;
    d.choose_mode({init, inval, arrive, arrive_drop, test_wait, try_wait, expect_tx, complete_tx, pending_count});
    if (d.op.mode == pending_count) {
        d.op.scalar = pending_in_state;
        return decode_scalar(d);
    }
    const bool tests = d.op.mode == test_wait || d.op.mode == try_wait;
    const size_t address = d.instruction.has_result() ? 1 : 0;
    Decoding::require(d.op.object.bytes != 0 && (address == 1 || !tests));
    if (address == 1) d.add_output(d.operand(0));
    d.add_address(d.operand(address), kU64);
    const bool has_operand = d.instruction.operands.size() > address + 1;
    has_operand ? d.add_input(d.operand(address + 1), kU64) : d.add_constant(1, kU64);
    d.op.run = tests ? test_mbarrier : step_mbarrier;
}

}  // namespace

Mbarrier::Mbarrier(Context& context, ptx::Space space, uint64_t address, uint32_t lane)
    : cluster_(context.cluster),
      bytes_(context.locate(space, address, sizeof(ArrivalCounter), lane, Purpose::signal)),
      gate_(context.gate_at(static_cast<uint32_t>(address))) {}

Mbarrier::Mbarrier(Context& context, const Op& op, uint32_t lane)
    : Mbarrier(context, op.space == ptx::Space::generic ? op.space : ptx::Space::shared,
               context.read(op.object, lane) + static_cast<uint64_t>(op.object_offset), lane) {}

ArrivalCounter Mbarrier::read() const {
    ArrivalCounter counter{};
    std::memcpy(&counter, bytes_, sizeof counter);
    return counter;
}

void Mbarrier::reset(uint64_t expected) const {
    const ArrivalCounter counter{0, expected & kCountMask, expected & kCountMask, 0};
    std::memcpy(bytes_, &counter, sizeof counter);
    cluster_->has_progressed = true;
}

void Mbarrier::add(int64_t expected, int64_t pending, int64_t transactions) const {
    ArrivalCounter counter = read();
    counter.expected = (counter.expected + static_cast<uint64_t>(expected)) & kCountMask;
    counter.pending = (counter.pending + static_cast<uint64_t>(pending)) & kCountMask;
    counter.transactions = (counter.transactions + static_cast<uint64_t>(transactions)) & kTransactionMask;
    if (counter.pending == 0 && counter.transactions == 0) {
        counter = {counter.phase == 0, counter.expected, counter.expected, 0};
        for (const auto& observer : cluster_->members[rank_in(gate_).value_or(0)].observers)
            observer->completed(gate_);
    }
    std::memcpy(bytes_, &counter, sizeof counter);
    cluster_->has_progressed = true;
}

void Mbarrier::land_copies() const {
    const auto copies = cluster_->in_flight.extract(gate_);
    if (!copies) return;
    for (const auto& land : copies.mapped()) land();
}

Family mbarrier_instructions() {
    static constexpr auto kRows = std::to_array<Definition>({
        {Opcode::mbarrier, nullptr, decode_mbarrier},
    });
    return kRows;
}

}  // namespace ww::sim
