#include "kernel/uniformity.hpp"

#include <algorithm>
#include <map>

#include "kernel/dataflow.hpp"
#include "ptx/flow_graph.hpp"

namespace ww {
namespace {

bool differs_by_lane(const ptx::Operand& operand) {
    using enum ptx::Special;
    const ptx::Special name = operand.special.name;
    return name == tid || name == laneid || (name >= lanemask_eq && name <= lanemask_ge) ||
           std::ranges::any_of(operand.items, differs_by_lane);
}

/// Whether it may give lanes different results from the same inputs.
bool varies_by_itself(const ptx::Statement& statement, bool is_in_kernel) {
    const ptx::Instruction& instruction = statement.instruction;
    if (statement.is(ptx::Opcode::ld)) {
        const bool is_parameter = is_in_kernel && instruction.space == ptx::Space::param && statement.scope == 0;
        return !is_parameter && instruction.space != ptx::Space::constant;
    }
    const ptx::OpcodeInfo& info = instruction.info();
    return info.memory != ptx::Memory::none || info.sync != ptx::Sync::none ||
           info.cost == ptx::CostClass::tensor || info.cost == ptx::CostClass::exchange ||
           statement.is(ptx::Opcode::unknown) || statement.is(ptx::Opcode::addc) ||
           std::ranges::any_of(instruction.operands, differs_by_lane);
}

class VaryingFinder {
public:
    explicit VaryingFinder(const ptx::Function& function) : function_(function), graph_(function) {
        for (const ptx::BasicBlock& block : graph_.blocks()) {
            for (const uint32_t at : block.instructions) {
                for (const std::string& name : names_read_by(function.body[at])) readers_[name].push_back(at);
                if (varies_by_itself(function.body[at], function.is_kernel)) pending_.push_back(at);
            }
        }
        for (const ptx::Variable& parameter :
             function.is_kernel ? std::vector<ptx::Variable>() : function.parameters)
            mark(parameter.name);
    }

    std::set<std::string> find() {
        for (std::set<uint32_t> seen; !pending_.empty();) {
            const uint32_t at = pending_.back();
            pending_.pop_back();
            if (!seen.insert(at).second) continue;
            for (const std::string& result : results_of(function_.body[at])) mark(result);
            if (!function_.body[at].targets.empty()) part_at(graph_.block_of(at));
        }
        return std::move(varying_);
    }

private:
    static std::vector<std::string> names_read_by(const ptx::Statement& statement) {
        std::vector<std::string> names = inputs_of(statement);
        if (statement.is_guarded()) names.push_back(statement.instruction.guard);
        return names;
    }

    void mark(const std::string& name) {
        if (varying_.insert(name).second)
            pending_.insert(pending_.end(), readers_[name].begin(), readers_[name].end());
    }

    /// What only one side of a branch writes differs wherever the lanes of another side can read it too.
    void part_at(uint32_t branch) {
        constexpr uint32_t kSeveral = UINT32_MAX;
        std::map<uint32_t, uint32_t> side_of;
        for (const uint32_t side : graph_.blocks()[branch].successors) {
            std::set<uint32_t> reached;
            for (std::vector<uint32_t> next{side}; !next.empty();) {
                const uint32_t block = next.back();
                next.pop_back();
                if (block == meetings_[branch] || !reached.insert(block).second) continue;
                if (!side_of.try_emplace(block, side).second) side_of[block] = kSeveral;
                const std::vector<uint32_t>& after = graph_.blocks()[block].successors;
                if (block != branch) next.insert(next.end(), after.begin(), after.end());
            }
        }
        for (const auto& [block, side] : side_of) {
            const auto is_elsewhere = [&, own = side](uint32_t reader) {
                const auto found = side_of.find(graph_.block_of(reader));
                return found == side_of.end() || found->second != own;
            };
            for (const uint32_t at :
                 side == kSeveral ? std::vector<uint32_t>() : graph_.blocks()[block].instructions) {
                for (const std::string& result : results_of(function_.body[at])) {
                    if (std::ranges::any_of(readers_[result], is_elsewhere)) mark(result);
                }
            }
        }
    }

    const ptx::Function& function_;
    ptx::FlowGraph graph_;
    std::vector<std::optional<uint32_t>> meetings_ = graph_.meeting_points();
    std::map<std::string, std::vector<uint32_t>> readers_;
    std::vector<uint32_t> pending_;
    std::set<std::string> varying_;
};

}  // namespace

std::set<std::string> varying_registers(const ptx::Function& function) { return VaryingFinder(function).find(); }

}  // namespace ww
