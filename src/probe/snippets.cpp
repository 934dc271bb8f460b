#include "probe/snippets.hpp"

#include <fmt/core.h>

#include <cstddef>

#include "probe/layout.hpp"

// Registers that live for the whole kernel:
//   %ww_warp    the warp's number in the grid
//   %ww_pair    the block's number in its first warp, else -1
//   %ww_thread  the thread's record, or -1 outside the sample
//   %ww_owner   the warp's number among those with events
//   %ww_below   the lanes below this one; all lanes outside the sample, so that none is ever the lowest active one
//   %ww_cursor  this lane's next event slot; at or past event_slots when it has none
//   %ww_last    the lanes this one last ran with
// Every branch added here is uniform, so probes never split a warp.
namespace ww::probe {
namespace {

std::string load(std::string_view target, size_t offset) {
    return fmt::format("ld.const.u{} {}, [{}+{}];\n", offset < offsetof(Config, warps_per_block) ? 64 : 32, target,
                       kConfigSymbol, offset);
}

/// Sets %ww_at to element `index` of the table whose address is at `offset` in the Config.
std::string element(size_t offset, std::string_view index, size_t bytes) {
    return load("%ww_at", offset) + fmt::format("mad.wide.u32 %ww_at, {}, {}, %ww_at;\n", index, bytes);
}

/// BlockSample::contains: sets %ww_p, and %ww_group to the block's group.
std::string sample_test(size_t shift, size_t stride, size_t last_group) {
    return load("%ww_a", shift) + load("%ww_b", stride) + load("%ww_c", last_group) +
           load("%ww_d", offsetof(Config, last_block)) +
           fmt::format(R"(shr.u32 %ww_group, %ww_block, %ww_a;
mul.lo.u32 %ww_a, %ww_group, {};
mul.hi.u32 %ww_a, %ww_a, %ww_b;
mad.lo.u32 %ww_a, %ww_group, %ww_b, %ww_a;
setp.eq.u32 %ww_p, %ww_group, %ww_c;
selp.u32 %ww_a, %ww_d, %ww_a, %ww_p;
setp.eq.u32 %ww_p, %ww_a, %ww_block;
)",
                       BlockSample::kScatter);
}

constexpr const char* kRegisters =
    R"(.reg .b32 %ww_warp, %ww_pair, %ww_thread, %ww_owner, %ww_below, %ww_cursor, %ww_last;
.reg .b32 %ww_block, %ww_linear, %ww_within, %ww_group, %ww_sm, %ww_slot, %ww_mask, %ww_taken;
.reg .b32 %ww_a, %ww_b, %ww_c, %ww_d, %ww_low, %ww_high;
.reg .b64 %ww_at, %ww_clock, %ww_wide;
.reg .pred %ww_p, %ww_q, %ww_lead, %ww_sampled, %ww_leaving;
)";

constexpr const char* kActive = "activemask.b32 %ww_mask;\n";

/// Stores the end stamps of the lanes that have %ww_leaving set. A warp's last store is its end.
std::string end_stamps() {
    return "mov.u64 %ww_clock, %clock64;\nmov.u64 %ww_wide, %globaltimer;\n" +
           element(offsetof(Config, warps), "%ww_warp", sizeof(WarpRecord)) +
           "@%ww_leaving st.global.u64 [%ww_at+8], %ww_clock;\n"
           "setp.ge.and.s32 %ww_p, %ww_pair, 0, %ww_leaving;\n" +
           element(offsetof(Config, clock_pairs), "%ww_pair", 2 * sizeof(ClockPair)) +
           "@%ww_p st.global.v2.u64 [%ww_at+16], {%ww_clock, %ww_wide};\n"
           "setp.ge.and.s32 %ww_p, %ww_thread, 0, %ww_leaving;\n" +
           element(offsetof(Config, threads), "%ww_thread", sizeof(ThreadRecord)) +
           "@%ww_p st.global.u64 [%ww_at+24], %ww_clock;\n";
}

