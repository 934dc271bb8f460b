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

uint64_t bytes_in(const Launch& launch) {
    uint64_t of_values = 0;
    for (const values::Block& block : launch.values.blocks) of_values += replay::bytes_in(block);
    return of_values + std::span(launch.blocks).size_bytes() + std::span(launch.warps).size_bytes() +
           std::span(launch.threads).size_bytes() + std::span(launch.events).size_bytes() +
           std::span(launch.patterns).size_bytes();
}

std::string name_of(const Kernel& kernel) { return compile::brief_name(kernel.signature.name); }

}  // namespace

Ledger::ShapeKey Ledger::key_of(const LaunchShape& shape) {
    return {shape.grid.x,  shape.grid.y,         shape.grid.z,    shape.block.x,   shape.block.y,
            shape.block.z, shape.dynamic_shared, shape.cluster.x, shape.cluster.y, shape.cluster.z};
}

Ledger::Account& Ledger::account_of(const Kernel& kernel) {
    const auto [found, is_new] = accounts_.try_emplace(&kernel);
    if (is_new && !terms_.only_kernel.empty())
        found->second.is_chosen = names_kernel(terms_.only_kernel, kernel.code->name);
    return found->second;
}

bool Ledger::is_full() const { return kept_.launches >= kMostLaunches || kept_.bytes >= kMostBytes; }

bool Ledger::wants(const Kernel& kernel, const Likeness& launch) {
    const Account& account = account_of(kernel);
    if (!account.is_chosen || is_full()) return false;
    const auto family = account.families.find(key_of(launch.shape));
    if (family == account.families.end() || family->second.launches < terms_.keep) return true;
    return !family->second.latest.contains(launch.scalars) && account.variants < kMostVariantsOfKernel &&
           variants_.launches < kMostVariants && variants_.bytes < kMostVariantBytes;
}

void Ledger::keep(const Call& call, Launch launch, const Device& device) {
    const Kernel& kernel = call.kernel;
    launch.kernel = name_of(kernel);
    launch.definition = kernel.signature.definition;
    launch.arguments = scalars_of(call);
    launch.lesson = terms_.lesson;
    launch.as_written = terms_.as_written;
    launch.plain.barriers = launch.probed.barriers = barriers_of(*kernel.module, *kernel.code);
    launch.ordinal = ordinal_++;
    if (terms_.as_written) {
        launch.notes.push_back(note("note.as-written"));
    } else {
        launch.selects = select_lines(*kernel.module, *kernel.code, kernel.files);
    }
    if (terms_.is_librarys(kernel)) {
        launch.library_call = terms_.calling_line();
        for (Site& site : launch.sites) {
            if (!site.where.known()) site.where = launch.library_call;
        }
    }

    const auto charge = [bytes = bytes_in(launch)](Usage& usage) {
        usage = {usage.launches + 1, usage.bytes + bytes};
    };
    charge(kept_);
    Account& account = account_of(kernel);
    Family& family = account.families[key_of(call.job.shape)];
    if (++family.launches > terms_.keep) {
        ++account.variants;
        charge(variants_);
    }
    family.latest[likeness_of(call).scalars] = sink_.add(std::move(launch), device);
}

void Ledger::count(const Kernel& kernel, const Likeness& launch) {
    const Account& account = account_of(kernel);
    if (const auto family = account.families.find(key_of(launch.shape)); family != account.families.end()) {
        if (const auto like = family->second.latest.find(launch.scalars); like != family->second.latest.end()) {
            ++ordinal_;
            sink_.count(like->second);
            return;
        }
    }
    const Message reason = !account.is_chosen ? note("skipped.filtered")
                           : is_full()        ? note("skipped.full")
                                              : note("skipped.other-scalars");
    explain(kernel, launch.shape, Unrecorded::Cause::skipped, reason);
}

void Ledger::explain(const Kernel& kernel, const LaunchShape& shape, Unrecorded::Cause cause, const Message& reason,
                     SourceLine line) {
    ++ordinal_;
    std::vector<Explained>& earlier = account_of(kernel).explained[cause];
    auto same = std::ranges::find(earlier, reason, &Explained::reason);
    if (same == earlier.end() && reasons_ >= kMostReasons) same = earlier.begin();
    if (same != earlier.end()) {
        sink_.count(same->entry);
        return;
    }
    if (!line.known()) {
        const auto stack = terms_.host != nullptr ? terms_.host->call_stack() : std::vector<SourceLine>{};
        line = launch_line(kernel.code->name, terms_.sources, stack).value_or(kernel.signature.definition);
        if (!line.known()) line = terms_.calling_line();
    }
    earlier.push_back({reason, sink_.add({cause, name_of(kernel), shape, line, reason})});
    ++reasons_;
}

}  // namespace ww::session
