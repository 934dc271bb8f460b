// The sites of the memory level.

#include <algorithm>

#include <bit>
#include "kernel/sites.hpp"

namespace ww {
namespace {

/// Accesses whose addresses differ only by a constant, with nothing between them that orders memory.
struct AccessGroup {
    struct Member {
        size_t statement = 0;
        ptx::MemoryAccess access;
    };

    ptx::Space space = ptx::Space::generic;
    std::vector<Member> members;
};

/// Global, shared or generic for an access that is recorded; nothing for one in any other space.
std::optional<ptx::Space> recorded_space(ptx::Space written, const ptx::Operand& address, const Spaces& variables) {
    const auto named = variables.find(address.name);
    const ptx::Space space = written == ptx::Space::generic && named != variables.end() ? named->second : written;
    using enum ptx::Space;
    if (space == global || space == shared || space == cluster_shared || space == generic) return space;
    return std::nullopt;
}

std::vector<AccessGroup> group_accesses(const ptx::Function& function, const Spaces& variables) {
    constexpr size_t kLargestGroup = 1024;
    constexpr int64_t kWidestGroup = 1 << 19;
    std::vector<AccessGroup> groups;
    std::map<std::tuple<std::string, std::string, bool, ptx::Space>, size_t> open;  // by base, guard and space
    for (size_t i = 0; i < function.body.size(); ++i) {
        const ptx::Statement& statement = function.body[i];
        const ptx::Instruction& instruction = statement.instruction;
        const bool stands_alone = instruction.orders_memory() || statement.sync() == ptx::Sync::mbarrier ||
                                  statement.sync() == ptx::Sync::group_wait;
        // Labels that start with $L__tmp or $L__func only mark places for the debugger.
        const bool is_target = statement.kind == ptx::Statement::Kind::label &&
                               !statement.text.starts_with("$L__tmp") && !statement.text.starts_with("$L__func");
        if (stands_alone || is_target || statement.kind == ptx::Statement::Kind::declaration ||
            may_regroup(statement) || statement.is(ptx::Opcode::call) || statement.is(ptx::Opcode::trap) ||
            statement.text == "}")
            open.clear();

        const std::optional<ptx::MemoryAccess> access = instruction.access();
        const auto space = access ? recorded_space(instruction.space, *access->address, variables) : std::nullopt;
        if (access && space) {
            const ptx::Operand& address = *access->address;
            const auto [entry, is_new] = open.try_emplace(
                {address.name, instruction.guard, instruction.guard_negated, *space}, groups.size());
            if (!is_new) {
                const auto& members = groups[entry->second].members;
                const auto apart = static_cast<int64_t>(static_cast<uint64_t>(address.value) -
                                                        static_cast<uint64_t>(members[0].access.address->value));
                if (members.size() == kLargestGroup || apart > kWidestGroup || apart < -kWidestGroup)
                    entry->second = groups.size();
            }
            if (entry->second == groups.size()) groups.push_back({*space, {}});
            groups[entry->second].members.push_back({i, *access});
        }
        if (stands_alone) open.clear();
        for (const std::string& result : results_of(statement))
            std::erase_if(open, [&](const auto& entry) {
                return std::get<0>(entry.first) == result || std::get<1>(entry.first) == result;
            });
    }
    return groups;
}

Access describe_access(const ptx::Statement& statement, const ptx::MemoryAccess& memory, const Dataflow& flow) {
    Access access{.operation = operation_of(memory.effect),
                  .bytes = static_cast<uint8_t>(memory.bytes),
                  .synchronizes = statement.instruction.orders_memory()};
    access.observes = access.synchronizes && flow.is_result_used(statement);
    if (memory.effect == ptx::Memory::store && statement.instruction.operands.size() > 1)
        access.value_axes = flow.axes_of(statement.instruction.operands[1]);
    return access;
}

}  // namespace

Spaces variables_in_memory(const ptx::Module& module, const ptx::Function& function) {
    Spaces spaces;
    for (const ptx::Variable& variable : module.variables) spaces[variable.name] = variable.space;
    for (const ptx::Statement& statement : function.body) {
        for (const ptx::Variable& variable : statement.variables) {
            if (variable.space != ptx::Space::reg) spaces[variable.name] = variable.space;
        }
    }
    return spaces;
}

Operation operation_of(ptx::Memory effect) {
    if (effect == ptx::Memory::atomic) return Operation::atomic;
    return effect == ptx::Memory::store ? Operation::store : Operation::load;
}

std::vector<Site> places_in(const ptx::Function& function, const FileMap& files, const Site& call) {
    std::vector<Site> places(function.body.size());
    for (size_t i = 0; i < places.size(); ++i) {
        places[i] = locate(function, function.body[i].location, files);
        if (!places[i].where.known()) places[i] = i > 0 ? places[i - 1] : call;
    }
    return places;
}

void SiteTable::find_shared_variables(const ptx::Module& module) {
    std::set<std::string_view> used;
    for (const ptx::Function* function : functions_) {
        for (const std::string_view name : ptx::names_used_by(*function)) used.insert(name);
    }
    for (const ptx::Variable& variable : module.variables) {
        if (variable.space == ptx::Space::shared && used.contains(variable.name)) shared_.push_back({&variable});
    }
    for (const ptx::Function* function : functions_) {
        for (const ptx::Statement& statement : function->body) {
            for (const ptx::Variable& variable : statement.variables) {
                if (variable.space == ptx::Space::shared) shared_.push_back({&variable, function, &statement});
            }
        }
    }
}

/// ptxas lays them out in order, and so knows more of their addresses than their declarations say.
std::map<std::string, uint64_t> SiteTable::shared_alignments() const {
    constexpr uint64_t kOfStart = 1024;
    constexpr uint64_t kOfDynamic = 16;
    std::map<std::string, uint64_t> alignments;
    uint64_t end = 0;
    for (const SharedVariable& shared : shared_) {
        const ptx::Variable& variable = *shared.variable;
        const uint64_t start = round_up<uint64_t>(end, variable.alignment);
        alignments[variable.name] =
            variable.is_extern ? kOfDynamic : uint64_t{1} << std::countr_zero(start | kOfStart);
        if (!variable.is_extern) end = start + variable.bytes();
    }
    return alignments;
}

void SiteTable::add_memory_sites(const ptx::Module& module, const ptx::Function& function, const FileMap& files) {
    const Spaces variables = variables_in_memory(module, function);
    const Dataflow flow(function, variables);
    const std::vector<Site> places = places_in(function, files, calls_[&function]);
    std::vector<Point>& points = points_[&function];

    // A debug build is assembled as it stands.
    if (module.target.find("debug") == std::string::npos) {
        for (const auto& [statement, merged] : merged_accesses(function, shared_alignments()))
            points[statement].merged = merged;
    }
    for (const AccessGroup& group : group_accesses(function, variables)) {
        Point& point = points[group.members[0].statement];
        point.memory = static_cast<uint32_t>(sites_.size());
        point.space = group.space;
        point.base = group.members[0].access.address->name;
        point.offset = INT64_MAX;
        for (const auto& [statement, access] : group.members)
            point.offset = std::min(point.offset, access.address->value);
        for (const auto& [statement, access] : group.members) {
            roots_[add(SiteKind::access, places[statement])] = flow.roots_of(access.address->name);
            sites_.back().access = describe_access(function.body[statement], access, flow);
            sites_.back().access.merge = points[statement].merged.merge;
            sites_.back().access.offset = static_cast<uint32_t>(access.address->value - point.offset);
        }
        sites_[point.memory].access.followers = static_cast<uint16_t>(group.members.size() - 1);
    }

    for (size_t i = 0; i < function.body.size(); ++i) {
        const ptx::Statement& statement = function.body[i];
        const ptx::Instruction& instruction = statement.instruction;
        if (statement.is(ptx::Opcode::warp_sync) && instruction.operands.size() == 1) {
            points[i].memory = add(SiteKind::warp_sync, places[i]);
        } else if (statement.is(ptx::Opcode::shfl) && instruction.operands.size() == 5 && !statement.is_guarded()) {
            points[i].memory = add(SiteKind::shuffle, places[i]);
            sites_.back().shuffle = shuffle_mode(instruction.modifiers);
            sites_.back().access = {.synchronizes = true, .observes = flow.is_result_always_used(statement)};
        } else if (const ptx::Memory memory = instruction.info().memory;
                   memory > ptx::Memory::atomic && memory <= ptx::Memory::texture && !is_unseen(instruction)) {
            add_transfer(statement, places[i], flow, points[i]);
        }
    }
}

void SiteTable::add_transfer(const ptx::Statement& statement, const Site& place, const Dataflow& flow,
                             Point& point) {
    const ptx::Instruction& instruction = statement.instruction;
    const auto add_access = [&](Operation operation, int64_t bytes, Route route, const ptx::Operand& address) {
        const uint32_t site = add(route == Route::bulk ? SiteKind::copy : SiteKind::access, place);
        sites_.back().access = {.operation = operation, .bytes = static_cast<uint8_t>(bytes), .route = route};
        if (address.kind == ptx::Operand::Kind::address) roots_[site] = flow.roots_of(address.name);
    };
    const std::vector<ptx::Operand>& operands = instruction.operands;
    point.memory = static_cast<uint32_t>(sites_.size());
    if (statement.is(ptx::Opcode::copy)) {
        add_access(Operation::load, operands[2].value, Route::async_copy, operands[1]);
        add_access(Operation::store, operands[2].value, Route::async_copy, operands[0]);
    } else if (statement.is(ptx::Opcode::bulk_copy)) {
        const bool loads = instruction.loads_in_bulk();
        const Operation write = instruction.has(ptx::Modifier::reducing) ? Operation::atomic : Operation::store;
        add_access(loads ? Operation::load : write, 0, Route::bulk, operands[loads ? 1 : 0]);
    } else if (statement.is(ptx::Opcode::tex)) {
        // The size of a texel is the texture's, which the launch tells.
        add_access(Operation::load, sizeof(float), Route::texture, operands[1]);
    } else {
        const bool loads = instruction.has_result();
        const std::vector<ptx::Piece> pieces = ptx::pieces_of(instruction);
        if (statement.is(ptx::Opcode::wmma_load) || statement.is(ptx::Opcode::wmma_store))
            tiles_[point.memory] = {pieces, instruction.type().bits};
        for (const ptx::Piece& piece : pieces) {
            add_access(loads ? Operation::load : Operation::store, piece.bytes,
                       piece.is_rows ? Route::matrix : Route::fragment, operands[loads ? 1 : 0]);
        }
    }
}

bool is_unseen(const ptx::Instruction& instruction) {
    const std::vector<ptx::Operand>& operands = instruction.operands;
    switch (instruction.info().memory) {
        case ptx::Memory::copy:
            return operands.size() < 3 ||
                   (operands[2].value != 4 && operands[2].value != 8 && operands[2].value != 16);
        case ptx::Memory::bulk:
            if (!instruction.has(ptx::Modifier::by_tensor_map)) return operands.size() < 3;
            return operands.size() < 2 || instruction.spelling.find("im2col") != std::string::npos ||
                   instruction.spelling.find("tile::") != std::string::npos ||
                   operands[instruction.loads_in_bulk() ? 1 : 0].items.size() != 1;
        case ptx::Memory::matrix: return operands.size() < 2 || !ptx::fragment_of(instruction);
        case ptx::Memory::texture:
            // Only tex1Dfetch is sure to read memory whose layout is known.
            return instruction.opcode != ptx::Opcode::tex || !instruction.has(ptx::Modifier::one_d) ||
                   instruction.types.size() != 2 || instruction.types[1].is_float() || operands.size() != 2 ||
                   operands[1].items.size() != 1 || !operands[1].name.starts_with('%');
        case ptx::Memory::opaque: return true;
        default: return false;
    }
}

const ptx::Operand* source_limit_of(const ptx::Instruction& copy) {
    return copy.operands.size() > (copy.has(ptx::Modifier::cache_hint) ? 4U : 3U) ? &copy.operands[3] : nullptr;
}

bool is_predicate(const ptx::Function& function, const ptx::Statement& user, const ptx::Operand& operand) {
    const std::string stem = operand.name.substr(0, operand.name.find_last_not_of("0123456789") + 1);
    for (uint32_t scope = user.scope; !operand.name.empty(); scope = function.parent_scope[scope]) {
        for (const ptx::Statement& statement : function.body) {
            if (statement.scope != scope) continue;
            for (const ptx::Variable& variable : statement.variables) {
                if (variable.name == (variable.range > 0 ? stem : operand.name)) return variable.type == "pred";
            }
        }
        if (scope == 0) break;
    }
    return false;
}

ShuffleMode shuffle_mode(const ptx::Modifiers& modifiers) {
    if (modifiers.has(ptx::Modifier::up)) return ShuffleMode::up;
    if (modifiers.has(ptx::Modifier::down)) return ShuffleMode::down;
    return modifiers.has(ptx::Modifier::bfly) ? ShuffleMode::butterfly : ShuffleMode::index;
}

}  // namespace ww