std::string thread_record() {
    return element(offsetof(Config, threads), "%ww_thread", sizeof(ThreadRecord)) + R"(mov.u32 %ww_a, %laneid;
mov.u32 %ww_b, %tid.z;
mad.lo.u32 %ww_c, %ww_a, 64, %ww_b;
mov.u32 %ww_b, %tid.y;
mad.lo.u32 %ww_c, %ww_c, 1024, %ww_b;
mov.u32 %ww_b, %tid.x;
mad.lo.u32 %ww_c, %ww_c, 1024, %ww_b;
mad.lo.u32 %ww_d, %ww_sm, 128, %ww_slot;
mad.lo.u32 %ww_d, %ww_d, 32, %ww_within;
mad.lo.u32 %ww_d, %ww_d, 1024, %ww_linear;
mov.u32 %ww_a, %ctaid.z;
mov.u32 %ww_b, %ctaid.y;
mad.lo.u32 %ww_b, %ww_a, 65536, %ww_b;
mov.u32 %ww_a, %ctaid.x;
st.global.v4.u32 [%ww_at], {%ww_a, %ww_b, %ww_c, %ww_d};
st.global.u64 [%ww_at+16], %ww_clock;
)";
}

std::string linear_index(std::string_view target, std::string_view index, std::string_view extent) {
    return fmt::format(R"(mov.u32 {0}, %{1}.z;
mov.u32 %ww_a, %{2}.y;
mov.u32 %ww_b, %{1}.y;
mad.lo.u32 {0}, {0}, %ww_a, %ww_b;
mov.u32 %ww_a, %{2}.x;
mov.u32 %ww_b, %{1}.x;
mad.lo.u32 {0}, {0}, %ww_a, %ww_b;
)",
                       target, index, extent);
}

std::string cursor_address() {
    return "mov.u32 %ww_a, %laneid;\nmad.lo.u32 %ww_a, %ww_owner, 32, %ww_a;\n" +
           element(offsetof(Config, cursors), "%ww_a", sizeof(uint64_t)) + "setp.ne.u32 %ww_p, %ww_below, -1;\n";
}

std::string advance_cursor() {
    return load("%ww_a", offsetof(Config, chunks)) + "@%ww_lead add.u32 %ww_cursor, %ww_cursor, %ww_a;\n";
}

}  // namespace

std::string Snippets::config_declaration() {
    return fmt::format(".visible .const .align 8 .b8 {}[{}];", kConfigSymbol, sizeof(Config));
}

std::string Snippets::label() { return fmt::format("$ww_{}", labels_++); }

std::string Snippets::skip_unless_any(const std::string& condition, const std::string& code) {
    return fmt::format("vote.sync.any.pred %ww_q, {0}, %ww_mask;\n@!%ww_q bra.uni {1};\n{2}{1}:\n", condition,
                       label(), code);
}

std::string Snippets::identify() const {
    std::string code = linear_index("%ww_linear", "tid", "ntid") + linear_index("%ww_block", "ctaid", "nctaid") +
                       load("%ww_a", offsetof(Config, warps_per_block)) + R"(shr.u32 %ww_within, %ww_linear, 5;
mad.lo.u32 %ww_warp, %ww_block, %ww_a, %ww_within;
setp.eq.u32 %ww_p, %ww_within, 0;
selp.u32 %ww_pair, %ww_block, -1, %ww_p;
)";
    code += sample_test(offsetof(Config, thread_shift), offsetof(Config, thread_stride),
                        offsetof(Config, last_thread_group));
    code += load("%ww_a", offsetof(Config, threads_per_block)) + R"(mad.lo.u32 %ww_a, %ww_group, %ww_a, %ww_linear;
selp.u32 %ww_thread, %ww_a, -1, %ww_p;
mov.pred %ww_sampled, %ww_p;
)";
    if (level_ == ProbeLevel::schedule) return code;
    code += sample_test(offsetof(Config, event_shift), offsetof(Config, event_stride),
                        offsetof(Config, last_event_group));
    return code + load("%ww_a", offsetof(Config, warps_per_block)) +
           R"(mad.lo.u32 %ww_owner, %ww_group, %ww_a, %ww_within;
mov.u32 %ww_a, %lanemask_lt;
selp.u32 %ww_below, %ww_a, -1, %ww_p;
)";
}

