// The rules here were found by disassembling what ptxas 13.0 makes for sm_90.
#include "kernel/merges.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "kernel/register_facts.hpp"
#include "ptx/flow_graph.hpp"

namespace ww {
namespace {

constexpr int64_t kWidestAccess = 16;
constexpr int64_t kMostElements = 4;
/// ptxas unrolls a loop wholly if that makes no more instructions than this.
constexpr int64_t kLongestUnrolled = 600;

/// One execution of a statement, so many bytes from its root.
struct Piece {
    size_t statement = 0;
    int64_t position = 0;
    int64_t bytes = 0;
};

int64_t position_in(int64_t position, int64_t width) { return position & (width - 1); }

bool can_merge(const ptx::Statement& statement) {
    const ptx::Instruction& instruction = statement.instruction;
    const auto access = instruction.access();
    return access && instruction.space == ptx::Space::shared && !statement.is_guarded() && access->bytes > 1 &&
           !instruction.orders_memory() && !instruction.has(ptx::Modifier::volatile_);
}

/// Nothing is merged across these. An exact division calls a function.
bool parts_all(const ptx::Statement& statement) {
    using enum ptx::Sync;
    const ptx::Instruction& instruction = statement.instruction;
    const ptx::OpcodeInfo& info = instruction.info();
    const bool may_call = (info.cost == ptx::CostClass::divide || info.cost == ptx::CostClass::root) &&
                          instruction.has(ptx::Modifier::rn);
    return may_call || statement.is(ptx::Opcode::call) || statement.is(ptx::Opcode::warp_sync) ||
           (info.sync != none && info.sync != warp);
}

class MergeFinder {
public:
    MergeFinder(const ptx::Function& function, const std::map<std::string, uint64_t>& alignments)
        : function_(function), facts_(function, alignments) {}

    std::map<size_t, MergedAccess> find() {
        const ptx::FlowGraph graph(function_);
        for (uint32_t number = 0; number < graph.blocks().size(); ++number) {
            const ptx::BasicBlock& block = graph.blocks()[number];
            const bool loops = std::ranges::count(block.successors, number) > 0;
            go_through(block, loops ? unrolled_rounds(block) : 1);
        }
        return std::move(found_);
    }

private:
    /// What becomes of a statement in each round.
    struct Outcome {
        std::set<std::pair<uint8_t, uint8_t>> merges;
        uint32_t requests = 0;
    };

    int64_t unrolled_rounds(const ptx::BasicBlock& block) const {
        const uint32_t first = block.instructions.front();
        for (uint32_t at = first; at > 0 && function_.body[at - 1].kind != ptx::Statement::Kind::instruction;
             --at) {
            if (function_.body[at - 1].text.find("nounroll") != std::string::npos) return 1;
        }
        const int64_t rounds = facts_.rounds_of(block).value_or(1);
        return rounds <= kLongestUnrolled / std::ssize(block.instructions) ? rounds : 1;
    }

    void go_through(const ptx::BasicBlock& block, int64_t rounds) {
        std::map<std::string, int64_t> advances;
        for (int64_t round = 0; round < rounds; ++round) {
            for (const uint32_t at : block.instructions) {
                const ptx::Statement& statement = function_.body[at];
                if (parts_all(statement)) close_if([](const Key& /*key*/) { return true; });
                take(at, block, rounds > 1 ? &advances : nullptr);
                for (const std::string& result : results_of(statement)) {
                    if (const auto step = rounds > 1 ? facts_.induction_of(result, block) : std::nullopt) {
                        advances[result] += step->step;
                    } else {
                        close_if([&](const Key& key) { return key.root == result; });
                    }
                }
            }
        }
        close_if([](const Key& /*key*/) { return true; });
        const auto outcomes = std::exchange(outcomes_, {});
        const auto is_uneven = [](const auto& entry) { return entry.second.merges.size() > 1; };
        if (std::ranges::any_of(outcomes, is_uneven)) return go_through(block, 1);
        for (const auto& [statement, outcome] : outcomes) {
            const auto [bytes, lead] = *outcome.merges.begin();
            if (bytes != 0)
                found_[statement] = {{bytes, lead},
                                     static_cast<float>(outcome.requests) / static_cast<float>(rounds)};
        }
    }

