// The probes of waits and signals. These registers last as long as a wait does:
//   %ww_waiting  the lane is in a loop that polls, and has asked once
//   %ww_since    the clock when it began to wait
//   %ww_object   what it waits at, as layout.hpp packs it
#include <fmt/core.h>

#include "kernel/synchronization.hpp"
#include "probe/snippets.hpp"

namespace ww::probe {

/// As reserve_slot(), but only the leader goes off to claim a chunk. A vote would cost as much as all the rest.
std::string Snippets::reserve_own_slot() {
    has_room_ = true;
    const std::string claim = only_where("%ww_p", claim_chunk());
    return fmt::format("setp.ge.and.u32 %ww_p, %ww_cursor, {}, %ww_lead;\n", layout_.event_bytes()) + claim +
           reserve_slot();
}

/// Sets %ww_object.
std::string Snippets::find_object(const ptx::Instruction& instruction) const {
    const ptx::Operand* object = object_of(instruction);
    if (object == nullptr) return "mov.u32 %ww_object, 0;\n";
    if (object->kind != ptx::Operand::Kind::address)
        return fmt::format("mov.u32 %ww_object, {};\n", text_of(*object));
    const bool is_in_shared =
        instruction.space == ptx::Space::shared || instruction.space == ptx::Space::cluster_shared;
    const bool is_plain = instruction.opcode != ptx::Opcode::bulk_copy && instruction.space == ptx::Space::shared;
    if ((is_plain || (is_in_shared && !setting_.reaches_ranks)) && object->name.starts_with('%')) {
        return fmt::format(
            "cvt.u32.u32 %ww_a, {};\nadd.u32 %ww_a, %ww_a, {};\nbfe.u32 %ww_object, %ww_a, {}, {};\n", object->name,
            static_cast<uint32_t>(object->value), kObjectShift, kObjectBits);
    }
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
    code += find_object(statement.instruction) + reserve_own_slot();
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
           "@!%ww_waiting mov.u64 %ww_since, %clock64;\nsetp.eq.u32 %ww_waiting, 0, 0;\n";
}

std::string Snippets::end_of_polling(uint32_t site, const std::string& condition) {
    forget_lanes();
    std::string record = "mov.u64 %ww_clock, %clock64;\n" + find_leader();
    record += reserve_own_slot() + store_wait(site, "%ww_mask") + "setp.ne.u32 %ww_waiting, 0, 0;\n";
    if (layout_.level >= ProbeLevel::branches) record += "mov.u32 %ww_last, %ww_mask;\n";
    forget_lanes();
    return fmt::format("and.pred %ww_in, %ww_waiting, {};\n", condition) + only_where("%ww_in", record);
}

/// The stamp comes before the signal and the event after it, so that whoever waits is not kept waiting for a probe.
std::string Snippets::signal(uint32_t site, const ptx::Statement& statement, bool may_differ) {
    const ptx::Instruction& instruction = statement.instruction;
    // The lowest lane of those that signal one object records them.
    const char* group =
        may_differ ? "match.any.sync.b32 %ww_taken, %ww_lower, %ww_mask;\n" : "mov.u32 %ww_taken, %ww_mask;\n";
    const std::string pack = fmt::format(R"(mov.u32 %ww_upper, {};
and.b32 %ww_lower, %ww_upper, {};
mad.lo.u32 %ww_lower, %ww_object, {}, %ww_lower;
shr.u32 %ww_upper, %ww_upper, {};
activemask.b32 %ww_mask;
{}and.b32 %ww_a, %ww_taken, %ww_below;
setp.eq.u32 %ww_lead, %ww_a, 0;
)",
                                         text_of(count_of(instruction)), (1U << kLowCountBits) - 1,
                                         1U << kLowCountBits, kLowCountBits, group);
    forget_lanes();
    const std::string record =
        pack + reserve_own_slot() + store_wide_event(site, "%ww_lower", "%ww_upper", "%ww_taken");
    return find_object(instruction) + fmt::format("mov.u64 %ww_clock, %clock64;\n{}\n", statement.text) +
           under_guard(instruction, record);
}

}  // namespace ww::probe
