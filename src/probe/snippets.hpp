#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "kernel/sites.hpp"
#include "probe/layout.hpp"
#include "ptx/module.hpp"

namespace ww::probe {

/// The PTX of each probe of one function, with the launch's shape and layout written in as constants, which lets
/// ptxas drop much of it. Conditions are predicate operands such as "!%p1".
class Snippets {
public:
    /// What the probes need to know of the module.
    struct Setting {
        ptx::Space config_space = ptx::Space::constant;  ///< or global
        bool reaches_ranks = false;                      ///< a block may use another's shared memory
        std::set<std::string, std::less<>> shared_names;
    };

    /// What an instruction has between square brackets.
    struct Place {
        ptx::Space space = ptx::Space::generic;
        std::string_view base;  ///< a register, a variable or nothing
        int64_t offset = 0;
    };

    Snippets(const Layout& layout, Setting setting) : layout_(layout), setting_(std::move(setting)) {}

    std::string config_declaration() const;

    std::string kernel_entry();
    /// Rebuilds the probes' registers in a called function.
    std::string function_entry();
    /// The event cursor crosses calls and returns through memory.
    std::string save_cursor() const;
    std::string restore_cursor();

    std::string branch(uint32_t site, const std::string& condition);
    std::string indexed_branch(uint32_t site, const std::string& index);
    /// `event_follows` says that the next probe records an event for the same lanes, so that one vote can serve
    /// both.
    std::string path(uint32_t site, bool event_follows);
    /// `barrier` itself, between its two stamps.
    std::string barrier(uint32_t site, const ptx::Statement& barrier);
    /// The end of the thread, up to but not including its `exit`.
    std::string exit(uint32_t site);
    /// The same for the lanes that meet `condition`. In a loop that polls, it has an event only if some do.
    std::string leave(uint32_t site, const std::string& condition, bool is_polling);

    // Waits and signals, in snippets_waits.cpp. The first two have the instruction itself within them.

    std::string wait(uint32_t site, const ptx::Statement& statement);
    /// `may_differ` if its lanes may have different objects or counts.
    std::string signal(uint32_t site, const ptx::Statement& statement, bool may_differ);
    /// Before each poll of a WaitLoop, and before each branch by which the lanes that meet `condition` leave it.
    std::string poll(const ptx::Instruction& instruction) const;
    std::string end_of_polling(uint32_t site, const std::string& condition);
    // The memory level, in snippets_memory.cpp. Each goes before its instruction.
    /// `filter` is code that clears %ww_in in lanes that take no part, though their guard holds.
    std::string access(uint32_t site, const Place& place, const ptx::Instruction& instruction,
                       const std::string& filter = "");
    std::string shuffle(uint32_t site, const ptx::Instruction& instruction);
    std::string warp_sync(uint32_t site, const ptx::Instruction& instruction);
    std::string shared_address(size_t number, const std::string& name) const;

    // More of them, in snippets_transfers.cpp.

    std::string copy(uint32_t site, const ptx::Instruction& instruction, bool limit_is_predicate);
    std::string bulk_copy(uint32_t site, const ptx::Instruction& instruction);
    std::string matrix_rows(uint32_t site, const ptx::Instruction& instruction);
    std::string tile(uint32_t site, const ptx::Instruction& instruction);
    std::string texel(uint32_t site, const ptx::Instruction& instruction);

    /// Says that the running lanes may differ from those of the latest probe.
    void forget_lanes() { knows_lanes_ = false; }

private:
    bool has_events() const { return layout_.level != ProbeLevel::schedule; }
    /// An operand for one of the launch's numbers: a constant, or in open probes the register of that name.
    std::string number(std::string_view name, uint64_t value) const;
    std::string identify() const;
    std::string clock_pair(size_t which) const;
    std::string sample_test(BlockSample sample) const;
    std::string locate() const;
    std::string find_owner() const;
    std::string thread_address() const;
    std::string cursor_address() const;
    std::string end_stamps();
    std::string find_leader();
    std::string claim_chunk() const;
    std::string ensure_room();
    std::string reserve_slot();
    std::string reserve_own_slot();
    std::string store_event(const std::string& detail, const std::string& lanes = "%ww_mask") const;
    std::string append(uint32_t site, const std::string& detail, const std::string& lanes = "%ww_mask");
    std::string addresses(uint32_t site, const std::string& set_up, bool is_wide, bool is_partial);
    std::string list_addresses() const;
    std::string claim_list(std::string_view lanes) const;
    std::string store_addresses(std::string_view words) const;
    std::string find_address(const Place& place) const;
    std::string find_object(const ptx::Instruction& instruction) const;
    std::string store_wait(uint32_t site, const std::string& lanes) const;
    std::string store_wide_event(uint32_t site, const std::string& detail, const std::string& detail_high,
                                 const std::string& lanes) const;
    std::string for_each_group(const std::string& code);
    std::string under_guard(const ptx::Instruction& instruction, const std::string& code);
    static std::string guard_of(const ptx::Instruction& instruction);
    static std::string text_of(const ptx::Operand& operand);
    static std::string lowest_lane_of(std::string_view mask);
    std::string load_table(size_t offset) const;
    std::string element(size_t offset, std::string_view index, size_t bytes) const;
    static std::string any_lane(const std::string& condition);

    std::string skip_unless(const std::string& uniform_condition, const std::string& code);
    std::string only_where(const std::string& condition, const std::string& code);
    std::string label();

    const Layout& layout_;
    Setting setting_;
    uint32_t labels_ = 0;
    bool has_room_ = false;  ///< for the next event

    bool knows_lanes_ = false;  ///< %ww_mask and %ww_lead are those of the running lanes
};

}  // namespace ww::probe