    struct Key {
        bool is_load = false;
        std::string root;
        std::string counter;  ///< the register that an unrolled loop advances from `root`

        auto operator<=>(const Key&) const = default;
    };

    void take(uint32_t at, const ptx::BasicBlock& block, std::map<std::string, int64_t>* advances) {
        const ptx::Statement& statement = function_.body[at];
        const ptx::Instruction& instruction = statement.instruction;
        const ptx::Memory effect = instruction.info().memory;
        const ptx::Space space = instruction.space;
        if (effect == ptx::Memory::none || (space != ptx::Space::shared && space != ptx::Space::generic)) return;
        const bool is_load = effect == ptx::Memory::load;
        // Even one to another array keeps those of the other kind apart.
        close_if([&](const Key& key) { return key.is_load != is_load || effect > ptx::Memory::store; });
        if (!can_merge(statement)) return;
        const ptx::MemoryAccess access = instruction.access().value_or(ptx::MemoryAccess{});
        const std::string& base = access.address->name;
        const auto induction = advances != nullptr ? facts_.induction_of(base, block) : std::nullopt;
        const RegisterFacts::Sum sum = induction ? induction->start : facts_.sum_of(base);
        const auto position = static_cast<int32_t>(static_cast<uint32_t>(sum.constant) +
                                                   static_cast<uint32_t>(access.address->value) +
                                                   static_cast<uint32_t>(induction ? (*advances)[base] : 0));
        open_[{is_load, sum.root, induction ? base : ""}].push_back({at, position, access.bytes});
    }

    void close_if(const auto& is_due) {
        for (auto group = open_.begin(); group != open_.end();) {
            if (!is_due(group->first)) {
                ++group;
                continue;
            }
            const auto alignment = static_cast<int64_t>(facts_.alignment_of(group->first.root));
            settle(group->second, std::min(alignment, kWidestAccess), group->first.is_load);
            group = open_.erase(group);
        }
    }

    void settle(const std::vector<Piece>& pieces, int64_t width, bool is_load) {
        std::map<int64_t, std::vector<Piece>> chunks;
        for (const Piece& piece : pieces)
            chunks[piece.position - position_in(piece.position, width)].push_back(piece);
        for (const auto& [start, members] : chunks) {
            std::map<int64_t, int64_t> sizes;
            for (const Piece& piece : members) sizes[piece.position - start] = piece.bytes;
            int64_t covered = 0;
            for (const auto& [position, bytes] : sizes) covered += bytes;
            const int64_t smallest = std::ranges::min(members, {}, &Piece::bytes).bytes;
            // A load may bring a fourth word that nobody wants.
            const bool merges = sizes.size() > 1 && width <= kMostElements * smallest &&
                                (covered == width || (is_load && 4 * covered == 3 * width));
            if (!merges && sizes.size() > 1 && width > 2 * smallest) {
                settle(members, width / 2, is_load);
                continue;
            }
            const int64_t lead = sizes.begin()->first;
            for (const Piece& piece : members) {
                Outcome& outcome = outcomes_[piece.statement];
                outcome.merges.emplace(merges ? width : 0, merges ? lead : 0);
                outcome.requests += piece.position - start == lead ? 1 : 0;
            }
        }
    }

    const ptx::Function& function_;
    RegisterFacts facts_;
    std::map<Key, std::vector<Piece>> open_;
    std::map<size_t, Outcome> outcomes_;
    std::map<size_t, MergedAccess> found_;
};

}  // namespace

std::map<size_t, MergedAccess> merged_accesses(const ptx::Function& function,
                                               const std::map<std::string, uint64_t>& alignments) {
    if (std::ranges::none_of(function.body, can_merge)) return {};
    return MergeFinder(function, alignments).find();
}

}  // namespace ww