std::string Snippets::kernel_entry() {
    static_assert(kWarpClockBits == 32 + 14);
    std::string code =
        std::string(kRegisters) + "mov.u64 %ww_clock, %clock64;\nmov.u64 %ww_wide, %globaltimer;\n" + identify();
    code += element(offsetof(Config, warps), "%ww_warp", sizeof(WarpRecord)) + R"(mov.u32 %ww_sm, %smid;
mov.u32 %ww_slot, %warpid;
mov.b64 {%ww_low, %ww_high}, %ww_clock;
and.b32 %ww_high, %ww_high, 0x3FFF;
mad.lo.u32 %ww_a, %ww_sm, 256, %ww_slot;
mad.lo.u32 %ww_high, %ww_a, 0x4000, %ww_high;
st.global.v2.u32 [%ww_at], {%ww_low, %ww_high};
setp.ge.s32 %ww_p, %ww_pair, 0;
)";
    code += element(offsetof(Config, clock_pairs), "%ww_pair", 2 * sizeof(ClockPair)) +
            "@%ww_p st.global.v2.u64 [%ww_at], {%ww_clock, %ww_wide};\n";
    code += fmt::format("@!%ww_sampled bra.uni {0};\n{1}{0}:\n", label(), thread_record());
    if (level_ == ProbeLevel::schedule) return code;
    return code + load("%ww_b", offsetof(Config, seeded_lanes)) + R"(and.b32 %ww_a, %ww_linear, 31;
setp.lt.u32 %ww_p, %ww_a, %ww_b;
mad.lo.u32 %ww_a, %ww_owner, %ww_b, %ww_a;
selp.u32 %ww_cursor, %ww_a, -1, %ww_p;
activemask.b32 %ww_last;
)";
}

std::string Snippets::function_entry() const {
    const bool has_events = level_ != ProbeLevel::schedule;
    return kRegisters + identify() + (has_events ? "mov.u32 %ww_cursor, -1;\nmov.u32 %ww_last, 0;\n" : "") +
           restore_cursor();
}

std::string Snippets::save_cursor() const {
    if (level_ == ProbeLevel::schedule) return "";
    return cursor_address() + "@%ww_p st.global.v2.u32 [%ww_at], {%ww_cursor, %ww_last};\n";
}

std::string Snippets::restore_cursor() const {
    if (level_ == ProbeLevel::schedule) return "";
    return cursor_address() + "@%ww_p ld.global.v2.u32 {%ww_cursor, %ww_last}, [%ww_at];\n";
}

/// Sets %ww_lead in the lowest lane of %ww_mask and points its %ww_at at a free slot. With the buffer full that is
/// the slot past the end, and every further event claims again, which is how dropped events are counted.
std::string Snippets::reserve_slot() {
    const std::string claim =
        load("%ww_at", offsetof(Config, next_chunk)) + load("%ww_b", offsetof(Config, seeded_chunks)) +
        load("%ww_c", offsetof(Config, chunks)) + R"(mov.u64 %ww_wide, 0;
@%ww_p atom.global.add.u64 %ww_wide, [%ww_at], 1;
min.u64 %ww_wide, %ww_wide, 0x40000000;
cvt.u32.u64 %ww_d, %ww_wide;
add.u32 %ww_d, %ww_d, %ww_b;
setp.lt.and.u32 %ww_q|%ww_p, %ww_d, %ww_c, %ww_p;
@%ww_q mov.u32 %ww_cursor, %ww_d;
@%ww_p mov.u32 %ww_cursor, %ww_a;
)" + element(offsetof(Config, owners), "%ww_d", sizeof(uint32_t)) +
        "@%ww_q st.global.u32 [%ww_at], %ww_owner;\nmov.u64 %ww_wide, %clock64;\nnot.b64 %ww_wide, %ww_wide;\n" +
        element(offsetof(Config, losses), "%ww_owner", sizeof(uint64_t)) +
        "@%ww_p red.global.max.u64 [%ww_at], %ww_wide;\n";
    return "and.b32 %ww_a, %ww_mask, %ww_below;\nsetp.eq.u32 %ww_lead, %ww_a, 0;\n" +
           load("%ww_a", offsetof(Config, event_slots)) + "setp.ge.and.u32 %ww_p, %ww_cursor, %ww_a, %ww_lead;\n" +
           skip_unless_any("%ww_p", claim) + element(offsetof(Config, events), "%ww_cursor", sizeof(EventRecord));
}

