#include "probe/snippets.hpp"

#include <fmt/core.h>

#include <cstddef>
#include <utility>

// Registers that live for the whole kernel:
//   %ww_warp    the warp's number in the grid
//   %ww_extra   the warp also writes clock pairs or thread records
//   %ww_below   the lanes below this one; all lanes outside the sample, so that none is ever the lowest active one
//   %ww_cursor  the byte offset of this lane's next event; at or past the matrix's end when it has no room
//   %ww_last    the lanes this one last ran with
// No branch added here leaves a warp split.
namespace ww::probe {
namespace {

constexpr const char* kRegisters = R"(.reg .b32 %ww_warp, %ww_below, %ww_cursor, %ww_last, %ww_mask, %ww_taken;
.reg .b32 %ww_block, %ww_linear, %ww_within, %ww_group, %ww_owner, %ww_sm, %ww_slot;
.reg .b32 %ww_a, %ww_b, %ww_c, %ww_d, %ww_low, %ww_high;
.reg .b32 %ww_lower, %ww_upper, %ww_first, %ww_first_upper, %ww_step, %ww_jump, %ww_jumpers;
.reg .b32 %ww_object;
.reg .b64 %ww_at, %ww_clock, %ww_wide, %ww_timer, %ww_since;
.reg .pred %ww_in, %ww_extra, %ww_lead, %ww_leaving, %ww_sampled, %ww_waiting, %ww_p, %ww_q;
setp.ne.u32 %ww_waiting, 0, 0;
)";

constexpr const char* kActive = "activemask.b32 %ww_mask;\n";

std::string linear_index(std::string_view target, std::string_view index, Dim3 extent) {
    std::string code = fmt::format("mov.u32 {}, 0;\n", target);
    for (int axis = extent.rank() - 1; axis >= 0; --axis) {
        code += fmt::format("mov.u32 %ww_a, %{1}.{2};\nmad.lo.u32 {0}, {0}, {3}, %ww_a;\n", target, index,
                            "xyz"[axis], extent[axis]);
    }
    return code;
}

/// The same for whatever extent the launch has.
std::string open_linear_index(std::string_view target, std::string_view index) {
    std::string code = fmt::format("mov.u32 {}, %{}.z;\n", target, index);
    for (const char axis : {'y', 'x'})
        code +=
            fmt::format("mov.u32 %ww_a, %{1}.{2};\nmov.u32 %ww_b, %n{1}.{2};\nmad.lo.u32 {0}, {0}, %ww_b, %ww_a;\n",
                        target, index, axis);
    return code;
}

std::string load_open_numbers() {
    std::string code;
    for (const auto& [name, offset] : {std::pair("warps", offsetof(OpenConfig, warps_per_block)),
                                       {"threads", offsetof(OpenConfig, threads_per_block)},
                                       {"shift", offsetof(OpenConfig, sample_shift)},
                                       {"last_group", offsetof(OpenConfig, last_group)},
                                       {"last_block", offsetof(OpenConfig, last_block)}})
        code += fmt::format(".reg .b32 %ww_{0};\nld.param.u32 %ww_{0}, [{1}+{2}];\n", name, kConfigSymbol, offset);
    return code;
}

constexpr const char* kThreadRecord = R"(mov.u32 %ww_a, %laneid;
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

}  // namespace

std::string Snippets::number(std::string_view name, uint64_t value) const {
    return layout_.is_open ? fmt::format("%ww_{}", name) : std::to_string(value);
}

std::string Snippets::config_declaration() const {
    if (layout_.is_open) return fmt::format(".param .align 8 .b8 {}[{}]", kConfigSymbol, sizeof(OpenConfig));
    return fmt::format(".visible .{} .align 8 .b8 {}[{}];",
                       setting_.config_space == ptx::Space::constant ? "const" : "global", kConfigSymbol,
                       sizeof(Config));
}

std::string Snippets::load_table(size_t offset) const {
    if (layout_.is_open) return fmt::format("ld.param.u64 %ww_at, [{}+{}];\n", kConfigSymbol, offset);
    return fmt::format("ld.{}.u64 %ww_at, [{}+{}];\n",
                       setting_.config_space == ptx::Space::constant ? "const" : "global.nc", kConfigSymbol,
                       offset);
}

