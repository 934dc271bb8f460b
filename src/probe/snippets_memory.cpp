// The probes of the memory level. Each puts a lane's address in %ww_lower and %ww_upper, and says in %ww_in whether
// the lane takes part.

#include <fmt/core.h>

#include <cstddef>

#include "probe/snippets.hpp"

namespace ww::probe {
namespace {

/// shared_address() of %ww_lower plus `offset`, where `guard` holds.
std::string as_shared(int64_t offset, std::string_view guard = "") {
    return fmt::format(
        "{0}add.u32 %ww_lower, %ww_lower, {1};\n{0}and.b32 %ww_lower, %ww_lower, {2};\n{0}mov.u32 %ww_upper, "
        "{3};\n",
        guard, static_cast<uint32_t>(offset) + kSharedBias, kSharedMask, kSharedBase >> 32);
}

/// Finds whether the lanes of %ww_taken are a step or a jump apart. Sets %ww_p in those that are neither.
constexpr const char* kFindSteps = R"(and.b32 %ww_a, %ww_taken, %ww_below;
setp.ne.and.u32 %ww_p, %ww_a, 0, %ww_in;
bfind.u32 %ww_a, %ww_a;
shfl.sync.idx.b32 %ww_b, %ww_lower, %ww_a, 31, %ww_mask;
sub.u32 %ww_b, %ww_lower, %ww_b;
bfind.u32 %ww_a, %ww_taken;
shfl.sync.idx.b32 %ww_step, %ww_b, %ww_a, 31, %ww_mask;
setp.ne.and.u32 %ww_p, %ww_b, %ww_step, %ww_p;
vote.sync.ballot.b32 %ww_jumpers, %ww_p, %ww_mask;
bfind.u32 %ww_a, %ww_jumpers;
shfl.sync.idx.b32 %ww_jump, %ww_b, %ww_a, 31, %ww_mask;
setp.ne.and.u32 %ww_p, %ww_b, %ww_jump, %ww_p;
)";

}  // namespace

std::string Snippets::text_of(const ptx::Operand& operand) {
    return operand.name.empty() ? std::to_string(static_cast<uint32_t>(operand.value)) : operand.name;
}

std::string Snippets::guard_of(const ptx::Instruction& instruction) {
    return instruction.guard.empty() ? "setp.eq.u32 %ww_in, 0, 0;\n"
                                     : fmt::format("setp.eq.and.u32 %ww_in, 0, 0, {};\n", instruction.condition());
}

/// Gives each of `lanes` the number of a list in %ww_first, whether or not there is room for it.
std::string Snippets::claim_list(std::string_view lanes) const {
    return load_table(offsetof(Config, next_chunk)) +
           fmt::format("mov.u32 %ww_first, 0;\n@{} atom.global.add.u32 %ww_first, [%ww_at+8], 1;\n", lanes);
}

/// The AddressRecord of the event that was just appended.
std::string Snippets::store_addresses(std::string_view words) const {
    return fmt::format("add.u64 %ww_at, %ww_at, {};\n@%ww_lead st.global.v4.u32 [%ww_at], {{{}}};\n",
                       layout_.addresses - layout_.events, words);
}

std::string Snippets::shared_address(size_t number, const std::string& name) const {
    return fmt::format("setp.lt.u32 %ww_p, %ww_warp, {};\nmov.u32 %ww_a, {};\nadd.u32 %ww_a, %ww_a, 1;\n",
                       layout_.shape.warps_per_block(), name) +
           load_table(offsetof(Config, shared_addresses)) +
           fmt::format("@%ww_p st.global.u32 [%ww_at+{}], %ww_a;\n", number * sizeof(uint32_t));
}

/// Writes every lane's address to a list of its own, if there is room, and points the record at that.
std::string Snippets::list_addresses() const {
    return claim_list("%ww_lead") + lowest_lane_of("%ww_mask") +
           fmt::format(R"(shfl.sync.idx.b32 %ww_first, %ww_first, %ww_a, 31, %ww_mask;
setp.lt.u32 %ww_p, %ww_first, {};
mov.u32 %ww_a, %laneid;
mad.lo.u32 %ww_a, %ww_first, 32, %ww_a;
mov.u32 %ww_jumpers, {};
)",
                       layout_.lists, AddressRecord::kListed) +
           element(offsetof(Config, address_lists), "%ww_a", sizeof(uint64_t)) +
           "@%ww_p st.global.v2.u32 [%ww_at], {%ww_lower, %ww_upper};\n";
}

