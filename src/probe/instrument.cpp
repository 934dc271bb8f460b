#include "probe/instrument.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "capture/note.hpp"
#include "kernel/synchronization.hpp"
#include "kernel/uniformity.hpp"
#include "probe/snippets.hpp"
#include "ptx/lexer.hpp"

namespace ww::probe {
namespace {

class FunctionProber {
public:
    FunctionProber(const ptx::Function& function, const SiteTable& sites, ProbeLevel level, Snippets snippets)
        : function_(function), sites_(sites), level_(level), snippets_(std::move(snippets)) {}

    std::vector<ptx::Statement> probed_body() {
        // In a called function that records nothing, ptxas drops the unused prologue.
        add(function_.is_kernel ? snippets_.kernel_entry() : snippets_.function_entry());
        if (function_.is_kernel) add_shared_addresses(nullptr);
        for (size_t i = 0; i < function_.body.size(); ++i) {
            const SiteTable::Point point = sites_.at(function_, i);
            const ptx::Statement& statement = function_.body[i];

            if (statement.kind == ptx::Statement::Kind::label) snippets_.forget_lanes();
            if (sites_.records(point.path, level_)) add(snippets_.path(point.path, event_follows(i)));
            if (sites_.records(point.memory, level_)) add(memory_probe(statement, point));
            if (sites_.records(point.wait, level_)) add_polling(statement, point);
            point.leaves_unless_taken ? add_inverted_leave(statement, point) : add_probed(statement, point);
            if (may_regroup(statement)) snippets_.forget_lanes();
            if (statement.kind == ptx::Statement::Kind::declaration) add_shared_addresses(&statement);
        }

        return std::move(body_);
    }

private:
    void add(std::string text) { body_.push_back({.text = std::move(text)}); }

    /// Whether the lanes that run statement `first` are sure to go on together to a branch or a barrier.
    bool event_follows(size_t first) const {
        for (size_t i = first; i < function_.body.size(); ++i) {
            const ptx::Statement& statement = function_.body[i];
            if (sites_.at(function_, i).wait != SiteTable::kNone) break;
            if (const uint32_t site = sites_.at(function_, i).own; site != SiteTable::kNone) {
                return sites_.sites()[site].is_branch() || (waits_at_barrier(statement) && !statement.is_guarded());
            }
            if (may_regroup(statement) || statement.is(ptx::Opcode::call) || statement.is(ptx::Opcode::trap) ||
                statement.kind == ptx::Statement::Kind::label)
                break;
        }
        return false;
    }

    /// ptxas decides where shared variables lie, so the kernel has to say. `declaration` is null for the module's.
    void add_shared_addresses(const ptx::Statement* declaration) {
        const auto& variables = sites_.shared_variables();
        if (!names_shared_memory_) return;
        for (size_t i = 0; i < std::min(variables.size(), kMaxSharedVariables); ++i) {
            if (variables[i].statement == declaration)
                add(snippets_.shared_address(i, variables[i].variable->name));
        }
    }

    std::string memory_probe(const ptx::Statement& statement, const SiteTable::Point& point) {
        const ptx::Instruction& instruction = statement.instruction;
        const Site& site = sites_.sites()[point.memory];
        if (site.kind == SiteKind::warp_sync) return snippets_.warp_sync(point.memory, instruction);
        if (site.kind == SiteKind::shuffle) return snippets_.shuffle(point.memory, instruction);

        if (site.kind == SiteKind::copy) return snippets_.bulk_copy(point.memory, instruction);
        if (sites_.tiles().contains(point.memory)) return snippets_.tile(point.memory, instruction);
        switch (site.access.route) {
            case Route::matrix: return snippets_.matrix_rows(point.memory, instruction);
            case Route::texture: return snippets_.texel(point.memory, instruction);
            case Route::async_copy: {
                const ptx::Operand* limit = source_limit_of(instruction);
                return snippets_.copy(point.memory, instruction,
                                      limit != nullptr && is_predicate(function_, statement, *limit));
            }
            default:
                // A poll is recorded the first time that it is asked.
                return snippets_.access(point.memory, {point.space, point.base, point.offset}, instruction,
                                        point.polls ? "and.pred %ww_in, %ww_in, !%ww_waiting;\n" : "");
        }
    }

