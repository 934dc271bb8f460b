#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ptx/module.hpp"

namespace ww::ptx {

struct BasicBlock {
    std::vector<uint32_t> instructions;  ///< indices into Function::body; never empty
    std::vector<uint32_t> successors;    ///< a branch's targets first, then the block fallen into
    std::vector<uint32_t> predecessors;
};

/// The control flow of one function. Block 0 is the entry. The function must outlive the graph.
class FlowGraph {
public:
    explicit FlowGraph(const Function& function);

    const std::vector<BasicBlock>& blocks() const { return blocks_; }
    /// The block that holds a statement; for a label, the block it starts.
    uint32_t block_of(uint32_t statement) const { return block_of_[statement]; }
    const Statement& last_of(uint32_t block) const { return function_.body[blocks_[block].instructions.back()]; }
    /// Whether `statement` ends the thread where its guard holds: an exit, a kernel's ret, or a jump straight to
    /// one.
    bool ends_thread(const Statement& statement) const;
    /// Whether `block` ends in a conditional jump, and the lanes that do not take it go straight to their end.
    bool falls_to_exit(uint32_t block) const;
    /// Whether a block does nothing but jump or return.
    bool is_trivial(uint32_t block) const;

    /// For each block, where the lanes that part at its end meet again: its immediate post-dominator, ignoring
    /// paths on which they exit early, because hardware does not wait for those. Nothing if they never meet.
    std::vector<std::optional<uint32_t>> meeting_points() const;

private:
    void cut_into_blocks();
    void connect();

    const Function& function_;
    std::vector<BasicBlock> blocks_;
    std::vector<uint32_t> block_of_;
};

}  // namespace ww::ptx
