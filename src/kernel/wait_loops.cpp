#include "kernel/wait_loops.hpp"

#include <algorithm>

#include "kernel/barriers.hpp"
#include "kernel/dataflow.hpp"

namespace ww {
namespace {

using Positions = std::set<uint32_t>;

/// More than any back-off needs. A longer loop is at work.
constexpr size_t kLongestWaitLoop = 256;

/// A read that is meant to see what another thread has written, or a try at a lock.
bool reads_flag(const ptx::Instruction& instruction) {
    using enum ptx::Modifier;
    if (!instruction.access() || !instruction.has_result() || instruction.space == ptx::Space::local) return false;
    if (instruction.opcode != ptx::Opcode::atom)
        return instruction.orders_memory() || instruction.modifiers.has_any({volatile_, cv, cg});
    const ptx::Operand& value = instruction.operands.back();
    return instruction.modifiers.has_any({cas, exch}) ||
           (instruction.modifiers.has_any({add, or_}) && value.kind == ptx::Operand::Kind::integer &&
            value.value == 0);
}

bool only_computes(const ptx::Statement& statement) {
    const ptx::Instruction& instruction = statement.instruction;
    const ptx::OpcodeInfo& info = instruction.info();
    if (statement.is(ptx::Opcode::ld) && instruction.space == ptx::Space::param) return true;
    return info.memory == ptx::Memory::none && info.sync == ptx::Sync::none && info.flow == ptx::Flow::next &&
           info.cost != ptx::CostClass::tensor && !statement.is(ptx::Opcode::unknown);
}

class WaitLoopFinder {
public:
    explicit WaitLoopFinder(const ptx::Function& function) : function_(function), body_(function.body) {}

    std::vector<WaitLoop> find() {
        std::map<std::vector<std::string>, Positions> questions;
        for (uint32_t at = 0; at < body_.size(); ++at) {
            const ptx::Instruction& instruction = body_[at].instruction;
            if (instruction.operands.size() < 2 || !(tests_mbarrier(instruction) || reads_flag(instruction)))
                continue;
            // The fourth operand of a try_wait only limits its time.
            std::vector<std::string> asked;
            for (size_t i = 1; i < std::min<size_t>(instruction.operands.size(), 3); ++i)
                asked.push_back(instruction.operands[i].name + "+" + std::to_string(instruction.operands[i].value));
            questions[asked].insert(at);
        }
        for (const auto& [asked, polls] : questions) {
            for (const uint32_t poll : polls) add_loop_at(poll, polls);
        }
        std::ranges::sort(loops_, {}, [](const WaitLoop& loop) { return *loop.polls.begin(); });
        return std::move(loops_);
    }

private:
    uint32_t instruction_from(uint32_t at) const {
        while (at + 1 < body_.size() && body_[at].kind != ptx::Statement::Kind::instruction) ++at;
        return at;
    }

    /// A jump's target comes first.
    std::vector<uint32_t> successors_of(uint32_t at) const {
        std::vector<uint32_t> next;
        for (const uint32_t target : body_[at].targets) next.push_back(instruction_from(target));
        if (next.empty() || body_[at].is_guarded()) next.push_back(instruction_from(at + 1));
        return next;
    }

    bool is_idle(uint32_t at, const Positions& polls) const {
        const ptx::Statement& statement = body_[at];
        if (taken_.contains(at) || banned_.contains(at)) return false;
        const bool is_for_flag = reads_flag(body_[*polls.begin()].instruction);
        return polls.contains(at) || only_computes(statement) || statement.is(ptx::Opcode::bra) ||
               statement.sync() == ptx::Sync::sleep || statement.sync() == ptx::Sync::fence ||
               (is_for_flag && reads_flag(statement.instruction) && statement.is(ptx::Opcode::ld));
    }

    /// The statements on the idle ways from `from` to one of `to`, with `from` if there is any.
    Positions between(uint32_t from, const Positions& to, const Positions& polls) const {
        std::multimap<uint32_t, uint32_t> predecessors;
        Positions seen{from};
        // Breadth first, so that a long computation after the loop cannot crowd it out.
        std::vector<uint32_t> queue{from};
        for (size_t next = 0; next < std::min(queue.size(), 4 * kLongestWaitLoop); ++next) {
            for (const uint32_t successor : successors_of(queue[next])) {
                if (!is_idle(successor, polls)) continue;
                predecessors.emplace(successor, queue[next]);
                if (seen.insert(successor).second) queue.push_back(successor);
            }
        }
        Positions found;
        for (std::vector<uint32_t> pending(to.begin(), to.end()); !pending.empty();) {
            auto [link, end] = predecessors.equal_range(pending.back());
            for (pending.pop_back(); link != end; ++link) {
                if (found.insert(link->second).second) pending.push_back(link->second);
            }
        }
        return found;
    }