/// Sets %ww_at to element `index` of the table whose address is at `offset` in the Config.
std::string Snippets::element(size_t offset, std::string_view index, size_t bytes) const {
    return load_table(offset) + fmt::format("mad.wide.u32 %ww_at, {}, {}, %ww_at;\n", index, bytes);
}

std::string Snippets::any_lane(const std::string& condition) {
    return fmt::format("vote.sync.any.pred %ww_q, {}, %ww_mask;\n", condition);
}

/// A block's first warp reads both clocks together, at its start (0) and at its end (1).
std::string Snippets::clock_pair(size_t which) const {
    return "setp.eq.u32 %ww_p, %ww_within, 0;\nmov.u64 %ww_wide, %clock64;\nmov.u64 %ww_timer, %globaltimer;\n" +
           element(offsetof(Config, clock_pairs), "%ww_block", 2 * sizeof(ClockPair)) +
           fmt::format("@%ww_p st.global.v2.u64 [%ww_at+{}], {{%ww_wide, %ww_timer}};\n",
                       which * sizeof(ClockPair));
}

std::string Snippets::label() { return fmt::format("$ww_{}", labels_++); }

std::string Snippets::skip_unless(const std::string& uniform_condition, const std::string& code) {
    return fmt::format("@!{0} bra.uni {1};\n{2}{1}:\n", uniform_condition, label(), code);
}

std::string Snippets::only_where(const std::string& condition, const std::string& code) {
    const std::string opposite = condition.starts_with('!') ? condition.substr(1) : "!" + condition;
    return fmt::format("@{0} bra {1};\n{2}{1}:\n", opposite, label(), code);
}

/// BlockSample::contains for %ww_block: sets %ww_sampled, and %ww_group to the block's group.
std::string Snippets::sample_test(BlockSample sample) const {
    if (sample.is_everything() && !layout_.is_open)
        return "mov.u32 %ww_group, %ww_block;\nsetp.eq.u32 %ww_sampled, 0, 0;\n";
    const uint64_t last_block = layout_.shape.blocks() - 1;
    return fmt::format(R"(shr.u32 %ww_group, %ww_block, {0};
mul.lo.u32 %ww_a, %ww_group, {1};
shf.l.wrap.b32 %ww_a, %ww_a, %ww_group, {0};
setp.eq.u32 %ww_p, %ww_group, {2};
selp.u32 %ww_a, {3}, %ww_a, %ww_p;
setp.eq.u32 %ww_sampled, %ww_a, %ww_block;
)",
                       number("shift", sample.shift), BlockSample::kScatter,
                       number("last_group", last_block >> sample.shift), number("last_block", last_block));
}

/// Sets %ww_block, %ww_linear and %ww_within. Rare code calls it again, so that they need no registers in between.
std::string Snippets::locate() const {
    const std::string indices =
        layout_.is_open ? open_linear_index("%ww_linear", "tid") + open_linear_index("%ww_block", "ctaid")
                        : linear_index("%ww_linear", "tid", layout_.shape.block) +
                              linear_index("%ww_block", "ctaid", layout_.shape.grid);
    return indices + "shr.u32 %ww_within, %ww_linear, 5;\n";
}

std::string Snippets::identify() const {
    std::string code = locate() + fmt::format("mad.lo.u32 %ww_warp, %ww_block, {}, %ww_within;\n",
                                              number("warps", layout_.shape.warps_per_block()));
    if (has_events())
        code += sample_test(layout_.event_sample) +
                "mov.u32 %ww_a, %lanemask_lt;\nselp.u32 %ww_below, %ww_a, -1, %ww_sampled;\n";
    return code + sample_test(layout_.thread_sample) + "setp.eq.or.u32 %ww_extra, %ww_within, 0, %ww_sampled;\n";
}

/// Sets %ww_owner to the warp's number among those with events.
std::string Snippets::find_owner() const {
    if (layout_.event_sample.is_everything()) return "mov.u32 %ww_owner, %ww_warp;\n";
    return locate() +
           fmt::format("shr.u32 %ww_owner, %ww_block, {};\nmad.lo.u32 %ww_owner, %ww_owner, {}, %ww_within;\n",
                       layout_.event_sample.shift, layout_.shape.warps_per_block());
}

