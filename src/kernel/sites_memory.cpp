// The sites of the memory level.

#include <algorithm>

#include "kernel/sites.hpp"

namespace ww {
namespace {

using Spaces = std::map<std::string, ptx::Space>;

/// Accesses whose addresses differ only by a constant, with nothing between them that orders memory.
struct AccessGroup {
    ptx::Space space = ptx::Space::generic;
    std::vector<size_t> statements;
};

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

uint8_t bytes_per_lane(const ptx::Instruction& instruction) {
    uint32_t bytes = 0;
    for (const std::string& modifier : instruction.modifiers) bytes = std::max(bytes, ptx::type_bytes(modifier));
    bytes *= instruction.has("v2") ? 2 : (instruction.has("v4") ? 4 : (instruction.has("v8") ? 8 : 1));
    return static_cast<uint8_t>(bytes <= 32 ? bytes : 0);
}

/// Global, shared or generic for an access that is recorded; nothing for any other statement.
std::optional<ptx::Space> recorded_space(const ptx::Statement& statement, const Spaces& variables) {
    const ptx::Instruction& instruction = statement.instruction;
    const bool is_access = statement.is("ld") || statement.is("ldu") || statement.is("st") ||
                           statement.is("atom") || statement.is("red");
    const ptx::Operand* address = address_of(instruction);
    if (!is_access || address == nullptr || bytes_per_lane(instruction) == 0) return std::nullopt;
    for (const std::string& modifier : instruction.modifiers) {
        if (modifier.starts_with("param") || modifier == "local" || modifier == "const" || modifier == "async" ||
            modifier == "shared::cluster")
            return std::nullopt;
    }
    if (instruction.has("global")) return ptx::Space::global;
    if (instruction.has("shared") || instruction.has("shared::cta")) return ptx::Space::shared;
    const auto named = variables.find(address->name);
    if (named == variables.end()) return ptx::Space::generic;
    return named->second == ptx::Space::global || named->second == ptx::Space::shared ? std::optional(named->second)
                                                                                      : std::nullopt;
}

bool synchronizes(const ptx::Statement& statement) {
    const ptx::Instruction& instruction = statement.instruction;
    return statement.is("atom") || statement.is("red") || instruction.has("relaxed") ||
           instruction.has("acquire") || instruction.has("release");
}

std::vector<AccessGroup> group_accesses(const ptx::Function& function, const Spaces& variables) {
    constexpr size_t kLargestGroup = 1024;
    constexpr int64_t kWidestGroup = 1 << 19;
    std::vector<AccessGroup> groups;
    std::map<std::tuple<std::string, std::string, bool, ptx::Space>, size_t> open;  // by base, guard and space
    for (size_t i = 0; i < function.body.size(); ++i) {
        const ptx::Statement& statement = function.body[i];
        const ptx::Instruction& instruction = statement.instruction;
        const bool stands_alone = synchronizes(statement);
        // Labels that start with $L__tmp or $L__func only mark places for the debugger.
        const bool is_target = statement.kind == ptx::Statement::Kind::label &&
                               !statement.text.starts_with("$L__tmp") && !statement.text.starts_with("$L__func");
        if (stands_alone || is_target || statement.kind == ptx::Statement::Kind::declaration ||
            may_regroup(statement) || statement.is("call") || statement.is("trap") || statement.text == "}")
            open.clear();

        if (const auto space = recorded_space(statement, variables)) {
            const ptx::Operand& address = *address_of(instruction);
            const auto [entry, is_new] = open.try_emplace(
                {address.name, instruction.guard, instruction.guard_negated, *space}, groups.size());
            if (!is_new) {
                const std::vector<size_t>& members = groups[entry->second].statements;
                const auto apart = static_cast<int64_t>(
                    static_cast<uint64_t>(address.value) -
                    static_cast<uint64_t>(address_of(function.body[members[0]].instruction)->value));
                if (members.size() == kLargestGroup || apart > kWidestGroup || apart < -kWidestGroup)
                    entry->second = groups.size();
            }
            if (entry->second == groups.size()) groups.push_back({*space, {}});
            groups[entry->second].statements.push_back(i);
        }
        if (stands_alone) open.clear();
        for (const std::string& result : results_of(statement))
            std::erase_if(open, [&](const auto& entry) {
                return std::get<0>(entry.first) == result || std::get<1>(entry.first) == result;
            });
    }
    return groups;
}

Access describe_access(const ptx::Statement& statement, const Dataflow& flow) {
    const bool is_atomic = statement.is("atom") || statement.is("red");
    Access access{
        .operation = is_atomic ? Operation::atomic : (statement.is("st") ? Operation::store : Operation::load),
        .bytes = bytes_per_lane(statement.instruction),
        .synchronizes = synchronizes(statement)};
    access.observes = access.synchronizes && flow.is_result_used(statement);
    if (statement.is("st") && statement.instruction.operands.size() > 1)
        access.value_axes = flow.axes_of(statement.instruction.operands[1]);
    return access;
}

/// The place of each statement, or of the latest before it that has one.
std::vector<Site> places_in(const ptx::Function& function, const FileMap& files) {
    std::vector<Site> places(function.body.size());
    for (size_t i = 0; i < places.size(); ++i) {
        places[i] = locate(function, function.body[i].location, files);
        if (i > 0 && !places[i].where.known()) places[i] = places[i - 1];
    }
    return places;
}

}  // namespace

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

void SiteTable::add_memory_sites(const ptx::Module& module, const ptx::Function& function, const FileMap& files) {
    const Spaces variables = variables_in_memory(module, function);
    const Dataflow flow(function, variables);
    const std::vector<Site> places = places_in(function, files);
    std::vector<Point>& points = points_[&function];

    for (const AccessGroup& group : group_accesses(function, variables)) {
        const auto address = [&](size_t statement) { return address_of(function.body[statement].instruction); };
        Point& point = points[group.statements[0]];
        point.memory = static_cast<uint32_t>(sites_.size());
        point.space = group.space;
        point.offset = INT64_MAX;
        for (const size_t statement : group.statements)
            point.offset = std::min(point.offset, address(statement)->value);
        for (const size_t statement : group.statements) {
            roots_[add(SiteKind::access, places[statement])] = flow.roots_of(address(statement)->name);
            sites_.back().access = describe_access(function.body[statement], flow);
            sites_.back().access.offset = static_cast<uint32_t>(address(statement)->value - point.offset);
        }
        sites_[point.memory].access.followers = static_cast<uint16_t>(group.statements.size() - 1);
    }

    for (size_t i = 0; i < function.body.size(); ++i) {
        const ptx::Statement& statement = function.body[i];
        const ptx::Instruction& instruction = statement.instruction;
        if (statement.is("bar") && instruction.has("warp") && instruction.operands.size() == 1) {
            points[i].memory = add(SiteKind::warp_sync, places[i]);
        } else if (statement.is("shfl") && instruction.operands.size() == 5 && !statement.is_guarded() &&
                   flow.is_result_always_used(statement)) {
            points[i].memory = add(SiteKind::shuffle, places[i]);
            sites_.back().shuffle =
                instruction.has("up")
                    ? ShuffleMode::up
                    : (instruction.has("down")
                           ? ShuffleMode::down
                           : (instruction.has("bfly") ? ShuffleMode::butterfly : ShuffleMode::index));
        }
    }
}

}  // namespace ww
