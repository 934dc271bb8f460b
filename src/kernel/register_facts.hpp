#pragma once

#include <optional>

#include "kernel/dataflow.hpp"
#include "ptx/flow_graph.hpp"

namespace ww {

/// What a compiler can prove of the integers in one function's registers.
class RegisterFacts {
public:
    /// A register or a variable, or with an empty name nothing, plus a constant.
    struct Sum {
        std::string root;
        int64_t constant = 0;
    };

    /// A register that a loop of one block advances by a constant.
    struct Induction {
        Sum start;
        int64_t step = 0;
    };

    /// `alignments` has those of the variables. The function must outlive this.
    RegisterFacts(const ptx::Function& function, std::map<std::string, uint64_t> alignments);

    /// The largest power of two that is sure to divide it.
    uint64_t alignment_of(const std::string& name) const;
    Sum sum_of(const std::string& name) const;
    std::optional<Induction> induction_of(const std::string& name, const ptx::BasicBlock& loop) const;
    /// How often a loop of one block goes round, if that is a constant.
    std::optional<int64_t> rounds_of(const ptx::BasicBlock& loop) const;

private:
    uint64_t alignment_of(const ptx::Operand& operand) const;
    uint64_t alignment_from(const ptx::Instruction& instruction) const;
    std::optional<Sum> sum_from(const ptx::Statement& statement, int depth) const;
    Sum sum_of(const std::string& name, int depth) const;
    const std::vector<uint32_t>& writers_of(const std::string& name) const;

    const ptx::Function& function_;
    std::map<std::string, uint64_t> alignments_;
    std::map<std::string, std::vector<uint32_t>> writers_;
};

}  // namespace ww