std::string Snippets::thread_address() const {
    return fmt::format("mad.lo.u32 %ww_a, %ww_group, {}, %ww_linear;\n",
                       number("threads", layout_.shape.threads_per_block())) +
           element(offsetof(Config, threads), "%ww_a", sizeof(ThreadRecord));
}

std::string Snippets::kernel_entry() {
    static_assert(kWarpClockBits == 32 + 14);
    std::string code = fmt::format("{}mov.u64 %ww_clock, %clock64;\n", kRegisters) +
                       (layout_.is_open ? load_open_numbers() : "") + identify() +
                       element(offsetof(Config, warps), "%ww_warp", sizeof(WarpRecord)) + R"(mov.u32 %ww_sm, %smid;
mov.u32 %ww_slot, %warpid;
mov.b64 {%ww_low, %ww_high}, %ww_clock;
and.b32 %ww_high, %ww_high, 0x3FFF;
mad.lo.u32 %ww_a, %ww_sm, 256, %ww_slot;
mad.lo.u32 %ww_high, %ww_a, 0x4000, %ww_high;
st.global.v2.u32 [%ww_at], {%ww_low, %ww_high};
)";
    code += skip_unless("%ww_extra", clock_pair(0) + skip_unless("%ww_sampled", thread_address() + kThreadRecord));
    if (!has_events()) return code;
    code += find_owner() + fmt::format(R"(and.b32 %ww_a, %ww_linear, 31;
setp.lt.u32 %ww_p, %ww_a, {0};
mad.lo.u32 %ww_a, %ww_owner, {0}, %ww_a;
mul.lo.u32 %ww_a, %ww_a, {1};
selp.u32 %ww_cursor, %ww_a, -1, %ww_p;
)",
                                       layout_.seeded_lanes, sizeof(EventRecord));
    return code + find_leader() + "mov.u32 %ww_last, %ww_mask;\n";
}

std::string Snippets::function_entry() {
    return kRegisters + identify() + (has_events() ? "mov.u32 %ww_cursor, -1;\nmov.u32 %ww_last, 0;\n" : "") +
           restore_cursor();
}

std::string Snippets::cursor_address() const {
    return find_owner() + "mov.u32 %ww_a, %laneid;\nmad.lo.u32 %ww_a, %ww_owner, 32, %ww_a;\n" +
           element(offsetof(Config, cursors), "%ww_a", sizeof(uint64_t)) + "setp.ne.u32 %ww_p, %ww_below, -1;\n";
}

std::string Snippets::save_cursor() const {
    return has_events() ? cursor_address() + "@%ww_p st.global.v2.u32 [%ww_at], {%ww_cursor, %ww_last};\n" : "";
}

std::string Snippets::restore_cursor() {
    forget_lanes();
    return has_events() ? cursor_address() + "@%ww_p ld.global.v2.u32 {%ww_cursor, %ww_last}, [%ww_at];\n" : "";
}

/// Sets %ww_mask to the running lanes, and %ww_lead in the lowest of them.
std::string Snippets::find_leader() {
    if (std::exchange(knows_lanes_, true)) return "";
    return fmt::format("{}and.b32 %ww_a, %ww_mask, %ww_below;\nsetp.eq.u32 %ww_lead, %ww_a, 0;\n", kActive);
}

/// For the lane that has %ww_p set. With the buffer full it gets the slot past the end, and every further event
/// claims again, which is how dropped events are counted.
std::string Snippets::claim_chunk() const {
    // The index is 0 in a leader. ptxas cannot tell, and so does not add its long code for summing over the warp.
    return find_owner() + "shr.u32 %ww_d, %ww_below, 31;\n" +
           element(offsetof(Config, next_chunk), "%ww_d", sizeof(uint64_t)) +
           fmt::format(R"(mov.u64 %ww_wide, 0;
@%ww_p atom.global.add.u64 %ww_wide, [%ww_at], 1;
min.u64 %ww_wide, %ww_wide, {0};
cvt.u32.u64 %ww_d, %ww_wide;
add.u32 %ww_d, %ww_d, {1};
setp.lt.and.u32 %ww_q|%ww_p, %ww_d, {0}, %ww_p;
@%ww_q mul.lo.u32 %ww_cursor, %ww_d, {2};
@%ww_p mov.u32 %ww_cursor, {3};
)",
                       layout_.chunks, layout_.seeded_chunks, sizeof(EventRecord), layout_.event_bytes()) +
           element(offsetof(Config, owners), "%ww_d", sizeof(uint32_t)) +
           "@%ww_q st.global.u32 [%ww_at], %ww_owner;\nmov.u64 %ww_wide, %clock64;\nnot.b64 %ww_wide, %ww_wide;\n" +
           element(offsetof(Config, losses), "%ww_owner", sizeof(uint64_t)) +
           "@%ww_p red.global.max.u64 [%ww_at], %ww_wide;\n";
}