    void add_polling(const ptx::Statement& statement, const SiteTable::Point& point) {
        if (point.polls) add(snippets_.poll(statement.instruction));
        if (const std::optional<bool> if_taken = point.ends_wait_if_taken)
            add(snippets_.end_of_polling(point.wait, statement.instruction.condition(*if_taken)));
    }

    void add_inverted_leave(const ptx::Statement& jump, const SiteTable::Point& point) {
        const std::string condition = jump.instruction.condition(false);
        add(fmt::format("{}@{} exit;\nbra.uni {};",
                        snippets_.leave(point.own, condition, point.wait != SiteTable::kNone), condition,
                        jump.instruction.operands[0].name));
    }

    void add_probed(const ptx::Statement& statement, const SiteTable::Point& point) {
        const std::string condition = statement.instruction.condition();
        if (const uint32_t site = point.own; site != SiteTable::kNone) {
            const bool is_recorded = sites_.records(site, level_);
            switch (sites_.sites()[site].kind) {
                // Lanes bound for the kernel's end exit on the spot, as ptxas has them do in the plain kernel.
                // Were they sent on to a shared probe, they might wait there for the others.
                case SiteKind::exit: return add(snippets_.exit(site) + "exit;");
                case SiteKind::leave:
                    return add(snippets_.leave(site, condition, point.wait != SiteTable::kNone) + "@" + condition +
                               " exit;");
                case SiteKind::barrier:
                    return add(is_recorded ? snippets_.barrier(site, statement) : statement.text);
                case SiteKind::wait: return add(is_recorded ? snippets_.wait(site, statement) : statement.text);
                case SiteKind::signal: return add(is_recorded ? signal_probe(statement, site) : statement.text);
                default:
                    if (is_recorded) add(branch_probe(statement, site));
            }
        }
        const bool crosses =
            sites_.functions().size() > 1 && (statement.is(ptx::Opcode::call) || statement.is(ptx::Opcode::ret));
        if (crosses) add(snippets_.save_cursor());
        body_.push_back(statement);
        if (crosses && statement.is(ptx::Opcode::call)) add(snippets_.restore_cursor());
    }

    std::string signal_probe(const ptx::Statement& statement, uint32_t site) {
        if (!varying_) varying_ = varying_registers(function_);
        const ptx::Operand* object = object_of(statement.instruction);
        return snippets_.signal(site, statement,
                                (object != nullptr && varying_->contains(object->name)) ||
                                    varying_->contains(count_of(statement.instruction).name));
    }

    std::string branch_probe(const ptx::Statement& statement, uint32_t site) {
        if (statement.is_guarded()) return snippets_.branch(site, statement.instruction.condition());
        const ptx::Operand& index = statement.instruction.operands[0];
        return snippets_.indexed_branch(site, index.name.empty() ? std::to_string(index.value) : index.name);
    }

