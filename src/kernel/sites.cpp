#include "kernel/sites.hpp"

#include <algorithm>
#include <functional>
#include <optional>
#include <span>

#include "kernel/synchronization.hpp"
#include "kernel/wait_loops.hpp"
#include "ptx/flow_graph.hpp"

namespace ww {
namespace {

std::optional<SiteKind> kind_of(const ptx::FlowGraph& graph, const ptx::Statement& statement) {
    if (graph.ends_thread(statement)) return statement.is_guarded() ? SiteKind::leave : SiteKind::exit;
    if (statement.is(ptx::Opcode::brx) ||
        ((statement.is(ptx::Opcode::bra) || statement.is(ptx::Opcode::ret)) && statement.is_guarded())) {
        return SiteKind::branch;
    }
    if (is_block_barrier(statement.instruction)) return SiteKind::barrier;
    if (wait_of(statement.instruction)) return SiteKind::wait;
    if (signal_of(statement.instruction)) return SiteKind::signal;
    return std::nullopt;
}

/// Of bulk copies that follow each other to one mbarrier, the last stands for all: a wait there is for every one.
bool is_followed_by_its_like(const ptx::Function& function, std::span<const uint32_t> rest) {
    const ptx::Instruction& own = function.body[rest[0]].instruction;
    const ptx::Operand* object = own.opcode == ptx::Opcode::bulk_copy ? object_of(own) : nullptr;
    for (const uint32_t at : object != nullptr ? rest.subspan(1) : rest.first(0)) {
        const ptx::Statement& next = function.body[at];
        if (next.sync() != ptx::Sync::none || std::ranges::count(results_of(next), object->name) > 0) break;
        const ptx::Operand* other = object_of(next.instruction);
        if (other == nullptr) continue;
        return other->name == object->name && other->value == object->value && !next.is_guarded() &&
               signal_of(next.instruction) == signal_of(own);
    }
    return false;
}

/// Adds what `statement` waits at or signals through.
Site with_synchronization(Site site, const ptx::Statement& statement) {
    const ptx::Instruction& instruction = statement.instruction;
    site.sync = wait_of(instruction).value_or(signal_of(instruction).value_or(Synchronization{}));
    if (const ptx::Operand* number = object_of(instruction); number != nullptr && is_block_barrier(instruction))
        site.barrier = static_cast<uint8_t>(number->value);
    return site;
}

/// The line that most of `instructions` come from. The first one often belongs to hoisted code.
Site main_line(const ptx::Function& function, std::span<const uint32_t> instructions, const FileMap& files,
               const Site& call) {
    std::map<SourceLine, uint32_t> counts;
    Site best = call;
    uint32_t most = 0;
    for (const uint32_t index : instructions) {
        const Site site = locate(function, function.body[index].location, files);
        if (!site.where.known() || ++counts[site.where] <= most) continue;
        most = counts[site.where];
        best = site;
    }
    return best;
}

}  // namespace

Site locate(const ptx::Function& function, uint32_t location, const FileMap& files) {
    Site site;
    for (; location != 0; location = function.locations[location].inlined_at) {
        const ptx::Location& frame = function.locations[location];
        const auto file = files.find(frame.file);
        if (file == files.end() || frame.line == 0) continue;
        (site.where.known() ? site.called_from : site.where) = {file->second, frame.line};
    }
    return site;
}

std::map<const ptx::Function*, Site> calls_into_libraries(const std::vector<const ptx::Function*>& functions,
                                                          const FileMap& files) {
    std::map<std::string_view, const ptx::Function*> libraries;
    for (const ptx::Function* function : functions) {
        if (!function->is_kernel && !first_line_of(*function, files).known()) libraries[function->name] = function;
    }
    std::map<const ptx::Function*, Site> calls;
    // Each callee is visited twice at most: with its first call, and when another makes that unknown.
    const std::function<void(const ptx::Function&, const Site*)> visit = [&](const ptx::Function& caller,
                                                                             const Site* outer) {
        for (const ptx::Statement& statement : caller.body) {
            if (!statement.is(ptx::Opcode::call)) continue;
            const auto callee = libraries.find(ptx::callee_of(statement.instruction).name);
            if (callee == libraries.end()) continue;
            const Site call = outer != nullptr ? *outer : locate(caller, statement.location, files);
            const auto [entry, is_new] = calls.try_emplace(callee->second, call);
            if (!is_new && (entry->second.where == call.where || !entry->second.where.known())) continue;
            if (!is_new) entry->second = {};
            visit(*callee->second, &entry->second);
        }
    };
    for (const ptx::Function* function : functions) {
        if (!libraries.contains(function->name)) visit(*function, nullptr);
    }
    return calls;
}

SourceLine first_line_of(const ptx::Function& function, const FileMap& files) {
    return locate(function, function.locations.size() > 1 ? 1 : 0, files).where;
}

bool waits_at_barrier(const ptx::Statement& statement) { return statement.sync() == ptx::Sync::block; }

bool may_regroup(const ptx::Statement& statement) {
    using enum ptx::Sync;
    const ptx::Flow flow = statement.flow();
    if (flow == ptx::Flow::jump || flow == ptx::Flow::ret || flow == ptx::Flow::exit) return true;
    const ptx::Sync sync = statement.sync();
    return sync == block || sync == block_arrive || sync == cluster || sync == sleep ||
           statement.instruction.modifiers.has_any({ptx::Modifier::sync, ptx::Modifier::aligned});
}

SiteTable::SiteTable(const ptx::Module& module, const ptx::Function& kernel, const FileMap& files)
    : functions_(module.reachable_from(kernel)), calls_(calls_into_libraries(functions_, files)) {
    for (const ptx::Function* function : functions_) add_function(*function, files);
    control_sites_ = sites_.size();
    find_shared_variables(module);
    for (const ptx::Function* function : functions_) add_memory_sites(module, *function, files);
}

bool SiteTable::records(uint32_t site, ProbeLevel level) const {
    if (site == kNone) return false;
    if (site >= control_sites_) return level >= ProbeLevel::memory;
    return level >=
           (sites_[site].waits() || sites_[site].has_object() ? ProbeLevel::barriers : ProbeLevel::branches);
}

bool SiteTable::names_shared_memory(ProbeLevel level) const {
    const auto has_mbarrier = [](const Site& site) {
        return site.has_object() && site.sync.mechanism == Mechanism::mbarrier;
    };
    return level >= (std::ranges::any_of(sites_, has_mbarrier) ? ProbeLevel::barriers : ProbeLevel::memory);
}

std::vector<Site> SiteTable::sites_for(ProbeLevel level) const {
    return {sites_.begin(),
            sites_.begin() + static_cast<ptrdiff_t>(level >= ProbeLevel::memory ? sites_.size() : control_sites_)};
}

uint32_t SiteTable::add(SiteKind kind, Site site) {
    site.kind = kind;
    sites_.push_back(site);
    return static_cast<uint32_t>(sites_.size() - 1);
}

void SiteTable::add_wait_loops(const ptx::Function& function, const FileMap& files) {
    const std::vector<WaitLoop> loops = wait_loops_in(function);
    if (loops.empty()) return;
    const std::vector<Site> places = places_in(function, files, calls_[&function]);
    std::vector<Point>& points = points_[&function];
    for (const WaitLoop& loop : loops) {
        const uint32_t site = add(SiteKind::wait, places[*loop.polls.begin()]);
        sites_.back().sync.mechanism = loop.mechanism;
        for (const uint32_t statement : loop.statements) points[statement].wait = site;
        for (const uint32_t statement : loop.polls) points[statement].polls = true;
        for (const auto& [statement, if_taken] : loop.exits) points[statement].ends_wait_if_taken = if_taken;
    }
}

void SiteTable::add_function(const ptx::Function& function, const FileMap& files) {
    const ptx::FlowGraph graph(function);
    auto& points = points_[&function];
    points.resize(function.body.size());
    add_wait_loops(function, files);
    for (uint32_t b = 0; b < graph.blocks().size(); ++b) {
        const ptx::BasicBlock& block = graph.blocks()[b];
        // The set of running lanes can change where a block starts, and where a call returns.
        const bool kernel_entry = b == 0 && function.is_kernel && block.predecessors.empty();
        bool is_new_group = !kernel_entry && !graph.is_trivial(b);
        Site latest = calls_[&function];
        for (size_t i = 0; i < block.instructions.size(); ++i) {
            const ptx::Statement& statement = function.body[block.instructions[i]];
            Point& point = points[block.instructions[i]];
            // A barrier's own event says who arrived, and when.
            const bool is_waiting = point.wait != kNone;
            if (is_new_group && !is_waiting && !(waits_at_barrier(statement) && !statement.is_guarded())) {
                point.path = add(SiteKind::path, main_line(function, std::span(block.instructions).subspan(i),
                                                           files, calls_[&function]));
            }
            if (const Site here = locate(function, statement.location, files); here.where.known()) latest = here;
            point.leaves_unless_taken = i + 1 == block.instructions.size() && graph.falls_to_exit(b);
            const auto kind = point.leaves_unless_taken ? SiteKind::leave : kind_of(graph, statement);
            if (kind && !is_followed_by_its_like(function, std::span(block.instructions).subspan(i)) &&
                (!is_waiting || kind == SiteKind::leave || kind == SiteKind::exit))
                point.own = add(*kind, with_synchronization(latest, statement));
            is_new_group = statement.is(ptx::Opcode::call);
        }
    }
}

}  // namespace ww