std::string Snippets::ensure_room() {
    return fmt::format("setp.ge.and.u32 %ww_p, %ww_cursor, {}, %ww_lead;\n", layout_.event_bytes()) +
           any_lane("%ww_p") + skip_unless("%ww_q", claim_chunk());
}

/// Points the leader's %ww_at at a free slot.
std::string Snippets::reserve_slot() {
    return (std::exchange(has_room_, false) ? "" : ensure_room()) + load_table(offsetof(Config, events)) +
           "cvt.u64.u32 %ww_wide, %ww_cursor;\nadd.u64 %ww_at, %ww_at, %ww_wide;\n";
}

std::string Snippets::store_event(const std::string& detail, const std::string& lanes) const {
    return fmt::format(
        "@%ww_lead st.global.v4.u32 [%ww_at], {{%ww_low, %ww_high, {}, {}}};\n"
        "@%ww_lead add.u32 %ww_cursor, %ww_cursor, {};\n",
        detail, lanes, layout_.chunks * sizeof(EventRecord));
}

std::string Snippets::append(uint32_t site, const std::string& detail, const std::string& lanes) {
    return reserve_slot() +
           fmt::format(
               "mov.u64 %ww_clock, %clock64;\nmov.b64 {{%ww_low, %ww_high}}, %ww_clock;\nmad.lo.u32 %ww_high, "
               "%ww_high, 65536, {};\n",
               site + 1) +
           store_event(detail, lanes);
}

/// An event at %ww_clock, with 8 more bits of detail.
std::string Snippets::store_wide_event(uint32_t site, const std::string& detail, const std::string& detail_high,
                                       const std::string& lanes) const {
    return fmt::format(
               "mov.b64 {{%ww_low, %ww_high}}, %ww_clock;\nprmt.b32 %ww_high, %ww_high, {}, 0x40;\n"
               "mad.lo.u32 %ww_high, %ww_high, 65536, {};\n",
               detail_high, site + 1) +
           store_event(detail, lanes);
}

std::string Snippets::lowest_lane_of(std::string_view mask) {
    return fmt::format("brev.b32 %ww_a, {};\nclz.b32 %ww_a, %ww_a;\n", mask);
}

/// Repeats `code` until it has dealt with all the lanes that have %ww_in set. It finds the lowest that is left in
/// %ww_a, and leaves those that it dealt with in %ww_taken.
std::string Snippets::for_each_group(const std::string& code) {
    constexpr const char* kAnyLeft = "setp.ne.u32 %ww_q, %ww_jumpers, 0;\n";
    return "vote.sync.ballot.b32 %ww_jumpers, %ww_in, %ww_mask;\n" + std::string(kAnyLeft) +
           skip_unless(
               "%ww_q",
               fmt::format("{0}:\n{1}{2}xor.b32 %ww_jumpers, %ww_jumpers, %ww_taken;\n{3}@%ww_q bra.uni {0};\n",
                           label(), lowest_lane_of("%ww_jumpers"), code, kAnyLeft));
}

/// Has only the lanes whose guard holds run `code`.
std::string Snippets::under_guard(const ptx::Instruction& instruction, const std::string& code) {
    return instruction.guard.empty() ? code : only_where(instruction.condition(), code);
}

std::string Snippets::branch(uint32_t site, const std::string& condition) {
    const std::string lanes = find_leader();
    return lanes + fmt::format("vote.sync.ballot.b32 %ww_taken, {}, %ww_mask;\n", condition) +
           append(site, "%ww_taken");
}

