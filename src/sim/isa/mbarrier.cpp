// Barriers in shared memory, as cuda::barrier uses them. Waiting is a loop in the kernel that polls one.

#include <cstring>

#include "sim/context.hpp"
#include "sim/instructions.hpp"

namespace ww::sim {
namespace {

enum class Step : uint8_t { init, inval, arrive, arrive_drop, test_wait, try_wait };

/// The 8 bytes of an mbarrier. A GPU keeps their layout to itself, so this one is our own.
struct ArrivalCounter {
    uint64_t phase : 1;
    uint64_t expected : 20;
    uint64_t pending : 20;
};

constexpr uint64_t kCountMask = (1 << 20) - 1;

/// inputs[1] is the count, or for a wait the state or parity. The lowest bit of a state is its phase.
void step_mbarrier(const Op& op, Context& context) {
    const auto step = static_cast<Step>(op.variant);
    for_each_lane(context.active, [&](uint32_t lane) {
        std::byte* bytes = context.locate(
            op.space, context.read(op.inputs[0], lane) + static_cast<uint64_t>(op.offset), 8, lane, "updates");
        ArrivalCounter counter{};
        std::memcpy(&counter, bytes, sizeof counter);
        const uint64_t operand = context.read(op.inputs[1], lane);
        uint64_t result = counter.phase;
        if (step == Step::init) {
            counter = {0, operand & kCountMask, operand & kCountMask};
        } else if (step == Step::arrive || step == Step::arrive_drop) {
            if (step == Step::arrive_drop) counter.expected = (counter.expected - operand) & kCountMask;
            counter.pending = (counter.pending - operand) & kCountMask;
            if (counter.pending == 0) counter = {~result & 1, counter.expected, counter.expected};
            context.changed_memory = true;
        } else {
            result = (result ^ operand) & 1;
        }
        std::memcpy(bytes, &counter, sizeof counter);
        if (op.output_count > 0) context.write(op.outputs[0], lane, result);
    });
}

}  // namespace

bool decode_mbarrier(Decoding& d) {
    if (!d.is("mbarrier")) return false;
    d.op.variant = d.choice({"init", "inval", "arrive", "arrive_drop", "test_wait", "try_wait"});
    if (d.op.variant > 5 || d.has("expect_tx") || d.has("shared::cluster"))
        throw Unsupported{"asynchronous copies and clusters are not modelled"};
    const size_t address = static_cast<Step>(d.op.variant) >= Step::arrive ? 1 : 0;
    if (address == 1) d.add_output(d.operand(0));
    d.op.offset = d.operand(address).value;
    d.add_input(d.operand(address), kU64);
    const bool has_operand = d.instruction.operands.size() > address + 1;
    d.add_input(
        has_operand ? d.operand(address + 1) : ptx::Operand{.kind = ptx::Operand::Kind::integer, .value = 1}, kU64);
    d.op.run = step_mbarrier;
    return true;
}

}  // namespace ww::sim
