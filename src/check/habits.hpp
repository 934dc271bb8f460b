#pragma once

#include <map>

#include "kernel/dataflow.hpp"
#include "ptx/flow_graph.hpp"
#include "race/instruction.hpp"

namespace ww::check {

/// What one function's loads and stores are for, as far as its code shows. The function must outlive it.
class Habits {
public:
    Habits(const ptx::Module& module, const ptx::Function& function);

    const Dataflow& flow() const { return flow_; }
    /// Some caller compares what the function returns, as one that waits for a lock does.
    void heed_result() { is_result_heeded_ = true; }
    /// The functions that it calls, and whose results it or its callers compare.
    std::vector<std::string> heeded_callees() const;
    /// All but its place in the source and in the program, and its followers. Numbers that must differ between
    /// functions begin after `first_number`.
    race::Instruction describe(uint32_t statement, uint32_t first_number, const ptx::MemoryAccess& access) const;
    bool is_steered(uint32_t statement) const { return steered_[graph_.block_of(statement)]; }
    bool is_copied(const ptx::Statement& load) const { return !computed_with_.contains(&load); }
    bool is_compared(const ptx::Statement& statement) const { return compared_.contains(&statement); }
    /// The registers that arithmetic may read, directly or through a copy, before anything has written them.
    std::vector<std::string> unset_registers() const;

private:
    void find_steered_blocks();
    void find_loops();
    void pair_updates();
    bool is_heeded(const ptx::Statement& statement) const;
    bool opens_lock(uint32_t statement) const;

    const ptx::Function& function_;
    Dataflow flow_;
    ptx::FlowGraph graph_;
    Dataflow::Statements from_memory_;
    Dataflow::Statements compared_;
    Dataflow::Statements branched_on_;
    Dataflow::Statements stored_;         ///< what plain stores depend on, other than through an atomic
    Dataflow::Statements computed_with_;  ///< what anything but a store or a move reads
    std::vector<bool> steered_;           ///< by block, as are the next
    std::vector<uint32_t> innermost_loop_;
    std::vector<uint32_t> outermost_loop_;
    std::vector<uint32_t> barriers_before_;  ///< by statement, as is the next
    std::vector<uint32_t> updates_;
    Roots locks_;
    bool is_result_heeded_ = false;
};

}  // namespace ww::check
