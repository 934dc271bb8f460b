// The probes of waits and signals. These registers last as long as a wait does:
//   %ww_waiting  the lane is in a loop that polls, and has asked once
//   %ww_since    the clock when it began to wait
//   %ww_object   what it waits at, as layout.hpp packs it
#include <fmt/core.h>

#include "kernel/synchronization.hpp"
#include "probe/snippets.hpp"

namespace ww::probe {

/// Sets %ww_object.
std::string Snippets::find_object(const ptx::Instruction& instruction) const {
    const ptx::Operand* object = object_of(instruction);
    if (object == nullptr) return "mov.u32 %ww_object, 0;\n";
    if (object->kind != ptx::Operand::Kind::address)
        return fmt::format("mov.u32 %ww_object, {};\n", text_of(*object));
    const bool is_plain = instruction.opcode != ptx::Opcode::bulk_copy && instruction.space == ptx::Space::shared;
    const bool is_generic = instruction.space == ptx::Space::generic;
    const ptx::Space space =
        is_generic ? ptx::Space::generic : (is_plain ? ptx::Space::shared : ptx::Space::cluster_shared);
    return find_address({space, object->name, object->value}) +
           fmt::format(
               "sub.u32 %ww_a, %ww_lower, {0};\nbfe.u32 %ww_object, %ww_a, {1}, {2};\n"
               "shr.u32 %ww_a, %ww_lower, {3};\nmad.lo.u32 %ww_object, %ww_a, {4}, %ww_object;\n",
               kSharedBias, kObjectShift, kObjectBits, kRankShift, 1U << kObjectBits);
}

/// The wait ends now, for `lanes`. The leader has a slot.
std::string Snippets::store_wait(uint32_t site, const std::string& lanes) const {
    return fmt::format(R"(sub.u64 %ww_wide, %ww_clock, %ww_since;
setp.ge.u64 %ww_p, %ww_wide, {0};
@%ww_p shr.u64 %ww_wide, %ww_wide, {1};
cvt.u32.u64 %ww_c, %ww_wide;
min.u32 %ww_c, %ww_c, {2};
@%ww_p or.b32 %ww_c, %ww_c, {0};
mad.lo.u32 %ww_c, %ww_object, {3}, %ww_c;
shr.u32 %ww_d, %ww_object, {4};
)",
                       kLongWait, kLongWaitShift, kLongWait - 1, 1U << kWaitBits, 32 - kWaitBits) +
           store_wide_event(site, "%ww_c", "%ww_d", lanes);
}

std::string Snippets::wait(uint32_t site, const ptx::Statement& statement) {
    if (statement.is_guarded()) forget_lanes();
    std::string code = find_leader();
    code += find_object(statement.instruction) + reserve_slot();
    // As at a barrier, the second stamp needs something to hold it back. A test's answer comes late, too.
    const ptx::Instruction& instruction = statement.instruction;
    const std::string hold = instruction.opcode == ptx::Opcode::mbarrier ? any_lane(instruction.operands[0].name)
                                                                         : "bar.warp.sync %ww_mask;\n";
    code +=
        fmt::format("mov.u64 %ww_since, %clock64;\n{}\n{}mov.u64 %ww_clock, %clock64;\n", statement.text, hold) +
        store_wait(site, "%ww_mask");
    if (layout_.level >= ProbeLevel::branches) code += "mov.u32 %ww_last, %ww_mask;\n";
    forget_lanes();
    return under_guard(instruction, code);
}

std::string Snippets::poll(const ptx::Instruction& instruction) const {
    return find_object(instruction) +
           "mov.u64 %ww_clock, %clock64;\nselp.b64 %ww_since, %ww_since, %ww_clock, %ww_waiting;\n"
           "setp.eq.u32 %ww_waiting, 0, 0;\n";
}

std::string Snippets::end_of_polling(uint32_t site, const std::string& condition) {
    std::string code = find_leader();
    code += fmt::format("and.pred %ww_in, %ww_waiting, {};\n", condition) +
            "vote.sync.ballot.b32 %ww_taken, %ww_in, %ww_mask;\nsetp.ne.u32 %ww_q, %ww_taken, 0;\n";
    std::string record = "mov.u64 %ww_clock, %clock64;\n" + reserve_slot() + store_wait(site, "%ww_taken");
    if (layout_.level >= ProbeLevel::branches) record += "@%ww_in mov.u32 %ww_last, %ww_taken;\n";
    return code + skip_unless("%ww_q", record) + "xor.pred %ww_waiting, %ww_waiting, %ww_in;\n";
}

/// The stamp comes before the signal and the event after it, so that whoever waits is not kept waiting for a probe.
std::string Snippets::signal(uint32_t site, const ptx::Statement& statement) {
    const ptx::Instruction& instruction = statement.instruction;
    std::string code = find_leader();
    code += guard_of(instruction) + find_object(instruction) +
            fmt::format(
                "mov.u32 %ww_upper, {};\nand.b32 %ww_lower, %ww_upper, {};\nmad.lo.u32 %ww_lower, %ww_object, {}, "
                "%ww_lower;\n"
                "mov.u64 %ww_clock, %clock64;\n{}\n",
                text_of(count_of(instruction)), (1U << kLowCountBits) - 1, 1U << kLowCountBits, statement.text);
    // One event for each object that some lanes signal.
    std::string record =
        "shfl.sync.idx.b32 %ww_first, %ww_lower, %ww_a, 31, %ww_mask;\n"
        "shfl.sync.idx.b32 %ww_jump, %ww_upper, %ww_a, 31, %ww_mask;\n"
        "setp.eq.and.u32 %ww_p, %ww_lower, %ww_first, %ww_in;\n"
        "vote.sync.ballot.b32 %ww_taken, %ww_p, %ww_mask;\n" +
        fmt::format("shr.u32 %ww_jump, %ww_jump, {};\n", kLowCountBits);
    record += reserve_slot();
    return code + for_each_group(record + store_wide_event(site, "%ww_first", "%ww_jump", "%ww_taken"));
}

}  // namespace ww::probe
