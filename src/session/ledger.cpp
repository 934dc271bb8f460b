#include "session/ledger.hpp"

#include <algorithm>

#include "capture/note.hpp"
#include "compile/demangle.hpp"
#include "kernel/barriers.hpp"
#include "kernel/selects.hpp"
#include "replay/replay.hpp"
#include "session/host.hpp"
#include "target/target.hpp"

namespace ww::session {
namespace {

// Once a capture has either, it is full.
constexpr uint64_t kMostLaunches = 256;
constexpr uint64_t kMostBytes = uint64_t{512} << 20;
// A loop may pass its counter, so variants have a part of that, and leave the rest to kernels that come later.
constexpr uint32_t kMostVariantsOfKernel = 32;
constexpr uint64_t kMostVariants = kMostLaunches / 2;
constexpr uint64_t kMostVariantBytes = kMostBytes / 8;
/// Past this many reasons, launches that differ only in their reason share an entry.
constexpr size_t kMostReasons = 64;
/// Likewise those of a kernel that cannot be probed, past this many shapes.
constexpr size_t kMostUnprobedShapes = 16;

uint64_t bytes_in(const Launch& launch) {
    uint64_t of_values = 0;
    for (const values::Block& block : launch.values.blocks) of_values += replay::bytes_in(block);
    return of_values + std::span(launch.blocks).size_bytes() + std::span(launch.warps).size_bytes() +
           std::span(launch.threads).size_bytes() + std::span(launch.events).size_bytes() +
           std::span(launch.patterns).size_bytes();
}

}  // namespace

Ledger::Ledger(Terms terms, Sink& sink) : terms_(std::move(terms)), sink_(sink) {
    // What has been read of a source points into it.
    if (terms_.is_attached) terms_.sources.reserve(compile::kMostSourceFiles);
}

void Ledger::add_sources(const std::vector<SourceFile>& all) {
    terms_.sources.insert(terms_.sources.end(), all.begin() + std::ssize(terms_.sources), all.end());
}

Ledger::ShapeKey Ledger::key_of(const LaunchShape& shape) {
    return {shape.grid.x,  shape.grid.y,         shape.grid.z,    shape.block.x,   shape.block.y,
            shape.block.z, shape.dynamic_shared, shape.cluster.x, shape.cluster.y, shape.cluster.z};
}

Ledger::Account& Ledger::account_of(const Kernel& kernel) {
    const auto [found, is_new] = accounts_.try_emplace(&kernel);
    if (is_new) found->second.name = compile::brief_name(kernel.signature.name);
    if (is_new && !terms_.only_kernel.empty())
        found->second.is_chosen = names_kernel(terms_.only_kernel, kernel.code->name);
    return found->second;
}

uint64_t Ledger::room() const { return is_full() ? 0 : kMostLaunches - kept_.launches; }

bool Ledger::is_full() const { return kept_.launches >= kMostLaunches || kept_.bytes >= kMostBytes; }

bool Ledger::wants(const Kernel& kernel, const Likeness& launch) {
    const Account& account = account_of(kernel);
    if (!admits(kernel) || is_full() || !kernel.why_not.empty()) return false;
    const auto family = account.families.find(key_of(launch.shape));
    if (family == account.families.end() || family->second.launches < terms_.keep) return true;
    return !family->second.latest.contains(launch.scalars) && account.variants < kMostVariantsOfKernel &&
           variants_.launches < kMostVariants && variants_.bytes < kMostVariantBytes;
}

void Ledger::advance(const Kernel& kernel, Sink::Entry entry) {
    ++ordinal_;
    chosen_ += account_of(kernel).is_chosen ? 1 : 0;
    latest_entry_ = entry;
}

void Ledger::describe(const Kernel& kernel, Launch& launch) const {
    launch.kernel = compile::brief_name(kernel.signature.name);
    launch.definition = kernel.signature.definition;
    launch.lesson = terms_.lesson;
    launch.as_written = terms_.as_written;
    launch.plain.barriers = launch.probed.barriers = barriers_of(*kernel.module, *kernel.code);
    launch.notes.insert(launch.notes.end(), kernel.notes.begin(), kernel.notes.end());
    if (terms_.as_written) {
        launch.notes.push_back(note("note.as-written"));
    } else {
        launch.selects = select_lines(*kernel.module, *kernel.code, kernel.files);
    }
}

void Ledger::keep(const Call& call, Launch launch, const Device& device) {
    describe(call.kernel, launch);
    launch.arguments = scalars_of(call);
    launch.ordinal = ordinal_;
    if (terms_.is_librarys(call.kernel)) {
        launch.library_call = terms_.calling_line();
        for (Site& site : launch.sites) {
            if (!site.where.known()) site.where = launch.library_call;
        }
    }
    if (call.amend) call.amend(launch);
    const uint64_t bytes = bytes_in(launch);
    promise(call, sink_.add(std::move(launch), device), bytes);
}

void Ledger::promise(const Call& call, Sink::Entry entry, uint64_t bytes) {
    const auto charge = [&](Usage& usage) { usage = {usage.launches + 1, usage.bytes + bytes}; };
    charge(kept_);
    Account& account = account_of(call.kernel);
    Family& family = account.families[key_of(call.job.shape)];
    if (++family.launches > terms_.keep) {
        ++account.variants;
        charge(variants_);
    }
    family.latest[likeness_of(call).scalars] = entry;
    advance(call.kernel, entry);
}

std::optional<Sink::Entry> Ledger::entry_like(const Kernel& kernel, const Likeness& launch) {
    const Account& account = account_of(kernel);
    const auto family = account.families.find(key_of(launch.shape));
    if (family == account.families.end()) return std::nullopt;
    const auto like = family->second.latest.find(launch.scalars);
    return like == family->second.latest.end() ? std::nullopt : std::optional(like->second);
}

bool Ledger::lists_unprobed(const Kernel& kernel) {
    return !kernel.why_not.empty() && admits(kernel) && account_of(kernel).families.size() < kMostUnprobedShapes;
}

void Ledger::count(const Kernel& kernel, const Likeness& launch) {
    if (const auto like = entry_like(kernel, launch)) {
        sink_.count(*like);
        return advance(kernel, *like);
    }
    Account& account = account_of(kernel);
    if (lists_unprobed(kernel)) {
        const Sink::Entry entry =
            sink_.add({Unrecorded::Cause::skipped, name_of(kernel), launch.shape, {}, kernel.why_not});
        account.families[key_of(launch.shape)].latest[launch.scalars] = entry;
        return advance(kernel, entry);
    }
    const Message reason = !account.is_chosen        ? note("skipped.filtered")
                           : is_skipping()           ? note("skipped.early")
                           : !kernel.why_not.empty() ? note("skipped.other-shapes")
                           : is_full()               ? note("skipped.full")
                                                     : note("skipped.other-scalars");
    explain(kernel, launch.shape, Unrecorded::Cause::skipped, reason);
}

void Ledger::explain(const Kernel& kernel, const LaunchShape& shape, Unrecorded::Cause cause, const Message& reason,
                     SourceLine line) {
    std::vector<Explained>& earlier = account_of(kernel).explained[cause];
    auto same = std::ranges::find(earlier, reason, &Explained::reason);
    if (same == earlier.end() && reasons_ >= kMostReasons) same = earlier.begin();
    if (same != earlier.end()) {
        sink_.count(same->entry);
        return advance(kernel, same->entry);
    }
    if (!line.known()) {
        const auto stack = terms_.host != nullptr ? terms_.host->call_stack() : std::vector<SourceLine>{};
        line = launch_line(kernel.code->name, terms_.sources, stack).value_or(kernel.signature.definition);
        if (!line.known()) line = terms_.calling_line();
    }
    earlier.push_back({reason, sink_.add({cause, name_of(kernel), shape, line, reason})});
    ++reasons_;
    advance(kernel, earlier.back().entry);
}

}  // namespace ww::session