std::string Snippets::indexed_branch(uint32_t site, const std::string& index) {
    // The lanes that go elsewhere than the lowest one count as taken.
    const std::string lanes = find_leader();
    return lanes +
           fmt::format(R"(brev.b32 %ww_a, %ww_mask;
clz.b32 %ww_a, %ww_a;
shfl.sync.idx.b32 %ww_a, {0}, %ww_a, 31, %ww_mask;
setp.ne.u32 %ww_p, %ww_a, {0};
)",
                       index) +
           branch(site, "%ww_p");
}

std::string Snippets::path(uint32_t site, bool event_follows) {
    forget_lanes();
    const std::string lanes = find_leader();
    // The lanes need a vote to agree: one that left a loop first last ran with the very group that it now rejoins.
    const std::string check = "setp.ne.u32 %ww_p, %ww_mask, %ww_last;\n" + any_lane("%ww_p") +
                              skip_unless("%ww_q", "mov.u32 %ww_last, %ww_mask;\n" + append(site, "0"));
    if (!event_follows) return lanes + check;
    const std::string either = fmt::format(
        "setp.ge.and.u32 %ww_p, %ww_cursor, {}, %ww_lead;\nsetp.ne.or.u32 %ww_p, %ww_mask, %ww_last, %ww_p;\n",
        layout_.event_bytes());
    has_room_ = true;
    return lanes + either + any_lane("%ww_p") + skip_unless("%ww_q", check + ensure_room());
}

std::string Snippets::barrier(uint32_t site, const ptx::Statement& barrier) {
    if (barrier.is_guarded()) forget_lanes();
    std::string code = find_leader();
    // A clock read straight after bar.sync runs before the barrier releases; one after bar.warp.sync does not.
    code += reserve_slot() +
            fmt::format(R"(mov.u64 %ww_clock, %clock64;
{}
bar.warp.sync %ww_mask;
mov.u64 %ww_wide, %clock64;
mov.b64 {{%ww_low, %ww_high}}, %ww_clock;
mov.b64 {{%ww_c, %ww_d}}, %ww_wide;
prmt.b32 %ww_high, %ww_high, %ww_d, 0x40;
mad.lo.u32 %ww_high, %ww_high, 65536, {};
)",
                        barrier.text, site + 1) +
            store_event("%ww_c");
    if (layout_.level >= ProbeLevel::branches) code += "mov.u32 %ww_last, %ww_mask;\n";
    forget_lanes();
    return under_guard(barrier.instruction, code);
}

/// Stores the end stamps of the lanes that have %ww_leaving set. A warp's last store is its end.
std::string Snippets::end_stamps() {
    const std::string extras =
        locate() + clock_pair(1) + sample_test(layout_.thread_sample) + thread_address() +
        "and.pred %ww_p, %ww_sampled, %ww_leaving;\n@%ww_p st.global.u64 [%ww_at+24], %ww_clock;\n";
    return "mov.u64 %ww_clock, %clock64;\n" + element(offsetof(Config, warps), "%ww_warp", sizeof(WarpRecord)) +
           "@%ww_leaving st.global.u64 [%ww_at+8], %ww_clock;\n" + skip_unless("%ww_extra", extras);
}

std::string Snippets::exit(uint32_t site) {
    std::string code;
    if (layout_.level >= ProbeLevel::branches) {
        // A whole warp leaving together needs no event: its end stamp says the same.
        code = find_leader();
        code += "setp.ne.u32 %ww_p, %ww_mask, -1;\n" + skip_unless("%ww_p", append(site, "0"));
    }
    return code + "setp.eq.u32 %ww_leaving, 0, 0;\n" + end_stamps();
}

std::string Snippets::leave(uint32_t site, const std::string& condition, bool is_polling) {
    const bool has_event = layout_.level >= ProbeLevel::branches;
    std::string code = has_event ? find_leader() : kActive;
    const std::string event = has_event ? branch(site, condition) : "";
    code += (is_polling ? "" : event) + fmt::format("setp.eq.and.u32 %ww_leaving, 0, 0, {};\n", condition);
    return code + any_lane("%ww_leaving") + skip_unless("%ww_q", (is_polling ? event : "") + end_stamps());
}

}  // namespace ww::probe