/// `is_wide` if the upper halves may differ, and `is_partial` if some running lanes may take no part.
std::string Snippets::addresses(uint32_t site, const std::string& set_up, bool is_wide, bool is_partial) {
    const std::string lanes = find_leader();
    std::string record = kFindSteps;
    if (is_wide || is_partial) record += lowest_lane_of("%ww_taken");
    record += is_partial ? "shfl.sync.idx.b32 %ww_first, %ww_lower, %ww_a, 31, %ww_mask;\n"
                         : "mov.u32 %ww_first, %ww_lower;\n";
    record += is_wide ? "shfl.sync.idx.b32 %ww_first_upper, %ww_upper, %ww_a, 31, %ww_mask;\n"
                        "setp.ne.and.u32 %ww_q, %ww_upper, %ww_first_upper, %ww_in;\nor.pred %ww_p, %ww_p, %ww_q;\n"
                      : "mov.u32 %ww_first_upper, %ww_upper;\n";
    record += any_lane("%ww_p");
    record += skip_unless("%ww_q", list_addresses());
    record += append(site, "%ww_step", "%ww_taken");
    record += store_addresses("%ww_first, %ww_first_upper, %ww_jump, %ww_jumpers");
    const std::string code =
        set_up + (is_partial
                      ? "vote.sync.ballot.b32 %ww_taken, %ww_in, %ww_mask;\nsetp.ne.u32 %ww_q, %ww_taken, 0;\n" +
                            skip_unless("%ww_q", record)
                      : "mov.u32 %ww_taken, %ww_mask;\n" + record);
    if (layout_.event_sample.is_everything()) return lanes + code;
    return lanes + "setp.ne.u32 %ww_q, %ww_below, -1;\n" + skip_unless("%ww_q", code);
}

/// Also clears %ww_in where a generic address is neither global nor shared.
std::string Snippets::find_address(const Place& place) const {
    using enum ptx::Space;
    const std::string_view base = place.base.empty() ? "0" : place.base;
    const bool is_symbol = setting_.shared_names.contains(base);
    const auto with_rank = [&](std::string_view guard, int64_t offset) {
        if (!setting_.reaches_ranks || place.space == shared) return as_shared(offset, guard);
        return fmt::format(
            "{0}getctarank.shared::cluster.u32 %ww_b, %ww_lower;\n{1}mov.u32 %ww_a, %cluster_ctarank;\n"
            "setp.ne{2}.u32 %ww_q, %ww_a, %ww_b{3};\nadd.u32 %ww_b, %ww_b, 1;\n"
            "@%ww_q mad.lo.u32 %ww_lower, %ww_b, {4}, %ww_lower;\n",
            guard, as_shared(offset, guard), guard.empty() ? "" : ".and", guard.empty() ? "" : ", %ww_p",
            1U << kRankShift);
    };
    if (place.space == shared || place.space == cluster_shared || is_symbol) {
        // cvt, unlike mov, takes a register of either width.
        return fmt::format("{} %ww_lower, {};\n", is_symbol || place.base.empty() ? "mov.u32" : "cvt.u32.u32",
                           base) +
               with_rank("", place.offset);
    }
    std::string code = fmt::format(
        "mov.u64 %ww_wide, {};\nadd.s64 %ww_wide, %ww_wide, {};\nmov.b64 {{%ww_lower, %ww_upper}}, %ww_wide;\n",
        base, place.offset);
    if (place.space != generic) return code;
    return code +
           fmt::format(R"(isspacep.{0} %ww_p, %ww_wide;
isspacep.global %ww_q, %ww_wide;
or.pred %ww_q, %ww_q, %ww_p;
and.pred %ww_in, %ww_in, %ww_q;
@%ww_p cvta.to.{0}.u64 %ww_wide, %ww_wide;
@%ww_p cvt.u32.u64 %ww_lower, %ww_wide;
)",
                       setting_.reaches_ranks ? "shared::cluster" : "shared") +
           with_rank("@%ww_p ", 0);
}

std::string Snippets::access(uint32_t site, const Place& place, const ptx::Instruction& instruction,
                             const std::string& filter) {
    const bool is_generic = place.space == ptx::Space::generic;
    return addresses(site, guard_of(instruction) + filter + find_address(place),
                     is_generic || place.space == ptx::Space::global,
                     is_generic || !instruction.guard.empty() || !filter.empty());
}

std::string Snippets::shuffle(uint32_t site, const ptx::Instruction& instruction) {
    const auto& operands = instruction.operands;
    return addresses(
        site,
        guard_of(instruction) + fmt::format(R"(and.b32 %ww_a, {}, 31;
and.b32 %ww_b, {}, 0x1F1F;
mad.lo.u32 %ww_lower, %ww_b, 256, %ww_a;
mov.b32 %ww_upper, {};
)",
                                            text_of(operands[2]), text_of(operands[3]), text_of(operands[4])),
        true, false);
}

std::string Snippets::warp_sync(uint32_t site, const ptx::Instruction& instruction) {
    const std::string members =
        fmt::format("mov.b32 %ww_lower, {};\nmov.b32 %ww_upper, 0;\n", text_of(instruction.operands[0]));
    return addresses(site, guard_of(instruction) + members, false, !instruction.guard.empty());
}

}  // namespace ww::probe
