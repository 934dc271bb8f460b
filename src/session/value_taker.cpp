#include "session/value_taker.hpp"

#include <algorithm>
#include <utility>

#include "base/log.hpp"
#include "capture/note.hpp"
#include "compile/demangle.hpp"

namespace ww::session {
namespace {

using replay::Effort;

// Instructions are counted, and not seconds, so that a capture is the same on every machine. A core runs a few
// million a second while it records values.

/// For one launch under "auto".
constexpr Effort kUsualBudget{1'500'000, 48 << 20};
constexpr uint64_t kUsualBlockInstructions = 4'000'000;
/// For blocks that the user has named.
constexpr Effort kInsistentBudget{400'000'000, 192 << 20};
constexpr uint64_t kInsistentBlockInstructions = 200'000'000;
/// A program's launches may take this many times one launch's budget. After that, only a kernel that has had none
/// gets values, for one block, and after twice as much none does.
constexpr uint64_t kProgramShare = 2;

bool is_spent(Effort spent, Effort budget, uint64_t times) {
    return spent.instructions >= budget.instructions * times || spent.bytes >= budget.bytes * times;
}

Message cause_of(const Message& failure) {
    if (failure.id().starts_with("values.")) return failure;
    // That one ends by offering a GPU, which gives no values either.
    if (failure.id() == "sim.unsupported") return note("values.unsupported", failure["instruction"]);
    return note("values.cannot-replay", failure);
}

const ptx::Function* twin_of(const ptx::Function& kernel, const ptx::Module& module) {
    const std::string wanted = compile::stable_symbol(kernel.name);
    for (const ptx::Function* candidate : module.kernels()) {
        if (compile::stable_symbol(candidate->name) == wanted) return candidate;
    }
    return nullptr;
}

}  // namespace

std::optional<ValueTaker::Build> ValueTaker::debug_build_for(const Kernel& kernel) {
    if (!debug_) debug_ = terms_.debug_build ? terms_.debug_build() : DebugBuild{};
    for (size_t unit = 0; unit < debug_->units.size(); ++unit) {
        if (!units_.contains(unit)) {
            ptx::Module module = ptx::parse(std::exchange(debug_->units[unit], {}));
            FileMap files = map_files(module, terms_.sources);
            units_.try_emplace(unit, std::move(module), std::move(files), terms_.sources);
        }
        const replay::Code& code = units_.at(unit);
        const ptx::Function* twin = twin_of(*kernel.code, code.module());
        // Two files may each have a static kernel of the same name.
        if (twin != nullptr && (debug_->units.size() == 1 || first_line_of(*twin, code.files()).file ==
                                                                 first_line_of(*kernel.code, kernel.files).file))
            return Build{code, *twin, {}};
    }
    return std::nullopt;
}

ValueTaker::Build ValueTaker::twin_for(const Call& call) {
    auto& [description, code] = twins_[&call.kernel];
    if (!code) {
        description = call.description;
        ptx::Module module = ptx::parse(description->twin.ptx);
        FileMap files;
        for (const auto& [number, path] : module.files) {
            for (const auto& [own, source] : call.kernel.files) {
                if (Path(call.kernel.module->files.at(own)).lexically_normal() == Path(path).lexically_normal())
                    files[number] = source;
            }
        }
        code =
            std::make_unique<replay::Code>(std::move(module), std::move(files), terms_.sources, &description->twin);
    }
    return {*code, *code->module().find(description->twin.kernel), {}};
}

ValueTaker::Build ValueTaker::build_for(const Call& call) {
    const Kernel& kernel = call.kernel;
    if (call.description && !call.description->twin.ptx.empty()) return twin_for(call);
    if (std::optional<Build> build = debug_build_for(kernel)) return *build;
    const replay::Code& code =
        plain_modules_.try_emplace(kernel.module, *kernel.module, kernel.files, terms_.sources).first->second;
    if (call.description && !call.description->why_no_twin.empty())
        return {code, *code.module().find(kernel.code->name),
                note("values.no-debug-build", call.description->why_no_twin)};
    const bool lacks_it = debug_ && !debug_->units.empty();
    return {code, *code.module().find(kernel.code->name),
            lacks_it ? note("values.not-in-debug-build") : debug_.value_or(DebugBuild{}).problem};
}

std::vector<Allocation> ValueTaker::memory_for(const Call& call, const ptx::Module& module) {
    std::map<std::string, std::string> names;
    for (const ptx::Variable& variable : module.variables)
        names[compile::stable_symbol(variable.name)] = variable.name;
    std::vector<Allocation> memory = backend_.reachable_memory(call);
    for (Allocation& allocation : memory) {
        if (!allocation.name.empty()) allocation.name = names[compile::stable_symbol(allocation.name)];
    }
    return memory;
}

Effort ValueTaker::budget_for(const Call& call) {
    const bool is_named = !call.job.values.blocks.empty();
    const Effort budget = is_named ? kInsistentBudget : kUsualBudget;
    const bool is_new = seen_.insert(&call.kernel).second;
    if (!is_spent(spent_, budget, is_named ? 1 : kProgramShare)) return budget;
    if (!is_new || is_spent(spent_, budget, 2 * kProgramShare)) fail(note("values.spent"));
    return {};
}

bool ValueTaker::copy_inputs(const std::vector<Allocation>& memory) {
    constexpr uint64_t kMostCopied = 4 << 20;
    uint64_t bytes = 0;
    for (const Allocation& allocation : memory) bytes += allocation.bytes;
    if (bytes > kMostCopied) return false;
    for (const Allocation& allocation : memory) {
        if (allocation.bytes > 0)
            backend_.download(allocation.base, inputs_[allocation.base] = Bytes(allocation.bytes));
    }
    return true;
}

void ValueTaker::download(uint64_t from, std::span<std::byte> bytes) {
    if (inputs_.empty()) return backend_.download(from, bytes);
    const auto& [base, input] = *std::prev(inputs_.upper_bound(from));
    std::ranges::copy(std::span(input).subspan(from - base, bytes.size()), bytes.begin());
}

void ValueTaker::attempt(const std::function<void()>& step) {
    try {
        step();
    } catch (const Error& error) {
        why_none_ = cause_of(error.message());
    } catch (const std::bad_alloc&) {
        why_none_ = note("values.no-room");
    }
}

std::future<void> ValueTaker::before(const Call& call) {
    replay_.reset();
    inputs_.clear();
    why_none_ = note("values.off");
    if (!call.job.values.is_wanted) return {};
    const bool is_named = !call.job.values.blocks.empty();
    const Kernel& kernel = call.kernel;
    std::future<void> running;
    attempt([&] {
        const bool is_librarys =
            terms_.is_attached ? kernel.is_librarys
                               : call.owner == Owner::program && !first_line_of(*kernel.code, kernel.files).known();
        if (is_librarys && !is_named) fail(note("values.library-kernel"));
        const Effort budget = budget_for(call);
        const Build build = build_for(call);
        const std::vector<Allocation> memory = memory_for(call, build.code.module());
        const auto run = [this, &call, build, memory, budget, is_named] {
            replay_ = std::make_unique<replay::Replay>(replay::Setting{
                .code = build.code,
                .kernel = build.kernel,
                .name = compile::brief_name(call.kernel.signature.name),
                .why_no_variables = build.problem.empty() ? build.code.why_no_info() : build.problem,
                .job = call.job,
                .parameters = call.parameters,
                .device = backend_.device(),
                .memory = memory,
                .download = [this](uint64_t from, std::span<std::byte> bytes) { download(from, bytes); },
                .budget = budget,
                .block_instructions = is_named ? kInsistentBlockInstructions : kUsualBlockInstructions});
            const Effort effort = replay_->effort();
            spent_ = {spent_.instructions + effort.instructions, spent_.bytes + effort.bytes};
            log::debug("values took {} instructions and {} bytes", effort.instructions, effort.bytes);
        };
        // A GPU's times must not suffer from a busy host, nor a program from a thread that it knows nothing of.
        if (!backend_.is_exact() || call.owner != Owner::warpwatch || !copy_inputs(memory)) return run();
        running = std::async([this, run] { attempt(run); });
    });
    return running;
}

values::Trace ValueTaker::after(const Call& call, const Launch& launch) {
    inputs_.clear();
    const std::unique_ptr<replay::Replay> replay = std::move(replay_);
    if (!replay) return {.why_none = why_none_};
    try {
        return replay->finish(launch, call.owner == Owner::program || call.job.keep_outputs);
    } catch (const Error& error) {
        return {.why_none = cause_of(error.message())};
    }
}

}  // namespace ww::session