    /// Those of `statements` that make a poll ask something else the next time round.
    Positions changers_in(const Positions& statements) const {
        std::multimap<std::string, uint32_t> writers;
        std::vector<uint32_t> pending;
        for (const uint32_t at : statements) {
            for (const std::string& name : results_of(body_[at])) writers.emplace(name, at);
            if (!only_computes(body_[at]) && body_[at].instruction.has_result()) pending.push_back(at);
        }
        const auto writers_for = [&](uint32_t at) {
            std::vector<std::string> names = inputs_of(body_[at]);
            if (tests_mbarrier(body_[at].instruction) && body_[at].instruction.operands.size() > 3)
                std::erase(names, body_[at].instruction.operands[3].name);
            std::vector<uint32_t> found;
            for (const std::string& name : names) {
                for (auto [writer, end] = writers.equal_range(name); writer != end; ++writer)
                    found.push_back(writer->second);
            }
            return found;
        };
        Positions upstream;
        while (!pending.empty()) {
            const std::vector<uint32_t> before = writers_for(pending.back());
            pending.pop_back();
            std::ranges::copy_if(before, std::back_inserter(pending),
                                 [&](uint32_t at) { return upstream.insert(at).second; });
        }
        // What is computed afresh from the same values changes nothing.
        for (bool has_shrunk = true; has_shrunk;) {
            const Positions left = upstream;
            has_shrunk = std::erase_if(upstream, [&](uint32_t at) {
                             return only_computes(body_[at]) &&
                                    std::ranges::none_of(writers_for(at),
                                                         [&](uint32_t writer) { return left.contains(writer); });
                         }) > 0;
        }
        return upstream;
    }

    void add_loop_at(uint32_t poll, const Positions& polls) {
        banned_.clear();
        if (!is_idle(poll, polls)) return;
        Positions statements = between(poll, {poll}, polls);
        // An outer loop may wait for one thing after another.
        banned_ = changers_in(statements);
        if (banned_.contains(poll)) return;
        if (!banned_.empty()) statements = between(poll, {poll}, polls);
        if (statements.empty()) return;
        const auto add_way = [&](uint32_t from, const Positions& to) {
            Positions longer = between(from, to, polls);
            longer.insert(statements.begin(), statements.end());
            if (changers_in(longer).empty()) statements = std::move(longer);
        };
        for (const uint32_t other : polls) {
            if (statements.contains(other) || !is_idle(other, polls)) continue;
            add_way(other, {poll});
            if (!between(other, {other}, polls).empty()) add_way(poll, {other});
        }
        if (statements.size() <= kLongestWaitLoop) add_loop(poll, std::move(statements));
    }

    void add_loop(uint32_t poll, Positions statements) {
        WaitLoop loop{.statements = std::move(statements)};
        for (const uint32_t at : loop.statements) {
            if (tests_mbarrier(body_[at].instruction) || reads_flag(body_[at].instruction)) loop.polls.insert(at);
            const std::vector<uint32_t> next = successors_of(at);
            if (loop.statements.contains(next.front()) != loop.statements.contains(next.back()))
                loop.exits[at] = loop.statements.contains(next.back());
        }
        if (!tests_mbarrier(body_[poll].instruction)) {
            if (!flow_) flow_.emplace(function_, std::map<std::string, ptx::Space>());
            const auto answered =
                flow_->downstream_of([&](const ptx::Statement& one) { return &one == &body_[poll]; });
            if (std::ranges::none_of(loop.exits,
                                     [&](const auto& exit) { return answered.contains(&body_[exit.first]); }))
                return;
            const auto from_driver = flow_->downstream_of(finds_grid_barrier);
            loop.mechanism = flow_->is_written_by(body_[poll].instruction.operands[1].name, from_driver)
                                 ? Mechanism::grid_barrier
                                 : Mechanism::flag;
        }
        if (loop.exits.empty()) return;
        taken_.insert(loop.statements.begin(), loop.statements.end());
        loops_.push_back(std::move(loop));
    }

    const ptx::Function& function_;
    const std::vector<ptx::Statement>& body_;
    std::optional<Dataflow> flow_;
    Positions taken_;
    Positions banned_;
    std::vector<WaitLoop> loops_;
};

}  // namespace

bool tests_mbarrier(const ptx::Instruction& instruction) {
    return instruction.opcode == ptx::Opcode::mbarrier &&
           instruction.modifiers.has_any({ptx::Modifier::test_wait, ptx::Modifier::try_wait});
}

std::vector<WaitLoop> wait_loops_in(const ptx::Function& function) { return WaitLoopFinder(function).find(); }

}  // namespace ww