    const ptx::Function& function_;
    const SiteTable& sites_;
    ProbeLevel level_;
    bool names_shared_memory_ = sites_.names_shared_memory(level_);
    Snippets snippets_;
    std::optional<std::set<std::string>> varying_;
    std::vector<ptx::Statement> body_;
};

/// `text` with each source or address that is a key of `names` replaced by its value.
std::string renamed(std::string_view text, const std::map<std::string_view, std::string>& names) {
    std::string result;
    size_t copied = 0;
    for (ptx::Lexer lexer(text); lexer.peek().kind != ptx::Token::Kind::end;) {
        const ptx::Token before = lexer.take();
        const std::string_view word = lexer.peek().text;
        const auto name = names.find(word);
        if (name == names.end() || !(before.is(",") || before.is("["))) continue;
        const auto start = static_cast<size_t>(word.data() - text.data());
        result.append(text.substr(copied, start - copied)).append(name->second);
        copied = start + word.size();
    }
    return result.append(text.substr(copied));
}

/// Has `body` use registers that hold the addresses in place of the variables. They need names of their own: in a
/// debug build, one that hides a variable crashes the driver's compiler.
void pin_variables(std::vector<ptx::Statement>& body, const std::vector<std::string_view>& used,
                   const std::map<std::string, uint64_t>& pinned) {
    std::map<std::string_view, std::string> registers;
    std::string code;
    for (const auto& [name, address] : pinned) {
        if (std::ranges::find(used, name) == used.end()) continue;
        const std::string holder = fmt::format("%ww_variable{}", registers.size());
        code += fmt::format(".reg .b64 {0};\nmov.u64 {0}, {1:#x};\n", holder, address);
        registers[name] = holder;
    }
    if (registers.empty()) return;
    for (ptx::Statement& statement : body) statement.text = renamed(statement.text, registers);
    body.insert(body.begin(), {.text = code});
}

/// Constant memory is the cheapest to read, but a module has only so much, and its own variables may fill it.
ptx::Space space_for_config(const ptx::Module& module) {
    constexpr uint64_t kConstantBytes = 64 << 10;
    uint64_t needed = sizeof(Config) + alignof(Config);
    for (const ptx::Variable& variable : module.variables) {
        if (variable.space == ptx::Space::constant) needed += variable.bytes() + variable.alignment;
    }
    return needed <= kConstantBytes ? ptx::Space::constant : ptx::Space::global;
}

void cap_registers(ptx::Function& kernel, uint32_t most) {
    if (const auto own = kernel.directives.find(".maxnreg");
        own != kernel.directives.end() && !own->second.empty()) {
        most = std::min(most, own->second[0]);
    }
    // Launch bounds would override the cap. The launch is known to be within them.
    for (const std::string_view bound : {".maxnreg", ".maxntid", ".reqntid", ".minnctapersm"}) {
        for (size_t at = kernel.header.find(bound); at != std::string::npos; at = kernel.header.find(bound, at))
            kernel.header.erase(at, kernel.header.find_first_not_of("0123456789, \t\r\n", at + bound.size()) - at);
    }
    kernel.header += fmt::format("\n.maxnreg {}", most);
}

void add_parameter(ptx::Function& kernel, const std::string& declaration) {
    const size_t name_end =
        kernel.header.find(kernel.name, kernel.header.find(".entry") + sizeof ".entry") + kernel.name.size();
    const size_t list_end = kernel.header.find(')', name_end);
    if (list_end == std::string::npos) {
        kernel.header.insert(name_end, "(" + declaration + ")");
    } else {
        kernel.header.insert(list_end, (kernel.parameters.empty() ? "" : ",\n") + declaration);
    }
}

}  // namespace

ptx::Module instrument(const ptx::Module& module, const SiteTable& sites, const Layout& layout,
                       std::optional<uint32_t> max_registers,
                       const std::map<std::string, uint64_t>& pinned_variables) {
    if (const size_t count = sites.sites_for(layout.level).size();
        layout.level != ProbeLevel::schedule && count > kMaxSites) {
        fail(note("probe.too-many-sites", count, kMaxSites));
    }
    Snippets::Setting setting{space_for_config(module),
                              layout.shape.has_clusters() && module.architecture >= kFirstWithClusters};
    for (const SiteTable::SharedVariable& shared : sites.shared_variables())
        setting.shared_names.insert(shared.variable->name);
    const Snippets snippets(layout, std::move(setting));
    ptx::Module probed = module;
    // activemask came with PTX ISA 6.2.
    probed.version = std::max(probed.version, 63U);
    for (const ptx::Function* function : sites.functions()) {
        ptx::Function& copy = probed.functions[static_cast<size_t>(function - module.functions.data())];
        // Only the kernel itself can read its parameters.
        if (copy.is_kernel || !layout.is_open) {
            copy.body = FunctionProber(*function, sites, layout.level, snippets).probed_body();
        } else if (std::ranges::any_of(copy.body,
                                       [](const ptx::Statement& one) { return one.is(ptx::Opcode::exit); })) {
            fail(note("skipped.exit-in-call"));
        }
        if (copy.is_kernel && layout.is_open) add_parameter(copy, snippets.config_declaration());
        pin_variables(copy.body, ptx::names_used_by(*function), pinned_variables);
        if (copy.is_kernel && max_registers) cap_registers(copy, *max_registers);
    }
    // Another kernel that called a probed function would run its probes without their prologue.
    std::erase_if(probed.items, [&](const ptx::Module::Item& item) {
        return item.function && module.functions[*item.function].is_kernel &&
               &module.functions[*item.function] != sites.functions().front();
    });
    const auto first_function =
        std::ranges::find_if(probed.items, [](const auto& item) { return item.function.has_value(); });
    if (!layout.is_open) probed.items.insert(first_function, {.text = snippets.config_declaration()});
    return probed;
}

}  // namespace ww::probe