std::string Snippets::append(uint32_t site, const std::string& detail) {
    return reserve_slot() +
           fmt::format(R"(mov.u64 %ww_clock, %clock64;
mov.b64 {{%ww_low, %ww_high}}, %ww_clock;
mad.lo.u32 %ww_high, %ww_high, 65536, {};
@%ww_lead st.global.v4.u32 [%ww_at], {{%ww_high, %ww_low, %ww_mask, {}}};
)",
                       site + 1, detail) +
           advance_cursor();
}

std::string Snippets::branch(uint32_t site, const std::string& condition) {
    return kActive + fmt::format("vote.sync.ballot.b32 %ww_taken, {}, %ww_mask;\n", condition) +
           append(site, "%ww_taken");
}

std::string Snippets::indexed_branch(uint32_t site, const std::string& index) {
    // The lanes that go elsewhere than the lowest one count as taken.
    return kActive +
           fmt::format(R"(brev.b32 %ww_a, %ww_mask;
clz.b32 %ww_a, %ww_a;
shfl.sync.idx.b32 %ww_a, {0}, %ww_a, 31, %ww_mask;
setp.ne.u32 %ww_p, %ww_a, {0};
vote.sync.ballot.b32 %ww_taken, %ww_p, %ww_mask;
)",
                       index) +
           append(site, "%ww_taken");
}

std::string Snippets::path(uint32_t site) {
    return std::string(kActive) + "setp.ne.u32 %ww_p, %ww_mask, %ww_last;\n" +
           skip_unless_any("%ww_p", "mov.u32 %ww_last, %ww_mask;\n" + append(site, "%ww_mask"));
}

std::string Snippets::barrier(uint32_t site, const ptx::Statement& barrier) {
    // A clock read straight after bar.sync runs before the barrier releases; one after bar.warp.sync does not.
    std::string code = kActive + reserve_slot() +
                       fmt::format(R"(mov.u64 %ww_clock, %clock64;
{}
bar.warp.sync %ww_mask;
mov.u64 %ww_wide, %clock64;
mov.b64 {{%ww_low, %ww_high}}, %ww_clock;
mov.b64 {{%ww_c, %ww_d}}, %ww_wide;
prmt.b32 %ww_high, %ww_high, %ww_d, 0x40;
mad.lo.u32 %ww_high, %ww_high, 65536, {};
@%ww_lead st.global.v4.u32 [%ww_at], {{%ww_high, %ww_low, %ww_mask, %ww_c}};
)",
                                   barrier.text, site + 1) +
                       advance_cursor();
    if (!barrier.is_guarded()) return code;
    const ptx::Instruction& instruction = barrier.instruction;
    return fmt::format("@{0}{1} bra {2};\n{3}{2}:\n", instruction.guard_negated ? "" : "!", instruction.guard,
                       label(), code);
}

std::string Snippets::exit(uint32_t site) {
    std::string code;
    if (level_ >= ProbeLevel::branches) {
        // A whole warp leaving together needs no event: its end stamp says the same.
        code = kActive + fmt::format("setp.eq.u32 %ww_p, %ww_mask, -1;\n@%ww_p bra.uni {0};\n{1}{0}:\n", label(),
                                     append(site, "%ww_mask"));
    }
    return code + "setp.eq.u32 %ww_leaving, 0, 0;\n" + end_stamps();
}

std::string Snippets::leave(uint32_t site, const std::string& condition) {
    const std::string event = level_ >= ProbeLevel::branches ? branch(site, condition) : kActive;
    return event + fmt::format("setp.eq.and.u32 %ww_leaving, 0, 0, {};\n", condition) +
           skip_unless_any("%ww_leaving", end_stamps());
}

}  // namespace ww::probe
